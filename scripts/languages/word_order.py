"""Copies of a treebank with modifiers after their nouns.

No corpus with trees has that order. Without these, the parser takes the last word for the head of
*le gouvernement français*.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from anaphora import Document
from anaphora.document import ROOT
from scripts.languages.shared import with_chains


def _modifiers(doc: Document, noun: int, first: int) -> Iterator[range]:
    """The adjectives and compounds before `noun`, with their dependents, the nearest first."""
    start = end = noun
    while (
        end > first and doc.words[end - 1].head == noun and doc.words[end - 1].deprel in ("amod", "compound")
    ):
        start = end - 1
        while start > first and doc.words[start - 1].head in range(start, end):
            start -= 1
        yield range(start, end)
        end = start


def _order(doc: Document) -> list[int]:
    """A sentence's first word stays, as it has a capital, and so do words with no space between them."""
    order = list(range(len(doc.words)))
    for sentence in doc.sentences:
        noun = sentence.end_word - 1
        while noun > sentence.first_word:
            is_noun = doc.words[noun].upos in ("NOUN", "PROPN")
            moved = list(_modifiers(doc, noun, sentence.first_word + 1)) if is_noun else []
            start = moved[-1].start if moved else noun
            if all(doc.words[n - 1].end < doc.words[n].start for n in range(start, noun + 1)):
                order[start : noun + 1] = [noun, *(n for modifier in moved for n in modifier)]
            noun = start - 1
    return order


def modifiers_after(doc: Document) -> Document:
    order = _order(doc)
    place = {old: new for new, old in enumerate(order)} | {ROOT: ROOT}
    text, words, end = "", [], 0
    for stood, old in zip(doc.words, order, strict=True):
        word = doc.words[old]
        text, end = text + doc.text[end : stood.start], stood.end
        start, text = len(text), text + doc.text[word.start : word.end]
        head = None if word.head is None else place[word.head]
        words.append(replace(word, start=start, end=len(text), head=head))
    found = []
    for chain in doc.chains:
        for mention in chain.mentions:
            own = sorted(place[n] for span in mention.word_spans for n in range(*span))
            if own and own[-1] - own[0] < len(own):
                found.append((chain.id, own[0], own[-1] + 1))
    return with_chains(replace(doc, text=text, words=words), found, in_words=True)
