"""CoNLL-UA, the Universal Anaphora layout in which ARRAU is also released."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from anaphora.document import Document, EmptyNode, Mention, Span, Status, check_size
from anaphora.errors import InputError
from anaphora.formats._build import add_anchor, add_chains, add_member, add_non_referring, chains_by_mention
from anaphora.formats._conllu import ROW_ID, comment, split_documents, split_sentences
from anaphora.formats._corefud import Node, mention_of_nodes
from anaphora.formats._source import Line, Source

_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC IDENTITY BRIDGING".split()
_BRACKET = re.compile(r"\(([^()]*)|\)")
_STATUS: dict[str, Status] = {"do": "old", "dn": "brand-new"}


@dataclass
class _Markable:
    values: dict[str, str]
    line: int
    parts: list[Span] = field(default_factory=list)


def read(source: Source) -> Iterator[Document]:
    columns = _COLUMNS
    for count, lines in enumerate(split_documents(source), 1):
        comments = dict(comment(text) for _, text in reversed(lines) if text.startswith("#"))
        columns = comments.get("global.columns", "").upper().split() or columns
        if columns[:2] != _COLUMNS[:2] or "IDENTITY" not in columns:
            raise InputError("'# global.columns' must name ID, FORM and IDENTITY", source.name, lines[0][0])
        with source.record(lines[0][0]):
            doc = _document(lines, columns)
            doc.id = comments.get("newdoc id") or source.default_id(count)
            yield doc


def _document(lines: list[Line], columns: list[str]) -> Document:
    sentences: list[list[str]] = []
    speakers: list[str | None] = []
    empty_nodes: list[EmptyNode] = []
    nodes: list[Node] = []
    rows: list[tuple[int, dict[str, str]]] = []
    for block in split_sentences(lines):
        words: list[str] = []
        for number, line in block:
            if line.startswith("#"):
                continue
            cells = line.split()
            row = ROW_ID.fullmatch(cells[0])
            if not row or len(cells) <= columns.index("IDENTITY"):
                raise InputError("expected a word's number and the columns up to IDENTITY", line=number)
            if row[2] == "-":
                continue
            if row[2]:
                nodes.append(Node(len(empty_nodes), True))
                empty_nodes.append(EmptyNode(len(sentences), f"{len(words)}.{row[3]}"))
            else:
                nodes.append(Node(len(nodes) - len(empty_nodes), False))
                words.append(cells[1])
            rows.append((number, dict(zip(columns, cells, strict=False))))
        if not words:
            raise InputError("the sentence has no words", line=block[-1][0])
        sentences.append(words)
        speakers.append(
            dict(comment(text) for _, text in block if text.startswith("#")).get("speaker") or None
        )
    doc = Document.from_words(sentences, speakers=speakers)
    check_size(len(doc.text))
    doc.empty_nodes = empty_nodes
    _annotate(doc, nodes, rows)
    return doc


def _markables(rows: list[tuple[int, dict[str, str]]], column: str) -> list[_Markable]:
    """A markable for each pair of brackets in a column."""
    markables = []
    opened: list[tuple[int, _Markable]] = []
    for position, (line, cells) in enumerate(rows):
        cell = cells.get(column, "_")
        if cell not in ("_", "-") and _BRACKET.sub("", cell):
            raise InputError(f"{column} has {cell[:40]!r}, where '_' or brackets belong", line=line)
        for match in _BRACKET.finditer(cell):
            if match[0] != ")":
                pairs = (pair.partition("=") for pair in match[1].split("|"))
                markables.append(_Markable({key: value for key, _, value in pairs}, line))
                opened.append((position, markables[-1]))
            elif opened:
                first, markable = opened.pop()
                markable.parts.append((first, position + 1))
            else:
                raise InputError(f"')' in {column} closes a mention that was not opened", line=line)
    if opened:
        raise InputError(f"'(' in {column} opens a mention that is never closed", line=opened[0][1].line)
    return markables


def _annotate(doc: Document, nodes: list[Node], rows: list[tuple[int, dict[str, str]]]) -> None:
    markables: dict[str, _Markable] = {}
    for index, markable in enumerate(_markables(rows, "IDENTITY")):
        if not markable.values.get("EntityID"):
            raise InputError("a mention has no EntityID", line=markable.line)
        name = markable.values.get("MarkableID") or f" {index}"
        if name in markables:
            markables[name].parts += markable.parts
        else:
            markables[name] = markable

    node_of = {cells["ID"]: node for (_, cells), node in zip(rows, nodes, strict=True)}
    mentions: dict[str, Mention] = {}
    groups: dict[str, list[Mention]] = {}
    for name, markable in markables.items():
        mention, own = mention_of_nodes(doc, nodes, markable.parts)
        kind, entity = markable.values.get("SemType", ""), markable.values["EntityID"]
        if entity.endswith("-Pseudo"):
            add_non_referring(doc, mention, kind)
            continue
        mention.status = _STATUS.get(kind)
        head = node_of.get(markable.values.get("Min", "").split(",")[-1])
        if head and head in own:
            mention.head, mention.empty_head = (None, head.number) if head.is_empty else (head.number, None)
        mentions[name] = mention
        groups.setdefault(entity, []).append(mention)

    chains, chain_of = add_chains(doc, groups), chains_by_mention(doc)
    for name in mentions:
        values = markables[name].values
        for plural in values.get("ElementOf", "").split(","):
            if plural in chains:
                add_member(chains[plural], chains[values["EntityID"]])
    for values in (bridge.values for bridge in _markables(rows, "BRIDGING")):
        anaphor, antecedent = (mentions.get(values.get(key, "")) for key in ("MarkableID", "MentionAnchor"))
        anchor = chain_of[id(antecedent)] if antecedent else chains.get(values.get("EntityAnchor", ""))
        if anaphor and anchor:
            add_anchor(anaphor, anchor, values.get("Rel", ""))
