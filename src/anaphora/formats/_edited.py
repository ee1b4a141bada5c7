"""A stored result, with what editing it by hand leaves untidy put in order."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from anaphora._serial import from_dict
from anaphora.document import Document, Mention
from anaphora.text import align


def stored(record: dict[str, Any]) -> Document:
    """Mentions may have been moved, added or given other borders, and chains emptied or deleted."""
    with suppress(AttributeError, KeyError, TypeError):  # `from_dict` says what is malformed, and where.
        _drop_dangling(record)
    doc = from_dict(record)
    for chain in doc.chains:
        chain.mentions.sort(key=lambda mention: mention.start)
    if doc.words and (moved := [m for m in doc.mentions if m.text and not _is_placed(doc, m)]):
        for mention in moved:
            mention.word_spans = ()
        align(doc)
        for mention in moved:
            mention.head = mention.head if mention.head in mention.words else None
    return doc


def _is_placed(doc: Document, mention: Mention) -> bool:
    """Whether the mention's words are those at its offsets."""
    if not mention.word_spans:
        return False
    first, last = doc.words[mention.first_word], doc.words[mention.end_word - 1]
    if (first.start, last.end) == (mention.start, mention.end):
        return True
    outside = doc.text[mention.start : first.start] + doc.text[last.end : mention.end]
    return mention.start < first.end and last.start < mention.end and not outside.strip()


def _drop_dangling(record: dict[str, Any]) -> None:
    """Drop chains without mentions, and what refers to chains that are gone."""
    chains = record["chains"] = [chain for chain in record["chains"] if chain["mentions"] != []]
    ids = {chain["id"] for chain in chains}
    for chain in chains:
        if "members" in chain:
            chain["members"] = [member for member in chain["members"] if member in ids]
    mentions = [mention for chain in chains for mention in chain["mentions"]]
    for item in (*mentions, *record.get("quotations", ()), *record.get("non_referring", ())):
        for key in ("anchor", "speaker", "addressee", "chain"):
            if type(item.get(key)) is int and item[key] not in ids:
                del item[key]
