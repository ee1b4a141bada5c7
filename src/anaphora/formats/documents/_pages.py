"""Printed lines to headings and paragraphs, without running heads and page numbers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar

from anaphora.document import Block
from anaphora.text import BULLET, FINISHED, LineBreaks, chapter_level

_T = TypeVar("_T")
_PAGE_NUMBER = re.compile(
    r"[-–—\[(\s]*(?:page\s|p\.\s?)?(?:\d{1,4}|(?-i:[ivxl]{1,7}))(?:\s?(?:of|/)\s?\d{1,4})?[-–—\])\s]*", re.I
)
_DIGITS = re.compile(r"\d+")
_MARGIN = 0.16
"""Running heads lie within this share of the page from its top or bottom."""
_NARROW_MARGIN = 0.085
_LONGEST_HEADING = 200
_NEAR = 12


class Line(NamedTuple):
    """A printed line, in points from the top left. `edge` is the share of the page above or below it."""

    text: str
    page: int
    left: float
    right: float
    top: float
    size: float
    is_bold: bool
    is_fixed: bool
    edge: float


def _commonest(weighted: Iterable[tuple[_T, int]], default: _T) -> _T:
    counts: Counter[_T] = Counter()
    for value, weight in weighted:
        counts[value] += weight
    return max(counts, key=counts.__getitem__, default=default)


def paragraphs(pages: list[list[Line]]) -> Iterator[tuple[Block, str]]:
    """The blocks of some pages, each with its text on one line. One that runs over a page is two."""
    size, is_bold, is_fixed = _commonest(
        (((line.size, line.is_bold, line.is_fixed), len(line.text)) for page in pages for line in page),
        (0.0, False, False),
    )
    lines = list(_body(pages, size))
    whole = "\n".join(line.text for line in lines)
    breaks = LineBreaks(whole, 0, len(whole))
    runs = list(_runs(lines, size))
    styles = [_heading_style(run, size, is_bold) for run in runs]
    levels = sorted({style for style in styles if style}, reverse=True)
    for run, style in zip(runs, styles, strict=True):
        if not is_fixed and all(line.is_fixed for line in run):
            yield Block(0, 0, "code", page=run[0].page), "\n".join(line.text for line in run)
            continue
        block = Block(0, 0, "item", level=1) if BULLET.match(run[0].text) else Block(0, 0)
        if style:
            block = Block(0, 0, "heading", level=min(levels.index(style) + 1, 6))
        for number, (page, text) in enumerate(_joined(run, breaks)):
            yield Block(0, 0, block.kind, level=block.level, page=page, continues=number > 0), text


def _heading_style(run: list[Line], size: float, is_bold: bool) -> float:
    """The size of a heading's type; 0 for other text."""
    first, length = run[0], sum(len(line.text) for line in run)
    stands_out = first.size > 1.12 * size or (first.is_bold and not is_bold and first.size >= size)
    is_sentence = run[-1].text.endswith((".", ",", ";")) and length > 60
    return first.size if stands_out and length < _LONGEST_HEADING and not is_sentence else 0


def _body(pages: list[list[Line]], size: float) -> Iterator[Line]:
    """The lines without those at the top and bottom that come back from page to page, or are numbers."""

    def key(line: Line) -> tuple[str, int]:
        return _DIGITS.sub("0", line.text), round(line.top / 4)

    outer = [_outer(page) for page in pages]
    counts = Counter(found for lines in outer for found in {key(line) for line in lines})

    def is_apart(line: Line, gap: float) -> bool:
        return gap > 1.6 * size and line.size <= 1.12 * size

    def is_running(line: Line, gap: float) -> bool:
        if not is_apart(line, gap):
            return counts[key(line)] >= max(3, len(pages) / 2) and not chapter_level(line.text)
        is_lone = len(pages) == 1 and line.edge < _NARROW_MARGIN and line.text[-1] not in ".!?"
        return counts[key(line)] > 1 or is_lone or bool(_PAGE_NUMBER.fullmatch(line.text))

    running = {line for lines in outer for line, gap in lines.items() if is_running(line, gap)}
    # The head of a short chapter comes only once, but where the others do.
    heights = Counter(key(line)[1] for line in running)
    for lines in outer:
        running |= {n for n, gap in lines.items() if is_apart(n, gap) and 2 * heights[key(n)[1]] > len(pages)}
    return (line for page in pages for line in page if line not in running)


