"""`anaphora rewrite`: replace pronouns by the names of what they refer to."""

from __future__ import annotations

import argparse
import sys
from functools import partial
from typing import Any

from anaphora.batch import record_of, rewritten_line, rewritten_text
from anaphora.cli import _io, _records
from anaphora.document import Document
from anaphora.formats import dumps
from anaphora.rewriting import THRESHOLD
from anaphora.view import printable

EXAMPLE = """echo "Marta sold her bicycle." | anaphora rewrite
  anaphora rewrite story.txt --unnamed-only --name "Ms. Voll=Marta"
  anaphora rewrite records.jsonl -o rewritten.jsonl"""

_OPTIONS = ("threshold", "unnamed_only", "nominals", "speakers", "annotate")


def configure(parser: argparse.ArgumentParser) -> None:
    _io.add_input_options(parser)
    _io.add_output_option(parser)
    parser.add_argument(
        "--to",
        choices=("text", *_records.FORMATS),
        type=str.lower,
        help="the text alone, or a record with the id, text and edits for each document "
        "(default: told from the name of OUT; without OUT, jsonl for an input of JSON Lines or Parquet)",
    )
    group = add_naming_options(parser)
    group.add_argument(
        "--unnamed-only", action="store_true", help="only where the sentence does not name the entity"
    )
    group.add_argument("--nominals", action="store_true", help="also replace short names and descriptions")
    group.add_argument("--speakers", action="store_true", help="also replace I, we and you")
    _io.add_model_options(parser)
    _io.add_scale_options(parser)


def add_naming_options(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """Add the options that `chunk` has too."""
    group = parser.add_argument_group("naming")
    group.add_argument(
        "--threshold",
        type=_probability,
        default=THRESHOLD,
        metavar="P",
        help="the least confidence for a replacement, from 0 to 1 (default: %(default)s)",
    )
    group.add_argument("--annotate", action="store_true", help="write `she [Marta]` instead of replacing")
    group.add_argument(
        "--name",
        type=_renaming,
        action="append",
        default=[],
        metavar="FOUND=YOURS",
        help="call the entity that has the name or alias FOUND by your own name; may be repeated",
    )
    return group


def _probability(value: str) -> float:
    try:
        if 0 <= float(value) <= 1:
            return float(value)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{value!r} is not a number from 0 to 1")


def _renaming(value: str) -> tuple[str, str]:
    found, _, chosen = (part.strip() for part in value.partition("="))
    if not found or not chosen:
        raise argparse.ArgumentTypeError(f"{value!r} is not of the form FOUND=YOURS")
    return found, chosen


def json_line(doc: Document, fields: dict[str, Any]) -> str:
    """A result as a line of JSON, with the id and the other fields of the record it came from."""
    return dumps(record_of(doc, fields)) + "\n"


def _format(args: argparse.Namespace) -> str:
    if args.to or args.output:
        to = args.to or _records.format_of(args.output)
        return to if to in _records.FORMATS else "text"
    return "jsonl" if any(_records.format_of(name) in _records.FORMATS for name in args.inputs) else "text"


def run(args: argparse.Namespace) -> int:
    batch = _io.Batch(args)
    options = {key: getattr(args, key) for key in _OPTIONS} | {"names": dict(args.name)}
    to = _format(args)
    if to != "text":
        job = batch.job(partial(rewritten_line, **options), keep_chains=True)
        return _records.write(batch, args, to, job, options)
    _records.refuse_resume(args)
    to_terminal = args.output is None and sys.stdout.isatty()
    with _io.open_output(args) as write:
        separator = ""
        for _, text in batch.results(batch.job(partial(rewritten_text, **options), keep_chains=True)):
            write(separator + (printable(text) if to_terminal else text))
            ends_line = text.endswith("\n") or not text
            if to_terminal and not ends_line:
                write("\n")
            separator = "\n" if ends_line or to_terminal else "\n\n"
    return batch.status
