"""How sure the model is that a mention and the one that lends it a name are the same entity."""

from __future__ import annotations

from anaphora.rewriting._source import Occurrence


class Trust:
    def __init__(self, chain: list[Occurrence]) -> None:
        self.chain = chain

    def between(self, found: Occurrence, name: Occurrence) -> float:
        """The mention's own confidence; a gold mention has none, and is certain."""
        return 1.0 if found.mention.confidence is None else found.mention.confidence