def _outer(page: list[Line]) -> dict[Line, float]:
    """The few lines in a page's margins, each with how far the next line inwards is."""
    ordered = sorted(page, key=lambda line: line.top)
    found: dict[Line, float] = {}
    for lines in ordered[:6], ordered[:-7:-1]:
        for number, line in enumerate(lines[:3]):
            gaps = (abs(other.top - line.top) for other in lines[number + 1 :])
            gap = next((gap for gap in gaps if gap > line.size / 2), 1000.0)
            is_number = number == 0 and _PAGE_NUMBER.fullmatch(line.text)
            if line.edge < _MARGIN or is_number:
                found[line] = min(gap, found.get(line, gap)) if len(page) > 6 else gap
            if gap > 2 * line.size:
                break
    return found


def _runs(lines: list[Line], size: float) -> Iterator[list[Line]]:
    """The lines of each paragraph. Footnotes wait for the end of one that runs on to the next page."""
    steps = (
        (round(b.top - a.top), 1)
        for a, b in pairwise(lines)
        if a.size == b.size == size and b.top > a.top + 1 and b.text[0].islower()
    )
    leading = _commonest(steps, 1.25 * size) / (size or 1)
    run: list[Line] = []
    notes: list[list[Line]] = []
    for _, group in groupby(lines, lambda line: line.page):
        page = list(group)
        found = list(_on_page(page, leading))
        if run and found[0][0].size == run[-1].size and _runs_on(run[-1], found[0][0]):
            run += found.pop(0)
        body = len(found)
        while body and found[body - 1][0].size < 0.93 * size:
            body -= 1
        if body:
            yield from filter(None, [run, *notes, *found[: body - 1]])
            run, notes = found[body - 1], []
        notes += found[body:]
    yield from filter(None, [run, *notes])


def _runs_on(line: Line, following: Line) -> bool:
    """Whether a paragraph goes on from the foot of one page or column to the head of the next."""
    if (
        line.is_bold != following.is_bold
        or line.is_fixed != following.is_fixed
        or BULLET.match(following.text)
    ):
        return False
    return following.text[0].islower() or (len(line.text) > 30 and not FINISHED.search(line.text[-8:]))


def _on_page(page: list[Line], leading: float) -> Iterator[list[Line]]:
    first = 0
    for number in range(1, len(page)):
        line, following = page[number - 1 : number + 1]
        near = page[max(0, number - _NEAR) : number + _NEAR]
        right = max(other.right for other in near if abs(other.left - line.left) <= 4 * line.size)
        if _breaks(line, following, right, leading, is_first=number - 1 == first):
            yield page[first:number]
            first = number
    yield page[first:]


def _breaks(line: Line, following: Line, right: float, leading: float, *, is_first: bool) -> bool:
    """Whether a paragraph ends between two lines of a page, in a column that reaches to `right`."""
    size, step = line.size, following.top - line.top
    if abs(step) < size / 2:
        return False
    if abs(following.size - size) > (0.25 if following.text[0].islower() else 0.06) * size:
        return True
    if step < 0:
        return not _runs_on(line, following)
    if step > 1.2 * leading * size:
        return True
    if line.is_fixed and following.is_fixed and right - line.right > 0:
        return False
    finished = bool(FINISHED.search(line.text[-8:]))
    letter = (line.right - line.left) / len(line.text)
    is_full = line.right + letter * (len(following.text.split(None, 1)[0]) + 6) > right
    if BULLET.match(following.text):
        return finished or not is_full or not following.text[0].isalnum()
    if following.text[0].islower():
        return is_first and not is_full and (line.is_bold, line.size) != (following.is_bold, following.size)
    is_indented = following.left > line.left + 0.7 * size and not (is_first and BULLET.match(line.text))
    return not is_full or (finished and is_indented) or (line.is_bold and not following.is_bold and is_first)


def _joined(run: list[Line], breaks: LineBreaks) -> Iterator[tuple[int, str]]:
    """A paragraph's text on each of its pages. A broken word is whole, on the page where it began."""
    pieces: dict[int, list[str]] = {}
    last: list[str] = []
    for line in run:
        text = line.text
        if last and (whole := breaks.mend(last[-1], text)) is not None:
            ending, _, text = text.partition(" ")
            last[-1] = whole + ending
        if text:
            last = pieces.setdefault(line.page, [])
            last.append(text)
    return ((page, " ".join(texts)) for page, texts in pieces.items())
