"""Fit an exported model's cues, thresholds and confidence, on dev sets and the int8 path."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from anaphora import metrics
from anaphora._logistic import fit_logistic
from anaphora.decoding import (
    STATUSES,
    Found,
    Scores,
    Wishes,
    decode,
    link_evidence,
    name_evidence,
)
from anaphora.document import Document, Word
from anaphora.encoder import Encoded, Encoder
from anaphora.english import Tree
from anaphora.evaluation import Aligned, link_outcomes
from anaphora.neural import ModelConfig, NeuralModel, encoder_folder
from anaphora.text import WordFinder, find_words
from anaphora.training._corpora import read_corpus, variant
from anaphora.training._cue_fitting import Sample, fit_cues
from anaphora.training._recipe import Recipe

_log = logging.getLogger("anaphora")

# Each setting's step, and its bounds. Few and coarse, as a dev set is small.
_STEPS = {
    "new_entity": (0.5, -3, 3),
    "pair_weight": (0.3, 0, 1.5),
    "mention": (0.07, 0.05, 0.4),  # higher gains next to nothing here, and loses names in short texts
    "singleton": (0.08, 0.1, 0.8),
}
_VARIANTS = {"": 1.0, "singular-they+share-surname": 0.5, "neopronouns+acronyms": 0.25, "excerpts": 0.25}
"""Copies in which the rarer cues of English occur, and how much each counts."""

_LEAST_GAIN = 0.0005
_FEWEST_TO_CALIBRATE = 200
_FEWEST_FOR_THRESHOLD = 15
_CHANCES = np.linspace(0.1, 0.7, 25)
_ODDS = np.geomspace(0.1, 10, 21)
# F1 alone would buy its last point with many wrong statuses, so accuracy over all mentions counts too.
_ACCURACY_WEIGHT = 4


class _DevSet:
    """One scheme's gold documents. They are scored once for each threshold of mentions, and then replayed."""

    def __init__(self, model: NeuralModel, scheme: str, gold: list[Document]) -> None:
        self.model, self.scheme, self.gold = model, scheme, gold
        self.thresholds = model.config.schemes[scheme]
        self._scored: dict[tuple[float, float], list[Scores]] = {}

    def score(self, key: Document) -> Scores:
        doc, reading = key.unlabelled(), self.model.reading(self.scheme, Wishes())
        doc.words = [Word(word.start, word.end, word.text) for word in doc.words]
        reading.read(doc)
        return reading.scores(doc)

    def scores(self) -> list[Scores]:
        setting = self.thresholds.mention, self.model.config.expletive
        if setting not in self._scored:
            self._scored[setting] = list(map(self.score, self.gold))
        return self._scored[setting]

    def decoded(self) -> tuple[list[Document], list[list[Found]]]:
        """The documents with their chains, and what stands behind each chain."""
        policy, scored = self.model.config.policy(self.scheme), self.scores()
        groups = [group for each in scored for group in decode(each, policy, Tree(each.doc))]
        return [each.doc for each in scored], groups

    def f1(self) -> float:
        return metrics.score(self.gold, self.decoded()[0], singletons=self.thresholds.singletons).conll_f1

    def samples(self, exclude: Sequence[str]) -> Iterator[Sample]:
        for key in self.gold:
            if not any(fnmatch(str(key.id), pattern) for pattern in exclude):
                for name, weight in _VARIANTS.items() if self.model.language == "en" else [("", 1.0)]:
                    for copy in variant(key, name, Random(f"{key.id} {name}")):
                        yield Sample(self.scheme, copy, self.score(copy), weight)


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


def _tune_expletives(dev: _DevSet) -> None:
    """One reading with no threshold gives the odds of every word that could be an expletive.

    The threshold takes a word out of the mentions, so it is right where the corpus has no mention. GUM has
    one for the *it* of "It is wise to wait", which the discourse stage finds by the tree.
    """
    config = dev.model.config
    untuned, config.expletive = config.expletive, 0.0
    judged = []
    for key, scores in zip(dev.gold, dev.scores(), strict=True):
        mentions = {mention.word_spans for mention in key.mentions}
        judged += [(odds, ((word, word + 1),) not in mentions) for word, odds in scores.expletives.tolist()]
    config.expletive = best_threshold(judged, sum(right for _, right in judged), _ODDS) or untuned


