"""Stream entities from a Wikidata JSON dump, JSON Lines, CSV or another base."""

from __future__ import annotations

import bz2
import csv
import json
import math
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import IO, Any, cast

from anaphora._files import Reader, open_input
from anaphora.errors import AnaphoraWarning, InputError
from anaphora.linking import _wikidata
from anaphora.linking._entities import Entity
from anaphora.linking._sqlite import SQLiteBase

LONGEST_LINE = 32_000_000
"""In characters. Wikidata's largest items have about five million."""

_Lines = Iterator[tuple[int, str]]
_Report = Callable[[InputError], object]

_HEADINGS = {
    "id": "id entityid qid wikidata wikidataid identifier",
    "name": "name label title entityname",
    "aliases": "aliases alias synonyms othernames",
    "type": "type entitytype kind category",
    "description": "description definition summary",
    "url": "url link wikipedia wikipediaurl",
    "keywords": "keywords context",
    "popularity": "popularity sitelinks frequency",
}
_DELIMITERS = ",;\t|"
_LINES_BEFORE_HEADER = 20
_GROUPED_NUMBER = re.compile(r"[1-9]\d{0,2}(?:[ '’\xa0\u202f]\d{3})+|[1-9]\d{0,2}([,.])\d{3}(?:\1\d{3})+")
_AMBIGUOUS_NUMBER = re.compile(r"[1-9]\d{0,2}[,.]\d{3}")


def read_entities(
    path: str | PathLike[str], *, on_error: _Report | None = None, encoding: str | None = None
) -> Iterator[Entity]:
    """The entities in a file, or in standard input for `-`, one at a time.

    The format is told from the content, and may be compressed with gzip or bzip2. A bad record raises
    `InputError`, or is passed to `on_error` while the rest go on. A damaged file always raises.
    """
    with ExitStack() as stack:
        name = "standard input" if path == "-" else str(path)
        stream = sys.stdin.buffer if path == "-" else stack.enter_context(open_input(path))
        head = cast("Any", stream).peek(16)
        if head.startswith(b"SQLite format 3") and path != "-":
            yield from stack.enter_context(SQLiteBase(Path(path)))
            return
        if re.match(rb"BZh[1-9]", head):
            stream = stack.enter_context(bz2.open(stream))
        lines = _lines(stream, name, encoding)
        first = next((line for line in lines if line[1].strip()), None)
        if first is None:
            raise InputError("the file is empty", name)
        is_json = re.match(r"\s*(?:\{|\[\s*(?:[{\]]|$))", first[1])
        read = _json_entities if is_json else _table_entities
        yield from read(chain([first], lines), name, on_error or _stop)


def _stop(error: InputError) -> None:
    raise error from None


def _lines(stream: IO[bytes], name: str, encoding: str | None) -> _Lines:
    for number, line in Reader(stream, name, encoding).lines(LONGEST_LINE):
        if isinstance(line, InputError):
            raise line
        yield number, line + "\n"


def _json_entities(lines: _Lines, name: str, report: _Report) -> Iterator[Entity]:
    """A dump is JSON Lines but for the brackets around it and a comma after each line."""
    unclosed = False
    for number, line in lines:
        if line.strip() == "{":
            line = _indented_object(line, lines)
        line = line.strip().removesuffix(",")
        if line in ("[", "]", ""):
            unclosed = line == "[" or (unclosed and not line)
            continue
        try:
            value = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = f"not JSON with one entity a line ({getattr(error, 'msg', 'too deep or too large')})"
            report(InputError(cause, name, number))
            continue
        for record in value if isinstance(value, list) else [value]:
            try:
                if entity := _entity_of_json(record):
                    yield entity
            except ValueError as error:
                report(InputError(str(error), name, number))
    if unclosed:
        message = f"{name} has no closing bracket: it is only the start of a dump"
        warnings.warn(message, AnaphoraWarning, stacklevel=2)


def _indented_object(first: str, lines: _Lines) -> str:
    """A pretty-printed object, up to the closing brace that stands under its opening one."""
    closing = first.rstrip().replace("{", "}")
    parts, length = [first], 0
    for _, line in lines:
        parts.append(line)
        length += len(line)
        if line.startswith(closing) or length > LONGEST_LINE:
            break
    return "".join(parts)


