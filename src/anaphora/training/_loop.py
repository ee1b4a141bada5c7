"""The optimisation loop, with weight averaging and checkpoints that resume."""

from __future__ import annotations

import copy
import logging
import time
from collections import Counter
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from tqdm import tqdm

from anaphora._files import atomic_write
from anaphora.neural import ModelConfig
from anaphora.training._batches import collate
from anaphora.training._encoding import encoded
from anaphora.training._examples import Example
from anaphora.training._losses import WEIGHTS, Step
from anaphora.training._network import Network
from anaphora.training._recipe import Objective, Recipe

_log = logging.getLogger("anaphora")
_CHECKPOINT_SECONDS = 120
_AVERAGE_EVERY = 4
_REPORTS = 20


def loss_of(
    network: Network, config: ModelConfig, objective: Objective, examples: list[Example]
) -> tuple[torch.Tensor, dict[str, torch.Tensor]]:
    """What one step minimises, and its parts."""
    batch = collate(examples, config.longest_mention)
    losses = Step(network, config, batch, encoded(network, examples), objective).losses
    return sum((WEIGHTS[name] * value for name, value in losses.items()), torch.zeros(())) / 1000, losses


class Trainer:
    """Trains `network`. `averaged` follows its weights over the last tenth or so of the steps."""

    def __init__(self, network: Network, config: ModelConfig, recipe: Recipe, checkpoint: Path) -> None:
        self.network, self.config, self.recipe, self.checkpoint = network, config, recipe, checkpoint
        self.averaged = copy.deepcopy(network).eval()
        head = [(name, p) for name, p in network.named_parameters() if not name.startswith("encoder.")]
        matrices = [p for name, p in head if "weight" in name and p.dim() > 1]
        others = [p for name, p in head if not ("weight" in name and p.dim() > 1)]
        groups = [{"params": matrices, "weight_decay": 0.05}, {"params": others, "weight_decay": 0.0}]
        self.rates = [recipe.learning_rate] * 2
        if network.encoder is not None:
            groups.append({"params": list(network.encoder.parameters()), "weight_decay": 0.01})
            self.rates = [recipe.adapt.head_learning_rate] * 2 + [recipe.adapt.learning_rate]
        self.optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self.done = 0

    def run(self, steps: list[list[Example]], *, progress: bool) -> None:
        if self.checkpoint.is_file():
            self._resume()
            _log.info("Resuming at step %d of %d", self.done, len(steps))
        self.network.train()
        sums: Counter[str] = Counter()
        saved = time.monotonic()
        remaining = steps[self.done :]
        for examples in tqdm(
            remaining, "training", len(steps), initial=self.done, disable=None if progress else True
        ):
            sums.update(self._step(examples, len(steps)), words=sum(map(len, examples)))
            self.done += 1
            if self.done % _AVERAGE_EVERY == 0 or self.done == len(steps):
                self._average()
            if self.done % max(1, len(steps) // _REPORTS) == 0:
                words = sums.pop("words")
                losses = " ".join(f"{name} {100 * sums[name] / words:.1f}" for name in WEIGHTS if sums[name])
                _log.info("Step %d of %d; loss per 100 words: %s", self.done, len(steps), losses)
                sums.clear()
            if time.monotonic() - saved > _CHECKPOINT_SECONDS or self.done == len(steps):
                self._save()
                saved = time.monotonic()

    def _step(self, examples: list[Example], total: int) -> dict[str, float]:
        # Seeded by its number, so that a resumed run takes the same steps.
        torch.manual_seed(self.recipe.seed * 1_000_003 + self.done)
        warm = min(1.0, (self.done + 1) / min(100, total / 10 + 1))
        for group, rate in zip(self.optimiser.param_groups, self.rates, strict=True):
            group["lr"] = rate * warm * (1 - 0.95 * self.done / total)
        loss, losses = loss_of(self.network, self.config, self.recipe.objective, examples)
        if loss.requires_grad:
            self.optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
            self.optimiser.step()
        return {name: value.item() for name, value in losses.items()}

    @torch.no_grad()
    def _average(self) -> None:
        share = min(1.0, 12 * _AVERAGE_EVERY / self.done)
        for mean, current in zip(self.averaged.parameters(), self.network.parameters(), strict=True):
            mean.lerp_(current, share)

    def _save(self) -> None:
        tensors = {"done": torch.tensor(self.done)}
        for prefix, module in (("network", self.network), ("averaged", self.averaged)):
            tensors |= {f"{prefix}/{name}": value for name, value in module.state_dict().items()}
        for number, state in self.optimiser.state_dict()["state"].items():
            tensors |= {f"{number}/{name}": value for name, value in state.items()}
        with atomic_write(self.checkpoint, binary=True) as file:
            file.write(save({name: value.cpu().contiguous() for name, value in tensors.items()}))

    def _resume(self) -> None:
        tensors = load_file(self.checkpoint)
        self.done = int(tensors.pop("done"))
        parts: dict[str, dict[str, torch.Tensor]] = {}
        for key, value in tensors.items():
            prefix, name = key.split("/")
            parts.setdefault(prefix, {})[name] = value
        self.network.load_state_dict(parts.pop("network"))
        self.averaged.load_state_dict(parts.pop("averaged"))
        state = {int(number): values for number, values in parts.items()}
        self.optimiser.load_state_dict({**self.optimiser.state_dict(), "state": state})
