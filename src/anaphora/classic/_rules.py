"""Scorers whose weights are set by hand: the `rules` resolver, and the priors of the trained ones."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from anaphora.classic._coding import MAX_VALUES, Feature
from anaphora.classic._linking import features_of
from anaphora.classic._phrases import FORMS

Weights = Mapping[str, Mapping[str, float] | Sequence[float]]
"""For each feature, the weight of some values by name, or of all in order."""

NEVER = -100.0
"""The weight of a hard constraint, which nothing outweighs."""

PRIORS: Weights = {
    "pair.verb-semantics": {"cause": 1.5, "not the cause": -1.5},
    "pair.selection": {"fits": 1.5, "does not fit": -1.5},
    "pair.gender-match": {"opposite": -5},
    "pair.binding": {"forbidden pronoun": -3},
    "pair.participant": {"another party": -8},
    "pair.label": {"same speaker": 12, "addressee": 6, "other speaker": -12},
}
"""What every model adds for evidence that corpora show too rarely to learn from."""

_CONSTRAINTS: Weights = {
    "pair.number-match": {"clash": NEVER},
    "pair.gender-match": {"clash": NEVER, "opposite": NEVER},
    "pair.binding": {"forbidden": NEVER, "forbidden pronoun": NEVER},
    "cluster.gender-match": {"clash": NEVER},
    "cluster.binding": {"forbidden": NEVER},
    "cluster.names": {"clash": NEVER},
}
_SALIENCE: Weights = {
    "anaphor.form": dict.fromkeys(FORMS, 3),
    "pair.person-match": {"clash": NEVER, "unknown": NEVER},
    "pair.binding": {"bound reflexive": 4},
    "pair.number-match": {"unknown": -1.5, "collective or singular they": -3},
    "pair.gender-match": {"usual for the name": 0.5, "unusual for the name": -3},
    "pair.type-match": {"same": 2, "different": -3},
    "pair.sentences": (0, -1, -2, -3, -3.5, -4.5, -6, -8, -9),
    "pair.rivals": (0, -0.3, -0.6, -0.9, -1.2, -1.6, -2),
    "antecedent.role": {
        **dict.fromkeys(("nsubj", "nsubj:pass", "nsubj:outer"), 1.6),
        **dict.fromkeys(("obj", "iobj"), 0.8),
        **{"nmod:poss": 0.4, "compound": -2, "obl:unmarked": -1.5},
    },
    "antecedent.depth": (0, -0.4, -0.7, -1),
    "antecedent.entity-type": {"time": -2},
    "antecedent.form": {"third person": 1},
    "pair.construction": {"subject of its clause": 0.5, "inside": -3},
    "pair.verb-semantics": {"cause": 1, "not the cause": -1},
    "pair.parallel": {"same role": 0.2, "both": 0.6},
    "pair.quoted": {"anaphor": -1.5, "antecedent": -1.5},
    "cluster.size": (0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8),
}
_PARTICIPANTS: Weights = {
    "anaphor.form": dict.fromkeys(FORMS, -3),
    "pair.participant": {"same": 7, "reported speaker": 6, "addressed by name": 6, "across quotations": 4.5},
    "pair.sentences": (0, -0.2, -0.4, -0.6, -0.8, -1, -1.6, -2, -2.5),
}
_NOUNS: Weights = {
    "anaphor.form": {"name": -3, "definite": -3.5, "indefinite": -4.5, "demonstrative": -6},
    "anaphor.first-word": dict.fromkeys("a an another some any no every each".split(), -2.5),
    "pair.construction": {"apposition": 12, "predicate": 12},
    "pair.string": {"same": 3, "but for the determiner": 2.2, "up to the head": 1},
    "pair.head-match": {"nearest": 4, "second nearest": 3.7, "farther": 3.5},
    "pair.names": {"same": 5, "variant": 5, "share a part": -2},
    "pair.acronym": {"yes": 6},
    "pair.modifiers": {"antecedent has none": -1.5, "adds words": -1, "overlap": -3, "disjoint": -4},
    "pair.specifics": {"antecedent has none": -1, "overlap": -3, "disjoint": -4},
    "pair.possessor": {"different": -3, "one": -0.5},
    "cluster.words": {"same words": 1, "within": 1, "adds words": -1, "overlap": -1},
    "pair.sentences": (0, 0, -0.1, -0.2, -0.3, -0.4, -0.6, -0.8, -1),
}
_DEMONSTRATIVES: Weights = {"anaphor.form": dict.fromkeys(FORMS, -4)}
_BY_FORM = {
    "third person": _SALIENCE,
    "first or second person": _PARTICIPANTS,
    "demonstrative": _DEMONSTRATIVES,
}


class Table:
    """Adds a weight for each feature's value. A row's anaphor's form chooses the set of weights."""

    def __init__(self, features: Sequence[Feature], by_form: Mapping[str, Sequence[Weights]]) -> None:
        self.features = features
        columns = {feature.name: column for column, feature in enumerate(features)}
        self._form, self._columns = columns["anaphor.form"], np.arange(len(features))
        self._weights = np.zeros((len(FORMS), len(features), MAX_VALUES))
        for table, form in zip(self._weights, FORMS, strict=True):
            for name, weights in (entry for each in by_form[form] for entry in each.items()):
                values = features[columns[name]].values
                named = weights.items() if isinstance(weights, Mapping) else zip(values, weights, strict=True)
                for value, weight in named:
                    table[columns[name], values.index(value)] += weight

    def contributions(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(self._weights[rows[:, self._form, None], self._columns, rows])

    def score(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(self.contributions(rows).sum(axis=1))


@cache
def priors(architecture: str) -> Table:
    return Table(features_of(architecture), dict.fromkeys(FORMS, (PRIORS,)))


@cache
def rules() -> Table:
    """Hard constraints, then salience for pronouns, speakers for *I* and *you*, and matching for nouns."""
    return Table(features_of("rules"), {f: (_CONSTRAINTS, PRIORS, _BY_FORM.get(f, _NOUNS)) for f in FORMS})
