"""A loaded model: the base encoder and our ONNX graphs over it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from anaphora.encoder import Encoder, open_session
from anaphora.errors import ModelError
from anaphora.neural.config import ModelConfig
from anaphora.neural.layout import Speller


def graph_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.onnx"


class Graph:
    """One exported network, called with the arguments of its `forward` in `training.network`."""

    def __init__(self, path: Path, threads: int | None) -> None:
        try:
            self._session = open_session(path.read_bytes(), threads)
        except Exception as error:  # ONNX Runtime raises bare Exceptions
            raise ModelError(f"{path}: not a readable network ({' '.join(str(error).split())})") from error
        self._names = [each.name for each in self._session.get_inputs()]

    def __call__(self, **inputs: np.ndarray) -> list[np.ndarray]:
        return list(
            self._session.run(None, {name: np.ascontiguousarray(inputs[name]) for name in self._names})
        )


class Model:
    """Holds nothing about any text, and so is safe to share between threads."""

    def __init__(self, folder: Path, config: ModelConfig, encoder: Encoder, threads: int | None) -> None:
        self.config = config
        self.encode: Callable[[Sequence[Sequence[int]]], np.ndarray] = encoder
        self.speller = Speller(config.lexicon, encoder.subwords)
        self.words, self.syntax, self.mentions, self.rough, self.links = (
            Graph(graph_path(folder, name), threads)
            for name in ("words", "syntax", "mentions", "rough", "links")
        )
