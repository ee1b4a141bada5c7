"""Words for documents whose mentions are known by character offsets alone."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import pairwise

from anaphora.document import Block, Document, Mention, Sentence, Word
from anaphora.errors import InputError
from anaphora.text._segment import segment
from anaphora.text._sentences import MAX_WORDS
from anaphora.text._structure import find_blocks
from anaphora.text._words import WordFinder, find_words


def align(doc: Document, find: WordFinder = find_words) -> Document:
    """Give `doc` words and sentences, and its mentions `word_spans`, in place. Returns `doc`.

    A word is split where a mention's border falls inside it, and sentences that a mention runs across are
    joined. Words that the document already has are kept, and a mention then takes those that it touches.
    """
    mentions = [
        mention
        for mention in (*(m for chain in doc.chains for m in chain.mentions), *(doc.given_mentions or ()))
        if not mention.word_spans and not mention.empty_nodes
    ]
    for mention in mentions:
        if not 0 <= mention.start <= mention.end <= len(doc.text):
            span = f"{mention.start} to {mention.end}"
            raise InputError(f"the mention at {span} is no span in a text of {len(doc.text)} characters")
    is_raw = not doc.words
    if is_raw:
        _add_words(doc, mentions, find)
    if not mentions:
        return doc
    starts, ends = [word.start for word in doc.words], [word.end for word in doc.words]
    for mention in mentions:
        first, end = bisect_right(ends, mention.start), bisect_left(starts, mention.end)
        if first < end and mention.start < mention.end:
            mention.word_spans = ((first, end),)
    if is_raw:
        doc.sentences = _joined(doc.sentences, mentions)
    return doc


def _add_words(doc: Document, mentions: list[Mention], find: WordFinder) -> None:
    """Segment the document's text, with a border between words at each border of a mention."""
    if not doc.blocks and not doc.markup:
        find_blocks(doc)
    borders = sorted({offset for m in mentions for offset in (m.start, m.end)})
    if borders:
        doc.blocks = [_opened(block, borders) for block in doc.blocks]
    plain = segment(doc, find)
    if not borders:
        doc.words, doc.sentences = plain.words, plain.sentences
        return
    words: list[Word] = []
    moved = []
    for word in plain.words:
        moved.append(len(words))
        inside = borders[bisect_right(borders, word.start) : bisect_left(borders, word.end)]
        cuts = pairwise([word.start, *inside, word.end])
        words += [Word(a, b, doc.text[a:b]) for a, b in cuts] if inside else [word]
    moved.append(len(words))
    doc.words = words
    doc.sentences = [
        replace(
            old,
            first_word=moved[old.first_word],
            end_word=moved[old.end_word],
            label_words=moved[old.first_word + old.label_words] - moved[old.first_word],
            label_name=old.label_name and (moved[old.label_name[0]], moved[old.label_name[1]]),
        )
        for old in plain.sentences
    ]


def _opened(block: Block, borders: list[int]) -> Block:
    """The block, with whatever a mention lies in read as prose."""

    def holds(start: int, end: int) -> bool:
        return bisect_right(borders, start) < bisect_left(borders, end)

    if not holds(block.start, block.end):
        return block
    marks = tuple(mark for mark in block.marks if not holds(mark.start, mark.end))
    if block.is_prose:
        return replace(block, marks=marks)
    return replace(block, kind="paragraph", marks=marks, code=((block.start, block.end),))


def _joined(sentences: list[Sentence], mentions: list[Mention]) -> list[Sentence]:
    """The sentences without the borders that a mention shows to be mistaken."""
    firsts = [sentence.first_word for sentence in sentences]
    crossed: set[int] = set()
    for mention in mentions:
        if mention.word_spans and mention.end_word - mention.first_word <= MAX_WORDS:
            crossed.update(
                firsts[bisect_right(firsts, mention.first_word) : bisect_left(firsts, mention.end_word)]
            )
    joined: list[Sentence] = []
    for sentence in sentences:
        if (
            sentence.first_word in crossed
            and not sentence.label_words
            and sentence.end_word - joined[-1].first_word <= MAX_WORDS
        ):
            joined[-1].end_word = sentence.end_word
        else:
            joined.append(sentence)
    return joined
