"""Keep one span of each head word.

Spans are scored one by one, so *the mill* and *the mill by the weir* may both pass, though only one of them
can be a mention. A coordination is the exception: it shares its head with its first conjunct.

Corpora mark *Ana and Ben* only where something refers back to it, which its own words cannot show. So a
coordination needs little score to be a candidate. It still needs a link, or a high score, to be reported.
"""

from __future__ import annotations

import numpy as np

from anaphora.decoding import logit
from anaphora.neural._spans import Spans

_SAFE = logit(0.9)
"""A span that scores above this stays: it is then likelier that the tree is wrong."""

_LEAST_COORDINATION = logit(0.05)


class Phrases:
    """A window's trees: each token's parent, whether it is a later conjunct, and whether a function word."""

    def __init__(self, parents: np.ndarray, is_conjunct: np.ndarray, is_minor: np.ndarray) -> None:
        self.conjuncts = is_conjunct.cumsum()
        self._parents, self._is_conjunct = parents.tolist(), is_conjunct.tolist()
        self._is_minor = is_minor.tolist()

    def tops(self, first: int, last: int) -> list[int]:
        inside, parents = range(first, last + 1), self._parents
        return [token for token in inside if parents[token] not in inside or parents[token] == token]

    def key(self, first: int, last: int) -> tuple[int, bool]:
        """A span's head, and whether it is a coordination."""
        if first == last:
            return first, False
        head = min(self.tops(first, last), key=self._is_minor.__getitem__, default=first)
        return head, any(self._is_conjunct[n] and self._parents[n] == head for n in range(first, last + 1))


def without_rivals(chosen: list[int], every: Spans, phrases: Phrases) -> list[int]:
    """Those of the `chosen` spans, which come best first, that have no better span of the same head.

    The best span of each coordination is among the result, chosen or not.
    """
    firsts, lasts, scores, _ = every
    is_weak = scores > _LEAST_COORDINATION
    is_weak[chosen] = False
    (weak,) = is_weak.nonzero()
    weak = weak[phrases.conjuncts[lasts[weak]] > phrases.conjuncts[firsts[weak]]]
    numbers = chosen + weak[np.argsort(-scores[weak], kind="stable")].tolist()
    spans = zip(numbers, *(column[numbers].tolist() for column in (firsts, lasts, scores)), strict=True)
    kept: dict[int, tuple[int, int]] = {}
    taken = set()
    for rank, (number, first, last, score) in enumerate(spans):
        key = phrases.key(first, last)
        if key in taken and score <= _SAFE:
            continue
        # A weak one must be a whole phrase whose first conjunct is a mention.
        if rank >= len(chosen) and (
            not (key[1] and len(phrases.tops(first, last)) == 1 and (key[0], False) in taken)
            or any(a < first <= b < last or first < a <= last < b for a, b in kept.values())
        ):
            continue
        kept[number] = first, last
        taken.add(key)
    return list(kept)
