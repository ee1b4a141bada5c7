"""Teach a student what a model knows, from unlabelled text: first its hidden states, then its labels."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from anaphora import formats, text
from anaphora._files import atomic_write
from anaphora.decoding import Wishes, decode
from anaphora.encoder import Encoded
from anaphora.english import Tree
from anaphora.errors import InputError
from anaphora.neural import NeuralModel
from anaphora.training._batches import schedule
from anaphora.training._encoding import cached, pooled
from anaphora.training._examples import Example, Preparer
from anaphora.training._network import Network
from anaphora.training._recipe import Corpus, Distil
from anaphora.training._student import Student

_log = logging.getLogger("anaphora")
_WORDS_PER_STEP = 1500
_LEARNING_RATE = 3e-3


def labelled_by(teacher: NeuralModel, preparer: Preparer, settings: Distil, data: Path) -> Iterator[Example]:
    """Examples with the teacher's states and labels. Every other text follows its default scheme."""
    config, path = teacher.config, data / settings.text
    docs = [doc for doc in formats.read(path) if not any(fnmatch(str(doc.id), p) for p in settings.exclude)]
    if not docs:
        raise InputError("has no text to distil on", path)
    Random(0).shuffle(docs)
    schemes = [name for name in config.schemes if name not in preparer.config.auxiliary]
    known: dict[bytes, Encoded] = {}
    words, encoded = 0, teacher.encoded
    teacher.encoded = lambda window: known.get(window.tokens.tobytes()) or encoded(window)  # type: ignore[method-assign]
    while docs and words < settings.words:
        doc = text.align(docs.pop().unlabelled(), teacher.find_words)
        scheme = schemes[len(docs) // 2 % len(schemes) * (len(docs) % 2)]
        example = preparer(doc, Corpus(scheme, settings.text), config.window, [scheme])
        if example is None:
            continue
        # The teacher reads the states from the cache, so that its encoder runs once.
        preparer.encode(example)
        known.clear()
        known.update(
            zip((window.tokens.tobytes() for window in example.windows), example.cached(), strict=True)
        )
        reading = teacher.reading(scheme, Wishes())
        reading.read(doc)
        decode(reading.scores(doc), config.policy(scheme), Tree(doc))
        words += len(example)
        yield preparer(doc, Corpus(scheme, settings.text), config.window, [scheme]) or example


class Imitation(nn.Module):
    """The student, and the linear map from its states to the teacher's standardised ones."""

    def __init__(self, student: Student, teacher: Network) -> None:
        super().__init__()
        self.student = student
        self.readout = nn.Linear(student.manifest["width"], len(teacher.words.mean))
        nn.init.zeros_(self.readout.weight)

    def fit(
        self, teacher: Network, examples: list[Example], epochs: int, checkpoint: Path, progress: bool
    ) -> None:
        """Resumes at the epoch after the one in `checkpoint`."""
        done = 0
        if checkpoint.is_file():
            tensors = load_file(checkpoint)
            done = int(tensors.pop("done"))
            self.load_state_dict(tensors)
        for epoch in range(done, epochs):
            steps = schedule([([[[example]] for example in examples], 1, 1)], _WORDS_PER_STEP, Random(epoch))
            optimisers, losses = self._optimisers(), []
            for number, step in enumerate(tqdm(steps, "imitating", disable=None if progress else True)):
                share = min(1, (number + 1) / 20, 1.6 * (1 - (epoch + number / len(steps)) / epochs))
                self.zero_grad()
                loss = self._loss(teacher, step)
                loss.backward()
                for optimiser in optimisers:
                    optimiser.param_groups[0]["lr"] = _LEARNING_RATE * share
                    optimiser.step()
                losses.append(loss.item())
            _log.info(
                "Imitating, epoch %d of %d; unexplained: %.3f", epoch + 1, epochs, np.mean(losses[-50:])
            )
            with atomic_write(checkpoint, binary=True) as file:
                tensors = {name: value.cpu().contiguous() for name, value in self.state_dict().items()}
                file.write(save(tensors | {"done": torch.tensor(epoch + 1)}))

    def _optimisers(self) -> list[torch.optim.Optimizer]:
        """Muon for the layers' matrices, as they start from nothing and have few steps."""
        inner = {name for name, p in self.named_parameters() if name.endswith("weight") and p.dim() == 2}
        inner -= {"readout.weight"}
        matrices, others = (
            [p for n, p in self.named_parameters() if (n in inner) == is_] for is_ in (True, False)
        )
        return [
            torch.optim.Muon(matrices, weight_decay=0.02, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True),
        ]

    def _loss(self, teacher: Network, step: list[Example]) -> Tensor:
        """Mostly the error in what the teacher's networks read of the states."""
        words = teacher.words
        wanted = (cached(step, words.mean.device).states - words.mean) / words.spread
        with torch.autocast(
            wanted.device.type, torch.bfloat16, self.student.embeddings.dtype == torch.bfloat16
        ):
            states = pooled(self.student, step).states
            # Rows in round numbers, as in `precision.padded`.
            filler = 0, 0, 0, -len(states) % 64
            error = self.readout(functional.pad(states, filler))[: len(states)] - wanted
            read = functional.linear(functional.pad(error, filler), words.project.weight.detach()).float()
        typical = (wanted[::8] @ words.project.weight.detach().T).square().mean()
        return 0.7 * read[: len(states)].square().mean() / typical + 0.3 * error.square().mean()

    @torch.no_grad()
    def hand_over(self, teacher: Network, network: Network) -> None:
        """Give `network` the student and the teacher's weights, less the recurrent layers that it lacks."""
        weights, project, width = teacher.state_dict(), teacher.words.project, self.readout.in_features
        weights |= {
            "words.mean": torch.zeros(width),
            "words.spread": torch.ones(width),
            "words.project.weight": project.weight @ self.readout.weight,
            "words.project.bias": project(self.readout.bias),
            "words.gains": teacher.words.gains[: len(network.words.gains)],
        }
        network.load_state_dict({name: weights[name] for name in network.state_dict()})
        network.encoder = self.student
