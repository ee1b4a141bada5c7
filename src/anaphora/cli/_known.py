"""`--cast` and `--corrections`: what the user knows, and which documents it is about."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from anaphora import formats
from anaphora.batch import Producer, Put, Record
from anaphora.document import Document
from anaphora.errors import AnaphoraError, InputError

NAMES = ("cast", "corrections")


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("what you know")
    group.add_argument("--cast", metavar="FILE", help="the people in the text, as JSON or CSV")
    group.add_argument("--corrections", metavar="FILE", help="corrections, as the viewer saves them")


def files(args: argparse.Namespace) -> dict[str, str]:
    return {name: path for name in NAMES if (path := getattr(args, name, None)) is not None}


def read(args: argparse.Namespace) -> dict[str, Any]:
    """The fields of a `Job`."""
    readers: dict[str, Any] = {"cast": formats.read_cast, "corrections": formats.corrections_by_document}
    known = {name: _read(readers[name], path, args.encoding) for name, path in files(args).items()}
    return known | {"files": files(args)}


def _read(reader: Callable[..., Any], path: str, encoding: str | None) -> Any:
    """What we saved is UTF-8, whatever the input's encoding is."""
    with suppress(InputError):
        if encoding:
            return reader(path, encoding="utf-8")
    return reader(path, encoding=encoding)


def matched(produce: Producer, corrections: dict[str | None, Any], path: str) -> Producer:
    """The same records, with an error for corrections that are about none of them, or could be about any."""

    def produce_one(put: Put) -> None:
        held: list[Record] = []

        def hold(record: Record) -> None:
            if not isinstance(record.content, Document):
                return put(record)
            if held:  # Not an `InputError`, which a reader would take for one bad record.
                advice = 'give each set of corrections a "document" with its id'
                raise AnaphoraError(f"{path}: the input has several documents; {advice}")
            held.append(record)

        produce(hold)
        for record in held:
            put(record)

    def produce_named(put: Put) -> None:
        unused = dict(corrections)

        def note(record: Record) -> None:
            if isinstance(record.content, Document):
                unused.pop(record.content.id, None)
            put(record)

        produce(note)
        for name in unused:
            put(Record(InputError(f"no document has the id {name!r:.60}", path)))

    return produce_one if None in corrections else produce_named
