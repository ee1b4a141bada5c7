"""Cut a text into the rows that a page draws one at a time, and lines up when it has two columns."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from anaphora.document import Document, Span

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_SHORTEST_WRAPPED_LINE = 40


class Row(NamedTuple):
    """A paragraph, or part of a long one.

    `kind` is that of its block. `speaker` is set where a turn begins that has no label in the text, and
    `page` where a page begins. A `wrapped` row has line breaks only because its lines were full, so it can
    flow to the width of the screen.
    """

    start: int
    end: int
    kind: str
    speaker: str | None
    page: int | None
    wrapped: bool


def rows(doc: Document, longest: int) -> list[Row]:
    """Rows of at most `longest` characters. They leave out only white space, and what HTML does not show."""
    text, is_html = doc.text, doc.markup == "html"
    starts = [doc.words[each.first_word].start for each in doc.sentences if each.first_word < each.end_word]
    turns = dict(_turns(doc))
    if is_html:
        paragraphs = [(block.start, block.end) for block in doc.blocks]
    else:
        # The cells of a table's row stay together.
        cuts = [block.start for block in doc.blocks if not block.column]
        cuts = cuts or [match.end() for match in _BLANK_LINE.finditer(text)]
        paragraphs = list(pairwise(sorted({0, len(text), *cuts, *turns})))
    found, page = [], None
    for paragraph in paragraphs:
        block = next(iter(doc.blocks_in(*paragraph)), None)
        kind = block.kind if block else "paragraph"
        lines = text[slice(*paragraph)].strip().split("\n")
        is_full = len(lines) > 1 and all(len(line) >= _SHORTEST_WRAPPED_LINE for line in lines[:-1])
        wrapped = kind != "code" and (is_html or (is_full and kind != "cell"))
        for start, end in _parts(text, paragraph, starts, longest):
            part = text[start:end]
            if stripped := part.strip():
                first = start + len(part) - len(part.lstrip())
                turned = block.page if block and block.page != page else None
                page = turned or page
                found.append(Row(first, first + len(stripped), kind, turns.get(start), turned, wrapped))
    return found


def _turns(doc: Document) -> Iterator[tuple[int, str | None]]:
    """Where a paragraph or a turn starts, with the speaker if that is new and the text does not name them."""
    speaker = None
    for sentence in doc.sentences:
        if sentence.first_word == sentence.end_word:
            continue
        word, is_turn = doc.words[sentence.first_word], sentence.speaker != speaker
        block = next(iter(doc.blocks_in(word.start, word.end)), None)
        if is_turn or (sentence.starts_paragraph and not block):
            opens_block = block and (
                sentence.first_word == 0 or doc.words[sentence.first_word - 1].end <= block.start
            )
            start = block.start if block and opens_block else word.start
            yield start, sentence.speaker if is_turn and not sentence.label_words else None
        speaker = sentence.speaker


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
