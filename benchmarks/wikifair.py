"""Score linking on the names of Wiki-Fair, from raw text.

    python benchmarks/wikifair.py wiki-fair-v2.benchmark.jsonl [--kb FILE] [--errors]

A name is a labelled span with a capital letter and a Wikidata id that is no coreference. The benchmark also
accepts the spans nested in one, so a link is right if any label over the mention's head has its id. Precision
is over the linked mentions that are names, in the labelled part of each article.

Two conventions of the benchmark are also counted apart. A link of a piece of a longer name is wrong
(*Minnesota* in *the University of Minnesota*), and an adjective is a name of its country (*Canadian*).
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import anaphora
from anaphora import Document
from anaphora.linking import Linker, SQLiteBase


def outcomes(article: dict, doc: Document, base: SQLiteBase) -> Iterator[tuple[str, str]]:
    first, end = article["evaluation_span"]
    found, adjectives = set(), {word.end for word in doc.words if word.upos == "ADJ"}
    for chain in doc.chains:
        for mention in chain.mentions:
            if chain.link and mention.form == "name" and first <= mention.start < end:
                head = doc.words[mention.head].start
                labels = [each for each in article["labels"] if each["span"][0] <= head < each["span"][1]]
                right = {each["id"] for each in labels if each["entity_id"] == chain.link.id}
                found |= right
                is_piece = labels and all(
                    len(doc.text[slice(*each["span"])]) > len(mention.text) + 4 for each in labels
                )
                yield (
                    "right" if right else "piece" if is_piece else "wrong",
                    f"{mention.text}: {chain.link.title}",
                )
    for label in article["labels"]:
        text, identity = doc.text[slice(*label["span"])], label["entity_id"]
        is_name = identity[1:].isdigit() and not text.islower() and not label["coref"]
        if is_name and "parent" not in label and not label.get("optional"):
            is_found = not found.isdisjoint([label["id"], *label.get("children", ())])
            missed = "adjective" if label["span"][1] in adjectives else "missed"
            yield "not held" if not base.get(identity) else "found" if is_found else missed, text


def summary(counts: Counter[str]) -> str:
    held = counts["found"] + counts["missed"] + counts["adjective"]
    names, linked = held + counts["not held"], counts["right"] + counts["wrong"] + counts["piece"]
    return (
        f"{names} names: {held / names:.1%} held, {counts['found'] / names:.1%} found\n"
        f"precision {counts['right'] / linked:.1%} of {linked}, "
        f"recall {counts['found'] / held:.1%} of {held}\n"
        f"precision without pieces {counts['right'] / (linked - counts['piece']):.1%}, "
        f"recall without adjectives {counts['found'] / (held - counts['adjective']):.1%}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("benchmark", type=Path)
    parser.add_argument("--kb")
    parser.add_argument("--errors", action="store_true", help="list what is wrong or missed")
    args = parser.parse_args()
    counts: Counter[str] = Counter()
    with SQLiteBase(args.kb) as base:
        for article in map(json.loads, args.benchmark.read_text("utf-8").splitlines()):
            for outcome, text in outcomes(article, Linker(base)(anaphora.resolve(article["text"])), base):
                counts[outcome] += 1
                if args.errors and outcome in ("wrong", "missed"):
                    print(outcome, text)
    print(summary(counts))
