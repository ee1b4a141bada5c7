"""How encoders that are being trained get their speed: 16-bit products, and few shapes of input."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor

_ROWS = 32


@cache
def fast_dtype() -> torch.dtype:
    """bfloat16 where the processor multiplies it natively, which is then four times as fast."""
    native = (
        torch.cuda.is_bf16_supported() if torch.cuda.is_available() else torch.cpu._is_avx512_bf16_supported()
    )
    return torch.bfloat16 if native else torch.float32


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
