"""CSV and TSV: read a column of texts, and write a table of mentions."""

from __future__ import annotations

import csv
import io
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from anaphora.document import Document, check_size
from anaphora.errors import InputError
from anaphora.formats._output import Output
from anaphora.formats._rows import column_key, read_table
from anaphora.formats._source import Source

_COLUMNS = "document chain name start end text sentence entity_type status form confidence link".split()
_HELD = {"entity types", "information status", "mention forms", "confidence", "entity links"}
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def read(source: Source) -> Iterator[Document]:
    wanted = source.options.text_column or "text"

    def explain(cells: list[str]) -> str:
        found = ", ".join(repr(cell[:30]) for cell in cells[:12])
        return f"no column is called {wanted!r} (the first row has {found}); name one with --text-column"

    header, rows = read_table(source, lambda cells: column_key(wanted) in map(column_key, cells), explain)
    if not header:
        return
    if "entity_type" in header and header[:6] == _COLUMNS[:6]:
        source.warn("this is a table of mentions, and each will be read as a text of its own")
    text_column = _column(header, wanted, source)
    id_column = _column(header, source.options.id_column or "id", source)
    if id_column is None and source.options.id_column:
        raise InputError(f"no column is called {source.options.id_column!r}", source.name)
    assert text_column is not None
    for count, (number, cells) in enumerate(rows, 1):
        with source.record(number):
            check_size(len(cells[text_column]))
            others = (n for n, name in enumerate(header) if name and n not in (text_column, id_column))
            yield Document(
                cells[text_column],
                ("" if id_column is None else cells[id_column].strip()) or f"{source.label}-{count}",
                meta={header[n]: cells[n] for n in others},
            )


def _column(header: list[str], name: str, source: Source) -> int | None:
    found = [n for n, cell in enumerate(header) if cell == name]
    found = found or [n for n, cell in enumerate(header) if column_key(cell) == column_key(name)]
    if len(found) > 1:
        raise InputError(f"{len(found)} columns are called {name!r}; rename all but one", source.name)
    return found[0] if found else None


def _as_text(text: str) -> str:
    """A cell that a spreadsheet will not run as a formula."""
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) or text[:1] in ("\t", "\r") else text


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
        return self._lines(rows if self.count else [_COLUMNS, *rows])

    def finish(self) -> str:
        return "" if self.count else self._lines([_COLUMNS])

    def _lines(self, rows: Iterable[Iterable[object]]) -> str:
        text = io.StringIO()
        cells = ([_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
        csv.writer(text, delimiter=self.delimiter).writerows(cells)
        return text.getvalue()


class TsvOutput(CsvOutput):
    delimiter = "\t"
