"""Rows of CSV and TSV files, whatever the delimiter and whatever stands above the header."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from anaphora.document import MAX_CHARACTERS
from anaphora.errors import InputError
from anaphora.formats._source import Line, Source

Row = tuple[int, list[str]]

_DELIMITERS = "\t,;|"
_HEADER_WITHIN = 30
# The `csv` module is not used: it refuses a cell of over 131,072 characters unless a limit is raised
# for the whole process, and it cannot go on after a bad row.
_QUOTED = re.compile(r'((?:[^"]++|"")*+)("?)')


def column_key(name: str) -> str:
    """A column's name without the differences that do not matter: case, spaces, `-` and `_`."""
    return re.sub(r"[\s_-]+", "", name).casefold()


class _Lines:
    """Lines that can be looked ahead in, so that a stray quotation mark spoils only its own row."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._lines = iter(lines)
        self.ahead: deque[Line] = deque()

    def __iter__(self) -> Iterator[Line]:
        while line := self.ahead.popleft() if self.ahead else next(self._lines, None):
            yield line


def _quoted_cell(line: str, position: int, more: _Lines, delimiter: str) -> tuple[str, str, int] | None:
    """The quoted cell whose text starts at `position`, the line that it ends on, and where it ends."""
    pieces: list[str] = []
    taken: list[Line] = []
    following, size = iter(more), 0
    while True:
        match = _QUOTED.match(line, position)
        assert match
        pieces.append(match[1])
        size += len(match[1])
        if match[2]:
            end = line.find(delimiter, match.end())
            end = len(line) if end < 0 else end
            if line[match.end() : end].strip():
                break
            return "\n".join(pieces).replace('""', '"'), line, end
        if size > MAX_CHARACTERS or not (next_line := next(following, None)):
            break
        taken.append(next_line)
        line, position = next_line[1], 0
    more.ahead.extendleft(reversed(taken))
    if match[2] and not taken:
        return None  # The marks belong to the text, as in: "Stop," she said.
    raise InputError("a quotation mark opens a cell and is never closed")


def _cells(line: str, more: _Lines, delimiter: str, width: int = 0) -> list[str]:
    """Split a row, taking further lines while a quoted cell is open."""
    # TSV is mostly written without quoting, so a cell of a full row may open a quotation and not close it.
    is_bare = delimiter == "\t" and width > 1 and line.count("\t") == width - 1
    cells, position = [], 0
    while True:
        end = line.find(delimiter, position)
        end = len(line) if end < 0 else end
        cell = line[position:end]
        if cell.lstrip(" ").startswith('"'):
            try:
                lines = _Lines(()) if is_bare and end < len(line) else more
                cell, line, end = _quoted_cell(line, line.index('"', position) + 1, lines, delimiter) or (
                    cell,
                    line,
                    end,
                )
            except InputError:
                if not is_bare:
                    raise
        cells.append(cell)
        if end == len(line):
            return cells
        position = end + 1


def header_cells(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in _cells(line, _Lines(()), delimiter)]
    except InputError:
        return []


def find_header(lines: list[str], is_header: Callable[[list[str]], bool]) -> tuple[int, str] | None:
    """The index of the first line that is the header, and the delimiter that makes it one."""
    for index, line in enumerate(lines):
        if len(line) < 100_000:
            splits = {delimiter: header_cells(line, delimiter) for delimiter in _DELIMITERS}
            fits = [delimiter for delimiter, cells in splits.items() if is_header(cells)]
            if fits:
                return index, max(fits, key=lambda delimiter: len(splits[delimiter]))
    return None


def read_table(
    source: Source, is_header: Callable[[list[str]], bool], explain: Callable[[list[str]], str]
) -> tuple[list[str], Iterator[Row]]:
    """The header, and the rows below it with as many cells. Rows that do not fit are reported.

    `explain` gets the first line's cells and words the error for a file without such a header.
    """
    lines = source.lines(are_records=True)
    top = list(islice(lines, _HEADER_WITHIN))
    filled = [line for _, line in top if line.strip()]
    if not filled:
        return [], iter(())
    found = find_header([line for _, line in top], is_header)
    if found is None:
        cells = max((header_cells(line, mark) for line in filled[:1] for mark in _DELIMITERS), key=len)
        raise InputError(explain(cells), source.name)
    index, delimiter = found
    header = header_cells(top[index][1], delimiter)
    return header, _rows(source, _Lines(chain(top[index + 1 :], lines)), header, delimiter)


def _rows(source: Source, lines: _Lines, header: list[str], delimiter: str) -> Iterator[Row]:
    width = len(header)
    needed = max(column for column, name in enumerate(header) if name) + 1
    for number, line in lines:
        with source.record(number):
            cells = _cells(line, lines, delimiter, width)
            if width == 1 and len(cells) > 1 and not line.lstrip().startswith('"'):
                cells = [line]
            if not "".join(cells).strip() or [cell.strip() for cell in cells] == header:
                continue
            if len(cells) < needed or "".join(cells[width:]).strip():
                hint = f"; put quotation marks around text with {delimiter!r}" if len(cells) > width else ""
                raise InputError(f"the row has {len(cells)} cells and the header has {width}{hint}")
            yield number, (cells + [""] * width)[:width]
