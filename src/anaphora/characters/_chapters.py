"""A book's chapters, from its headings."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from anaphora.document import Document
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
        default=max(counts, key=lambda level: (counts[level], level), default=0),
    )
    found: list[tuple[int, dict[int, str]]] = []
    above: dict[int, str] = {}
    start: int | None = 0
    for block in prose.blocks:
        if block.kind == "heading" and block.level <= level:
            above = {higher: title for higher, title in above.items() if higher < block.level}
            above[block.level] = " ".join(prose.read(block.start, block.end).split())
            start = block.start if start is None else start
        elif block.is_prose and block.kind != "heading" and start is not None:
            # Headings that no prose follows, as in a table of contents, open nothing.
            found.append((start, above))
            start = None
    # A volume's title tells chapters apart, and the book's does not.
    uses = Counter(pair for _, titles in found for pair in titles.items())
    opened = [
        (start, ", ".join(t for n, t in titles.items() if uses[n, t] < len(found) or n == max(titles)))
        for start, titles in found
    ]
    first = int(len(found) < 2 or level in found[0][1])
    if len(found) < 2:
        opened = _parts(doc, prose) or opened or [(0, "")]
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
