"""MMAX2: ARRAU, ISNotes, and other projects with a `coref` level.

A document is `NAME_words.xml` and its `NAME_LEVEL_level.xml` files, in one folder or in MMAX2's
`Basedata` and `markables`. Any of them names it. ISNotes has no words or chains of its own, and takes
them from the user's OntoNotes.
"""

from __future__ import annotations

import glob
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from anaphora.document import Chain, Document, Mention, Span, Status, check_size
from anaphora.errors import InputError
from anaphora.formats import _conll as conll
from anaphora.formats._build import (
    add_anchor,
    add_chains,
    add_member,
    add_non_referring,
    chains_by_mention,
    connected,
    in_text_order,
    mention_of_word_spans,
    merged,
)
from anaphora.formats._source import Source, plain_name, sibling
from anaphora.formats._xml import Element, elements

_FILE = re.compile(r"(.+?)(?:_words\.xml|_[^_]+_level\.xml|\.mmax)", re.IGNORECASE)
_LEVELS = ("coref", "phrase", "entity")
_FOLDERS = ("Basedata", "basedata", "markables", "Markables")
_NULL = ("", "empty", "unmarked", "none", "nonapp")
_BRIDGES = {
    "bridged_from": "bridge_type",
    "second_bridged_from": "second_bridge_type",
    "third_bridged_from": "third_bridge_type",
    "related_phrase": "related_rel",
}
_KEPT = ("information_status", "mediated_type", "reference", "generic", "gram_fnc", "number", "gender")
_STATUS: dict[str, Status] = {"old": "old", "new": "brand-new", "mediated": "inferable"}

_Key = tuple[Span, ...]


@dataclass
class _Markables:
    """The attributes of each span of words, from all levels together, and the span of each id."""

    values: dict[_Key, dict[str, str]] = field(default_factory=dict)
    levels: dict[tuple[_Key, str], str] = field(default_factory=dict)
    spans: dict[tuple[str, str], _Key] = field(default_factory=dict)

    def add(self, level: str, name: str, key: _Key, attributes: dict[str, str]) -> None:
        self.spans[level, name] = key
        values = self.values.setdefault(key, {})
        for attribute, value in attributes.items():
            if value not in _NULL and attribute not in values:
                values[attribute], self.levels[key, attribute] = value, level

    def pointers(self, key: _Key, attribute: str) -> list[_Key]:
        """The spans that an attribute points at. An id without `level:` is of the attribute's own level."""
        found = []
        for pointer in filter(None, self.values[key].get(attribute, "").split(";")):
            level, _, name = pointer.strip().rpartition(":")
            levels = [level] if level else [self.levels[key, attribute], *_LEVELS]
            found += [self.spans[each, name] for each in levels if (each, name) in self.spans][:1]
        return found


def _find(path: Path, name: str) -> Path | None:
    """A file of the same project as `path`."""
    here = path.absolute().parent
    folders = [here, *(base / folder for base in (here, here.parent) for folder in _FOLDERS)]
    return next(filter(None, (sibling(folder / name, name) for folder in folders)), None)


def _name(path: Path) -> str | None:
    match = _FILE.fullmatch(plain_name(path))
    return match[1] if match else None


def is_companion(path: Path) -> bool:
    """Whether a file in a folder is read along with another, which stands for the document."""
    name = _name(path)
    if name is None:
        return (
            plain_name(path)
            .lower()
            .endswith((".dtd", ".xsl", "_scheme.xml", "_customization.xml", "_paths.xml"))
        )
    files = (_find(path, f"{name}_{part}.xml") for part in (*(f"{x}_level" for x in _LEVELS), "words"))
    main = next(filter(None, files), None)
    return main is None or not main.samefile(path)


def read(source: Source) -> Iterator[Document]:
    with source.record(None):
        name = source.path and _name(source.path)
        if not source.path or not name:
            raise InputError("MMAX2 is read from files called NAME_words.xml and NAME_LEVEL_level.xml")
        levels = {level: _find(source.path, f"{name}_{level}_level.xml") for level in (*_LEVELS, "sentence")}
        if words := _find(source.path, f"{name}_words.xml"):
            doc, numbers = _words(source, words, levels["sentence"])
        elif levels["entity"]:
            doc = _ontonotes(source, name)
            numbers = {f"word_{number + 1}": number for number in range(len(doc.words))}
        else:
            raise InputError(f"found no {name}_words.xml, here or in a folder called Basedata")
        doc.id = name
        check_size(len(doc.text))
        markables = _Markables()
        for chain in doc.chains:
            for mention in chain.mentions:
                markables.add("ontonotes", "", mention.word_spans, {"coref_set": str(chain.id)})
        for level in _LEVELS:
            for key, element in _level(source, levels[level], numbers):
                markables.add(level, element.attributes.get("id", ""), key, element.attributes)
        if not words:
            _check_overlay(markables)
        doc.chains = []
        _annotate(doc, markables, numbers)
        yield doc


def _span(text: str, numbers: dict[str, int]) -> _Key | None:
    spans = []
    for part in text.split(","):
        first, _, last = (end.strip() for end in part.partition(".."))
        if first not in numbers or numbers.get(last or first, -1) < numbers[first]:
            return None
        spans.append((numbers[first], numbers[last or first] + 1))
    return tuple(merged(spans))


