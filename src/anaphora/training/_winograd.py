"""Train a Winograd solver: adapt its language model, then weigh that against the lexicons."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save

from anaphora._files import staging
from anaphora._logistic import fit_logistic
from anaphora.encoder import Encoder, EncoderSpec, download, pin, prepare
from anaphora.errors import InputError
from anaphora.evaluation import margins
from anaphora.training._winograd_network import adapt
from anaphora.winograd import (
    ADAPTERS,
    CONFIG,
    HEAD,
    LANGUAGE_MODEL,
    Item,
    Solver,
    SolverConfig,
    cloze,
    mask_id,
    pretrained,
    twins,
)

_BASE = "FacebookAI/roberta-base"
_HELD_OUT = 600
_FITTED = (LANGUAGE_MODEL, "selection")
# WinoGrande cannot teach this, as a blank has no gender. A clash is given odds of 1 in 150.
_FIXED = {"agreement": 5.0}


def train_solver(
    items: Sequence[Item],
    dev: Sequence[Item],
    output: Path,
    model: str | None = None,
    *,
    epochs: int = 1,
    threads: int | None = None,
    source: Path | None = None,
) -> None:
    """Write a solver to `output`. The last items are kept from the adapters, to weigh the parts on.

    `model` is a pretrained model, or the folder of a solver to go on training.
    """
    groups = [[items[number] for number in group] for group in twins(items)]
    kept = min(_HELD_OUT, len(groups) // 5)
    if not kept:
        raise InputError(f"{len(items)} items are too few to train on")
    start = Path(model) if model and (Path(model) / CONFIG).is_file() else None
    if start:
        spec = replace(SolverConfig.load(start).encoder, adapters=None, known_answer=[])
        base = source or download(spec)
    else:
        spec, base = pretrained(model or _BASE, source)
    built = prepare(replace(spec, layers=1), base)
    encoder, mask = Encoder(built, 1), mask_id(built)
    clozes = [
        [(cloze(*item.around, item.candidates, encoder.subwords, mask), item.answer) for item in group]
        for group in groups[:-kept]
    ]
    if (longest := max(len(each.ids) for group in clozes for each, _ in group)) > encoder.capacity:
        raise InputError(f"an item has {longest} subwords, and the model reads {encoder.capacity}")
    with staging(output) as folder, torch.random.fork_rng():
        before = torch.get_num_threads()
        torch.set_num_threads(threads or before)
        try:
            adapters, head = adapt(base, spec, clozes, epochs=epochs, seed=int(bool(start)), start=start)
        finally:
            torch.set_num_threads(before)
        (folder / ADAPTERS).write_bytes(save(adapters))
        (folder / HEAD).write_bytes(save(head))
        weigh(folder, spec, base, [item for group in groups[-kept:] for item in group], dev, threads)


def weigh(
    folder: Path,
    spec: EncoderSpec,
    base: Path,
    held_out: Sequence[Item],
    dev: Sequence[Item],
    threads: int | None,
) -> None:
    """Describe the solver in `folder`: its parts in proportion on `held_out`, and its confidence on `dev`.

    WinoGrande's dev items were picked for being hard, so the training items would make it far too sure.
    """
    spec = pin(spec, base, folder / ADAPTERS)
    SolverConfig(spec, dict.fromkeys(_FITTED, 1.0)).save(folder)
    solver = Solver(folder, threads=threads, encoder=base)

    def leads(items: Sequence[Item]) -> np.ndarray:
        found = margins(items, [solver.solve(item.text, item.span, item.candidates) for item in items])
        return np.stack([found[part] for part in _FITTED], axis=1)

    weights = _fit(leads(held_out))
    weights *= _fit(leads(dev) @ weights[:, None])
    fitted = {part: round(float(weight), 4) for part, weight in zip(_FITTED, weights, strict=True)}
    SolverConfig(spec, fitted | _FIXED).save(folder)


def _fit(leads: np.ndarray) -> np.ndarray:
    """The weights, none of them negative, that make the right candidates likeliest."""
    return np.maximum(fit_logistic(leads, np.ones(len(leads))), 0.01)
