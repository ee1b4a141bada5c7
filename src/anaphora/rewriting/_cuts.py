"""Where to cut a document, so that each passage fits and its blocks stay whole."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from enum import IntEnum
from itertools import groupby, takewhile
from operator import attrgetter
from typing import NamedTuple

from anaphora.document import Block, Span
from anaphora.rewriting._source import Source

_FULL_ENOUGH = 0.35
"""The share of a passage that is a fair price for ending with a paragraph."""

_LONGEST_HEADING = 12
_LONGEST_WORD = 2000
_SPACE = re.compile(r"\s+")
_LINE_BREAK = re.compile(r"(?<=\S)[^\S\n]*+\n(?:[^\S\n]*+\n)*+")
_Fits = Callable[[int, int], bool]
_END, _RESUME = attrgetter("end"), attrgetter("resume")


class Seam(IntEnum):
    """What a cut falls between, the worst first."""

    WORDS = 0
    SPACED_WORDS = 1
    PARTS = 2
    """The sentences of an item or a row, the lines of code, or a heading and its text."""
    LEAD_IN = 3
    """A heading or a table's header, and a block that can stay whole without it."""
    SENTENCES = 4
    BLOCKS = 5
    SECTIONS = 6


class Cut(NamedTuple):
    """A passage may `end` here, and then the next would `resume` there."""

    end: int
    resume: int
    seam: Seam


