"""brat standoff: `NAME.ann` beside `NAME.txt`.

brat has no one way to show coreference. Equivalence sets and relations with a name such as `Coreference`,
and LitBank's chain labels, are read; equivalence sets are written.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from anaphora.document import Document, Mention, Span, check_size
from anaphora.errors import InputError
from anaphora.formats._build import (
    add_anchor,
    add_chains,
    add_member,
    anchors,
    chains_by_mention,
    connected,
    in_text_order,
    mentions_of_fragments,
    merged,
)
from anaphora.formats._output import Output
from anaphora.formats._source import Source

SPAN = re.compile(
    r"(T\S*)\s+(\S+)\s+([0-9]{1,15} +[0-9]{1,15}(?:; *[0-9]{1,15} +[0-9]{1,15})*)(?:\s(.*))?", re.S
)
_COREFERENCE = re.compile(r"co-?ref|ident|anaph|cataph|anteced|equiv|alias|same", re.IGNORECASE)
_BRIDGE = re.compile(r"bridg", re.IGNORECASE)
_SPLIT = re.compile(r"split", re.IGNORECASE)
_CHAIN_LABEL = re.compile(r".+-[0-9]+")
_LITBANK_TYPE = re.compile(r"(PROP|NOM|PRON)_([A-Z]+)")
_UNTYPED = "Mention"
_HELD = {"text", "spacing", "gaps in discontinuous mentions", "entity types", "bridging", "split antecedents"}


class _Span(NamedTuple):
    id: str
    type: str
    fragments: tuple[Span, ...]
    text: str
    line: int


class _Relation(NamedTuple):
    type: str
    ids: list[str]
    line: int


def read(source: Source) -> Iterator[Document]:
    with source.record(None):
        spans, relations = _parse(source)
        path = source.beside(".txt")
        doc = Document(_fitting_text(source.text_of(path, keep_newlines=True), spans, path.name), source.stem)
        check_size(len(doc.text))
        _add_chains(doc, spans, relations, source)
        yield doc


def _parse(source: Source) -> tuple[list[_Span], list[_Relation]]:
    spans: dict[str, _Span] = {}
    relations = []
    for number, line in source.lines():
        line = line.strip()
        if line.startswith("T"):
            match = SPAN.fullmatch(line)
            if not match:
                raise InputError("expected a span such as: T1<tab>Type 0 5<tab>text", line=number)
            if match[1] in spans:
                raise InputError(f"{match[1]} is defined twice", line=number)
            fragments = tuple((int(a), int(b)) for a, b in map(str.split, match[3].split(";")))
            spans[match[1]] = _Span(match[1], match[2], fragments, match[4] or "", number)
        elif line.startswith(("R", "*")):
            cells = line.split()
            if len(cells) < 3 or (line[0] == "R" and len(cells) < 4):
                raise InputError("expected a relation such as: R1<tab>Type Arg1:T1 Arg2:T2", line=number)
            relations.append(_Relation(cells[1], [cell.rpartition(":")[2] for cell in cells[2:]], number))
        elif line and line[0] not in "AMEN#":
            raise InputError("a line starts with T, R, *, A, M, E, N or #", line=number)
    for relation in relations:
        for name in relation.ids:
            if name not in spans and not name.startswith("E"):
                raise InputError(f"there is no span {name[:20]}", line=relation.line)
    return list(spans.values()), [relation for relation in relations if set(relation.ids) <= spans.keys()]


def _fitting_text(text: str, spans: list[_Span], name: str) -> str:
    """The text as the offsets count it, with or without its carriage returns and byte-order mark."""

    def misfit(text: str) -> tuple[_Span, str] | None:
        for span in spans:
            found = " ".join(text[start:end] for start, end in span.fragments)
            if found.split() != span.text.split() or not all(a < b <= len(text) for a, b in span.fragments):
                return span, found
        return None

    plain = text.replace("\r\n", "\n")
    for candidate in (plain.replace("\r", "\n"), text, plain.replace("\n", "\r\n"), "\ufeff" + text):
        if misfit(candidate) is None:
            return candidate
    span, found = max(filter(None, map(misfit, (plain, text))), key=lambda each: each[0].line)
    cause = f"{span.id} is {span.text[:40]!r}, but at its offsets {name} has {found[:40]!r}"
    raise InputError(cause, line=span.line)


def _add_chains(doc: Document, spans: list[_Span], relations: list[_Relation], source: Source) -> None:
    # LitBank marks a span twice: with its type, and with the label of its chain.
    typed = {span.fragments: span.id for span in spans if not _CHAIN_LABEL.fullmatch(span.type)}
    labels = [span for span in spans if _CHAIN_LABEL.fullmatch(span.type)]
    same = {span.id: typed[span.fragments] for span in labels if span.fragments in typed}
    own = [span for span in spans if span.id not in same]
    found = mentions_of_fragments(doc, [merged(span.fragments) for span in own])
    mentions = dict(zip((span.id for span in own), found, strict=True))
    for span in own:
        if litbank := _LITBANK_TYPE.fullmatch(span.type):
            mentions[span.id].entity_type, mentions[span.id].attributes = litbank[2], {"category": litbank[1]}
            doc.scheme = "litbank"
        elif span.type != _UNTYPED and not _CHAIN_LABEL.fullmatch(span.type):
            mentions[span.id].entity_type = span.type

    links = [(same.get(span.id, span.id), f"label {span.type}") for span in labels]
    between_chains, ignored = [], set()
    for relation in relations:
        ids = [same.get(name, name) for name in relation.ids]
        if _BRIDGE.search(relation.type) or _SPLIT.search(relation.type):
            between_chains += [(relation.type, mentions[ids[0]], mentions[other]) for other in ids[1:]]
        elif _COREFERENCE.search(relation.type):
            links += pairwise(ids)
        elif relation.type.lower() in ("appos", "cop"):
            mentions[ids[0]].attributes["link"] = relation.type.lower()
        else:
            ignored.add(relation.type)
    if ignored:
        source.warn(f"not taken as coreference: relations of type {', '.join(sorted(ignored)[:10])}")
    add_chains(doc, in_text_order(connected(mentions, links)))
    chain_of = chains_by_mention(doc)
    for kind, anaphor, antecedent in between_chains:
        if _BRIDGE.search(kind):
            add_anchor(anaphor, chain_of[id(antecedent)])
        else:
            add_member(chain_of[id(anaphor)], chain_of[id(antecedent)])


def _fragments(doc: Document, mention: Mention) -> list[Span]:
    """A mention's character spans. brat wants one that runs over several lines in a piece a line."""
    spans = [(mention.start, mention.end)]
    if len(mention.word_spans) > 1:
        spans = merged((doc.words[first].start, doc.words[end - 1].end) for first, end in mention.word_spans)
    line = re.compile(r"[^\r\n]+")
    return [match.span() for start, end in spans for match in line.finditer(doc.text, start, end)]


