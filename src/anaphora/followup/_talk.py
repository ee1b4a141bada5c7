"""The end of a conversation, resolved: the turns that the last one may lean on."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence

from anaphora.document import Document, Mention
from anaphora.english import ARTICLES, Tree, lemma, pronoun
from anaphora.text import Prose, from_messages, segment

Turn = tuple[str, str]

_TURNS = 12
_FURTHEST = 100
"""So many turns back, the one that named the topic is no longer looked for."""

_LONGEST = 400
"""An earlier turn is read up to this many characters. An answer names its subject early."""


def _has_pronoun(text: str) -> bool:
    found = map(pronoun, re.findall(r"[^\W\d_]+", text[:_LONGEST]))
    return any(each and each.paradigm.person == 3 for each in found)


def _opening(text: str) -> str:
    if len(text) <= _LONGEST:
        return text
    ends = [match.end() for match in re.finditer(r"[.!?](?=\s)|\n", text[:_LONGEST])]
    return text[: ends[-1] if ends else _LONGEST]


def turns_of(doc: Document) -> list[Turn]:
    """The turns of a chat's messages or of a transcript. In other text, each line is one by the same user."""
    if isinstance(given := doc.meta.get("turns"), list) and all(map(_is_turn, given)):
        return [(turn["speaker"], doc.text[turn["start"] : turn["end"]]) for turn in given]
    turns: list[Turn] = []
    for block in segment(doc).blocks:
        if block.label and block.speaker:
            turns.append((block.speaker, doc.read(block.label[1], block.end).strip()))
        elif turns:
            turns[-1] = turns[-1][0], f"{turns[-1][1]}\n{doc.text[block.start : block.end]}"
    return turns or [("user", line) for line in doc.text.splitlines() if line.strip()]


def _is_turn(turn: object) -> bool:
    return isinstance(turn, dict) and [type(turn.get(key)) for key in ("speaker", "start", "end")] == [
        str,
        int,
        int,
    ]


def recent(turns: Sequence[Turn]) -> list[Turn]:
    """The last few turns. If they only carry a topic on, the asker's turn that raised it comes first."""
    *earlier, last = turns[-_FURTHEST:]
    kept, before = earlier[1 - _TURNS :], earlier[: 1 - _TURNS]
    if _has_pronoun(next((text for speaker, text in kept if speaker == last[0]), "")):
        kept[:0] = [turn for turn in before if turn[0] == last[0] and not _has_pronoun(turn[1])][-1:]
    return [*((speaker, _opening(text)) for speaker, text in kept), last]


class Talk:
    """Some turns as a resolved document. The asker is whoever speaks last."""

    def __init__(self, turns: Sequence[Turn], resolve: Callable[[Document], Document]) -> None:
        given = from_messages(turns)
        self.places = [(turn["start"], turn["end"]) for turn in given.meta["turns"]]
        self.doc = doc = resolve(given)
        self.tree, self.prose = Tree(doc), Prose(doc)
        self.is_askers = [speaker == turns[-1][0] for speaker, _ in turns]
        self.chain_at: dict[int | None, int] = {}
        self.mention_at: dict[int | None, Mention] = {}
        for chain in doc.chains:
            for mention in chain.mentions:
                self.chain_at[mention.head], self.mention_at[mention.head] = chain.id, mention
        self.sentences = [(s.first_word + s.label_words, s.end_word) for s in doc.sentences]
        """The words of each sentence, without a label."""

    def turn(self, word: int) -> int:
        return bisect_right(self.places, self.doc.words[word].start, key=lambda place: place[0]) - 1

    def sentence(self, word: int) -> range:
        return range(*self.sentences[self.tree.sentence(word)])

    def asks(self, word: int) -> bool:
        """Whether a word's sentence is a question or a request. People often leave the question mark out."""
        sentence = self.sentence(word)
        opener = self.tag(sentence.start)
        is_inverted = self.doc.words[sentence.start].upos == "AUX" or opener.startswith(("W", "VB"))
        return is_inverted or self.tree.lower(sentence.stop - 1).endswith("?")

    def tag(self, word: int) -> str:
        return (self.doc.words[word].xpos or "") if 0 <= word < len(self.doc.words) else ""

    def key(self, first: int, end: int) -> str:
        """What the phrases of one thing share: the words in their dictionary forms, without articles."""
        words = self.doc.words[first:end]
        return " ".join(lemma(word).lower() for word in words if word.text.lower() not in ARTICLES)

    def lower(self, first: int, end: int) -> str:
        return " ".join(map(self.tree.lower, range(first, end)))
