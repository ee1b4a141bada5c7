"""Build a base of invented entities, and time look-ups in it. Needs Linux.

    python benchmarks/linking.py [--entities 1000000]

Names are drawn with Zipf frequencies, so that some words are in a tenth of them, as in Wikidata.
"""

import argparse
import gzip
import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import accumulate, product
from pathlib import Path

from anaphora.linking import SQLiteBase

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
WORDS = ["".join(parts).title() for parts in product(SYLLABLES, repeat=3)]
random.Random(0).shuffle(WORDS)
WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
QUERIES = 2000

# `getrusage` would count the memory of this process too, which the child has until it starts Python.
BUILD = """
import re, sys
from anaphora.cli import main
status = main()
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(f"build: {int(peak) / 1000:.0f} MB of memory at most")
sys.exit(status)
"""


def names(seed: int) -> Iterator[str]:
    generator = random.Random(seed)
    while True:
        yield " ".join(generator.choices(WORDS, cum_weights=WEIGHTS, k=generator.choice((1, 2, 2, 2, 3))))


def write_dump(path: Path, count: int) -> list[str]:
    """Write a file in the layout of a Wikidata dump, and return a sample of its names."""
    labels, others, generator = names(1), names(2), random.Random(3)
    sample = []
    with gzip.open(path, "wt", compresslevel=1) as file:
        file.write("[\n")
        for number in range(1, count + 1):
            label = next(labels)
            item = {
                "type": "item",
                "id": f"Q{number}",
                "labels": {"en": {"value": label}},
                "aliases": {"en": [{"value": next(others)}]},
                "descriptions": {"en": {"value": f"village in {next(others)}"}},
                "sitelinks": {f"wiki{n}": {} for n in range(min(200, int(generator.paretovariate(1.5))))},
            }
            file.write(json.dumps(item) + (",\n" if number < count else "\n]\n"))
            if number % max(1, count // QUERIES) == 0:
                sample.append(label)
    return sample


def time_searches(base: SQLiteBase, kind: str, queries: list[str]) -> None:
    times = []
    for query in queries:
        start = time.thread_time()
        base.search(query)
        times.append(1000 * (time.thread_time() - start))
    percentiles = statistics.quantiles(times, n=100, method="inclusive")
    print(f"{kind:28} median {percentiles[49]:.2f}  p99 {percentiles[98]:.2f}  most {max(times):.2f} CPU-ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--entities", type=int, default=1_000_000)
    count = parser.parse_args().entities
    with tempfile.TemporaryDirectory() as folder:
        dump, path = Path(folder, "dump.json.gz"), Path(folder, "base.sqlite")
        held = write_dump(dump, count)
        subprocess.run([sys.executable, "-c", BUILD, "kb", "build", dump, "-o", path], check=True)
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(
            f"build: {usage.ru_utime + usage.ru_stime:.0f} CPU-s, {path.stat().st_size / 1e6:.0f} MB on disk"
        )
        unseen, generator = names(4), random.Random(5)
        with SQLiteBase(path) as base:
            time_searches(base, "names in the base", held)
            time_searches(base, "other names", [next(unseen) for _ in range(QUERIES)])
            common = [" ".join(generator.sample(WORDS[:20], 3)) for _ in range(QUERIES)]
            time_searches(base, "three of the commonest words", common)


if __name__ == "__main__":
    main()
