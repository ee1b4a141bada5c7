"""Link chains to the entities of a knowledge base, and to each other across documents."""

from anaphora.linking._build import build_base
from anaphora.linking._collection import Collection, link_across, with_ids
from anaphora.linking._entities import Entity, KnowledgeBase, ServiceError, wikipedia_url
from anaphora.linking._linker import THRESHOLD, Linker
from anaphora.linking._live import WikipediaBase
from anaphora.linking._sources import read_entities
from anaphora.linking._sqlite import STARTER, SQLiteBase, is_base
from anaphora.linking._starter import (
    CREDIT,
    identity_of,
    read_fb15k,
    read_namenet,
    read_nsi,
    read_wiki_map,
    starter_entities,
)

__all__ = [
    "CREDIT",
    "STARTER",
    "THRESHOLD",
    "Collection",
    "Entity",
    "KnowledgeBase",
    "Linker",
    "SQLiteBase",
    "ServiceError",
    "WikipediaBase",
    "build_base",
    "identity_of",
    "is_base",
    "link_across",
    "read_entities",
    "read_fb15k",
    "read_namenet",
    "read_nsi",
    "read_wiki_map",
    "starter_entities",
    "wikipedia_url",
    "with_ids",
]
