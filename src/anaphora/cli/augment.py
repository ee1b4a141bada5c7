"""`anaphora augment`: write a copy of a corpus with other genders or names and the same labels."""

from __future__ import annotations

import argparse
from collections import Counter
from random import Random

from anaphora import formats
from anaphora.augment import TRANSFORMS, gender_balance
from anaphora.cli._io import Batch, add_input_options, add_output_option, input_paths, standard_output
from anaphora.cli._progress import say
from anaphora.cli._tables import table
from anaphora.text import align

EXAMPLE = "anaphora augment corpora/gum/train --transform swap-gender -o swapped.conllu"


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    add_output_option(parser)
    parser.add_argument(
        "--to",
        metavar="FORMAT",
        help=f"{', '.join(formats.WRITABLE)} (default: told from the name of OUT, else jsonl)",
    )
    parser.add_argument(
        "-t",
        "--transform",
        action="append",
        choices=TRANSFORMS,
        metavar="NAME",
        help=f"{', '.join(TRANSFORMS)}; repeat it to apply several in turn (default: swap-gender)",
    )
    parser.add_argument("--seed", type=int, default=0, help="one seed always gives one copy (default: 0)")


def run(args: argparse.Namespace) -> int:
    batch = Batch(args)
    before: Counter[str] = Counter()
    after: Counter[str] = Counter()
    documents = changed = 0
    with formats.writer(args.output or standard_output(), args.to, inputs=input_paths(args)) as write:
        for doc in batch.documents():
            copy = align(doc)
            # Seeded by its own text, a document gets the same copy whatever else is in the corpus.
            rng = Random(f"{args.seed}:{doc.text}".encode(errors="replace"))
            for name in args.transform or ["swap-gender"]:
                copy = TRANSFORMS[name](copy, rng)
            write(copy)
            before.update(gender_balance([doc]))
            after.update(gender_balance([copy]))
            documents += 1
            changed += copy.text != doc.text
    say(f"Changed {changed:,} of {documents:,} documents.\n\n{_balance_table(before, after)}")
    return batch.status


def _balance_table(before: Counter[str], after: Counter[str]) -> str:
    rows: list[tuple[object, ...]] = [
        (name, before[name], after[name])
        for name in before
        if name in ("he", "she") or after[name] + before[name]
    ]
    shares = (c["she"] / (c["he"] + c["she"]) if c["he"] + c["she"] else None for c in (before, after))
    return table(["Pronouns", "Before", "After"], [*rows, ("she, % of he and she", *shares)])
