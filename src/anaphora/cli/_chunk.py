"""`anaphora chunk`: cut texts into passages that stand alone."""

from __future__ import annotations

import argparse
import re

from anaphora.cli import _io
from anaphora.cli._rewrite import add_naming_options, given, json_line, naming_options
from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.rewriting import SIZE, chunk

EXAMPLE = """anaphora chunk report.txt --size 800 -o chunks.jsonl
  anaphora chunk manual.md --before '^#'"""


def configure(parser: argparse.ArgumentParser) -> None:
    _io.add_input_options(parser)
    _io.add_output_option(parser)
    group = parser.add_argument_group("cutting")
    cuts = group.add_mutually_exclusive_group()
    cuts.add_argument(
        "--size", type=_io.positive, metavar="N", help=f"the longest chunk allowed (default: {SIZE})"
    )
    cuts.add_argument("--at", type=_offsets, metavar="N,N,...", help="cut at these character offsets")
    cuts.add_argument(
        "--before",
        type=_pattern,
        metavar="REGEX",
        help="cut before each match of a regular expression, in which ^ starts a line",
    )
    group.add_argument(
        "--overlap", type=int, default=0, metavar="N", help="repeat up to this much of the chunk before"
    )
    group.add_argument(
        "--unit",
        choices=("characters", "words"),
        default="characters",
        help="what --size and --overlap count (default: %(default)s)",
    )
    group.add_argument(
        "--count-context",
        action="store_true",
        help="make --size the limit of `contextualized`, not of `text`",
    )
    group = add_naming_options(parser)
    group.add_argument("--quotations", action="store_true", help="also edit inside direct quotations")
    for name, effect in (
        ("pronouns", "replace no pronoun"),
        ("nominals", "replace no short name or description"),
        ("keywords", "put no keywords in the context"),
    ):
        group.add_argument(f"--no-{name}", dest=name, action="store_false", help=effect)
    _io.add_model_options(parser)


def _offsets(value: str) -> list[int]:
    parts = [part.strip() for part in value.split(",")]
    if not all(part.isdecimal() for part in parts):
        raise argparse.ArgumentTypeError(f"{value!r} is not a list of offsets such as 120,480")
    return [int(part) for part in parts]


def _pattern(value: str) -> re.Pattern[str]:
    try:
        return re.compile(value, re.MULTILINE)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{value!r} is no regular expression: {error}") from None


def _boundaries(doc: Document, args: argparse.Namespace) -> list[int] | None:
    return [match.start() for match in args.before.finditer(doc.text)] if args.before else args.at


def _count_words(text: str) -> int:
    return len(text.split())


def run(args: argparse.Namespace) -> int:
    # Chunking an empty text refuses bad options before a model is loaded.
    chunk(Document(""), args.size, overlap=args.overlap, boundaries=[] if args.at or args.before else None)
    batch = _io.Batch(args)
    with _io.open_output(args) as write:
        for doc in batch.resolved(keep_chains=True):
            try:
                chunks = chunk(
                    doc,
                    args.size,
                    boundaries=_boundaries(doc, args),
                    overlap=args.overlap,
                    length=len if args.unit == "characters" else _count_words,
                    **given(naming_options(args, "pronouns", "keywords", "count_context")),
                )
            except InputError as error:
                # The same offsets serve every document, so one that does not fit them ends the run.
                raise InputError(error.cause, doc.id and f"document {doc.id}") from None
            for number, passage in enumerate(chunks):
                write(json_line(doc, {"chunk": number} | passage.to_dict()))
    return batch.status
