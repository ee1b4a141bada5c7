"""The discourse model: what kind of mention, how new, what it says of its entity, and why it is linked."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from anaphora.discourse.stage import describe

if TYPE_CHECKING:
    from anaphora.discourse.explanation import Explainer, Explanation, explain
    from anaphora.discourse.graph import EntityGraph, entity_graph

# Imported on first use: resolving a text needs none of them.
_HOMES = {
    **dict.fromkeys(("Explainer", "Explanation", "explain"), "explanation"),
    **dict.fromkeys(("EntityGraph", "entity_graph"), "graph"),
}

__all__ = ["EntityGraph", "Explainer", "Explanation", "describe", "entity_graph", "explain"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
