"""The bounded memory of earlier mentions, which keeps time linear in the length of a text."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np

RECENT = 320
"""How many of the latest mentions are all kept."""

OLDER = 256
"""How many older ones stand for their wordings."""


@dataclass
class Rows:
    """Mentions as the link scorer needs them: `features.MENTION` rows, their vectors, and m(j).

    `uses` counts a row and the forgotten ones of its wording.
    """

    table: np.ndarray
    antecedent: np.ndarray
    lexical: np.ndarray
    score: np.ndarray
    is_human: np.ndarray
    uses: np.ndarray

    def __len__(self) -> int:
        return len(self.table)

    def __add__(self, later: Rows) -> Rows:
        return Rows(*(np.concatenate([getattr(self, f.name), getattr(later, f.name)]) for f in fields(self)))

    def forgetting(self) -> Rows:
        """The recent rows, and of the older ones the latest of each wording that is no pronoun.

        A wording is remembered the longer the more it was used, and a name longest.
        """
        table, older = self.table, len(self) - RECENT
        if older <= OLDER:
            return self
        _, from_end, wording = np.unique(table["core"][::-1], return_index=True, return_inverse=True)
        latest = (len(self) - 1 - from_end)[wording[::-1]]
        uses = np.bincount(latest[:older], self.uses[:older], len(self))
        uses[older:] += self.uses[older:]
        rows = np.flatnonzero((uses[:older] > 0) & (table["paradigm"][:older] == 0))
        worth = np.sqrt(uses[rows]) * np.where(table["capital"][rows], 4, 1)
        age = table["number"][-1] - table["number"][rows]
        best = np.sort(rows[np.argsort(age / worth, kind="stable")[: OLDER * 3 // 4]])
        rows = np.concatenate([best, np.arange(older, len(self))])
        kept = Rows(*(getattr(self, f.name)[rows] for f in fields(self)))
        kept.uses = uses[rows]
        return kept
