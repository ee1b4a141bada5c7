"""Draw, print, check, compare and export the labels. Run it from the repository's root."""
# ruff: noqa: T201

from __future__ import annotations

import argparse
import sys
from collections import Counter
from functools import partial
from pathlib import Path

from anaphora import InputError, formats
from labels import Label, Passage, agreements, check, documents, sheet
from labels._phrases import expression, resolved
from labels._sampler import sample
from labels._sources import HOME
from labels._store import read_passages, read_reading, write_passages, write_reading


def _passages() -> dict[str, Passage]:
    return {passage.id: passage for split in ("dev", "train") for passage in read_passages(split)}


def _sample(args: argparse.Namespace) -> None:
    if any((HOME / "readings").glob("*.jsonl")):
        raise InputError("holds labels for the present passages; move them away first", HOME / "readings")
    for split, passages in sample(args.corpora).items():
        write_passages(split, passages)


def _sheet(args: argparse.Namespace) -> None:
    for passage in _passages().values():
        if args.first <= passage.id <= args.last:
            print(sheet(passage, passage.text(args.corpora)))


def _check(args: argparse.Namespace) -> None:
    passages = {passage.id: passage for passage in read_passages(args.reading.partition("-")[0])}
    reading, problems = read_reading(args.reading), []
    for line in filter(str.strip, sys.stdin):
        name, _, answers = line.strip().partition(" ")
        if name not in passages:
            problems.append(f"{name}: no such passage in this split")
            continue
        passage, text = passages[name], passages[name].text(args.corpora)
        labels, rejected = check(answers, passage, text, partial(expression, resolved(text, "fast")))
        reading.setdefault(name, {}).update(labels)
        missing = [number for number in range(1, len(passage.items) + 1) if number not in reading[name]]
        problems += rejected or ([f"{name}: no answer for {missing}"] if missing and not args.some else [])
    write_reading(args.reading, reading)
    print(*problems, f"{args.reading} has {sum(map(len, reading.values()))} labels", sep="\n")
    sys.exit(bool(problems))


def _answer(label: Label, text: str) -> str:
    if not label.antecedent:
        return label.verdict
    start, end = label.antecedent[:2]
    return repr(f"{text[max(start - 20, 0) : start]}[{text[start:end]}]{text[end : end + 12]}")


def _agree(args: argparse.Namespace) -> None:
    one, other, passages = read_reading(args.one), read_reading(args.other), _passages()
    totals, same_words, same_entity = Counter[str](), Counter[str](), Counter[str]()
    for name in sorted(one.keys() & other.keys()):
        passage, text = passages[name], passages[name].text(args.corpora)
        disputes = []
        for number, exact, alike in agreements(passage, text, one[name], other[name]):
            for row in ("all", f"genre {passage.genre}", f"kind {passage.items[number - 1][0]}"):
                totals[row] += 1
                same_words[row] += exact
                same_entity[row] += alike
            if not exact:
                answers = sorted(_answer(reading[name][number], text) for reading in (one, other))
                disputes.append(f"  {number}: {'  or  '.join(answers)}")
        if disputes and args.list:
            print(sheet(passage, text), *disputes, sep="\n")
    print(f"{'':20}{'items':>6}{'same answer':>13}{'same entity':>13}")
    for row, total in sorted(totals.items()):
        print(f"{row:20}{total:6}{same_words[row] / total:13.1%}{same_entity[row] / total:13.1%}")


def _export(args: argparse.Namespace) -> None:
    formats.write(documents(args.split, args.corpora), args.output)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m labels", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the sources")
    commands = parser.add_subparsers(required=True)
    for run, names, purpose in (
        (_sample, "", "draw the passages and their items"),
        (_sheet, "first last", "print passages, such as d001 d020"),
        (_check, "reading --some", "add the answers on standard input to a reading, such as dev-b"),
        (_agree, "one other --list", "compare two readings, and list where they differ"),
        (_export, "split output", "write train or dev as a corpus"),
    ):
        command = commands.add_parser(run.__name__[1:], help=purpose)
        command.set_defaults(run=run)
        for name in names.split():
            command.add_argument(name, action="store_true" if name.startswith("--") else "store")
    args = parser.parse_args()
    try:
        args.run(args)
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
