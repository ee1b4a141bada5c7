"""Raw text to a document of words and sentences."""

from __future__ import annotations

from collections.abc import Iterator

from anaphora.document import Block, Document, Sentence, Span, Word, check_size
from anaphora.text._prose import View
from anaphora.text._sentences import sentence_ends
from anaphora.text._structure import find_blocks
from anaphora.text._words import WordFinder, find_words


def segment(text: str | Document, find: WordFinder = find_words) -> Document:
    """Split a text into blocks, words and sentences, with speakers if it is a transcript or a mail.

    Of a document, the blocks that a reader gave it are kept. Every character of prose but white space is in
    exactly one word, and no sentence has more than 120 words.
    """
    given = Document(text) if isinstance(text, str) else text
    check_size(len(given.text))
    doc = Document(given.text, given.id, blocks=given.blocks, markup=given.markup, title=given.title)
    if not doc.blocks and not doc.markup:
        find_blocks(doc)
    add_words(doc, doc.blocks, find)
    return doc


def add_words(doc: Document, blocks: list[Block], find: WordFinder = find_words) -> None:
    """Append the words and sentences of some blocks, which depend on nothing outside them."""
    for run in _runs(blocks):
        first = run[0]
        label = first.label and first.name and (*first.name, first.label[1])
        if len(run) == 1 and not first.marks:
            _add_run(doc, first, doc.text, (first.start, first.end), label, find)
            continue
        view, count = View(doc.text, run), len(doc.words)
        _add_run(doc, first, view.text, (0, len(view.text)), label and tuple(map(view.offset, label)), find)
        view.restore(doc.words[count:])


def _runs(blocks: list[Block]) -> Iterator[list[Block]]:
    """The blocks of prose, with those together that a sentence may run across."""
    run: list[Block] = []
    for block in blocks:
        if not block.is_prose:
            continue
        if run and (block.label or not block.continues or block.speaker != run[0].speaker):
            yield run
            run = []
        run.append(block)
    if run:
        yield run


def _add_run(
    doc: Document, block: Block, text: str, span: Span, borders: tuple[int, ...] | None, find: WordFinder
) -> None:
    """`borders` are those of the name in a label, and the label's end."""
    (start, end), base = span, len(doc.words)
    label: list[Word] = []
    name = None
    if borders:
        label = find(text, start, borders[0])
        named = find(text, *borders[:2])
        name = (base + len(label), base + len(label) + len(named)) if named else None
        label += named + find(text, *borders[1:])
        start = borders[2]
    words = find(text, start, end)
    if not label and not words:
        return
    doc.words += label + words
    first, opening = base, len(doc.sentences)
    for stop in sentence_ends(text, label, words):
        doc.sentences.append(
            Sentence(first, base + stop, block.speaker, first == base, addressee=block.addressee)
        )
        first = base + stop
    doc.sentences[opening].label_words, doc.sentences[opening].label_name = len(label), name
