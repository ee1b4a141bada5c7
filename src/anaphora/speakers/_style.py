"""How like each candidate's other turns a turn's words are: dialect, pet phrases and topics."""

from __future__ import annotations

import numpy as np

from anaphora.speakers._page import Page
from anaphora.speakers._turns import Turn

_LEAST_USES = 3
_SMOOTHING = 2.0


def likeness(page: Page, turns: list[Turn], candidates: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Naive Bayes log-odds `[turn, candidate]`, from the `chances` of who speaks the other turns.

    A turn's words are not independent, so their sum is divided by the root of their number.
    """
    numbers: dict[str, int] = {}
    uses = [
        (number, numbers.setdefault(text, len(numbers)))
        for number, turn in enumerate(turns)
        for text in dict.fromkeys(page.tree.lower(word) for span in turn.quotations for word in range(*span))
    ]
    turn, word = np.array(uses).T
    counts = np.bincount(word)[word]
    turn, word, counts = (each[counts >= _LEAST_USES] for each in (turn, word, counts))
    person, own, lengths = candidates[turn] + 1, chances[turn], np.bincount(turn, minlength=len(turns))
    keys = np.unique(person * len(numbers) + word[:, None], return_inverse=True)[1]
    said = np.bincount(keys.ravel(), own.ravel())[keys] - own
    spoken = np.bincount(person.ravel(), own.ravel())[person] - own * lengths[turn, None]
    expected = spoken * ((counts - 1) / (len(word) - lengths[turn]))[:, None]
    odds = np.zeros(candidates.shape)
    np.add.at(odds, turn, np.log((said + _SMOOTHING) / (expected + _SMOOTHING)))
    return odds / np.sqrt(lengths + 1)[:, None]
