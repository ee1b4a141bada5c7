"""GAP: a text with one pronoun and two candidate names, of which at most one is its referent.

The pronoun and its true candidate form a chain, and each false candidate is a chain of its own.
`Mention.attributes["gap"]` is `pronoun`, `A` or `B`.
"""

from __future__ import annotations

from collections.abc import Iterator

from anaphora.document import Document, Mention, check_size
from anaphora.errors import InputError
from anaphora.formats._build import add_chains, in_text_order, mention_of_characters, whole_number
from anaphora.formats._rows import column_key, read_table
from anaphora.formats._source import Source

_COLUMNS = "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref".split()
_TRUTH = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


def is_header(cells: list[str]) -> bool:
    return set(map(column_key, _COLUMNS)) <= set(map(column_key, cells))


def read(source: Source) -> Iterator[Document]:
    header, rows = read_table(source, is_header, lambda _: f"found no GAP header: {' '.join(_COLUMNS)}")
    for number, cells in rows:
        with source.record(number):
            yield _document(dict(zip(map(column_key, header), cells, strict=True)))


def _document(row: dict[str, str]) -> Document:
    check_size(len(row["text"]))
    doc = Document(row["text"], row["id"].strip())
    if url := row.get("url", "").strip():
        doc.meta["url"] = url
    groups = [[_mention(doc, row, "pronoun")]]
    for candidate in "AB":
        truth = row[column_key(f"{candidate}-coref")].strip()
        if truth.lower() not in _TRUTH:
            raise InputError(f"{candidate}-coref must be TRUE or FALSE, not {truth[:40]!r}")
        if _TRUTH[truth.lower()]:
            groups[0].append(_mention(doc, row, candidate))
        else:
            groups.append([_mention(doc, row, candidate)])
    add_chains(doc, in_text_order(groups))
    return doc


def _mention(doc: Document, row: dict[str, str], role: str) -> Mention:
    text = row[column_key(role)].strip()
    # pandas writes 19.0 for 19 in a column that has had a gap.
    offset = row[column_key(f"{role}-offset")].strip().removesuffix(".0")
    start = whole_number(offset, f"{role.title()}-offset")
    if not text or not doc.text.startswith(text, start):
        found = doc.text[start : start + len(text)]
        raise InputError(f"at {role.title()}-offset {start} the text has {found[:40]!r}, not {text[:40]!r}")
    mention = mention_of_characters(doc, start, start + len(text))
    mention.attributes["gap"] = role
    return mention
