"""`anaphora rewrite`: replace pronouns by the names of what they refer to."""

from __future__ import annotations

import argparse
import sys
from functools import partial
from typing import Any

from anaphora.batch import record_of, rewritten_line, rewritten_text
from anaphora.cli import _io, _records
from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.formats import dumps
from anaphora.rewriting import POLICIES, THRESHOLD

EXAMPLE = """echo "Marta sold her bicycle." | anaphora rewrite
  anaphora rewrite story.txt --unnamed-only --name "Ms. Voll=Marta"
  anaphora rewrite records.jsonl -o rewritten.jsonl
  anaphora rewrite chats.jsonl --standalone"""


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
    group.add_argument(
        "--no-quotations",
        dest="quotations",
        action="store_false",
        default=None,
        help="leave direct quotations as they are",
    )
    parser.add_argument(
        "--standalone",
        action="store_true",
        help="give only the last turn of each conversation, so that it can be searched alone",
    )
    _io.add_model_options(parser)
    _io.add_scale_options(parser)


def add_naming_options(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """Add the options that `chunk` has too."""
    group = parser.add_argument_group("naming")
    group.add_argument(
        "--threshold",
        type=_io.share,
        metavar="P",
        help=f"the least confidence for a replacement, from 0 to 1 (default: {THRESHOLD})",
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
    group.add_argument(
        "--naming",
        choices=POLICIES,
        type=str.lower,
        default=None,
        help="the full name once and then the usual short one, always full, or always short (default: full)",
    )
    group.add_argument(
        "--we", type=_name, default=None, metavar="NAME", help="who says `we`, such as a company"
    )
    return group


def naming_options(args: argparse.Namespace, *more: str) -> dict[str, Any]:
    """The keywords for the options of `add_naming_options`, and for `more`."""
    keys = ("threshold", "annotate", "naming", "we", "quotations", "nominals", *more)
    return {key: getattr(args, key) for key in keys} | {"names": dict(args.name)}


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options without those that were left to the function's default."""
    return {key: value for key, value in options.items() if value is not None}


def _name(value: str) -> str:
    if not value.strip():
        raise argparse.ArgumentTypeError("the name is empty")
    return value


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


def _last_turns(batch: _io.Batch, args: argparse.Namespace, to: str, options: dict[str, Any]) -> int:
    """Only the end of a conversation is resolved, so this takes no part in the jobs over whole documents."""
    from anaphora.followup import standalone, turns_of

    threshold = {"threshold": options.pop("threshold")} if "threshold" in options else {}
    if any(options.values()) or to == "parquet":
        raise InputError(
            "--standalone writes text or jsonl, and of the naming options takes only --threshold"
        )
    _records.refuse_resume(args)
    with _io.open_output(args) as write:
        for doc in batch.documents():
            try:
                result = standalone(turns_of(doc), batch.resolver, **threshold)
            except InputError as error:
                batch.report(error, doc)
            else:
                write(result.text + "\n" if to == "text" else json_line(doc, result.to_dict()))
    return batch.status


def run(args: argparse.Namespace) -> int:
    batch = _io.Batch(args)
    options = naming_options(args, "unnamed_only", "speakers")
    to = _format(args)
    if args.standalone:
        return _last_turns(batch, args, to, given(options))
    options["threshold"] = THRESHOLD if args.threshold is None else args.threshold
    if to != "text":
        job = batch.job(partial(rewritten_line, **given(options)), keep_chains=True)
        return _records.write(batch, args, to, job, options)
    _records.refuse_resume(args)
    to_terminal = args.output is None and sys.stdout.isatty()
    with _io.open_output(args) as write:
        separator = ""
        for _, text in batch.results(batch.job(partial(rewritten_text, **given(options)), keep_chains=True)):
            write(separator + text)
            ends_line = text.endswith("\n") or not text
            if to_terminal and not ends_line:
                write("\n")
            separator = "\n" if ends_line or to_terminal else "\n\n"
    return batch.status
