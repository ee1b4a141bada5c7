"""Write entities into a SQLite base, in memory that does not grow with their number."""

from __future__ import annotations

import logging
import sqlite3
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from os import PathLike
from pathlib import Path

from anaphora.errors import AnaphoraError, AnaphoraWarning, InputError
from anaphora.linking._entities import Entity
from anaphora.linking._keys import acronyms_of, key_of
from anaphora.linking._sqlite import COLUMNS, SCHEMA, entity_of_row, row_of_entity

_logger = logging.getLogger("anaphora")

_VALUES = "?, ?, ?, ?, ?, ?, ?, ?"
_REPORT_EVERY = 250_000


def build_base(entities: Iterable[Entity], path: str | PathLike[str], *, credit: str = "") -> int:
    """Write a base for `SQLiteBase` and return the number of its entities.

    Entities with one id are merged: the first gives the name and the others add to it. `credit` is kept in
    the file. An existing file is replaced only once the new one is complete.
    """
    path = Path(path)
    if path.exists() and not path.is_file():
        raise InputError("a knowledge base is a file, and this is not one", path)
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".anaphora-kb-", dir=path.parent) as folder:
        draft = Path(folder, "base")
        try:
            with closing(sqlite3.connect(draft)) as database:
                count = _fill(database, entities, Path(folder, "staging"), credit)
        except sqlite3.Error as error:
            raise AnaphoraError(f"{path}: cannot write the knowledge base: {error}") from None
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    return count


def _fill(database: sqlite3.Connection, entities: Iterable[Entity], staging: Path, credit: str) -> int:
    database.execute("ATTACH ? AS staging", (str(staging),))
    # A failed draft is thrown away whole, so it needs no journal.
    database.executescript(f"""
        PRAGMA main.journal_mode = OFF;
        PRAGMA staging.journal_mode = OFF;
        PRAGMA staging.synchronous = OFF;
        PRAGMA main.cache_size = -16000;
        PRAGMA temp_store = FILE;
        {SCHEMA}
        CREATE TABLE staging.given ({COLUMNS});
        CREATE TABLE staging.merged ({COLUMNS});
        CREATE TABLE staging.keys (key, number);
    """)
    database.executemany(f"INSERT INTO given VALUES ({_VALUES})", _checked_rows(entities))
    by_id = database.execute(f"SELECT {COLUMNS} FROM given ORDER BY id, rowid")
    database.executemany(f"INSERT INTO merged VALUES ({_VALUES})", _merged_rows(by_id))
    count = database.execute(
        f"INSERT INTO entities ({COLUMNS}) SELECT * FROM merged ORDER BY popularity DESC, rowid"
    ).rowcount
    if not count:
        raise InputError("there are no entities to build a knowledge base from")
    _index(database)
    database.execute("INSERT INTO about VALUES (?, ?)", (count, credit.encode(errors="replace").decode()))
    database.commit()
    return count


def _checked_rows(entities: Iterable[Entity]) -> Iterator[tuple[str | float, ...]]:
    for number, entity in enumerate(entities, 1):
        row = row_of_entity(entity)
        if not row[0] or not row[1]:
            raise InputError(f"entity {number} needs both an id and a name")
        if number % _REPORT_EVERY == 0:
            _logger.info("read %s entities", f"{number:,}")
        yield row


def _merged_rows(rows: Iterable[tuple[str | float, ...]]) -> Iterator[tuple[str | float, ...]]:
    repeated, example = 0, None
    for id, group in groupby(rows, key=lambda row: row[0]):
        first, *others = group
        if not others:
            yield first
            continue
        repeated, example = repeated + 1, example or id
        yield row_of_entity(_merge([entity_of_row(row) for row in (first, *others)]))
    if repeated:
        message = f"merged the entries of {repeated:,} repeated id(s), such as {example!r}"
        warnings.warn(message, AnaphoraWarning, stacklevel=2)


def _merge(entries: list[Entity]) -> Entity:
    name, *aliases = dict.fromkeys(name for entry in entries for name in entry.names)
    texts = {
        field: next(filter(None, (getattr(entry, field) for entry in entries)), "")
        for field in ("type", "description", "url", "keywords")
    }
    popularity = max(entry.popularity for entry in entries)
    return Entity(entries[0].id, name, tuple(aliases), popularity=popularity, **texts)


def _index(database: sqlite3.Connection) -> None:
    """Index ids, whole names and the words of names. Sorting first keeps the writes in file order."""
    for row in database.execute(f"SELECT number, {COLUMNS} FROM entities"):
        number, entity = row[0], entity_of_row(row[1:])
        keys = sorted(set(map(key_of, entity.names)) - {""})
        words = " ".join([*keys, *sorted(acronyms_of(entity))])
        database.executemany("INSERT INTO keys VALUES (?, ?)", [(key, number) for key in keys])
        database.execute("INSERT INTO name_words (rowid, words) VALUES (?, ?)", (number, words))
    database.execute("INSERT INTO name_words (name_words) VALUES ('optimize')")
    database.execute("INSERT INTO names SELECT key, number FROM keys ORDER BY key, number")
    database.execute("CREATE UNIQUE INDEX ids ON entities (id)")
