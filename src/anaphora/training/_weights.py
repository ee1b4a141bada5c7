"""A model's weights, to train on from. The graphs hold the matrices, and a small file has the rest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from safetensors.torch import load_file, save
from torch import Tensor

from anaphora._files import atomic_write
from anaphora.neural import WEIGHTS


def save_weights(weights: Mapping[str, Tensor], folder: Path) -> None:
    """Write those that the folder's graphs do not hold."""
    held = dict(_in_graphs(folder))
    rest = {
        name: value.half().contiguous()
        for name, value in weights.items()
        if not (name in held and (held[name] - value).abs().max() <= value.abs().max() / 32)
    }
    with atomic_write(folder / WEIGHTS, binary=True) as file:
        file.write(save(rest))


def load_weights(folder: Path) -> dict[str, Tensor]:
    """All of them. A matrix from a graph is as the model runs it, rounded to seven bits."""
    return dict(_in_graphs(folder)) | load_file(folder / WEIGHTS)


def _in_graphs(folder: Path) -> Iterator[tuple[str, Tensor]]:
    """The quantised matrices, named by the path of the module that their node came from.

    One that a graph's top module multiplies by itself has no such name, and is left to the small file.
    """
    for path in sorted(folder.glob("*.onnx")):
        graph = onnx.load(path).graph
        stored = {each.name: numpy_helper.to_array(each) for each in graph.initializer}
        for node in graph.node:
            scaled = [
                _scaled(stored, name) for name in node.input if name in stored and name.endswith("_quantized")
            ]
            module = ".".join([path.stem, *node.name.split("/")[1:-1]])
            if node.op_type == "MatMulInteger" and scaled and module != path.stem:
                yield f"{module}.weight", scaled[0].T
            elif node.op_type == "DynamicQuantizeLSTM":
                for kind, directions in zip(("ih", "hh"), scaled, strict=True):
                    for suffix, matrix in zip(("", "_reverse"), directions, strict=True):
                        entry, output, forget, cell = matrix.T.chunk(4)  # ONNX's order of gates
                        yield f"{module}.weight_{kind}_l0{suffix}", torch.cat([entry, forget, cell, output])


def _scaled(stored: Mapping[str, np.ndarray], name: str) -> Tensor:
    scale, zero = (stored[name.removesuffix("quantized") + part] for part in ("scale", "zero_point"))
    zero, scale = (np.atleast_1d(each)[..., None, :] for each in (zero, scale))
    return torch.tensor((stored[name].astype(np.float32) - zero) * scale)
