"""What the user knows: files of a cast and of corrections, as the JSON values that a resolver takes.

The resolver checks what they say. Here they are only read.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from anaphora._files import PathLike, check_encoding, open_input
from anaphora.errors import InputError
from anaphora.formats._jsonl import values
from anaphora.formats._mention_table import named_cells
from anaphora.formats._rows import column_key, read_table
from anaphora.formats._source import Options, Source

_NAME = ("name", "character", "fullname", "charactername")
_ALIASES = ("aliases", "alias", "othernames", "nicknames", "aka")
_GENDER = ("gender", "sex")
_UNKNOWN = ("", "unknown", "n/a", "na", "none", "null")


def read_cast(path: PathLike, *, encoding: str | None = None) -> list[Any]:
    """The people in a JSON file, or in a table with the column `name` and perhaps `aliases` and `gender`."""
    check_encoding(encoding)
    with open_input(path) as stream:
        source = Source(stream, str(path), Path(path), Options(encoding=encoding))
        if source.ending in (".json", ".jsonl") or next(source.head(), "").startswith(("[", "{")):
            return values(source)
        header, rows = read_table(source, lambda cells: any(column_key(c) in _NAME for c in cells), _no_names)
        if not header:
            raise InputError("the file is empty", path)
        cast = []
        for line, cells in rows:
            with source.record(line):
                cast.append(_person(named_cells(header, cells)))
        return cast


def _no_names(cells: list[str]) -> str:
    found = ", ".join(repr(cell[:30]) for cell in cells[:12])
    return f"a cast is JSON, or a table with a column called 'name' (the first row has {found})"


def _person(row: dict[str, str]) -> dict[str, Any]:
    name, aliases, gender = (
        next((row[k] for k in keys if k in row), "") for keys in (_NAME, _ALIASES, _GENDER)
    )
    if not name.strip():
        raise InputError("the row has no name")
    return {
        "name": " ".join(name.split()),
        "aliases": [" ".join(alias.split()) for alias in re.split(r"[;|\n]", aliases) if alias.strip()],
        "gender": None if column_key(gender) in _UNKNOWN else gender.strip(),
    }


def corrections_by_document(path: PathLike, *, encoding: str | None = None) -> dict[str | None, Any]:
    """The sets of corrections in a file, under the id in each one's `document`, or None if it names none."""
    check_encoding(encoding)
    with open_input(path) as stream:
        found = values(Source(stream, str(path), Path(path), Options(encoding=encoding)))
    sets: dict[str | None, Any] = {}
    for each in found:
        if not isinstance(each, dict):
            raise InputError('corrections are a JSON object, such as {"same": [[[0, 5], [31, 34]]]}', path)
        if "chains" in each:
            raise InputError("this is a result, not corrections; give it as the input", path)
        given = each.pop("document", None)
        if given is None and len(found) > 1:
            raise InputError('each of several sets of corrections needs a "document" with its id', path)
        if (name := None if given is None else str(given)) in sets:
            raise InputError(f"there are two sets of corrections for the document {name!r:.60}", path)
        sets[name] = each
    return sets


def read_corrections(
    path: PathLike, document: str | None = None, *, encoding: str | None = None
) -> dict[str, Any]:
    """The corrections in a JSON file. If it has those of several documents, `document` is the id of one."""
    sets = corrections_by_document(path, encoding=encoding)
    if document is None and len(sets) > 1:
        raise InputError(f"it has the corrections of {len(sets)} documents; name one with document=", path)
    if document is None or None in sets:
        return next(iter(sets.values()), {})
    return dict(sets.get(str(document), {}))
