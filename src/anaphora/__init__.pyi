from ._resolver import Resolver as Resolver, load as load, resolve as resolve
from .discourse import entity_graph as entity_graph, explain as explain
from .document import Chain as Chain, Document as Document, Mention as Mention
from .errors import (
    AnaphoraError as AnaphoraError,
    AnaphoraWarning as AnaphoraWarning,
    InputError as InputError,
    ModelError as ModelError,
)
from .rewriting import chunk as chunk, rewrite as rewrite
