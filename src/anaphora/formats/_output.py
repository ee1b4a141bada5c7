"""What every writer is: something that turns documents into text, and keeps a list of what it drops."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from anaphora.document import Document, Mention, Span
from anaphora.text import align


def _contents(doc: Document) -> Iterator[tuple[str, object]]:
    """What a format may be unable to hold, by the name that the warning uses, and whether `doc` has it."""
    mentions = [mention for chain in doc.chains for mention in chain.mentions]
    yield "text", doc.text
    yield "spacing", doc.text != " ".join(word.text for word in doc.words)
    yield "words and sentences", doc.words
    yield "speakers", any(sentence.speaker for sentence in doc.sentences)
    yield "syntax", any(word.head is not None or word.upos or word.lemma for word in doc.words)
    yield "part-of-speech tags", any(word.xpos for word in doc.words)
    yield "zero mentions", any(not m.text for m in mentions)
    yield "gaps in discontinuous mentions", any(len(m.word_spans) > 1 for m in mentions)
    yield "mention heads", any(m.head is not None for m in mentions)
    yield "entity types", any(m.entity_type for m in mentions) or any(c.entity_type for c in doc.chains)
    yield "information status", any(m.status for m in mentions)
    yield "confidence", any(m.confidence is not None for m in mentions)
    yield "candidates", any(m.candidates for m in mentions)
    yield "mention forms", any(m.form for m in mentions)
    yield "agreement and roles", any(m.number or m.person or m.gender or m.role for m in mentions)
    yield "mention attributes", any(m.attributes for m in mentions)
    yield "bridging", any(m.anchor is not None for m in mentions)
    yield "split antecedents", any(chain.members for chain in doc.chains)
    yield "entity profiles", any(c.aliases or c.descriptions or c.salience or c.gender for c in doc.chains)
    yield "entity links", any(chain.link or chain.collection_id for chain in doc.chains)
    yield "given mentions", doc.given_mentions and not doc.chains
    yield "non-referring phrases", doc.non_referring
    yield "quotations", doc.quotations
    yield "metadata", doc.meta
    for name in ("conll", "conllu", "e2e", "tne"):
        yield f"other {name} fields", name in doc.source


def kept(doc: Document, format: str, **shape: type) -> dict[str, Any] | None:
    """What a reader kept in `doc.source`, if it has these keys and types: stored results can be edited."""
    data = doc.source.get(format)
    if isinstance(data, dict) and all(isinstance(data.get(key), kind) for key, kind in shape.items()):
        return data
    return None


def without_crossing(spans: list[Span], *, may_touch: bool) -> set[Span]:
    """Those of a chain's spans that brackets with one label can show: no two of them may cross.

    With `may_touch`, a span may begin on the word where another ends.
    """
    ends: list[int] = []
    fitting = set()
    for first, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        while ends and (ends[-1] <= first or (may_touch and ends[-1] == first + 1 < end)):
            ends.pop()
        if not ends or end <= ends[-1]:
            ends.append(end)
            fitting.add((first, end))
    return fitting


class Output:
    """One output file in the making. `count` is the number of documents written so far."""

    is_folder = False

    def __init__(self) -> None:
        self.count = 0
        self.dropped: dict[str, None] = {}

    def render(self, doc: Document) -> str:
        """The text to write for the next document."""
        raise NotImplementedError

    def render_files(self, doc: Document) -> dict[str, str]:
        """For a format that `is_folder`: the text of each of the next document's files, by extension."""
        raise NotImplementedError

    def finish(self) -> str:
        """The text that ends the file."""
        return ""

    def drop(self, *things: str) -> None:
        """Note something that the format cannot hold, for the one warning at the end."""
        self.dropped |= dict.fromkeys(things)

    def drop_all_but(self, doc: Document, held: Collection[str]) -> None:
        """Note everything in a document that is not among the things `held`."""
        self.drop(*(name for name, present in _contents(doc) if present and name not in held))

    def with_words(self, doc: Document) -> Document:
        """The document, or a copy that is segmented so that each mention is a run of whole words."""

        def is_placed(mention: Mention) -> bool:
            return bool(mention.word_spans or mention.empty_nodes)

        if doc.words and all(is_placed(m) for chain in doc.chains for m in chain.mentions):
            return doc
        chains = [replace(chain, mentions=[replace(m) for m in chain.mentions]) for chain in doc.chains]
        doc = align(replace(doc, chains=chains, given_mentions=None))
        for chain in chains:
            if not all(map(is_placed, chain.mentions)):
                self.drop("mentions without words")
                chain.mentions = list(filter(is_placed, chain.mentions))
        doc.chains = [chain for chain in chains if chain.mentions]
        return doc

    def name_of(self, doc: Document) -> str:
        """A document's id on one line, or a number for one that has none."""
        return " ".join((doc.id or "").split()) or f"document-{self.count + 1}"
