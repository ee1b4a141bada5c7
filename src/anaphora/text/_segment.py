"""Raw text to a document of words and sentences."""

from __future__ import annotations

from anaphora.document import Document, Sentence, check_size
from anaphora.text._layout import blocks
from anaphora.text._sentences import sentence_ends
from anaphora.text._words import find_words


def segment(text: str) -> Document:
    """Split `text` into words and sentences. Every character but white space is in exactly one word."""
    check_size(len(text))
    doc = Document(text)
    for block in blocks(text, 0, len(text)):
        words = find_words(text, block.start, block.end)
        base = first = len(doc.words)
        doc.words += words
        for end in sentence_ends(text, words):
            doc.sentences.append(Sentence(first, base + end, starts_paragraph=first == base))
            first = base + end
    return doc
