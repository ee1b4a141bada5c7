"""Fit the cues' weights: a conditional logit over the choices that the decoder itself meets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from anaphora.decoding import CUES, FIRST_WEIGHTS, Found, Option, Policy, Scores, decode
from anaphora.document import Document
from anaphora.english import Tree
from anaphora.neural import ModelConfig

_FEWEST_CHOICES = 1000
_OWN = 3  # columns of a scheme: the odds, the agreement and a constant
# A cue that seldom holds has too few examples to fit, so each weight is drawn towards its first one.
_RIDGE, _STRONGEST = 1.0, 10.0
_SCALE = 0.6  # about what the fit makes of one nat of the decoder, which is too sure of itself


class Sample(NamedTuple):
    """A gold document that the networks did not train on, and their scores for it."""

    scheme: str
    gold: Document
    scores: Scores
    weight: float


class _Choices:
    """A row for each option, that of a new entity first, and whether it is right."""

    def __init__(self, schemes: list[str]) -> None:
        self.schemes = schemes
        self.rows: list[list[float]] = []
        self.right: list[bool] = []
        self.starts: list[int] = []
        self.weights: list[float] = []

    def add(self, sample: Sample, policy: Policy) -> None:
        chains = {
            m.word_spans[0]: chain.id for chain in sample.gold.chains for m in chain.mentions if m.word_spans
        }
        firsts = {
            chain.id: chain.mentions[0].first_word
            for chain in sample.gold.chains
            if chain.mentions[0].word_spans
        }
        place = _OWN * self.schemes.index(sample.scheme)

        met: list[tuple[Found, list[Option], list[list[float]]]] = []

        def watch(mention: Found, options: list[Option]) -> None:
            # A likely mention that the corpus lacks mostly has other borders there, and teaches nothing.
            if options and ((mention.first, mention.end) in chains or mention.score < 0):
                met.append((mention, options, [row(mention, option) for option in options]))

        def row(mention: Found, option: Option) -> list[float]:
            own = [0.0] * (_OWN * len(self.schemes))
            own[place : place + _OWN] = option.odds, option.agreement, 1
            return [
                mention.kind in cue.kinds and cue.holds(mention, *option[:2]) for cue in CUES.values()
            ] + own

        groups = decode(sample.scores, policy, Tree(sample.scores.doc), watcher=watch)
        members = {group[0].entity: group for group in groups}

        def meant(option: Option, before: Found) -> int | None:
            """The gold chain of most of the mentions that an entity had."""
            earlier = (m for m in members.get(option.entity, [option.best]) if m.number < before.number)
            votes = Counter(chains[m.first, m.end] for m in earlier if (m.first, m.end) in chains)
            return max(votes, key=votes.__getitem__, default=None)

        for mention, options, rows in met:
            own = chains.get((mention.first, mention.end), -1)
            right = [meant(option, mention) == own for option in options]
            if not any(right) and own in firsts and firsts[own] < mention.first and mention.pronoun:
                continue  # It has an antecedent that was not on offer, so no choice is right.
            self.starts.append(len(self.rows))
            self.weights.append(sample.weight)
            self.right += [not any(right), *right]
            self.rows += [[0.0] * len(rows[0]), *rows]

    def fit(self) -> np.ndarray:
        """The weights that make some right option likeliest, by Fisher scoring."""
        rows, right, starts = np.array(self.rows), np.array(self.right), np.array(self.starts)
        choice = np.repeat(np.arange(len(starts)), np.diff([*starts, len(rows)]))
        counts = np.array(self.weights)[choice]
        prior = np.array(
            [max(FIRST_WEIGHTS.get(name, 0), -_STRONGEST) for name in CUES] + [0] * _OWN * len(self.schemes)
        )
        weights, ridge = prior * _SCALE, _RIDGE * np.eye(rows.shape[1])
        for _ in range(40):
            scores = rows @ weights
            odds = np.exp(scores - np.maximum.reduceat(scores, starts)[choice]) + 1e-12
            chances, wanted = (each / np.add.reduceat(each, starts)[choice] for each in (odds, odds * right))
            centred = rows - np.add.reduceat(rows * chances[:, None], starts)[choice]
            gradient = rows.T @ (counts * (wanted - chances)) - ridge @ (weights - prior * _SCALE)
            weights += np.linalg.solve(centred.T * (counts * chances) @ centred + ridge, gradient).clip(-1, 1)
        return weights


def fit_cues(config: ModelConfig, samples: Sequence[Sample]) -> None:
    """Set `config.cues`, in the units of the model's scores, unless the samples are too few."""
    choices = _Choices(list(dict.fromkeys(sample.scheme for sample in samples)))
    for sample in samples:
        choices.add(sample, replace(config.policy(sample.scheme), cues=FIRST_WEIGHTS))
    if len(choices.starts) >= _FEWEST_CHOICES:
        cues, own = np.split(choices.fit(), [len(CUES)])
        odds, agreement, _ = own.reshape(-1, _OWN).T
        # The model's two scores mostly move together.
        scale = (odds + agreement).sum() / sum(1 + config.schemes[s].pair_weight for s in choices.schemes)
        config.cues = dict(zip(CUES, (cues / scale).round(2).tolist(), strict=True))
