"""What the linker needs from a knowledge base, whichever one it is."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import quote

from anaphora.errors import AnaphoraError

_WIKIDATA_ID = re.compile(r"Q[1-9][0-9]*")


@dataclass(frozen=True, slots=True)
class Entity:
    """An entry of a knowledge base.

    `type` is one of the entity types of mentions (`person`, `place`...), a usual synonym (`ORG`, `city`) or
    any other word. `keywords` are further words that texts about the entity tend to have. `popularity`
    is any count that grows with how often the entity is meant, such as its number of Wikipedia articles.
    """

    id: str
    name: str
    aliases: tuple[str, ...] = ()
    type: str = ""
    description: str = ""
    url: str = ""
    keywords: str = ""
    popularity: float = 0.0

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.aliases


class KnowledgeBase(Protocol):
    """Anything that finds entities by name. The linker does the choosing."""

    def search(self, name: str, limit: int = 20) -> list[Entity]:
        """At most `limit` entities that may be called `name`, the likeliest first.

        `name` is plain text and never a query language. Raises `ServiceError` if there is no answer for now.
        """


class ServiceError(AnaphoraError):
    """A knowledge base cannot be reached, or refuses to answer."""


def is_wikidata_id(text: str) -> bool:
    return _WIKIDATA_ID.fullmatch(text) is not None


def wikipedia_url(title: str) -> str:
    """The address of the English Wikipedia's article of this title."""
    return "https://en.wikipedia.org/wiki/" + quote(title.replace(" ", "_"), safe="(),:/!*@$;")


def article_url(id: str) -> str:
    """The address at which Wikidata redirects to an item's English article."""
    return f"https://www.wikidata.org/wiki/Special:GoToLinkedPage/enwiki/{id}"
