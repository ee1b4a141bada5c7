"""The numbers by which one model's scores become chains. Training fits them, and `model.json` keeps them."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

from anaphora.text import ANY_LANGUAGE, is_english

RULES = frozenset(
    {
        "same name",
        "speaker's I",
        "inferred cast",
        "definitions",
        "possessor",
        "own row",
        "headings",
        "cataphora",
        "speech",
    }
)
"""What the decoder does beside weighing cues. `benchmarks/ablation.py` has a row for each."""


@dataclass
class Thresholds:
    """Those of one scheme.

    A span is a candidate above the probability `mention`, and is kept without a link above `singleton`.
    `new_entity` is the score of starting an entity. `pair_weight` is the say that an entity's other mentions
    have beside the ranking. `linked` and `first` are logistic weights that calibrate the confidence of
    mentions with and without an antecedent, and `named` those of `name_confidence`.
    """

    singletons: bool = True
    mention: float = 0.35
    singleton: float = 0.45
    new_entity: float = 0.0
    pair_weight: float = 0.6
    linked: list[float] = field(default_factory=list)
    first: list[float] = field(default_factory=list)
    named: list[float] = field(default_factory=list)


@dataclass
class Policy:
    """`cues` are weights, in nats. Above `inferable` or `aggregate`, a first mention has that status."""

    thresholds: Thresholds
    cues: dict[str, float]
    language: str
    rules: frozenset[str] = RULES
    inferable: float = 1.0
    aggregate: float = 1.0

    @property
    def english(self) -> bool:
        return self.language == "en"

    def for_text(self, text: str) -> Policy:
        """A model of any language has English rules for English text, and else no name for the language."""
        if self.language != ANY_LANGUAGE:
            return self
        return replace(self, language="en" if is_english(text) else "und")


def logit(probability: float) -> float:
    probability = min(max(probability, 1e-6), 1 - 1e-6)
    return math.log(probability / (1 - probability))


def sigmoid(score: float) -> float:
    return 0.5 + 0.5 * math.tanh(score / 2)
