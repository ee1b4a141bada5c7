"""Coreference resolution: find the expressions in a text that refer, and group them by referent."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from anaphora.document import Chain, Document, Mention
from anaphora.errors import AnaphoraError, AnaphoraWarning, InputError, ModelError

if TYPE_CHECKING:
    from anaphora.discourse import entity_graph, explain
    from anaphora.resolver import Resolver, load, resolve
    from anaphora.rewriting import chunk, rewrite

# Imported on first use, so that reading and scoring files does not start ONNX Runtime.
_HOMES = {
    "Resolver": "resolver",
    "load": "resolver",
    "resolve": "resolver",
    "chunk": "rewriting",
    "rewrite": "rewriting",
    "entity_graph": "discourse",
    "explain": "discourse",
}

__all__ = [
    "AnaphoraError",
    "AnaphoraWarning",
    "Chain",
    "Document",
    "InputError",
    "Mention",
    "ModelError",
    "Resolver",
    "chunk",
    "entity_graph",
    "explain",
    "load",
    "resolve",
    "rewrite",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'anaphora' has no attribute {name!r}")
    return getattr(import_module(f"anaphora.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
