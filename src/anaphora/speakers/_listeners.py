"""Whom *you* means outside quotations: the one called by name, or the other party in a transcript."""

from __future__ import annotations

from collections.abc import Iterator

from anaphora.document import Mention, Span
from anaphora.speakers._generic import generic_you
from anaphora.speakers._page import Page
from anaphora.speakers._vocatives import vocatives
from anaphora.speakers._voices import Voice, is_one_you


def listeners(page: Page) -> Iterator[Voice]:
    """Each *you* outside quotations whose addressee is clear."""
    doc, tree = page.doc, page.tree
    yous: dict[int, list[Mention]] = {}
    for mention in page.mentions:
        first = mention.first_word
        if mention.end_word - first == 1 and is_one_you(page, mention) and not page.is_quoted(first):
            is_filler = tree.lower(first + 1) == "know" and not tree.lower(first + 2).isalpha()
            if not is_filler:
                yous.setdefault(tree.sentence(first), []).append(mention)
    if not yous:
        return
    parties = _parties(page)
    generic = {id(mention) for mention in generic_you(doc, tree)} if parties else set()
    for number, mentions in yous.items():
        sentence = doc.sentences[number]
        speaker, other = parties.get(number, (None, None))
        called = _called(page, (sentence.first_word + sentence.label_words, sentence.end_word))
        for mention in mentions:
            if called is not None and called != speaker:
                yield Voice(mention, called, 0.9)
            elif other is not None and id(mention) not in generic:
                yield Voice(mention, other, 0.85 if page.chain(mention) == speaker else 0.7)


def _called(page: Page, sentence: Span) -> int | None:
    """The chain of the one person whom a sentence calls by name."""
    called = (m for m in vocatives(page, sentence) if not page.is_quoted(m.first_word))
    chains = {
        page.chain(m) for m in called if page.is_name(m) or page.tree.relation(m.end_word - 1) == "vocative"
    }
    return chains.pop() if len(chains) == 1 else None


def _parties(page: Page) -> dict[int, tuple[int | None, int | None]]:
    """For each sentence of a transcript or mail, the chains of its speaker and of its addressee.

    In a transcript, that is the only other speaker nearby.
    """
    turns: list[tuple[int, int | None]] = []
    for number, sentence in enumerate(page.doc.sentences):
        if sentence.label_name:
            turns.append((number, page.chain(next(iter(page.within(*sentence.label_name)), None))))
    labelled = {page.doc.sentences[number].speaker: chain for number, chain in turns}
    parties = {}
    for place, (first, speaker) in enumerate(turns):
        others = {chain for _, chain in turns[max(place - 2, 0) : place + 3]} - {speaker}
        other = others.pop() if len(others) == 1 else None
        end = turns[place + 1][0] if place + 1 < len(turns) else len(page.doc.sentences)
        for number in range(first, end):
            sentence = page.doc.sentences[number]
            if sentence.speaker is not None:
                parties[number] = speaker, labelled.get(sentence.addressee) if sentence.addressee else other
    return parties
