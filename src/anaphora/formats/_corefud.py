"""CorefUD's annotation in the MISC column of CoNLL-U: `Entity`, `Bridge` and `SplitAnte`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, get_args
from urllib.parse import unquote

from anaphora.document import Document, Mention, Span, Status
from anaphora.english import tree_head
from anaphora.errors import InputError
from anaphora.formats._build import (
    add_anchor,
    add_chains,
    add_member,
    mention_of_word_spans,
    merged,
    whole_number,
)

KEYS = ("Entity", "Bridge", "SplitAnte")
STANDARD_FIELDS = "eid-etype-head-other"

_BRACKET = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)")
_PART = re.compile(r"(.+)\[(\d{1,6})/(\d{1,6})\]")
_GUM_STATUS: dict[str, Status] = {
    "new": "brand-new",
    "giv": "old",
    "giv:act": "old",
    "giv:inact": "old",
    "acc": "inferable",
    "acc:inf": "inferable",
    "acc:aggr": "inferable",
    "acc:com": "unused",
}


class Node(NamedTuple):
    """A row of a document: the word, or the empty node, with this number."""

    number: int
    is_empty: bool


class Annotation(NamedTuple):
    """One `key=value` of the three, with the position of its row among the document's nodes."""

    position: int
    line: int
    key: str
    value: str


@dataclass
class _Draft:
    """A mention while its brackets are read. `parts` are spans of node positions."""

    label: str
    values: dict[str, str]
    line: int
    parts_wanted: int
    parts: list[Span] = field(default_factory=list)
    parts_opened: int = 1


def _empty_node_offset(doc: Document, number: int) -> int:
    """Where in the text an empty node stands."""
    node = doc.empty_nodes[number]
    sentence = doc.sentences[node.sentence]
    before = min(sentence.first_word + int(node.id.partition(".")[0]), sentence.end_word)
    return doc.words[before - 1].end if before > sentence.first_word else doc.words[before].start


def _brackets(value: str, line: int) -> Iterator[re.Match[str]]:
    position = 0
    while position < len(value):
        match = _BRACKET.match(value, position)
        if not match:
            raise InputError(f"Entity={value[:60]} is not a row of brackets such as (e1 and e1)", line=line)
        yield match
        position = match.end()


def _drafts(annotations: list[Annotation], names: list[str]) -> list[_Draft]:
    """Pair the brackets, and gather the parts of discontinuous mentions."""
    key = "eid" if "eid" in names else "GRP"
    drafts: list[_Draft] = []
    opened: dict[str, list[tuple[int, _Draft]]] = {}
    unfinished: dict[str, list[_Draft]] = {}
    for position, line, _, value in (each for each in annotations if each.key == "Entity"):
        if key not in names:
            raise InputError(f"'# global.Entity = {'-'.join(names)}' names neither eid nor GRP", line=line)
        for match in _brackets(value, line):
            tag = match[3]
            if match[1]:
                values = dict(zip(names, match[1].split("-", len(names) - 1), strict=False))
                tag = values.pop(key, "")
                part = _PART.fullmatch(tag)
                label, index, total = (part[1], int(part[2]), int(part[3])) if part else (tag, 1, 1)
                if index > 1:
                    waiting = [d for d in unfinished.get(label, ()) if d.parts_opened == index - 1]
                    if not waiting:
                        raise InputError(f"({tag} has no part {index - 1} before it", line=line)
                    draft = waiting[-1]
                    draft.parts_opened = index
                    draft.values |= {name: text for name, text in values.items() if text}
                    if index == total:
                        unfinished[label] = [d for d in unfinished[label] if d is not draft]
                else:
                    draft = _Draft(label, values, line, total)
                    drafts.append(draft)
                    if total > 1:
                        unfinished.setdefault(label, []).append(draft)
                opened.setdefault(tag, []).append((position, draft))
            if match[2] or match[3]:
                if not opened.get(tag):
                    raise InputError(f"'{tag})' closes a mention that was not opened", line=line)
                first, draft = opened[tag].pop()
                draft.parts.append((first, position + 1))
    for draft in drafts:
        if len(draft.parts) < draft.parts_opened:
            raise InputError(f"'({draft.label}' opens a mention that is never closed", line=draft.line)
        if len(draft.parts) != draft.parts_wanted:
            cause = f"a mention of {draft.label} has {len(draft.parts)} of its {draft.parts_wanted} parts"
            raise InputError(cause, line=draft.line)
    return drafts


