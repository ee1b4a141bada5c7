"""The places in a question that may stand for something said before."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from anaphora.english import DEMONSTRATIVES, PARADIGMS, lemma, pronoun
from anaphora.followup._talk import Talk
from anaphora.followup._topics import ASPECTS

_KINDS_OF_ASPECT = ASPECTS | {"side", "health", "warning", "key"}


class Slot(NamedTuple):
    """The words from `first` up to `end`, of which `head` is the head.

    `kind` is a pronoun's subject form, or `this`, `these`, `one`, `there`, `this noun`, or `aspect` for a
    noun after which *of* something is understood: *What are the risks?*
    """

    first: int
    end: int
    head: int
    kind: str

    @property
    def is_personal(self) -> bool:
        """Whether it is a personal pronoun."""
        return self.kind in PARADIGMS


def slots(talk: Talk) -> Iterator[Slot]:
    """The slots in the asker's turns, in text order."""
    for first, end in talk.sentences:
        if first < end and talk.is_askers[talk.turn(first)]:
            found = [slot for word in range(first, end) if (slot := _slot(talk, word))]
            found = found or list(_aspect(talk, range(first, end)))
            yield from (slot for slot in found if slot.is_personal or talk.asks(first))


def _slot(talk: Talk, word: int) -> Slot | None:
    tree, form = talk.tree, talk.tree.lower(word)
    if found := pronoun(talk.doc.words[word].text):
        is_third = found.paradigm.person == 3 and "reflexive" not in found.cases
        return Slot(word, word + 1, word, found.paradigm.forms[0]) if is_third else None
    if form in DEMONSTRATIVES and talk.tag(word) == "DT":
        if tree.relation(word) != "det":
            return Slot(word, word + 1, word, "these" if form in ("these", "those") else "this")
        is_bare = tree.parent(word) == word + 1 and not tree.children(word + 1, "nmod", "acl")
        is_bare = is_bare and talk.tag(word + 1) in ("NN", "NNS")
        return Slot(word, word + 2, word + 1, "this noun") if is_bare else None
    if form in ("one", "ones") and tree.relation(word) not in ("nummod", "compound"):
        is_anyone = tree.role(word) == "subject" and not tree.children(word)
        return None if is_anyone or tree.lower(word + 1) == "of" else Slot(word, word + 1, word, "one")
    if form == "there" and talk.tag(word) == "RB":
        return Slot(word, word + 1, word, "there")
    return None


def _aspect(talk: Talk, sentence: range) -> Iterator[Slot]:
    """The end of a sentence whose only nouns are sides of something that it does not name."""
    words = talk.doc.words
    nouns = [word for word in sentence if words[word].upos in ("NOUN", "PROPN")]
    heads = [word for word in nouns if talk.tree.relation(word) != "compound"]
    is_last = heads and not any(words[word].text.isalnum() for word in range(heads[-1] + 1, sentence.stop))
    is_unnamed = all(lemma(words[word]) in (ASPECTS if word in heads else _KINDS_OF_ASPECT) for word in nouns)
    if is_last and is_unnamed:
        yield Slot(heads[-1], heads[-1] + 1, heads[-1], "aspect")
