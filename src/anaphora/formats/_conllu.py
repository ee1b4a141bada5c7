"""CoNLL-U with CorefUD's annotation: the CorefUD treebanks, GUM and OntoGUM.

`Document.source["conllu"]` keeps each sentence's lines without their coreference, which the writer
puts back, and under `heads` where the mentions' heads are from: `field`, `tree` or None.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from anaphora.document import ROOT, Document, EmptyNode, Sentence, Word, check_size
from anaphora.errors import InputError
from anaphora.formats._build import whole_number
from anaphora.formats._corefud import KEYS, STANDARD_FIELDS, Annotation, Node, read_entities
from anaphora.formats._source import Line, Source

ROW_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
META_KEYS = ("genre", "title")
_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
SPACE_ESCAPES = {r"\s": " ", r"\t": "\t", r"\r": "\r", r"\n": "\n", r"\p": "|", "\\\\": "\\"}
_SPACE_ESCAPE = re.compile(r"\\u[0-9a-fA-F]{4}|\\[strnp\\]")


def comment(line: str) -> tuple[str, str]:
    """The key and value of `# key = value`."""
    key, _, value = line.lstrip("# \t").partition("=")
    return " ".join(key.split()), value.strip()


def _starts_document(line: str) -> bool:
    return line.startswith("#") and comment(line)[0] in ("newdoc", "newdoc id")


def split_documents(source: Source) -> Iterator[list[Line]]:
    """The lines of each document. Comments just above `# newdoc` are its own."""
    lines: list[Line] = []
    for number, line in source.lines():
        line = line.strip(" \t")
        if "newdoc" in line and _starts_document(line):
            cut = len(lines)
            while cut and lines[cut - 1][1].startswith("#") and not _starts_document(lines[cut - 1][1]):
                cut -= 1
            if any(_starts_document(text) or text[:1] not in ("", "#") for _, text in lines[:cut]):
                yield lines[:cut]
                lines = lines[cut:]
        lines.append((number, line))
    if any(text for _, text in lines):
        yield lines


def split_sentences(lines: list[Line]) -> Iterator[list[Line]]:
    """The lines of each sentence. Comments that stand alone go with the next sentence."""
    block: list[Line] = []
    for blank, group in groupby(lines, lambda line: not line[1]):
        if not blank:
            block += group
            if not all(text.startswith("#") for _, text in block):
                yield block
                block = []


def read(source: Source) -> Iterator[Document]:
    fields = STANDARD_FIELDS
    for count, lines in enumerate(split_documents(source), 1):
        comments = dict(comment(text) for _, text in reversed(lines) if text.startswith("#"))
        fields = comments.get("global.Entity", fields)
        if comments.get("global.columns", "").upper().split() not in ([], _COLUMNS):
            cause = "this is CoNLL-U Plus, with columns of its own; only the ten of CoNLL-U can be read"
            raise InputError(cause, source.name, lines[0][0])
        with source.record(lines[0][0]):
            builder = _Builder()
            for sentence in split_sentences(lines):
                builder.add_sentence(sentence)
            doc = builder.finish()
            doc.id = comments.get("newdoc id") or source.default_id(count)
            doc.meta = _meta(comments)
            doc.scheme = _scheme(fields, comments)
            heads = read_entities(doc, builder.nodes, builder.annotations, fields, source.warn)
            doc.source["conllu"] = {"fields": fields, "heads": heads, "sentences": builder.kept}
            yield doc


def _meta(comments: dict[str, str]) -> dict[str, Any]:
    return {key: comments[f"meta::{key}"] for key in META_KEYS if f"meta::{key}" in comments}


def _scheme(fields: str, comments: dict[str, str]) -> str | None:
    """GUM shows itself by its fields, and OntoGUM by GUM's documents without them."""
    if fields.startswith("GRP-etype-infstat"):
        return "gum"
    return "ontonotes" if fields == "GRP" and "meta::genre" in comments else None


def _unescape_spaces(text: str) -> str:
    return _SPACE_ESCAPE.sub(lambda m: SPACE_ESCAPES.get(m[0]) or chr(int(m[0][2:], 16)), text)


def _cells(line: str, number: int) -> list[str]:
    cells = line.split("\t")
    if len(cells) != len(_COLUMNS):
        # Spaces may have taken the place of the tabs.
        spaced = re.split(r"[ \t]+", line)
        if len(spaced) != len(_COLUMNS):
            found = len(cells) if len(cells) > 1 else len(spaced)
            raise InputError(f"a CoNLL-U row has 10 columns, and this one has {found}", line=number)
        cells = spaced
    if " " in line or "" in cells:
        cells = [cell.strip(" ") or "_" for cell in cells]
    return cells


def _value(cell: str) -> str | None:
    return None if cell == "_" else cell


