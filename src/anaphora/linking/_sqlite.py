"""The embedded knowledge base: one SQLite file, opened for reading only."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any, Self

from anaphora._files import open_input
from anaphora.errors import InputError
from anaphora.linking._entities import Entity, article_url, wikipedia_url
from anaphora.linking._keys import FUNCTION_WORDS, key_of

APPLICATION_ID = int.from_bytes(b"AnKB", "big")
FORMAT = 2
"""Format 1 is read as it is. It wrote out the addresses that follow from a name or an id."""

STARTER = Path(__file__).with_name("data") / "starter.sqlite"

COLUMNS = "id, name, aliases, type, description, url, keywords, popularity"

# Entities are numbered by falling popularity. Both indexes therefore yield the best known first, and a
# search stops at its limit instead of ranking every Smith.
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE about (entities INTEGER NOT NULL, credit TEXT NOT NULL);
CREATE TABLE entities (number INTEGER PRIMARY KEY, {COLUMNS});
CREATE TABLE names (key TEXT, number INTEGER, PRIMARY KEY (key, number)) WITHOUT ROWID;
CREATE VIRTUAL TABLE name_words USING fts5(words, content='', columnsize=0, detail=none, tokenize=ascii);
"""

_SELECT = f"SELECT {COLUMNS} FROM entities WHERE"
_BY_NAME = f"{_SELECT} number IN (SELECT number FROM names WHERE key = ? ORDER BY number LIMIT ?)"
_BY_WORDS = f"{_SELECT} number IN (SELECT rowid FROM name_words(?) ORDER BY rowid LIMIT ?)"
_MOST_WORDS = 12
_PAGE = 1000
_URL_OF_NAME, _URL_OF_ID = 0, 1  # Stored in place of an address, they save a quarter of the file.


class SQLiteBase:
    """A base written by `build_base`, or the starter base where `path` is left out.

    Threads may share it, and a copy sent to another process opens the same file.
    """

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        self.path = STARTER if path is None else Path(path)
        self._lock = threading.Lock()
        if not self.path.is_file():
            raise InputError("no such knowledge base; make one with `anaphora kb build`", self.path)
        # A base is replaced whole and never changed in place, so it needs no locks, even on read-only disks.
        uri = f"{self.path.resolve().as_uri()}?mode=ro&immutable=1"
        try:
            self._connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            raise InputError(f"cannot open the knowledge base: {error}", self.path) from None
        try:
            self._check_format()
            self._size, self.credit = self._rows("SELECT entities, credit FROM about")[0]
        except InputError:
            self.close()
            raise

    def _check_format(self) -> None:
        if not is_base(self.path):
            raise InputError("not a knowledge base; make one from it with `anaphora kb build`", self.path)
        found = self._rows("PRAGMA user_version")[0][0]
        if not 1 <= found <= FORMAT:
            raise InputError(
                f"the knowledge base has format {found}, past this version's {FORMAT}; build it again",
                self.path,
            )

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise InputError(f"cannot read the knowledge base: {error}", self.path) from None

    def _entities(self, query: str, *values: object) -> list[Entity]:
        return [entity_of_row(row) for row in self._rows(f"{query} ORDER BY number", *values)]

    def search(self, name: str, limit: int = 20) -> list[Entity]:
        """The entities called `name`, then those whose names have all its words; the best known first."""
        key = key_of(name)
        if not key or limit < 1:
            return []
        found = self._entities(_BY_NAME, key, limit)
        words = ([word for word in key.split() if word not in FUNCTION_WORDS] or key.split())[:_MOST_WORDS]
        if len(found) < limit:
            # A key has no quotation marks, so between them each word is a word and never an operator.
            found += self._entities(_BY_WORDS, " ".join(f'"{word}"' for word in words), limit)
        return list({entity.id: entity for entity in found}.values())[:limit]

    def get(self, id: str) -> Entity | None:
        """The entity with this id."""
        return next(iter(self._entities(f"{_SELECT} id = ?", storable(id))), None)

    def __len__(self) -> int:
        return int(self._size)

    def __iter__(self) -> Iterator[Entity]:
        for before in range(0, len(self), _PAGE):
            yield from self._entities(f"{_SELECT} number > ? AND number <= ?", before, before + _PAGE)

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        return type(self), (self.path.resolve(),)

    def __repr__(self) -> str:
        return f"SQLiteBase({str(self.path)!r}, entities={len(self)})"


def is_base(path: str | PathLike[str]) -> bool:
    """Whether the file's header is that of a base, in any format."""
    with open_input(path) as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3\0") and int.from_bytes(header[68:], "big") == APPLICATION_ID


def storable(text: str) -> str:
    """`text` on one line, without the half characters that JSON allows and SQLite does not."""
    return " ".join(text.encode(errors="replace").decode().replace("\0", " ").split())


def row_of_entity(entity: Entity) -> tuple[str | float, ...]:
    """The values of `COLUMNS`. Aliases are stored one a line."""
    aliases = "\n".join(filter(None, map(storable, entity.aliases)))
    id, name = storable(entity.id), storable(entity.name)
    url: str | int = storable(entity.url)
    if "wiki" in entity.url:
        url = _URL_OF_NAME if url == wikipedia_url(name) else _URL_OF_ID if url == article_url(id) else url
    kind, description, keywords = map(storable, (entity.type, entity.description, entity.keywords))
    return id, name, aliases, kind, description, url, keywords, entity.popularity


def entity_of_row(row: tuple[Any, ...]) -> Entity:
    id, name, aliases, kind, description, url, *rest = row
    url = wikipedia_url(name) if url == _URL_OF_NAME else article_url(id) if url == _URL_OF_ID else url
    return Entity(id, name, tuple(aliases.split("\n")) if aliases else (), kind, description, url, *rest)
