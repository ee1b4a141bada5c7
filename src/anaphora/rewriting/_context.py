"""What a passage's place in its document says about it: headings, speaker, time, page and definitions."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import shorten

from anaphora.document import Block
from anaphora.rewriting._source import Source

_LONGEST = 200
"""A title, a heading or a definition is cut to this many characters."""

_MOST_DEFINITIONS = 6


@dataclass(frozen=True, slots=True)
class Context:
    """The fields of a `Chunk` that come from its place."""

    title: str | None
    headings: tuple[str, ...]
    page: int | None
    time: float | None
    speaker: str | None
    speakers: tuple[str, ...]
    table_header: str | None
    definitions: tuple[tuple[str, str], ...]

    def lines(self) -> Iterator[str]:
        """The lines that go before the passage, but for the table's header."""
        if path := " > ".join(dict.fromkeys(filter(None, (self.title, *self.headings)))):
            yield path
        who = [*self.speakers[:-2], " and ".join(self.speakers[-2:])]
        said = ["Discussion between " * (len(self.speakers) > 1) + ", ".join(who)] if self.speakers else []
        if self.time is not None:
            minutes, seconds = divmod(int(self.time), 60)
            said.append(f"at {minutes // 60}:{minutes % 60:02}:{seconds:02}")
        if said:
            yield " ".join(said)
        for term, meaning in self.definitions:
            yield f"{term}: {meaning}"


class Contexts:
    """Finds the context of any span of one document."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._title = source.doc.title and _line(source.doc.title)
        self._heading_starts = [-1]
        self._paths: list[tuple[str, ...]] = [()]
        self._headers: dict[int | None, list[Block]] = {}
        path: list[tuple[int, str]] = []
        for block in source.prose.blocks:
            if block.kind == "heading" and (heading := _line(source.prose.read(block.start, block.end))):
                path = [*(above for above in path if above[0] < block.level), (block.level, heading)]
                self._heading_starts.append(block.start)
                self._paths.append(tuple(heading for _, heading in path))
            elif block.is_header:
                self._headers.setdefault(block.table, []).append(block)

    def of(self, start: int, end: int) -> Context:
        blocks = [block for block in self._source.prose.blocks_in(start, end) if block.kind != "boilerplate"]
        opening = next((block for block in blocks if block.kind != "heading"), blocks[-1] if blocks else None)
        first, stop = self._source.words_in(start, end)
        numbers = range(self._source.tree.sentence(first), self._source.tree.sentence(stop - 1) + 1)
        sentences = self._source.doc.sentences[numbers.start : numbers.stop] if first < stop else []
        speakers = tuple(dict.fromkeys(sentence.speaker for sentence in sentences if sentence.speaker))
        return Context(
            self._title,
            self._paths[bisect_right(self._heading_starts, opening.start if opening else start) - 1],
            blocks[0].page if blocks else None,
            blocks[0].time if blocks else None,
            next(iter(speakers), None),
            speakers,
            self._header(blocks[0], start) if blocks else None,
            self._definitions(first, stop),
        )

    def _header(self, block: Block, start: int) -> str | None:
        """The header of the table that a passage starts in, if that lies before the passage."""
        cells = self._headers.get(block.table) if block.kind == "cell" and not block.is_header else None
        if not cells or cells[-1].end > start:
            return None
        cells = [cell for cell in cells if cell.row == cells[0].row]
        row = " | ".join(_line(self._source.prose.read(cell.start, cell.end)) for cell in cells)
        return f"| {row} |\n|{' --- |' * len(cells)}" if self._source.doc.text[block.start] == "|" else row

    def _definitions(self, first: int, end: int) -> tuple[tuple[str, str], ...]:
        """The terms that some words use and do not define, each with its last definition before them."""
        source, found = self._source, {}
        for word in range(first, end):
            if given := source.definitions_at(word):
                if any(first <= each.term[0] < end for each in given):
                    continue
                chosen = next((each for each in reversed(given) if each.term[0] < first), given[0])
                found[_line(source.read_words(*chosen.term))] = _line(source.read_words(*chosen.phrase))
        return tuple(found.items())[:_MOST_DEFINITIONS]


def _line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST else shorten(line[: 2 * _LONGEST], _LONGEST, placeholder=" …")
