"""A loaded model: the base encoder and our ONNX graphs over it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from anaphora._cores import thread_count
from anaphora.decoding import DEFAULT, Wishes
from anaphora.encoder import Encoded, Encoder, check_device, open_session, prepare, verify
from anaphora.errors import ModelError
from anaphora.neural._config import ADAPTERS, BUNDLED, ModelConfig
from anaphora.neural._layout import Speller, Window
from anaphora.neural._reading import NeuralReading
from anaphora.text import ANY_LANGUAGE, AnyLanguage, WordFinder, find_words


def graph_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.onnx"


class Graph:
    """One exported network, called with the arguments of its `forward` in `training.network`."""

    def __init__(self, path: Path) -> None:
        try:
            self._session = open_session(path, 1)  # too small to gain from more threads
        except Exception as error:  # ONNX Runtime raises bare Exceptions
            raise ModelError(f"{path}: not a readable network ({' '.join(str(error).split())})") from error
        self._names = [each.name for each in self._session.get_inputs()]

    def __call__(self, **inputs: np.ndarray) -> list[np.ndarray]:
        return list(
            self._session.run(None, {name: np.ascontiguousarray(inputs[name]) for name in self._names})
        )


class NeuralModel:
    """A `decoding.Model`."""

    def __init__(self, folder: Path, config: ModelConfig, encoder: Encoder, threads: int | None) -> None:
        self.config, self.language, self.threads = config, config.language, thread_count(threads)
        offered = (name for name in config.schemes if name not in (*config.auxiliary, DEFAULT))
        self._trained = {DEFAULT: next(iter(config.schemes))} | {name: name for name in offered}
        self.policies = {name: config.policy(trained) for name, trained in self._trained.items()}
        self.encode: Callable[[Sequence[Sequence[int]]], Encoded] = encoder
        self.find_words: WordFinder = (
            AnyLanguage(encoder.pieces) if config.language == ANY_LANGUAGE else find_words
        )
        self.encoder = encoder
        self.speller = Speller(config.lexicon, encoder.subwords)
        self.words, self.syntax, self.mentions, self.rough, self.links = (
            Graph(graph_path(folder, name)) for name in ("words", "syntax", "mentions", "rough", "links")
        )
        self.attention = Graph(graph_path(folder, "attention")) if config.encoder.heads else None

    def reading(self, scheme: str, wishes: Wishes) -> NeuralReading:
        return NeuralReading(self, self._trained.get(scheme, scheme), wishes)

    def encoded(self, window: Window, twin: Encoder | None = None) -> Encoded:
        words, kept = self.speller.with_stops(window, self.encoder.capacity)
        return (twin or self.encode)(words).of(kept)


def encoder_folder(
    folder: Path, config: ModelConfig, source: Path | None, into: Path | None = None, device: str = "cpu"
) -> Path:
    """The built encoder of the model in `folder`. `source` and `into` are those of `encoder.prepare`."""
    if not config.encoder.bundled:
        return prepare(config.encoder, source, into, adapters=folder / ADAPTERS, quantise=device == "cpu")
    if device != "cpu":
        raise ModelError(
            f"{folder}: this model's encoder is too small to gain from a GPU; use the device cpu"
        )
    return folder / BUNDLED


def open_model(
    folder: Path, *, threads: int | None, encoder: Path | None, device: str = "cpu"
) -> NeuralModel:
    """Only the encoder runs on `device`: the other networks are too small to gain from a GPU."""
    check_device(device)
    config = ModelConfig.load(folder)
    verify(folder)
    built = encoder_folder(folder, config, encoder, device=device)
    return NeuralModel(folder, config, Encoder(built, threads, device), threads)
