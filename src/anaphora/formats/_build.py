"""Steps that the readers share: mentions from offsets, and chains from labels."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import TypeVar

from anaphora.document import Chain, Document, Mention, NonReferring, Reason, Span
from anaphora.errors import InputError
from anaphora.text import align

Label = TypeVar("Label", bound=Hashable)

# ARRAU's kinds of non-referring expression. Its coordinations and incomplete phrases have no `Reason`.
_REASONS: dict[str, Reason] = {
    "expletive": "expletive",
    "idiom": "expletive",
    "predicate": "predicative",
    "quantifier": "generic",
}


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


def mentions_of_fragments(doc: Document, fragments: Sequence[Sequence[Span]]) -> list[Mention]:
    """A mention for each list of character spans, which are in order and lie in the text.

    Only words can show the gaps in a mention, so a document that has such a mention is segmented.
    """
    mentions = [mention_of_characters(doc, spans[0][0], spans[-1][1]) for spans in fragments]
    if all(not doc.text[a[1] : b[0]].strip() for spans in fragments for a, b in pairwise(spans)):
        return mentions
    parts = [[mention_of_characters(doc, *span) for span in spans] for spans in fragments]
    doc.given_mentions = [part for own in parts for part in own]
    align(doc).given_mentions = None
    for mention, own in zip(mentions, parts, strict=True):
        mention.word_spans = tuple(merged(span for part in own for span in part.word_spans))
    return mentions


def merged(spans: Iterable[Span]) -> list[Span]:
    """The spans in order, with those that touch or overlap joined."""
    result: list[Span] = []
    for first, end in sorted(spans):
        if result and first <= result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        else:
            result.append((first, end))
    return result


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


def add_anchor(mention: Mention, anchor: Chain, relation: str = "") -> None:
    """Record a bridging link. `Mention.anchor` holds the first; any others go in the attributes."""
    if mention.anchor is None:
        mention.anchor = anchor.id
        if relation:
            mention.attributes["bridge"] = relation
    else:
        others = mention.attributes.get("other_anchors", "").split()
        link = f"{anchor.id}:{'_'.join(relation.split())}".rstrip(":")
        mention.attributes["other_anchors"] = " ".join([*others, link])


def anchors(mention: Mention) -> list[tuple[int, str]]:
    """The chain and relation of each link that `add_anchor` recorded."""
    if mention.anchor is None:
        return []
    others = [link.partition(":") for link in mention.attributes.get("other_anchors", "").split()]
    first = mention.anchor, mention.attributes.get("bridge", "")
    return [first, *((int(chain), relation) for chain, _, relation in others if chain.isdecimal())]


def add_member(plural: Chain, member: Chain) -> None:
    if member.id not in plural.members:
        plural.members.append(member.id)


def add_non_referring(doc: Document, mention: Mention, kind: str) -> None:
    """Record a phrase that ARRAU's scheme marks as non-referring, if its kind is one of ours."""
    if kind in _REASONS:
        doc.non_referring.append(NonReferring(mention.start, mention.end, mention.text, _REASONS[kind]))


def connected(mentions: Mapping[Label, Mention], links: Iterable[tuple[Label, Label]]) -> list[list[Mention]]:
    """The groups of mentions that the links join, directly or through others."""
    parent = {key: key for key in mentions}

    def root(key: Label) -> Label:
        while parent.setdefault(key, key) != key:
            parent[key] = parent[parent[key]]
            key = parent[key]
        return key

    for one, other in links:
        parent[root(one)] = root(other)
    groups: dict[Label, list[Mention]] = {}
    for key, mention in mentions.items():
        groups.setdefault(root(key), []).append(mention)
    return list(groups.values())


def chains_by_mention(doc: Document) -> dict[int, Chain]:
    """The chain of each mention, under the mention's `id()`."""
    return {id(mention): chain for chain in doc.chains for mention in chain.mentions}


def in_text_order(groups: Iterable[list[Mention]]) -> dict[int, list[Mention]]:
    """Groups without labels of their own, sorted by their first mention for `add_chains`."""
    return dict(enumerate(sorted(filter(None, groups), key=lambda g: min((m.start, -m.end) for m in g))))
