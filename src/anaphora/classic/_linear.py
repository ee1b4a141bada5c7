"""Run a logistic regression over word features, which have too many values for trees."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Mapping, Sequence

import numpy as np


class Linear:
    """`weights` has a row for each of the `cues`, and a column for each output."""

    def __init__(self, cues: Sequence[str], weights: np.ndarray) -> None:
        if weights.ndim != 2 or len(weights) != len(cues) or not np.isfinite(weights).all():
            raise ValueError("the word weights are damaged")
        self._rows = {cue: row for row, cue in enumerate(cues)}
        self._weights = weights.astype(np.float16).astype(np.float32)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Linear:
        text = zlib.decompress(arrays["cues"].tobytes()).decode("utf-8", "surrogatepass")
        return cls(text.split("\n"), arrays["weights"])

    @property
    def arrays(self) -> dict[str, np.ndarray]:
        text = zlib.compress("\n".join(self._rows).encode("utf-8", "surrogatepass"))
        return {"cues": np.frombuffer(text, np.uint8), "weights": self._weights.astype(np.float16)}

    @property
    def outputs(self) -> int:
        return int(self._weights.shape[1])

    def __call__(self, cues: Iterable[str]) -> np.ndarray:
        """The log-odds of each output, given the cues that are present."""
        rows = self._rows
        return np.asarray(self._weights[[rows[cue] for cue in cues if cue in rows]].sum(axis=0))
