"""A document's text as it is read, without its markup."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

from anaphora.document import Block, Document, Mark, Span, Word
from anaphora.text._layout import plain_blocks
from anaphora.text._words import ADDRESS_PATTERN


class Prose:
    """Answers questions about a document's blocks by offset. If it has none, it is read as plain text."""

    def __init__(self, doc: Document) -> None:
        if not doc.blocks and not doc.markup:
            doc = replace(doc, blocks=numbered(plain_blocks(doc.text, 0, len(doc.text))))
        self.blocks, self.blocks_in, self.read = doc.blocks, doc.blocks_in, doc.read
        self._text = doc.text
        self._addresses: dict[int, list[Span]] = {}

    def block_at(self, offset: int) -> Block | None:
        """The block that holds a character."""
        return next(iter(self.blocks_in(offset, offset + 1)), None)

    def is_editable(self, start: int, end: int) -> bool:
        """Whether a span can be replaced without harm to markup, code, an address or a speaker's label.

        It must lie in one block of prose. It may hold a whole entity, such as `&rsquo;`, and no other mark.
        An empty span is a place to insert at.
        """
        block = self.block_at(start) or (self.block_at(start - 1) if start == end else None)
        if block is None or not block.is_prose or block.kind == "field" or end > block.end:
            return False
        for mark in block.marks_in(start, end):
            if not (mark.text.strip("\n") and start <= mark.start and mark.end <= end):
                return False
        if block.start not in self._addresses:
            found = ADDRESS_PATTERN.finditer(self._text, block.start, block.end)
            self._addresses[block.start] = [match.span() for match in found]
        for spans in block.code, self._addresses[block.start], [block.label] if block.label else []:
            number = bisect_right(spans, start, key=lambda span: span[1])
            if number < len(spans) and spans[number][0] < end:
                return False
        return True


def numbered(blocks: list[Block]) -> list[Block]:
    """Number the tables from 0, in place. A cell's `table` comes as any number that tells it from others."""
    numbers: dict[int | None, int] = {}
    for block in blocks:
        if block.kind == "cell":
            block.table = numbers.setdefault(block.table, len(numbers))
    return blocks


class View:
    """Some blocks as one string without markup, with the way back to the document's offsets."""

    def __init__(self, text: str, blocks: Iterable[Block], gap: str = "\n") -> None:
        self._pieces: list[Mark] = []
        for block in blocks:
            self._pieces += block.pieces(text, block.start, block.end)
            self._pieces.append(Mark(block.end, block.end, gap))
        self._borders = [0, *accumulate(len(piece.text) for piece in self._pieces)]
        self.text = "".join(piece.text for piece in self._pieces)

    def span(self, start: int, end: int) -> Span:
        """The document's characters for those from `start` up to `end` here."""
        borders, pieces = self._borders, self._pieces
        first = min(bisect_right(borders, start), len(pieces)) - 1
        last = first if end <= borders[first + 1] else bisect_left(borders, end) - 1
        opening, closing = pieces[first], pieces[last]
        return (
            opening.start + (start - borders[first] if _is_literal(opening) else 0),
            closing.start + end - borders[last] if _is_literal(closing) else closing.end,
        )

    def restore(self, words: list[Word]) -> None:
        """Give some words of this text, which are in order, the document's offsets."""
        shift = reach = 0
        for word in words:
            if word.end <= reach:
                word.start += shift
                word.end += shift
                continue
            number = bisect_left(self._borders, word.end) - 1
            piece = self._pieces[number]
            shift, reach = piece.start - self._borders[number], self._borders[number + 1] * _is_literal(piece)
            word.start, word.end = self.span(word.start, word.end)

    def offset(self, place: int) -> int:
        """Where the document's offset `place` is here."""
        number = bisect_right(self._pieces, place, key=lambda piece: piece.end)
        if number == len(self._pieces):
            return len(self.text)
        piece = self._pieces[number]
        return self._borders[number] + (max(place - piece.start, 0) if _is_literal(piece) else 0)


def _is_literal(piece: Mark) -> bool:
    return len(piece.text) == piece.end - piece.start


def touch(doc: Document, before: Word, after: Word) -> bool:
    """Whether two words are read without a space between them, though markup may part them."""
    start, end = before.end, after.start
    if start >= end or doc.text[start:end].isspace():
        return start == end
    return len(doc.blocks_in(start - 1, end + 1)) == 1 and not doc.read(start, end)
