"""Run a built encoder."""

from __future__ import annotations

import copy
import json
import mmap
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from anaphora.encoder._blends import halves
from anaphora.encoder._session import open_session
from anaphora.encoder._spec import EMBEDDINGS, GRAPH, MANIFEST, TOKENIZER
from anaphora.encoder._sums import verify
from anaphora.errors import ModelError

_LARGE_TABLE = 50_000_000  # bytes
_PROBE = "The keeper wound her lamp at dusk , and it shone for 9 hours .".split()


def _subwords(tokenizer: Any, piece: str) -> tuple[int, ...]:
    """The subword ids of a word, given with its leading space if it has one. Never empty."""
    ids = tokenizer.encode(piece.encode("utf-8", "replace").decode(), add_special_tokens=False).ids
    return tuple(ids) or _subwords(tokenizer, "?")


class Encoded(NamedTuple):
    """One window: `states` [words, width], and each word's first subword and the one after its last.

    `heads` has the queries and the keys [subwords, heads, size] of the spec's heads, if it names any.
    """

    states: np.ndarray
    places: np.ndarray
    heads: Sequence[np.ndarray]

    def of(self, words: np.ndarray) -> Encoded:
        return Encoded(self.states[words], self.places[words], self.heads)


def places(lengths: np.ndarray) -> np.ndarray:
    """`Encoded.places` for words of so many subwords. Place 0 is the start mark."""
    ends = lengths.cumsum() + 1
    return np.array([ends - lengths, ends]).T


class Encoder:
    """Turns the words of one window into vectors. Safe to share between threads."""

    def __init__(self, folder: Path, threads: int | None = None, device: str = "cpu") -> None:
        self.device, self._graph = device, folder.absolute() / GRAPH
        advice = "copy or install it again, or if it is in the cache, delete this folder to build it again"
        try:
            verify(folder)
        except ModelError as error:
            raise ModelError(f"{error}; {advice}") from None
        try:
            manifest = json.loads((folder / MANIFEST).read_text("utf-8"))
            self.width: int = manifest["width"]
            self.capacity: int = manifest["positions"] - 2
            self._first, self._last = manifest["first_id"], manifest["last_id"]
            self._session = open_session(self._graph, threads, device)
            tokenizer: Any = Tokenizer.from_file(str(folder / TOKENIZER))
            self._embeddings = np.load(folder / EMBEDDINGS, mmap_mode="r")
        except ModelError:
            raise
        except Exception as error:  # ONNX Runtime and tokenizers raise bare Exceptions
            cause = " ".join(str(error).split())
            if device != "cpu":
                advice = f"check the GPU's driver and free memory; else {advice}"
            raise ModelError(f"{folder}: the built encoder cannot be loaded ({cause}); {advice}") from error
        # From version 1 on, a tokenizer is compiled before use.
        tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        self.subwords = lru_cache(maxsize=50_000)(partial(_subwords, tokenizer))
        self._spelling = tokenizer.id_to_token

    def on_one_thread(self) -> Encoder:
        """A twin for threads that each take whole windows, which is quicker than sharing each window out.

        It takes the place in memory of this one, which must have several threads, until that is next used.
        """
        if not self._graph.is_file():
            raise ModelError(f"{self._graph}: is no longer there; load the model again")
        self._session.release()
        twin = copy.copy(self)
        twin._session = open_session(self._graph, 1)
        return twin

    def pieces(self, text: str) -> list[str]:
        """The subwords of a text, as the vocabulary spells them."""
        return [self._spelling(each) for each in self.subwords(text)]

    def close(self) -> None:
        """Let go of the folder's files at once. Windows neither moves nor deletes what is in use."""
        del self._embeddings, self._session

    def outputs(self, words: Sequence[Sequence[int]]) -> list[np.ndarray]:
        """Run the graph on one window of words, each given as subword ids.

        A window runs alone. Dynamic quantisation takes its range from the whole input, so a batch would
        make one text's result depend on the others.
        """
        ids = np.array([self._first, *(subword for word in words for subword in word), self._last], np.int64)
        one, other = halves(ids)
        embeddings, blended = np.asarray(self._embeddings)[one].astype(np.float32), one != other
        if blended.any():
            embeddings[blended] = (embeddings[blended] + self._embeddings[other[blended]]) / 2
        if self._embeddings.nbytes > _LARGE_TABLE and hasattr(mmap, "MADV_DONTNEED"):
            # The system maps whole blocks around each row, which would soon be the whole table.
            self._embeddings.base.madvise(mmap.MADV_DONTNEED)
        inputs = {"embeddings": embeddings[None], "positions": np.arange(len(ids), dtype=np.int64)}
        return list(self._session.run(None, inputs))

    def __call__(self, words: Sequence[Sequence[int]]) -> Encoded:
        """A word's state is the mean of its first and last subword's."""
        (states,), *heads = self.outputs(words)
        at = places(np.fromiter(map(len, words), np.int64, len(words)))
        return Encoded((states[at[:, 0]] + states[at[:, 1] - 1]) * np.float32(0.5), at, heads)

    def probe(self) -> np.ndarray:
        """A few numbers of the output for a fixed sentence, by which a wrong build is recognised."""
        return self([self.subwords(f" {word}") for word in _PROBE]).states[:, :4].ravel()
