"""The phrases that a later question may point back to.

Parsers and resolvers know few questions, so the phrases are gathered generously and the model chooses.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from anaphora.document import Span
from anaphora.english import ARTICLES, POSSESSIVES, pronoun
from anaphora.followup._talk import Talk

ASPECTS = frozenset(
    """type kind form sort variety category class example characteristic feature property part component
    element stage step origin history source cause reason effect consequence impact result outcome benefit
    advantage pro con disadvantage drawback downside risk factor danger limitation symptom sign treatment cure
    use application purpose goal function role significance importance difference similarity relationship
    alternative cost price fee requirement rule principle idea theme character plot criticism argument
    evidence ingredient member fact overview description definition meaning method legacy finding
    future""".split()
)
"""Nouns that name a side of something else, and so are incomplete alone."""

_FRAME = re.compile(
    r"(?:(?:what|who) (?:exactly )?(?:is|are|was|were|'s)|.*\b(?:about|describe|explain|define)) (?=\S)"
)
_OUTSIDE = ("case", "mark", "cc", "cop", "aux", "nsubj", "punct", "advmod", "expl", "discourse")
_AFTER_NOUN = ("nmod", "acl", "appos", "conj", "obl", "advcl", "parataxis")
_LONGEST = 10


@dataclass(slots=True, eq=False)
class Topic:
    """A phrase of the words from `first` up to `end`. `sources` are the ways in which it was found."""

    first: int
    end: int
    head: int
    turn: int
    key: str
    plural: bool
    sources: set[str] = field(default_factory=set)
    partner: Topic | None = None
    """The earlier of two topics that are meant together."""


def topics(talk: Talk) -> list[Topic]:
    """The phrases of all the turns, in text order."""
    found: dict[Span, Topic] = {}
    for source, first, end in _spans(talk):
        while first < end and (talk.tag(first) in ("WDT", "WP") or talk.tree.lower(first) in ("some", "any")):
            first, source = first + 1, "asked for" if talk.tag(first) != "DT" else source
        while first < end and _is_loose(talk, end - 1):
            end -= 1
        if (topic := found.get((first, end)) or _topic(talk, first, end)) is not None:
            found[first, end] = topic
            topic.sources.add(source)
    return [found[span] for span in sorted(found)]


def _is_loose(talk: Talk, word: int) -> bool:
    text = talk.tree.lower(word)
    return text in POSSESSIVES or not any(map(str.isalnum, text)) or text in ("exactly", "like", "please")


def _spans(talk: Talk) -> Iterator[tuple[str, int, int]]:
    tree, words = talk.tree, talk.doc.words
    for mention in talk.doc.mentions:
        if mention.word_spans:
            yield "mention", mention.first_word, mention.end_word
    for first, end in talk.sentences:
        if frame := _FRAME.match(talk.lower(first, min(end, first + 2 * _LONGEST))):
            yield "frame", first + frame[0].count(" "), end
        for word in range(first, end):
            if words[word].upos in ("NOUN", "PROPN") and tree.relation(word) not in ("compound", "flat"):
                start, stop = tree.phrase(word, *_OUTSIDE, "obl", "advcl", "parataxis")
                yield "phrase", start, stop
                yield "noun", start, tree.phrase(word, *_OUTSIDE, *_AFTER_NOUN)[1]
            elif talk.tag(word) == "VBG" and not tree.children(word, "aux", "nsubj"):
                yield "gerund", word, tree.phrase(word)[1]
        run = first
        for word in range(first, end + 1):
            if word == end or not talk.tag(word).startswith(("NN", "JJ", "CD", "HYPH", "POS")):
                if run < word and talk.tag(word - 1).startswith(("NN", "CD")):
                    yield "run", run - (tree.lower(run - 1) in ARTICLES), word
                run = word + 1


def _topic(talk: Talk, first: int, end: int) -> Topic | None:
    tree, words = talk.tree, talk.doc.words
    if (
        not 0 < end - first <= _LONGEST
        or first not in talk.sentence(first)
        or end - 1 not in talk.sentence(first)
    ):
        return None
    inside = range(first, end)
    for word in inside:
        if (found := pronoun(words[word].text)) and (found.paradigm.person == 3 or talk.tag(word) != "PRP$"):
            return None
    head = tree.head_of_span(first, end)
    if not any(words[word].upos in ("NOUN", "PROPN", "VERB", "X") for word in inside) or tree.lower(head) in (
        "one",
        "ones",
    ):
        return None
    is_pair = any(child in inside for child in tree.children(head, "conj"))
    return Topic(
        first, end, head, talk.turn(first), talk.key(first, end), is_pair or talk.tag(head) in ("NNS", "NNPS")
    )
