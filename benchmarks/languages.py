"""The tables of the multilingual model: each language's dev set, and links in written passages.

    python scripts/convert_languages.py corpora
    python benchmarks/languages.py corpora

The model gets each corpus's words, and singletons are left out. The passages are given as raw text.
"""

import argparse
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

from hard_links import outcomes

import anaphora
from anaphora import formats, metrics
from anaphora.evaluation import predict

sys.path.insert(0, str(Path(__file__).parents[1]))
import labels

_DEV_SETS = {
    "English": ("gum/dev", "gum"),
    "Norwegian": ("no_narc/dev", "narc"),
    "Dutch": ("nl_openboek/dev", "openboek"),
    "German": ("derived/gerdracor-dev.jsonl", "gerdracor"),
    "French": ("derived/democrat-dev.jsonl", "democrat"),
    "French fiction": ("derived/fr-litbank-dev.jsonl", "fr-litbank"),
    "Hungarian": ("derived/korkor-dev.jsonl", "korkor"),
    "Indonesian": ("derived/indocoref-dev.jsonl", "indocoref"),
    "Japanese": ("derived/wac-dev.jsonl", "wac"),
    "Korean": ("derived/koconovel-dev.jsonl", "koconovel"),
    "Latvian": ("derived/fullstack-dev.jsonl", "fullstack"),
    "Spanish": ("es_ancora/dev", "default"),
}


def figures(resolver: anaphora.Resolver, gold: list[anaphora.Document], scheme: str) -> list[float]:
    """CoNLL F1 by exact and by head match."""
    predicted = list(predict(resolver, gold, "words", scheme=scheme))
    return [100 * metrics.score(gold, predicted, match, False).conll_f1 for match in ("exact", "head")]


def without_zeros(doc: anaphora.Document) -> anaphora.Document:
    for chain in doc.chains:
        chain.mentions = [mention for mention in chain.mentions if mention.word_spans]
    doc.chains = [chain for chain in doc.chains if chain.mentions]
    return doc


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", default="multilingual")
    args = parser.parse_args()
    resolver = anaphora.load(args.model, threads=1)
    remembered = cache(resolver._model.encode)  # Each text is read under two schemes.
    resolver._model.encode = lambda words: remembered(tuple(words))
    print("| Language | Words | Exact | Head | Head, `default` |")
    for language, (path, scheme) in _DEV_SETS.items():
        gold = list(map(without_zeros, formats.read(args.corpora / path)))
        row = *figures(resolver, gold, scheme), figures(resolver, gold, "default")[1]
        print(f"| {language} | {sum(len(doc.words) for doc in gold):,} |", *(f"{each:.1f} |" for each in row))
        remembered.cache_clear()

    rows = defaultdict(list)
    for doc in formats.read(args.corpora / "derived/written-dev.jsonl"):
        rows[str(doc.id)[:2]] += outcomes(doc, resolver(doc.text))
    for doc in labels.passages(Path(__file__).with_name("unseen_languages.txt")):
        rows[doc.meta["kind"]] += outcomes(doc, resolver(doc.text))
    print("\n| Passages | Links | Right |")
    for language, found in rows.items():
        print(f"| {language} | {len(found)} | {100 * sum(found) / len(found):.0f}% |")


if __name__ == "__main__":
    main()
