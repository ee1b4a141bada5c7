"""The discourse model: what kind of mention, how new, what it says of its entity, and why it is linked."""

from anaphora.discourse.stage import describe

__all__ = ["describe"]
