"""Score one window's mentions against the earlier ones."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from anaphora.decoding import LINK, RELATIVE, no_links
from anaphora.neural import _features as features
from anaphora.neural._memory import Rows

if TYPE_CHECKING:
    from anaphora.neural._model import NeuralModel

PAIR_LIMIT = 4.0
"""Pair logits are squashed to this size, as the decoder averages them over an entity."""


class PairScorer:
    """`anaphor` has the vectors of the window's own mentions, `new`. `memory` is `earlier` and those.

    `attention` [new, new, features] is None for a model that reads none.
    """

    def __init__(
        self,
        model: NeuralModel,
        anaphor: np.ndarray,
        attention: np.ndarray | None,
        new: Rows,
        earlier: Rows | None,
        scheme: np.ndarray,
    ) -> None:
        self._model, self._anaphor, self._new, self._scheme = model, anaphor, new, scheme
        self._attention = attention
        self.memory = memory = new if earlier is None else earlier + new
        self._places = np.arange(len(memory) - len(new), len(memory))
        self._rough, self._likeness = model.rough(
            anaphor=anaphor,
            antecedent=memory.antecedent,
            lexical=new.lexical,
            earlier_lexical=memory.lexical,
            features=features.rough_features(new.table, memory.table),
        )

    def antecedents(self) -> np.ndarray:
        """For every mention, a `LINK` to each of its likeliest antecedents."""
        most, earlier = self._model.config.antecedents, np.arange(len(self.memory)) < self._places[:, None]
        columns = features.best_columns(np.where(earlier, self._rough, -np.inf), most)
        links, scored = no_links(len(self._new), most), self.links(np.arange(len(self._new)), columns)
        usable = columns < self._places[:, None]
        for name in LINK.names or ():  # Whole records are copied far more slowly.
            np.copyto(links[name][:, : columns.shape[1]], scored[name], where=usable)
        return links

    def links(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Those of some of the window's mentions, each to some rows of the memory."""
        scores, links = self._scores(rows, columns), no_links(*columns.shape)
        links["antecedent"], links["rank"] = self.memory.table["number"][columns], scores[..., 0]
        links["pair"] = PAIR_LIMIT * np.tanh(scores[..., 1] / PAIR_LIMIT)
        return links

    def relatives(self, rows: np.ndarray) -> np.ndarray:
        """A `RELATIVE` for each of the mentions just before each of these."""
        columns, exists = features.nearest_columns(self._places[rows], self._model.config.antecedents)
        scores, found = self._scores(rows, columns), np.empty(columns.shape, RELATIVE)
        found["mention"] = self._new.table["number"][rows, None]
        found["earlier"] = self.memory.table["number"][columns]
        found["anchor"], found["member"] = scores[..., 2], scores[..., 3]
        return found[exists]

    def _scores(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        new, memory, more = self._new, self.memory, {}
        if self._attention is not None:
            own = columns - self._places[0]
            more["attention"] = self._attention[rows[:, None], own.clip(0)] * (own >= 0)[..., None]
            more["is_third"] = features.is_third(new.table)[rows]
        return self._model.links(
            anaphor=self._anaphor[rows],
            antecedent=memory.antecedent,
            columns=columns,
            features=features.multi_hot(
                features.pair_features(new.table.take(rows), memory.table.take(columns))
            ),
            rough=self._rough[rows[:, None], columns],
            likeness=self._likeness[rows[:, None], columns],
            mention_scores=new.score[rows, None] + memory.score[columns],
            schemes=self._scheme.repeat(len(rows)),
            **more,
        )[0]
