"""Count a model's errors on the model-labelled dev set of users' text, by genre and by kind.

    python benchmarks/users_text.py corpora --model fast

It uses only the public API, so another release's interpreter can run it. labels/README.md says what is
labelled and what counts as an error.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import anaphora

sys.path.insert(0, str(Path(__file__).parents[1]))
from labels import labelled, mistakes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path, help="the folder that holds the sources")
    parser.add_argument("--model", default="fast", help="a name or a folder")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--list", action="store_true", help="print each error")
    args = parser.parse_args()

    resolver = anaphora.load(args.model, threads=args.threads)
    items, errors = Counter[str](), Counter[str]()
    for passage, labels in labelled("dev"):
        text = passage.text(args.corpora)
        for number, is_wrong in mistakes(resolver(text), passage, labels):
            (kind, item), label = passage.items[number - 1], labels[number]
            for row in ("all", f"genre {passage.genre}", f"kind {kind}", f"label {label.verdict}"):
                items[row] += 1
                errors[row] += is_wrong
            if is_wrong and args.list:
                place = f"{text[max(item.start - 70, 0) : item.start]}[{text[item.start : item.end]}]"
                right = text[slice(*label.antecedent.phrase)] if label.antecedent else label.verdict
                print(f"{passage.id} {number}: {place!r} is {right!r}")
    print(f"{'':22}{'items':>6}{'errors':>8}")
    for row, total in sorted(items.items()):
        print(f"{row:22}{total:6}{errors[row]:8}{errors[row] / total:8.1%}")


if __name__ == "__main__":
    main()
