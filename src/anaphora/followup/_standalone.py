"""Choosing what each slot of the last turn stands for, and writing it out."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from math import exp
from pathlib import Path

from anaphora.document import Chain, Document
from anaphora.english import ARTICLES, capitalised, definite, lemma, plural_noun
from anaphora.errors import InputError
from anaphora.followup._cues import Cues, History
from anaphora.followup._slots import Slot, slots
from anaphora.followup._talk import Talk, Turn, recent
from anaphora.followup._topics import Topic
from anaphora.rewriting import Edit, Rewritten, apply, rewrite

WEIGHTS = Path(__file__).with_name("weights.json")

THRESHOLD = 0.25
"""A question with a pronoun finds nothing as it is, so a likely name is worth more than in `rewrite`."""

_SURE = 0.6
"""Other slots are filled only from this probability on, as the question may be whole without."""

_MOST_SLOTS = 200
"""A turn with more than these is a pasted text and no question. Its last ones are filled."""


def standalone(
    turns: Sequence[Turn], resolve: Callable[[Document], Document], *, threshold: float = THRESHOLD
) -> Rewritten:
    """The last of some `(speaker, text)` turns, with what it points back to written out.

    Only the last few turns are given to `resolve`. The result's offsets are those of the last turn's text.
    """
    if not turns:
        raise InputError("there is no turn to rewrite: add one first")
    if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
        raise InputError(f"the threshold is a probability from 0 to 1, not {threshold!r}")
    talk = Talk(recent(turns), resolve)
    return _annotated(talk, threshold) if talk.doc.language else rewritten(talk, _weights(), threshold)


def _annotated(talk: Talk, threshold: float) -> Rewritten:
    """Outside English there are only the resolver's links, and the names go in brackets."""
    start, end = talk.places[-1]
    edits = (
        replace(edit, start=edit.start - start, end=edit.end - start, chain=-1, name_spans=())
        for edit in rewrite(talk.doc, threshold=threshold, annotate=True).edits
        if edit.start >= start
    )
    return apply(talk.doc.text[start:end], edits, 0, end - start)


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_text("utf-8"))["weights"]
    return weights


def rewritten(talk: Talk, weights: Mapping[str, float], threshold: float) -> Rewritten:
    history, (start, end) = History(talk), talk.places[-1]
    edits: list[Edit] = []
    filled = set()
    for slot in list(slots(talk))[-_MOST_SLOTS:]:
        topic, confidence = _choose(history.choices(slot), weights)
        sentence = talk.sentence(slot.first)
        # One name in a sentence is enough: "Does tea lose its taste?"
        is_again = slot.kind != "it" and (slot.kind, sentence) in filled
        if topic is None or is_again:
            continue
        history.settle(slot, topic)
        is_named = (
            topic.key,
            sentence,
        ) in filled or f" {topic.key} " in f" {talk.key(sentence.start, slot.first)} "
        filled |= {(slot.kind, sentence), (topic.key, sentence)}
        is_sure = confidence >= (threshold if slot.is_personal else max(threshold, _SURE))
        if is_sure and not is_named and talk.doc.words[slot.first].start >= start:
            edits += [
                replace(edit, start=edit.start - start, end=edit.end - start, chain=-1, confidence=confidence)
                for edit in _edits(talk, slot, history.fullest(topic))
                if not edits or edit.start - start >= edits[-1].end
            ]
    return apply(talk.doc.text[start:end], edits, 0, end - start)


def _choose(
    choices: list[tuple[Topic | None, Cues]], weights: Mapping[str, float]
) -> tuple[Topic | None, float]:
    """The likeliest phrase of the likeliest thing, with the thing's probability."""
    odds = {
        topic: exp(sum(weights.get(name, 0) * cue for name, cue in cues.items())) for topic, cues in choices
    }
    total = sum(odds.values())
    if odds[None] > total / 2:
        return None, 0.0
    shares: dict[str, float] = defaultdict(float)
    for topic in filter(None, odds):
        shares[topic.key] += odds[topic] / total
    best = max(filter(None, odds), key=lambda topic: (shares[topic.key], odds[topic]))
    return best, shares[best.key]


