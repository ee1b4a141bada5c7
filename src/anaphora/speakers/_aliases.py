"""The names by which people are called in speech and not in the narration: pet names, titles, the narrator's.

Such a name belongs to the person who, when it is hidden, is again and again the one spoken to, and who does
not say it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from anaphora.english import name_of
from anaphora.speakers._exchange import ADDRESSEE, SPEAKER
from anaphora.speakers._people import NARRATOR, People, Sign
from anaphora.speakers._turns import Turn

Settle = Callable[[list[Turn], np.ndarray], tuple[np.ndarray, np.ndarray]]

_LEAST_WEIGHT = 4
"""The calls that must go to a person. Half of one will do for a narrator who has no name yet."""
_AMPLE_WEIGHT = 20
"""So many are enough, even if they are under a quarter of the name's calls."""


class Alias(NamedTuple):
    person: int
    probability: float


def find_aliases(
    people: People, turns: list[Turn], settle: Settle, listed: Collection[int]
) -> dict[int, Alias]:
    """The chains that are another person's. No two that are `listed` become one."""
    seen, count = people.sightings, len(people.chains)
    calls, told = (
        np.bincount(seen["person"][np.isin(seen["sign"], signs)], minlength=count)
        for signs in ([Sign.CALLED], [Sign.TAGGED, Sign.ACTS])
    )
    is_nameless = bool(people.narrating) and not calls[NARRATOR]
    is_suspect = (calls > told) & (calls >= (1 if is_nameless else _LEAST_WEIGHT))
    is_suspect[NARRATOR] = False
    if not is_suspect.any():
        return {}
    shown = [replace(turn, called=[m for m in turn.called if not is_suspect[people.of(m)]]) for turn in turns]
    candidates, roles = settle(shown, seen[~is_suspect[seen["person"]]])
    starts = np.array([turn.first for turn in turns])
    # A listed name that is merely linked to the narrator's *I*, and never called, is no obstacle.
    taken = {people.numbers[chain] for chain in listed} - (
        {NARRATOR} if calls[NARRATOR] < _LEAST_WEIGHT else set()
    )
    aliases = {}
    for suspect in sorted(np.flatnonzero(is_suspect).tolist(), key=lambda person: -calls[person]):
        own = seen[(seen["person"] == suspect) & (seen["sign"] == Sign.CALLED)]
        rows = starts.searchsorted(own["word"], "right") - 1
        she, others = people.feminine[suspect], candidates[rows]
        agree = she * people.feminine[others] + (1 - she) * (1 - people.feminine[others])
        agree[others == NARRATOR] = agree.max()  # The narration gives its teller no gender.
        chances = roles[rows, :, ADDRESSEE] * agree * (others >= 0)
        heard, said = (
            np.bincount(others.clip(0).ravel(), each.ravel(), count)
            for each in (chances / chances.sum(1, keepdims=True), roles[rows, :, SPEAKER])
        )
        weights = (heard - said) * (people.is_named & ~is_suspect)
        second, person = np.argsort(weights)[-2:].tolist()
        least = 0.5 if person == NARRATOR and is_nameless and not told[suspect] else _LEAST_WEIGHT
        is_clear = weights[person] > max(least, 2 * weights[second], min(calls[suspect] / 4, _AMPLE_WEIGHT))
        are_two = {suspect, person} <= taken or (is_clear and _surnames_differ(people, suspect, person))
        if is_clear and not are_two and (chain := people.chains[suspect]) is not None:
            aliases[chain] = Alias(person, round(float(1 - 0.5 / (1 + weights[person])), 3))
            is_nameless &= person != NARRATOR
            taken |= {person} if suspect in taken else set()
    return aliases


def _surnames_differ(people: People, *pair: int) -> bool:
    """Whether each has a full name or one with a title, and those have nothing in common."""
    page = people.page
    names = [
        filter(
            None, (name_of(page.doc, m) for m in page.mentions if people.of(m) == person and page.is_name(m))
        )
        for person in pair
    ]
    one, other = ({name.parts[-1] for name in own if name.title or len(name.parts) > 1} for own in names)
    return bool(one and other and one.isdisjoint(other))
