"""The accuracy table: each model on each dev set, by `anaphora evaluate`.

python benchmarks/accuracy.py corpora --models tiny fast accurate
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path


def evaluate(corpus: Path, *options: object) -> float:
    line = [sys.executable, "-m", "anaphora", "evaluate", corpus, "--json", *options]
    report = json.loads(subprocess.run(list(map(str, line)), stdout=subprocess.PIPE, check=True).stdout)
    return 100 * (report["gap"]["overall"]["f1"] if "gap" in report else report["conll_f1"])


def column(data: Path, model: str) -> dict[str, float]:
    run, gum = ("--model", model, "--threads", 1), data / "gum/dev"
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder) / "gum.jsonl"
        return {
            "GUM": evaluate(gum, *run, "--save", saved),
            "GUM, from raw text": evaluate(gum, *run, "--input", "text"),
            "GUM, head match, no singletons": evaluate(
                gum, "--predictions", saved, "--match", "head", "--no-singletons"
            ),
            "OntoGUM": evaluate(data / "ontogum/dev/conllu", *run, "--scheme", "ontonotes"),
            "LitBank": evaluate(data / "litbank/dev/conll", *run, "--scheme", "litbank"),
            "GAP": evaluate(data / "gap/dev", *run),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that `anaphora corpus download` filled")
    parser.add_argument("--models", nargs="+", default=["tiny", "fast", "accurate"])
    args = parser.parse_args()
    columns = [column(args.data, model) for model in args.models]
    print("| Dev set |", *(f"`{model}` |" for model in args.models))
    print("| --- |", *("---: |" for _ in args.models))
    for name in columns[0]:
        print(f"| {name} |", *(f"{each[name]:.1f} |" for each in columns))


if __name__ == "__main__":
    main()
