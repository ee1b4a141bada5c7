"""Find labelled words among a model's mentions."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

import anaphora
from anaphora import Document, Mention, formats
from labels._store import Expression, checksum

_CACHE = Path(".work/resolved")
_MARKS = "`\"'“”‘’"
_load = cache(anaphora.load)


def resolved(text: str, model: str) -> Document:
    """The model's result, which is kept on disk."""
    path = _CACHE / f"{model}-{checksum(text)}.jsonl"
    if path.exists():
        return next(iter(formats.read(path)))
    doc = _load(model, threads=1)(text)
    _CACHE.mkdir(parents=True, exist_ok=True)
    formats.write([doc], path)
    return doc


def _unquoted(text: str, start: int, end: int) -> tuple[int, int]:
    words = text[start:end]
    return end - len(words.lstrip(_MARKS)), start + len(words.rstrip(_MARKS))


def mention_at(doc: Document, start: int, end: int) -> Mention | None:
    """The mention nearest in extent that has its head in these words and holds the last of them.

    One conjunct does not stand for a coordination.
    """
    start, end = _unquoted(doc.text, start, end)
    is_list = re.search(r" (and|or) ", doc.text[start:end])
    found = [
        mention
        for mention in doc.mentions
        if mention.head is not None
        and start <= doc.words[mention.head].start < end
        and mention.start < end <= mention.end
        and not (is_list and mention.start > start + is_list.start())
    ]
    return min(found, key=lambda m: abs(m.start - start) + m.end - end, default=None)


def chain_mates(doc: Document, mention: Mention | None) -> list[Mention]:
    """The other mentions in its chain."""
    chain = mention and doc.chain_of(mention)
    return [each for each in chain.mentions if each is not mention] if chain else []


def expression(doc: Document, start: int, end: int) -> Expression:
    mention = mention_at(doc, start, end)
    if mention is None:
        return Expression(start, end, start, end)
    return Expression(start, end, min(_unquoted(doc.text, start, end)[0], mention.start), mention.end)
