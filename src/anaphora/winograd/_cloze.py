"""Turn a choice between phrases into one masked word, so that a single pass scores all of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

Subwords = Callable[[str], Sequence[int]]


@dataclass(frozen=True, slots=True)
class Cloze:
    """Subword ids with the mask at `ids[place]`, and for each candidate the subwords that stand for it."""

    ids: list[int]
    place: int
    targets: list[list[int]]


def cloze(before: str, after: str, candidates: Sequence[str], subwords: Subwords, mask: int) -> Cloze:
    """Mask what lies between `before` and `after`.

    A candidate is represented by the subwords that no other has: of *the red car* and *the blue car*,
    by *red* and *blue*.
    """

    def encode(text: str, *, joined: bool = False) -> list[int]:
        pieces = [word if joined and not n else f" {word}" for n, word in enumerate(text.split())]
        return [each for piece in pieces for each in subwords(piece)]

    spelt = [dict.fromkeys(encode(candidate)) for candidate in candidates]
    targets = [
        [each for each in own if sum(each in other for other in spelt) == 1] or list(own) for own in spelt
    ]
    opening = encode(before)
    return Cloze([*opening, mask, *encode(after, joined=not after[:1].isspace())], len(opening), targets)