def _tune_statuses(dev: _DevSet) -> None:
    (docs, groups), config = dev.decoded(), dev.model.config
    numbers = {id(each.mention): each.number for group in groups for each in group}
    judged: dict[str, list[tuple[float, bool]]] = {"inferable": [], "aggregate": []}
    wanted: Counter[str] = Counter()
    for aligned, scores in zip(map(Aligned, dev.gold, docs), dev.scores(), strict=True):
        plurals = {id(chain.mentions[0]) for chain in aligned.gold.chains if chain.members}
        for key, mention in aligned.pairs:
            status = "aggregate" if id(key) in plurals else str(key.status)
            wanted[status] += 1
            for name, own in judged.items() if mention.status != "old" else ():
                own.append((scores.statuses[numbers[id(mention)], STATUSES.index(name)], status == name))
    for name, own in judged.items():
        best = best_threshold(own, wanted[name], _CHANCES, _ACCURACY_WEIGHT / max(wanted.total(), 1))
        setattr(config, name, best or getattr(config, name))


def _calibrate(dev: _DevSet) -> None:
    docs, groups = dev.decoded()
    is_right = {id(mention): right for mention, right in link_outcomes(dev.gold, docs)}
    judged: dict[str, list[tuple[list[float], bool]]] = {"first": [], "linked": [], "named": []}
    entities = {
        id(mention): id(aligned.gold_chain(key))
        for aligned in map(Aligned, dev.gold, docs)
        for key, mention in aligned.pairs
    }
    for group in groups:
        for each in group:
            if not each.is_voiced:
                judged["first" if each is group[0] else "linked"].append(
                    (link_evidence(each), is_right[id(each.mention)])
                )
        named = Counter(
            entities[id(each.mention)] for each in group if each.name and id(each.mention) in entities
        )
        for character, _ in named.most_common(1):
            pairs = zip(name_evidence(group), (entities.get(id(each.mention)) for each in group), strict=True)
            judged["named"] += [(evidence, entity == character) for evidence, entity in pairs if entity]
    for name, own in judged.items():
        if len(own) >= _FEWEST_TO_CALIBRATE:
            inputs, outcomes = (np.array(column, float) for column in zip(*own, strict=True))
            setattr(dev.thresholds, name, fit_logistic(inputs, outcomes).round(4).tolist())


def dev_sets(recipe: Recipe, data: Path, find: WordFinder = find_words) -> dict[str, list[Document]]:
    return {c.scheme: read_corpus(data / c.dev, find=find) for c in recipe.corpus if c.dev and not c.partial}


def tune(
    folder: Path, recipe: Recipe, data: Path, *, threads: int | None, source: Path | None = None
) -> dict[str, float]:
    """Rewrite the description in `folder`, and return each scheme's CoNLL F1 on its dev set.

    The cues are weights, so they are not fitted on the documents that the recipe excludes from training.
    """
    config = ModelConfig.load(folder)
    encoder = Encoder(encoder_folder(folder, config, source), threads)
    exclude = [pattern for corpus in recipe.corpus for pattern in corpus.exclude]
    model = NeuralModel(folder, config, encoder, threads)
    gold = dev_sets(recipe, data, model.find_words)
    remembered = cache(encoder)

    def encode(words: Sequence[Sequence[int]]) -> Encoded:
        return remembered(tuple(words))

    model.encode = encode
    sets = [_DevSet(model, scheme, docs) for scheme, docs in gold.items()]
    # The model's own thresholds follow the scheme that serves `default`.
    main = [dev for dev in sets if config.scheme_number(dev.scheme) == 0]
    for dev in main:
        _tune_expletives(dev)
    _log.info("Fitting the cues")
    fit_cues(config, [sample for dev in sets for sample in dev.samples(exclude)])
    scores = {}
    for dev in sets:
        best = dev.f1()
        _log.info("%s dev before tuning: CoNLL F1 %.1f", dev.scheme, 100 * best)
        for name in _STEPS:
            if name != "singleton" or dev.thresholds.singletons:
                best = _climb(dev.thresholds, name, dev.f1, best)
        _calibrate(dev)
        scores[dev.scheme] = best
    for dev in main if config.has_status else ():
        _tune_statuses(dev)
    config.save(folder)
    return scores
