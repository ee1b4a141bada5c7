"""Keep the encoder's feed-forward neurons that the task depends on."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

import torch
from torch import Tensor

from anaphora.errors import InputError
from anaphora.training._adapters import Adapted

_BLOCK = 64  # The kernels are fastest on whole blocks of columns.


def prune(encoder: Adapted, share: float, losses: Iterable[Callable[[], Tensor]]) -> None:
    """Keep this `share` of all the layers' neurons together, and put each other one's mean in its place.

    A neuron is worth the square of what each of the `losses` would change by, to first order, word by word.
    """
    layers = [layer for layer in encoder.layers if layer.whole]
    if any(layer.pruned for layer in layers):
        raise InputError("the encoder that training starts from is pruned already; leave adapt.neurons out")
    narrows = [layer.products[-1] for layer in layers]
    worth = narrows[0].weight.new_zeros(len(layers), narrows[0].weight.shape[1], dtype=torch.float32)
    sums, counts = torch.zeros_like(worth), torch.zeros_like(worth[:, :1])

    def watch(number: int, _: object, inputs: tuple[Tensor]) -> None:
        (x,) = inputs
        values = x.detach().float()
        sums[number] += values.mean(0)
        counts[number] += 1

        def weigh(gradient: Tensor) -> None:
            worth[number] += ((values - values.mean(0)) * gradient).square().sum(0)

        x.requires_grad_().register_hook(weigh)

    hooks = [each.register_forward_pre_hook(partial(watch, n)) for n, each in enumerate(narrows)]
    for loss in losses:
        if (value := loss()).requires_grad:
            value.backward()
    for hook in hooks:
        hook.remove()
    least = worth.quantile(1 - share)
    for layer, narrow, own, mean in zip(layers, narrows, worth, sums / counts, strict=True):
        count = max(1, round(int((own >= least).sum()) / _BLOCK)) * _BLOCK
        kept = own.argsort(descending=True)[:count].sort().values
        matrix = narrow.weight.float() + (narrow.up @ narrow.down).detach()
        layer.prune(kept, matrix @ mean.index_fill(0, kept, 0))
