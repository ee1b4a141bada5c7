"""Subword ids that stand for the mean of two subwords' embeddings."""

from __future__ import annotations

from typing import Any

_BITS = 24


def blend(one: int, other: int) -> int:
    return one + (other << _BITS)


def halves(ids: Any) -> tuple[Any, Any]:
    """The two subwords of each id in an array of NumPy or PyTorch. A plain subword is both of its halves."""
    one, other = ids & ((1 << _BITS) - 1), ids >> _BITS
    return one, other + one * (other == 0)
