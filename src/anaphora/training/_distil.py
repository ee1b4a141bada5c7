"""A student learns its teacher's word vectors, and so can take over the networks that read them."""

from __future__ import annotations

import logging
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from tqdm import tqdm

from anaphora._files import atomic_write
from anaphora.training._batches import collate, schedule
from anaphora.training._encoding import encoded, in_windows
from anaphora.training._examples import Example
from anaphora.training._lessons import by_scheme, vectors
from anaphora.training._muon import Muon
from anaphora.training._network import Network

_log = logging.getLogger("anaphora")
_WORDS_PER_STEP = 1500
_LEARNING_RATE = 5e-3
_PRONOUN_WEIGHT = 4.0
_LEARNT = (
    "encoder.",
    *(f"words.{name}" for name in ("mean", "spread", "project", "features", "recurrent", "gains", "norm")),
)
_READERS = {name: name for name in ("words.roles", "syntax.tag", "syntax.dependent", "mentions.combine")} | {
    "syntax.parent": "syntax.dependent"
}
"""The layers that read word vectors, and the layer whose bias is added to each."""


class Imitation(nn.Module):
    """A network with a `Student` for its encoder, and a linear map from its word vectors to a teacher's."""

    def __init__(self, network: Network, teacher: Network) -> None:
        super().__init__()
        self.network = network
        self.readout = nn.Linear(network.words.project.out_features, teacher.words.project.out_features)
        nn.init.zeros_(self.readout.weight)

    def fit(self, lessons: list[Example], epochs: int, checkpoint: Path, progress: bool) -> None:
        """Resumes at the epoch after the one in `checkpoint`."""
        done = 0
        if checkpoint.is_file():
            tensors = load_file(checkpoint)
            done = int(tensors.pop("done"))
            self.load_state_dict(tensors)
        for epoch in range(done, epochs):
            steps = schedule([(own, 1, 1) for own in by_scheme(lessons)], _WORDS_PER_STEP, Random(epoch))
            optimisers, losses = self._optimisers(), []
            for number, step in enumerate(tqdm(steps, "imitating", disable=None if progress else True)):
                share = min(1, (number + 1) / 20, 1.6 * (1 - (epoch + number / len(steps)) / epochs))
                self.zero_grad()
                loss = self._loss(step)
                loss.backward()
                for optimiser in optimisers:
                    optimiser.param_groups[0]["lr"] = _LEARNING_RATE * share
                    optimiser.step()
                losses.append(loss.item())
            _log.info(
                "Imitating, epoch %d of %d; squared error: %.3f", epoch + 1, epochs, np.mean(losses[-50:])
            )
            with atomic_write(checkpoint, binary=True) as file:
                tensors = {name: value.cpu().contiguous() for name, value in self.state_dict().items()}
                file.write(save(tensors | {"done": torch.tensor(epoch + 1)}))

    def _optimisers(self) -> list[torch.optim.Optimizer]:
        """Muon for the inner matrices, as they start from nothing and have few steps."""
        inner = {
            name for name, p in self.network.named_parameters("network") if "weight" in name and p.dim() == 2
        }
        matrices, others = (
            [p for n, p in self.named_parameters() if (n in inner) == is_] for is_ in (True, False)
        )
        return [
            Muon(matrices, weight_decay=0.02),
            torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True),
        ]

    def _loss(self, step: list[Example]) -> Tensor:
        """The squared error. A pronoun's counts more, as its vector must say whom it means."""
        batch, device = collate(step, 1), self.readout.weight.device
        weights = np.where(batch.tokens["paradigm"][batch.places] > 0, _PRONOUN_WEIGHT, 1).astype(np.float32)
        arrays = batch.places, batch.features, np.concatenate([vectors(each) for each in step]), weights
        places, features, wanted, weight = (torch.from_numpy(array).to(device) for array in arrays)
        _, x = self.network.words.read(in_windows(encoded(self.network, step).states, batch), features)
        error: Tensor = self.readout(x.flatten(0, 1).index_select(0, places)) - wanted
        return error.square().mean(1) @ weight / weight.sum()

    @torch.no_grad()
    def hand_over(self, teacher: Network, network: Network) -> None:
        """Give `network` what was learnt here, and the teacher's other weights, made to read its vectors."""
        weights, own = teacher.state_dict(), self.network.state_dict()
        for name, bias in _READERS.items():
            parts = weights[f"{name}.weight"].unflatten(1, (-1, self.readout.out_features))
            weights[f"{name}.weight"] = (parts @ self.readout.weight).flatten(1)
            weights[f"{bias}.bias"] = weights[f"{bias}.bias"] + (parts @ self.readout.bias).sum(1)
        network.encoder = self.network.encoder
        network.load_state_dict({name: (own if name.startswith(_LEARNT) else weights)[name] for name in own})
