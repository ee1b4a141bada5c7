"""How like each candidate's other turns a turn's words are: dialect, pet phrases and topics."""

from __future__ import annotations

import numpy as np

from anaphora.speakers._page import Page
from anaphora.speakers._turns import Turn

_LEAST_USES = 3
_SMOOTHING = 2.0
_AT_ONCE = 5000  # uses of words, so that a book needs little more memory than a chapter


def likeness(page: Page, turns: list[Turn], candidates: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Naive Bayes log-odds `[turn, candidate]`, from the `chances` of who speaks the other turns.

    A turn's words are not independent, so their sum is divided by the root of their number.
    """
    numbers: dict[str, int] = {}
    uses = (
        (number, numbers.setdefault(text, len(numbers)))
        for number, turn in enumerate(turns)
        for text in dict.fromkeys(page.tree.lower(word) for span in turn.quotations for word in range(*span))
    )
    every_turn, every_word = np.fromiter(uses, np.dtype((np.int64, 2))).T
    counts = np.bincount(every_word)
    is_common = counts[every_word] >= _LEAST_USES
    lengths = np.bincount(every_turn[is_common], minlength=len(turns))
    people, weights = candidates + 1, chances * lengths[:, None]
    spoken = np.bincount(people.ravel(), weights.ravel())[people] - weights
    odds, parts = np.zeros(candidates.shape), 1 + len(every_word) // _AT_ONCE
    common = np.flatnonzero(is_common)
    part = every_word[common] % parts
    for own in np.split(common[part.argsort(kind="stable")], np.bincount(part).cumsum()[:-1]):
        turn, word = every_turn[own], every_word[own]
        keys = np.unique(people[turn] * len(numbers) + word[:, None], return_inverse=True)[1]
        said = np.bincount(keys.ravel(), chances[turn].ravel())[keys] - chances[turn]
        expected = spoken[turn] * ((counts[word] - 1) / (lengths.sum() - lengths[turn]))[:, None]
        np.add.at(odds, turn, np.log((said + _SMOOTHING) / (expected + _SMOOTHING)))
    return odds / np.sqrt(lengths + 1)[:, None]
