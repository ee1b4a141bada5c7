"""Fit trees and regressions, and turn them into the arrays that run without these libraries."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from anaphora.classic import LEAVES, MAX_VALUES, Feature, Forest, Linear

Loss = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
"""From the rows' scores to the first and second derivatives of their loss."""

_RAREST_CUE = 2
_LEAST_WEIGHT = 0.15
_REGULARISATION = 0.5


@dataclass(frozen=True)
class Boosting:
    trees: int
    seed: int
    threads: int | None


def logistic(targets: np.ndarray) -> Loss:
    def derivatives(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chances = 1 / (1 + np.exp(-scores))
        return chances - targets, chances * (1 - chances)

    return derivatives


def ranking(targets: np.ndarray, sizes: np.ndarray) -> Loss:
    """A softmax over each run of rows and a dummy that scores 0, to any of the `targets` or to the dummy."""
    starts = np.cumsum(sizes) - sizes

    def derivatives(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        odds = np.exp(scores.clip(-30, 30))
        chances = odds / np.repeat(1 + np.add.reduceat(odds, starts), sizes)
        odds *= targets
        shares = odds / np.repeat(np.add.reduceat(odds, starts).clip(1e-30), sizes)
        return chances - shares, chances * (1 - chances)

    return derivatives


def fit_forest(
    rows: np.ndarray,
    features: Sequence[Feature],
    loss: Loss,
    boosting: Boosting,
    start: Forest | None = None,
    fixed: np.ndarray | float = 0.0,
) -> Forest:
    """Trees that are added to those of `start`. `fixed` is a further score that the model will add."""
    before = fixed + (start.score(rows) if start else 0.0)
    settings = {
        "objective": lambda scores, _: loss(scores + before),
        "num_leaves": LEAVES,
        "learning_rate": min(0.15, 24 / boosting.trees),
        "min_data_in_leaf": min(40, max(2, len(rows) // 200)),
        "min_sum_hessian_in_leaf": min(1.0, len(rows) / 5000),
        "min_data_per_group": min(100, max(2, len(rows) // 200)),
        "lambda_l2": 10.0,
        "max_delta_step": 5.0,
        "feature_fraction": 0.4,
        "min_data_in_bin": 1,
        "feature_pre_filter": False,
        "use_missing": False,
        "deterministic": True,
        "force_col_wise": True,
        "seed": boosting.seed,
        "num_threads": boosting.threads or 0,
        "verbosity": -1,
    }
    trees = []
    if len(rows) and (rows != rows[0]).any():
        unordered = [column for column, feature in enumerate(features) if not feature.ordered]
        data = lightgbm.Dataset(rows, np.zeros(len(rows)), categorical_feature=unordered, params=settings)
        trees = lightgbm.train(settings, data, boosting.trees).dump_model()["tree_info"]
    forest = _forest([tree["tree_structure"] for tree in trees] or [{"leaf_value": 0.0}], features)
    return start + forest if start else forest


def _forest(trees: list[dict[str, Any]], features: Sequence[Feature]) -> Forest:
    kinds = {"feature": np.uint8, "goes_left": np.uint64, "left": np.uint32, "right": np.uint32}
    arrays = {name: np.zeros((len(trees), LEAVES - 1), kind) for name, kind in kinds.items()}
    arrays |= {name: np.zeros((len(trees), LEAVES), np.float32) for name in ("value", "count")}

    def store(tree: int, node: dict[str, Any]) -> int:
        """Returns the set of leaves under the node."""
        if "split_index" not in node:
            leaf = node.get("leaf_index", 0)
            arrays["value"][tree, leaf], arrays["count"][tree, leaf] = (
                node["leaf_value"],
                node.get("leaf_count", 1),
            )
            return int(1 << leaf)
        if node["decision_type"] == "==":
            codes = [int(code) for code in str(node["threshold"]).split("||")]
        else:
            codes = [code for code in range(MAX_VALUES) if code <= node["threshold"]]
        left, right = store(tree, node["left_child"]), store(tree, node["right_child"])
        values = node["split_feature"], sum(1 << code for code in codes), left, right
        for name, value in zip(kinds, values, strict=True):
            arrays[name][tree, node["split_index"]] = value
        return left | right

    for number, root in enumerate(trees):
        store(number, root)
    return Forest(arrays, features)


class CueTable:
    """Which cues each example has, without the cues that too few have."""

    def __init__(self, examples: Sequence[Sequence[str]]) -> None:
        counts = Counter(cue for cues in examples for cue in cues)
        self._cues = np.array(sorted(cue for cue, count in counts.items() if count >= _RAREST_CUE), object)
        numbers = {cue: number for number, cue in enumerate(self._cues)}
        rows = [[numbers[cue] for cue in cues if cue in numbers] for cues in examples]
        columns = np.array([number for row in rows for number in row], np.int32)
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        self._table = sparse.csr_matrix(
            (np.ones(len(columns)), columns, starts), (len(rows), len(self._cues))
        )

    def fit(self, labels: np.ndarray, outputs: int, used: np.ndarray) -> tuple[Linear, np.ndarray]:
        """A regression from the `used` examples to their labels, and its scores for all examples.

        With one output, labels are true or false. With more, they are the outputs' numbers.
        """
        weights = np.zeros((len(self._cues), outputs))
        if len(set(labels[used].tolist())) > 1:
            model = LogisticRegression(C=_REGULARISATION, fit_intercept=False, max_iter=40)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ConvergenceWarning)  # Stopping early regularises.
                model.fit(self._table[used], labels[used])
            columns = [0] if outputs == 1 else model.classes_[-len(model.coef_) :]
            weights[:, columns] = model.coef_.T
        matters = abs(weights).max(axis=1, initial=0) >= _LEAST_WEIGHT
        matters[0] = True
        weights[~matters] = 0
        return Linear(self._cues[matters].tolist(), weights[matters]), self._table @ weights
