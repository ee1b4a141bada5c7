"""The Muon optimiser. That of PyTorch multiplies in bfloat16, which is slow where that is not native."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from anaphora.training._precision import fast_dtype

_MOMENTUM = 0.95


def _orthogonalised(matrix: Tensor) -> Tensor:
    """With all singular values near one, by Newton-Schulz steps."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    x = (matrix / (matrix.norm() + 1e-7)).to(fast_dtype())
    for _ in range(4):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


class Muon(torch.optim.Optimizer):
    """Its steps are scaled to the size of AdamW's, so the two can share a learning rate."""

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for matrix in (each for each in group["params"] if each.grad is not None):
            mean = self.state[matrix].setdefault("mean", torch.zeros_like(matrix))
            update = _orthogonalised(matrix.grad.lerp(mean.lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM))
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.add_(update, alpha=-group["lr"] * 0.2 * max(matrix.shape) ** 0.5)
