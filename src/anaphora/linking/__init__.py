"""Link chains to the entities of a knowledge base, and to each other across documents."""

from anaphora.linking._build import build_base
from anaphora.linking._collection import link_across
from anaphora.linking._entities import Entity, KnowledgeBase, ServiceError
from anaphora.linking._linker import Linker
from anaphora.linking._live import WikipediaBase
from anaphora.linking._sources import read_entities
from anaphora.linking._sqlite import SQLiteBase

__all__ = [
    "Entity",
    "KnowledgeBase",
    "Linker",
    "SQLiteBase",
    "ServiceError",
    "WikipediaBase",
    "build_base",
    "link_across",
    "read_entities",
]
