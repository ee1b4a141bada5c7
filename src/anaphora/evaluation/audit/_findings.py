"""The audit's results and their 95% confidence intervals."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.float64]
Kind = Literal["share", "difference", "ratio"]

_SAMPLES = 2000
_Z = 1.96


@dataclass(frozen=True, slots=True)
class Finding:
    """One figure with its 95% interval, and the `count` of pronouns or pairs that it rests on.

    A share, and a difference of shares, is on the scale from 0 to 1. What cannot be estimated is None.
    """

    section: str
    name: str
    kind: Kind
    value: float | None
    low: float | None
    high: float | None
    count: int

    def written(self, number: float | None) -> str:
        """The value or a bound as people read it: in percent, in signed points or as a ratio."""
        if number is None:
            return "-"
        if self.kind == "ratio":
            return f"{number:.3f}"
        return f"{100 * number:+.1f}" if self.kind == "difference" else f"{100 * number:.1f}"

    @property
    def interval(self) -> str:
        return "-" if self.low is None else f"{self.written(self.low)} to {self.written(self.high)}"


def estimate(
    units: Sequence[Sequence[float]], statistic: Callable[[Counts], float]
) -> tuple[float | None, float | None, float | None]:
    """A statistic of the column sums of `units`, with its bootstrap interval. Rows are drawn whole."""
    if not units:
        return None, None, None
    counts = np.array(units, dtype=np.float64)
    # Drawing how often each distinct row occurs costs the same for any number of rows.
    rows, frequencies = np.unique(counts, axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(counts), frequencies / len(counts), _SAMPLES)
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(statistic(counts.sum(0)))
        samples = np.array([statistic(sums) for sums in draws @ rows])
    samples = samples[np.isfinite(samples)]
    if not np.isfinite(value):
        return None, None, None
    if len(units) < 2 or len(samples) < 0.975 * _SAMPLES:
        return value, None, None
    low, high = np.quantile(samples, [0.025, 0.975])
    return value, float(low), float(high)


def share(section: str, name: str, units: Sequence[tuple[int, int]]) -> Finding:
    """A rate, from the hits and trials of independent units.

    The bootstrap is too sure of itself near 0 and 1, so its interval is widened to hold Wilson's.
    """
    trials = sum(count for _, count in units)
    value, low, high = estimate(units, lambda sums: sums[0] / sums[1])
    if value is None:
        return Finding(section, name, "share", None, None, None, trials)
    middle = (value * trials + _Z**2 / 2) / (trials + _Z**2)
    reach = _Z * sqrt(trials * value * (1 - value) + _Z**2 / 4) / (trials + _Z**2)
    low = max(0.0, min(middle - reach, value if low is None else low))
    high = min(1.0, max(middle + reach, value if high is None else high))
    return Finding(section, name, "share", value, low, high, trials)


def difference(section: str, name: str, units: Sequence[tuple[int, int, int]]) -> Finding:
    """One rate minus another on the same items, from each unit's two numbers of hits and its trials."""
    bounds = estimate(units, lambda sums: (sums[0] - sums[1]) / sums[2])
    return Finding(section, name, "difference", *bounds, sum(unit[2] for unit in units))
