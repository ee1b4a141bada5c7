"""Measure the share of CPU time that tags, trees, statuses and the discourse stage take.

    python benchmarks/discourse_cost.py corpora/gum/dev

Scoring arcs, types and statuses is a few small products inside graphs that coreference runs anyway, and is
not counted.
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import anaphora
from anaphora import discourse, formats
from anaphora.neural import _trees as trees
from anaphora.neural._links import PairScorer


def timed(function: Callable[..., Any], spent: Counter[str], label: str) -> Callable[..., Any]:
    def run(*args: Any, **options: Any) -> Any:
        start = time.process_time_ns()
        result = function(*args, **options)
        spent[label] += time.process_time_ns() - start
        return result

    return run


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", help="a file or folder of documents")
    parser.add_argument("--model", default="fast")
    args = parser.parse_args()
    texts = [doc.text for doc in formats.read(args.corpus)]
    resolver = anaphora.load(args.model, threads=1)
    resolver(texts[0][:2000])
    spent: Counter[str] = Counter()
    for owner, name, label in (
        (trees, "decode", "syntax"),
        (resolver._model, "syntax", "syntax"),
        (trees, "write", "syntax"),
        (PairScorer, "relatives", "anchors and members"),
        (discourse, "describe", "discourse stage"),
    ):
        setattr(owner, name, timed(getattr(owner, name), spent, label))
    start = time.process_time_ns()
    for text in texts:
        resolver(text)
    rest = time.process_time_ns() - start - spent.total()
    words = sum(len(text.split()) for text in texts)
    for label, nanoseconds in (*spent.items(), ("together", spent.total())):
        print(f"{label:20} {nanoseconds / words / 1000:5.1f} µs a word, {nanoseconds / rest:.1%} of the rest")


if __name__ == "__main__":
    main()
