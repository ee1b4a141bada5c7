"""How far scores can be trusted: both methods resample whole documents, as mentions are not independent."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from anaphora.errors import InputError
from anaphora.metrics._scores import METRICS, BlancRule, Scores, from_counts

Array = NDArray[np.float64]

F1_NAMES = ("conll_f1", *METRICS)
MAX_SAMPLES = 1_000_000


class Interval(NamedTuple):
    """A confidence interval."""

    low: float
    high: float


class Difference(NamedTuple):
    """The first system's F1 minus the second's, its confidence interval and its two-sided p-value."""

    difference: float
    low: float
    high: float
    p_value: float


def confidence_intervals(
    scores: Scores, *, level: float = 0.95, samples: int = 10_000, seed: int = 0
) -> dict[str, Interval]:
    """Percentile bootstrap intervals for `conll_f1` and for each metric's F1, by name."""
    _check(scores, level, samples, seed)
    return dict(zip(F1_NAMES, _intervals(_bootstrap(scores, samples, seed), level), strict=True))


def compare(
    first: Scores, second: Scores, *, level: float = 0.95, samples: int = 10_000, seed: int = 0
) -> dict[str, Difference]:
    """Test two systems, scored against one key, for a difference in `conll_f1` and each metric's F1.

    The p-value is that of a paired randomisation test: how often swapping the systems' outputs for some
    documents gives a difference as large. Every swap is tried if there are no more than `samples` of them.
    Otherwise the least p-value is `1 / (samples + 1)`, which is only a bound. The interval is from a paired
    bootstrap.
    """
    _check(first, level, samples, seed)
    if [_key_of(doc) for doc in first.documents] != [_key_of(doc) for doc in second.documents]:
        raise InputError("the two systems must be scored against the same key with the same options")
    ours, theirs, rule = _counts(first), _counts(second), first.blanc_rule
    observed = _f1s([first.counts], rule)[0] - _f1s([second.counts], rule)[0]
    exact = 2 ** len(ours) <= samples
    generator = np.random.default_rng(seed)
    swaps: Iterable[ArrayLike] = (
        product((0, 1), repeat=len(ours))
        if exact
        else (generator.integers(2, size=len(ours)) for _ in range(samples))
    )
    gap = theirs - ours
    moved = np.array([np.asarray(swap) @ gap for swap in swaps])
    shuffled = _f1s(ours.sum(0) + moved, rule) - _f1s(theirs.sum(0) - moved, rule)
    as_large = (abs(shuffled) >= abs(observed) - 1e-12).sum(0)
    p_values = as_large / len(moved) if exact else (as_large + 1) / (samples + 1)
    # One seed draws the same documents for both systems.
    intervals = _intervals(_bootstrap(first, samples, seed) - _bootstrap(second, samples, seed), level)
    return {
        name: Difference(float(difference), *interval, float(p_value))
        for name, difference, interval, p_value in zip(F1_NAMES, observed, intervals, p_values, strict=True)
    }


def _check(scores: Scores, level: float, samples: int, seed: int) -> None:
    if len(scores.documents) < 2:
        raise InputError("intervals and significance tests resample documents, so they need two or more")
    if not 0 < level < 1:
        raise InputError(f"the confidence level is {level}; it must lie between 0 and 1, such as 0.95")
    if not 1 <= samples <= MAX_SAMPLES:
        raise InputError(f"the number of samples is {samples:,}; it must be from 1 to {MAX_SAMPLES:,}")
    if seed < 0:
        raise InputError(f"the seed is {seed}; it must not be negative")


def _key_of(document: Scores) -> tuple[float, ...]:
    """The denominators of recall, which depend on the key alone."""
    return document.counts[1::4]


def _counts(scores: Scores) -> Array:
    return np.array([document.counts for document in scores.documents], dtype=float)


def _f1s(totals: ArrayLike, rule: BlancRule) -> Array:
    """For each row of counts, the F1 scores in the order of `F1_NAMES`."""
    rows = (from_counts(row.tolist(), rule) for row in np.asarray(totals))
    return np.array([[row.conll_f1, *(getattr(row, name).f1 for name in METRICS)] for row in rows])


def _bootstrap(scores: Scores, samples: int, seed: int) -> Array:
    counts, generator = _counts(scores), np.random.default_rng(seed)
    size = len(counts)
    drawn = (np.bincount(generator.integers(size, size=size), minlength=size) for _ in range(samples))
    return _f1s([times @ counts for times in drawn], scores.blanc_rule)


def _intervals(f1s: Array, level: float) -> list[Interval]:
    bounds = np.quantile(f1s, [(1 - level) / 2, (1 + level) / 2], axis=0)
    return [Interval(low, high) for low, high in bounds.T.tolist()]
