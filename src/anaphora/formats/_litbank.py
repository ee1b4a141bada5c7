"""LitBank's standoff TSV: `NAME.ann` beside `NAME.txt`, which has a sentence a line.

A file of quotations names its speakers by their chains, so it is read together with the file of the
same name in the corpus's folder of coreference.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from anaphora.document import Document, Mention, Quotation, check_size
from anaphora.errors import InputError
from anaphora.formats._build import add_chains, whole_number
from anaphora.formats._source import Source

WIDTHS = {"MENTION": 9, "COREF": 3, "COP": 3, "APPOS": 3, "QUOTE": 7, "ATTRIB": 3}
_Rows = list[tuple[int, list[str]]]


def read(source: Source) -> Iterator[Document]:
    with source.record(None):
        rows = _rows(source)
        text = source.text_of(source.beside(".txt"))
        lines = [line.rstrip(" \t").split(" ") for line in text.split("\n") if line.strip()]
        doc = Document.from_words([[word or "_" for word in line] for line in lines], id=source.stem)
        check_size(len(doc.text))
        doc.scheme = "litbank"
        if not any(cells[0] == "MENTION" for _, cells in rows) and (path := _coreference_file(source)):
            with source.other(path) as other, other.record(None):
                _add_chains(doc, _rows(other))
        else:
            _add_chains(doc, rows)
        chains = {chain.attributes.get("label"): chain.id for chain in doc.chains}
        speakers = {cells[1]: cells[2] for _, cells in rows if cells[0] == "ATTRIB"}
        for number, cells in rows:
            if cells[0] == "QUOTE":
                quoted = _mention(doc, cells, number)
                doc.quotations.append(
                    Quotation(quoted.start, quoted.end, chains.get(speakers.get(cells[1], "")))
                )
        doc.quotations.sort(key=lambda quotation: quotation.start)
        yield doc


def _coreference_file(source: Source) -> Path | None:
    assert source.path
    folder = source.path.resolve().parent
    places = (folder.parent / "tsv", folder.parent.parent / "coref" / "tsv")
    return next(
        (p / source.path.name for p in places if p != folder and (p / source.path.name).is_file()), None
    )


def _rows(source: Source) -> _Rows:
    rows = [(number, line.strip().split("\t")) for number, line in source.lines() if line.strip()]
    for number, cells in rows:
        if cells[0] not in WIDTHS:
            raise InputError(f"a row starts with one of {', '.join(WIDTHS)}, and a tab", line=number)
        if len(cells) < WIDTHS[cells[0]]:
            raise InputError(f"a {cells[0]} row has {WIDTHS[cells[0]]} cells, not {len(cells)}", line=number)
    return rows


def _mention(doc: Document, cells: list[str], line: int) -> Mention:
    """The words from a sentence and word number to another, inclusive."""
    sentence, word, last_sentence, last_word = (whole_number(cell, "a position", line) for cell in cells[2:6])
    if max(sentence, last_sentence) < len(doc.sentences):
        first, last = (
            doc.sentences[sentence].first_word + word,
            doc.sentences[last_sentence].first_word + last_word,
        )
        if first <= last < doc.sentences[last_sentence].end_word:
            return doc.mention_of_words(first, last + 1)
    raise InputError(f"the text has no words where {cells[1][:20]} points", line=line)


def _add_chains(doc: Document, rows: _Rows) -> None:
    mentions = {}
    for number, cells in rows:
        if cells[0] == "MENTION":
            mention = mentions[cells[1]] = _mention(doc, cells, number)
            mention.entity_type, mention.attributes = cells[7], {"category": cells[8]}
    labels: dict[str, str] = {}
    for number, cells in rows:
        if cells[0] in ("COREF", "COP", "APPOS"):
            if cells[1] not in mentions:
                raise InputError(f"there is no mention {cells[1][:20]}", line=number)
            if cells[0] == "COREF":
                labels[cells[1]] = cells[2]
            else:
                mentions[cells[1]].attributes["link"] = cells[0].lower()
    groups: dict[str, list[Mention]] = {}
    for name in sorted(mentions, key=lambda name: (mentions[name].start, -mentions[name].end)):
        groups.setdefault(labels.get(name, name), []).append(mentions[name])
    add_chains(doc, groups)
