"""Raw text to a document of words and sentences."""

from __future__ import annotations

from anaphora.document import Document, Sentence, Word, check_size
from anaphora.text._labels import Turn, turns
from anaphora.text._layout import blocks
from anaphora.text._sentences import sentence_ends
from anaphora.text._words import find_words


def segment(text: str) -> Document:
    """Split `text` into words and sentences, with speakers if it is a transcript.

    Every character but white space is in exactly one word, and no sentence has more than 120 words.
    """
    check_size(len(text))
    doc = Document(text)
    done = 0
    for turn in turns(text):
        _add_passage(doc, done, turn.start, None, [])
        add_turn(doc, turn)
        done = turn.end
    _add_passage(doc, done, len(text), None, [])
    return doc


def add_turn(doc: Document, turn: Turn) -> None:
    """Append the words and sentences of a turn, which depend on nothing outside it."""
    base, opening = len(doc.words), len(doc.sentences)
    before = find_words(doc.text, turn.start, turn.name[0])
    name = find_words(doc.text, *turn.name)
    label = before + name + find_words(doc.text, turn.name[1], turn.speech)
    _add_passage(doc, turn.speech, turn.end, turn.speaker, label)
    doc.sentences[opening].label_words = len(label)
    doc.sentences[opening].label_name = base + len(before), base + len(before) + len(name)


def _add_passage(doc: Document, start: int, end: int, speaker: str | None, label: list[Word]) -> None:
    """Append the sentences of `doc.text[start:end]`, with the words of `label` at the head of the first."""
    for block in blocks(doc.text, start, end):
        _add_block(doc, label, find_words(doc.text, block.start, block.end), speaker)
        label = []
    if label:
        _add_block(doc, label, [], speaker)


def _add_block(doc: Document, label: list[Word], words: list[Word], speaker: str | None) -> None:
    base = first = len(doc.words)
    doc.words += label + words
    for end in sentence_ends(doc.text, label, words):
        doc.sentences.append(Sentence(first, base + end, speaker, starts_paragraph=first == base))
        first = base + end
