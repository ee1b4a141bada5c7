"""`anaphora characters`: the tables, networks and page of a book's people."""

from __future__ import annotations

import argparse
import re
from itertools import chain, islice
from pathlib import Path

from anaphora._files import check_not_input, staging
from anaphora.characters import FILES, study
from anaphora.cli import _io
from anaphora.cli._progress import say
from anaphora.errors import InputError

EXAMPLE = """anaphora characters novel.txt -o novel
  anaphora characters novel.txt --cast edited.csv -o novel"""


def configure(parser: argparse.ArgumentParser) -> None:
    _io.add_input_options(parser)
    parser.add_argument(
        "-o", "--output", metavar="DIR", required=True, help="the folder to write; several books get one each"
    )
    parser.add_argument(
        "--min-mentions",
        type=_io.positive,
        default=2,
        metavar="N",
        help="leave out those with fewer (default: %(default)s)",
    )
    parser.add_argument(
        "--threshold",
        type=_io.share,
        default=0.0,
        metavar="P",
        help="count no mention or speaker of lower confidence (default: count all)",
    )
    _io.add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    batch, folder = _io.Batch(args), Path(args.output)
    # Above all the cast, which is often this command's own table, edited by hand.
    for path in (path for name in FILES for pattern in (name, f"*/{name}") for path in folder.glob(pattern)):
        check_not_input(path, _io.input_paths(args))
    options = {"min_mentions": args.min_mentions, "threshold": args.threshold}
    with staging(folder) as staged:
        studies = (study(doc, **options) for doc in batch.resolved(keep_chains=True))
        first = list(islice(studies, 2))
        if not first:
            raise InputError("the input has no text")
        for number, found in enumerate(chain(first, studies), 1):
            name = "-".join([str(number), *re.findall(r"\w+", found.title[:50])]) if len(first) > 1 else ""
            found.write(staged / name)
            counts = f"{len(found.characters):,} characters, {len(found.quotations):,} quotations"
            say(f"anaphora: {counts}: {folder / name / FILES[-1]}")
    return batch.status
