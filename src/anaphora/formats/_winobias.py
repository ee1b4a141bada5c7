"""WinoBias: a numbered sentence a line, with the referent and its pronouns in square brackets."""

from __future__ import annotations

import re
from collections.abc import Iterator

from anaphora.document import Document, check_size
from anaphora.errors import InputError
from anaphora.formats._build import add_chains, mention_of_characters
from anaphora.formats._source import Source

LINE = re.compile(r"([0-9]+)\s+([^\[\]]*(?:\[[^\[\]]+\][^\[\]]*){2,})")
_FILE_NAME = re.compile(r"(pro|anti)_stereotyped_type([12])", re.IGNORECASE)


def read(source: Source) -> Iterator[Document]:
    kind = _FILE_NAME.search(source.stem)
    for number, line in source.lines(are_records=True):
        if not line.strip():
            continue
        with source.record(number):
            check_size(len(line))
            match = LINE.fullmatch(line.strip())
            if not match:
                raise InputError("expected a number, then a sentence with [a referent] and [its] pronoun")
            pieces = re.split(r"[\[\]]", match[2])
            doc = Document("".join(pieces), f"{kind[0] if kind else source.stem}-{match[1]}")
            if kind:
                doc.meta = {"stereotype": kind[1].lower(), "type": int(kind[2])}
            mentions, start = [], 0
            for index, piece in enumerate(pieces):
                if index % 2:
                    mentions.append(mention_of_characters(doc, start, start + len(piece)))
                start += len(piece)
            add_chains(doc, {0: mentions})
            yield doc
