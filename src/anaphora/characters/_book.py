"""A resolved document, with the indices that the tables share."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate

from anaphora.characters._chapters import chapters
from anaphora.document import Document, Mention, Quotation
from anaphora.text import Prose


def confidence_of(mention: Mention) -> float | None:
    """That the mention means its character. A chain with no name has only that of each link."""
    return mention.confidence if mention.name_confidence is None else mention.name_confidence


class Book:
    """What is less sure than `threshold` counts as having no character."""

    def __init__(self, doc: Document, threshold: float) -> None:
        self.doc, self._threshold = doc, threshold
        self._prose = Prose(doc)
        self.chapters = chapters(doc, self._prose)
        self.quotations = sorted(doc.quotations, key=lambda quotation: quotation.start)
        self._chapter_starts = [chapter.start for chapter in self.chapters]
        self._quotation_starts = [quotation.start for quotation in self.quotations]
        self._spoken_until = list(accumulate((quotation.end for quotation in self.quotations), max))

    def is_sure(self, confidence: float | None) -> bool:
        return confidence is None or confidence >= self._threshold

    def speaker(self, quotation: Quotation) -> int | None:
        return quotation.speaker if self.is_sure(quotation.confidence) else None

    def read(self, start: int, end: int) -> str:
        """A span's prose, on one line."""
        return " ".join(self._prose.read(start, end).split())

    def chapter(self, offset: int) -> int:
        """The number of the chapter that holds a character of the text."""
        return self.chapters[bisect_right(self._chapter_starts, offset) - 1].number

    def is_spoken(self, offset: int) -> bool:
        before = bisect_right(self._quotation_starts, offset)
        return before > 0 and offset < self._spoken_until[before - 1]

    def words(self, start: int, end: int) -> int:
        """How many words start in a span. Punctuation, and the `'s` or `n't` that ends a word, are none."""
        return bisect_left(self._word_starts, end) - bisect_left(self._word_starts, start)

    @cached_property
    def _word_starts(self) -> list[int]:
        text = self.doc.text
        return [
            word.start
            for word in self.doc.words
            if word.text[:1].isalnum() and not text[word.start - 1 : word.start].isalnum()
        ]
