"""Whom *you* means outside quotations: the one called by name, or the other party in a transcript."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from anaphora.document import Mention, Span
from anaphora.english import pronoun
from anaphora.speakers._generic import generic_you
from anaphora.speakers._page import Page

_PLURAL_YOU = frozenset("guys all both two three people folks lot".split())
_PAUSES = frozenset(["", *",.!?"])


class Voice(NamedTuple):
    """A mention and the id of the chain that it belongs in, with the probability of that."""

    mention: Mention
    chain: int
    probability: float


def person_of(mention: Mention) -> int | None:
    """1 for a form of *I*, and 2 for one of *you* that may be singular."""
    found = pronoun(mention.text)
    if found is None or found.paradigm.number == "plural" or mention.text.endswith(("selves", "all")):
        return None
    return found.paradigm.person if found.paradigm.person < 3 else None


def listeners(page: Page) -> Iterator[Voice]:
    """Each *you* outside quotations whose addressee is clear."""
    doc, tree = page.doc, page.tree
    yous: dict[int, list[Mention]] = {}
    for mention in page.mentions:
        first = mention.first_word
        if mention.end_word - first == 1 and person_of(mention) == 2 and not page.is_quoted(first):
            is_filler = tree.lower(first + 1) == "know" and not tree.lower(first + 2).isalpha()
            if not is_filler and tree.lower(first + 1) not in _PLURAL_YOU:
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
    people = list(page.outermost(*sentence))
    described = {
        mention.end_word + 1 for mention in people if person_of(mention) != 2 and not mention.text.istitle()
    }
    chains = set()
    for mention in people:
        first, end = mention.first_word, mention.end_word
        if pronoun(mention.text) or page.is_quoted(first):
            continue
        relation = "" if mention.head is None else page.tree.relation(mention.head)
        # Parsers miss many. A name between commas is one, unless it is in a list or says who someone is.
        before, after = page.tree.lower(first - 1), page.tree.lower(end)
        opens = first == sentence[0] and after == ","
        follows = before == "," and after in _PAUSES and first not in described
        is_name = mention.text.istitle() and mention.entity_type in (None, "person")
        is_argument = relation in ("nsubj", "obj", "iobj") or (relation == "conj" and after == ",")
        if relation == "vocative" or (is_name and (opens or follows) and not is_argument):
            chains.add(page.chain(mention))
    return chains.pop() if len(chains) == 1 else None


def _parties(page: Page) -> dict[int, tuple[int | None, int | None]]:
    """For each sentence of a transcript: its speaker's chain, and that of the only other one nearby."""
    turns: list[tuple[int, int | None]] = []
    for number, sentence in enumerate(page.doc.sentences):
        if sentence.label_name:
            turns.append((number, page.chain(next(iter(page.within(*sentence.label_name)), None))))
    parties = {}
    for place, (first, speaker) in enumerate(turns):
        others = {chain for _, chain in turns[max(place - 2, 0) : place + 3]} - {speaker}
        other = others.pop() if len(others) == 1 else None
        end = turns[place + 1][0] if place + 1 < len(turns) else len(page.doc.sentences)
        for number in range(first, end):
            if page.doc.sentences[number].speaker is not None:
                parties[number] = speaker, other
    return parties
