"""Scores, and the counts that they are ratios of."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from anaphora.errors import InputError

BlancRule = Literal["perl", "corefud"]

METRICS = ("mentions", "muc", "bcub", "ceafm", "ceafe", "lea", "blanc")
COUNTED = (*METRICS[:-1], "coreference_links", "non_coreference_links")
"""What `Scores.counts` holds four numbers for, in order."""


def ratio(part: float, whole: float) -> float:
    """`part / whole`, where 0/0 is 0 as in the reference scorers."""
    return part / whole if whole else 0.0


class Score(NamedTuple):
    """Recall, precision and F1, each from 0 to 1."""

    recall: float
    precision: float
    f1: float

    @classmethod
    def of(cls, recalled: float, in_key: float, correct: float, in_response: float) -> Score:
        """The score with these numerators and denominators of recall and of precision."""
        recall, precision = ratio(recalled, in_key), ratio(correct, in_response)
        return cls(recall, precision, ratio(2 * recall * precision, recall + precision))


@dataclass(frozen=True, slots=True)
class Scores:
    """Every metric for one document, named by `id`, or for a corpus, whose parts are in `documents`.

    `mentions` is mention detection. `counts` are the numerators and denominators, which a corpus sums
    before it divides.
    """

    mentions: Score
    muc: Score
    bcub: Score
    ceafm: Score
    ceafe: Score
    lea: Score
    blanc: Score
    counts: tuple[float, ...] = field(repr=False)
    blanc_rule: BlancRule = field(repr=False)
    id: str | None = None
    documents: tuple[Scores, ...] = field(default=(), repr=False)

    @property
    def conll_f1(self) -> float:
        """The mean F1 of MUC, B³ and CEAF-e."""
        return (self.muc.f1 + self.bcub.f1 + self.ceafe.f1) / 3

    def to_dict(self) -> dict[str, Any]:
        """The scores as JSON data."""
        return {"conll_f1": self.conll_f1} | {name: getattr(self, name)._asdict() for name in METRICS}


def from_counts(
    counts: Sequence[float], blanc: BlancRule, id: str | None = None, documents: Sequence[Scores] = ()
) -> Scores:
    """Divide counts in the order of `COUNTED`."""
    *plain, coreference, non_coreference = (counts[i : i + 4] for i in range(0, len(counts), 4))
    mentions, muc, bcub, ceafm, ceafe, lea = (Score.of(*four) for four in plain)
    links = _blanc([coreference, non_coreference], blanc)
    return Scores(mentions, muc, bcub, ceafm, ceafe, lea, links, tuple(counts), blanc, id, tuple(documents))


def _blanc(classes: list[Sequence[float]], rule: BlancRule) -> Score:
    """Average over the link classes that the key has, or by the CorefUD rule that either side has."""
    present = [Score.of(*four) for four in classes if four[1] or (rule == "corefud" and four[3])]
    return Score(*(ratio(sum(score[i] for score in present), len(present)) for i in range(3)))


def combine(scores: Iterable[Scores]) -> Scores:
    """Micro-average documents or corpora into one corpus, as the reference scorers do."""
    documents = [document for part in scores for document in part.documents or [part]]
    if not documents:
        raise InputError("there are no documents to score")
    if len({document.blanc_rule for document in documents}) > 1:
        raise InputError("these scores follow different BLANC rules and cannot be combined")
    totals = [sum(column) for column in zip(*(document.counts for document in documents), strict=True)]
    return from_counts(totals, documents[0].blanc_rule, documents=documents)
