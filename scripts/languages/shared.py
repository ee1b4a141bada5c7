"""What the readers share."""

from __future__ import annotations

import tarfile
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

from anaphora import Chain, Document, Mention

Labelled = tuple[Hashable, int, int]
"""An entity's label, and where a mention of it starts and ends."""


def archived(folder: Path, ending: str) -> Iterator[tuple[str, str]]:
    """The name and text of each such file in the folder's archive."""
    with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
        files = {each.name: archive.extractfile(each) for each in archive if each.name.endswith(ending)}
        texts = {name: file.read().decode("utf-8-sig") for name, file in files.items() if file}
    yield from sorted(texts.items())


def with_chains(doc: Document, labelled: Iterable[Labelled], *, in_words: bool = False) -> Document:
    """Add the chains, whose spans count characters or else words. A span keeps its first label."""
    groups: dict[Hashable, list[Mention]] = {}
    for (start, end), label in sorted({(a, b): label for label, a, b in reversed(list(labelled))}.items()):
        mention = doc.mention_of_words(start, end) if in_words else Mention(start, end, doc.text[start:end])
        groups.setdefault(label, []).append(mention)
    doc.chains = [Chain(number, mentions) for number, mentions in enumerate(groups.values())]
    return doc


def root(links: dict[Hashable, Hashable], key: Hashable) -> Hashable:
    """Where the links from `key` end."""
    seen = set()
    while key in links and key not in seen:
        seen.add(key)
        key = links[key]
    return key
