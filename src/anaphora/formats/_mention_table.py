"""The table of mentions, as CSV or TSV: a row for each, which a spreadsheet can edit."""

from __future__ import annotations

import csv
import io
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mode
from typing import Any, get_args

from anaphora.document import Document, Form, Link, Mention, Status, check_size
from anaphora.errors import InputError
from anaphora.formats._build import add_chains, mention_of_characters, whole_number
from anaphora.formats._output import Output
from anaphora.formats._rows import Row, column_key
from anaphora.formats._source import Source, plain_name
from anaphora.text import align

_COLUMNS = "document chain name start end text sentence entity_type status form confidence link".split()
_NEEDED = {"document", "chain", "start", "end", "text"}
_HELD = {"entity types", "information status", "mention forms", "confidence", "entity links"}
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")

_Cells = dict[str, str]


def _is_formula(text: str) -> bool:
    return text.lstrip().startswith(_FORMULA_STARTS) or text[:1] in ("\t", "\r")


def csv_text(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    """Rows as CSV in which a spreadsheet finds no formula."""
    text = io.StringIO()
    cells = (
        [f"'{cell}" if isinstance(cell, str) and _is_formula(cell) else cell for cell in row] for row in rows
    )
    csv.writer(text, delimiter=delimiter).writerows(cells)
    return text.getvalue()


def named_cells(header: list[str], cells: list[str]) -> _Cells:
    """A row that `csv_text` may have written, by `column_key`."""
    plain = (cell[1:] if cell.startswith("'") and _is_formula(cell[1:]) else cell for cell in cells)
    return dict(zip(map(column_key, header), plain, strict=True))


class CsvOutput(Output):
    """A row for each mention, in text order."""

    delimiter = ","

    def render(self, doc: Document) -> str:
        self.drop_all_but(doc, _HELD | {"spacing"})
        starts = [doc.words[sentence.first_word].start for sentence in doc.sentences]
        pairs = [(mention, chain) for chain in doc.chains for mention in chain.mentions]
        rows = [
            [
                self.name_of(doc),
                chain.id,
                chain.name,
                mention.start,
                mention.end,
                mention.text,
                max(bisect_right(starts, mention.start) - 1, 0) if starts else None,
                mention.entity_type or chain.entity_type,
                mention.status,
                mention.form,
                mention.confidence,
                chain.link and chain.link.id,
            ]
            for mention, chain in sorted(pairs, key=lambda pair: (pair[0].start, -pair[0].end))
        ]
        return csv_text(rows if self.count else [_COLUMNS, *rows], self.delimiter)

    def finish(self) -> str:
        return "" if self.count else csv_text([_COLUMNS], self.delimiter)


class TsvOutput(CsvOutput):
    delimiter = "\t"


def is_header(cells: list[str]) -> bool:
    return set(map(column_key, cells)) >= _NEEDED


def read(source: Source, header: list[str], rows: Iterator[Row]) -> Iterator[Document]:
    """The documents of a table. It lacks their texts, which are looked for in the files beside it."""
    by_document: dict[str, list[tuple[int, _Cells]]] = {}
    name = ""
    for number, cells in rows:  # They may have been sorted in any way, and a new one may name no document.
        row = named_cells(header, cells)
        name = row["document"].strip() or name
        by_document.setdefault(name, []).append((number, row))
    beside = _Beside(source)
    for name, own in by_document.items():
        with source.record(own[0][0]):
            spans = [(_number(row, "start", line), _number(row, "end", line)) for line, row in own]
            doc = _unlabelled(source, name, own, spans, beside.called(name))
            _add_chains(doc, own, spans)
            yield align(doc)


class _Beside:
    """The documents in the files that have the table's name, or the name of one of its documents."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._files: dict[str, list[Path]] = {}
        self._read: dict[Path, dict[str | None, Document]] = {}
        for path in sorted(source.path.parent.iterdir()) if source.path else ():
            name = Path(plain_name(path))
            if name.suffix.lower() not in (".csv", ".tsv") and path.is_file():
                self._files.setdefault(name.stem, []).append(path)

    def called(self, name: str) -> Iterator[tuple[Path, Document]]:
        for path in dict.fromkeys([*self._files.get(name, []), *self._files.get(self._source.stem, [])]):
            docs = self._documents(path)
            if name in docs or len(docs) == 1:
                yield path, docs.get(name) or next(iter(docs.values()))

    def _documents(self, path: Path) -> dict[str | None, Document]:
        from anaphora.formats._reading import read  # It imports this module.

        if path not in self._read:
            docs = read(path, on_error=lambda _: None, encoding=self._source.options.encoding)
            self._read[path] = {doc.id: doc for doc in docs}
        return self._read[path]


def _number(row: _Cells, column: str, line: int) -> int:
    return whole_number(row[column].strip().removesuffix(".0").removesuffix(",0"), column, line)


def _agrees(cell: str, found: str) -> bool:
    """A cell may be left empty, and spreadsheets respell numbers, dates and truth values."""
    is_respelt = any(map(str.isdecimal, cell)) and any(map(str.isdecimal, found)) and len(found.split()) < 4
    return bool(found.strip()) and (
        not cell or is_respelt or cell.casefold().split() == found.casefold().split()
    )


def _unlabelled(
    source: Source,
    name: str,
    rows: list[tuple[int, _Cells]],
    spans: list[tuple[int, int]],
    texts: Iterator[tuple[Path, Document]],
) -> Document:
    """The first document that has the rows' words at their offsets, or else one of those words alone."""

    def misfit(text: str, place: str) -> InputError | None:
        for (line, row), (start, end) in zip(rows, spans, strict=True):
            if not _agrees(row["text"], text[start:end]):
                cause = (
                    f"from {start} to {end} {place} has {text[start:end][:40]!r}, not {row['text'][:40]!r}"
                )
                return InputError(cause, line=line)
        return None

    errors = []
    for path, doc in texts:
        if not (error := misfit(doc.text, path.name)):
            doc = doc.unlabelled()
            doc.id = name or doc.id
            return doc
        errors.append(error)
    if errors:
        raise max(errors, key=lambda error: error.line or 0)
    size = max(end for _, end in spans)
    check_size(size)
    letters = [" "] * size
    for (_, row), (start, end) in zip(rows, spans, strict=True):
        letters[start:end] = row["text"][: max(end - start, 0)].ljust(min(end - start, size))
    doc = Document("".join(letters), name or None)
    if error := misfit(doc.text, "the table"):
        raise error
    source.warn("a table of mentions has no text, so all else is blank; put the text's file beside it")
    return doc


def _add_chains(doc: Document, rows: list[tuple[int, _Cells]], spans: list[tuple[int, int]]) -> None:
    groups: dict[Any, list[Mention]] = {}
    cells: dict[Any, list[_Cells]] = {}
    for (line, row), span in sorted(
        zip(rows, spans, strict=True), key=lambda pair: (pair[1][0], -pair[1][1])
    ):
        mention = mention_of_characters(doc, *span)
        mention.entity_type = row.get("entitytype", "").strip() or None
        for field, kind in (("status", Status), ("form", Form)):
            if (value := row.get(field, "").strip().lower()) in get_args(kind):
                setattr(mention, field, value)
        mention.confidence = _confidence(row.get("confidence", "").strip(), line)
        # In a tuple, so that it is not kept as a corpus's label. A row without a chain stands alone.
        label = (row["chain"].strip().removesuffix(".0") or line,)
        groups.setdefault(label, []).append(mention)
        cells.setdefault(label, []).append(row)
    for label, chain in add_chains(doc, groups).items():
        # A row that was moved still has the name of the chain that it left.
        name, link = (mode(row.get(key, "").strip() for row in cells[label]) for key in ("name", "link"))
        chain.name, chain.link = name or chain.mentions[0].text, Link(link) if link else None


def _confidence(cell: str, line: int) -> float | None:
    try:
        if not cell or 0 <= (value := float(cell.replace(",", "."))) <= 1:
            return value if cell else None
    except ValueError:
        pass
    raise InputError(f"confidence must be a number from 0 to 1, not {cell[:40]!r}", line=line)
