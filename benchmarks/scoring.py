"""Time `anaphora score` on one book-length document: 200,000 words and 50,000 mentions a side.

Each run is a fresh process that reads both files, so the figures are what a user waits for. The target is
10 seconds and 1 GB. Unix only, as it takes the peak memory from `wait4`.

    python benchmarks/scoring.py
"""

from __future__ import annotations

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

WORDS, MENTIONS, SENTENCE = 200_000, 50_000, 20
SLOT = WORDS // MENTIONS
SECONDS, MEGABYTES = 10, 1000

Labels = tuple[list[int], list[int]]
"""The entity of each mention, in the key and in the response."""


def novel(chance: random.Random) -> Labels:
    """A few main characters and many minor entities, with a fifth of the mentions misplaced."""
    key = [int(chance.paretovariate(0.25)) % 20_000 for _ in range(MENTIONS)]
    return key, [chance.choice(key) if chance.random() < 0.2 else entity for entity in key]


def tangled(entities: int) -> Callable[[random.Random], Labels]:
    """Unrelated partitions, so that CEAF's assignment is one giant component."""

    def labels(chance: random.Random) -> Labels:
        key, response = ([chance.randrange(entities) for _ in range(MENTIONS)] for _ in range(2))
        return key, response

    return labels


def sized(smallest: int, largest: int) -> Callable[[random.Random], Labels]:
    """One giant component of entities of nearly equal size, so that weights tie or nearly tie."""

    def side(chance: random.Random) -> list[int]:
        entities = [n for n in range(MENTIONS) for _ in range(chance.randint(smallest, largest))]
        return chance.sample(entities[:MENTIONS], MENTIONS)

    return lambda chance: (side(chance), side(chance))


def staircase(_: random.Random) -> Labels:
    """Every entity overlaps the next one opposite: one component that is a single long path."""
    return [n // 2 for n in range(MENTIONS)], [(n + 1) // 2 for n in range(MENTIONS)]


SHAPES = {
    "novel": novel,
    "tangled, 2,000 entities": tangled(2_000),
    "tangled, 5,000 entities": tangled(5_000),
    "tangled, 10,000 entities": tangled(10_000),
    "tangled, sizes all 5": sized(5, 5),
    "tangled, sizes 2 to 5": sized(2, 5),
    "staircase": staircase,
    "one entity": lambda _: ([0] * MENTIONS, [0] * MENTIONS),
}


def write(path: Path, entities: list[int], shorten_every: int = 0) -> None:
    """Write CorefUD with a three-word mention in each slot. A shortened one loses its last word."""
    misc = ["_"] * WORDS
    for number, entity in enumerate(entities):
        length = 2 if shorten_every and number % shorten_every == 0 else 3
        misc[number * SLOT] = f"Entity=(e{entity}-x-2-"
        misc[number * SLOT + length - 1] = f"Entity=e{entity})"
    with path.open("w", encoding="utf-8") as file:
        file.write("# newdoc id = book\n# global.Entity = eid-etype-head-other\n")
        for number, column in enumerate(misc):
            place = number % SENTENCE
            file.write(f"{place + 1}\tword\t_\tX\t_\t_\t{place}\tdep\t_\t{column}\n")
            if place == SENTENCE - 1:
                file.write("\n")


def measure(*arguments: str | Path) -> tuple[float, float, float, float]:
    """Elapsed seconds, CPU seconds, peak megabytes and CoNLL F1 of one run."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "anaphora", "score", "--json", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, _, usage = os.wait4(process.pid, 0)
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak, json.loads(output)["conll_f1"]


def main() -> int:
    print(f"{'Shape':<26}{'Match':<9}{'Seconds':>8}{'CPU':>7}{'MB':>6}{'CoNLL':>7}")
    within = True
    with tempfile.TemporaryDirectory() as folder:
        key, response = Path(folder, "key.conllu"), Path(folder, "response.conllu")
        for name, shape in SHAPES.items():
            ours, theirs = shape(random.Random(0))
            write(key, ours)
            for match in ("exact", "head", "partial") if shape is novel else ("exact",):
                write(response, theirs, shorten_every=5 if shape is novel else 0)
                seconds, cpu, megabytes, f1 = measure(key, response, "--match", match)
                print(f"{name:<26}{match:<9}{seconds:>8.1f}{cpu:>7.1f}{megabytes:>6.0f}{100 * f1:>7.1f}")
                within &= cpu < SECONDS and megabytes < MEGABYTES
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())
