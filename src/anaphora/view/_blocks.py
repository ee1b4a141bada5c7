"""Cut a text into the blocks that a page draws one at a time, and lines up when it has two columns."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from anaphora.document import Document, Span

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_SHORTEST_WRAPPED_LINE = 40


class Block(NamedTuple):
    """A paragraph, or part of a long one.

    `speaker` is set where a turn begins that has no label in the text. A `wrapped` block has line breaks
    only because its lines were full, so it can flow to the width of the screen.
    """

    start: int
    end: int
    speaker: str | None
    wrapped: bool


def blocks(doc: Document, longest: int) -> list[Block]:
    """Blocks of at most `longest` characters, which leave out only the white space between them."""
    text = doc.text
    cuts = {0, len(text), *(match.end() for match in _BLANK_LINE.finditer(text))}
    starts = []
    turns: dict[int, str | None] = {}
    speaker: str | None = None
    for sentence in doc.sentences:
        if sentence.first_word == sentence.end_word:
            continue
        start = doc.words[sentence.first_word].start
        starts.append(start)
        if sentence.starts_paragraph or sentence.speaker != speaker:
            cuts.add(start)
        if sentence.speaker != speaker and not sentence.label_words:
            turns[start] = sentence.speaker
        speaker = sentence.speaker
    found = []
    for paragraph in pairwise(sorted(cuts)):
        lines = text[slice(*paragraph)].strip().split("\n")
        wrapped = len(lines) > 1 and all(len(line) >= _SHORTEST_WRAPPED_LINE for line in lines[:-1])
        for start, end in _parts(text, paragraph, starts, longest):
            part = text[start:end]
            if stripped := part.strip():
                first = start + len(part) - len(part.lstrip())
                found.append(Block(first, first + len(stripped), turns.get(start), wrapped))
    return found


def _parts(text: str, paragraph: Span, sentence_starts: list[int], longest: int) -> Iterator[Span]:
    """Cuts fall before a sentence, failing that after a line or a word, and failing that anywhere."""
    start, end = paragraph
    while end - start > longest:
        limit = start + longest
        count = bisect_right(sentence_starts, limit)
        places = (
            sentence_starts[count - 1] if count else start,
            text.rfind("\n", start, limit) + 1,
            text.rfind(" ", start, limit) + 1,
        )
        cut = next((place for place in places if place > start), limit)
        yield start, cut
        start = cut
    yield start, end
