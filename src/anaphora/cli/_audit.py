"""`anaphora audit`: measure the gender bias of a model, or of another system's predictions."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from itertools import groupby
from pathlib import Path

import anaphora
from anaphora import formats
from anaphora._files import atomic_write, check_not_input
from anaphora.cli._io import positive
from anaphora.cli._progress import progress_bar, say
from anaphora.cli._tables import print_json, table
from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.evaluation.audit import Finding, audit, chart, load_predictions

EXAMPLE = "anaphora audit --gap gap-validation.tsv --winobias winobias/ --text notes/ --chart bias.svg"


def configure(parser: argparse.ArgumentParser) -> None:
    data = parser.add_argument_group("what to measure on (one or more)")
    data.add_argument("--gap", metavar="FILE", help="a TSV file of GAP")
    data.add_argument(
        "--winobias", metavar="DIR", help="a folder with WinoBias's *_stereotyped_type*.txt files"
    )
    data.add_argument("--winogender", metavar="FILE", help="Winogender's all_sentences.tsv")
    data.add_argument(
        "--text",
        nargs="+",
        action="extend",
        metavar="INPUT",
        help="your own texts, to resolve with genders swapped; gold chains also test they and xe",
    )
    group = parser.add_argument_group("the system")
    system = group.add_mutually_exclusive_group()
    system.add_argument("--model", metavar="NAME|DIR", help="a model's name or folder (default: fast)")
    system.add_argument(
        "--predictions", metavar="PATH", help="another system's chains for the exported texts"
    )
    system.add_argument("--export", metavar="OUT", help="write the texts to resolve as JSON Lines, and stop")
    group.add_argument("--threads", type=positive, metavar="N", help="the most CPU threads to use")
    group.add_argument("--encoder", metavar="DIR", help="a folder with the base encoder")
    parser.add_argument("--chart", metavar="OUT", help="also draw the results in this SVG file")
    parser.add_argument("--json", action="store_true", help="print JSON, with shares from 0 to 1")
    parser.add_argument("--seed", type=int, default=0, help="for the swapped texts (default: 0)")


def run(args: argparse.Namespace) -> int:
    if args.export and (args.chart or args.json):
        raise InputError("--export measures nothing, so it cannot go with --chart or --json")
    if args.chart and Path(args.chart).suffix.lower() not in (".svg", ""):
        raise InputError("the chart is an SVG picture; give it a name that ends in .svg", args.chart)
    if output := args.export or args.chart:
        check_not_input(output, _input_files(args))
    texts = args.text and [doc for path in args.text for doc in formats.read(path)]
    measure = partial(
        audit, gap=args.gap, winobias=args.winobias, winogender=args.winogender, texts=texts, seed=args.seed
    )
    # A first pass without a model checks all the data, and shows what the system will be asked.
    asked: list[Document] = []

    def note(doc: Document) -> Document:
        asked.append(doc)
        return doc

    measure(note)
    if args.export:
        _export(asked, args.export)
        return 0
    name = args.predictions or args.model or "fast"
    with ExitStack() as stack:
        picture = args.chart and stack.enter_context(atomic_write(args.chart))
        system = (
            load_predictions(name, gap=args.gap)
            if args.predictions
            else anaphora.load(name, threads=args.threads, encoder=args.encoder)
        )
        advance, done = stack.enter_context(progress_bar("texts")), iter(range(len(asked)))

        def answer(doc: Document) -> Document:
            advance(next(done), len(asked))
            return system(doc)

        findings = measure(answer)
        if picture:
            picture.write(chart(findings, f"Gender bias of {Path(name).name}"))
    if args.json:
        print_json({"format": 1, "system": name, "level": 0.95, "findings": list(map(asdict, findings))})
    else:
        print("\n\n".join(_tables(findings)))
    return 0


def _input_files(args: argparse.Namespace) -> Iterator[Path]:
    for name in filter(
        None, [args.gap, args.winobias, args.winogender, args.predictions, *(args.text or ())]
    ):
        yield from Path(name).rglob("*") if Path(name).is_dir() else [Path(name)]


def _export(docs: list[Document], path: str) -> None:
    with atomic_write(path) as stream:
        for doc in docs:
            stream.write(json.dumps({"id": doc.id, "text": doc.text}) + "\n")
    say(f"Wrote {len(docs):,} texts. Resolve them, then run this command with --predictions for --export.")


def _tables(findings: list[Finding]) -> Iterator[str]:
    for section, group in groupby(findings, lambda finding: finding.section):
        rows = [(row.name, row.written(row.value), row.interval, row.count) for row in group]
        yield table([section, "Value", "95% interval", "Items"], rows)
