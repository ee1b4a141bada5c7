"""Turn a journal of results into Parquet.

A file's schema comes before its rows, so the journal is read twice. Where all records came from Parquet,
their other columns are copied from there, with the types that they had.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby, islice
from pathlib import Path
from typing import IO, Any

from anaphora._serial import FORMAT
from anaphora.batch import _parquet_input as parquet_input
from anaphora.batch._arrow import array, free_name, pa, pq, result_arrays
from anaphora.batch._parquet_input import METADATA, Layout
from anaphora.errors import InputError
from anaphora.formats import dumps

# Bytes of JSON. Parsed, a piece takes some ten times as much; as Arrow, about half.
_PIECE = 1 << 19
_PIECES_PER_GROUP = 32
_MOST_COLUMNS = 1000

Entry = tuple[tuple[str, int] | None, dict[str, Any]]
"""The file and row that a result came from, if that was Parquet, and the result."""


def write_parquet(
    lines: Callable[[], Iterable[bytes]],
    target: IO[bytes],
    kinds: Mapping[str, Any],
    text_column: str | None,
    id_column: str | None,
) -> None:
    """Write the entries that `lines` gives as JSON, with a column for each of `kinds`."""
    inferred = _Inferred(id_column or "id", text_column or "text")
    files: dict[str | None, None] = {}
    for row, result in map(json.loads, lines()):
        files[row and row[0]] = None
        inferred.see(result)
    base: _Copied | _Inferred = _Copied.of(list(files), text_column, inferred) or inferred
    kept = base.schema()
    names = {key: free_name(key, kept.names) for key in kinds}
    layout = json.dumps({"format": FORMAT, "columns": {"text": base.text} | names})
    added = [pa.field(names[key], kind) for key, kind in kinds.items()]
    schema = pa.schema([*kept, *added], (kept.metadata or {}) | {METADATA: layout})

    def table(entries: list[Entry]) -> Any:
        results = result_arrays([result for _, result in entries], kinds)
        return pa.table([*base.arrays(entries), *results.values()], schema=schema)

    tables = map(table, _pieces(lines()))
    with pq.ParquetWriter(target, schema, compression="zstd") as writer:
        while group := list(islice(tables, _PIECES_PER_GROUP)):
            writer.write_table(pa.concat_tables(group))


def _pieces(lines: Iterable[bytes]) -> Iterator[list[Entry]]:
    piece, size = [], 0
    for line in lines:
        piece.append(json.loads(line))
        size += len(line)
        if size >= _PIECE:
            yield piece
            piece, size = [], 0
    if piece:
        yield piece


class _Inferred:
    """Columns for the fields of records. One whose values are nested, or of several types, holds JSON."""

    def __init__(self, id_column: str, text_column: str) -> None:
        self._id, self.text = id_column, text_column
        self._types: dict[str, set[str]] = {id_column: set(), text_column: set()}

    def _cells(self, result: dict[str, Any]) -> dict[str, Any]:
        ours = {self._id: result["id"], self.text: result["text"]}
        meta = result.get("meta", {})
        return ours | {free_name(key, meta) if key in ours else key: value for key, value in meta.items()}

    def see(self, result: dict[str, Any]) -> None:
        for name, value in self._cells(result).items():
            kind = type(value).__name__
            if kind == "int" and abs(value) > 2**53:
                kind = "long" if abs(value) < 2**63 else "huge"
            self._types.setdefault(name, set()).update([] if value is None else [kind])

    def _type(self, name: str) -> Any:
        """The type of a column, or None for JSON."""
        for kinds, kind in (
            ({"str"}, pa.string()),
            ({"bool"}, pa.bool_()),
            ({"int", "long"}, pa.int64()),
            ({"int", "float"}, pa.float64()),
        ):
            if self._types[name] <= kinds:
                return kind
        return None

    def schema(self) -> Any:
        if len(self._types) > _MOST_COLUMNS:
            raise InputError(f"the records have over {_MOST_COLUMNS:,} different fields; write JSON Lines")
        names = array(list(self._types), pa.string()).to_pylist()
        return pa.schema(zip(names, [self._type(name) or pa.string() for name in self._types], strict=True))

    def arrays(self, entries: list[Entry]) -> list[Any]:
        rows = [self._cells(result) for _, result in entries]
        return [self._array([row.get(name) for row in rows], name, dumps) for name in self._types]

    def partitions(self, files: list[str]) -> list[Any]:
        """The fields that may have come from the names of the files' folders."""
        names = {name: None for file in files for name in parquet_input.partition(Path(file).parent.parts)}
        return [pa.field(name, self._type(name) or pa.string()) for name in names if name in self._types]

    def partition_array(self, entries: list[Entry], name: str) -> Any:
        return self._array([self._cells(result).get(name) for _, result in entries], name, str)

    def _array(self, values: list[Any], name: str, spell: Callable[[Any], str]) -> Any:
        if (kind := self._type(name)) is None:
            spell = str if name == self._id else spell
            values = [None if value is None else spell(value) for value in values]
        return array(values, kind or pa.string())


