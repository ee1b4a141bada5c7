"""Compare the architectures in accuracy and speed, and plot what hard filtering of mentions trades.

    python benchmarks/architectures.py corpora/gum/dev --plot docs/filtering.svg

Every model gets the corpus's words, sentences and speakers, and predicted syntax. Scores are for exact
spans with singletons. Speed is in words per CPU-second on one thread. The feature models share one parse by
`fast`, whose time is added to theirs.
"""

import argparse
import time
from pathlib import Path
from typing import NamedTuple

from _tradeoff import Point, chart

import anaphora
from anaphora import Document, formats, metrics
from anaphora._resolver import NEURAL, architecture_of, model_folder, split_options
from anaphora.document import Word

MODELS = """rules rules:mentions=classifier mention-pair:clustering=closest mention-pair
    mention-rank:mentions=rules mention-rank entity tiny fast accurate""".split()
FILTERS = {
    "referential": (0.45, 0.6, 0.75, 0.9),
    "anaphoric": (0.25, 0.5, 0.7, 0.85),
    "discourse-new": (0.1, 0.2, 0.35, 0.5),
}


class Run(NamedTuple):
    docs: list[Document]
    seconds: float


def run(model: str, docs: list[Document]) -> Run:
    resolver = anaphora.load(model, threads=1, scheme="gum")
    resolver(docs[0])
    start = time.process_time()
    return Run(list(resolver.pipe(docs)), time.process_time() - start)


def shown(gold: list[Document], syntax: list[Document] | None, *, mentions: bool) -> list[Document]:
    docs = [doc.unlabelled(keep_mentions=mentions) for doc in gold]
    for number, doc in enumerate(docs):
        doc.meta, doc.source = {}, {}
        doc.words = syntax[number].words if syntax else [Word(w.start, w.end, w.text) for w in doc.words]
    return docs


def point(label: str, scores: metrics.Scores) -> Point:
    return Point(label, 100 * scores.muc.recall, 100 * scores.muc.precision, 100 * scores.conll_f1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument("--plot", type=Path, metavar="SVG", help="also sweep the filters of mention-rank")
    args = parser.parse_args()
    gold = list(formats.read(args.corpus))
    words = sum(len(doc.words) for doc in gold)
    bare = shown(gold, None, mentions=False)
    for doc in bare:
        doc.given_mentions = []
    parse = run("fast", bare)

    print("| Model | Mention F1 | CoNLL F1 | With given mentions | Words/s | With given syntax |")
    print("| --- |" + " ---: |" * 5)
    joint = []
    for model in args.models:
        is_neural = architecture_of(model_folder(split_options(model)[0])) == NEURAL
        syntax = None if is_neural else parse.docs
        found, given = (run(model, shown(gold, syntax, mentions=each)) for each in (False, True))
        scores = metrics.score(gold, found.docs)
        figures = scores.mentions.f1, scores.conll_f1, metrics.score(gold, given.docs).conll_f1
        speeds = [f"{words / (found.seconds + parse.seconds):,.0f}", f"{words / found.seconds:,.0f}"]
        cells = [*(f"{100 * each:.1f}" for each in figures), *([speeds[1], ""] if is_neural else speeds)]
        print(f"| `{model}` | {' | '.join(cells)} |", flush=True)
        if model in ("mention-rank", "fast"):
            joint.append(point(model, scores))
    if args.plot:
        docs = shown(gold, parse.docs, mentions=False)
        curves = {
            name: [
                point(str(t), metrics.score(gold, run(f"mention-rank:{name}={t}", docs).docs)) for t in steps
            ]
            for name, steps in FILTERS.items()
        }
        args.plot.write_text(chart(curves, joint), "utf-8")


if __name__ == "__main__":
    main()
