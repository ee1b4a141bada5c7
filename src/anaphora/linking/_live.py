"""Wikipedia and Wikidata as a knowledge base, through their public APIs, with a disk cache."""

from __future__ import annotations

import hashlib
import json
import time
import warnings
from collections.abc import Iterator
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from anaphora._files import atomic_write
from anaphora.errors import AnaphoraWarning, InputError
from anaphora.linking._client import Client
from anaphora.linking._entities import Entity, ServiceError, is_wikidata_id
from anaphora.linking._keys import words_of
from anaphora.linking._wikidata import LANGUAGES, entity_of_item

_CACHE_FORMAT = 1
_DAY = 86_400
_MOST_IDS = 50
_MOST_PAGES = 3
_LONGEST_NAME = 250


class WikipediaBase:
    """Looks names up in the live English Wikipedia and Wikidata. Each name is sent to them.

    `contact` is your own email address or URL, which Wikimedia requires of every client. Answers are kept in
    the folder `cache` and reused for `max_age_days`, or for longer while the service is down. Threads may
    share one base, and should: it sends their requests one at a time.
    """

    def __init__(
        self,
        contact: str,
        *,
        cache: str | PathLike[str] | None = None,
        max_age_days: float = 30,
        timeout: float = 10,
        wikidata_api: str = "https://www.wikidata.org/w/api.php",
        wikipedia_api: str = "https://en.wikipedia.org/w/api.php",
    ) -> None:
        for url in (wikidata_api, wikipedia_api):
            _check_address(url)
        if cache is None:
            from anaphora.encoder import cache_folder

            cache = cache_folder() / "wikipedia"
        self.cache = Path(cache)
        self._max_age = max_age_days * _DAY
        self._wikidata, self._wikipedia = wikidata_api, wikipedia_api
        self._client = Client(contact, timeout)

    def search(self, name: str, limit: int = 20) -> list[Entity]:
        """The items that have `name` as a label or alias, then those whose articles a search finds."""
        name, limit = " ".join(name.split()), min(limit, _MOST_IDS)
        if not words_of(name) or len(name) > _LONGEST_NAME or limit < 1:
            return []
        question = json.dumps([self._wikidata, self._wikipedia, name, limit])
        path = self.cache / f"{hashlib.sha256(question.encode()).hexdigest()}.json"
        age, kept = _recall(path)
        if kept is not None and age < self._max_age:
            return kept
        try:
            found = self._fetch(name, limit)
        except ServiceError:
            if kept is None:
                raise
            return kept
        _remember(path, found)
        return found

    def _fetch(self, name: str, limit: int) -> list[Entity]:
        try:
            # Articles get a share of the places, as they catch the names that only a redirect knows.
            articles = self._articles(name, max(1, limit // 4))
            labelled = self._labelled(name, limit)
            share = limit - len(articles)
            ids = list(dict.fromkeys([*labelled[:share], *articles, *labelled[share:]]))
            return self._items([id for id in ids if is_wikidata_id(id)][:limit])
        except (AttributeError, KeyError, TypeError, ValueError):
            raise ServiceError("a reply does not have the shape that the API documents") from None

    def _labelled(self, name: str, limit: int) -> list[str]:
        query = {"action": "wbsearchentities", "search": name, "language": "en", "uselang": "en"}
        ids: list[str] = []
        for reply in self._pages(self._wikidata, {**query, "type": "item", "limit": limit}):
            ids += [hit["id"] for hit in reply.get("search", ())]
            if len(ids) >= limit:
                break
        return ids[:limit]

    def _articles(self, name: str, limit: int) -> list[str]:
        query = {
            "action": "query",
            "generator": "search",
            # Wikipedia's search is a query language. Bare words between quotation marks are only words.
            "gsrsearch": f'"{" ".join(words_of(name))}"',
            "gsrlimit": limit,
            "prop": "pageprops",
            "ppprop": "wikibase_item|disambiguation",
            "formatversion": 2,
        }
        ranks: dict[str, int] = {}
        for reply in self._pages(self._wikipedia, query):
            for page in reply.get("query", {}).get("pages", ()):
                properties = page.get("pageprops", {})
                if "wikibase_item" in properties and "disambiguation" not in properties:
                    ranks.setdefault(properties["wikibase_item"], page.get("index", 0))
            if len(ranks) >= limit:
                break
        return sorted(ranks, key=ranks.__getitem__)[:limit]

    def _pages(self, url: str, query: dict[str, Any]) -> Iterator[dict[str, Any]]:
        further: dict[str, Any] = {}
        for _ in range(_MOST_PAGES):
            reply = self._client.get(url, {**query, **further})
            yield reply
            if "search-continue" in reply:
                further = {"continue": reply["search-continue"]}
            elif "continue" in reply:
                further = reply["continue"]
            else:
                return

    def _items(self, ids: list[str]) -> list[Entity]:
        if not ids:
            return []
        # Claims are left out, as they run to megabytes for a country. The description gives the type.
        query = {
            "action": "wbgetentities",
            "ids": "|".join(ids),
            "props": "labels|aliases|descriptions|sitelinks",
            "languages": "|".join(LANGUAGES),
        }
        items = self._client.get(self._wikidata, query)["entities"]
        return [entity for id in ids if id in items and (entity := entity_of_item(items[id]))]


def _check_address(url: str) -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isascii() or any(mark in url for mark in " ?#"):
        raise InputError(f"{url!r} is not the address of an API, such as https://www.wikidata.org/w/api.php")


def _recall(path: Path) -> tuple[float, list[Entity] | None]:
    """A kept answer and its age in seconds. A damaged file, or one in another format, counts as none."""
    try:
        kept = json.loads(path.read_bytes())
        if kept["format"] == _CACHE_FORMAT:
            found = [Entity(**{**entity, "aliases": tuple(entity["aliases"])}) for entity in kept["entities"]]
            return time.time() - kept["time"], found
    except (OSError, ValueError, KeyError, TypeError):
        pass
    return 0, None


def _remember(path: Path, found: list[Entity]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            json.dump({"format": _CACHE_FORMAT, "time": time.time(), "entities": [*map(asdict, found)]}, file)
    except OSError as error:
        message = f"{path.parent}: cannot cache Wikipedia's answers: {error.strerror}"
        warnings.warn(message, AnaphoraWarning, stacklevel=3)
