"""Write a trained network as a model folder: ONNX graphs to run, and the weights that they lack."""

from __future__ import annotations

import inspect
import io
import logging
import tempfile
import warnings
from pathlib import Path

import onnx
import torch
from torch import Tensor

from anaphora._files import atomic_write
from anaphora.encoder import import_onnxruntime, seal
from anaphora.neural import MENTION_SIZES, PAIR_SIZES, TOKEN_SIZES, ModelConfig, graph_path
from anaphora.training._network import Network
from anaphora.training._weights import save_weights

Sample = tuple[Tensor, dict[int, str]]


def _samples(config: ModelConfig, encoder_width: int) -> dict[str, list[Sample]]:
    """For each graph, an example of each input, and the names of its axes that vary."""
    sizes = {"tokens": 7, "spans": 5, "mentions": 4, "earlier": 6, "candidates": 3, "subwords": 9, "size": 8}

    def real(*shape: int | str) -> Sample:
        axes = {axis: size for axis, size in enumerate(shape) if isinstance(size, str)}
        return torch.zeros([sizes[size] if isinstance(size, str) else size for size in shape]), axes

    def whole(*shape: int | str) -> Sample:
        tensor, axes = real(*shape)
        return tensor.long(), axes

    states, x, vectors = encoder_width, config.shape.width, 3 * config.shape.pair
    pairs = "mentions", "candidates"
    heads = len(config.encoder.heads)
    samples = {
        "words": [
            real(1, "tokens", states),
            whole(1, "tokens", len(TOKEN_SIZES)),
            whole(1, "tokens"),
            *[whole("spans")] * 2,
            whole(1),
        ],
        "syntax": [real("tokens", x), whole("tokens")],
        "mentions": [
            real("tokens", states),
            real("tokens", x),
            *[whole("mentions")] * 4,
            whole("mentions", len(MENTION_SIZES)),
        ],
        "rough": [
            real("mentions", vectors),
            real("earlier", vectors),
            real("mentions", states),
            real("earlier", states),
            whole("mentions", "earlier"),
        ],
        "links": [
            real("mentions", vectors),
            real("earlier", vectors),
            whole(*pairs),
            real(*pairs, sum(PAIR_SIZES)),
            *[real(*pairs)] * 3,
            whole("mentions"),
        ],
    }
    if heads:
        samples["attention"] = [*[real("subwords", heads, "size")] * 2, whole("mentions", 3)]
        samples["links"] += [real(*pairs, 2 * heads + 1), real("mentions")]
    return samples


def _graph(module: torch.nn.Module, samples: list[Sample]) -> onnx.ModelProto:
    names = list(inspect.signature(module.forward).parameters)[: len(samples)]
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about batches of LSTMs, which resolving never has
        torch.onnx.export(
            module,
            tuple(tensor.clone() for tensor, _ in samples),
            buffer,  # type: ignore[arg-type]
            input_names=names,
            dynamic_axes={name: axes for name, (_, axes) in zip(names, samples, strict=True)},
            opset_version=17,
            dynamo=False,
        )
    graph = onnx.load_from_string(buffer.getvalue())
    for node in graph.graph.node:
        node.doc_string = ""  # a stack trace, with the paths of the machine that trained
    return graph


def _quantised(graph: onnx.ModelProto) -> bytes:
    import_onnxruntime()
    from onnxruntime.quantization import quantize_dynamic

    # The quantiser logs advice through the root logger, and would configure it.
    muted = logging.NullHandler()
    logging.root.addHandler(muted)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / "graph.onnx"
            quantize_dynamic(
                graph, path, op_types_to_quantize=["MatMul", "LSTM"], per_channel=True, reduce_range=True
            )
            return path.read_bytes()
    finally:
        logging.root.removeHandler(muted)


def serialised(module: torch.nn.Module, samples: list[Sample], *, quantise: bool = True) -> bytes:
    graph = _graph(module, samples)
    return _quantised(graph) if quantise else bytes(graph.SerializeToString())


def export(network: Network, config: ModelConfig, folder: Path, *, quantise: bool = True) -> None:
    """Write the model into `folder`, its description last."""
    folder.mkdir(parents=True, exist_ok=True)
    network = network.cpu().eval()
    for name, samples in _samples(config, len(network.words.mean)).items():
        with atomic_write(graph_path(folder, name), binary=True) as file:
            file.write(serialised(getattr(network, name), samples, quantise=quantise))
    save_weights(network.state_dict(), folder)
    seal(folder)
    config.save(folder)
