"""The quotations of a document, found by pairing its quotation marks.

Double marks, single marks and guillemets are paired apart, so that an apostrophe cannot upset the others.
A mark without a partner affects its own paragraph only.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from enum import Enum, auto

from anaphora.document import CLOSING_QUOTES, OPENING_QUOTES, QUOTES, STRAIGHT_QUOTES, Document, Span
from anaphora.english import SPEECH_TAGS
from anaphora.text._dashes import dash_speech
from anaphora.text._prose import touch

_SINGLE = frozenset({"'", "‘", "’", "‚", "`"})
_GUILLEMETS = frozenset("«»‹›")
_DOUBLE = QUOTES - _SINGLE - _GUILLEMETS
_OPENING = OPENING_QUOTES - STRAIGHT_QUOTES
_CLOSING = CLOSING_QUOTES - STRAIGHT_QUOTES - {"''"}  # Typists open with two apostrophes too.
_STOPS = frozenset(".!?")

_LONGEST_TERM = 12
_MOST_INNER_PAIRS = 4
_LONGEST_UNMARKED = 400
"""How many words a quotation may run past a paragraph's end without the next one opening with a mark."""


class _Side(Enum):
    OPEN = auto()
    CLOSE = auto()
    EITHER = auto()
    APOSTROPHE = auto()
    """Closes a quotation only if nothing better does: *the boys' hats*."""


def quotations(doc: Document) -> list[Span]:
    """The word spans of the outermost quotations, marks included, in text order.

    A quotation whose paragraphs each open with a mark, and only the last closes, is one span. Speech set off
    by a dash is a quotation too, from the dash to the speech tag or the paragraph's end.
    """
    marks = [index for index, word in enumerate(doc.words) if word.text in QUOTES]
    spans = list(dash_speech(doc))
    if not marks:
        return spans
    if code := [span for block in doc.blocks for span in block.code]:
        borders = [offset for span in code for offset in span]
        marks = [index for index in marks if bisect_right(borders, doc.words[index].start) % 2 == 0]
    reader = _Reader(doc, _turned([doc.words[index].text for index in marks]))
    for family in (_DOUBLE, _SINGLE, _GUILLEMETS):
        spans += reader.pair([index for index in marks if doc.words[index].text in family], family is _SINGLE)
    outermost: list[Span] = []
    for first, end in sorted(spans):
        if end - first > 1 and (not outermost or first >= outermost[-1][1]):
            outermost.append((first, end))
    return outermost


def _turned(marks: list[str]) -> set[str]:
    """The marks whose shape does not show their side in this text: „German“, »Danish« or ”Swedish”."""
    turned = {closing for low, closing in ("„“", "‚‘") if low in marks}
    if next((mark for mark in marks if mark in _GUILLEMETS), "") in ("»", "›"):
        turned |= _GUILLEMETS
    return turned if "“" in marks or "„" in marks else turned | {"”"}


