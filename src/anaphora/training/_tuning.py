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
from anaphora.evaluation import Aligned, link_outcomes
from anaphora.neural import Decoding, Found, Model, ModelConfig, Reading, annotate, evidence

_log = logging.getLogger("anaphora")

# Each setting's step, and its bounds. Few and coarse, as a dev set is small.
_STEPS = {
    "new_entity": (0.5, -3, 3),
    "pair_weight": (0.3, 0, 1.5),
    "mention": (0.07, 0.05, 0.4),  # higher gains next to nothing here, and loses names in short texts
    "singleton": (0.08, 0.1, 0.8),
}
_LEAST_GAIN = 0.0005
_FEWEST_TO_CALIBRATE = 200
_FEWEST_FOR_THRESHOLD = 15
_CHANCES = np.linspace(0.1, 0.7, 25)
_ODDS = np.geomspace(0.1, 10, 21)
# F1 alone would buy its last point with many wrong statuses, so accuracy over all mentions counts too.
_ACCURACY_WEIGHT = 4


def _predict(model: Model, scheme: str, gold: list[Document]) -> tuple[list[Document], dict[int, Found]]:
    docs = []
    origins: dict[int, Found] = {}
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


def best_threshold(
    judged: Sequence[tuple[float, bool]], wanted: int, grid: np.ndarray, error_cost: float = 0.0
) -> float | None:
    """The value of `grid` with the best F1, less `error_cost` for each mistake. None on too little data.

    `judged` has a score for each item that could be chosen, and whether choosing it is right. `wanted`
    counts the right items, judged or not. Neighbouring values are averaged, so that no lone peak wins.
    """
    if wanted < _FEWEST_FOR_THRESHOLD or not judged:
        return None
    scores, rights = (np.array(column) for column in zip(*judged, strict=True))
    chosen = scores > grid[:, None]
    hits, total = (chosen & rights).sum(axis=1), chosen.sum(axis=1) + wanted
    merit = 2 * hits / total - error_cost * (total - 2 * hits)
    smooth = np.convolve(np.pad(merit, 2, mode="edge"), [1, 2, 3, 2, 1], mode="valid")
    return round(float(np.median(grid[np.isclose(smooth, smooth.max())])), 3)


def _tune_expletives(model: Model, scheme: str, gold: list[Document]) -> None:
    """One reading with no threshold gives the odds of every word that could be an expletive.

    The threshold takes a word out of the mentions, so it is right where the corpus has no mention. GUM has
    one for the *it* of "It is wise to wait", which the discourse stage finds by the tree.
    """
    config = model.config
    untuned, config.expletive = config.expletive, 0.0
    judged = []
    for key in gold:
        reading = Reading(model, scheme)
        reading.read(key.unlabelled())
        mentions = {mention.word_spans for mention in key.mentions}
        judged += [(odds, ((word, word + 1),) not in mentions) for word, odds in reading.expletives.items()]
    config.expletive = best_threshold(judged, sum(right for _, right in judged), _ODDS) or untuned


def _tune_statuses(
    config: ModelConfig, gold: list[Document], docs: list[Document], origins: dict[int, Found]
) -> None:
    inferable, aggregate = [], []
    found = inferables = aggregates = 0
    for aligned in map(Aligned, gold, docs):
        plurals = {id(chain.mentions[0]) for chain in aligned.gold.chains if chain.members}
        for key, mention in aligned.pairs:
            is_aggregate = id(key) in plurals
            is_inferable = key.status == "inferable" and not is_aggregate
            found, inferables, aggregates = found + 1, inferables + is_inferable, aggregates + is_aggregate
            if mention.status != "old":
                inferable.append((origins[id(mention)].inferable, is_inferable))
                aggregate.append((origins[id(mention)].aggregate, is_aggregate))
    error_cost = _ACCURACY_WEIGHT / max(found, 1)
    config.inferable = best_threshold(inferable, inferables, _CHANCES, error_cost) or config.inferable
    config.aggregate = best_threshold(aggregate, aggregates, _CHANCES, error_cost) or config.aggregate


def _calibrate(
    decoding: Decoding, gold: list[Document], docs: list[Document], origins: dict[int, Found]
) -> None:
    firsts = {id(chain.mentions[0]) for doc in docs for chain in doc.chains}
    judged: list[tuple[Mention, bool]] = link_outcomes(gold, docs)
    for name, is_first in (("first", True), ("linked", False)):
        own = [(evidence(origins[id(m)]), right) for m, right in judged if (id(m) in firsts) == is_first]
        if len(own) >= _FEWEST_TO_CALIBRATE:
            inputs, outcomes = (np.array(column, float) for column in zip(*own, strict=True))
            setattr(decoding, name, fit_logistic(inputs, outcomes))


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
        # The other thresholds are the model's, and so follow the scheme that serves `default`.
        is_default = config.scheme_number(scheme) == 0
        if is_default:
            _tune_expletives(model, scheme, gold)
        best = measure()
        _log.info("%s dev before tuning: CoNLL F1 %.1f", scheme, 100 * best)
        for name in _STEPS:
            if name != "singleton" or decoding.singletons:
                best = _climb(decoding, name, measure, best)
        docs, origins = _predict(model, scheme, gold)
        _calibrate(decoding, gold, docs, origins)
        if is_default and config.has_status:
            _tune_statuses(config, gold, docs, origins)
        scores[scheme] = best
    config.save(folder)
    return scores
