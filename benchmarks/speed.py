"""Speed, start-up time and memory of the models, beside fastcoref in the same run.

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
import time
from pathlib import Path

from _measure import command, of_length

import anaphora
from anaphora import formats

ONE_THREAD = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
SENTENCE = "Marta sold her bicycle because she never rode it."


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
    parser.add_argument("--models", nargs="+", default=["tiny", "fast", "accurate", "multilingual"])
    parser.add_argument("--peer", metavar="PYTHON")
    args = parser.parse_args()
    texts = [doc.text for doc in formats.read(args.corpus)]
    words = sum(len(text.split()) for text in texts)

    # Before this process grows: a child's peak memory starts from its parent's.
    for model in args.models:
        start = statistics.median(command(model, SENTENCE).seconds for _ in range(5))
        peak = command(model, of_length("\n\n".join(texts), 16_000)).megabytes
        print(f"{model}: {start:.2f} s from start to first answer; {peak:.0f} MB at most on 16,000 words")

    resolvers = {model: anaphora.load(model, threads=1) for model in args.models}
    for model, resolver in resolvers.items():
        seconds = statistics.median(cpu_seconds(resolver, SENTENCE) for _ in range(21))
        print(f"{model}: {1000 * seconds:.1f} ms for one sentence")
    peer = None
    if args.peer:
        line = [args.peer, str(Path(__file__).with_name("fastcoref_peer.py"))]
        peer = subprocess.Popen(
            line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=ONE_THREAD
        )
        peer_seconds(peer, SENTENCE)
    ours, theirs = dict.fromkeys(resolvers, 0.0), 0.0
    for text in texts:
        for model, resolver in resolvers.items():
            ours[model] += cpu_seconds(resolver, text)
        theirs += peer_seconds(peer, text) if peer else 0
    if peer:
        peer.communicate()
        print(f"fastcoref: {words / theirs:,.0f} words per CPU-second")
    for model, seconds in ours.items():
        ratio = f", {theirs / seconds:.1f} times fastcoref" if peer else ""
        print(f"{model}: {words / seconds:,.0f} words per CPU-second on {words:,} words{ratio}")


if __name__ == "__main__":
    main()
