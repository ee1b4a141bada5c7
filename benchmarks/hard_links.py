"""Per cent of links right in two dev sets: WinoGrande with pronouns for its blanks, and the written kinds.

    python scripts/derive_corpora.py corpora winogrande-dev kinds-dev
    python benchmarks/hard_links.py corpora --model accurate

A link is right if the mention's chain has an earlier mention of its entity, and none of another labelled one.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import anaphora
from anaphora import Document, Mention, formats


def outcomes(gold: Document, doc: Document) -> Iterator[bool]:
    def chain_at(key: Mention) -> int | None:
        """That of the mention which overlaps `key` best."""

        def overlap(mention: Mention) -> float:
            shared = min(key.end, mention.end) - max(key.start, mention.start)
            return shared / (max(key.end, mention.end) - min(key.start, mention.start))

        best = max(doc.mentions, key=overlap, default=None)
        return doc.chain_of(best).id if best and overlap(best) > 0 else None

    placed = [(key, chain.id, chain_at(key)) for chain in gold.chains for key in chain.mentions]
    for key, entity, found in placed:
        earlier = [(own, other) for each, own, other in placed if each.start < key.start]
        if "nearest" in key.attributes and any(own == entity for own, _ in earlier):
            yield found is not None and {own for own, other in earlier if other == found} == {entity}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", default="fast")
    args = parser.parse_args()
    resolver, rows = anaphora.load(args.model, threads=1), defaultdict(list)
    for name in ("winogrande-dev", "kinds-dev"):
        for gold in formats.read(args.corpora / "derived" / f"{name}.jsonl"):
            found = list(outcomes(gold, resolver(gold.text)))
            for row in filter(None, (name, gold.meta.get("kind"))) if found else ():
                rows[row] += found
    for row, found in rows.items():
        print(f"| {row} | {len(found)} | {100 * sum(found) / len(found):.1f} |")


if __name__ == "__main__":
    main()
