"""What a passage leaves out: boilerplate, and the markup of HTML and captions. Markdown stays."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from anaphora.document import Block, Mark
from anaphora.rewriting._edits import Edit
from anaphora.rewriting._source import Source

_START, _END = attrgetter("start"), attrgetter("end")
_WRAP = re.compile(r"\s{2,}|[^\S ]")


class Unread:
    """The stretches of a document that read as something else, or as nothing."""

    def __init__(self, source: Source) -> None:
        self._text = source.doc.text
        self.strips = source.doc.markup not in (None, "markdown")
        blocks = source.prose.blocks
        found = self._markup(blocks) if self.strips else _boilerplate(blocks, len(self._text))
        self._marks = [mark for mark in found if self._text[mark.start : mark.end] != mark.text]

    def _markup(self, blocks: list[Block]) -> Iterator[Mark]:
        end, before = 0, None
        for block in blocks:
            pieces = list(block.pieces(self._text, block.start, block.end))
            if block.kind == "boilerplate" or not any(piece.text.strip() for piece in pieces):
                continue
            gap = _gap(before, block) if before else ""
            for piece in pieces:
                is_literal = piece.text == self._text[piece.start : piece.end]
                yield Mark(end, piece.start if is_literal else piece.end, gap + piece.text * (not is_literal))
                if is_literal and block.is_prose:
                    yield from (
                        Mark(*m.span(), " ") for m in _WRAP.finditer(self._text, piece.start, piece.end)
                    )
                # A WebVTT voice has its name in a tag, with no colon.
                is_voice = block.name and piece.end == block.name[1] and self._text.startswith(">", piece.end)
                end, gap = piece.end, ":" if is_voice else ""
            before = block
        yield Mark(end, len(self._text))

    def edits(self, start: int, end: int, others: Sequence[Edit]) -> list[Edit]:
        """The edits that take them out of a span, but for those inside `others`."""
        marks = self._marks[
            bisect_right(self._marks, start, key=_END) : bisect_left(self._marks, end, key=_START)
        ]
        others = sorted(others, key=_START)
        edits = []
        for mark in marks:
            first, last = max(mark.start, start), min(mark.end, end)
            number = bisect_right(others, first, key=_END)
            if number == len(others) or others[number].start >= last:
                new = mark.text.lstrip(" |\n") if first == start else mark.text
                new = new.rstrip(" |\n") if last == end else new
                edits.append(Edit(first, last, self._text[first:last], new, "markup", -1))
        return edits


def _gap(before: Block, block: Block) -> str:
    if block.kind == before.kind == "cell":
        return " | " if (block.table, block.row) == (before.table, before.row) else "\n"
    if block.continues and block.speaker == before.speaker and not block.label:
        return " "
    return "\n" if block.kind == before.kind and block.kind in ("item", "cue") else "\n\n"


def _boilerplate(blocks: list[Block], characters: int) -> Iterator[Mark]:
    """Each block of boilerplate, with the white space after it."""
    for block, following in pairwise([*blocks, Block(characters, characters)]):
        if block.kind == "boilerplate":
            yield Mark(block.start, following.start)
