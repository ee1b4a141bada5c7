"""The earlier mentions that are worth scoring as a mention's antecedent.

A mention has a few dozen at most, so time grows only with the length of the text. They are the nearest
mentions, and the last few that share a word, a pronoun, a speaker or a type with it, however far back.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator

from anaphora.classic._phrases import Phrase

_NEAREST = {"third person": 16, "demonstrative": 8, "first or second person": 3}
_NEAREST_TO_A_NOUN = 3
_IN_THE_SENTENCE = 8
_MOST_WORDS = 4


class Index:
    """The mentions so far, filed under what a later one may have in common with them."""

    def __init__(self) -> None:
        self._all: list[Phrase] = []
        self._filed: dict[Hashable, list[Phrase]] = defaultdict(list)

    def add(self, m: Phrase) -> None:
        self._all.append(m)
        for key in _keys(m):
            self._filed[key].append(m)

    def candidates(self, a: Phrase) -> list[Phrase]:
        """The nearest comes first."""
        found = set(self._all[-_NEAREST.get(a.form, _NEAREST_TO_A_NOUN) :])
        parent = a.passage.tree.parent(a.span.head)
        found.update(
            m
            for m in self._all[-_IN_THE_SENTENCE:]
            if m.sentence == a.sentence and (m.mention.role == "subject" or m.span.head == parent)
        )
        for key, count in _wanted(a):
            found.update(self._filed.get(key, ())[-count:])
        return sorted(found, key=lambda m: -m.number)


def _keys(m: Phrase) -> Iterator[Hashable]:
    yield "head word", m.span.head
    if m.paradigm or m.is_label:
        paradigm = m.paradigm or "i"
        yield "pronoun", paradigm
        yield "pronoun", paradigm, m.voice[0], bool(m.voice[1])
    if m.is_label:
        yield "label", m.voice[0]
    if m.mention.person == 3:
        yield "sort", m.sort
    if not m.is_pronoun:
        yield "type", m.mention.entity_type, m.sort[0]
        yield "named", m.mention.entity_type, m.form == "name"
        yield "head", m.stem
        yield "core", m.core
        yield from (("word", word) for word in m.modifiers)
        yield from (("spelt out", letters) for letters in m.acronyms)
        if m.acronym:
            yield "acronym", m.acronym


def _wanted(a: Phrase) -> Iterator[tuple[Hashable, int]]:
    """The keys to look under, and how many mentions to take from each."""
    tree = a.passage.tree
    for head in (tree.parent(a.span.head), tree.subject(a.span.head)):
        yield ("head word", head), 2
    if a.mention.person != 3 or a.is_label:
        addressee, is_quoted = a.passage.addressees[a.sentence], bool(a.voice[1])
        for paradigm in ("we",) if a.paradigm == "we" else ("i", "you"):
            yield ("pronoun", paradigm), 2
            yield from ((("pronoun", paradigm, who, is_quoted), 1) for who in (a.voice[0], addressee))
        yield from ((("label", who), 1) for who in (a.voice[0], addressee))
        yield ("sort", (a.paradigm == "we", True)), 3
    elif a.paradigm:
        yield ("pronoun", a.paradigm), 3
        yield ("sort", a.sort), 6
        yield ("named", "person" if a.sort[1] else "organization", True), 2
        if a.paradigm == "they":
            yield ("sort", (True, not a.sort[1])), 3
    if a.is_pronoun:
        yield ("head", a.stem), 1
        return
    yield from ((("head", a.stem), 6), (("core", a.core), 2), (("word", a.stem), 2))
    for word in sorted(a.modifiers)[:_MOST_WORDS]:
        yield from ((("head", word), 1), (("word", word), 1))
    yield from ((("acronym", letters), 1) for letters in a.acronyms)
    yield ("spelt out", a.acronym), 2
    if a.form != "indefinite":
        yield ("type", a.mention.entity_type, a.sort[0]), 3
        yield ("named", a.mention.entity_type, True), 2
