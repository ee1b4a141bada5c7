"""Run gradient-boosted trees over coded features, with NumPy alone.

A tree has at most 32 leaves, one a bit. Each value of each feature rules some leaves out, so the leaf that a
row reaches is the bit that is left after joining the masks of all its values.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from anaphora.classic._coding import Feature

LEAVES = 32
_BLOCK = 32  # rows whose masks fit the processor's cache
_ALL = np.uint32(2**LEAVES - 1)
_SPLITS = ("feature", "goes_left", "left", "right")


class Forest:
    """Trees as arrays, with a row for each tree.

    A split has a `feature`, the set of its codes that `goes_left`, and the sets of leaves on its `left` and
    `right`, all as bits; unused splits have no leaves. Each leaf has a `value` and a `count` of examples.
    """

    def __init__(self, arrays: Mapping[str, np.ndarray], features: Sequence[Feature]) -> None:
        self.arrays = {name: arrays[name] for name in (*_SPLITS, "value", "count")}
        self.features = features
        trees = len(arrays["value"])
        for name, array in self.arrays.items():
            if array.shape != (trees, LEAVES - (name in _SPLITS)):
                raise ValueError(f"{name} has the shape {array.shape}")
        if arrays["feature"].max(initial=0) >= len(features) or not np.isfinite(arrays["value"]).all():
            raise ValueError("the trees are damaged")
        self._offsets = np.cumsum([0, *(len(feature.values) for feature in features)])[:-1]
        self._first_leaves = np.arange(trees) * LEAVES
        self._masks = np.concatenate([self._masks_of(number) for number in range(len(features))])

    def __add__(self, other: Forest) -> Forest:
        arrays = {name: np.concatenate([own, other.arrays[name]]) for name, own in self.arrays.items()}
        return Forest(arrays, self.features)

    def score(self, rows: np.ndarray) -> np.ndarray:
        """The sum of the trees for each row of codes."""
        values, scores = self.arrays["value"].ravel(), np.empty(len(rows))
        for start in range(0, len(rows), _BLOCK):
            scores[start : start + _BLOCK] = values[self._leaves(rows[start : start + _BLOCK])].sum(axis=1)
        return scores

    def contributions(self, rows: np.ndarray) -> np.ndarray:
        """Each feature's part in each row's score. What is left of the score is the trees' mean.

        A split is credited with the change that it makes to the expected value of its tree.
        """
        return np.asarray(self._credits[self._leaves(rows)].sum(axis=1))

    def _leaves(self, rows: np.ndarray) -> np.ndarray:
        reached = np.bitwise_and.reduce(self._masks[rows.T + self._offsets[:, None]], axis=0)
        return np.asarray(np.bitwise_count(~reached & (reached - np.uint32(1))) + self._first_leaves)

    def _masks_of(self, number: int) -> np.ndarray:
        """For each value of a feature, the leaves of each tree that it can reach."""
        arrays, codes = self.arrays, np.arange(len(self.features[number].values), dtype=np.uint64)
        splits = np.nonzero((arrays["feature"] == number) & (arrays["left"] > 0))
        is_left = (arrays["goes_left"][splits][:, None] >> codes) & np.uint64(1)
        barred = np.where(is_left, arrays["right"][splits][:, None], arrays["left"][splits][:, None])
        masks = np.full((len(arrays["value"]), len(codes)), _ALL)
        np.bitwise_and.at(masks, splits[0], ~barred)
        return np.ascontiguousarray(masks.T)

    @cached_property
    def _credits(self) -> np.ndarray:
        arrays = self.arrays
        left, right = ((arrays[side][..., None] >> np.arange(LEAVES)) & 1 for side in ("left", "right"))
        counts, values = arrays["count"][:, None].astype(float), arrays["value"][:, None]

        def mean(leaves: np.ndarray) -> np.ndarray:
            weights = leaves * counts
            return np.asarray(
                (weights * values).sum(2, keepdims=True) / weights.sum(2, keepdims=True).clip(1)
            )

        before = mean(left | right)
        changes = left * (mean(left) - before) + right * (mean(right) - before)  # [tree, split, leaf]
        owners = np.eye(len(self.features), dtype=np.float32)[arrays["feature"]]
        credits = changes.transpose(0, 2, 1).astype(np.float32) @ owners
        return np.asarray(credits.reshape(-1, len(self.features)))
