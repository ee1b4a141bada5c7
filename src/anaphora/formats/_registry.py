"""The table of formats, and how to tell which one a file is in."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.formats import conll, conllu, gap, jsonl, plain, tne
from anaphora.formats._output import Output
from anaphora.formats._source import Source, plain_name
from anaphora.formats._table import find_header


@dataclass(frozen=True)
class Format:
    """A format's reader and writer, and the endings of the file names that it goes by."""

    read: Callable[[Source], Iterator[Document]]
    output: type[Output] | None
    endings: tuple[str, ...]


# Where two formats share an ending, the first is the one that the ending stands for.
FORMATS = {
    "text": Format(plain.read, None, (".txt", ".text", ".md", ".markdown", ".rst")),
    "json": Format(jsonl.read, jsonl.JsonOutput, (".json",)),
    "jsonl": Format(jsonl.read, jsonl.LinesOutput, (".jsonl", ".ndjson")),
    "conll": Format(conll.read, None, (".conll", "_conll", ".conll2012")),
    "conllu": Format(conllu.read, None, (".conllu",)),
    "gap": Format(gap.read, None, (".tsv",)),
    "tne": Format(tne.read, None, (".jsonl",)),
}
_ALIASES = {
    "txt": "text",
    "conll2012": "conll",
    "conll-2012": "conll",
    "conll-u": "conllu",
    "corefud": "conllu",
}
_CONLLU_ROW = re.compile(r"(?:1|1-\d+|0\.1)(?:\t[^\t]*){9}|(?:1|1-\d+)(?: +\S+){5} +(?:\d+|_)(?: +\S+){3}")


def canonical(name: str, *, writing: bool = False) -> str:
    """The format's name in `FORMATS`."""
    known = [key for key, entry in FORMATS.items() if entry.output or not writing]
    key = _ALIASES.get(name.lower(), name.lower())
    if key not in known:
        verb = "write" if writing else "read"
        raise InputError(f"cannot {verb} the format {name!r}; choose from {', '.join(known)}")
    return key


def by_name(path: Path) -> str | None:
    """The format that the ending of a file's name stands for."""
    name = plain_name(path).lower()
    return next((key for key, entry in FORMATS.items() if name.endswith(entry.endings)), None)


def _json_kind(line: str) -> str:
    if '"np_relations"' in line and '"nps"' in line and '"chains"' not in line:
        return "tne"
    return "jsonl"


def by_content(source: Source) -> str | None:
    """The format of a file that shows it beyond doubt in its first lines."""
    first = next(source.head(), "")
    if re.match(r'(\[\s*)?\{\s*"[^"]*"\s*:', first):
        return _json_kind(first)
    for line in source.head():
        if conll.BEGIN.match(line):
            return "conll"
        if not line.startswith("#"):
            if _CONLLU_ROW.fullmatch(line):
                return "conllu"
            break
        if conllu.comment(line)[0] in ("newdoc", "newdoc id", "global.Entity", "sent_id"):
            return "conllu"
    top = list(islice(source.head(), 10))
    if first in ("{", "[") and re.match(r'(\[\s*)?\{\s*"[^"]*"\s*:', "".join(top[:4])):
        return "json"
    if find_header([line for line in top if "offset" in line[:500].lower()], gap.is_header):
        return "gap"
    return None


def detect(source: Source) -> str:
    """The format that the content shows, else the one that the name stands for, else plain text."""
    return by_content(source) or (source.path and by_name(source.path)) or "text"
