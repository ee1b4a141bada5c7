"""The cues for what a slot stands for. Each is named `group: detail`, and has a fitted weight."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from anaphora.english import ARTICLES, Name, gender_of_word, is_variant, lemma, parse_name
from anaphora.followup._slots import Slot
from anaphora.followup._talk import Talk
from anaphora.followup._topics import ASPECTS, Topic, topics

Cues = dict[str, float]

_EMPTY_IT = re.compile(
    r"it (?:\w+ )?(?:takes?|took|costs?|means?|hurt|help|feel|matter)\b.*\b(?:to|if|when|for) \w"
    r"|(?:(?:is|was) it|it (?:is|was|'s|be)) (?:\w+ ){1,3}(?:for (?:\w+ ){1,3})?(?:to|that) \w+ \w"
    r"|it (?:rain|snow)|it worth \w+ing|worth it|it like (?:to|in)"
)
_MUTUAL = re.compile(
    r"(?:related|common|differ(?:ent)?|similar|alike|together|compare|each other|same) ?\W?$|which of"
)
_MOST_TOPICS = 150


class History:
    """What has been talked of. Slots are taken in text order, and each is `settled` before the next."""

    def __init__(self, talk: Talk) -> None:
        self.talk = talk
        self._topics = topics(talk)
        self._fuller = {
            topic: {t.key for t in self._topics[max(n - _MOST_TOPICS, 0) : n] if self._restates(topic, t)}
            for n, topic in enumerate(self._topics)
        }
        self._settled: list[tuple[Slot, Topic]] = []
        self._expletives = {each.start for each in talk.doc.non_referring if each.reason == "expletive"}
        self._heads = {(mention.start, mention.end): mention.head for mention in talk.doc.mentions}

    def _restates(self, topic: Topic, earlier: Topic) -> bool:
        """Whether a phrase is an earlier one in short, or a description that the resolver links to it."""
        talk = self.talk
        if (
            earlier.turn >= topic.turn
            or earlier.key == topic.key
            or not {"mention", "frame"} & earlier.sources
        ):
            return False
        is_linked = "mention" in topic.sources and talk.chain_at.get(topic.head, -1) == talk.chain_at.get(
            earlier.head
        )
        # The resolver also joins one "What is X?" to the next, so a bare new word is no restatement.
        if is_linked and (talk.tag(topic.first) == "DT" or set(topic.key.split()) < set(earlier.key.split())):
            return len(topic.key) < len(earlier.key) or talk.doc.words[earlier.head].upos == "PROPN"
        is_definite = talk.tree.lower(topic.first) == "the" or talk.doc.words[topic.head].upos == "PROPN"
        return is_definite and earlier.key.endswith(f" {topic.key}") and "of" not in earlier.key.split()

    def _may_be(self, slot: Slot, topic: Topic) -> bool:
        """*He* and *she* are one person, whom a name or a noun for people stands for."""
        mention, head = self.talk.mention_at.get(topic.head), self.talk.doc.words[topic.head]
        is_being = head.upos == "PROPN" or bool(mention and mention.entity_type in ("person", "animal", None))
        return slot.kind not in ("he", "she") or (is_being and not topic.plural)

    def fullest(self, topic: Topic) -> Topic:
        """The first phrase that has a name in full, as *Ada Oke* for *Oke*, or else the phrase itself."""

        def name(each: Topic) -> Name | None:
            words = self.talk.doc.words[each.first : each.end]
            return parse_name([word.text for word in words]) if words[-1].upos == "PROPN" else None

        own = None if topic.partner else name(topic)
        for other in self._topics if own else ():
            full = other.turn < topic.turn and "mention" in other.sources and name(other)
            is_longer = own and full and own.parts[-1] in full.parts[len(own.parts) :]
            if own and full and is_longer and is_variant(own, full):
                return other
        return topic

    def settle(self, slot: Slot, topic: Topic | None) -> None:
        if topic:
            self._settled.append((slot, topic))

    def choices(self, slot: Slot) -> list[tuple[Topic | None, Cues]]:
        """What a slot may stand for, each with its cues. With None it stays as it is."""
        talk = self.talk
        opening = talk.sentence(slot.first).start
        earlier = [topic for topic in self._topics if topic.end <= opening][-_MOST_TOPICS:]
        uses: dict[str, list[tuple[int, bool]]] = {}
        for topic in earlier:
            uses.setdefault(topic.key, []).append((topic.turn, False))
            for key in self._fuller[topic]:
                uses.setdefault(key, []).append((topic.turn, False))
        for other, topic in self._settled[-_MOST_TOPICS:]:
            uses.setdefault(topic.key, []).append((talk.turn(other.first), True))
        raised = [topic for topic in earlier if talk.is_askers[topic.turn] and self._is_focus(topic, uses)]
        chances = self._chances(slot)
        found: list[tuple[Topic | None, Cues]] = [(None, self._of_staying(slot))]
        for topic in filter(partial(self._may_be, slot), earlier):
            cues = [
                *self._shape(topic),
                *self._agreement(slot, topic),
                *self._course(slot, topic, uses, raised),
            ]
            found.append((topic, dict.fromkeys(cues, 1.0) | {"resolver: probability": chances[topic.key]}))
        if (
            slot.kind in ("they", "these")
            and len(last := list({topic.key: topic for topic in raised}.values())[-2:]) == 2
        ):
            both = replace(last[1], key=f"{last[0].key} and {last[1].key}", plural=True, partner=last[0])
            is_mutual = float(bool(_MUTUAL.search(self._question(slot))))
            found.append((both, {"agreement: two topics": 1.0, "agreement: two compared": is_mutual}))
        return found

    def _question(self, slot: Slot) -> str:
        sentence = self.talk.sentence(slot.first)
        return self.talk.lower(max(sentence.start, slot.first - 30), min(sentence.stop, slot.end + 30))

    def _is_focus(self, topic: Topic, uses: dict[str, list[tuple[int, bool]]]) -> bool:
        """Whether a phrase is what its turn is about."""
        if any(by_slot for _, by_slot in uses[topic.key]):
            return True
        talk = self.talk
        is_described = talk.tree.lower(topic.first) == "the" and talk.doc.words[topic.end - 1].text.islower()
        if (
            lemma(talk.doc.words[topic.head]) in ASPECTS
            or "asked for" in topic.sources
            or (is_described and topic.turn)
        ):
            return False
        is_whole = "frame" in topic.sources and topic.sources != {"frame"}
        return is_whole or talk.tree.role(topic.head) == "subject"

    def _chances(self, slot: Slot) -> dict[str, float]:
        """The resolver's probability for each key, also by way of earlier slots."""
        talk, chances = self.talk, defaultdict[str, float](float)
        mention = talk.mention_at.get(slot.head)
        for candidate in mention.candidates if mention else ():
            head = self._heads.get((candidate.start, candidate.end))
            keys = {topic.key for topic in self._topics if topic.head == head}
            for key in keys | {topic.key for other, topic in self._settled if other.head == head}:
                chances[key] += candidate.probability
        return chances

    def _of_staying(self, slot: Slot) -> Cues:
        talk, tree = self.talk, self.talk.tree
        sentence = talk.sentence(slot.first)
        before = [
            topic for topic in self._topics if sentence.start <= topic.first and topic.end <= slot.first
        ]
        agreeing = [topic for topic in before if topic.plural == (slot.kind in ("they", "these"))]
        chain = talk.chain_at.get(slot.head, -1)
        near = talk.lower(max(sentence.start, slot.first - 1), min(sentence.stop, slot.end + 12))
        is_joined = agreeing and any(
            talk.tag(word) == "CC" or tree.lower(word) in (",", "if", "when", "that", "before", "after")
            for word in range(agreeing[0].end, slot.first)
        )
        kind = slot.kind if slot.kind not in ("he", "she") else "he or she"
        cues = {
            f"kind: {kind}": True,
            "staying: parsed as empty": tree.relation(slot.head) == "expl",
            "staying: resolved as empty": talk.doc.words[slot.head].start in self._expletives,
            "staying: worded as empty": slot.kind == "it"
            and _EMPTY_IT.search(near)
            and talk.tag(slot.end) != "VBN",
            "staying: a noun before": agreeing,
            "staying: a noun in the clause before": is_joined,
            "staying: a subject before its owner": talk.tag(slot.head) == "PRP$"
            and any(
                tree.role(topic.head) == "subject" and "asked for" not in topic.sources for topic in agreeing
            ),
            "staying: resolved in its sentence": any(talk.chain_at.get(t.head) == chain for t in before),
            "staying: in a statement": not talk.asks(slot.first),
            f"staying: {kind} as a subject": kind in ("one", "this") and tree.role(slot.head) == "subject",
            "staying: which one": kind == "one" and tree.lower(slot.first - 1) == "which",
        }
        return {name: 1.0 for name, holds in cues.items() if holds}

    def _shape(self, topic: Topic) -> Iterator[str]:
        talk, tree, head = self.talk, self.talk.tree, topic.head
        words, inside = talk.doc.words, range(topic.first, topic.end)
        yield from (f"phrase: found as {source}" for source in topic.sources)
        if len(topic.sources) == 1:
            yield f"phrase: found only as {min(topic.sources)}"
        is_aspect = lemma(words[head]) in ASPECTS
        above = tree.parent(head)
        conditions = {
            "an aspect": is_aspect,
            "of an aspect": above is not None and above < head and lemma(words[above]) in ASPECTS,
            "a name": words[head].upos == "PROPN",
            "headed by no noun": words[head].upos not in ("NOUN", "PROPN"),
            "with of": any(tree.lower(word) == "of" for word in inside),
            "with another preposition": any(
                talk.tag(w) in ("IN", "TO") and tree.lower(w) != "of" for w in inside
            ),
            "the end of a name": words[head].upos == "PROPN"
            and above is not None
            and above < head
            and words[above].upos == "PROPN",
            "a bare description": tree.lower(topic.first) == "the"
            and topic.turn
            and not any(words[w].text[0].isupper() for w in inside[1:]),
            "a restatement": self._fuller[topic],
            "with a verb": any(
                talk.tag(word).startswith("VB") and talk.tag(word) != "VBG" for word in inside
            ),
            "ending in no noun": not talk.tag(topic.end - 1).startswith(("NN", "CD")),
            "with a superlative": any(talk.tag(word) in ("JJS", "RBS") for word in inside),
            "before of": tree.lower(topic.end) == "of",
            "before a noun": talk.tag(topic.end).startswith(("NN", "CD", "POS", "HYPH")),
            "after a modifier": talk.tag(topic.first - 1).startswith(("NN", "JJ", "POS", "HYPH")),
            "owned by a pronoun": talk.tag(topic.first - 1) == "PRP$",
            "last in its sentence": topic.end >= talk.sentence(head).stop - 1,
            "a conjunct": tree.relation(head) == "conj" or tree.lower(topic.end) == "and",
        }
        yield from (f"phrase: {name}" for name, holds in conditions.items() if holds)
        opener = tree.lower(topic.first)
        yield f"phrase: opens with {opener[:1] if opener in ARTICLES else 'no article'}"

    def _agreement(self, slot: Slot, topic: Topic) -> Iterator[str]:
        talk = self.talk
        own, other = talk.mention_at.get(slot.head), talk.mention_at.get(topic.head)
        head = talk.doc.words[topic.head]
        kind = "he or she" if slot.kind in ("he", "she") else slot.kind
        is_plural = slot.kind in ("they", "these") or (kind == "this noun" and talk.tag(slot.head) == "NNS")
        if kind not in ("one", "aspect"):
            numbers = ("plural" if each else "singular" for each in (is_plural, topic.plural))
            yield f"agreement: {' for '.join(numbers)}"
        asked = talk.tree.lower(talk.sentence(topic.head).start)
        is_person = (other and other.entity_type == "person") or (asked == "who" and "frame" in topic.sources)
        yield f"agreement: {kind} for {'a person' if is_person else 'a thing'}"
        if is_plural and not topic.plural and _MUTUAL.search(self._question(slot)):
            yield "agreement: one thing compared"
        if kind == "there" and other and other.entity_type == "place":
            yield "agreement: there for a place"
        if kind == "one" and head.upos == "PROPN":
            yield "agreement: one for a name"
        if own and other and own.entity_type:
            yield f"resolver: {'same' if own.entity_type == other.entity_type else 'another'} type"
        if talk.chain_at.get(slot.head, -1) == talk.chain_at.get(topic.head):
            yield "resolver: same chain"
        if kind == "he or she":
            said = {other.kind for other, meant in self._settled if meant.key == topic.key} & {"he", "she"}
            stated = {"feminine": {"she"}, "masculine": {"he"}}.get(gender_of_word(head.text), said)
            if stated and slot.kind not in stated:
                yield "agreement: another gender"
        if kind == "this noun" and lemma(talk.doc.words[slot.head]).lower() in topic.key.split():
            yield "agreement: same noun"

    def _course(
        self, slot: Slot, topic: Topic, uses: dict[str, list[tuple[int, bool]]], raised: list[Topic]
    ) -> Iterator[str]:
        talk, now = self.talk, self.talk.turn(slot.first)
        last = max(uses[topic.key])[0]
        since = sum(talk.is_askers[last + 1 : now + 1])
        yield f"recency: {min(since, 5)} questions ago"
        if topic in raised:
            yield "topic: what its turn is about"
        if min(uses[topic.key])[0] == 0:
            yield "topic: of the first turn"
        newer = {t.key for t in raised if t.turn > last and t.plural == topic.plural and t.key != topic.key}
        yield f"recency: {min(len(newer), 2)} topics since"
        others = [(talk.turn(other.first), meant) for other, meant in self._settled if meant.key != topic.key]
        if any(turn > last and meant.plural == topic.plural for turn, meant in others):
            yield "recency: another pointed at since"
        if not talk.is_askers[topic.turn]:
            is_first = topic.first == talk.sentence(topic.first).start
            yield f"topic: {'opens a sentence of' if is_first else 'inside'} an answer"
            if is_first and talk.turn(topic.first - 3) < topic.turn and slot.kind in ("he", "she"):
                yield "topic: the person in the answer"
        sentence = talk.sentence(slot.first)
        asked = {lemma(word).lower() for word in talk.doc.words[sentence.start : sentence.stop]}
        if asked.issuperset(topic.key.split()):
            yield "topic: named in the question"
        if any(other.first in sentence and meant.key == topic.key for other, meant in self._settled):
            yield "topic: pointed at in the question"
