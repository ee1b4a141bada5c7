"""The mention stage: which spans are mentions, of what type, and which of them are likely to be linked."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from anaphora.classic import _spans as spans
from anaphora.classic._features import MENTION
from anaphora.classic._forest import Forest
from anaphora.classic._linear import Linear
from anaphora.classic._passage import Passage
from anaphora.classic._phrases import GIVEN, UNJUDGED, Judgement, Phrase, describe, type_by_rule
from anaphora.classic._span_features import FEATURES, SPAN, WORD_SCORES, cues
from anaphora.classic._spans import Proposal
from anaphora.decoding import Wishes

CLASSIFIERS = ("referential", "anaphoric", "discourse_new")
BY_RULE = 0.8
"""About the share of the rules' mentions that are mentions."""

_LIKELIEST = 0.999  # keeps a found mention apart from a given one
_BLOCK = 5000  # spans whose cues are held at once


@dataclass
class Described:
    """The coded features and the word cues of some spans."""

    codes: np.ndarray
    cues: list[list[str]]

    @classmethod
    def of(cls, passage: Passage, found: Sequence[Proposal]) -> Described:
        codes = np.frombuffer(b"".join(SPAN(passage, span) for span in found), np.uint8)
        return cls(codes.reshape(len(found), len(FEATURES) - 1), [cues(passage, span) for span in found])


def with_word_scores(codes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The rows that a classifier's trees read."""
    return np.column_stack([codes, np.searchsorted(WORD_SCORES, scores, "right").astype(np.uint8)])


@dataclass
class Classifier:
    """Trees over a span's features, one of which is a regression over its words."""

    words: Linear
    trees: Forest

    def __call__(self, described: Described) -> np.ndarray:
        scores = np.array([self.words(each)[0] for each in described.cues])
        return np.asarray(1 / (1 + np.exp(-self.trees.score(with_word_scores(described.codes, scores)))))


@dataclass
class Detector:
    """The trained mention stage. Where its corpus had no `entity_types`, the rules give them."""

    referential: Classifier
    anaphoric: Classifier
    discourse_new: Classifier
    types: Linear | None
    entity_types: Sequence[str]

    def find(self, passage: Passage, threshold: float) -> dict[Proposal, float]:
        """The likeliest span of each head, and of each coordination, where it reaches `threshold`."""
        proposed = list(spans.proposals(passage))
        chances = [
            chance
            for start in range(0, len(proposed), _BLOCK)
            for chance in self.referential(Described.of(passage, proposed[start : start + _BLOCK])).tolist()
        ]
        best: dict[tuple[int, bool], tuple[Proposal, float]] = {}
        for span, chance in sorted(zip(proposed, chances, strict=True), key=lambda each: -each[1]):
            if chance >= threshold:
                best.setdefault((span.head, span.joint), (span, min(chance, _LIKELIEST)))
        return dict(best.values())

    def judge(self, passage: Passage, found: dict[Proposal, float]) -> Iterable[tuple[Proposal, Judgement]]:
        every = list(found)
        for start in range(0, len(every), _BLOCK):
            block = every[start : start + _BLOCK]
            described = Described.of(passage, block)
            columns = self.anaphoric(described).tolist(), self.discourse_new(described).tolist()
            for span, words, anaphoric, new in zip(block, described.cues, *columns, strict=True):
                yield span, Judgement(found[span], anaphoric, new, self._types(passage, span, words))

    def _types(self, passage: Passage, span: Proposal, words: list[str]) -> dict[str, float]:
        if self.types is None:
            return type_by_rule(passage, span)
        scores = self.types(words)
        weights = np.exp(scores - scores.max())
        chances = zip(self.entity_types, (weights / weights.sum()).tolist(), strict=True)
        return {name: chance for name, chance in chances if chance > 0.02}


def detect(
    passage: Passage,
    detector: Detector | None,
    *,
    by_rule: bool = False,
    threshold: float = 0.0,
    wishes: Wishes | None = None,
) -> list[Phrase]:
    """The document's given mentions, or those that the rules or the detector find."""
    given = passage.doc.given_mentions
    if given is not None:
        found = {spans.given_span(passage, m.first_word, m.end_word): GIVEN for m in given if m.word_spans}
    else:
        if by_rule or detector is None:
            found = dict.fromkeys(spans.rule_mentions(passage), BY_RULE)
        else:
            found = detector.find(passage, threshold)
        found = _nested(dict.fromkeys(spans.label_spans(passage), GIVEN) | found)
    if wishes and any(wishes):
        wanted, unwanted = ({spans.given_span(passage, *span) for span in each} for each in wishes)
        own = {span[:2]: span for span in found}
        replaced = {span[2:] for span in wanted | unwanted if span[:2] not in own}
        found = {s: c for s, c in found.items() if s[:2] not in wishes.unwanted and s[2:] not in replaced}
        found |= {own.get(span[:2], span): GIVEN for span in wanted}
    if detector is None:
        judged = [(s, Judgement(c, UNJUDGED, UNJUDGED, type_by_rule(passage, s))) for s, c in found.items()]
    else:
        judged = list(detector.judge(passage, found))
    phrases = describe(passage, judged)
    for phrase in phrases:
        phrase.codes = MENTION(phrase)
    return phrases


def _nested(found: dict[Proposal, float]) -> dict[Proposal, float]:
    """The spans, without those that repeat or cross a likelier one."""
    kept: dict[Proposal, float] = {}
    covering: dict[int, list[Proposal]] = {}
    for span in sorted(found, key=lambda span: -found[span]):
        first, end = span.first, span.end
        if not any(
            (other.first, other.end) == (first, end)
            or other.first < first < other.end < end
            or first < other.first < end < other.end
            for word in (first, end - 1)
            for other in covering.get(word, ())
        ):
            kept[span] = found[span]
            for word in range(first, end):
                covering.setdefault(word, []).append(span)
    return kept
