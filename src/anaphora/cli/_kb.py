"""`anaphora kb`: build a knowledge base for entity linking, and look into one."""

from __future__ import annotations

import argparse
import logging
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from anaphora import formats
from anaphora._files import check_not_input
from anaphora.cli import _io
from anaphora.cli._progress import say
from anaphora.errors import InputError
from anaphora.linking import (
    CREDIT,
    STARTER,
    Entity,
    SQLiteBase,
    build_base,
    is_base,
    read_entities,
    read_fb15k,
    read_namenet,
    read_nsi,
    read_wiki_map,
    starter_entities,
)
from anaphora.view import printable

EXAMPLE = """anaphora kb build staff.csv --with-starter -o staff.sqlite
  anaphora kb build latest-all.json.bz2 --wikipedia-only -o wikidata.sqlite
  anaphora kb search "Ines Varga" --kb staff.sqlite"""

_logger = logging.getLogger("anaphora")


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    summary = "make a base from a Wikidata JSON dump, CSV, JSON Lines or other bases"
    build = actions.add_parser("build", help=summary, description=summary)
    build.add_argument(
        "sources",
        nargs="+",
        metavar="SOURCE",
        help="a file, which may be .gz or .bz2, or - for standard input. Your own entities have an id and a "
        "name, and may have aliases (with | between), type, description, url, keywords and popularity",
    )
    build.add_argument("--with-starter", action="store_true", help="also include the starter base")
    build.add_argument(
        "--wikipedia-only",
        action="store_true",
        help="leave out entities that have no URL, such as no article",
    )
    build.add_argument("--credit", default="", metavar="TEXT", help="a notice to keep in the base")
    _io.add_encoding_option(build)
    build.set_defaults(action=_build)

    summary = "make the starter base again from its sources"
    starter = actions.add_parser("starter", help=summary, description=summary)
    starter.add_argument("--namenet", required=True, type=Path, metavar="DIR", help="Namenet's YAML files")
    starter.add_argument("--gum", required=True, type=Path, metavar="DIR", help="GUM's training documents")
    starter.add_argument("--wiki-map", required=True, type=Path, metavar="FILE", help="GUM's wiki_map.tab")
    starter.add_argument("--fb15k", type=Path, metavar="FILE", help="FB15k's entity2wikidata.json")
    starter.add_argument("--nsi", type=Path, metavar="DIR", help="the Name Suggestion Index's data folder")
    starter.set_defaults(action=_build_starter)
    for each in (build, starter):
        each.add_argument(
            "-o", "--output", required=True, metavar="OUT", help="the base, which appears whole or not at all"
        )

    summary = "list the entities that a name finds, as JSON Lines"
    search = actions.add_parser("search", help=summary, description=summary)
    search.add_argument("name", metavar="NAME")
    search.add_argument("--limit", type=_io.positive, default=10, metavar="N", help="at most N (default: 10)")
    search.set_defaults(action=_search, output=None)

    summary = "show the size and the credit of a base"
    info = actions.add_parser("info", help=summary, description=summary)
    info.set_defaults(action=_info, output=None)
    for each in (search, info):
        each.add_argument("--kb", metavar="FILE", help="a built base (default: the starter base)")


def run(args: argparse.Namespace) -> int:
    return args.action(args) or 0


def _build(args: argparse.Namespace) -> int:
    failures = 0

    def report(error: InputError) -> None:
        nonlocal failures
        failures += 1
        say(f"anaphora: error: {error}")

    check_not_input(args.output, ["/dev/stdin" if source == "-" else source for source in args.sources])
    sources = [*args.sources, *([STARTER] if args.with_starter else [])]
    credits = [args.credit]
    # Found now, a missing second file does not cost the hours that the first may take.
    for source in sources:
        if source != "-" and not Path(source).is_fifo() and is_base(source):
            with SQLiteBase(source) as base:
                credits.append(base.credit)
    entities = (
        entity
        for source in sources
        for entity in read_entities(source, on_error=report, encoding=args.encoding)
    )
    kept = (entity for entity in entities if entity.url or not args.wikipedia_only)
    _write(kept, args.output, " ".join(filter(None, dict.fromkeys(credits))))
    return 1 if failures else 0


def _build_starter(args: argparse.Namespace) -> None:
    folders = filter(None, (args.namenet, args.gum, args.nsi))
    inputs = [args.wiki_map, args.fb15k, *(path for folder in folders for path in folder.rglob("*"))]
    check_not_input(args.output, filter(None, inputs))
    wiki_map = read_wiki_map(args.wiki_map)
    fb15k, nsi = read_fb15k(args.fb15k) if args.fb15k else [], read_nsi(args.nsi) if args.nsi else []
    entities = starter_entities(read_namenet(args.namenet), formats.read(args.gum), wiki_map, fb15k, nsi)
    _write(entities, args.output, CREDIT)


def _write(entities: Iterator[Entity], output: str, credit: str) -> None:
    count = build_base(entities, output, credit=credit)
    _logger.info("%s: %s %s", output, f"{count:,}", "entity" if count == 1 else "entities")


def _search(args: argparse.Namespace) -> None:
    with SQLiteBase(args.kb) as base, _io.open_output(args) as write:
        for entity in base.search(args.name, min(args.limit, len(base))):
            write(formats.dumps(asdict(entity)) + "\n")


def _info(args: argparse.Namespace) -> None:
    with SQLiteBase(args.kb) as base, _io.open_output(args) as write:
        write(printable(f"{base.path}\nentities: {len(base):,}\ncredit: {base.credit or 'none'}\n"))
