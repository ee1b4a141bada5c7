"""Score one window's mentions against the earlier ones."""

from __future__ import annotations

import numpy as np

from anaphora.neural import _features as features
from anaphora.neural._entities import PAIR_LIMIT
from anaphora.neural._memory import Rows
from anaphora.neural._model import Model

Scored = tuple[list[int], list[float], list[float]]
"""The numbers of earlier mentions, and two scores of each."""


def _rank_and_pair(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return scores[..., 0], PAIR_LIMIT * np.tanh(scores[..., 1] / PAIR_LIMIT)


class Linker:
    """`memory` ends with the window's own mentions, `new`, whose vectors as anaphors are `anaphor`."""

    def __init__(
        self, model: Model, anaphor: np.ndarray, new: Rows, memory: Rows, scheme: np.ndarray
    ) -> None:
        self._model, self._anaphor, self._new, self._memory, self._scheme = (
            model,
            anaphor,
            new,
            memory,
            scheme,
        )
        self._places = np.arange(len(memory) - len(new), len(memory))
        self._rough, self._likeness = model.rough(
            anaphor=anaphor,
            antecedent=memory.antecedent,
            lexical=new.lexical,
            earlier_lexical=memory.lexical,
            features=features.rough_features(new.table, memory.table),
        )

    def antecedents(self) -> list[Scored]:
        """For every mention, its likeliest antecedents with their ranking and pair scores."""
        earlier = np.arange(len(self._memory)) < self._places[:, None]
        columns = features.best_columns(
            np.where(earlier, self._rough, -np.inf), self._model.config.antecedents
        )
        scores = self._scores(np.arange(len(self._new)), columns)
        return self._listed(columns, columns < self._places[:, None], *_rank_and_pair(scores))

    def scores_of(self, row: int, numbers: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """The ranking and pair scores of one mention with some earlier ones."""
        columns = np.searchsorted(self._memory.table["number"], numbers)
        return _rank_and_pair(self._scores(np.array([row]), columns[None])[0])

    def relatives(self, rows: list[int]) -> list[Scored]:
        """For some mentions, those just before them with their scores as anchor and as member."""
        if not rows:
            return []
        columns, exists = features.nearest_columns(self._places[rows], self._model.config.antecedents)
        scores = self._scores(np.array(rows), columns)
        return self._listed(columns, exists, scores[..., 2], scores[..., 3])

    def _scores(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        new, memory = self._new, self._memory
        return self._model.links(
            anaphor=self._anaphor[rows],
            antecedent=memory.antecedent,
            columns=columns,
            features=features.multi_hot(features.pair_features(new.table[rows], memory.table.take(columns))),
            rough=self._rough[rows[:, None], columns],
            likeness=self._likeness[rows[:, None], columns],
            mention_scores=new.score[rows, None] + memory.score[columns],
            schemes=self._scheme.repeat(len(rows)),
        )[0]

    def _listed(
        self, columns: np.ndarray, usable: np.ndarray, one: np.ndarray, other: np.ndarray
    ) -> list[Scored]:
        numbers = self._memory.table["number"][columns]
        listed: list[Scored] = list(zip(numbers.tolist(), one.tolist(), other.tolist(), strict=True))
        for row in np.flatnonzero(~usable.all(axis=1)):
            kept = usable[row]
            listed[row] = numbers[row, kept].tolist(), one[row, kept].tolist(), other[row, kept].tolist()
        return listed
