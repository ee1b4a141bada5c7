"""Steps that the readers share: mentions from offsets, heads from trees, chains from labels."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from anaphora.document import ROOT, Chain, Document, Mention, Span, Word
from anaphora.errors import InputError

Label = TypeVar("Label", bound=Hashable)


def whole_number(text: str, what: str, line: int | None = None) -> int:
    """Parse a count or an offset."""
    text = text.strip()
    if not (text.isascii() and text.isdecimal() and len(text) < 16):
        raise InputError(f"{what} must be a whole number, not {text[:40]!r}", line=line)
    return int(text)


def mention_of_characters(doc: Document, start: int, end: int) -> Mention:
    if not 0 <= start < end <= len(doc.text):
        raise InputError(f"{start} to {end} is no span in a text of {len(doc.text)} characters")
    return Mention(start, end, doc.text[start:end])


def mention_of_word_spans(doc: Document, spans: Sequence[Span]) -> Mention:
    """A mention of one or more spans of words, which are in order."""
    mention = doc.mention_of_words(spans[0][0], spans[-1][1])
    mention.word_spans = tuple(spans)
    return mention


def merged(spans: Iterable[Span]) -> list[Span]:
    """The spans in order, with those that touch or overlap joined."""
    result: list[Span] = []
    for first, end in sorted(spans):
        if result and first <= result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        else:
            result.append((first, end))
    return result


def tree_head(words: Sequence[Word], mention: Mention) -> int | None:
    """The mention's word that is highest in the dependency tree, or None where there is no tree."""
    inside = set(mention.words)
    tops = [number for number in mention.words if words[number].head not in inside]
    tops = [number for number in tops if words[number].head is not None]
    if len(tops) < 2:
        return tops[0] if tops else None

    def rank(number: int) -> tuple[bool, int]:
        seen = {number}
        above = words[number].head
        while above is not None and above != ROOT and above not in seen:
            seen.add(above)
            above = words[above].head
        return words[number].upos == "PUNCT", len(seen)

    return min(tops, key=rank)


def add_chains(doc: Document, groups: Mapping[Label, list[Mention]]) -> dict[Label, Chain]:
    """Make a chain of each group, numbered in the order given, and return the chains by label.

    A label that is a string is the file's own, and is kept so that a writer can use it again.
    """
    chains = {}
    for label, mentions in groups.items():
        if mentions:
            chain = Chain(len(doc.chains), sorted(mentions, key=lambda m: (m.start, -m.end)))
            chain.entity_type = next((m.entity_type for m in chain.mentions if m.entity_type), None)
            if isinstance(label, str):
                chain.attributes["label"] = label
            doc.chains.append(chain)
            chains[label] = chain
    return chains


def in_text_order(groups: Iterable[list[Mention]]) -> dict[int, list[Mention]]:
    """Groups without labels of their own, sorted by their first mention for `add_chains`."""
    return dict(enumerate(sorted(filter(None, groups), key=lambda g: min((m.start, -m.end) for m in g))))
