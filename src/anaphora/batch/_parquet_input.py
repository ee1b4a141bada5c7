"""Read Parquet a few rows at a time."""

from __future__ import annotations

import base64
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from anaphora._files import open_input
from anaphora._serial import from_dict, set_id
from anaphora.batch._arrow import RESOLVED, chat_column_of, column_named, document_of, pa, pq, text_column_of
from anaphora.batch._feed import Record
from anaphora.document import Document
from anaphora.errors import InputError

METADATA = b"anaphora"
"""The key in the schema's metadata of a file of results: its `format`, and which `columns` hold what."""

_NULL = "__HIVE_DEFAULT_PARTITION__"


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    with open_input(path) as stream:
        try:
            # Without a buffer size, a row group is read whole, and it may be all the file.
            yield pq.ParquetFile(stream, buffer_size=1 << 16, pre_buffer=False)
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            cause = " ".join(str(error).split())[:200]
            raise InputError(f"not a Parquet file, or a damaged one ({cause})", path) from None


def rows(file: Any) -> Iterator[Any]:
    """Each row as a batch of one."""
    for group in range(file.num_row_groups):
        for batch in file.iter_batches(32, row_groups=[group], use_threads=False):
            for number in range(batch.num_rows):
                yield batch.slice(number, 1)


class Layout:
    """Which columns of a file have the text, the id and an earlier run's results."""

    def __init__(
        self, schema: Any, text_column: str | None, id_column: str | None, shared: Iterable[str] = ()
    ) -> None:
        for name in schema.names:
            column_named(name, schema.names)  # Refuses a name that is used twice.
        try:
            stored = json.loads((schema.metadata or {})[METADATA])
            self.format, columns = stored["format"], dict(stored["columns"])
        except (KeyError, TypeError, ValueError):
            self.format, columns = None, {}
        if not all(name in schema.names for name in columns.values()):
            columns = {}
        self.text = text_column_of(text_column or columns.get("text"), schema.names)
        self.chat = None if text_column else chat_column_of(schema.names)
        self.id = column_named(id_column or "id", [*schema.names, *shared])
        if id_column and self.id is None:
            raise InputError(f"no column is called {id_column!r}")
        is_resolved = "chains" in columns and columns.get("text") == self.text
        self.results = {key: name for key, name in columns.items() if is_resolved and key in RESOLVED}

    def document(self, row: Any, default_id: str, shared: dict[str, Any]) -> Document:
        cells = {name: _cell(row.column(name), name) for name in row.schema.names} | shared
        source = self.chat if self.chat and cells[self.text] is None and cells[self.chat] else self.text
        doc = document_of(cells.pop(source), source)
        cells.pop(self.text, None)
        if self.results:
            stored = {key: cells.pop(name) for key, name in self.results.items()}
            doc = from_dict({"format": self.format, "text": doc.text, **_without_nulls(stored)})
        given = _as_json(cells.pop(self.id, None)) if self.id else None
        set_id(doc, default_id if given is None else given)
        doc.meta = _as_json(cells) | doc.meta
        return doc


def partition(folders: Iterable[str]) -> dict[str, str | int | None]:
    """The columns that folders such as `year=2020` stand for, as Hive, Spark and Arrow write them."""
    columns: dict[str, str | int | None] = {}
    for name, equals, value in (folder.partition("=") for folder in folders):
        if name and equals:
            is_number = re.fullmatch(r"0|-?[1-9][0-9]{0,14}", value)
            columns[unquote(name)] = None if value == _NULL else int(value) if is_number else unquote(value)
    return columns


def read(
    path: Path, folders: Sequence[str], text_column: str | None, id_column: str | None
) -> Iterator[Record]:
    """The rows of a file that lies in `folders`, below the one that was asked for."""
    label, shared = "/".join([*folders, path.stem]), partition(folders)
    with opened(path) as file:
        try:
            shared = {name: value for name, value in shared.items() if name not in file.schema_arrow.names}
            layout = Layout(file.schema_arrow, text_column, id_column, shared)
        except InputError as error:
            raise InputError(error.cause, path) from None
        for number, row in enumerate(rows(file), 1):
            try:
                record = Record(layout.document(row, f"{label}-{number}", shared), (str(path), number))
            except InputError as error:
                record = Record(InputError(error.cause, f"{path}, row {number}"))
            yield record


def _cell(column: Any, name: str) -> Any:
    try:
        return column[0].as_py(maps_as_pydicts="strict")
    except (ValueError, KeyError, OverflowError) as error:
        # Nanoseconds, and years past 9999, are more than Python's types hold.
        if pa.types.is_temporal(column.type):
            return column.cast(pa.string())[0].as_py()
        raise InputError(f'"{name}" cannot be read ({str(error)[:80]})') from None


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(_as_json(key)): _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
