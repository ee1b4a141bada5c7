"""How much of a model's time is the encoder's int8 matrix products, and how near they are to the peak.

    python benchmarks/products.py CORPUS

The peak is the best rate that the same kernel reaches on one core, with operands that stay in the cache.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

import anaphora
from anaphora import formats
from anaphora.encoder import open_session


def peak(rows: int, inner: int, columns: int) -> float:
    """Operations a second."""
    weights = numpy_helper.from_array(np.ones((inner, columns), np.int8), "w")
    ends = [
        helper.make_tensor_value_info(*end, None)
        for end in (("x", TensorProto.UINT8), ("y", TensorProto.INT32))
    ]
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["x", "w"], ["y"])], "g", ends[:1], ends[1:], [weights]
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    session, inputs = open_session(model.SerializeToString(), 1), {"x": np.ones((rows, inner), np.uint8)}
    times = []
    for _ in range(300):
        start = time.perf_counter()
        session.run(None, inputs)
        times.append(time.perf_counter() - start)
    return 2 * rows * inner * columns / min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--model", default="fast")
    args = parser.parse_args()
    texts = [doc.text for doc in formats.read(args.corpus)]
    plain, sessions = onnxruntime.InferenceSession, []

    with tempfile.TemporaryDirectory() as folder:

        def profiled(source: str | bytes, options: onnxruntime.SessionOptions, **settings: object) -> object:
            options.enable_profiling = str(source[-12:]) == "encoder.onnx"
            options.profile_file_prefix = f"{folder}/encoder"
            session = plain(source, options, **settings)
            sessions.extend([session] * options.enable_profiling)
            return session

        onnxruntime.InferenceSession = profiled
        resolver = anaphora.load(args.model, threads=1)
        start = time.perf_counter()
        for text in texts:
            resolver(text)
        whole = time.perf_counter() - start
        events = json.loads(Path(sessions[-1].end_profiling()).read_text("utf-8"))

    nodes = [event for event in events if event["cat"] == "Node"]
    products = [event for event in nodes if event["args"]["op_name"] == "DynamicQuantizeMatMul"]
    seconds, operations = sum(event["dur"] for event in products) / 1e6, 0
    for event in products:
        (given,), (made,) = (event["args"][f"{end}_type_shape"][0].values() for end in ("input", "output"))
        operations += 2 * given[-1] * int(np.prod(made))
    best = max(peak(*shape) for shape in ((192, 768, 768), (384, 768, 768), (384, 1024, 512)))
    print(f"encoder: {sum(event['dur'] for event in nodes) / 1e6 / whole:.0%} of the time")
    print(f"its products: {seconds / whole:.0%} of the time, at {operations / seconds / 1e9:.0f} GOPS")
    print(f"peak: {best / 1e9:.0f} GOPS, of which that is {operations / seconds / best:.0%}")


if __name__ == "__main__":
    main()
