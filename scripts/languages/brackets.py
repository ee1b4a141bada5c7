"""SACR's inline brackets: `{T1:EN="p PER" Le major}`."""

from __future__ import annotations

import gzip
import re
from collections.abc import Iterator
from pathlib import Path

from anaphora import Document
from scripts.languages.shared import Labelled, archived, with_chains

_MARK = re.compile(r'\{(\w+):(?:\w+="[^"]*",?)+ *|\}')


def _read(marked: str) -> tuple[str, list[Labelled]]:
    """The text without the stray spaces that its brackets leave, and the mentions, the inner ones first."""
    marked = re.sub(r"(?m)#(?:COLOR|TOKENIZATION-TYPE):.*", "", marked.replace("\r", "")).rstrip()
    marked = re.sub(r"(?<=\}) +(?=[,.)}])|(?<=['’]\}) +|(?<=\w['’]) +(?=\{)", "", re.sub("  +", " ", marked))
    text, at, opened, found = "", 0, [], list[Labelled]()
    for mark in _MARK.finditer(marked):
        text, at = text + marked[at : mark.start()], mark.end()
        if mark[1]:
            opened.append((mark[1], len(text)))
        elif opened and (start := opened[-1][1]) < len(text.rstrip()):
            found.append((opened.pop()[0], start, len(text.rstrip())))
        elif opened:
            opened.pop()
    return text + marked[at:], found


def french_litbank(folder: Path, _: object) -> Iterator[Document]:
    """Without *Manon Lescaut*, which marks people only."""
    for path in sorted(folder.glob("*.sacr.gz")):
        if not path.name.startswith("Manon"):
            text, found = _read(gzip.decompress(path.read_bytes()).decode("utf-8-sig"))
            yield with_chains(Document(text, path.name), found)


def indocoref(folder: Path, _: object) -> Iterator[Document]:
    """Most mentions are wrapped twice, and the inner bracket has the chain."""
    for name, marked in archived(folder, ".txt"):
        text, found = _read(marked)
        yield with_chains(Document(text, name), found)
