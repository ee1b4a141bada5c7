"""List the spans that could be mentions, and choose among them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

import numpy as np

from anaphora.decoding import NONE, Wishes
from anaphora.document import Span
from anaphora.neural._layout import Window, labels

CERTAIN = 10.0
"""The mention score of a span that was given."""


class Spans(NamedTuple):
    """Spans of a window, by their first and last tokens.

    `given` has the first and end words of spans that were given, as those may reach past the window.
    """

    firsts: np.ndarray
    lasts: np.ndarray
    scores: np.ndarray
    given: np.ndarray | None = None

    def take(self, rows: np.ndarray | list[int]) -> Spans:
        given = None if self.given is None else self.given[rows]
        return Spans(self.firsts[rows], self.lasts[rows], self.scores[rows], given)

    def words(self, window: Window) -> np.ndarray:
        at = window.tokens["at"]
        return np.array([at[self.firsts], at[self.lasts] + 1]).T if self.given is None else self.given

    def pairs(self) -> list[Span]:
        return list(zip(self.firsts.tolist(), self.lasts.tolist(), strict=True))


def all_spans(window: Window, longest: int) -> tuple[np.ndarray, np.ndarray]:
    """The first and last token of every span of up to `longest` tokens inside a sentence."""
    places = np.arange(len(window.tokens))
    counts = np.minimum(window.borders[window.segment_of + 1] - places, longest)
    counts[(window.tokens["label"] == 1) | (places < window.context)] = 0
    firsts = places.repeat(counts)
    return firsts, firsts + np.arange(len(firsts)) - (counts.cumsum() - counts).repeat(counts)


def likely_spans(spans: Spans, least: float) -> list[int]:
    """The numbers of the spans that score above `least` and cross no better one."""
    firsts, lasts, scores, _ = spans
    above = np.flatnonzero(scores > least)
    above = above[np.argsort(-scores[above], kind="stable")]
    first, last = firsts[above], lasts[above]
    crosses = (first[:, None] < first) & (first <= last[:, None]) & (last[:, None] < last)
    crosses |= crosses.T
    kept = np.ones(len(above), bool)
    for rank in np.flatnonzero(crosses.any(axis=1)):
        kept[rank] = not (crosses[rank, :rank] & kept[:rank]).any()
    return list(above[kept].tolist())


def table_of(spans: Iterable[Span]) -> np.ndarray:
    return np.array(sorted(spans), np.int64).reshape(-1, 2)


def starting_in(window: Window, given: np.ndarray) -> Spans:
    """Those of some spans of words that start in the window. The model reads one up to the window's end."""
    tokens = window.tokens
    own = np.flatnonzero(tokens["word"][window.context :] != NONE) + window.context
    words = tokens["word"][own]
    mine = given[(given[:, 0] >= words[0]) & (given[:, 0] <= words[-1])] if len(own) else given[:0]
    firsts = own[np.searchsorted(words, mine[:, 0])]
    lasts = np.maximum(firsts, own[np.searchsorted(words, mine[:, 1]) - 1])
    return Spans(firsts, lasts, np.full(len(mine), CERTAIN, np.float32), mine)


def _together(window: Window, one: Spans, other: Spans) -> Spans:
    columns = [(*each[:3], each.words(window)) for each in (one, other)]
    return Spans(*map(np.concatenate, zip(*columns, strict=True)))


def as_wished(window: Window, found: Spans, wishes: Wishes, key: Callable[[int, int], Hashable]) -> Spans:
    """The spans with the user's changes. Two spans with one `key` are the same phrase."""
    if not any(wishes):
        return found
    wanted, unwanted = (starting_in(window, table_of(each)) for each in wishes)
    own = found.pairs()
    replaced = {key(*span) for span in wanted.pairs() + unwanted.pairs() if span not in own}
    kept = [
        row
        for row, span in enumerate(own)
        if span in wanted.pairs() or not (span in unwanted.pairs() or key(*span) in replaced)
    ]
    new = [row for row, span in enumerate(wanted.pairs()) if span not in own]
    return _together(window, found.take(kept), wanted.take(new))


def with_labels(window: Window, found: Spans) -> Spans:
    """The spans and the speakers' names, in text order."""
    if names := labels(window):
        more = table_of({*names} - {*found.pairs()})
        scores, words = np.full(len(more), CERTAIN, np.float32), window.tokens["word"][more] + [0, 1]
        found = _together(window, found, Spans(more[:, 0], more[:, 1], scores, words))
    return found.take(np.lexsort((-found.lasts, found.firsts)))