def name_of(talk: Talk, topic: Topic) -> str:
    """A phrase as the asker would write it in the middle of a sentence."""
    words = talk.doc.words
    opener = words[topic.first]
    name = " ".join(talk.doc.read(opener.start, words[topic.end - 1].end).split())
    is_plain = opener.upos != "PROPN" and opener.text[1:] == opener.text[1:].lower()
    if is_plain and (topic.first == talk.sentence(topic.first).start or opener.text == "The"):
        name = name[0].lower() + name[1:]
    if not talk.is_askers[topic.turn]:
        owner, space, rest = name.partition(" ")
        name = definite({"your": "my", "my": "your", "our": "your"}.get(owner, owner) + space + rest)
    return f"{name_of(talk, topic.partner)} and {name}" if topic.partner else name


def _edits(talk: Talk, slot: Slot, topic: Topic) -> Iterator[Edit]:
    doc, tree, name = talk.doc, talk.tree, name_of(talk, topic)
    start, end = doc.words[slot.first].start, doc.words[slot.end - 1].end
    old = doc.text[start:end]
    if slot.is_personal:
        yield from _of_pronoun(talk, slot, topic, name)
        return
    if slot.kind == "aspect":
        name = f"{old} of {name}"
    elif slot.kind == "there":
        verb = lemma(doc.words[tree.parent(slot.head) or slot.head])
        is_governed = talk.tag(slot.first - 1) == "IN"
        name = name if is_governed else f"{'to' if verb in _MOVES else 'in'} {name}"
    elif slot.kind == "one":
        name = _for_one(talk, slot, topic, name)
    if talk.prose.is_editable(start, end):
        yield Edit(
            start,
            end,
            old,
            capitalised(name) if old[0].isupper() and slot.kind != "aspect" else name,
            "nominal",
            -1,
        )


_MOVES = frozenset("go get travel fly drive walk move come return".split())


def _for_one(talk: Talk, slot: Slot, topic: Topic, name: str) -> str:
    """*A new one* takes the bare noun, and *one* alone an article, in the number that the slot has."""
    opener, _, rest = name.partition(" ")
    noun = rest if opener in ARTICLES or talk.tag(topic.first) == "PRP$" else name
    head = talk.doc.words[topic.head]
    if talk.tag(slot.end) == "IN":  # "One for chili" has its own complement.
        noun = "".join(noun.partition(head.text)[:2])
    if topic.plural and talk.tree.lower(slot.head) == "one":
        noun = noun.replace(head.text, lemma(head))
    if talk.tag(slot.first - 1).startswith(("JJ", "DT", "WDT")) or talk.tree.lower(slot.head) == "ones":
        return noun
    article = opener if opener in ("a", "an") else "an" if noun[0] in "aeiou" else "a"
    return f"{article} {noun}"


def _of_pronoun(talk: Talk, slot: Slot, topic: Topic, name: str) -> Iterator[Edit]:
    """The edits that `rewrite` makes, given the name, so that possessives, verbs and capitals come right."""
    doc = talk.doc
    words, plural = list(doc.words), topic.plural
    if slot.kind == "they" and name.startswith(("a ", "an ")) and topic.head == topic.end - 1:
        kind, _, noun = name.partition(" ")[2].rpartition(" ")
        name, plural = f"{kind} {plural_noun(noun)}".lstrip(), True  # "What is an eel? Where do they live?"
    if talk.tree.relation(slot.head) == "expl":
        words[slot.head] = replace(words[slot.head], deprel="nsubj")
    chain = Chain(0, [doc.mention_of_words(slot.first, slot.end)], number="plural" if plural else "singular")
    alone = replace(doc, words=words, chains=[chain], non_referring=[])
    for edit in rewrite(alone, names={0: name}, quotations=False).edits:
        yield replace(edit, new=re.sub(r"(?<=[^s]s['’])s$", "", edit.new))  # measles' signs
