"""Time, memory and the main characters' chains on a whole book.

    python benchmarks/books.py BOOK.txt

For each of the most used names of people, it shows the share of its uses that are in one chain, and the
other frequent names in that chain.
"""

import argparse
import resource
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import anaphora

MAIN_NAMES = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("book", type=Path)
    parser.add_argument("--model", default="fast")
    args = parser.parse_args()
    text = args.book.read_text("utf-8-sig")
    resolver = anaphora.load(args.model, threads=1)
    seconds = []
    for part in (text[: len(text) // 10], text):
        start = time.process_time()
        doc = resolver(part)
        seconds.append(time.process_time() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    growth = seconds[1] / seconds[0]
    print(f"{len(text.split()):,} words: {seconds[1]:.0f} CPU-seconds, {growth:.1f} times its first tenth")
    print(f"peak memory: {peak:.0f} MB")

    uses: dict[str, Counter[int]] = defaultdict(Counter)
    people: Counter[str] = Counter()
    for chain in doc.chains:
        for mention in chain.mentions:
            if mention.form == "name":
                name = " ".join(mention.text.split())
                uses[name][chain.id] += 1
                people[name] += chain.entity_type == "person"
    names = [name for name, _ in people.most_common(MAIN_NAMES)]
    for name in names:
        chain_id, count = uses[name].most_common(1)[0]
        mates = [
            f"{other} ({uses[other][chain_id]})" for other in names if other != name and uses[other][chain_id]
        ]
        print(f"{name:20} {uses[name].total():5} uses {count / uses[name].total():5.0%}  {', '.join(mates)}")


if __name__ == "__main__":
    main()
