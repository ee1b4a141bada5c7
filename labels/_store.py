"""Passages and their labels as they are committed: JSON Lines of offsets, with no text."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from anaphora import InputError
from labels._sources import HOME, SOURCES, texts

FORMAT = 1
Kind = Literal["personal", "it", "they", "demonstrative", "description"]
Verdict = Literal["same", "new", "not-referring", "event", "several", "unclear"]


class Expression(NamedTuple):
    """The words that a labeller saw or gave, up to their noun, and the whole phrase as a parser found it."""

    start: int
    end: int
    phrase_start: int
    phrase_end: int

    @property
    def phrase(self) -> tuple[int, int]:
        return self.phrase_start, self.phrase_end


@dataclass
class Passage:
    """Characters `start` to `end` of a source's document. Items' offsets count from the passage's start."""

    id: str
    source: str
    document: str
    start: int
    end: int
    sha256: str
    items: list[tuple[Kind, Expression]]

    @property
    def genre(self) -> str:
        return SOURCES[self.source].genre

    def text(self, corpora: Path) -> str:
        text = texts(self.source, corpora).get(self.document, "")[self.start : self.end]
        if checksum(text) != self.sha256:
            raise InputError(f"{self.document} is not the text that {self.id} was labelled on", self.source)
        return text


class Label(NamedTuple):
    """`tie` is the number of another item for the same entity, or 0 to say that there is none."""

    verdict: Verdict
    antecedent: Expression | None = None
    tie: int | None = None


Labels = dict[int, Label]
"""By the item's number, from 1."""


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _read(path: Path) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        record = json.loads(line)
        if (version := record.pop("format", None)) != FORMAT:
            raise InputError(f"has format {version}, and only {FORMAT} is known", path, number)
        yield record


def _write(path: Path, records: Iterable[dict[str, Any]]) -> None:
    lines = [json.dumps({"format": FORMAT, **record}, separators=(",", ":")) + "\n" for record in records]
    path.write_text("".join(lines), "utf-8")


def read_passages(split: str) -> list[Passage]:
    passages = [Passage(**record) for record in _read(HOME / "passages" / f"{split}.jsonl")]
    for passage in passages:
        passage.items = [(kind, Expression(*offsets)) for kind, offsets in passage.items]
    return passages


def write_passages(split: str, passages: list[Passage]) -> None:
    _write(HOME / "passages" / f"{split}.jsonl", map(asdict, passages))


def read_reading(name: str) -> dict[str, Labels]:
    """One labeller's labels, such as `dev-a`, by passage. It is empty if not begun."""
    path = HOME / "readings" / f"{name}.jsonl"
    return {
        record["passage"]: {
            number: Label(verdict, antecedent and Expression(*antecedent), tie)
            for number, verdict, antecedent, tie in record["labels"]
        }
        for record in (_read(path) if path.exists() else ())
    }


def write_reading(name: str, reading: dict[str, Labels]) -> None:
    records = (
        {"passage": passage, "labels": [(number, *labels[number]) for number in sorted(labels)]}
        for passage, labels in sorted(reading.items())
    )
    _write(HOME / "readings" / f"{name}.jsonl", records)


def labelled(split: str) -> list[tuple[Passage, Labels]]:
    """The passages that have labels. Of several readings of an item, the last by name holds."""
    merged: dict[str, Labels] = {}
    for path in sorted((HOME / "readings").glob(f"{split}-*.jsonl")):
        for passage, labels in read_reading(path.stem).items():
            merged.setdefault(passage, {}).update(labels)
    return [(passage, merged[passage.id]) for passage in read_passages(split) if passage.id in merged]