def _level(source: Source, path: Path | None, numbers: dict[str, int]) -> list[tuple[_Key, Element]]:
    if path is None:
        return []
    with source.other(path) as other:
        markables = [element for element in elements(other) if element.tag == "markable"]
    found = []
    for markable in markables:
        text = markable.attributes.get("span", "")
        key = _span(text, numbers)
        if key is None:
            raise InputError(f"{text[:60]!r} is no span of the {len(numbers)} words", path, markable.line)
        found.append((key, markable))
    return found


def _words(source: Source, path: Path, sentence_level: Path | None) -> tuple[Document, dict[str, int]]:
    with source.other(path) as other:
        words = [element for element in elements(other) if element.tag == "word"]
    numbers = {word.attributes.get("id", ""): number for number, word in enumerate(words)}
    forms = [conll.plain_word(word.text.strip()) for word in words]
    if sentence_level:
        borders = {n for key, _ in _level(source, sentence_level, numbers) for n in (key[0][0], key[-1][1])}
    else:
        borders = {number + 1 for number, form in enumerate(forms) if form in (".", "?", "!")}
    return Document.from_words(forms[a:b] for a, b in pairwise(sorted({0, len(forms), *borders}))), numbers


def _ontonotes(source: Source, name: str) -> Document:
    """The OntoNotes document of this name, with its parts joined."""
    root = source.options.ontonotes
    if root is None:
        raise InputError("ISNotes has no words: name your copy of OntoNotes (CoNLL-2012) with --ontonotes")
    files = [root]
    if root.is_dir():
        files = sorted(root.rglob(f"{glob.escape(name)}.*conll*"), key=lambda p: ("gold" not in p.name, p))[
            :1
        ]
    parts: list[Document] = []
    for path in files:
        with source.other(path) as other:
            parts += [
                part for part in conll.read(other) if part.source["conll"]["name"].split("/")[-1] == name
            ]
    if not parts:
        raise InputError(f"found no CoNLL-2012 document called {name} in {root}")
    doc = Document.from_words(
        [word.text for word in part.words[sentence.first_word : sentence.end_word]]
        for part in parts
        for sentence in part.sentences
    )
    groups, offset = [], 0
    for part in parts:
        for chain in part.chains:
            groups.append(
                [doc.mention_of_words(m.first_word + offset, m.end_word + offset) for m in chain.mentions]
            )
        offset += len(part.words)
    add_chains(doc, in_text_order(groups))
    return doc


def _check_overlay(markables: _Markables) -> None:
    """ISNotes' coreferent mentions come from OntoNotes, so most of them must be found there."""
    old = [values for values in markables.values.values() if values.get("old_type") == "coreference"]
    found = sum("coref_set" in values for values in old)
    if found * 2 < len(old):
        raise InputError(
            f"only {found} of {len(old)} coreferent markables are mentions in OntoNotes: the words are not "
            "the same; use the files in ISAnnotationWithoutTrace, "
            "or the project that ISNotes' own converter builds"
        )


def _mention(doc: Document, key: _Key, values: dict[str, str], numbers: dict[str, int]) -> Mention:
    mention = mention_of_word_spans(doc, key)
    mention.attributes = {name: values[name] for name in _KEPT if name in values}
    mention.entity_type = values.get("category")
    mention.status = _STATUS.get(values.get("information_status") or values.get("reference", ""))
    if values.get("mediated_type") == "world_knowledge_or_text":
        mention.status = "unused"
    head = _span(values.get("min_ids", ""), numbers)
    if head and head[-1][1] - 1 in mention.words:
        mention.head = head[-1][1] - 1
    return mention


def _annotate(doc: Document, markables: _Markables, numbers: dict[str, int]) -> None:
    mentions: dict[_Key | str, Mention] = {}
    links: list[tuple[_Key | str, _Key | str]] = []
    # ISNotes marks verbs and clauses as no mentions; they are kept where they anchor a bridge.
    anchoring = {to for key in markables.values for name in _BRIDGES for to in markables.pointers(key, name)}
    for key, values in markables.values.items():
        if values.get("reference") == "non_referring":
            add_non_referring(doc, mention_of_word_spans(doc, key), values.get("non_ref_type", ""))
        elif values.get("mention") != "no" or key in anchoring or "coref_set" in values:
            mentions[key] = _mention(doc, key, values, numbers)
            if label := values.get("coref_set") or values.get("coref_class"):
                links.append((key, label))
            links += [(key, to) for to in markables.pointers(key, "single_phrase_antecedent")]
    add_chains(doc, in_text_order(connected(mentions, links)))
    chain_of = chains_by_mention(doc)

    def chains(key: _Key, attribute: str) -> list[Chain]:
        return [chain_of[id(mentions[to])] for to in markables.pointers(key, attribute) if to in mentions]

    for key, values in markables.values.items():
        if key in mentions:
            for attribute, relation in _BRIDGES.items():
                for anchor in chains(key, attribute):
                    add_anchor(mentions[key], anchor, values.get(relation, ""))
            for member in chains(key, "multiple_phrase_antecedents"):
                add_member(chain_of[id(mentions[key])], member)
