"""Draw edits of `rewrite` at random from five kinds of text, for someone to read.

    python benchmarks/edits.py DATA [--seed N]

DATA has the folders `text_docs`, `text_cuad`, `covidqa`, `text_masc` and `qmsum`. Each line shows one edit as
`[[old => new]]`, with the text around it.
"""

import argparse
import random
import re
from collections.abc import Iterator
from pathlib import Path

from _questions import covidqa, members, qmsum

import anaphora
from anaphora.formats import parse

EACH = 60
MOST_FROM_ONE = 6
LONGEST = 12_000


def texts(data: Path) -> Iterator[tuple[str, str, list[str]]]:
    """Each kind with its form and its texts."""
    yield "manuals", "markdown", list(members(data / "text_docs/train", ".md").values())
    yield "contracts", "text", list(members(data / "text_cuad/train", ".txt").values())
    yield "papers", "text", [paper.text for paper in covidqa(data / "covidqa/dev")]
    tagged = members(data / "text_masc/train", "", within="email/").values()
    yield (
        "mail",
        "text",
        [re.sub(r" (?=[,.;:?!)]|'s\b|n't)", "", re.sub(r"_\S+", "", text)) for text in tagged],
    )
    yield "transcripts", "text", [meeting.text for meeting in qmsum(data / "qmsum/dev")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    resolver, chance = anaphora.load(threads=1), random.Random(args.seed)
    for kind, form, given in texts(args.data):
        shown: list[str] = []
        for whole in chance.sample(given, len(given)):
            text = whole[:LONGEST]
            result = anaphora.rewrite(resolver(parse(text, form)))
            edits = [edit for edit in result.edits if edit.kind != "grammar"]
            for edit in chance.sample(edits, min(len(edits), MOST_FROM_ONE)):
                before, after = text[max(edit.start - 220, 0) : edit.start], result.text[edit.new_end :][:50]
                shown.append(" ".join(f"{before}[[{edit.old} => {edit.new}]]{after}".split()))
            if len(shown) >= EACH:
                break
        for number, line in enumerate(shown[:EACH], 1):
            print(f"{kind} {number}: {line}", flush=True)


if __name__ == "__main__":
    main()
