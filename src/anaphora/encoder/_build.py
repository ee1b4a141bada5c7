"""Cut a RoBERTa-style model short, quantise it and write it as an ONNX graph, without PyTorch."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import closing
from functools import partial, reduce
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper
from safetensors import safe_open
from safetensors.numpy import load_file

from anaphora.encoder._runtime import Encoder
from anaphora.encoder._spec import BUILD_FORMAT, EMBEDDINGS, GRAPH, MANIFEST, TOKENIZER, EncoderSpec
from anaphora.errors import ModelError

# Seven bits, because AVX2's 8-bit product saturates on the full range. One range for every processor
# keeps the results the same everywhere.
_WEIGHT_RANGE = 63
FUSED = "com.microsoft"
# The outlying dimensions are the same few in any text that has sentence ends and function words.
_CALIBRATION = (
    """The ferry left at 7, and its pilot waved to us. "Who's there?" asked Mr. Olin. Nobody answered him."""
)


def quantised(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A matrix as integers, and the scale of each column."""
    scale = np.maximum(np.abs(matrix).max(axis=0), 1e-8) / np.float32(_WEIGHT_RANGE)
    return np.round(matrix / scale).astype(np.int8), scale


def graph_bytes(
    nodes: list[NodeProto],
    inputs: list[ValueInfoProto],
    outputs: list[ValueInfoProto],
    constants: list[TensorProto],
) -> bytes:
    model = helper.make_model(
        helper.make_graph(nodes, "encoder", inputs, outputs, constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


class _Graph:
    """Collects the nodes and constants of the layers, from word embeddings to hidden states."""

    def __init__(
        self,
        weights: Any,
        config: dict[str, Any],
        adapters: dict[str, np.ndarray],
        peaks: list[np.ndarray] | None = None,
        *,
        quantise: bool = True,
    ) -> None:
        self.weights = weights
        self.config = config
        self.adapters = adapters
        self.peaks = peaks
        self.quantise = quantise
        self.smoothed: list[str] = []
        self.divisors: dict[str, np.ndarray] = {}
        self.prefix = "roberta." if "roberta.embeddings.LayerNorm.bias" in set(weights.keys()) else ""
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def weight(self, name: str) -> np.ndarray:
        return np.asarray(self.weights.get_tensor(self.prefix + name), np.float32)

    def constant(self, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def smooth(self, x: str) -> str:
        """Shrink the few dimensions of `x` whose `peaks` would use up the 8-bit range.

        `product` scales its weights up to match. This halves the error of quantising.
        """
        self.smoothed.append(x)
        if self.peaks is None:
            return x
        peaks = self.peaks[len(self.smoothed) - 1]
        divisor = np.sqrt(np.maximum(peaks / np.quantile(peaks, 0.9), 1)).astype(np.float32)
        x = self.node("Mul", x, self.constant(1 / divisor))
        self.divisors[x] = divisor[:, None]
        return x

    def product(self, x: str, name: str, *, bias: bool = True) -> str:
        """A linear layer with one weight scale a column, and activations quantised as they come."""
        matrix = self.weight(f"{name}.weight")
        if f"{name}.up" in self.adapters:
            up, down = (self.adapters[f"{name}.{part}"].astype(np.float32) for part in ("up", "down"))
            matrix = matrix + up @ down
        matrix = matrix.T * self.divisors.get(x, np.float32(1))
        if not self.quantise:
            x = self.node("MatMul", x, self.constant(matrix))
            return self.node("Add", x, self.constant(self.weight(f"{name}.bias"))) if bias else x
        inputs = [x, *map(self.constant, quantised(matrix))]
        if bias:
            inputs += ["", self.constant(self.weight(f"{name}.bias"))]
        return self.node("DynamicQuantizeMatMul", *inputs, domain=FUSED)

    def norm(self, x: str, name: str) -> str:
        gain, bias = (self.constant(self.weight(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))
        return self.node("LayerNormalization", x, gain, bias, epsilon=self.config["layer_norm_eps"])

    def layer(self, x: str, name: str) -> str:
        even = self.smooth(x)
        parts = (self.product(even, f"{name}.attention.self.{part}") for part in ("query", "key", "value"))
        heads = self.config["num_attention_heads"]
        mixed = self.node("MultiHeadAttention", *parts, num_heads=heads, domain=FUSED)
        mixed = self.product(mixed, f"{name}.attention.output.dense")
        x = self.norm(self.node("Add", x, mixed), f"{name}.attention.output")
        wide = self.product(self.smooth(x), f"{name}.intermediate.dense", bias=False)
        bias = self.constant(self.weight(f"{name}.intermediate.dense.bias"))
        wide = self.node("BiasGelu", wide, bias, domain=FUSED)
        narrow = self.product(self.smooth(wide), f"{name}.output.dense")
        return self.norm(self.node("Add", x, narrow), f"{name}.output")

    def serialised(self, layers: int, wanted: Sequence[int]) -> bytes:
        """The graph. Until the `peaks` are known, its outputs are the values to measure them on."""
        places = self.weight("embeddings.position_embeddings.weight")[self.config["pad_token_id"] + 1 :]
        places = places + self.weight("embeddings.token_type_embeddings.weight")[0]
        x = self.node("Add", "embeddings", self.node("Gather", self.constant(places), "positions"))
        x = self.norm(x, "embeddings")
        states = [x]
        for number in range(layers):
            states.append(self.layer(states[-1], f"encoder.layer.{number}"))
        x = reduce(partial(self.node, "Add"), (states[number] for number in wanted or [layers]))
        if len(wanted) > 1:
            x = self.node("Mul", x, self.constant(np.array(1 / len(wanted), np.float32)))
        inputs = [
            helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, [1, "subwords", places.shape[1]]),
            helper.make_tensor_value_info("positions", TensorProto.INT64, ["subwords"]),
        ]
        outputs = [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, None)
            for name in (self.smoothed if self.quantise and self.peaks is None else [x])
        ]
        return graph_bytes(self.nodes, inputs, outputs, self.constants)


def build(
    base: Path, spec: EncoderSpec, folder: Path, adapters: Path | None = None, *, quantise: bool = True
) -> None:
    """Write the encoder that `spec` describes to `folder`, from the model in `base`."""
    layers = spec.layers
    config = json.loads((base / "config.json").read_text("utf-8"))
    if config.get("model_type") not in ("roberta", "xlm-roberta"):
        raise ModelError(f"{base}: a {config.get('model_type')} model; only RoBERTa and XLM-R are supported")
    if not 0 < layers <= config["num_hidden_layers"]:
        raise ModelError(f"{base}: {layers} layers asked of a model with {config['num_hidden_layers']}")
    if not all(0 < number <= layers for number in spec.outputs):
        raise ModelError(f"the encoder's outputs {spec.outputs} are not among its {layers} layers")
    manifest = {
        "format": BUILD_FORMAT,
        "width": config["hidden_size"],
        "positions": config["max_position_embeddings"] - config["pad_token_id"] - 1,
        "first_id": config["bos_token_id"],
        "last_id": config["eos_token_id"],
    }
    (folder / MANIFEST).write_text(json.dumps(manifest), "utf-8")

    tokenizer = json.loads((base / "tokenizer.json").read_text("utf-8"))
    # Without these, `</s>` in a user's text is spelt out like any other word.
    tokenizer |= {"added_tokens": [], "post_processor": None, "truncation": None, "padding": None}
    (folder / TOKENIZER).write_text(json.dumps(tokenizer), "utf-8")

    with safe_open(base / "model.safetensors", "np") as weights:
        changes = load_file(adapters) if adapters else {}
        graph = _Graph(weights, config, changes, quantise=quantise)
        # Looked up in NumPy through a memory map, so that only the rows in use take memory.
        np.save(folder / EMBEDDINGS, graph.weight("embeddings.word_embeddings.weight").astype(np.float16))
        (folder / GRAPH).write_bytes(graph.serialised(layers, spec.outputs))
        if not quantise:
            return
        with closing(Encoder(folder, threads=1)) as encoder:
            measured = encoder.outputs([encoder.subwords(f" {word}") for word in _CALIBRATION.split()])
        del graph
        peaks = [np.abs(values[0]).max(axis=0) for values in measured]
        (folder / GRAPH).write_bytes(_Graph(weights, config, changes, peaks).serialised(layers, spec.outputs))
