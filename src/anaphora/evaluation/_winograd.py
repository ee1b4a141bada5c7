"""Score the Winograd solver: by item, by pair of twins, and with each of its parts alone and left out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from anaphora.evaluation.audit import share
from anaphora.winograd import Item, Solution, twins

_TIE = 1e-9


def margins(items: Sequence[Item], solutions: Sequence[Solution]) -> dict[str, np.ndarray]:
    """For each part, by how much it puts each item's right candidate ahead of the wrong one."""
    signs = np.array([1 - 2 * item.answer for item in items])
    return {
        part: signs * np.array([each.evidence[part][0] - each.evidence[part][1] for each in solutions])
        for part in solutions[0].evidence
    }


def score_winograd(items: Sequence[Item], solutions: Sequence[Solution]) -> dict[str, Any]:
    """Shares from 0 to 1, with 95% intervals. Twins are drawn together, as they are not independent.

    A part `speaks` on the items where it prefers a candidate, and is `right` on that share of them.
    `without` is the accuracy of the other parts' sum, with a tie as half right.
    """
    right = [solution.index == item.answer for item, solution in zip(items, solutions, strict=True)]
    groups = [(sum(right[number] for number in group), len(group)) for group in twins(items)]
    pairs = [(int(hits == 2), 1) for hits, size in groups if size == 2]
    by_part = margins(items, solutions)
    parts = {}
    for name, own in by_part.items():
        speaks, rest = np.abs(own) > _TIE, sum(by_part.values()) - own
        parts[name] = {
            "speaks": int(speaks.sum()),
            "right": float(np.mean(own[speaks] > 0)) if speaks.any() else None,
            "without": float(np.mean((rest > _TIE) + 0.5 * (np.abs(rest) <= _TIE))),
        }
    return {
        "accuracy": _rate(groups),
        "twins": _rate(pairs),
        "confidence": float(np.mean([max(solution.probabilities) for solution in solutions])),
        "parts": parts,
    }


def _rate(units: list[tuple[int, int]]) -> dict[str, Any]:
    found = share("", "", units)
    return {"value": found.value, "low": found.low, "high": found.high, "count": found.count}
