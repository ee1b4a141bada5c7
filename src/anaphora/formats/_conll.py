"""CoNLL-2012: OntoNotes, and the looser files of LitBank, OntoGUM, GUM and others.

The last column has the coreference. `Document.source["conll"]` keeps the first line and all other
columns of each word, which the writer puts back.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from anaphora.document import Document, Mention, Span, check_size
from anaphora.errors import InputError
from anaphora.formats._build import add_chains
from anaphora.formats._output import Output, kept, without_crossing
from anaphora.formats._source import Line, Source

BEGIN = re.compile(r"#\s*begin document\b(.*)", re.IGNORECASE)
_END = re.compile(r"#\s*end document\b", re.IGNORECASE)
_PART = re.compile(r"(.*);\s*part\s+(\d{1,9})", re.IGNORECASE)
_BRACKET = re.compile(r"\|*(?:\(([^()|]+)(\)?)|([^()|]+)\))\|*")
# GUM labels a bracket with the entity's type, its number and perhaps its Wikipedia title.
_TYPED_LABEL = re.compile(r"([a-z]+)-(\d+)(?:-(.+))?")
_SEPARATORS = re.compile(r"[ \t]+")
_NOTHING = ("", "-", "_", "*")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES |= {"/.": ".", "/?": "?", "/-": "-"}
_ONTONOTES_ID = re.compile(r"(bc|bn|mz|nw|pt|tc|wb)/")
_ONTONOTES_COLUMNS = 12
_TAG, _SPEAKER = 4, 9


def read(source: Source) -> Iterator[Document]:
    header: Line | None = None
    body: list[Line] = []
    count = 0
    for number, line in source.lines():
        stripped = line.strip()
        begins = BEGIN.match(stripped)
        if begins or _END.match(stripped):
            if header or any(text.strip() for _, text in body):
                count += 1
                with source.record(number):
                    if begins and header:
                        raise InputError(f"the document begun on line {header[0]} has no '#end document'")
                    if begins:
                        first = next(number for number, text in body if text.strip())
                        raise InputError("these words stand outside any '#begin document'", line=first)
                    yield _document(header[1] if header else "", body, source, count)
            header, body = (number, stripped) if begins else None, []
        elif header or not stripped.startswith("#"):
            body.append((number, line))
    if header or any(text.strip() for _, text in body):
        with source.record(body[-1][0] if body else None):
            if header:
                raise InputError(f"the document begun on line {header[0]} has no '#end document'")
            yield _document("", body, source, count + 1)


def _parse_header(header: str) -> tuple[str, int | None]:
    begin = BEGIN.match(header)
    name, part = begin[1].strip() if begin else "", None
    if parts := _PART.fullmatch(name):
        name, part = parts[1], int(parts[2])
    name = name.rstrip("; \t")
    return name[1:-1] if name.startswith("(") and name.endswith(")") else name, part


def _split(line: str) -> list[str]:
    """The cells of a row. With tabs between them, a word may hold a space and a cell may be empty."""
    line = line.strip(" \t")
    cells = line.split("\t")
    if len(cells) == 1 or " " in cells[0] or " " in cells[-1]:
        return _SEPARATORS.split(line)
    return [cell.strip(" ") for cell in cells]


def _is_comment(line: str) -> bool:
    """Whether a line that starts with # is a remark, and not the word # with its columns."""
    return line.startswith("#") and "\t" not in line and line.split()[-1] not in _NOTHING and "(" not in line


def _rows(body: list[Line]) -> list[list[tuple[int, list[str]]]]:
    """The sentences, as numbered rows of cells whose last is the coreference."""
    lines = [(number, line) for number, line in body if not _is_comment(line)]
    sentences = [
        [(number, _split(line)) for number, line in group]
        for blank, group in groupby(lines, lambda line: not line[1].strip())
        if not blank
    ]
    # LitBank leaves the last cell empty where there is no bracket, and editors drop the tab before it.
    # Such rows are one short of those with brackets.
    rows = [cells for sentence in sentences for _, cells in sentence]
    widths = Counter(len(cells) for cells in rows if _BRACKET.match(cells[-1]))
    plain = Counter(len(cells) for cells in rows if not _BRACKET.match(cells[-1]))
    has_tab = any(line.endswith("\t") for _, line in lines)
    if len(plain) == 1 and len(widths) <= 1:
        (width,) = plain
        is_short = width + 1 in widths if widths else has_tab and rows[0][-1] != "-"
        for cells in rows if is_short else ():
            cells += [""] * (width + 1 - len(cells))
    return sentences


