"""Rows of CSV and TSV files, whatever the delimiter and whatever stands above the header."""

from __future__ import annotations

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator
from importlib.util import find_spec, module_from_spec
from itertools import chain, islice
from typing import Any

from anaphora.document import MAX_CHARACTERS
from anaphora.errors import InputError
from anaphora.formats._source import Line, Source

Row = tuple[int, list[str]]

_DELIMITERS = "\t,;|"
_HEADER_WITHIN = 30
_MOST_READ_AGAIN = 20  # times the file


def _own_csv() -> Any:
    """A second copy of `csv`'s parser. Its limit on a cell's size would otherwise be the whole process's."""
    spec = find_spec("_csv")
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(MAX_CHARACTERS + 1)
    return module


_csv = _own_csv()


def column_key(name: str) -> str:
    """A column's name without the differences that do not matter: case, spaces, `-` and `_`."""
    return re.sub(r"[\s_-]+", "", name).casefold()


def header_cells(line: str, delimiter: str) -> list[str]:
    cells: list[str] = next(_csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def find_header(lines: list[str], is_header: Callable[[list[str]], bool]) -> tuple[int, str] | None:
    """The index of the first line that is the header, and the delimiter that makes it one."""
    for index, line in enumerate(lines):
        splits = {delimiter: header_cells(line, delimiter) for delimiter in _DELIMITERS}
        if fits := [delimiter for delimiter, cells in splits.items() if is_header(cells)]:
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
        cells = max((header_cells(filled[0], mark) for mark in _DELIMITERS), key=len)
        raise InputError(explain(cells), source.name)
    index, delimiter = found
    header = header_cells(top[index][1], delimiter)
    if len(header) == 1 and source.ending != ".tsv":
        delimiter = ","
    is_spaced = 0 < top[index][1].count(f"{delimiter} ") == top[index][1].count(delimiter)
    return header, iter(_Rows(source, chain(top[index + 1 :], lines), header, delimiter, is_spaced))


class _Rows:
    """The parser's rows. Lines that a stray quotation mark drew into a row are read again, as their own."""

    def __init__(
        self, source: Source, lines: Iterator[Line], header: list[str], delimiter: str, is_spaced: bool
    ) -> None:
        self._source, self._lines, self._header = source, lines, header
        self._delimiter, self._is_spaced = delimiter, is_spaced
        self._again: deque[Line] = deque()
        self._furthest = self._read_again = 0
        self._has_warned = False

    def __iter__(self) -> Iterator[Row]:
        header, width = self._header, len(self._header)
        needed = max(column for column, name in enumerate(header) if name) + 1
        while line := self._next():
            if self._read_again > _MOST_READ_AGAIN * self._furthest + 100_000:
                raise InputError("too many quotation marks are never closed", self._source.name, line[0])
            with self._source.record(line[0]):
                cells = self._cells(line)
                if not "".join(cells).strip() or [cell.strip() for cell in cells] == header:
                    continue
                if len(cells) < needed or "".join(cells[width:]).strip():
                    hint = f"; put quotation marks around text with {self._delimiter!r}" * (
                        len(cells) > width
                    )
                    raise InputError(f"the row has {len(cells)} cells and the header has {width}{hint}")
                yield line[0], (cells + [""] * width)[:width]

    def _next(self) -> Line | None:
        return self._again.popleft() if self._again else next(self._lines, None)

    def _parse(self, first: Line) -> tuple[list[str] | None, list[Line]]:
        """The cells of the row that starts on a line, if it is well quoted, and the further lines taken."""
        taken: list[Line] = []

        def feed() -> Iterator[str]:
            yield first[1] + "\n"
            size = 0
            while size <= MAX_CHARACTERS and (line := self._next()):
                taken.append(line)
                size += len(line[1]) + 1
                yield line[1] + "\n"

        spaced = self._is_spaced or bool(re.search(f'(^|[{self._delimiter}]) +"', first[1]))
        try:
            return next(
                _csv.reader(feed(), delimiter=self._delimiter, skipinitialspace=spaced, strict=True)
            ), taken
        except _csv.Error:
            return None, taken

    def _cells(self, first: Line) -> list[str]:
        (number, line), width = first, len(self._header)
        is_tsv = self._delimiter == "\t"
        cells, taken = self._parse(first)
        if cells is None and not taken:  # Spaces may follow a cell's closing mark.
            cells, taken = self._parse((number, re.sub(f'" +(?=[{self._delimiter}]|$)', '"', line)))
        # TSV is often written without quoting, so one text may open a quotation and a later one close it.
        if cells and taken and is_tsv and self._is_row(line) and any(self._is_row(more) for _, more in taken):
            self._warn(f"{'one row' if width == 1 else 'separate rows'}", number, taken[-1][0])
            cells = cells if width == 1 else None
        if cells is not None:
            return [line] if width == 1 < len(cells) and not line.lstrip().startswith('"') else cells
        self._again.extendleft(reversed(taken))
        self._read_again += len(taken)
        self._furthest = max(self._furthest, number + len(taken))
        if not is_tsv and (taken or line.count('"') % 2):
            raise InputError("a quotation mark opens a cell and is never closed")
        if len(line) > MAX_CHARACTERS:
            raise InputError(
                f"a cell is over the limit of {MAX_CHARACTERS:,} characters; split it into parts"
            )
        # The marks belong to the text, as in: "Stop," she said.
        return (
            [line]
            if width == 1
            else next(_csv.reader([line], delimiter=self._delimiter, quoting=csv.QUOTE_NONE))
        )

    def _is_row(self, line: str) -> bool:
        return line.count("\t") == len(self._header) - 1 and not line.startswith("\t")

    def _warn(self, reading: str, first: int, last: int) -> None:
        if not self._has_warned:
            self._has_warned = True
            message = f"a quotation opens here and closes on line {last}; reading such lines as {reading}"
            self._source.warn(message, first)
