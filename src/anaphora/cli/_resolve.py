"""`anaphora resolve`: find the coreference chains in texts."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from anaphora import formats
from anaphora.batch import resolved_line
from anaphora.cli import _io, _records
from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.formats import output_format
from anaphora.view import printable, render, wants_colour

EXAMPLE = """anaphora resolve --example
  anaphora resolve story.txt
  anaphora resolve records.jsonl -o chains.jsonl
  anaphora resolve corpus/ -o chains.parquet --resume"""

_FOR_PEOPLE = "text"


def configure(parser: argparse.ArgumentParser) -> None:
    _io.add_input_options(parser)
    _io.add_output_option(parser)
    parser.add_argument(
        "--to",
        metavar="FORMAT",
        type=str.lower,
        help=f"{_FOR_PEOPLE} (numbered brackets, for reading), html, {', '.join(formats.WRITABLE)}, parquet "
        f"(default: told from the name of OUT, or else {_FOR_PEOPLE})",
    )
    parser.add_argument(
        "--singletons",
        action="store_true",
        help=f"also mark entities that are mentioned once, which only {_FOR_PEOPLE} and html leave out",
    )
    parser.add_argument(
        "--keep-chains", action="store_true", help="leave a document that has chains as it is"
    )
    _io.add_model_options(parser)
    _io.add_scale_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.keep_chains and (args.model or args.scheme or args.given_mentions or args.cast):
        raise InputError("--keep-chains does not go with --model, --scheme, --given-mentions or --cast")
    batch = _io.Batch(args)
    to = _format(args)
    if to in _records.FORMATS:
        return _records.write(batch, args, to, batch.job(resolved_line, keep_chains=args.keep_chains))
    _records.refuse_resume(args)
    {_FOR_PEOPLE: _show, "html": _draw}.get(to, _write)(batch, args)
    return batch.status


def _format(args: argparse.Namespace) -> str:
    to = args.to or (_records.format_of(args.output) if args.output else _FOR_PEOPLE)
    if to in (_FOR_PEOPLE, "txt"):
        return _FOR_PEOPLE
    if to in ("html", *_records.FORMATS):
        return to
    try:
        return output_format(args.output, to)
    except InputError as error:
        raise InputError(f"{error.cause}, parquet, html, {_FOR_PEOPLE}", error.source) from None


def _draw(batch: _io.Batch, args: argparse.Namespace) -> None:
    from anaphora.view.html import page

    with _io.open_output(args) as write:
        write(page(batch.resolved(keep_chains=args.keep_chains), singletons=args.singletons))


def _write(batch: _io.Batch, args: argparse.Namespace) -> None:
    target = args.output or _io.standard_output()
    with formats.writer(target, args.to, inputs=_io.input_paths(args)) as write:
        for doc in batch.resolved(keep_chains=args.keep_chains):
            try:
                write(doc)
            except InputError as error:
                batch.report(error, doc)


def _show(batch: _io.Batch, args: argparse.Namespace) -> None:
    colour = args.output is None and wants_colour(sys.stdout)
    with _io.open_output(args, is_styled=True) as write:
        for number, doc in enumerate(batch.resolved(keep_chains=args.keep_chains)):
            if number or not _is_whole_input(doc, args):
                name = " ".join(printable(doc.id or str(number + 1)).split())
                write(("\n" if number else "") + f"== {name} ==\n")
            write(render(doc, colour=colour, singletons=args.singletons))


def _is_whole_input(doc: Document, args: argparse.Namespace) -> bool:
    """Whether the document is a lone text, named after its source, which needs no heading."""
    if len(args.inputs) > 1:
        return False
    return doc.id in (None, "stdin", "stream", "example", *(Path(name).stem for name in args.inputs))