def _columns(rows: list[list[str]]) -> tuple[int, int | None]:
    """Which columns hold the word and the speaker, told by where the counters are."""
    width = min(map(len, rows))

    def counts(column: int) -> bool:
        return width > column + 2 and sum(row[column].isdecimal() for row in rows) > len(rows) / 2

    if counts(1) and counts(2):
        return 3, _SPEAKER if width >= _ONTONOTES_COLUMNS else None
    if width > 4 and counts(2):
        return 3, None
    if counts(0) and not counts(1):
        return 1, None
    if counts(1):
        return 2, None
    return 0, 1 if width == 4 else None  # The e-mail corpus: word, speaker, entity type, coreference.


def plain_word(cell: str) -> str:
    """A word without the treebank's escapes, or the lemma and transliteration of Arabic OntoNotes."""
    if cell.count("#") >= 3 and not cell.startswith("#") and not cell.isascii():
        return cell.partition("#")[0]
    return _ESCAPES.get(cell, cell or "_")


def _document(header: str, body: list[Line], source: Source, count: int) -> Document:
    check_size(len(body))
    name, part = _parse_header(header)
    sentences = _rows(body)
    rows = [row for sentence in sentences for row in sentence]
    for number, cells in rows:
        if len(cells) < 2:
            raise InputError("a row needs at least two columns: the word and its coreference", line=number)
    word, speaker = _columns([cells for _, cells in rows]) if rows else (0, None)
    for number, cells in rows:
        if not cells[word]:
            source.warn("reading an empty word as '_'", number)
    speakers = [None if speaker is None else sentence[0][1][speaker] for sentence in sentences]
    doc = Document.from_words(
        [[plain_word(cells[word]) for _, cells in sentence] for sentence in sentences],
        speakers=[None if name in _NOTHING else name for name in speakers],
        id=(f"{name}_{part}" if part else name) or source.default_id(count),
    )
    check_size(len(doc.text))
    if speaker == _SPEAKER:
        for each, (_, cells) in zip(doc.words, rows, strict=True):
            each.xpos = None if cells[_TAG] in _NOTHING else cells[_TAG]
    if genre := _ONTONOTES_ID.match(name):
        doc.meta["genre"] = genre[1]
        doc.scheme = "ontonotes"
    elif name.endswith("_brat"):
        doc.scheme = "litbank"
    add_chains(doc, _groups(doc, [(number, cells[-1]) for number, cells in rows]))
    doc.source["conll"] = {
        "id": doc.id,
        "name": name,
        "part": part or 0,
        "header": header,
        "word_column": word,
        "speaker_column": speaker,
        "rows": ["\t".join(cells[:-1]) for _, cells in rows],
        "none": next((cells[-1] for _, cells in rows if cells[-1] in _NOTHING), "-"),
    }
    return doc


def _brackets(cell: str, line: int) -> list[tuple[str, bool, bool]]:
    """The label of each bracket in a cell, whether it opens, and whether it closes."""
    found, position = [], 0
    while position < len(cell):
        match = _BRACKET.match(cell, position)
        if not match:
            cause = f"the last column has {cell[:40]!r}, where '-' or brackets such as (3 or 3) belong"
            raise InputError(cause, line=line)
        found.append((match[1] or match[3], bool(match[1]), bool(match[2] or match[3])))
        position = match.end()
    return found


def _groups(doc: Document, cells: list[Line]) -> dict[str, list[Mention]]:
    """The mentions under each label, repeats included. Labels are in the reference scorer's order."""
    spans: dict[str, list[Span]] = {}
    opened: dict[str, list[int]] = {}
    for word, (line, cell) in enumerate(cells):
        if cell in _NOTHING:
            continue
        brackets = _brackets(cell, line)
        for label, _, _ in sorted(brackets, key=lambda bracket: not (bracket[1] and bracket[2])):
            spans.setdefault(label, [])
        for label, opens, closes in brackets:
            if opens:
                opened.setdefault(label, []).append(word)
            if closes:
                if not opened.get(label):
                    raise InputError(f"'{label})' closes a mention that was not opened", line=line)
                spans[label].append((opened[label].pop(), word + 1))
    for label, words in opened.items():
        if words:
            raise InputError(f"'({label}' opens a mention that is never closed", line=cells[words[0]][0])
    groups: dict[str, list[Mention]] = {}
    for label, found in spans.items():
        typed = _TYPED_LABEL.fullmatch(label)
        for span in found:
            mention = doc.mention_of_words(*span)
            if typed:
                mention.entity_type = typed[1]
                mention.attributes = {"identity": typed[3]} if typed[3] else {}
            groups.setdefault(typed[2] if typed else label, []).append(mention)
    return groups


