"""The model-written passages in `kinds/` and `languages/`. README.md has the notation of their labels."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from anaphora import Chain, Document, InputError, Mention
from anaphora.document import Status
from anaphora.text import WordFinder, align, find_words
from labels._sources import HOME

_MARK = re.compile(r"\[|\|(\d+)(?:([<=!*])([\d+]*))?\]")
_STATUSES: dict[str, Status] = {"<": "inferable", "=": "inferable", "!": "unused", "*": "brand-new"}
_DEV_EVERY = 12


def parsed(line: str, name: str, find: WordFinder = find_words) -> Document:
    """One passage. Every mention of a marked entity is marked, so each knows its nearest antecedent."""
    line, text, opened, at = line.replace("\\n", "\n"), "", [], 0
    chains: dict[int, Chain] = {}
    for mark in _MARK.finditer(line):
        text, at = text + line[at : mark.start()], mark.end()
        if mark[0] == "[":
            opened.append(len(text))
            continue
        if not opened:
            raise InputError(f"{mark[0]} closes no bracket", name)
        start, number, others = (
            opened.pop(),
            int(mark[1]),
            [int(n) for n in re.findall(r"\d+", mark[3] or "")],
        )
        mention = Mention(start, len(text), text[start:], attributes={"nearest": "written"})
        chain = chains.setdefault(number, Chain(number, []))
        chain.mentions.append(mention)
        mention.status = _STATUSES.get(mark[2])
        if mark[2] == "<":
            mention.anchor = others[0]
        elif mark[2] == "=":
            chain.members = others
    text += line[at:]
    if opened or re.search(r"[]|]", text):
        raise InputError("its brackets do not pair up", name)
    for chain in chains.values():
        chain.mentions.sort(key=lambda mention: (mention.start, -mention.end))
        if not {*chain.members, *(m.anchor for m in chain.mentions)} <= {None, *chains} - {chain.id}:
            raise InputError(f"entity {chain.id} points to one that is not marked", name)
    return align(Document(text, name, list(chains.values())), find)


def written_kinds(split: str) -> Iterator[Document]:
    """The passages of `train` or `dev`, with their kind in `meta`."""
    return _written("kinds", split, find_words)


def written_languages(split: str, find: WordFinder) -> Iterator[Document]:
    """Likewise those in other languages, in which every mention is marked. An id starts with the language."""
    return _written("languages", split, find)


def _written(folder: str, split: str, find: WordFinder) -> Iterator[Document]:
    for path in sorted((HOME / folder).glob("*.txt")):
        yield from passages(path, find, lambda line: (line % _DEV_EVERY == 0) == (split == "dev"))


def passages(
    path: Path, find: WordFinder = find_words, wanted: Callable[[int], bool] = bool
) -> Iterator[Document]:
    """Those of one file, on the lines whose numbers are `wanted`."""
    kind = ""
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        if line.startswith("# "):
            kind = line[2:]
        elif line and wanted(number):
            doc = parsed(line, f"{path.name}:{number}", find)
            doc.meta["kind"] = kind
            yield doc
