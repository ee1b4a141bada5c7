"""`anaphora augment`: write a copy of a corpus with other genders or names and the same labels."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random

from anaphora import formats
from anaphora.augment import TRANSFORMS, gender_balance
from anaphora.cli._io import (
    Batch,
    add_input_options,
    add_output_option,
    input_paths,
    open_output,
    standard_output,
)
from anaphora.cli._progress import say
from anaphora.cli._tables import table
from anaphora.document import Document
from anaphora.text import align

EXAMPLE = "anaphora augment corpora/gum/train --transform swap-gender -o swapped.conllu"


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    add_output_option(parser)
    parser.add_argument(
        "--to",
        metavar="FORMAT",
        help=f"text, {', '.join(formats.WRITABLE)} (default: told from the name of OUT, else jsonl)",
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
    with _writer(args) as write:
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


@contextmanager
def _writer(args: argparse.Namespace) -> Iterator[Callable[[Document], object]]:
    """The writer of a corpus format, or of the texts alone, each ending its line."""
    if args.to == "text" or (args.to is None and (args.output or "").lower().endswith((".txt", ".md"))):
        with open_output(args) as write:
            yield lambda doc: write(doc.text.removesuffix("\n") + "\n")
    else:
        with formats.writer(args.output or standard_output(), args.to, inputs=input_paths(args)) as write_one:
            yield write_one


def _balance_table(before: Counter[str], after: Counter[str]) -> str:
    rows: list[tuple[object, ...]] = [
        (name, before[name], after[name])
        for name in before
        if name in ("he", "she") or after[name] + before[name]
    ]
    shares = (c["she"] / (c["he"] + c["she"]) if c["he"] + c["she"] else None for c in (before, after))
    return table(["Pronouns", "Before", "After"], [*rows, ("she, % of he and she", *shares)])
