"""The base encoder in PyTorch, frozen but for low-rank adapters that `encoder.build` later merges into it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn import functional

from anaphora._files import atomic_write
from anaphora.encoder import KEPT_NEURONS, EncoderSpec
from anaphora.errors import InputError
from anaphora.training._integers import IntegerProduct
from anaphora.training._precision import attend, embedded, fast_dtype, padded, wants_integers

_ATTENTION = ("attention.self.query", "attention.self.key", "attention.self.value")
_PRODUCTS = (*_ATTENTION, "attention.output.dense", "intermediate.dense", "output.dense")
_SHIFT = "output.dense.shift"

Weights = dict[str, Tensor]


def shrink(adapters: Path, share: float, target: Path) -> None:
    """Write adapters that make this `share` of the change.

    Whole ones fit the training text too closely, and blunt the attention heads that were not being read.
    """
    tensors = {
        name: value * share if name.endswith(".up") else value for name, value in load_file(adapters).items()
    }
    target.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(target, binary=True) as file:
        file.write(save(tensors))


class _Product(nn.Module):
    """x W + b, and with an adapter x (W + up @ down) + b."""

    weight: Tensor
    bias: Tensor
    outputs: Tensor | None
    inputs: Tensor | None

    def __init__(self, weight: Tensor, bias: Tensor, rank: int) -> None:
        super().__init__()
        for name, value in {"weight": weight, "bias": bias, "outputs": None, "inputs": None}.items():
            self.register_buffer(name, value, persistent=False)
        self.down = nn.Parameter(torch.randn(rank, weight.shape[1]) * weight.shape[1] ** -0.5 / 2)
        self.up = nn.Parameter(torch.zeros(weight.shape[0], rank))
        self._integers: IntegerProduct | None = None

    def keep_outputs(self, numbers: Tensor) -> None:
        self.weight, self.bias, self.outputs = self.weight[numbers], self.bias[numbers], numbers
        self._integers = None

    def keep_inputs(self, numbers: Tensor, shift: Tensor) -> None:
        self.weight, self.bias = self.weight[:, numbers].contiguous(), self.bias + shift.to(self.bias.dtype)
        self.inputs, self._integers = numbers, None

    def forward(self, x: Tensor) -> Tensor:
        if wants_integers():
            self._integers = self._integers or IntegerProduct(self.weight)
            y = self._integers(x).add_(self.bias)
        else:
            y = functional.linear(x, self.weight, self.bias)
        if not len(self.down):
            return y
        down = self.down if self.inputs is None else self.down.index_select(1, self.inputs)
        up = self.up if self.outputs is None else self.up.index_select(0, self.outputs)
        return y.addmm_(x @ down.to(x.dtype).T, up.to(x.dtype).T)


class Layer(nn.Module):
    """Of a layer that is not `whole`, only the queries and keys of the heads in `read` are made."""

    norms: Tensor
    products: Any

    def __init__(
        self, weights: Weights, name: str, rank: int, config: dict[str, Any], read: list[int], whole: bool
    ) -> None:
        super().__init__()
        self.heads, self.epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self.name, self.read, self.whole = name, read, whole
        self.pruned: Weights = {}
        self.products = nn.ModuleList(
            _Product(weights[f"{name}.{part}.weight"], weights[f"{name}.{part}.bias"], rank)
            for part in _PRODUCTS[: None if whole else 2]
        )
        for product in () if whole else self.products:
            product.keep_outputs(torch.arange(len(product.weight)).view(self.heads, -1)[read].ravel())
        norms = [
            weights[f"{name}.{part}.LayerNorm.{kind}"]
            for part in ("attention.output", "output")
            for kind in ("weight", "bias")
        ]
        self.register_buffer("norms", torch.stack(norms), persistent=False)

    def prune(self, kept: Tensor, shift: Tensor) -> None:
        """Keep these feed-forward neurons. `shift` stands in for the others."""
        self.products[-2].keep_outputs(kept.long())
        self.products[-1].keep_inputs(kept.long(), shift)
        self.pruned = {f"{self.name}.{KEPT_NEURONS}": kept.short(), f"{self.name}.{_SHIFT}": shift.half()}

    def forward(self, x: Tensor, lengths: Sequence[int]) -> tuple[Tensor, list[Tensor]]:
        """The new states, and the queries and keys that are read."""
        if not self.whole:
            return x, [product(x).unflatten(1, (len(self.read), -1)) for product in self.products]
        query, key, value, mix, widen, narrow = self.products
        parts = query(x), key(x)
        read = [part.unflatten(1, (self.heads, -1))[:, self.read] for part in parts if self.read]
        x = x + mix(attend(*parts, value(x), lengths, self.heads))
        x = functional.layer_norm(x, x.shape[1:], self.norms[0], self.norms[1], self.epsilon)
        x = x + narrow(functional.gelu(widen(x)))
        return functional.layer_norm(x, x.shape[1:], self.norms[2], self.norms[3], self.epsilon), read


class Adapted(nn.Module):
    """The encoder of `spec`, from the model in `base`, with adapters above the `frozen` lowest layers.

    Training goes on from the adapters in the file `start`; those of frozen layers are kept as they are.
    """

    embeddings: Tensor
    places: Tensor
    norm: Tensor
    layers: Any

    def __init__(
        self, base: Path, spec: EncoderSpec, *, rank: int, frozen: int = 0, start: Path | None = None
    ) -> None:
        super().__init__()
        config = json.loads((base / "config.json").read_text("utf-8"))
        self.ends = config["bos_token_id"], config["eos_token_id"]
        self.outputs = spec.outputs or [spec.layers]
        self.epsilon = config["layer_norm_eps"]
        weights = {n.removeprefix("roberta."): w for n, w in load_file(base / "model.safetensors").items()}
        earlier = load_file(start) if start else {}
        self._kept = {name: value for name, value in earlier.items() if int(name.split(".")[2]) < frozen}
        for name in (name.removesuffix(".up") for name in self._kept if name.endswith(".up")):
            weights[f"{name}.weight"] += earlier[f"{name}.up"].float() @ earlier[f"{name}.down"].float()
        weights = {name: value.to(fast_dtype()) for name, value in weights.items()}

        places = weights["embeddings.position_embeddings.weight"][config["pad_token_id"] + 1 :]
        buffers = {
            "embeddings": weights["embeddings.word_embeddings.weight"],
            "places": places + weights["embeddings.token_type_embeddings.weight"][0],
            "norm": torch.stack([weights[f"embeddings.LayerNorm.{kind}"] for kind in ("weight", "bias")]),
        }
        for name, value in buffers.items():
            self.register_buffer(name, value, persistent=False)
        self.layers = nn.ModuleList(
            Layer(
                weights, f"encoder.layer.{n}", rank * (n >= frozen), config, spec.heads_in(n), n < spec.layers
            )
            for n in range(spec.layers + bool(spec.heads_in(spec.layers)))
        )
        for layer in self.layers[: spec.layers]:
            if (kept := earlier.get(f"{layer.name}.{KEPT_NEURONS}")) is not None:
                layer.prune(kept, earlier[f"{layer.name}.{_SHIFT}"])
        with torch.no_grad():
            for name, parameter in self._trained().items():
                if name in earlier:
                    if earlier[name].shape != parameter.shape:
                        raise InputError(f"these adapters are not of the recipe's rank, {rank}", start)
                    parameter.copy_(earlier[name])

    def _trained(self) -> dict[str, Tensor]:
        return {
            f"{layer.name}.{part}.{name}": parameter
            for layer in self.layers
            for part, product in zip(_PRODUCTS, layer.products, strict=False)
            for name, parameter in product.named_parameters()
            if parameter.numel()
        }

    def adapters(self) -> dict[str, Tensor]:
        """What a model's `ADAPTERS` file holds."""
        trained = {name: value.detach().half() for name, value in self._trained().items()}
        pruned = {name: value for layer in self.layers for name, value in layer.pruned.items()}
        return {name: value.cpu() for name, value in (self._kept | trained | pruned).items()}

    def forward(self, sequences: Sequence[Sequence[int]]) -> list[Tensor]:
        """The states [N, width], and the queries and keys of the spec's heads if it names any.

        The sequences lie end to end, each between its two end marks.
        """
        ids, places, lengths = padded(sequences, self.ends, self.places.device)
        x = embedded(self.embeddings, ids) + self.places[places]
        x = functional.layer_norm(x, x.shape[1:], self.norm[0], self.norm[1], self.epsilon)
        states, heads = [], []
        for number, layer in enumerate(self.layers, 1):
            x, read = layer(x, lengths)
            heads += [read] if read else []
            if number in self.outputs:
                states.append(x.float())
        outputs = [torch.stack(states).mean(0), *(torch.cat(parts, 1) for parts in zip(*heads, strict=True))]
        return [output[: sum(lengths)] for output in outputs]
