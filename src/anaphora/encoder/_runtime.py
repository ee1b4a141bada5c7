"""Run a built encoder."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from anaphora.encoder._blends import halves
from anaphora.encoder._spec import EMBEDDINGS, GRAPH, MANIFEST, TOKENIZER
from anaphora.errors import InputError, ModelError

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
_PROBE = "The keeper wound her lamp at dusk , and it shone for 9 hours .".split()


@cache
def import_onnxruntime() -> ModuleType:
    """Import ONNX Runtime with its usage reports to Microsoft off, unless the user has chosen."""
    chosen = "ORT_DISABLE_TELEMETRY" in os.environ
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        import onnxruntime
    finally:
        if not chosen:
            del os.environ["ORT_DISABLE_TELEMETRY"]
    return onnxruntime


def check_device(device: str) -> None:
    if device not in _PROVIDERS:
        raise InputError(f"device must be {' or '.join(_PROVIDERS)}, not {device!r}")
    if device != "cpu" and _PROVIDERS[device] not in import_onnxruntime().get_available_providers():
        raise ModelError(
            "the device cuda needs ONNX Runtime's GPU build: "
            "pip uninstall onnxruntime && pip install onnxruntime-gpu"
        )


def open_session(graph: Path | bytes, threads: int | None, device: str = "cpu") -> Any:
    """An ONNX Runtime session. `threads=None` uses every core that the process may."""
    onnxruntime = import_onnxruntime()
    options = onnxruntime.SessionOptions()
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 0
    # Past eight threads, a window is too small to share out.
    options.intra_op_num_threads = threads or min(usable, 8)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # every window has another length
    options.log_severity_level = 3
    source = graph if isinstance(graph, bytes) else str(graph)
    # The fused add-and-normalise kernel is four times slower than the two that it replaces.
    return onnxruntime.InferenceSession(
        source, options, providers=[_PROVIDERS[device]], disabled_optimizers=["SkipLayerNormFusion"]
    )


class Encoder:
    """Turns the words of one window into vectors. Safe to share between threads."""

    def __init__(self, folder: Path, threads: int | None = None, device: str = "cpu") -> None:
        try:
            manifest = json.loads((folder / MANIFEST).read_text("utf-8"))
            self.width: int = manifest["width"]
            self.capacity: int = manifest["positions"] - 2
            self._first, self._last = manifest["first_id"], manifest["last_id"]
            self._embeddings = np.load(folder / EMBEDDINGS, mmap_mode="r")
            self._session = open_session(folder / GRAPH, threads, device)
            tokenizer: Any = Tokenizer.from_file(str(folder / TOKENIZER))
        except Exception as error:  # ONNX Runtime and tokenizers raise bare Exceptions
            cause = " ".join(str(error).split())
            raise ModelError(
                f"{folder}: the built encoder is damaged ({cause}); delete this folder to build it again"
            ) from error
        # ONNX Runtime falls back to the CPU without a word.
        if _PROVIDERS[device] not in self._session.get_providers():
            raise ModelError(
                "ONNX Runtime could not start CUDA; check the driver, and CUDA's and cuDNN's libraries"
            )
        # From version 1 on, a tokenizer is compiled before use.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        self.subwords = lru_cache(maxsize=50_000)(self._subwords)

    def _subwords(self, piece: str) -> tuple[int, ...]:
        """The subword ids of a word, given with its leading space if it has one. Never empty."""
        ids = self._tokenizer.encode(piece.encode("utf-8", "replace").decode(), add_special_tokens=False).ids
        return tuple(ids) or self._subwords("?")

    def outputs(self, words: Sequence[Sequence[int]]) -> list[np.ndarray]:
        """Run the graph on one window of words, each given as subword ids.

        A window runs alone. Dynamic quantisation takes its range from the whole input, so a batch would
        make one text's result depend on the others.
        """
        ids = np.array([self._first, *(subword for word in words for subword in word), self._last], np.int64)
        one, other = halves(ids)
        embeddings, blended = self._embeddings[one].astype(np.float32), one != other
        embeddings[blended] = (embeddings[blended] + self._embeddings[other[blended]]) / 2
        inputs = {"embeddings": embeddings[None], "positions": np.arange(len(ids), dtype=np.int64)}
        return list(self._session.run(None, inputs))

    def __call__(self, words: Sequence[Sequence[int]]) -> np.ndarray:
        """For each word, the mean of its first and last subword's state."""
        states = self.outputs(words)[0][0]
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        last = np.cumsum(lengths)
        vectors: np.ndarray = (states[last - lengths + 1] + states[last]) * np.float32(0.5)
        return vectors

    def probe(self) -> np.ndarray:
        """A few numbers of the output for a fixed sentence, by which a wrong build is recognised."""
        return self([self.subwords(f" {word}") for word in _PROBE])[:, :4].ravel()
