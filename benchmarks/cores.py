"""`anaphora resolve` on two cores against one.

    python benchmarks/cores.py CORPUS [--model NAME] [--ray] [--book]

CORPUS is anything that anaphora reads. Its texts are cut into records of about 200 words, as many as keep one
core busy for `--seconds`. Each run is the whole command with its start, pinned to its cores and left to find
them. Needs Linux.
"""

import argparse
import filecmp
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from anaphora import formats


def passages(corpus: str) -> Iterator[str]:
    for doc in formats.read(corpus):
        yield from re.findall(r"(?:\S+\s*){1,200}", doc.text)


def write_input(corpus: str, count: int, path: Path) -> int:
    """Write `count` records, and return their words."""
    texts = list(itertools.islice(itertools.cycle(passages(corpus)), count))
    path.write_text("".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts)))
    return sum(len(text.split()) for text in texts)


def megabytes(pid: int) -> float:
    """The memory of a process and its descendants, with shared pages counted once."""
    total = 0.0
    with suppress(OSError, IndexError):
        total = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1e3
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(megabytes(int(child)) for child in children.read_text().split())
    return total


def run(source: Path, target: Path, cores: list[int], *options: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of the command."""
    line = [sys.executable, "-m", "anaphora", "resolve", str(source), "-o", str(target), *options]
    start, peak = time.perf_counter(), 0.0
    with subprocess.Popen(line, preexec_fn=lambda: os.sched_setaffinity(0, cores)) as process:
        while process.returncode is None:
            peak = max(peak, megabytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
    if process.returncode:
        raise SystemExit("anaphora resolve failed")
    return time.perf_counter() - start, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--ray", action="store_true", help="also run on a local Ray with two cores")
    parser.add_argument("--book", action="store_true", help="CORPUS is one text file, to be resolved whole")
    args = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        raise SystemExit("this needs two cores")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source, first, other = folder / "in.jsonl", folder / "first.jsonl", folder / "other.jsonl"
        model = "--model", args.model
        trials = []
        for count in (1, 1, 16):  # The first fills the caches.
            write_input(args.corpus, count, source)
            trials.append(run(source, first, cores[:1], *model)[0])
        if args.book:
            source, count = Path(args.corpus), 1
            words = len(source.read_text("utf-8").split())
        else:
            count = round(args.seconds * 15 / max(trials[2] - trials[1], 0.05))
            words = write_input(args.corpus, count, source)
        print(f"{args.model}: {count:,} records, {words:,} words")

        one, peak = run(source, first, cores[:1], *model)
        print(f"one core:  {one:5.1f} s, {words / one:6,.0f} words a second, {peak:4.0f} MB")
        for label, options in [("two cores:", ()), *([("two, Ray: ", ("--ray",))] if args.ray else [])]:
            two, peak = run(source, other, cores, *model, *options)
            print(f"{label} {two:5.1f} s, {words / two:6,.0f} words a second, {peak:4.0f} MB")
            print(f"  {one / two:.2f} times as fast")
            if not filecmp.cmp(first, other, shallow=False):
                raise SystemExit("the results differ")
        print("the results are the same, byte for byte")


if __name__ == "__main__":
    main()
