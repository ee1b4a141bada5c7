"""Tune an exported model's thresholds and calibrate its confidence, on dev sets and the int8 path."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

from anaphora import metrics
from anaphora.document import Document, Mention
from anaphora.encoder import Encoder
from anaphora.evaluation.calibration import link_outcomes
from anaphora.neural.config import ModelConfig
from anaphora.neural.entities import Found
from anaphora.neural.model import Model
from anaphora.neural.output import annotate, evidence
from anaphora.neural.reading import Reading

_log = logging.getLogger("anaphora")

# Each setting's step, and its bounds. Few and coarse, as a dev set is small.
_STEPS = {
    "new_entity": (0.5, -3, 3),
    "pair_weight": (0.3, 0, 1.5),
    "mention": (0.07, 0.05, 0.6),
    "singleton": (0.08, 0.1, 0.8),
}
_LEAST_GAIN = 0.0005
_FEWEST_TO_CALIBRATE = 200


def _predict(model: Model, scheme: str, gold: list[Document]) -> tuple[list[Document], dict[int, Found]]:
    docs, origins = [], {}
    for key in gold:
        doc, reading = key.unlabelled(), Reading(model, scheme)
        reading.read(doc)
        origins |= {id(mention): found for mention, found in annotate(reading, doc)}
        docs.append(doc)
    return docs, origins


def _score(model: Model, scheme: str, gold: list[Document]) -> float:
    singletons = model.config.schemes[scheme].singletons
    return metrics.score(gold, _predict(model, scheme, gold)[0], singletons=singletons).conll_f1


def _climb(settings: object, name: str, measure: Callable[[], float], best: float) -> float:
    """Move one setting by whole steps for as long as that pays."""
    step, low, high = _STEPS[name]
    start = value = getattr(settings, name)
    for direction in (step, -step):
        while low <= (tried := round(value + direction, 3)) <= high:
            setattr(settings, name, tried)
            if (score := measure()) < best + _LEAST_GAIN:
                break
            best, value = score, tried
        if value != start:
            break
    setattr(settings, name, value)
    return best


def fit_logistic(inputs: np.ndarray, outcomes: np.ndarray) -> list[float]:
    """Logistic regression by Newton's method, with a slight ridge."""
    weights, ridge = np.zeros(inputs.shape[1]), np.eye(inputs.shape[1])
    for _ in range(25):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (chances * (1 - chances)) @ inputs + ridge
        weights += np.linalg.solve(curvature, inputs.T @ (outcomes - chances) - weights)
    return [round(float(weight), 4) for weight in weights]


def _calibrate(model: Model, scheme: str, gold: list[Document]) -> None:
    docs, origins = _predict(model, scheme, gold)
    firsts = {id(chain.mentions[0]) for doc in docs for chain in doc.chains}
    judged: list[tuple[Mention, bool]] = link_outcomes(gold, docs)
    for name, is_first in (("first", True), ("linked", False)):
        own = [(evidence(origins[id(m)]), right) for m, right in judged if (id(m) in firsts) == is_first]
        if len(own) >= _FEWEST_TO_CALIBRATE:
            inputs, outcomes = (np.array(column, float) for column in zip(*own, strict=True))
            setattr(model.config.schemes[scheme], name, fit_logistic(inputs, outcomes))


def tune(
    folder: Path, encoder: Encoder, dev: dict[str, list[Document]], threads: int | None
) -> dict[str, float]:
    """Rewrite the description in `folder`, and return each scheme's CoNLL F1 on its dev set."""
    config = ModelConfig.load(folder)
    model = Model(folder, config, encoder, threads)
    remembered = cache(encoder)

    def encode(words: Sequence[Sequence[int]]) -> np.ndarray:
        return remembered(tuple(words))

    model.encode = encode
    scores = {}
    for scheme, gold in dev.items():
        decoding, measure = config.schemes[scheme], partial(_score, model, scheme, gold)
        best = measure()
        _log.info("%s dev before tuning: CoNLL F1 %.1f", scheme, 100 * best)
        for name in _STEPS:
            if name != "singleton" or decoding.singletons:
                best = _climb(decoding, name, measure, best)
        _calibrate(model, scheme, gold)
        scores[scheme] = best
    config.save(folder)
    return scores
