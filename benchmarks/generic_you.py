"""Measure how generic *you* is found, on a model-labelled sample of GUM, or fit its weights.

    python benchmarks/generic_you.py corpora/gum/dev
    python benchmarks/generic_you.py corpora/gum/train --fit

generic_you.tsv gives tokens of you, your, yours and yourself by document and word number (from 0):

    generic    "one" or "anyone" says the same
    addressee  a hearer or an audience is meant
    reader     the reader of advice or instructions, who is addressed and is also anyone
    filler     "you know", "you see"

The dev tokens are a random sample. Half of the train tokens are, and half are drawn from the genres
that are not guides. A model labelled them from the twenty words around each. Fitting leaves out
the non-commercial genres.
"""

import argparse
import csv
from collections import Counter
from pathlib import Path

import numpy as np
from _licences import NON_COMMERCIAL

import anaphora
from anaphora import Document, formats
from anaphora._logistic import fit_logistic
from anaphora.discourse import describe
from anaphora.english._syntax import Tree
from anaphora.speakers._generic import sentence_cues

Labels = dict[tuple[str | None, int], str]
READER_IMPORTANCE = 0.3  # Either answer can be defended for the reader of a guide.


def print_weights(docs: list[Document], labels: Labels) -> None:
    examples = []
    for doc in docs:
        for words, cues in sentence_cues(doc, Tree(doc), range(len(doc.words))):
            examples += [(cues, labels[doc.id, word]) for word in words if (doc.id, word) in labels]
    weights = fit_logistic(
        np.array([list(cues.values()) for cues, _ in examples], float),
        np.array([label == "generic" for _, label in examples], float),
        np.array([READER_IMPORTANCE if label == "reader" else 1 for _, label in examples]),
    )
    for cue, weight in zip(examples[0][0], weights, strict=True):
        if round(weight, 2):
            print(f'    "{cue}": {weight:.2f},')


def print_scores(docs: list[Document], labels: Labels, model: str | None) -> None:
    resolver = anaphora.load(model, threads=1) if model else None
    total: Counter[str] = Counter()
    called: Counter[str] = Counter()
    for gold in docs:
        if resolver:
            doc = resolver(gold.text)
        else:
            doc, gold.scheme = gold, "default"
            describe(doc)
        generic = {phrase.start for phrase in doc.non_referring if phrase.reason == "generic"}
        for number, word in enumerate(gold.words):
            if label := labels.get((gold.id, number)):
                total[label] += 1
                called[label] += word.start in generic
    for label, count in total.most_common():
        print(f"{label:10} {count:4} tokens, {called[label]:3} called generic")
    recall = called["generic"] / max(total["generic"], 1)
    precision = called["generic"] / max(called.total(), 1)
    f1 = 2 * called["generic"] / max(called.total() + total["generic"], 1)
    print(f"precision {precision:.1%}, recall {recall:.1%}, F1 {f1:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", help="a folder of GUM's CoNLL-U files")
    parser.add_argument("--model", default="fast", help="the model that reads the raw text")
    parser.add_argument("--gold", action="store_true", help="use GUM's trees and mentions, and no model")
    parser.add_argument("--fit", action="store_true", help="print weights for speakers/_generic.py")
    args = parser.parse_args()
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    labels: Labels = {
        (row["document"], int(row["word"])): row["label"]
        for row in rows
        if row["split"] == "train" or not args.fit
    }
    labelled = {document for document, _ in labels}
    docs = [doc for doc in formats.read(args.corpus) if doc.id in labelled]
    if not docs:
        parser.error(f"{args.corpus} holds none of the labelled documents")
    if args.fit:
        print_weights([doc for doc in docs if not str(doc.id).startswith(NON_COMMERCIAL)], labels)
    else:
        print_scores(docs, labels, None if args.gold else args.model)


if __name__ == "__main__":
    main()
