"""How likely a masked language model finds each candidate in the pronoun's place."""

from __future__ import annotations

import json
import math
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from anaphora.encoder import EMBEDDINGS, TOKENIZER, Encoder
from anaphora.errors import ModelError
from anaphora.winograd._casting import castings
from anaphora.winograd._cloze import cloze
from anaphora.winograd._question import Question
from anaphora.winograd._words import DETERMINERS, LINKS, split

HEAD_WEIGHTS = ("dense.weight", "dense.bias", "layer_norm.weight", "layer_norm.bias")

_SUBWORDS_BEFORE, _SUBWORDS_AFTER = 256, 128


def mask_id(built: Path) -> int:
    """The id of the mask in a built encoder's vocabulary."""
    vocabulary = json.loads((built / TOKENIZER).read_text("utf-8"))["model"]["vocab"]
    if isinstance(vocabulary, list):
        vocabulary = {piece: number for number, (piece, _) in enumerate(vocabulary)}
    if "<mask>" not in vocabulary:
        raise ModelError(f"{built}: the vocabulary has no <mask>, so this is no masked language model")
    return int(vocabulary["<mask>"])


def read_head(path: Path) -> list[np.ndarray]:
    """The layer between the encoder and the vocabulary, from a solver's file or a pretrained model's."""
    try:
        with safe_open(path, "np") as file:
            prefix = "" if HEAD_WEIGHTS[0] in set(file.keys()) else "lm_head."
            return [np.asarray(file.get_tensor(prefix + name), np.float32) for name in HEAD_WEIGHTS]
    except (OSError, SafetensorError, TypeError) as error:
        raise ModelError(f"{path}: holds no readable head of a masked language model ({error})") from error


class LanguageModel:
    """A built encoder under its head. The vocabulary's output vectors are its input embeddings."""

    def __init__(self, built: Path, head: list[np.ndarray], threads: int | None) -> None:
        self._encoder = Encoder(built, threads)
        self._embeddings = np.load(built / EMBEDDINGS, mmap_mode="r")
        self._mask = mask_id(built)
        self._head = head

    def __call__(self, question: Question) -> list[float]:
        """The candidates' scores. Only their differences have a meaning."""
        scores = []
        for cast in castings(question, self._encoder.subwords):
            phrases = [_telling_words(candidate.core) for candidate in cast.candidates]
            after = "'s" * cast.owns + cast.after
            scores += [self._scores(cast.before + article, after, phrases) for article in _articles(cast)]
        return [float(score) for score in np.mean(scores, axis=0)]

    def _scores(self, before: str, after: str, phrases: list[str]) -> list[float]:
        asked = cloze(before, after, phrases, self._encoder.subwords, self._mask)
        first = max(asked.place - _SUBWORDS_BEFORE, 0)
        ids = asked.ids[first : asked.place + _SUBWORDS_AFTER]
        state = self._encoder.outputs([ids])[0][0, 1 + asked.place - first]
        weight, bias, gain, shift = self._head
        x = np.einsum("ij,j->i", weight, state) + bias
        x *= (1 + np.array([math.erf(value) for value in (x / math.sqrt(2)).tolist()])) / 2
        x = (x - x.mean()) / np.sqrt(x.var() + 1e-5) * gain + shift
        return [np.logaddexp.reduce(self._embeddings[ids].astype(np.float32) @ x) for ids in asked.targets]


def _telling_words(phrase: str) -> str:
    """The phrase without the small words that would fill any mask well."""
    words = phrase.split()
    return " ".join(word for word in words if word.lower() not in DETERMINERS | LINKS | {"and"}) or phrase


def _articles(question: Question) -> list[str]:
    """What to put before the mask: *the* for nouns, nothing for names, and each in turn for a mixture."""
    last = "".join(split(question.before[-40:])[-1:]).lower()
    if question.is_blank and (
        last in DETERMINERS or not any(each.determined for each in question.candidates)
    ):
        return [""]
    article = " The " if last in ("", ".", "!", "?") else " the "
    return sorted({"" if each.is_name else article for each in question.candidates})
