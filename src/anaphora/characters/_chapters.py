"""A book's chapters, from its headings."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from anaphora.document import Block, Document
from anaphora.text import Prose

# With fewer headings than this, a level is one of volumes or parts, if there is a level below it.
_FEWEST_CHAPTERS = 8
_MOST_PARTS, _PART_WORDS = 20, 1000


class Chapter(NamedTuple):
    number: int
    title: str
    start: int
    end: int


def chapters(doc: Document, prose: Prose) -> list[Chapter]:
    """They cover the text. What comes before the first is number 0. A book with none is cut into parts."""
    headings = [block for block in prose.blocks if block.kind == "heading"]
    counts = Counter(block.level for block in headings)
    level = min(
        (level for level, count in counts.items() if count >= _FEWEST_CHAPTERS),
        default=max(counts, key=counts.__getitem__, default=0),
    )
    opened: list[tuple[int, str]] = []
    above: dict[int, Block] = {}
    start: int | None = 0
    first = 1
    for block in prose.blocks:
        if block.kind == "heading" and block.level <= level:
            above = {higher: each for higher, each in above.items() if higher < block.level}
            above[block.level] = block
            start = block.start if start is None else start
        elif block.is_prose and block.kind != "heading" and start is not None:
            # Headings that no prose follows, as in a table of contents, open nothing.
            named = [each for each in above.values() if counts[each.level] > 1] or list(above.values())[-1:]
            first = first if opened else int(level in above)
            opened.append((start, ", ".join(" ".join(prose.read(h.start, h.end).split()) for h in named)))
            start = None
    if len(opened) < 2:
        opened, first = _parts(doc, prose) or opened or [(0, "")], 1
    starts = [0, *(start for start, _ in opened[1:]), len(doc.text)]
    return [Chapter(first + n, title, *starts[n : n + 2]) for n, (_, title) in enumerate(opened)]


def _parts(doc: Document, prose: Prose) -> list[tuple[int, str]]:
    """Stretches of about one length, which start where paragraphs do, or failing that sentences."""
    count = min(len(doc.words) // _PART_WORDS, _MOST_PARTS)
    if count < 2:
        return []
    breaks = [block.start for block in prose.blocks if block.is_prose]
    if len(breaks) < 5 * count:
        breaks = [doc.words[sentence.first_word].start for sentence in doc.sentences]
    places = (bisect_left(breaks, doc.words[len(doc.words) * n // count].start) for n in range(1, count))
    starts = dict.fromkeys([0, *(breaks[place] for place in places if place < len(breaks))])
    return [(start, f"Part {n} of {len(starts)}") for n, start in enumerate(starts, 1)]
