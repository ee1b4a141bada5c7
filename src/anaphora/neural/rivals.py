"""Keep one span of each head word.

Spans are scored one by one, so *the mill* and *the mill by the weir* may both pass, though only one of them
can be a mention. A coordination is the exception: it shares its head with its first conjunct.
"""

from __future__ import annotations

import numpy as np

from anaphora.neural.spans import logit

_SAFE = logit(0.9)
"""A span that scores above this stays: it is then likelier that the tree is wrong."""


def without_rivals(
    chosen: list[int],
    firsts: np.ndarray,
    lasts: np.ndarray,
    scores: np.ndarray,
    tree: tuple[np.ndarray, np.ndarray, np.ndarray],
) -> list[int]:
    """Those of the `chosen` spans, which come best first, that have no better span of the same head.

    `tree` has each token's parent, whether it is a later conjunct, and whether it is a function word.
    """
    parents, is_conjunct, is_minor = (column.tolist() for column in tree)
    kept, taken = [], set()
    spans = zip(chosen, firsts[chosen].tolist(), lasts[chosen].tolist(), scores[chosen].tolist(), strict=True)
    for number, first, last, score in spans:
        key = first, False
        if first < last:
            inside = range(first, last + 1)
            tops = [token for token in inside if parents[token] not in inside or parents[token] == token]
            head = min(tops, key=is_minor.__getitem__, default=first)
            key = head, any(is_conjunct[token] and parents[token] == head for token in inside)
        if key not in taken or score > _SAFE:
            kept.append(number)
            taken.add(key)
    return kept
