"""Time and memory of `anaphora resolve` against the length of one text, on one thread.

python benchmarks/lengths.py BOOK.txt --model fast
"""

import argparse
from pathlib import Path

from _measure import command, of_length


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("book", type=Path)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--words", type=int, nargs="+", default=[1_000, 10_000, 100_000, 1_000_000])
    args = parser.parse_args()
    text = args.book.read_text("utf-8-sig")
    print("| Model | Words | CPU-seconds | Peak MB |\n| --- | ---: | ---: | ---: |")
    for words in args.words:
        cost = command(args.model, of_length(text, words), "--threads", "1")
        print(f"| `{args.model}` | {words:,} | {cost.cpu_seconds:.1f} | {cost.megabytes:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
