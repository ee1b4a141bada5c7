"""The bounded memory of earlier mentions, which keeps time linear in the length of a text."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np

from anaphora.neural._entities import Found

RECENT = 320
"""How many of the latest mentions are all kept."""

OLDER = 256
"""How many older ones stand for their entities."""


@dataclass
class Rows:
    """Mentions as the link scorer needs them: `features.MENTION` rows, their vectors, and m(j)."""

    table: np.ndarray
    antecedent: np.ndarray
    lexical: np.ndarray
    score: np.ndarray

    def __len__(self) -> int:
        return len(self.table)

    def __add__(self, later: Rows) -> Rows:
        return Rows(*(np.concatenate([getattr(self, f.name), getattr(later, f.name)]) for f in fields(self)))

    def forgetting(self, found: list[Found]) -> Rows:
        """The recent rows, and of the older ones the latest of each wording of an entity.

        An entity is remembered the longer the more it was mentioned, and its names longest.
        """
        older = len(self) - RECENT
        if older <= OLDER:
            return self
        table = self.table
        entities = [found[number].entity for number in table["number"].tolist()]
        wordings = zip([entity.id for entity in entities], table["core"].tolist(), strict=True)
        latest = np.array(sorted({wording: row for row, wording in enumerate(wordings)}.values()))
        latest = latest[latest < older]
        sizes = np.array([entities[row].size for row in latest])
        kept = table[latest]
        is_pronoun = kept["paradigm"] > 0
        worth = np.sqrt(sizes) * np.where(is_pronoun, 0.1, np.where(kept["capital"], 4, 1))
        age = table["number"][-1] - kept["number"]
        best = np.sort(latest[np.argsort(age / worth, kind="stable")[: OLDER * 3 // 4]])
        rows = np.concatenate([best, np.arange(older, len(self))])
        return Rows(*(getattr(self, f.name)[rows] for f in fields(self)))
