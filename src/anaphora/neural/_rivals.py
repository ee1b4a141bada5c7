"""Keep one span of each head word.

Spans are scored one by one, so *the mill* and *the mill by the weir* may both pass, though only one of them
can be a mention. A coordination is the exception: it shares its head with its first conjunct.

Corpora mark *Ana and Ben* only where something refers back to it, which its own words cannot show. So a
coordination needs little score to be a candidate. It still needs a link, or a high score, to be reported.
"""

from __future__ import annotations

import numpy as np

from anaphora.neural._spans import logit

_SAFE = logit(0.9)
"""A span that scores above this stays: it is then likelier that the tree is wrong."""

_LEAST_COORDINATION = logit(0.05)


def without_rivals(
    chosen: list[int],
    firsts: np.ndarray,
    lasts: np.ndarray,
    scores: np.ndarray,
    tree: tuple[np.ndarray, np.ndarray, np.ndarray],
) -> list[int]:
    """Those of the `chosen` spans, which come best first, that have no better span of the same head.

    The best span of each coordination is among the result, chosen or not.

    `tree` has each token's parent, whether it is a later conjunct, and whether it is a function word.
    """
    parents, is_conjunct, is_minor = (column.tolist() for column in tree)
    conjuncts = tree[1].cumsum()
    weak = np.flatnonzero(scores > _LEAST_COORDINATION)
    weak = np.setdiff1d(weak[conjuncts[lasts[weak]] > conjuncts[firsts[weak]]], chosen)
    numbers = chosen + weak[np.argsort(-scores[weak], kind="stable")].tolist()
    spans = zip(numbers, *(column[numbers].tolist() for column in (firsts, lasts, scores)), strict=True)
    kept: dict[int, tuple[int, int]] = {}
    taken = set()
    for rank, (number, first, last, score) in enumerate(spans):
        key, tops = (first, False), [first]
        if first < last:
            inside = range(first, last + 1)
            tops = [token for token in inside if parents[token] not in inside or parents[token] == token]
            head = min(tops, key=is_minor.__getitem__, default=first)
            key = head, any(is_conjunct[token] and parents[token] == head for token in inside)
        if key in taken and score <= _SAFE:
            continue
        # A weak one must be a whole phrase whose first conjunct is a mention.
        if rank >= len(chosen) and (
            not (key[1] and len(tops) == 1 and (key[0], False) in taken)
            or any(a < first <= b < last or first < a <= last < b for a, b in kept.values())
        ):
            continue
        kept[number] = first, last
        taken.add(key)
    return list(kept)
