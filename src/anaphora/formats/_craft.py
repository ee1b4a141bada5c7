"""CRAFT's coreference in Knowtator 2 XML: `NAME.xml` beside `NAME.txt`.

Every noun phrase is a mention, and identity chains join them. The parts of an apposition are marked
`head` or `attribute` in `Mention.attributes["appos"]`; they share a chain only if an identity chain says so.
"""

from __future__ import annotations

from collections.abc import Iterator

from anaphora.document import Document, Mention, NonReferring, Span, check_size
from anaphora.errors import InputError
from anaphora.formats._build import (
    add_chains,
    connected,
    in_text_order,
    mentions_of_fragments,
    merged,
    whole_number,
)
from anaphora.formats._source import Source
from anaphora.formats._xml import Element, elements

_APPOSITION = {"APPOS Head": "head", "APPOS Attributes": "attribute"}
_Key = tuple[Span, ...]


def read(source: Source) -> Iterator[Document]:
    with source.record(None):
        found = elements(source)
        if not found or found[0].tag != "knowtator-project":
            raise InputError("expected a <knowtator-project>")
        doc = Document(source.text_of(source.beside(".txt")), source.stem, meta={"genre": "biomedical"})
        check_size(len(doc.text))
        _annotate(doc, found)
        yield doc


def _fragments(doc: Document, annotation: Element) -> _Key:
    spans = []
    for span in (child for child in annotation.children if child.tag == "span"):
        start, end = (whole_number(span.need(name), name, span.line) for name in ("start", "end"))
        if doc.text[start:end].split() != span.text.split() or not start <= end <= len(doc.text):
            cause = f"the span is {span.text[:40]!r}, but the text has {doc.text[start:end][:40]!r} there"
            raise InputError(cause, line=span.line)
        if span.text.strip():
            spans.append((start, end))
    return tuple(merged(spans))


def _annotate(doc: Document, found: list[Element]) -> None:
    spans: dict[str, _Key] = {}
    phrases: dict[_Key, None] = {}
    for annotation in (element for element in found if element.tag == "annotation"):
        key = spans[annotation.need("id")] = _fragments(doc, annotation)
        classes = [child.need("id") for child in annotation.children if child.tag == "class"]
        if key and "Nonreferential pronoun" in classes:
            start, end = key[0][0], key[-1][1]
            doc.non_referring.append(NonReferring(start, end, doc.text[start:end], "expletive"))
        elif key and "Noun Phrase" in classes:
            phrases[key] = None
    vertices = {each.need("id"): each.need("annotation") for each in found if each.tag == "vertex"}
    links: list[tuple[_Key | str, _Key | str]] = []
    roles: dict[_Key, str] = {}
    for triple in (element for element in found if element.tag == "triple"):
        subject, target = (vertices.get(triple.need(name), "") for name in ("subject", "object"))
        if subject not in spans or target not in spans:
            raise InputError("this <triple> points at no annotation", line=triple.line)
        if triple.need("property") == "Coreferring strings":
            for key in filter(None, (spans[subject], spans[target])):
                phrases[key] = None
                links.append((subject, key))
        elif triple.need("property") in _APPOSITION:
            roles[spans[target]] = _APPOSITION[triple.need("property")]
    for phrase in doc.non_referring:
        phrases.pop(((phrase.start, phrase.end),), None)
    mentions: dict[_Key | str, Mention] = dict(
        zip(phrases, mentions_of_fragments(doc, list(phrases)), strict=True)
    )
    for key, role in roles.items():
        if key in mentions:
            mentions[key].attributes["appos"] = role
    add_chains(doc, in_text_order(connected(mentions, links)))
