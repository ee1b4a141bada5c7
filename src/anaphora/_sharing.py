"""One object for equal values. A book has a million words and numbers, and few that differ."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar, cast

Value = TypeVar("Value", str, int, float)

# `sys.intern` takes only strings, and in Python 3.12 keeps them for ever.
shared = cast("Callable[[Value], Value]", lru_cache(1 << 14, typed=True)(lambda value: value))
"""The value, or an equal one that was seen lately."""
