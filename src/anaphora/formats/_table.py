"""CSV and TSV with a column of texts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from anaphora.document import Document, check_size
from anaphora.errors import InputError
from anaphora.formats import _mention_table as mention_table
from anaphora.formats._rows import column_key, read_table
from anaphora.formats._source import Source


def read(source: Source) -> Iterator[Document]:
    wanted = source.options.text_column or "text"

    def explain(cells: list[str]) -> str:
        found = ", ".join(repr(cell[:30]) for cell in cells[:12])
        return f"no column is called {wanted!r} (the first row has {found}); name one with --text-column"

    header, rows = read_table(source, lambda cells: column_key(wanted) in map(column_key, cells), explain)
    if not header:
        return
    if mention_table.is_header(header) and not source.options.text_column:
        yield from mention_table.read(source, header, rows)
        return
    text_column = _column(header, wanted, source)
    id_column = _column(header, source.options.id_column or "id", source)
    if id_column is None and source.options.id_column:
        raise InputError(f"no column is called {source.options.id_column!r}", source.name)
    assert text_column is not None
    names = _distinct(header)
    others = [n for n, name in enumerate(header) if name and n not in (text_column, id_column)]
    for count, (number, cells) in enumerate(rows, 1):
        with source.record(number):
            check_size(len(cells[text_column]))
            yield Document(
                cells[text_column],
                ("" if id_column is None else cells[id_column].strip()) or f"{source.label}-{count}",
                meta={names[n]: cells[n] for n in others},
            )


def _column(header: list[str], name: str, source: Source) -> int | None:
    found = [n for n, cell in enumerate(header) if cell == name]
    found = found or [n for n, cell in enumerate(header) if column_key(cell) == column_key(name)]
    if len(found) > 1:
        raise InputError(f"{len(found)} columns are called {name!r}; rename all but one", source.name)
    return found[0] if found else None


def _distinct(header: list[str]) -> list[str]:
    """The names, with `note.1` for a second `note`, as in pandas."""
    names, taken, repeats = [], set(header), Counter[str]()
    for name in header:
        number = repeats[name]
        while name and number and f"{name}.{number}" in taken:
            number += 1
        repeats[name] = number + 1
        names.append(f"{name}.{number}" if name and number else name)
    return names