def mention_of_nodes(doc: Document, nodes: list[Node], spans: list[Span]) -> tuple[Mention, list[Node]]:
    """The mention over spans of node positions, and its nodes."""
    parts = [nodes[first:end] for first, end in merged(spans)]
    words = [[node.number for node in part if not node.is_empty] for part in parts]
    own = [node for part in parts for node in part]
    if any(words):
        mention = mention_of_word_spans(doc, [(part[0], part[-1] + 1) for part in words if part])
    else:
        offset = _empty_node_offset(doc, own[0].number)
        mention = Mention(offset, offset, "")
    mention.empty_nodes = tuple(node.number for node in own if node.is_empty)
    return mention, own


def _mention(doc: Document, nodes: list[Node], draft: _Draft) -> Mention:
    mention, own = mention_of_nodes(doc, nodes, draft.parts)
    values = {name: value for name, value in draft.values.items() if value}
    if "head" in values:
        head = whole_number(values.pop("head"), "a mention's head", draft.line)
        if not 1 <= head <= len(own):
            raise InputError(f"a mention of {len(own)} words has the head {head}", line=draft.line)
        if own[head - 1].is_empty:
            mention.empty_head = own[head - 1].number
        else:
            mention.head = own[head - 1].number
    elif mention.word_spans:
        mention.head = tree_head(doc.words, mention)
    else:
        mention.empty_head = own[0].number
    mention.entity_type = unquote(values.pop("etype", "")) or None
    for pair in filter(None, values.pop("other", "").split(",")):
        name, _, value = pair.partition(":")
        values[unquote(name)] = unquote(value)
    mention.status = _GUM_STATUS.get(values.get("infstat", ""))
    for status in get_args(Status):
        if values.get("status") == status:
            mention.status = status
            del values["status"]
    mention.attributes = values
    return mention


def read_entities(
    doc: Document,
    nodes: list[Node],
    annotations: list[Annotation],
    fields: str,
    warn: Callable[[str, int], None],
) -> str | None:
    """Add the chains to a document, and say where their heads are from: `field`, `tree` or None."""
    drafts = _drafts(annotations, fields.split("-"))
    groups: dict[str, list[Mention]] = {}
    starting: dict[tuple[int, str], Mention] = {}
    for draft in drafts:
        mention = _mention(doc, nodes, draft)
        groups.setdefault(draft.label, []).append(mention)
        for first, _ in draft.parts:
            starting.setdefault((first, draft.label), mention)
    chains = add_chains(doc, groups)
    for position, line, key, value in (each for each in annotations if each.key != "Entity"):
        for link in value.split(","):
            earlier, separator, later = link.partition("<")
            later, _, relation = later.partition(":")
            if not separator:
                raise InputError(f"{key}={value[:60]} is not of the form {key}=e1<e2", line=line)
            if earlier not in chains or later not in chains:
                warn(f"ignoring {key}={link[:60]}, which names an entity that has no mention", line)
            elif key == "SplitAnte":
                add_member(chains[later], chains[earlier])
            elif (position, later) in starting:
                add_anchor(starting[position, later], chains[earlier], unquote(relation))
            else:
                warn(f"ignoring Bridge={link[:60]}: no mention of {later} starts on this word", line)
    if any(draft.values.get("head") for draft in drafts):
        return "field"
    return "tree" if any(word.head is not None for word in doc.words) else None
