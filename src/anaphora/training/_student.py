"""A small encoder that stands in for a large one: its embeddings narrowed, under a few layers of our own."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from anaphora.encoder import EMBEDDINGS, GRAPH, MANIFEST, TOKENIZER
from anaphora.training._export import serialised
from anaphora.training._network import by_distance, rows
from anaphora.training._precision import attend, embedded, fast_dtype, padded

_SLOPES = (0.5, 0.12, 0.025, 0.003)
"""For each attention head, how fast its scores fall with distance. There are no position embeddings."""

Attention = Callable[[Tensor, Tensor, Tensor], Tensor]


def _distance_bias(positions: Tensor) -> Tensor:
    slopes = torch.tensor(_SLOPES, device=positions.device)[:, None]
    # Lower scores give subnormal weights, which Intel's processors are slow on.
    return by_distance(lambda distance: (-slopes * distance.abs().float()).clamp(min=-40), positions)


class _Layer(nn.Module):
    """Mixes each subword with its two neighbours, attends if it `attends`, and feeds forward, gated."""

    def __init__(self, width: int, *, attends: bool) -> None:
        super().__init__()
        self.attention = nn.Linear(width, 3 * width) if attends else None
        self.mix = nn.Linear(width, width) if attends else None
        self.near = nn.Parameter(torch.randn(3, width) * 0.4 + torch.tensor([[0.0], [1.0], [0.0]]))
        self.widen, self.narrow = nn.Linear(width, 4 * width), nn.Linear(2 * width, width)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(1 + attends))

    def forward(self, x: Tensor, attention: Attention) -> Tensor:
        if self.attention is not None and self.mix is not None:
            x = x + self.mix(attention(*self.attention(self.norms[1](x)).split(self.mix.in_features, 1)))
        y = functional.pad(self.norms[0](x), (0, 0, 1, 1))
        y = y[:-2] * self.near[0] + y[1:-1] * self.near[1] + y[2:] * self.near[2]
        gate, value = self.widen(y).split(self.narrow.in_features, 1)
        return x + self.narrow(gate.relu() * value)


class Student(nn.Module):
    """Called like `adapters.Adapted`. `teacher` is the built encoder whose vocabulary it has."""

    embeddings: Tensor

    def __init__(self, teacher: Path, width: int, layers: int) -> None:
        super().__init__()
        self.teacher = teacher
        self.manifest = json.loads((teacher / MANIFEST).read_text("utf-8")) | {"width": width}
        table = torch.from_numpy(np.load(teacher / EMBEDDINGS)).float()
        table = (table - table.mean(0)) / table.std()
        self.register_buffer("embeddings", table.to(fast_dtype()), persistent=False)
        # Narrowing starts from the principal components, and is learnt for the whole vocabulary at once.
        self.narrowing = nn.Parameter(
            torch.linalg.eigh(table.T @ table).eigenvectors[:, -width:].T.clone() / 2
        )
        self.layers = nn.ModuleList(_Layer(width, attends=number % 2 == 1) for number in range(layers))
        self.norm = nn.LayerNorm(width)

    def states(self, x: Tensor, attention: Attention) -> Tensor:
        for layer in self.layers:
            x = layer(x, attention)
        states: Tensor = self.norm(x)
        return states

    def forward(self, sequences: Sequence[Sequence[int]]) -> list[Tensor]:
        device, dtype = self.embeddings.device, self.embeddings.dtype
        ids, _, lengths = padded(sequences, (self.manifest["first_id"], self.manifest["last_id"]), device)
        bias = _distance_bias(torch.arange(max(lengths) + 64, device=device)).to(dtype)
        with torch.autocast(device.type, torch.bfloat16, enabled=dtype == torch.bfloat16):
            distinct, places = ids.unique(return_inverse=True)
            x = rows(functional.linear(embedded(self.embeddings, distinct), self.narrowing).float(), places)
            attention = partial(attend, lengths=lengths, heads=len(_SLOPES), bias=bias)
            return [self.states(x, attention)[: sum(lengths)]]

    @torch.no_grad()
    def write(self, folder: Path) -> None:
        """Write the files of a built encoder, with embeddings of one byte."""
        self.cpu().eval()
        folder.mkdir(exist_ok=True)
        table = self.embeddings.float() @ self.narrowing.T
        scale = table.abs().amax(0) / 127
        np.save(folder / EMBEDDINGS, (table / scale).round().to(torch.int8).numpy())
        samples = [(table[None, :7], {1: "subwords"}), (torch.arange(7), {0: "subwords"})]
        (folder / GRAPH).write_bytes(serialised(_Built(self, scale), samples))
        shutil.copyfile(self.teacher / TOKENIZER, folder / TOKENIZER)
        (folder / MANIFEST).write_text(json.dumps(self.manifest), "utf-8")


class _Built(nn.Module):
    """The student on one window, with the inputs that `encoder.Encoder` gives."""

    def __init__(self, student: Student, scale: Tensor) -> None:
        super().__init__()
        self.student, self.scale = student, scale

    def forward(self, embeddings: Tensor, positions: Tensor) -> Tensor:
        width, bias = len(self.scale), _distance_bias(positions)
        size = width // len(_SLOPES)

        def attention(*parts: Tensor) -> Tensor:
            q, k, v = (x.reshape(-1, len(_SLOPES), size).transpose(0, 1) for x in parts)
            return (
                ((q * size**-0.5 @ k.transpose(1, 2) + bias).softmax(2) @ v)
                .transpose(0, 1)
                .reshape(-1, width)
            )

        return self.student.states(embeddings[0] * self.scale, attention)[None]