class _Reader:
    """Reads each mark in the light of its neighbours and of the document's paragraphs."""

    def __init__(self, doc: Document, turned: set[str]) -> None:
        self.doc = doc
        self.opening, self.closing = _OPENING - turned, _CLOSING - turned
        self.words = words = doc.words
        self.tokenised = not doc.markup and all(
            words[i].start > words[i - 1].end for i in range(1, len(words))
        )
        self.sentence_starts = {sentence.first_word for sentence in doc.sentences}
        self.turn_starts = [s.first_word for s in doc.sentences if s.label_words] + [len(words)]
        paragraphs = [s.first_word for s in doc.sentences if s.starts_paragraph and s.first_word]
        # Corpora without paragraphs: any sentence may be the first of one.
        self.has_paragraphs = bool(paragraphs) or not self.tokenised
        self.borders = [*(paragraphs if self.has_paragraphs else sorted(self.sentence_starts)), len(words)]

    def pair(self, marks: list[int], single: bool) -> Iterator[Span]:
        """Pair the marks of one family."""
        sides = [self._side(index, single) for index in marks]
        position = 0
        while position < len(marks):
            if sides[position] in (_Side.OPEN, _Side.EITHER):
                first = marks[position]
                end, position = self._close(marks, sides, position, single)
                if end is not None:
                    yield first, end
            else:
                position += 1

    def _close(
        self, marks: list[int], sides: list[_Side], opening: int, single: bool
    ) -> tuple[int | None, int]:
        """The end of the quotation that `marks[opening]` opens, if it is one, and the next mark to read."""
        latest = marks[opening]
        turn_end = self.turn_starts[bisect_right(self.turn_starts, latest)]
        fallback: int | None = None
        position = opening + 1
        while position < len(marks) and marks[position] < turn_end:
            index, side = marks[position], sides[position]
            border = self._border_after(latest)
            if index >= border and (self.has_paragraphs and (single or fallback)) and side is not _Side.OPEN:
                break
            if index - border > _LONGEST_UNMARKED and (self.has_paragraphs or side is not _Side.CLOSE):
                break
            if side is _Side.APOSTROPHE:
                fallback = fallback or position
            elif side is not _Side.OPEN:
                return index + 1, position + 1
            elif fallback:
                break
            elif self._is_nested(marks, sides, position, border):
                position += 1
            elif self._continues(latest, index):
                latest = index
            else:
                break
            position += 1
        if fallback and (marks[fallback] - latest <= _LONGEST_TERM or latest in self.sentence_starts):
            return marks[fallback] + 1, fallback + 1
        if single and latest == marks[opening]:
            return None, opening + 1
        following = marks[position] if position < len(marks) else turn_end
        return min(self._border_after(latest), following), position

    def _border_after(self, index: int) -> int:
        return self.borders[bisect_right(self.borders, index)]

    def _continues(self, latest: int, index: int) -> bool:
        """Whether the mark at `index` opens a further paragraph of the quotation last opened at `latest`."""
        if self.has_paragraphs:
            return index == self._border_after(latest)
        return index in self.sentence_starts

    def _is_nested(self, marks: list[int], sides: list[_Side], position: int, border: int) -> bool:
        """Whether inner pairs begin at `position`, with a closing mark left after them for the outer one."""
        limit = border if self.has_paragraphs else marks[position] + _LONGEST_UNMARKED
        for inner in range(position, position + 2 * _MOST_INNER_PAIRS, 2):
            if sides[inner : inner + 2] != [_Side.OPEN, _Side.CLOSE] or inner + 2 >= len(marks):
                return False
            if sides[inner + 2] is _Side.CLOSE:
                return marks[inner + 2] < limit
        return False

    def _side(self, index: int, single: bool) -> _Side:
        words, word = self.words, self.words[index]
        before = words[index - 1] if index else None
        after = words[index + 1] if index + 1 < len(words) else None
        if word.text in self.opening and word.text != "`":
            return _Side.OPEN
        if before is None or after is None:
            return _Side.CLOSE if before or word.text in self.closing else _Side.OPEN
        touches_before, touches_after = touch(self.doc, before, word), touch(self.doc, word, after)
        if word.text == "`":
            return _Side.OPEN if self.tokenised else _Side.APOSTROPHE
        if single and before.text[-1].isalnum() and (touches_before or self.tokenised):
            elided = before.text.lower().endswith(("s", "in")) or before.text.lower() in ("o", "an", "th")
            if after.text[0].isalnum() and (elided or (self.tokenised and after.text.islower())):
                return _Side.APOSTROPHE
        if word.text in self.closing:
            return _Side.APOSTROPHE if single and touches_after and not touches_before else _Side.CLOSE
        if touches_before != touches_after:
            return _Side.CLOSE if touches_before else _Side.OPEN
        if after.text[0] in ",.;:!?)" and after.text[:2] != "..":
            return _Side.CLOSE
        if touches_before:
            return _Side.OPEN if before.text in ("(", "[", ":") else _Side.EITHER
        return self._side_by_words(index, before.text, after.text)

    def _side_by_words(self, index: int, before: str, after: str) -> _Side:
        """The side of a straight mark with space on both sides, as in tokenised text."""
        if index + 1 in self.sentence_starts and index not in self.sentence_starts:
            return _Side.CLOSE
        if before in (":", "(") or (index in self.sentence_starts and before in QUOTES):
            return _Side.OPEN
        if before in _STOPS and after.islower() and index not in self.sentence_starts:
            return _Side.CLOSE
        if before == "," and any(word.text in SPEECH_TAGS for word in self.words[index + 1 : index + 3]):
            return _Side.CLOSE if after.islower() else _Side.EITHER
        return _Side.EITHER
