"""List the spans that could be mentions, and choose among them."""

from __future__ import annotations

import numpy as np

from anaphora.neural._layout import Window


def all_spans(window: Window, longest: int) -> tuple[np.ndarray, np.ndarray]:
    """The first and last token of every span of up to `longest` tokens inside a sentence."""
    places = np.arange(len(window.tokens))
    counts = np.minimum(window.borders[window.segment_of + 1] - places, longest)
    counts[(window.tokens["label"] == 1) | (places < window.context)] = 0
    firsts = np.repeat(places, counts)
    return firsts, firsts + np.arange(len(firsts)) - np.repeat(counts.cumsum() - counts, counts)


def likely_spans(firsts: np.ndarray, lasts: np.ndarray, scores: np.ndarray, least: float) -> list[int]:
    """The numbers of the spans that score above `least` and cross no better one."""
    above = np.flatnonzero(scores > least)
    above = above[np.argsort(-scores[above], kind="stable")]
    first, last = firsts[above], lasts[above]
    crosses = (first[:, None] < first) & (first <= last[:, None]) & (last[:, None] < last)
    crosses |= crosses.T
    kept = np.ones(len(above), bool)
    for rank in np.flatnonzero(crosses.any(axis=1)):
        kept[rank] = not (crosses[rank, :rank] & kept[:rank]).any()
    return list(above[kept].tolist())


def logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))
