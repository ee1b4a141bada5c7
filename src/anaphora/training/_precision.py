"""How encoders that are being trained get their speed: 16-bit products, and few shapes of input."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from anaphora.encoder import halves

_ROWS, _KEYS = 64, 32


@cache
def fast_dtype() -> torch.dtype:
    """bfloat16 where the processor multiplies it natively, which is then four times as fast."""
    native = (
        torch.cuda.is_bf16_supported() if torch.cuda.is_available() else torch.cpu._is_avx512_bf16_supported()
    )
    return torch.bfloat16 if native else torch.float32


def wants_integers() -> bool:
    """Whether 8-bit products are the fastest that there are for frozen weights."""
    return fast_dtype() == torch.float32 and not torch.cuda.is_available()


def padded(
    sequences: Sequence[Sequence[int]], ends: tuple[int, int], device: torch.device
) -> tuple[Tensor, Tensor, list[int]]:
    """The ids, positions and lengths of sequences laid end to end between their end marks.

    The rows are padded to a round number, because a kernel is compiled for each shape that is met.
    """
    lengths = [len(sequence) + 2 for sequence in sequences]
    ids = [each for sequence in sequences for each in (ends[0], *sequence, ends[1])]
    places = [place for length in lengths for place in range(length)]
    filler = [0] * (_ROWS - len(ids) % _ROWS)
    return torch.tensor(ids + filler, device=device), torch.tensor(places + filler, device=device), lengths


def embedded(table: Tensor, ids: Tensor) -> Tensor:
    one, other = halves(ids)
    return (table[one] + table[other]) / 2


def attend(
    query: Tensor, key: Tensor, value: Tensor, lengths: Sequence[int], heads: int, bias: Tensor | None = None
) -> Tensor:
    """Self-attention inside each of the sequences that lie end to end in [N, width].

    `bias` [heads, places, places] is added to the scores. Plain products over padded sequences are
    three times as fast on a CPU as PyTorch's fused attention.
    """
    filler = len(query) - sum(lengths)
    query = query * (query.shape[1] // heads) ** -0.5
    parts = (x.unflatten(1, (heads, -1)).split([*lengths, filler]) for x in (query, key, value))
    mixed = []
    for length, *own in zip(lengths, *parts, strict=False):
        q, k, v = (functional.pad(x.transpose(0, 1), (0, 0, 0, -length % _KEYS)).contiguous() for x in own)
        scores = q @ k.transpose(1, 2)
        with torch.no_grad():
            if bias is not None:
                scores += bias[:, : q.shape[1], : q.shape[1]]
            scores[:, :, length:] = -torch.inf
        mixed.append((scores.softmax(2) @ v)[:, :length].transpose(0, 1).flatten(1))
    return torch.cat([*mixed, query.new_zeros(filler, query.shape[1])])
