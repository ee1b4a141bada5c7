"""`anaphora winograd`: choose a pronoun's referent, score the solver on WinoGrande, or train it."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Iterator
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import anaphora
from anaphora.cli._io import positive
from anaphora.cli._progress import progress_bar
from anaphora.cli._tables import between, cell, print_json, print_text, table
from anaphora.document import Document, Span
from anaphora.english import pronoun
from anaphora.errors import InputError, MissingExtraError
from anaphora.winograd import Solution, Solver, find_candidates, question, read_items

EXAMPLE = 'anaphora winograd "Nikolaos lost the race to Giuseppe because he was slower."'

_MAX_CHARACTERS = 10_000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "text", nargs="?", metavar="TEXT", help="a sentence or a few (default: standard input)"
    )
    group = parser.add_argument_group("what to solve (default: each _, or else each third-person pronoun)")
    which = group.add_mutually_exclusive_group()
    which.add_argument("-p", "--pronoun", metavar="WORD", help="each use of this word, in any letter case")
    which.add_argument("--at", type=int, metavar="OFFSET", help="the word over this character, from 0")
    group.add_argument(
        "-c",
        "--candidates",
        nargs="+",
        action="extend",
        metavar="PHRASE",
        help="two or more phrases to choose from (default: those that the resolver finds)",
    )
    group = parser.add_argument_group("scoring and training, on files in WinoGrande's format")
    group.add_argument("--evaluate", type=Path, metavar="FILE", help="score the solver on this file")
    group.add_argument(
        "--train",
        type=Path,
        metavar="FILE",
        help="train --model on this file first; the probabilities are calibrated on --evaluate",
    )
    group.add_argument("-o", "--output", type=Path, metavar="DIR", help="the folder that --train writes")
    group.add_argument("--epochs", type=positive, default=1, metavar="N", help="for --train (default: 1)")
    group = parser.add_argument_group("model")
    group.add_argument(
        "--model",
        metavar="NAME|DIR",
        help="a trained solver, or a RoBERTa on the hub (default: the shipped one)",
    )
    group.add_argument("--threads", type=positive, metavar="N", help="the most CPU threads to use")
    group.add_argument(
        "--encoder", type=Path, metavar="DIR", help="the base model's files, instead of the hub"
    )
    parser.add_argument("--json", action="store_true", help="print JSON, a line for each pronoun")


def run(args: argparse.Namespace) -> int:
    if (args.train or args.output) and not (args.train and args.output and args.evaluate):
        raise InputError("training needs all of --train FILE, --evaluate FILE and -o DIR")
    if args.evaluate is None:
        _solve(args)
    elif any(given is not None for given in (args.text, args.pronoun, args.at, args.candidates)):
        raise InputError("--evaluate takes its sentences and candidates from the file; give no others")
    else:
        _evaluate(args)
    return 0


def _solve(args: argparse.Namespace) -> None:
    text = _text(args)
    spans = _spans(text, args)
    asked = dict.fromkeys(spans, args.candidates) if args.candidates else _with_candidates(text, spans, args)
    for span, candidates in asked.items():
        question(text, span, candidates)
    solver = Solver(args.model, threads=args.threads, encoder=args.encoder)
    results = [(span, candidates, solver.solve(text, span, candidates)) for span, candidates in asked.items()]
    if not args.json:
        print_text(_answer(text, *result) for result in results)
        return
    for (start, end), candidates, solution in results:
        fields = {"format": 1, "pronoun": text[start:end], "start": start, "end": end}
        print(json.dumps(fields | {"candidates": candidates} | asdict(solution)))


def _text(args: argparse.Namespace) -> str:
    if args.text is None and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError(f"give a sentence, as in: {EXAMPLE}")
    try:
        text: str = sys.stdin.read(_MAX_CHARACTERS + 1) if args.text is None else args.text
    except UnicodeError as error:
        raise InputError(f"cannot be read as text ({error})", "standard input") from None
    if len(text) > _MAX_CHARACTERS:
        raise InputError(
            f"the text is over {_MAX_CHARACTERS:,} characters; use `anaphora resolve` for long texts"
        )
    return text


def _spans(text: str, args: argparse.Namespace) -> list[Span]:
    words = list(re.finditer(r"\w+", text))
    if args.at is not None:
        found, missing = [w for w in words if w.start() <= args.at < w.end()], f"word at character {args.at}"
    elif args.pronoun is not None:
        pattern = rf"(?<!\w){re.escape(args.pronoun.strip())}(?!\w)"
        found = [w for w in re.finditer(pattern, text, re.IGNORECASE) if w[0]]
        missing = f"word {args.pronoun!r}"
    else:
        found = [w for w in words if not w[0].strip("_")]
        found = found or [w for w in words if (form := pronoun(w[0])) and form.paradigm.person == 3]
        missing = "third-person pronoun and no _; name a word with --pronoun"
    if not found:
        raise InputError(f"the text has no {missing}")
    return [word.span() for word in found]


def _with_candidates(text: str, spans: list[Span], args: argparse.Namespace) -> dict[Span, list[str]]:
    """The pronouns for which the resolver finds a choice, with their candidates."""
    resolver = anaphora.load(threads=args.threads, encoder=None if args.model else args.encoder)
    doc: Document = resolver(text)
    asked = {span: find_candidates(doc, span) for span in spans}
    for (start, end), found in list(asked.items()):
        if len(found) < 2:
            only = f"only {found[0]!r}" if found else "no candidate"
            message = f"found {only} for {text[start:end]!r} at {start}; give two or more with --candidates"
            if len(asked) == 1:
                raise InputError(message)
            print(f"anaphora: {message}", file=sys.stderr)
            del asked[start, end]
    return asked


def _answer(text: str, span: Span, candidates: list[str], solution: Solution) -> str:
    parts = {name: scores for name, scores in solution.evidence.items() if any(scores)}
    order = sorted(range(len(candidates)), key=lambda number: -solution.probabilities[number])
    rows = (
        [candidates[n], solution.probabilities[n], *(f"{scores[n]:+.2f}" for scores in parts.values())]
        for n in order
    )
    title = f"{cell(text[span[0] : span[1]])} (at {span[0]}): {cell(solution.candidate)}"
    return f"{title}\n{table(['Candidate', '%', *map(str.capitalize, parts)], rows)}"


def _evaluate(args: argparse.Namespace) -> None:
    from anaphora.evaluation import score_winograd

    items = read_items(args.evaluate)
    if args.train:
        training = read_items(args.train)
        if find_spec("torch") is None:
            raise MissingExtraError.of("train", "Training")
        from anaphora.training import train_solver

        options = {"epochs": args.epochs, "threads": args.threads, "source": args.encoder}
        train_solver(training, items, args.output, args.model, **options)
    solver = Solver(args.output or args.model, threads=args.threads, encoder=args.encoder)
    solutions: list[Solution] = []
    with progress_bar("items") as advance:
        for item in items:
            solutions.append(solver.solve(item.text, item.span, item.candidates))
            advance(len(solutions), len(items))
    scores = score_winograd(items, solutions)
    if args.json:
        print_json({"format": 1, **scores})
    else:
        print_text(_tables(scores))


def _tables(scores: dict[str, Any]) -> Iterator[str]:
    rates = {"Accuracy": scores["accuracy"], "Twins, both right": scores["twins"]}
    rows = [
        [name, rate["value"], None if rate["low"] is None else between(rate), rate["count"]]
        for name, rate in rates.items()
    ]
    yield table(
        ["", "%", "95% interval", "Items"], [*rows, ["Mean confidence", scores["confidence"], "", ""]]
    )
    parts = ([name.capitalize(), *part.values()] for name, part in scores["parts"].items())
    yield table(["Part", "Speaks on", "Right there, %", "Accuracy without it, %"], parts)
