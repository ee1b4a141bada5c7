"""The discourse model: what kind of mention, how new, what it says of its entity, and why it is linked."""

from anaphora.discourse.explanation import Explainer, Explanation, explain
from anaphora.discourse.graph import EntityGraph, entity_graph
from anaphora.discourse.stage import describe

__all__ = ["EntityGraph", "Explainer", "Explanation", "describe", "entity_graph", "explain"]
