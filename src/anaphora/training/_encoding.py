"""The encoder's output for the examples of one step: from the cache, or from an encoder that learns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from anaphora.training._batches import Batch
from anaphora.training._examples import Example
from anaphora.training._network import Network, rows


class Read(NamedTuple):
    """The tokens' `states`, and for each window the `Encoded.heads`."""

    states: Tensor
    heads: Sequence[Sequence[Tensor]]


def pooled(encoder: torch.nn.Module, examples: list[Example]) -> Read:
    """A token's state is the mean of its first and last subword's."""
    sequences = [ids.tolist() for example in examples for ids in example.subwords]
    states, *heads = encoder(sequences)
    sizes = [len(ids) + 2 for ids in sequences]
    windows = (own for example in examples for own in example.places())
    places = np.concatenate(
        [own + start for own, start in zip(windows, np.cumsum([0, *sizes]), strict=False)]
    )
    first, end = torch.from_numpy(places).to(states.device).T
    by_window = list(zip(*(part.split(sizes) for part in heads), strict=True))
    return Read((rows(states, first) + rows(states, end - 1)) / 2, by_window)


def cached(examples: list[Example], device: torch.device) -> Read:
    windows = [window for example in examples for window in example.cached()]
    states = torch.from_numpy(np.concatenate([window.states for window in windows])).to(device)
    return Read(states, [[torch.from_numpy(part).to(device) for part in each.heads] for each in windows])


def in_windows(states: Tensor, batch: Batch) -> Tensor:
    """[W, T, width]: the tokens' states at their places in the batch, with zeros for its padding."""
    places = torch.from_numpy(batch.places).to(states.device)
    every = states.new_zeros(len(batch.tokens), states.shape[1]).index_copy_(0, places, states)
    return every.view(*batch.segments.shape, -1)


def encoded(network: Network, examples: list[Example]) -> Read:
    if network.encoder is None:
        return cached(examples, network.words.mean.device)
    return pooled(network.encoder, examples)