def _entity_of_json(record: object) -> Entity | None:
    if not isinstance(record, dict):
        raise ValueError("expected an object with an id and a name")
    if _wikidata.is_record(record):
        return _wikidata.entity_of_item(record)
    values = list(record.values())
    return _entity({field: values[column] for field, column in _columns(record).items()})


def _columns(headings: Iterable[str]) -> dict[str, int]:
    """The position of each field. Its own name wins over a synonym: `name` over `title`."""
    plain = [re.sub(r"[\W_]", "", heading.lower()) for heading in headings]
    return {
        field: plain.index(found)
        for field, names in _HEADINGS.items()
        if (found := next((name for name in names.split() if name in plain), None))
    }


def _table_entities(lines: _Lines, name: str, report: _Report) -> Iterator[Entity]:
    before, delimiter, headings = _header(lines, name)
    columns = _columns(headings)
    rows = csv.reader((line for _, line in lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = before + 1
    try:
        for row in rows:
            try:
                if any(cell.strip() for cell in row[len(headings) :]):
                    hint = f"quote any cell that has {delimiter!r}"
                    raise ValueError(f"{len(row)} cells under {len(headings)} headings; {hint}")
                if any(cell.strip() for cell in row) and row != headings:
                    cells = {field: row[column] for field, column in columns.items() if column < len(row)}
                    # Where semicolons part the cells, a point may part the thousands.
                    yield _entity(cells, doubtful=",." if delimiter == ";" else ",")
            except ValueError as error:
                report(InputError(str(error), name, number))
            number = before + rows.line_num + 1
    except csv.Error as error:
        raise InputError(f"not CSV ({error}); check the quotation marks", name, number) from None


def _header(lines: _Lines, name: str) -> tuple[int, str, list[str]]:
    """Read up to the row of headings, past any title above it: its line, the delimiter and its cells."""
    for number, line in islice(lines, _LINES_BEFORE_HEADER):
        for delimiter in _DELIMITERS:
            headings = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
            if {"id", "name"} <= _columns(headings).keys():
                return number, delimiter, headings
    raise InputError("expected a Wikidata dump, JSON Lines, or CSV with the headings id and name", name)


def _entity(fields: dict[str, Any], doubtful: str = ",") -> Entity:
    id, name, kind, description, url = (
        _text(fields.get(field), field) for field in ("id", "name", "type", "description", "url")
    )
    if not id or not name:
        raise ValueError(f"the entity has no {'name' if id else 'id'}")
    if url and not url.lower().startswith(("http://", "https://")):
        raise ValueError(f"the url {url[:80]!r} does not start with http:// or https://")
    aliases, keywords = (_texts(fields.get(field), field) for field in ("aliases", "keywords"))
    popularity = _number(fields.get("popularity"), doubtful)
    return Entity(id, name, aliases, kind, description, url, " ".join(keywords), popularity)


def _text(value: object, field: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | None):
        raise ValueError(f"the {field} must be text, not {value!r:.80}")
    return "" if value is None else str(value).strip()


def _texts(value: object, field: str) -> tuple[str, ...]:
    """A list, or one text with `|` or `;` between its items. A comma may be part of a name."""
    items = value if isinstance(value, list) else re.split(r"[|;\n]", _text(value, field))
    return tuple(filter(None, (_text(item, field) for item in items)))


def _number(value: object, doubtful: str) -> float:
    """`doubtful` are the marks that could stand either before decimals or between thousands."""
    text = "" if value is None else str(value).strip()
    if _AMBIGUOUS_NUMBER.fullmatch(text) and text[-4] in doubtful:
        raise ValueError(f"the popularity {text!r} is ambiguous; write it as a whole number")
    if _GROUPED_NUMBER.fullmatch(text):
        text = re.sub(r"\D", "", text)
    try:
        number = float(text.replace(",", ".") or 0)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise ValueError(f"the popularity must be a number from 0 up, not {text[:80]!r}")
    return number