def name_and_part(doc: Document, fallback: str) -> tuple[str, int]:
    """The name and part that a document had in CoNLL-2012 or e2e-coref's layout, else `fallback` and 0."""
    for format in ("conll", "e2e"):
        data = kept(doc, format, name=str, part=int)
        if data and data["name"] and data.get("id") == doc.id:
            return data["name"], data["part"]
    return fallback, 0


def _token(text: str) -> str:
    return "_".join(text.split()) or "_"


class ConllOutput(Output):
    """Twelve columns, or the columns that the document was read with."""

    def render(self, doc: Document) -> str:
        doc = self.with_words(doc)
        name, part = name_and_part(doc, self.name_of(doc))
        header = f"#begin document ({name}); part {part:03}"
        original = _original(doc)
        if original:
            rows, none = original["rows"], original["none"]
            if BEGIN.fullmatch(original["header"]) and (
                original.get("id") == doc.id or not original.get("name")
            ):
                header = original["header"]
        else:
            rows, none = self._rows(doc, name, part), "-"
        held = {"text", "words and sentences", "part-of-speech tags", "speakers"}
        self.drop_all_but(doc, held | {"other conll fields", "metadata"} if original else held)
        cells = self._cells(doc)
        lines = [header]
        for sentence in doc.sentences:
            for word in range(sentence.first_word, sentence.end_word):
                lines.append(f"{rows[word]}\t{'|'.join(cells.get(word, ())) or none}")
            lines.append("")
        return "\n".join([*lines, "#end document\n"])

    def _rows(self, doc: Document, name: str, part: int) -> list[str]:
        rows = []
        for sentence in doc.sentences:
            speaker = _token(sentence.speaker or "-")
            for number, word in enumerate(doc.words[sentence.first_word : sentence.end_word]):
                form, tag = _token(word.text), _token(word.xpos or "-")
                if form != word.text or speaker != (sentence.speaker or "-"):
                    self.drop("spaces in words and speakers' names (now _)")
                rows.append(f"{_token(name)}\t{part}\t{number}\t{form}\t{tag}\t*\t-\t-\t-\t{speaker}\t*")
        return rows

    def _cells(self, doc: Document) -> dict[int, list[str]]:
        """The brackets on each word: openings, longest first, then whole mentions, then closings."""
        labels = [chain.attributes.get("label", "") for chain in doc.chains]
        if not all(label.isascii() and label.isdecimal() for label in labels) or len(set(labels)) < len(
            labels
        ):
            labels = [str(number) for number in range(len(labels))]
        brackets = []
        for chain, label in zip(doc.chains, labels, strict=True):
            spans = [(m.first_word, m.end_word) for m in chain.mentions if m.word_spans]
            fitting = without_crossing(spans, may_touch=False)
            for first, end in spans:
                if (first, end) not in fitting:
                    self.drop("mentions that cross another of their chain")
                elif end - first == 1:
                    brackets.append((first, 1, 0, f"({label})"))
                else:
                    brackets += [(first, 0, -end, f"({label}"), (end - 1, 2, -first, f"{label})")]
        cells: dict[int, list[str]] = {}
        for word, _, _, bracket in sorted(brackets, key=lambda bracket: bracket[:3]):
            cells.setdefault(word, []).append(bracket)
        return cells


def _original(doc: Document) -> dict[str, Any] | None:
    """The columns that the reader kept, if they still fit, with any words and speakers changed since."""
    data = kept(doc, "conll", header=str, rows=list, word_column=int, none=str)
    if data is None or len(data["rows"]) != len(doc.words) or data["none"] not in _NOTHING:
        return None
    rows = [str(row).split("\t") for row in data["rows"]]
    column, speaker = data["word_column"], data.get("speaker_column") or 0
    if not all(0 <= column < len(cells) for cells in rows):
        return None
    for sentence in doc.sentences:
        own = range(sentence.first_word, sentence.end_word)
        has_speaker = speaker in (1, _SPEAKER) and all(speaker < len(rows[number]) for number in own)
        is_renamed = has_speaker and rows[own[0]][speaker] not in (*_NOTHING, sentence.speaker)
        for number in own:
            cells, word = rows[number], doc.words[number]
            if plain_word(cells[column]) != word.text:
                cells[column] = _token(word.text)
                if speaker == _SPEAKER and has_speaker and word.xpos and cells[_TAG] not in _NOTHING:
                    cells[_TAG] = _token(word.xpos)
            if is_renamed and sentence.speaker:
                cells[speaker] = _token(sentence.speaker)
    return data | {"rows": ["\t".join(cells) for cells in rows]}
