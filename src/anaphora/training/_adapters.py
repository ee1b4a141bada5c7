"""The base encoder in PyTorch, frozen but for low-rank adapters that `encoder.build` later merges into it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from anaphora.errors import InputError
from anaphora.training._integers import IntegerProduct
from anaphora.training._precision import attend, embedded, fast_dtype, padded, wants_integers

_ATTENTION = ("attention.self.query", "attention.self.key", "attention.self.value")
_PRODUCTS = (*_ATTENTION, "attention.output.dense", "intermediate.dense", "output.dense")


class _Product(nn.Module):
    """x W + b, and with an adapter x (W + up @ down) + b."""

    weight: Tensor
    bias: Tensor

    def __init__(self, weight: Tensor, bias: Tensor, rank: int) -> None:
        super().__init__()
        self.register_buffer("weight", weight, persistent=False)
        self.register_buffer("bias", bias, persistent=False)
        self.down = nn.Parameter(torch.randn(rank, weight.shape[1]) * weight.shape[1] ** -0.5 / 2)
        self.up = nn.Parameter(torch.zeros(weight.shape[0], rank))
        self._integers = IntegerProduct(weight) if wants_integers() else None

    def forward(self, x: Tensor) -> Tensor:
        if self._integers:
            y = self._integers(x).add_(self.bias)
        else:
            y = functional.linear(x, self.weight, self.bias)
        if not len(self.down):
            return y
        return y.addmm_(x @ self.down.to(x.dtype).T, self.up.to(x.dtype).T)


class _Layer(nn.Module):
    norms: Tensor

    def __init__(self, weights: dict[str, Tensor], name: str, rank: int, heads: int, epsilon: float) -> None:
        super().__init__()
        self.heads, self.epsilon = heads, epsilon
        self.products = nn.ModuleList(
            _Product(weights[f"{name}.{part}.weight"], weights[f"{name}.{part}.bias"], rank)
            for part in _PRODUCTS
        )
        norms = [
            weights[f"{name}.{part}.LayerNorm.{kind}"]
            for part in ("attention.output", "output")
            for kind in ("weight", "bias")
        ]
        self.register_buffer("norms", torch.stack(norms), persistent=False)

    def forward(self, x: Tensor, lengths: Sequence[int]) -> Tensor:
        query, key, value, mix, widen, narrow = self.products
        x = x + mix(attend(query(x), key(x), value(x), lengths, self.heads))
        x = functional.layer_norm(x, x.shape[1:], self.norms[0], self.norms[1], self.epsilon)
        x = x + narrow(functional.gelu(widen(x)))
        return functional.layer_norm(x, x.shape[1:], self.norms[2], self.norms[3], self.epsilon)


class Adapted(nn.Module):
    """The first `layers` layers of the model in the folder `base`, with adapters above the `frozen` lowest.

    Its output is the mean of the states after the layers in `outputs`, or the last one's. Training goes on
    from the adapters in the file `start`; those of frozen layers are kept as they are.
    """

    embeddings: Tensor
    places: Tensor
    norm: Tensor

    def __init__(
        self,
        base: Path,
        layers: int,
        *,
        rank: int,
        frozen: int = 0,
        outputs: Sequence[int] = (),
        start: Path | None = None,
    ) -> None:
        super().__init__()
        config = json.loads((base / "config.json").read_text("utf-8"))
        self.ends = config["bos_token_id"], config["eos_token_id"]
        self.outputs = tuple(outputs) or (layers,)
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
        heads = config["num_attention_heads"]
        self.layers = nn.ModuleList(
            _Layer(weights, f"encoder.layer.{n}", rank * (n >= frozen), heads, self.epsilon)
            for n in range(layers)
        )
        with torch.no_grad():
            for name, parameter in self._trained().items():
                if name in earlier:
                    if earlier[name].shape != parameter.shape:
                        raise InputError(f"these adapters are not of the recipe's rank, {rank}", start)
                    parameter.copy_(earlier[name])

    def _trained(self) -> dict[str, Tensor]:
        return {
            f"encoder.layer.{number}.{part}.{name}": parameter
            for number, layer in enumerate(self.layers)
            for part, product in zip(_PRODUCTS, layer.get_submodule("products").children(), strict=True)
            for name, parameter in product.named_parameters()
            if parameter.numel()
        }

    def adapters(self) -> dict[str, Tensor]:
        """What a model's `ADAPTERS` file holds."""
        return self._kept | {name: value.detach().half().cpu() for name, value in self._trained().items()}

    def forward(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        """The states [N, width] of the sequences laid end to end, each between its two end marks."""
        ids, places, lengths = padded(sequences, self.ends, self.places.device)
        x = embedded(self.embeddings, ids) + self.places[places]
        x = functional.layer_norm(x, x.shape[1:], self.norm[0], self.norm[1], self.epsilon)
        states = []
        for number, layer in enumerate(self.layers, 1):
            x = layer(x, lengths)
            if number in self.outputs:
                states.append(x.float())
        return (torch.stack(states).mean(0) if len(states) > 1 else states[0])[: sum(lengths)]
