"""Named features with few values, coded as small whole numbers."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeVar

MAX_VALUES = 64
"""A set of one feature's values is stored in 64 bits."""

_Reader = TypeVar("_Reader", bound=Callable[..., Any])


@dataclass(frozen=True, slots=True)
class Feature:
    """A feature's code is its value's place in `values`. Codes of an `ordered` one compare as numbers."""

    name: str
    meaning: str
    values: tuple[str, ...]
    ordered: bool = False


class FeatureSet:
    """Collects functions of the same arguments as features. A function's docstring is its documentation."""

    def __init__(self) -> None:
        self._features: list[Feature] = []
        self._readers: list[tuple[Callable[..., Any], Callable[[Any], int]]] = []

    def __call__(self, *arguments: Any) -> bytes:
        """The code of every feature."""
        return bytes([code(read(*arguments)) for read, code in self._readers])

    def named(self, prefix: str) -> list[Feature]:
        return [Feature(f"{prefix}.{f.name}", f.meaning, f.values, f.ordered) for f in self._features]

    def choice(self, values: Iterable[str]) -> Callable[[_Reader], _Reader]:
        """Declare a function that returns a string. Those not in `values` count as the first."""
        names = tuple(values)
        return self._declare(
            names, _Codes({name: n for n, name in enumerate(names)}).__getitem__, ordered=False
        )

    def flag(self, read: _Reader) -> _Reader:
        """Declare a function that returns a truth value."""
        return self._declare(("no", "yes"), bool, ordered=True)(read)

    def number(self, *borders: float) -> Callable[[_Reader], _Reader]:
        """Declare a function that returns a number, which is put in a range that starts at a border."""
        ranges = [_range(low, high) for low, high in pairwise((0, *borders))]
        names = (*ranges, f"{borders[-1]} or more")
        return self._declare(names, lambda value: bisect_right(borders, value), ordered=True)

    def _declare(
        self, values: Sequence[str], code: Callable[[Any], int], *, ordered: bool
    ) -> Callable[[_Reader], _Reader]:
        assert len(set(values)) == len(values) <= MAX_VALUES

        def add(read: _Reader) -> _Reader:
            name = read.__name__.strip("_").replace("_", "-")
            self._features.append(Feature(name, read.__doc__ or "", tuple(values), ordered))
            self._readers.append((read, code))
            return read

        return add


class _Codes(dict[str, int]):
    def __missing__(self, _: str) -> int:
        return 0


def _range(low: float, high: float) -> str:
    if isinstance(high, float):
        return f"{low} to {high}"
    return str(low) if high == low + 1 else f"{low} to {high - 1}"
