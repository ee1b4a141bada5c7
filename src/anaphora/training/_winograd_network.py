"""Adapt a masked language model to WinoGrande: the network and its training loop."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from anaphora.encoder import EncoderSpec
from anaphora.training._adapters import Adapted
from anaphora.training._precision import padded
from anaphora.winograd import ADAPTERS, HEAD, HEAD_WEIGHTS, Cloze, read_head

_log = logging.getLogger("anaphora")

_RANK = 16
_FROZEN_SHARE = 1 / 3
_SUBWORDS_A_STEP = 576
_RATES = {"up": 1e-3, "down": 3e-4, "head": 5e-5}
_GOING_ON = 0.6
_WARM_UP = 0.04
_SCALE = 0.5

Twins = Sequence[tuple[Cloze, int]]


class _Network(nn.Module):
    """The encoder with adapters, under the head that predicted masked words in pre-training."""

    def __init__(self, base: Path, spec: EncoderSpec, start: Path | None) -> None:
        super().__init__()
        frozen = round(spec.layers * _FROZEN_SHARE)
        self.encoder: Any = Adapted(base, spec, rank=_RANK, frozen=frozen, start=start and start / ADAPTERS)
        width = self.encoder.embeddings.shape[1]
        self.head = nn.ModuleDict({"dense": nn.Linear(width, width), "layer_norm": nn.LayerNorm(width)})
        pretrained = map(torch.from_numpy, read_head(start / HEAD if start else base / "model.safetensors"))
        self.head.load_state_dict(dict(zip(HEAD_WEIGHTS, pretrained, strict=True)))

    def _states(self, clozes: Sequence[Cloze]) -> Tensor:
        """The encoder's output at the masks.

        This is a third faster than its own `forward`, which suits long windows: the short sentences attend in
        one batch, and the last layer computes the masks' rows alone.
        """
        encoder = self.encoder
        ids, places, lengths = padded([each.ids for each in clozes], encoder.ends, encoder.places.device)
        longest = max(lengths) + -max(lengths) % 16
        used = torch.arange(longest) < torch.tensor(lengths)[:, None]
        slots = used.flatten().nonzero()[:, 0]
        slots = functional.pad(slots, (0, len(ids) - len(slots)), value=used.numel())
        masks = torch.tensor([1 + each.place + sum(lengths[:n]) for n, each in enumerate(clozes)])

        def spread(x: Tensor, heads: int) -> Tensor:
            x = x.new_zeros(used.numel() + 1, x.shape[1]).index_copy_(0, slots, x)
            return x[:-1].view(len(clozes), longest, heads, -1).transpose(1, 2)

        def normalise(x: Tensor, norm: Tensor) -> Tensor:
            return functional.layer_norm(x, x.shape[1:], norm[0], norm[1], encoder.epsilon)

        x = normalise(encoder.embeddings[ids] + encoder.places[places], encoder.norm)
        for layer in encoder.layers:
            query, key, value, mix, widen, narrow = layer.products
            q, k, v = (spread(product(x), layer.heads) for product in (query, key, value))
            scores = (q @ k.transpose(2, 3) * q.shape[3] ** -0.5).masked_fill(
                ~used[:, None, None], -torch.inf
            )
            mixed = (scores.softmax(3) @ v).transpose(1, 2).reshape(used.numel(), -1)
            mixed = mixed.index_select(0, slots % used.numel())
            if layer is encoder.layers[-1]:
                x, mixed = x[masks], mixed[masks]
            x = normalise(x + mix(mixed), layer.norms[:2])
            x = normalise(x + narrow(functional.gelu(widen(x))), layer.norms[2:])
        return x.float()

    def forward(self, clozes: Sequence[Cloze]) -> Tensor:
        """The candidates' scores [clozes, 2]."""
        states = self._states(clozes)
        states = self.head["layer_norm"](functional.gelu(self.head["dense"](states)))
        targets = nn.utils.rnn.pad_sequence(
            [torch.tensor(target) for each in clozes for target in each.targets], True, -1
        ).unflatten(0, (len(clozes), 2))
        scores = torch.einsum("nw,ncsw->ncs", states, self.encoder.embeddings[targets].float())
        return scores.masked_fill(targets < 0, -torch.inf).logsumexp(2)


def _margins(network: _Network, batch: Sequence[Twins]) -> tuple[Tensor, Tensor]:
    """How far each right candidate leads, and the sum of that over each pair of twins.

    In the sum, whatever favours a candidate in both twins cancels, and only the effect of the words that
    differ is left. That is the signal to learn, and a loss on it keeps the scores from collapsing to a tie.
    """
    scores = network([cloze for group in batch for cloze, _ in group]) * _SCALE
    signs = torch.tensor([1 - 2 * answer for group in batch for _, answer in group])
    margins = (scores[:, 0] - scores[:, 1]) * signs
    sums = [part.sum() for part in margins.split([len(group) for group in batch]) if len(part) == 2]
    return margins, torch.stack(sums) if sums else margins[:0]


def _batches(groups: Sequence[Twins], rng: Random) -> list[list[Twins]]:
    """Batches of one size in random order, each of sentences that are alike in length."""
    batches: list[list[Twins]] = []
    room = 0
    for group in sorted(groups, key=lambda group: (len(group[0][0].ids) // 4, rng.random())):
        size = sum(len(cloze.ids) + 2 for cloze, _ in group)
        if size >= room:
            batches.append([])
            room = _SUBWORDS_A_STEP
        batches[-1].append(group)
        room -= size
    return rng.sample(batches, len(batches))


def adapt(
    base: Path,
    spec: EncoderSpec,
    groups: Sequence[Twins],
    *,
    epochs: int,
    seed: int,
    start: Path | None = None,
) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """The adapters and the head, after training on clozes with their answers, twins together.

    Training goes on from the solver in the folder `start`, in smaller steps.
    """
    torch.manual_seed(seed)
    rng = Random(seed)
    network = _Network(base, spec, start)
    kinds: dict[str, list[Tensor]] = {kind: [] for kind in _RATES}
    for name, parameter in network.named_parameters():
        if parameter.numel():
            kinds["head" if name.startswith("head") else name.rsplit(".", 1)[1]].append(parameter)
    optimiser = torch.optim.AdamW(
        [{"params": kinds[kind], "lr": rate * (_GOING_ON if start else 1)} for kind, rate in _RATES.items()],
        betas=(0.9, 0.98),
        weight_decay=0,
        fused=True,
    )
    batches = [batch for _ in range(epochs) for batch in _batches(groups, rng)]
    steps = len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (steps * _WARM_UP), 1, 2 * (1 - step / steps))
    )
    recent: list[tuple[Tensor, Tensor]] = []
    for step, batch in enumerate(batches):
        margins, sums = _margins(network, batch)
        loss = (functional.softplus(-margins).sum() + functional.softplus(-sums).sum()) / len(margins)
        loss.backward()
        nn.utils.clip_grad_norm_([each for kind in kinds.values() for each in kind], 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        recent.append((margins.detach(), sums.detach()))
        if step % 50 == 49 or step == steps - 1:
            right, ordered = (
                100 * (torch.cat(part) > 0).float().mean() for part in zip(*recent, strict=True)
            )
            message = "step %d of %d: %.1f%% right, %.1f%% of twins in order"
            _log.info(message, step + 1, steps, right, ordered)
            recent.clear()
    head = {name: value.half() for name, value in network.head.state_dict().items()}
    return network.encoder.adapters(), head