class Cutter:
    """Chooses passages. `measure` gives the length of a span as it stands."""

    def __init__(self, source: Source, size: int, overlap: int, measure: Callable[[int, int], int]) -> None:
        self._source, self._size, self._overlap, self._measure = source, size, overlap, measure
        self._text = source.doc.text
        self._sentences = [source.words[s.first_word].start for s in source.doc.sentences]
        blocks = (block for block in source.prose.blocks if block.kind != "boilerplate")
        units = [list(unit) for _, unit in groupby(blocks, _unit)]
        self._units = [unit for unit in units if self._span(unit)]
        self._cuts = [cut for number in range(len(self._units)) for cut in self._cuts_of(number)]

    def _span(self, unit: list[Block]) -> Span | None:
        """A unit without the white space around it, or None if that is all."""
        start, end = unit[0].start, unit[-1].end
        text = self._text[start:end]
        span = start + len(text) - len(text.lstrip()), start + len(text.rstrip())
        return span if span[0] < span[1] else None

    def _cuts_of(self, number: int) -> Iterator[Cut]:
        """The cuts inside a unit, but for those between words, and the one after it."""
        unit, after = self._units[number], self._units[number + 1 : number + 2]
        start, end = self._span(unit) or (0, 0)
        if unit[0].kind == "code":
            yield from self._between(_LINE_BREAK, start, end, Seam.PARTS)
        seam = Seam.SENTENCES if unit[0].kind in ("paragraph", "cue") else Seam.PARTS
        for opening in self._sentences[
            bisect_right(self._sentences, start) : bisect_left(self._sentences, end)
        ]:
            word = self._source.words_in(opening, end)[0]
            if word and self._source.words[word - 1].end > start:
                yield self._before(word, seam)
        following = after and self._span(after[0])
        yield (
            Cut(end, following[0], self._seam(unit, after[0])) if following else Cut(end, end, Seam.SECTIONS)
        )

    def _seam(self, unit: list[Block], following: list[Block]) -> Seam:
        if following[0].kind == "heading" and unit[0].kind != "heading":
            return Seam.SECTIONS
        if unit[0].kind == "heading" or unit[0].is_header or self._looks_like_heading(unit[0]):
            is_whole = following[0].kind in ("code", "item", "cell")
            fits = is_whole and self._is_within(following[0].start, following[-1].end)
            return Seam.LEAD_IN if fits else Seam.PARTS
        if following[0].continues:
            word = self._source.words_in(following[0].start, following[0].end)[0]
            if word < len(self._source.words) and self._source.tree.sentence_span(word)[0] != word:
                return Seam.PARTS
        return Seam.BLOCKS

    def _looks_like_heading(self, block: Block) -> bool:
        """Whether a paragraph is a short line that leads into the next, as plain text has for headings."""
        first, end = self._source.words_in(block.start, block.end)
        if block.kind != "paragraph" or block.speaker or not 0 < end - first <= _LONGEST_HEADING:
            return False
        words = self._source.words
        return words[first].text[0].isupper() and words[end - 1].text[-1].isalnum()

    def _before(self, word: int, seam: Seam) -> Cut:
        """The cut before a word. Markup that touches a word stays with it."""
        end, resume = self._source.words[word - 1].end, self._source.words[word].start
        space = _SPACE.search(self._text, end, resume)
        return Cut(*space.span(), seam) if space else Cut(end, end, seam)

    def _between(self, gap: re.Pattern[str], start: int, end: int, seam: Seam) -> Iterator[Cut]:
        return (Cut(*match.span(), seam) for match in gap.finditer(self._text, start, end))

    def spans(self, fits: _Fits) -> Iterator[Span]:
        """The passages in order. `fits` says whether a span has room for its names and context too."""
        if not self._units:
            return
        start = covered = (self._span(self._units[0]) or (0, 0))[0]
        while covered < self._cuts[-1].end:
            cut = self._best(start, covered, fits)
            if cut is None:
                start = covered  # The overlap leaves no room for anything new.
                continue
            yield start, cut.end
            start, covered = self._overlap_start(start, cut), cut.resume

    def _limit(self, start: int, end: int) -> int:
        """`end`, or an earlier offset that is too far already, so that no long stretch is measured."""
        window = 2 * self._size
        while start + window < end and self._measure(start, start + window) <= self._size:
            window *= 2
        return min(start + window, end)

    def _is_within(self, start: int, end: int) -> bool:
        return self._limit(start, end) == end and self._measure(start, end) <= self._size

    def _reach(self, start: int, cuts: list[Cut], first: int) -> list[Cut]:
        """The cuts from number `first` on that fit before any name is added, up to the section's end."""
        near = cuts[first : bisect_right(cuts, self._limit(start, cuts[-1].end), key=_END)]
        near = near[: next((n + 1 for n, cut in enumerate(near) if cut.seam == Seam.SECTIONS), None)]
        return near[: bisect_left(near, True, key=lambda cut: not self._is_within(start, cut.end))]

    def _best(self, start: int, covered: int, fits: _Fits) -> Cut | None:
        first = bisect_right(self._cuts, covered, key=_END)
        cuts = self._reach(start, self._cuts, first)
        enough = start + _FULL_ENOUGH * (cuts[-1].end - start) if cuts else 0

        def rank(cut: Cut) -> tuple[Seam, int]:
            return Seam.SENTENCES if cut.seam == Seam.BLOCKS and cut.end < enough else cut.seam, cut.end

        cuts.sort(key=rank, reverse=True)
        natural = [cut for cut in cuts if cut.seam >= Seam.SENTENCES]
        found = next((cut for cut in natural if fits(start, cut.end)), None)
        if found or start < covered:
            return found
        if natural:
            return min(natural)  # Better whole and without its names than cut.
        parts = (cut for cut in cuts if cut.seam < Seam.SENTENCES and fits(start, cut.end))
        return next(parts, None) or self._between_words(
            start, self._cuts[first : first + len(cuts) + 1], fits
        )

    def _between_words(self, start: int, cuts: list[Cut], fits: _Fits) -> Cut:
        """The last cut between words that fits, or the first if not even one word does."""
        stop = min(self._limit(start, cuts[-1].end) + _LONGEST_WORD, cuts[-1].end)
        first, end = self._source.words_in(start, stop)
        found = {cut.end: cut for cut in (self._before(word, Seam.WORDS) for word in range(first + 1, end))}
        for block in self._source.prose.blocks_in(start, stop):
            if block.kind == "code":
                spaces = self._between(_SPACE, max(start, block.start), block.end, Seam.WORDS)
                found |= {cut.end: cut for cut in takewhile(lambda cut: cut.end < stop, spaces)}
        found = {
            end: cut._replace(seam=Seam(cut.end < cut.resume)) for end, cut in found.items() if end > start
        }
        every = sorted((found | {cut.end: cut for cut in cuts}).values())
        near = sorted(self._reach(start, every, 0), key=lambda cut: (cut.seam, cut.end), reverse=True)
        return next((cut for cut in near if fits(start, cut.end)), every[0])

    def _overlap_start(self, start: int, cut: Cut) -> int:
        """Where the passage after the one from `start` to `cut` begins. No overlap crosses a heading."""
        if not self._overlap or cut.seam == Seam.SECTIONS:
            return cut.resume
        inside = self._cuts[
            bisect_right(self._cuts, start, key=_RESUME) : bisect_left(self._cuts, cut.end, key=_END)
        ]
        starts = (each.resume for each in inside if each.seam >= Seam.SENTENCES)
        return next((each for each in starts if self._measure(each, cut.end) <= self._overlap), cut.resume)


def _unit(block: Block) -> object:
    """A key that the cells of a row share, and no other blocks."""
    return (block.table, block.row) if block.kind == "cell" else block.start
