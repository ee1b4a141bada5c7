"""Reduce the mentions of two documents to terms in which they can be compared."""

from __future__ import annotations

import warnings
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field

from anaphora.document import ROOT, Document, Mention, Span
from anaphora.english import tree_head
from anaphora.errors import AnaphoraWarning, InputError
from anaphora.metrics._pairing import named

Node = tuple[int, str]
"""An empty node: the number of its sentence and its CoNLL-U id."""


@dataclass(slots=True, unsafe_hash=True)
class Extent:
    """What a mention covers, in words or in characters. Equal extents are the same mention.

    `head` is a position in the same unit, or an empty node. Only under head match is it also `decisive`,
    which makes the same span with another head a different mention.
    """

    spans: tuple[Span, ...]
    nodes: frozenset[Node]
    decisive: int | Node | None
    head: int | Node | None = field(compare=False)
    deps: str | None = field(compare=False)
    mention: Mention = field(compare=False)

    @property
    def size(self) -> int:
        return sum(end - start for start, end in self.spans) + len(self.nodes)

    def shared(self, other: Extent) -> int:
        """How many words or characters, and empty nodes, the two have in common."""
        overlaps = (min(b, d) - max(a, c) for a, b in self.spans for c, d in other.spans)
        return sum(n for n in overlaps if n > 0) + len(self.nodes & other.nodes)

    def describe(self) -> str:
        mention = self.mention
        if mention.word_spans:
            place = "words " + ", ".join(f"{first + 1}-{end}" for first, end in mention.word_spans)
        elif self.nodes:
            place = ", ".join(f"node {id} of sentence {n + 1}" for n, id in sorted(self.nodes))
        else:
            place = f"characters {mention.start}-{mention.end}"
        return f"{mention.text[:60]!r} ({place})"


Entities = list[list[Extent]]


def extents(key: Document, response: Document, words: bool, match: str) -> tuple[Entities, Entities]:
    """The extents of both documents' chains, in words or else in characters, with the heads `match` needs."""
    if match != "exact" and not (key.words or response.words):
        raise InputError(f"{match} match needs words, and {named(key)} has none in the key or the response")
    common = key if key.words else response
    key_heads = _Heads("key", key, response, common, words) if match != "exact" else None
    response_heads = _Heads("response", response, key, common, words) if match == "head" else None
    # A side that knows nothing of empty nodes cannot be asked for those that lie among a mention's words.
    inner_nodes = all(_uses_nodes(doc) for doc in (key, response))
    return (
        _entities(key, words, key_heads, match, inner_nodes),
        _entities(response, words, response_heads, match, inner_nodes),
    )


def _uses_nodes(doc: Document) -> bool:
    return any(mention.empty_nodes for chain in doc.chains for mention in chain.mentions)


def _entities(doc: Document, words: bool, heads: _Heads | None, match: str, inner_nodes: bool) -> Entities:
    none: frozenset[Node] = frozenset()

    def extent(mention: Mention) -> Extent:
        nodes, deps = none, None
        head: int | Node | None = None
        if mention.empty_nodes and (inner_nodes or not mention.word_spans):
            nodes = frozenset(_node(doc, number) for number in mention.empty_nodes)
        empty_head = mention.empty_head
        if empty_head is None and mention.empty_nodes and not mention.word_spans:
            empty_head = mention.empty_nodes[0]
        spans = _word_spans(doc, mention) if words else _character_spans(doc, mention)
        if empty_head is not None:
            head, deps = _node(doc, empty_head), doc.empty_nodes[empty_head].deps
        elif heads:
            head = heads.of(mention, spans)
        return Extent(spans, nodes, head if match == "head" else None, head, deps, mention)

    return [[extent(mention) for mention in chain.mentions] for chain in doc.chains]


def _node(doc: Document, number: int) -> Node:
    return doc.empty_nodes[number].sentence, doc.empty_nodes[number].id


def _joined(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Sort spans and join those that touch, so that one set of words has one spelling."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return tuple(joined)


def _word_spans(doc: Document, mention: Mention) -> tuple[Span, ...]:
    if mention.word_spans or mention.empty_nodes:
        return _joined(mention.word_spans)
    first = bisect_left(doc.words, mention.start + 1, key=lambda word: word.end)
    end = bisect_left(doc.words, mention.end, key=lambda word: word.start)
    if first >= end:
        raise InputError(f"{mention!r} in {named(doc)} covers no word")
    return ((first, end),)


def _character_spans(doc: Document, mention: Mention) -> tuple[Span, ...]:
    spans = _joined(mention.word_spans)
    if len(spans) > 1:
        return tuple((doc.words[first].start, doc.words[end - 1].end) for first, end in spans)
    return () if mention.empty_nodes and not spans else ((mention.start, mention.end),)


class _Heads:
    """Finds the heads of a document's mentions: their own, else from either side's tree, else first words.

    By characters, a head is known by the start of the word of `common` in which it ends.
    """

    def __init__(self, side: str, doc: Document, other: Document, common: Document, words: bool) -> None:
        self.doc, self.common, self.words = doc, common, words
        self.parsed = next((each for each in (doc, other) if _has_tree(each)), None)
        if _lacks_heads(doc):
            how = (
                "they are taken from the dependency tree" if self.parsed else "first words stand in for them"
            )
            warnings.warn(
                f"the {side} does not mark mentions' heads, so {how}", AnaphoraWarning, stacklevel=2
            )

    def of(self, mention: Mention, spans: tuple[Span, ...]) -> int:
        source, head = self.doc, mention.head if self.doc.words else None
        if head is None:
            source = self.parsed or self.common
            bare = Mention(mention.start, mention.end, mention.text)
            bare.word_spans = (
                spans if self.words else _word_spans(source, mention if source is self.doc else bare)
            )
            head = tree_head(source.words, bare) if self.parsed else None
            head = bare.first_word if head is None else head
        if self.words:
            return head
        word = bisect_left(self.common.words, source.words[head].end, key=lambda word: word.end)
        return self.common.words[min(word, len(self.common.words) - 1)].start


def _has_tree(doc: Document) -> bool:
    """Files without syntax often attach every word to the root."""
    return any(word.head not in (None, ROOT) for word in doc.words)


def _lacks_heads(doc: Document) -> bool:
    """Whether mentions have no heads, or just those that the CoNLL-U reader took from the tree."""
    mentions = [m for chain in doc.chains for m in chain.mentions if m.start < m.end and m.empty_head is None]
    if mentions and doc.source.get("conllu", {}).get("heads") == "tree":
        return all(mention.head == tree_head(doc.words, mention) for mention in mentions)
    return any(mention.head is None for mention in mentions)
