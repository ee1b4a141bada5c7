"""`anaphora score`: score a response against a key."""

from __future__ import annotations

import argparse
import gc
from typing import Any

from anaphora import formats, metrics
from anaphora.cli import _io
from anaphora.cli._tables import LABELS, between, documents_table, print_json, print_text, scores_table, table
from anaphora.document import Document
from anaphora.errors import InputError

EXAMPLE = "anaphora score gold.conllu predicted.conllu --match head --no-singletons"


def add_scoring_options(parser: argparse.ArgumentParser) -> None:
    """The options that `evaluate` shares."""
    parser.add_argument("--json", action="store_true", help="print JSON, with scores from 0 to 1")
    parser.add_argument(
        "--match",
        choices=["exact", "head", "partial"],
        default="exact",
        help="what makes two mentions the same (default: exact)",
    )
    parser.add_argument(
        "--no-singletons",
        dest="singletons",
        action="store_false",
        help="first remove entities of one mention from both sides",
    )
    parser.add_argument("--per-document", action="store_true", help="also score each document")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY", help="the right answer: a file or folder in any known format")
    parser.add_argument("response", metavar="RESPONSE", help="a system's answer")
    add_scoring_options(parser)
    _io.add_encoding_option(parser)
    variants = parser.add_argument_group("variants")
    variants.add_argument(
        "--blanc",
        choices=["perl", "corefud"],
        default="perl",
        help="which reference scorer to follow where the key lacks a class of links (default: perl)",
    )
    variants.add_argument(
        "--bcub",
        choices=["mention", "entity"],
        default="mention",
        help="what has equal weight in B-cubed (default: mention)",
    )
    variants.add_argument(
        "--zeros",
        choices=["dependent", "linear"],
        default="dependent",
        help="match zero mentions by their dependencies or by position (default: dependent)",
    )
    variants.add_argument(
        "--align",
        choices=["auto", "words", "characters"],
        default="auto",
        help="compare word numbers or character offsets (default: words where both files have them)",
    )
    statistics = parser.add_argument_group("statistics")
    statistics.add_argument("--intervals", action="store_true", help="add bootstrap confidence intervals")
    statistics.add_argument(
        "--compare", metavar="OTHER", help="test RESPONSE against another system's answer"
    )
    statistics.add_argument("--level", type=float, default=0.95, help="confidence level (default: 0.95)")
    statistics.add_argument("--samples", type=int, default=10_000, help="random samples (default: 10000)")
    statistics.add_argument("--seed", type=int, default=0, help="random seed (default: 0)")


def run(args: argparse.Namespace) -> int:
    # Scoring makes millions of objects and no cycles, and looking for cycles takes half its time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return _run(args)
    finally:
        if was_collecting:
            gc.enable()


def _run(args: argparse.Namespace) -> int:
    key = read_documents(args.key, encoding=args.encoding)
    if not any(doc.chains or doc.words for doc in key):
        raise InputError("the key is plain text, with no coreference labels to score against", args.key)
    scores = _score(key, args.response, args)
    report = scores.to_dict() | {"match": args.match, "singletons": args.singletons}
    sampling = {"level": args.level, "samples": args.samples, "seed": args.seed}
    if args.intervals:
        intervals = metrics.confidence_intervals(scores, **sampling)
        report["intervals"] = sampling | {name: value._asdict() for name, value in intervals.items()}
    if args.compare:
        differences = metrics.compare(scores, _score(key, args.compare, args), **sampling)
        floor = 1 / (args.samples + 1)  # No sample was as large. Trying every swap never gives so little.
        report["comparison"] = sampling | {
            name: value._asdict() | {"p_is_bound": value.p_value == floor}
            for name, value in differences.items()
        }
    if args.per_document:
        report["documents"] = [{"id": doc.id} | doc.to_dict() for doc in scores.documents]
    if args.json:
        print_json(report)
    else:
        print_text(_sections(report, len(key)))
    return 0


def read_documents(path: str, format: str | None = None, encoding: str | None = None) -> list[Document]:
    """All the documents of a file or folder, which must have some."""
    documents = list(formats.read(path, format, encoding=encoding))
    if not documents:
        raise InputError("there are no documents to score", path)
    return documents


def conventions(documents: int, match: str, singletons: bool) -> str:
    """What a reader must know to compare a score with another."""
    counted = "1 document" if documents == 1 else f"{documents:,} documents"
    return f"{counted}, {match} match, {'with' if singletons else 'without'} singletons"


def _score(key: list[Document], path: str, args: argparse.Namespace) -> metrics.Scores:
    response = read_documents(path, encoding=args.encoding)
    options = {name: getattr(args, name) for name in ("zeros", "align", "blanc", "bcub")}
    try:
        return metrics.score(key, response, args.match, args.singletons, **options)
    except InputError as error:
        raise InputError(error.cause, f"{path} against {args.key}") from None


def _p_value(found: dict[str, Any], samples: int) -> str:
    if found["p_is_bound"]:
        return f"< {1 / samples:.2g}"
    return format(found["p_value"], ".4f" if found["p_value"] >= 0.0001 else ".2g")


def _sections(report: dict[str, Any], documents: int) -> list[str]:
    sections = [conventions(documents, report["match"], report["singletons"]), scores_table(report)]
    if comparison := report.get("comparison"):
        header = ["RESPONSE - OTHER", "F1 difference", f"{100 * comparison['level']:g}% interval", "p"]
        rows = (
            [label, found["difference"], between(found), _p_value(found, comparison["samples"])]
            for name, label in LABELS.items()
            for found in [comparison[name]]
        )
        sections.append(table(header, rows))
    if "documents" in report:
        sections.append(documents_table(report["documents"]))
    return sections
