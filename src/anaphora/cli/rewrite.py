"""`anaphora rewrite`: replace pronouns by the names of what they refer to."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from anaphora.cli import _io
from anaphora.document import Document
from anaphora.rewriting import THRESHOLD, rewrite
from anaphora.view.terminal import printable

EXAMPLE = """echo "Marta sold her bicycle." | anaphora rewrite
  anaphora rewrite story.txt --unnamed-only --name "Ms. Voll=Marta"
  anaphora rewrite records.jsonl -o rewritten.jsonl"""


def configure(parser: argparse.ArgumentParser) -> None:
    _io.add_input_options(parser)
    _io.add_output_option(parser)
    parser.add_argument(
        "--to",
        choices=("text", "jsonl"),
        help="the text alone, or a record with the id, text and edits for each document "
        "(default: jsonl where OUT, or without OUT an input, is named .jsonl)",
    )
    group = add_naming_options(parser)
    group.add_argument(
        "--unnamed-only", action="store_true", help="only where the sentence does not name the entity"
    )
    group.add_argument("--nominals", action="store_true", help="also replace short names and descriptions")
    group.add_argument("--speakers", action="store_true", help="also replace I, we and you")
    _io.add_model_options(parser)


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
    record = {"format": fields["format"], "id": doc.id} | fields | ({"meta": doc.meta} if doc.meta else {})
    line = json.dumps(record, ensure_ascii=False)
    # Some readers take these for the end of a line.
    return line.translate({ord(c): f"\\u{ord(c):04x}" for c in "\x85\u2028\u2029"}) + "\n"


def run(args: argparse.Namespace) -> int:
    batch = _io.Batch(args)
    names = [args.output] if args.output else args.inputs
    as_json = args.to == "jsonl" or (not args.to and any(".jsonl" in Path(name).suffixes for name in names))
    to_terminal = args.output is None and sys.stdout.isatty()
    with _io.open_output(args) as write:
        separator = ""
        for doc in batch.resolved(keep_chains=True):
            result = rewrite(
                doc,
                threshold=args.threshold,
                unnamed_only=args.unnamed_only,
                nominals=args.nominals,
                speakers=args.speakers,
                annotate=args.annotate,
                names=dict(args.name),
            )
            if as_json:
                write(json_line(doc, result.to_dict()))
                continue
            write(separator + (printable(result.text) if to_terminal else result.text))
            ends_line = result.text.endswith("\n") or not result.text
            if to_terminal and not ends_line:
                write("\n")
            separator = "\n" if ends_line or to_terminal else "\n\n"
    return batch.status
