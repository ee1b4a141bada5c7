"""Take the mentions in order, and join each to an entity or start a new one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from anaphora.classic import _clusters as clusters, _features as features
from anaphora.classic._candidates import Index
from anaphora.classic._clusters import CLUSTER, Cluster
from anaphora.classic._coding import Feature
from anaphora.classic._config import Options
from anaphora.classic._features import PAIR
from anaphora.classic._phrases import UNJUDGED, Phrase

_SURE = 30.0  # log-odds beyond which a probability is 0 or 1


class Scorer(Protocol):
    def score(self, rows: np.ndarray) -> np.ndarray: ...

    def contributions(self, rows: np.ndarray) -> np.ndarray: ...


@dataclass(slots=True)
class Weighed:
    """One entity's best candidate, with its row of codes and its score, and the entity's probability."""

    phrase: Phrase
    row: np.ndarray
    score: float
    probability: float


def features_of(architecture: str) -> list[Feature]:
    return clusters.FEATURES if architecture in ("rules", "entity") else features.FEATURES


class History:
    """The entities of one text so far, and the choices that they offer to its next mention."""

    def __init__(self, architecture: str) -> None:
        self._architecture = architecture
        self._index = Index()
        self.cluster_of: dict[Phrase, Cluster] = {}

    def choices(self, a: Phrase) -> tuple[list[Phrase], np.ndarray]:
        """The candidates, nearest first, and a row of codes for each.

        For `entity` there is one for each cluster: its mention that matches best, or else its last.
        """
        found = self._index.candidates(a)
        if self._architecture == "entity":
            best: dict[Cluster, Phrase] = {}
            for b in sorted(found, key=lambda b: _likeness(a, b), reverse=True):
                best.setdefault(self.cluster_of[b], b)
            found = sorted(best.values(), key=lambda b: -b.number)
        rows = [a.codes + b.codes + PAIR(a, b) for b in found]
        if self._architecture in ("rules", "entity"):
            whole = {cluster: CLUSTER(a, cluster) for cluster in {self.cluster_of[b] for b in found}}
            rows = [row + whole[self.cluster_of[b]] for row, b in zip(rows, found, strict=True)]
        codes = np.frombuffer(b"".join(rows), np.uint8)
        return found, codes.reshape(len(found), len(features_of(self._architecture)))

    def add(self, a: Phrase, antecedent: Phrase | None, *, offered: bool = True) -> None:
        self.cluster_of[a] = Cluster() if antecedent is None else self.cluster_of[antecedent]
        self.cluster_of[a].add(a)
        if offered:
            self._index.add(a)


def _likeness(a: Phrase, b: Phrase) -> tuple[bool, ...]:
    if a.is_pronoun:
        return (b.is_label and a.mention.person != 3,)
    is_described = features.construction(a, b) in ("apposition", "predicate")
    return is_described, a.text == b.text, a.core == b.core, a.stem == b.stem, not b.is_pronoun


class Clusterer:
    """Scores a mention's candidates with the sum of its `scorers`, and decides as its architecture does."""

    def __init__(self, architecture: str, scorers: Sequence[Scorer], options: Options) -> None:
        self.architecture, self.scorers, self.options = architecture, scorers, options

    def link(
        self, phrases: Sequence[Phrase], note: Callable[[Phrase, list[Weighed], Weighed | None], None]
    ) -> History:
        """Cluster the phrases. `note` gets each with its candidates, best first, and the one chosen."""
        history, options = History(self.architecture), self.options
        for a in phrases:
            is_judged = a.judgement.anaphoric != UNJUDGED and not a.is_label
            weighed: list[Weighed] = []
            chosen = None
            if not is_judged or a.judgement.anaphoric >= options.anaphoric:
                weighed, chosen = self.decide(history, *history.choices(a))
            is_dead_end = is_judged and chosen is None and a.judgement.discourse_new < options.discourse_new
            history.add(a, chosen.phrase if chosen else None, offered=not is_dead_end)
            note(a, weighed, chosen)
        return history

    def decide(
        self, history: History, found: list[Phrase], rows: np.ndarray
    ) -> tuple[list[Weighed], Weighed | None]:
        if not found:
            return [], None
        scores = np.sum([scorer.score(rows) for scorer in self.scorers], axis=0)
        odds = np.exp(scores.clip(-_SURE, _SURE)).tolist()
        # The candidates of one entity pool their odds only where they were trained to share them.
        pools = self.architecture == "mention-rank"
        entities: dict[Cluster, Weighed] = {}
        for place in np.argsort(-scores, kind="stable").tolist():
            cluster = history.cluster_of[found[place]]
            if cluster not in entities:
                entities[cluster] = Weighed(found[place], rows[place], float(scores[place]), odds[place])
            elif pools:
                entities[cluster].probability += odds[place]
        weighed = sorted(entities.values(), key=lambda each: -each.probability)
        link = self.options.link
        chosen = weighed[0] if weighed[0].probability * (1 - link) > link else None
        if chosen and self.options.clustering == "closest":
            place = next(place for place, each in enumerate(odds) if each * (1 - link) > link)
            chosen = entities[history.cluster_of[found[place]]]
        total = 1 + sum(each.probability for each in weighed)
        for each in weighed:
            each.probability /= 1 + each.probability if self.architecture == "mention-pair" else total
        return weighed, chosen
