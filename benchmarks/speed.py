"""Speed, start-up time and memory of a model, beside fastcoref in the same run.

    python benchmarks/speed.py CORPUS --peer PYTHON

CORPUS is anything that anaphora reads, and only its raw texts are used. PYTHON is the interpreter of an
environment with fastcoref; see `fastcoref_peer.py`. Both run on one thread, one text a call, and take turns.
A word is what whitespace separates.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import anaphora
from anaphora import formats

ONE_THREAD = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
SENTENCE = "Marta sold her bicycle because she never rode it."


def command(model: str, text: str) -> tuple[float, float]:
    """The seconds and peak megabytes of `anaphora resolve` on a text."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "text.txt"
        path.write_text(text, "utf-8")
        start = time.perf_counter()
        line = [sys.executable, "-m", "anaphora", "resolve", str(path), "--model", model, "--to", "jsonl"]
        _, status, usage = os.wait4(subprocess.Popen(line, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit("anaphora resolve failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def cpu_seconds(resolver: anaphora.Resolver, text: str) -> float:
    start = time.process_time()
    resolver(text)
    return time.process_time() - start


def peer_seconds(peer: subprocess.Popen[str], text: str) -> float:
    assert peer.stdin and peer.stdout
    print(json.dumps(text), file=peer.stdin, flush=True)
    return float(peer.stdout.readline())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--peer", metavar="PYTHON")
    args = parser.parse_args()
    texts = [doc.text for doc in formats.read(args.corpus)]
    words = sum(len(text.split()) for text in texts)

    # Before this process grows: a child's peak memory starts from its parent's.
    start = statistics.median(command(args.model, SENTENCE)[0] for _ in range(5))
    print(f"start to first answer: {start:.2f} s")
    long = " ".join("\n\n".join(texts * (16_000 // words + 1)).split(" ")[:16_000])
    print(f"peak memory on {len(long.split()):,} words: {command(args.model, long)[1]:.0f} MB")

    resolver = anaphora.load(args.model, threads=1)
    print(
        f"one sentence: {1000 * statistics.median(cpu_seconds(resolver, SENTENCE) for _ in range(21)):.1f} ms"
    )
    peer = None
    if args.peer:
        line = [args.peer, str(Path(__file__).with_name("fastcoref_peer.py"))]
        peer = subprocess.Popen(
            line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=ONE_THREAD
        )
        peer_seconds(peer, SENTENCE)
    ours = theirs = 0.0
    for text in texts:
        ours += cpu_seconds(resolver, text)
        theirs += peer_seconds(peer, text) if peer else 0
    print(f"{args.model}: {words / ours:,.0f} words per CPU-second on {words:,} words")
    if peer:
        peer.communicate()
        print(f"fastcoref: {words / theirs:,.0f} words per CPU-second; ratio {theirs / ours:.2f}")


if __name__ == "__main__":
    main()
