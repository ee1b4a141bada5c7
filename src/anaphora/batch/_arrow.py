"""Results as Arrow columns, and rows as documents. Shared by Parquet and Ray Data."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, Literal, get_args, get_origin, get_type_hints

from anaphora._serial import _without_none
from anaphora.document import Document, check_size
from anaphora.errors import InputError, MissingExtraError
from anaphora.formats import CHATS
from anaphora.rewriting import Edit
from anaphora.text import from_messages

try:
    import pyarrow as pa
    import pyarrow.parquet as pq  # noqa: F401
except ImportError as error:
    raise MissingExtraError.of("parquet", "Parquet") from error

_SCALARS = {int: pa.int64(), float: pa.float64(), str: pa.string(), bool: pa.bool_()}
_SURROGATE = re.compile("[\ud800-\udfff]")


def _type_of(hint: Any) -> Any:
    """The Arrow type of the JSON data for a type. Declaring it gives every batch the same schema."""
    hint = _without_none(hint)
    origin = get_origin(hint)
    if origin in (list, tuple):
        return pa.list_(_type_of(get_args(hint)[0]))
    if origin is dict:
        return pa.map_(*map(_type_of, get_args(hint)))
    if is_dataclass(hint):
        hints = get_type_hints(hint)
        return pa.struct([(each.name, _type_of(hints[each.name])) for each in fields(hint)])
    return _SCALARS[str if origin is Literal else hint]


RESOLVED: dict[str, Any] = {
    name: _type_of(hint)
    for name, hint in get_type_hints(Document).items()
    if name not in ("id", "text", "given_mentions", "meta", "source")
}
"""The columns that resolving adds."""

REWRITTEN: dict[str, Any] = {"edits": pa.list_(pa.struct([*_type_of(Edit), ("new_end", pa.int64())]))}
"""The columns that rewriting adds."""


def array(values: list[Any], kind: Any) -> Any:
    """An array of JSON data. Half of a surrogate pair, which Arrow cannot hold, becomes U+FFFD."""
    try:
        return pa.array(values, kind)
    except UnicodeEncodeError:
        return pa.array(_encodable(values), kind)


def _encodable(value: Any) -> Any:
    if isinstance(value, dict):
        return {_encodable(key): _encodable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encodable(item) for item in value]
    return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) else value


def result_arrays(results: list[Mapping[str, Any] | None], kinds: Mapping[str, Any]) -> dict[str, Any]:
    """A column for each kind. JSON leaves an empty list out; here only a missing result is null."""
    columns = {}
    for name, kind in kinds.items():
        empty: list[Any] | None = [] if pa.types.is_list(kind) else None
        columns[name] = array([None if each is None else each.get(name, empty) for each in results], kind)
    return columns


def free_name(name: str, taken: Collection[str]) -> str:
    """The name for a column of ours. The user's columns keep theirs."""
    while name in taken:
        name = f"anaphora_{name}"
    return name


def column_named(wanted: str, names: Iterable[str]) -> str | None:
    """The column with this name, or else the one that has it in another letter case."""
    names = list(names)
    found = [name for name in names if name == wanted]
    found = found or [name for name in names if name.strip().casefold() == wanted.casefold()]
    if len(found) > 1:
        raise InputError(f"{len(found)} columns are called {wanted!r}; rename all but one")
    return found[0] if found else None


def chat_column_of(names: Collection[str]) -> str | None:
    """The column with the messages of the rows that have no text."""
    return next(filter(None, (column_named(name, names) for name in CHATS if name != "input")), None)


def is_null(cell: Any) -> bool:
    """pandas has NaN and NA for it."""
    return cell is None or type(cell).__name__ == "NAType" or (isinstance(cell, float) and cell != cell)


def _plain(value: Any) -> Any:
    """Arrow's lists reach NumPy and pandas as arrays, at every depth."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value


def text_column_of(wanted: str | None, names: Collection[str]) -> str:
    found = column_named(wanted or "text", names) or (None if wanted else chat_column_of(names))
    if found is None:
        listed = ", ".join(repr(name[:30]) for name in list(names)[:12])
        raise InputError(f"no column is called {wanted or 'text'!r} (there are {listed})")
    return found


def document_of(cell: Any, column: str) -> Document:
    """The document in a cell: a string, its UTF-8 bytes, or a list of chat messages."""
    cell = _plain(cell)
    if isinstance(cell, bytes):
        try:
            cell = cell.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise InputError(f'"{column}" has bytes that are not UTF-8') from None
    if isinstance(cell, str):
        check_size(len(cell))
        return Document(cell)
    if isinstance(cell, list) and all(isinstance(message, dict | list) for message in cell):
        return from_messages(cell)
    found = "null" if is_null(cell) else type(cell).__name__
    raise InputError(f'"{column}" must be a string, not {found}')