class _Copied:
    """The columns of Parquet inputs, with the result's text in place of the one that was read."""

    def __init__(self, schema: Any, text: str, inferred: _Inferred, partitions: list[Any]) -> None:
        self._schema, self.text = pa.schema([*schema, *partitions], schema.metadata), text
        self._inferred, self._partitions = inferred, {field.name for field in partitions}
        self._rows: Iterator[tuple[int, Any]] = iter(())
        self._place = ("", 0)

    @classmethod
    def of(cls, files: list[Any], text_column: str | None, inferred: _Inferred) -> _Copied | None:
        """None unless the inputs are all Parquet, with columns that go together."""
        if not files or None in files:
            return None
        merged, texts = None, set()
        for name in files:
            with parquet_input.opened(Path(name)) as file:
                schema = file.schema_arrow
            layout = Layout(schema, text_column, None)
            texts.add(layout.text)
            kept = [each for each in schema if each.name not in layout.results.values()]
            if len(files) > 1:
                kept = [each.with_nullable(True) for each in kept]
            schema = pa.schema(kept, schema.metadata)
            try:
                merged = pa.unify_schemas([merged or schema, schema], promote_options="permissive")
            except pa.ArrowException:
                return None
        if merged is None or len(texts) > 1:
            return None
        text = texts.pop()
        kind = merged.field(text).type
        if pa.types.is_nested(kind):  # Messages stay, and offsets count in their transcript.
            text = free_name("text", merged.names)
            merged = merged.append(pa.field(text, pa.string()))
        elif kind not in (pa.string(), pa.large_string()):
            merged = merged.set(merged.get_field_index(text), pa.field(text, pa.string()))
        partitions = [field for field in inferred.partitions(files) if field.name not in merged.names]
        return cls(merged, text, inferred, partitions)

    def schema(self) -> Any:
        return self._schema

    def arrays(self, entries: list[Entry]) -> list[Any]:
        rows = (self._row(*row) for row, _ in entries if row)
        tables = [pa.Table.from_batches(run) for _, run in groupby(rows, lambda row: row.schema)]

        def column(field: Any) -> Any:
            if field.name == self.text:
                return array([result["text"] for _, result in entries], field.type)
            if field.name in self._partitions:
                return self._inferred.partition_array(entries, field.name)
            parts = [
                table[field.name].combine_chunks().cast(field.type)
                if field.name in table.column_names
                else pa.nulls(len(table), field.type)
                for table in tables
            ]
            return pa.chunked_array(parts, field.type)

        return [column(field) for field in self._schema]

    def _row(self, name: str, number: int) -> Any:
        if name != self._place[0] or number <= self._place[1]:
            self._rows = _numbered_rows(Path(name))
        self._place = name, number
        for found, row in self._rows:
            if found == number:
                return row
        raise InputError("the file changed while it was being read", name)


def _numbered_rows(path: Path) -> Iterator[tuple[int, Any]]:
    with parquet_input.opened(path) as file:
        yield from enumerate(parquet_input.rows(file), 1)
