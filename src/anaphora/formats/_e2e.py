"""The jsonlines of e2e-coref: `doc_key`, `sentences`, `speakers` and `clusters` with inclusive ends.

A record with `predicted_clusters` is a system's output, and those are the chains that are read.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from anaphora.document import Document, Mention, check_size
from anaphora.errors import InputError
from anaphora.formats._build import add_chains
from anaphora.formats._conll import name_and_part, plain_word
from anaphora.formats._jsonl import dumps, records
from anaphora.formats._output import Output, kept
from anaphora.formats._source import Source

_KEY = re.compile(r"(.+)_(0|[1-9][0-9]{0,5})", re.DOTALL)


def read(source: Source) -> Iterator[Document]:
    for count, (number, record) in enumerate(records(source), 1):
        with source.record(number):
            yield _document(record, source.default_id(count))


def _is_nested(value: Any, kind: type) -> bool:
    """Whether a value is a list of lists of `kind`."""
    return isinstance(value, list) and all(
        isinstance(inner, list) and all(type(item) is kind for item in inner) for inner in value
    )


def _document(record: dict[str, Any], default_id: str | None) -> Document:
    sentences, speakers = record.get("sentences"), record.get("speakers") or None
    if sentences is None or not _is_nested(sentences, str):
        raise InputError('"sentences" must be a list of lists of words')
    if speakers is not None and not (_is_nested(speakers, str) and len(speakers) == len(sentences)):
        raise InputError('"speakers" must have a list of names for each sentence')
    doc = Document.from_words(
        [[plain_word(word) for word in sentence] for sentence in sentences],
        speakers=speakers and [names[0] if names and names[0] not in "-_" else None for names in speakers],
    )
    check_size(len(doc.text))
    key = str(record.get("doc_key", ""))
    name, part = (match[1], int(match[2])) if (match := _KEY.fullmatch(key)) else (key, 0)
    # The id is the one that the same document has in CoNLL-2012, so that either can be scored by the other.
    doc.id = (key if part else name) or default_id
    field = "predicted_clusters" if "predicted_clusters" in record else "clusters"
    clusters = record.get(field) or []
    if not isinstance(clusters, list) or not all(_is_nested(cluster, int) for cluster in clusters):
        raise InputError(f'"{field}" must be a list of lists of [first word, last word]')
    add_chains(doc, {n: [_mention(doc, span) for span in cluster] for n, cluster in enumerate(clusters)})
    doc.source["e2e"] = {"id": doc.id, "name": name, "part": part, "record": record}
    return doc


def _mention(doc: Document, span: list[int]) -> Mention:
    if len(span) != 2 or not 0 <= span[0] <= span[1] < len(doc.words):
        raise InputError(f"{span[:3]} is no [first word, last word] in a document of {len(doc.words)} words")
    return doc.mention_of_words(span[0], span[1] + 1)


class E2eOutput(Output):
    """A record a line. One that was read in this format and then resolved gains `predicted_clusters`."""

    def render(self, doc: Document) -> str:
        doc = self.with_words(doc)
        spans = [[[m.first_word, m.end_word - 1] for m in c.mentions if m.word_spans] for c in doc.chains]
        clusters = [cluster for cluster in spans if cluster]
        words = [[word.text for word in doc.words[s.first_word : s.end_word]] for s in doc.sentences]
        record = {
            "doc_key": "{}_{}".format(*name_and_part(doc, self.name_of(doc))),
            "sentences": words,
            "speakers": [[s.speaker or "-"] * (s.end_word - s.first_word) for s in doc.sentences],
            "clusters": clusters,
        }
        held = {"text", "words and sentences", "speakers"}
        if original := _original(doc, words):
            held.add("other e2e fields")
            if doc.scheme or "predicted_clusters" in original:
                gold = original.get("clusters") or clusters
                record = {**record, **original, "clusters": gold, "predicted_clusters": clusters}
            else:
                record = {**record, **original, "clusters": clusters}
        self.drop_all_but(doc, held)
        return dumps(record) + "\n"


def _original(doc: Document, words: list[list[str]]) -> dict[str, Any] | None:
    """The record that the reader kept, if the document still has its id and words."""
    data = kept(doc, "e2e", record=dict)
    if data is None or data.get("id") != doc.id or not _is_nested(data["record"].get("sentences"), str):
        return None
    was = [[plain_word(word) for word in sentence] for sentence in data["record"]["sentences"] if sentence]
    return data["record"] if was == words else None
