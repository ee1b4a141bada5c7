"""`anaphora link`: link chains to a knowledge base and across documents."""

from __future__ import annotations

import argparse
import json
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from anaphora import formats
from anaphora._files import check_not_input
from anaphora._serial import from_dict, to_dict
from anaphora.cli import _io
from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.linking import THRESHOLD, Collection, Linker, SQLiteBase, WikipediaBase, with_ids
from anaphora.view import printable

EXAMPLE = """anaphora link --example
  anaphora link reports/ --kb staff.sqlite -o linked.jsonl
  anaphora link chains.jsonl --live you@example.org -o linked.jsonl"""

_FORMATS = ("text", "jsonl", "json")


def configure(parser: argparse.ArgumentParser) -> None:
    _io.add_input_options(parser)
    _io.add_output_option(parser)
    parser.add_argument(
        "--to",
        choices=_FORMATS,
        type=str.lower,
        help="text lists the named entities for reading (default: told from the name of OUT, or else text)",
    )
    group = parser.add_argument_group("knowledge base")
    base = group.add_mutually_exclusive_group()
    base.add_argument(
        "--kb", metavar="FILE", help="a base from `anaphora kb build` (default: the starter base)"
    )
    base.add_argument("--no-kb", action="store_true", help="only give ids across the documents")
    base.add_argument(
        "--live",
        metavar="CONTACT",
        help="send the names to Wikipedia and Wikidata, with your email address or URL as they require",
    )
    group.add_argument(
        "--threshold",
        type=float,
        default=THRESHOLD,
        metavar="P",
        help=f"the least confidence of a link, from 0 to 1 (default: {THRESHOLD})",
    )
    group.add_argument(
        "--concepts",
        action=argparse.BooleanOptionalAction,
        help="also look up phrases that are not proper names (default: yes, except with --live)",
    )
    _io.add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    to = args.to or _format_of(args.output)
    linker = _linker(args)
    batch = _io.Batch(args)
    resolved = batch.resolved(keep_chains=True)
    docs = _across(map(linker, resolved) if linker else resolved)
    if to == "text":
        with _io.open_output(args) as write:
            for doc in docs:
                write(_listing(doc))
    else:
        with formats.writer(args.output or _io.standard_output(), to, inputs=_io.input_paths(args)) as store:
            for doc in docs:
                store(doc)
    return batch.status


def _format_of(output: str | None) -> str:
    suffix = Path(output.lower().removesuffix(".gz")).suffix[1:] if output else "txt"
    if suffix not in ("txt", "jsonl", "json"):
        raise InputError(
            "links are kept in .jsonl and .json, and listed in .txt; rename it or give --to", output
        )
    return "text" if suffix == "txt" else suffix


def _linker(args: argparse.Namespace) -> Linker | None:
    if args.no_kb:
        return None
    if args.kb and args.output:
        check_not_input(args.output, [args.kb])
    base = SQLiteBase(args.kb) if args.live is None else WikipediaBase(args.live)
    return Linker(base, threshold=args.threshold, concepts=args.concepts)


def _across(docs: Iterable[Document]) -> Iterator[Document]:
    """No id is known before the last document is read, so the documents wait on disk."""
    collection = Collection()
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        for doc in docs:
            collection.add(doc)
            waiting.write(json.dumps(to_dict(doc)) + "\n")
        waiting.seek(0)
        for line, ids in zip(waiting, collection.ids(), strict=True):
            yield with_ids(from_dict(json.loads(line)), ids)


def _listing(doc: Document) -> str:
    """The document's id, then a line for each chain that has a link or a name."""
    rows = []
    for chain in doc.chains:
        if chain.collection_id is not None:
            cells = [chain.name[:40], chain.collection_id]
            if link := chain.link:
                confidence = "" if link.confidence is None else f"({link.confidence:.2f})"
                cells.append(f"{link.title or ''} {confidence} {link.url or ''}")
            rows.append([_one_line(cell) for cell in cells])
    name_width, id_width = (max((len(row[column]) for row in rows), default=0) for column in (0, 1))
    lines = [f"{name:{name_width}}  {id:{id_width}}  {''.join(link)}".rstrip() for name, id, *link in rows]
    return "\n".join([f"== {_one_line(doc.id or '')} ==", *(lines or ["no named entities"]), ""])


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())
