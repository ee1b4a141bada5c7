"""CoNLL-2012: OntoNotes, and the looser files of LitBank, OntoGUM, GUM and others.

The last column has the coreference. `Document.source["conll"]` keeps the first line and all other
columns of each word, which the writer puts back.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from anaphora.document import Document, Mention, Span, check_size
from anaphora.errors import InputError
from anaphora.formats._build import add_chains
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


def _name_and_part(header: str) -> tuple[str, int | None]:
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
    if len(cells) == 1 or any(" " in cell for cell in (cells[0], cells[-1])) and "(" not in cells[-1]:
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
        return 3, 9 if width >= _ONTONOTES_COLUMNS else None
    if width > 4 and counts(2):
        return 3, None
    if counts(0) and not counts(1):
        return 1, None
    if counts(1):
        return 2, None
    return 0, 1 if width == 4 else None  # The e-mail corpus: word, speaker, entity type, coreference.


def _plain_word(cell: str) -> str:
    """A word without the treebank's escapes, or the lemma and transliteration of Arabic OntoNotes."""
    if cell.count("#") >= 3 and not cell.startswith("#") and not cell.isascii():
        return cell.partition("#")[0]
    return _ESCAPES.get(cell, cell or "_")


def _document(header: str, body: list[Line], source: Source, count: int) -> Document:
    check_size(len(body))
    name, part = _name_and_part(header)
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
        [[_plain_word(cells[word]) for _, cells in sentence] for sentence in sentences],
        speakers=[None if name in _NOTHING else name for name in speakers],
        id=(f"{name}_{part}" if part else name) or source.default_id(count),
    )
    check_size(len(doc.text))
    if speaker == 9:
        for each, (_, cells) in zip(doc.words, rows, strict=True):
            each.xpos = None if cells[4] in _NOTHING else cells[4]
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
    """The mentions under each label. Repeated spans are kept, and labels are in the reference scorer's order."""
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
