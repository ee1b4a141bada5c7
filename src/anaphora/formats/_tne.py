"""TNE (text-based NP enrichment): base noun phrases, their chains, and prepositional links.

`Document.source["tne"]["links"]` has `[anchor, complement, preposition]` for each link, the first two
as `[start, end]` in characters. Both the released layout and that of the per-document pages are read.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from anaphora.document import Document, Mention, check_size
from anaphora.errors import InputError
from anaphora.formats._build import add_chains, in_text_order, mention_of_characters
from anaphora.formats._jsonl import records
from anaphora.formats._source import Source


def read(source: Source) -> Iterator[Document]:
    for number, record in records(source):
        with source.record(number):
            try:
                doc = _document(record)
            except (KeyError, TypeError, AttributeError, IndexError) as error:
                raise InputError(f"not a TNE document: missing or mistyped field ({error})") from None
            yield doc


def _with_paragraphs(layout: dict[str, Any]) -> tuple[str, list[int]]:
    """The text with a blank line before each block, and the old offsets where a character was added.

    The pages join title, date and paragraphs with one space.
    """
    text = layout["raw_text"]
    starts = {block["start_index"] for block in (*layout["subtitles"], *layout["paragraphs"])}
    breaks = sorted(start for start in starts if start > 0 and text[start - 1 : start] == " ")
    pieces = [
        text[start : end - 1] for start, end in zip([0, *breaks], [*breaks, len(text) + 1], strict=True)
    ]
    return "\n\n".join(pieces), breaks


def _document(record: dict[str, Any]) -> Document:
    is_page = isinstance(record["text"], dict)
    text, breaks = _with_paragraphs(record["text"]) if is_page else (record["text"], [])
    if not isinstance(text, str):
        raise InputError('"text" must be a string')
    check_size(len(text))
    doc = Document(text, str(record["id"]), meta={"genre": "news"})
    mentions: dict[Any, Mention] = {}
    for phrase in record["nps"].values() if isinstance(record["nps"], dict) else record["nps"]:
        start, end = (
            phrase[k] for k in (("start_index", "end_index") if is_page else ("first_char", "last_char"))
        )
        start, end = start + bisect_right(breaks, start), end + bisect_right(breaks, end - 1)
        mentions[phrase["id"]] = mention_of_characters(doc, start, end)
    ungrouped, groups = dict(mentions), []
    for cluster in record.get("coref", ()):
        groups.append([ungrouped.pop(member) for member in cluster["members"] if member in ungrouped])
        if cluster.get("np_type", "standard") != "standard":
            for mention in groups[-1]:
                mention.attributes["np_type"] = str(cluster["np_type"])
    add_chains(doc, in_text_order([*groups, *([mention] for mention in ungrouped.values())]))
    links = []
    for link in record.get("np_relations", ()):
        anchor, complement = mentions[link["bridge" if is_page else "anchor"]], mentions[link["complement"]]
        links.append([[anchor.start, anchor.end], [complement.start, complement.end], link["preposition"]])
    doc.source["tne"] = {"links": links}
    return doc