class _Builder:
    """Builds a document's text, words and sentences, and collects its annotation on the way."""

    def __init__(self) -> None:
        self.doc = Document("")
        self.nodes: list[Node] = []
        self.annotations: list[Annotation] = []
        self.kept: list[list[str]] = []
        self._pieces: list[str] = []
        self._length = 0
        # The space after the last token, if the file spells it out; else it depends on what follows.
        self._space: str | None = None

    def finish(self) -> Document:
        self.doc.text = "".join(self._pieces) + (self._space or "")
        return self.doc

    def add_sentence(self, lines: list[Line]) -> None:
        words, first = self.doc.words, len(self.doc.words)
        comments = dict(comment(text) for _, text in lines if text.startswith("#"))
        new_paragraph = "newpar" in comments or "newpar id" in comments
        kept: list[str] = []
        heads: list[tuple[Word, str, int]] = []
        token: tuple[int, int, int] | None = None  # A multiword token's first and end word, and its line.
        for number, line in lines:
            if line.startswith("#"):
                kept.append(line)
                continue
            cells = line.split("\t")
            if len(cells) != 10 or " " in line or "" in cells:
                cells, line = _cells(line, number), ""
            if token is None and cells[0] == str(len(words) - first + 1) != "1":
                # Most rows are a word inside a sentence, and a book's worth of them must be quick to read.
                if cells[9] == "_" and self._space is None:
                    self._pieces += (" ", cells[1])
                    start = self._length + 1
                    self._length = start + len(cells[1])
                else:
                    start = self._add_token(cells[1], self._take_annotations(cells, number, True), False)
                    line = ""
                kept.append(line or "\t".join(cells))
                heads.append((self._add_word(start, cells), cells[6], number))
                continue
            row = ROW_ID.fullmatch(cells[0])
            if not row:
                raise InputError(f"{cells[0][:20]!r} is no word number such as 3, 3-4 or 3.1", line=number)
            expected = len(words) - first + (row[2] != ".")
            if int(row[1]) != expected:
                hint = "; is a blank line missing above it?" if row[1] == "1" else ""
                raise InputError(f"word {cells[0]} stands where {expected} was due{hint}", line=number)
            misc = self._take_annotations(cells, number, is_node=row[2] != "-")
            kept.append("\t".join(cells))
            if row[2] == ".":
                self.nodes.append(Node(len(self.doc.empty_nodes), True))
                self.doc.empty_nodes.append(EmptyNode(len(self.doc.sentences), cells[0], _value(cells[8])))
                continue
            if token is None:
                start = self._add_token(cells[1], misc, new_paragraph and len(words) == first)
            if row[2] == "-":
                if token or int(row[3]) <= expected:
                    raise InputError(f"{cells[0]} is no range of words that can stand here", line=number)
                token = len(words), first + int(row[3]), number
                continue
            heads.append((self._add_word(start, cells), cells[6], number))
            if token and token[1] == len(words):
                self._divide(words[token[0] :])
                token = None
        if token:
            raise InputError("the sentence ends inside this multiword token", line=token[2])
        if not heads:
            raise InputError("the sentence has no words", line=lines[-1][0])
        self._attach(heads, first)
        self.doc.sentences.append(Sentence(first, len(words), comments.get("speaker") or None, new_paragraph))
        self.kept.append(kept)
        check_size(self._length, line=lines[0][0])

    def _add_word(self, start: int, cells: list[str]) -> Word:
        _, form, lemma, upos, xpos, feats, _, deprel, _, _ = [None if c == "_" else c for c in cells]
        word = Word(start, self._length, form or "_", upos, xpos, None, deprel, lemma, feats)
        self.nodes.append(Node(len(self.doc.words), False))
        self.doc.words.append(word)
        return word

    def _take_annotations(self, cells: list[str], line: int, is_node: bool) -> dict[str, str]:
        """Move the coreference out of a row's MISC cell, and return the rest of that cell."""
        if cells[9] == "_":
            return {}
        misc, rest = {}, []
        for item in cells[9].split("|"):
            key, _, value = item.partition("=")
            if key not in KEYS:
                misc[key] = value
                rest.append(item)
            elif is_node:
                self.annotations.append(Annotation(len(self.nodes), line, key, value))
            else:
                raise InputError(f"{key}= belongs on a word, not on a multiword token", line=line)
        cells[9] = "|".join(rest) or "_"
        return misc

    def _add_token(self, form: str, misc: dict[str, str], new_paragraph: bool) -> int:
        """Append a token to the text and return its offset."""
        space = self._space or ""
        if self._pieces and new_paragraph and not self._space:
            space = "\n\n"
        elif self._pieces and self._space is None:
            space = " "
        if "SpacesBefore" in misc:
            space = (self._space or "") + _unescape_spaces(misc["SpacesBefore"])
        self._pieces += (space, form)
        self._length += len(space) + len(form)
        self._space = "" if misc.get("SpaceAfter") == "No" else None
        if "SpacesAfter" in misc:
            self._space = _unescape_spaces(misc["SpacesAfter"])
        return self._length - len(form)

    def _divide(self, words: list[Word]) -> None:
        """Give each word of a multiword token its own piece of it, if the words are its pieces."""
        if "".join(word.text for word in words) == self._pieces[-1]:
            start = words[0].start
            for word in words:
                word.start, word.end = start, start + len(word.text)
                start = word.end

    @staticmethod
    def _attach(heads: list[tuple[Word, str, int]], first: int) -> None:
        numbers = {str(number + 1): first + number for number in range(len(heads))}
        for word, cell, line in heads:
            if cell in numbers:
                word.head = numbers[cell]
            elif cell != "_":
                head = whole_number(cell, "HEAD", line)
                if head > len(heads):
                    raise InputError(f"HEAD is {head} in a sentence of {len(heads)} words", line=line)
                word.head = first + head - 1 if head else ROOT
