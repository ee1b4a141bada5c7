"""Read WinoGrande, and find its twins: sentences that differ in a few words and have opposite answers."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from anaphora._files import read_text
from anaphora.errors import InputError
from anaphora.winograd._question import question

_LEAST_LIKENESS = 0.6


@dataclass(frozen=True, slots=True)
class Item:
    """A text with one `_` in it, and the number of the candidate that belongs there."""

    text: str
    candidates: tuple[str, ...]
    answer: int

    @property
    def span(self) -> tuple[int, int]:
        start = self.text.index("_")
        return start, start + 1

    @property
    def around(self) -> tuple[str, str]:
        before, _, after = self.text.partition("_")
        return before, after


def read_items(path: Path) -> list[Item]:
    """The items of a JSON Lines file, as its authors publish it or with a row for each option."""
    items = []
    seen = set()
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InputError(f"not JSON ({getattr(error, 'msg', 'too large')})", path, number) from None
        if isinstance(row, dict) and "doc" in row and "doc_id" in row:
            if str(row["doc_id"]) in seen:
                continue
            seen.add(str(row["doc_id"]))
            row = row["doc"]
        items.append(_item(row, path, number))
    if not items:
        raise InputError("holds no items", path)
    return items


def _item(row: object, path: Path, number: int) -> Item:
    if not isinstance(row, dict):
        raise InputError('expected an object with "sentence", "option1", "option2", "answer"', path, number)
    for field in ("sentence", "option1", "option2"):
        if not isinstance(row.get(field), str) or not row[field].strip():
            raise InputError(f'"{field}" is missing or is not text', path, number)
    if row["sentence"].count("_") != 1:
        raise InputError('"sentence" must have exactly one _, where the answer goes', path, number)
    if str(row.get("answer")) not in ("1", "2"):
        raise InputError('"answer" must be 1 or 2; an unlabelled split cannot be scored', path, number)
    item = Item(row["sentence"], (row["option1"], row["option2"]), int(row["answer"]) - 1)
    try:
        question(item.text, item.span, item.candidates)
    except InputError as error:
        raise InputError(error.cause, path, number) from None
    return item


def twins(items: Sequence[Item]) -> list[tuple[int, ...]]:
    """The items' numbers in groups: two for neighbours that are twins, one for any other."""
    groups: list[tuple[int, ...]] = []
    for number, item in enumerate(items):
        if groups and len(groups[-1]) == 1 and _are_twins(items[number - 1], item):
            groups[-1] += (number,)
        else:
            groups.append((number,))
    return groups


def _are_twins(one: Item, other: Item) -> bool:
    return (
        set(one.candidates) == set(other.candidates)
        and one.candidates[one.answer] != other.candidates[other.answer]
        and SequenceMatcher(None, one.text.split(), other.text.split()).ratio() >= _LEAST_LIKENESS
    )