class BratOutput(Output):
    """A `.txt` and an `.ann` file for each document."""

    is_folder = True

    def render_files(self, doc: Document) -> dict[str, str]:
        self.drop_all_but(doc, _HELD)
        lines: list[str] = []
        written: dict[int, list[tuple[str, Mention]]] = {}
        for chain in doc.chains:
            for mention in chain.mentions:
                if fragments := _fragments(doc, mention):
                    kind = re.sub(r"\W", "_", mention.entity_type or chain.entity_type or _UNTYPED)
                    offsets = ";".join(f"{start} {end}" for start, end in fragments)
                    text = " ".join(doc.text[start:end] for start, end in fragments)
                    written.setdefault(chain.id, []).append((f"T{len(lines) + 1}", mention))
                    lines.append(f"T{len(lines) + 1}\t{kind} {offsets}\t{text}")
        relations = []
        for chain in doc.chains:
            own = written.get(chain.id, [])
            if len(own) > 1:
                lines.append(f"*\tCoreference {' '.join(name for name, _ in own)}")
            relations += [("Bridge", name, to) for name, mention in own for to, _ in anchors(mention)]
            relations += [("SplitAntecedent", name, to) for name, _ in own[:1] for to in chain.members]
        for number, (kind, name, to) in enumerate((r for r in relations if r[2] in written), 1):
            lines.append(f"R{number}\t{kind} Arg1:{name} Arg2:{written[to][0][0]}")
        return {".txt": doc.text, ".ann": "".join(line + "\n" for line in lines)}
