"""Cut a RoBERTa-style model short, quantise it and write it as an ONNX graph, without PyTorch."""

from __future__ import annotations

import json
from contextlib import closing
from functools import partial, reduce
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper
from safetensors import safe_open
from safetensors.numpy import load_file

from anaphora.encoder._runtime import Encoder
from anaphora.encoder._spec import (
    BUILD_FORMAT,
    EMBEDDINGS,
    GRAPH,
    KEPT_NEURONS,
    MANIFEST,
    TOKENIZER,
    EncoderSpec,
)
from anaphora.errors import ModelError

# Seven bits, because AVX2's 8-bit product saturates on the full range. One range for every processor
# keeps the results the same everywhere.
_WEIGHT_RANGE = 63
_ALL = slice(None)
_PARTS = ("query", "key", "value")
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
        self.size = config["hidden_size"] // config["num_attention_heads"]
        self.adapters = adapters
        self.peaks = peaks
        self.quantise = quantise
        self.smoothed: list[str] = []
        self.divisors: dict[str, np.ndarray] = {}
        self.prefix = "roberta." if "roberta.embeddings.LayerNorm.bias" in set(weights.keys()) else ""
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.heads: list[list[str]] = []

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

    def linear(self, name: str, outputs: Any = _ALL, inputs: Any = _ALL) -> tuple[np.ndarray, np.ndarray]:
        """Some rows and columns of a linear layer's matrix, and its bias, with the adapters merged in."""
        matrix, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        if f"{name}.up" in self.adapters:
            up, down = (self.adapters[f"{name}.{part}"].astype(np.float32) for part in ("up", "down"))
            matrix = matrix + up @ down
        return matrix[outputs][:, inputs], (bias + self.adapters.get(f"{name}.shift", 0))[outputs]

    def product(self, x: str, matrix: np.ndarray, bias: np.ndarray | None = None) -> str:
        """A linear layer with one weight scale a column, and activations quantised as they come."""
        matrix = matrix.T * self.divisors.get(x, np.float32(1))
        if not self.quantise:
            x = self.node("MatMul", x, self.constant(matrix))
            return x if bias is None else self.node("Add", x, self.constant(bias))
        inputs = [x, *map(self.constant, quantised(matrix))]
        if bias is not None:
            inputs += ["", self.constant(bias)]
        return self.node("DynamicQuantizeMatMul", *inputs, domain=FUSED)

    def norm(self, x: str, name: str) -> str:
        gain, bias = (self.constant(self.weight(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))
        return self.node("LayerNormalization", x, gain, bias, epsilon=self.config["layer_norm_eps"])

    def layer(self, x: str, name: str, read: list[int]) -> str:
        """The queries and keys of the heads in `read` are added to `heads`."""
        even, count = self.smooth(x), self.config["num_attention_heads"]
        parts = [self.product(even, *self.linear(f"{name}.attention.self.{part}")) for part in _PARTS]
        if read:
            wanted = self.constant(np.array(read))
            self.heads.append([self.node("Gather", self.by_head(part), wanted, axis=1) for part in parts[:2]])
        mixed = self.node("MultiHeadAttention", *parts, num_heads=count, domain=FUSED)
        mixed = self.product(mixed, *self.linear(f"{name}.attention.output.dense"))
        x = self.norm(self.node("Add", x, mixed), f"{name}.attention.output")
        kept = self.adapters.get(f"{name}.{KEPT_NEURONS}", _ALL)
        matrix, bias = self.linear(f"{name}.intermediate.dense", outputs=kept)
        wide = self.node("BiasGelu", self.product(self.smooth(x), matrix), self.constant(bias), domain=FUSED)
        narrow = self.product(self.smooth(wide), *self.linear(f"{name}.output.dense", inputs=kept))
        return self.norm(self.node("Add", x, narrow), f"{name}.output")

    def only_heads(self, x: str, name: str, read: list[int]) -> None:
        even, columns = self.smooth(x), np.arange(self.config["hidden_size"]).reshape(-1, self.size)[read]
        linears = (self.linear(f"{name}.attention.self.{part}", columns.ravel()) for part in _PARTS[:2])
        self.heads.append([self.by_head(self.product(even, *each), len(read)) for each in linears])

    def by_head(self, x: str, count: int = 0) -> str:
        shape = -1, count or self.config["num_attention_heads"], self.size
        return self.node("Reshape", x, self.constant(np.array(shape)))

    def serialised(self, spec: EncoderSpec) -> bytes:
        """The graph. Until the `peaks` are known, its outputs are the values to measure them on."""
        places = self.weight("embeddings.position_embeddings.weight")[self.config["pad_token_id"] + 1 :]
        places = places + self.weight("embeddings.token_type_embeddings.weight")[0]
        x = self.node("Add", "embeddings", self.node("Gather", self.constant(places), "positions"))
        x = self.norm(x, "embeddings")
        states = [x]
        for number in range(spec.layers + 1):
            name, read = f"encoder.layer.{number}", spec.heads_in(number)
            if number < spec.layers:
                states.append(self.layer(states[-1], name, read))
            elif read:
                self.only_heads(states[-1], name, read)
        wanted = spec.outputs or [spec.layers]
        x = reduce(partial(self.node, "Add"), (states[number] for number in wanted))
        heads = [self.node("Concat", *parts, axis=1) for parts in zip(*self.heads, strict=True)]
        if len(wanted) > 1:
            x = self.node("Mul", x, self.constant(np.array(1 / len(wanted), np.float32)))
        inputs = [
            helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, [1, "subwords", places.shape[1]]),
            helper.make_tensor_value_info("positions", TensorProto.INT64, ["subwords"]),
        ]
        outputs = [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, None)
            for name in (self.smoothed if self.quantise and self.peaks is None else [x, *heads])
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
    top, count = min(layers, config["num_hidden_layers"] - 1), config["num_attention_heads"]
    if not all(len(head) == 2 and 0 <= head[0] <= top and 0 <= head[1] < count for head in spec.heads):
        raise ModelError(f"the encoder's heads must be pairs of a layer up to {top} and a head below {count}")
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
    if spec.glued and config["model_type"] == "xlm-roberta":
        tokenizer["pre_tokenizer"] = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never"}
    (folder / TOKENIZER).write_text(json.dumps(tokenizer), "utf-8")

    with safe_open(base / "model.safetensors", "np") as weights:
        changes = load_file(adapters) if adapters else {}
        graph = _Graph(weights, config, changes, quantise=quantise)
        # Looked up in NumPy through a memory map, so that only the rows in use take memory.
        np.save(folder / EMBEDDINGS, graph.weight("embeddings.word_embeddings.weight").astype(np.float16))
        (folder / GRAPH).write_bytes(graph.serialised(spec))
        if not quantise:
            return
        with closing(Encoder(folder, threads=1)) as encoder:
            measured = encoder.outputs([encoder.subwords(f" {word}") for word in _CALIBRATION.split()])
        del graph
        peaks = [np.abs(values[0]).max(axis=0) for values in measured]
        (folder / GRAPH).write_bytes(_Graph(weights, config, changes, peaks).serialised(spec))
