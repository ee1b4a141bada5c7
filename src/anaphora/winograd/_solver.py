"""Add up what the language model and the lexicons say."""

from __future__ import annotations

import json
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from anaphora.encoder import BASE_FILES, EncoderSpec, checksum, download, prepare
from anaphora.errors import AnaphoraWarning, InputError, ModelError
from anaphora.winograd._config import ADAPTERS, CONFIG, HEAD, LANGUAGE_MODEL, SHIPPED, SolverConfig
from anaphora.winograd._knowledge import SOURCES
from anaphora.winograd._language_model import LanguageModel, read_head
from anaphora.winograd._question import Question, question

# A model that has not been adapted is far surer of itself than it should be.
_UNADAPTED_WEIGHT = 0.1


@dataclass(frozen=True, slots=True)
class Solution:
    """The chosen `candidate`, its `index`, and every candidate's probability in the order given.

    `evidence` has each part's score for each candidate, around a mean of 0. The probabilities are the
    softmax of the parts' sum.
    """

    index: int
    candidate: str
    probabilities: tuple[float, ...]
    evidence: dict[str, tuple[float, ...]]


class Solver:
    """Chooses a pronoun's referent among given candidates. It is safe to share between threads.

    By default it is roberta-base with the shipped adapters, which the first use downloads and builds, unless
    `encoder` names a folder that has it. `model` is a folder that `anaphora winograd --train` wrote, or a
    pretrained RoBERTa or XLM-R, by its name on the Hugging Face hub or its folder, to be used as it is.
    """

    def __init__(
        self,
        model: str | PathLike[str] | None = None,
        *,
        threads: int | None = None,
        encoder: str | PathLike[str] | None = None,
    ) -> None:
        if threads is not None and threads < 1:
            raise InputError(f"threads must be at least 1, not {threads}")
        folder = SHIPPED if model is None else Path(model)
        source = None if encoder is None else Path(encoder)
        if model is None or (folder / CONFIG).is_file():
            config = SolverConfig.load(folder)
            head = read_head(folder / HEAD)
            built = prepare(config.encoder, source, adapters=folder / ADAPTERS)
            self._weights = config.weights
        else:
            spec, base = pretrained(str(model), source)
            head = read_head(base / BASE_FILES[-1])
            built = prepare(spec, base)
            advice = "adapt it with `anaphora winograd --train`"
            warnings.warn(f"{model} has no adapters and will often be wrong; {advice}", AnaphoraWarning, 2)
            self._weights = SolverConfig.load(SHIPPED).weights | {LANGUAGE_MODEL: _UNADAPTED_WEIGHT}
        self._parts: dict[str, Callable[[Question], list[float]]] = {
            LANGUAGE_MODEL: LanguageModel(built, head, threads),
            **SOURCES,
        }

    def solve(self, text: str, span: tuple[int, int], candidates: Sequence[str]) -> Solution:
        """Say which of the candidates is meant by `text[start:end]`, a pronoun or a blank such as `_`."""
        asked = question(text, span, candidates)
        evidence = {}
        for name, part in self._parts.items():
            scores = np.array(part(asked)) * self._weights.get(name, 0.0)
            evidence[name] = tuple((scores - scores.mean() + 0.0).tolist())
        total = np.sum(list(evidence.values()), axis=0)
        probabilities = np.exp(total - np.logaddexp.reduce(total))
        index = int(total.argmax())
        return Solution(index, candidates[index], tuple(probabilities.tolist()), evidence)


def pretrained(name: str, source: Path | None = None) -> tuple[EncoderSpec, Path]:
    """The spec and the files of a whole pretrained model, given by its folder or its name on the hub."""
    sums = {}
    if source is not None or Path(name).is_dir():
        base = source or Path(name)
        if missing := [file for file in BASE_FILES if not (base / file).is_file()]:
            raise ModelError(f"{base}: neither a solver, with a {CONFIG}, nor a model, with a {missing[0]}")
        sums = {file: checksum(base / file) for file in BASE_FILES}
        name = name if source else base.resolve().name
    elif re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name):
        base = download(EncoderSpec(name, 0))
    else:
        raise ModelError(f"no model {name!r}: give a folder, or a name such as FacebookAI/roberta-large")
    try:
        layers = int(json.loads((base / BASE_FILES[0]).read_text("utf-8"))["num_hidden_layers"])
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{name}: not a RoBERTa or XLM-R model ({error!r} in its config.json)") from error
    return EncoderSpec(name, layers, sha256=sums), base
