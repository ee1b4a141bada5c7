"""Pair the documents of a key with those of a response, and check that they are of the same text."""

from __future__ import annotations

import os
import warnings
from collections import Counter, deque
from collections.abc import Iterable
from typing import Literal

from anaphora.document import Document
from anaphora.errors import AnaphoraWarning, InputError

Align = Literal["auto", "words", "characters"]
Documents = Document | Iterable[Document]


def named(doc: Document) -> str:
    """How messages refer to a document."""
    return "the document" if doc.id is None else f"document {doc.id!r}"


def pair_documents(key: Documents, response: Documents) -> list[tuple[Document, Document]]:
    """Pair documents by id, in the key's order; or in order, where some have no id."""
    keys, responses = _listed(key, "key"), _listed(response, "response")
    if any(doc.id is None for doc in keys + responses):
        if len(keys) != len(responses):
            raise InputError(
                f"the key has {len(keys):,} documents and the response {len(responses):,}; "
                f"number {min(len(keys), len(responses)) + 1:,} is the first without a partner"
            )
        return list(zip(keys, responses, strict=True))
    in_key, in_response = Counter(doc.id for doc in keys), Counter(doc.id for doc in responses)
    missing, extra = list(in_key - in_response), list(in_response - in_key)
    if missing or extra:
        faults = [
            f"{side} lacks document {ids[0]!r} of the {other}"
            + (f" and {len(ids) - 1:,} more" if len(ids) > 1 else "")
            for ids, side, other in ((missing, "the response", "key"), (extra, "the key", "response"))
            if ids
        ]
        raise InputError("; ".join(faults))
    waiting: dict[str | None, deque[Document]] = {}
    for doc in responses:
        waiting.setdefault(doc.id, deque()).append(doc)
    return [(doc, waiting[doc.id].popleft()) for doc in keys]


def _listed(documents: Documents, side: str) -> list[Document]:
    listed = [documents] if isinstance(documents, Document) else documents
    if isinstance(listed, str) or not isinstance(listed, Iterable):
        raise InputError(f"the {side} must be documents; read a file with anaphora.formats.read()")
    listed = list(listed)
    if not all(isinstance(doc, Document) for doc in listed):
        raise InputError(f"the {side} must be documents; for lists of clusters, use score_clusters()")
    return listed


def by_words(key: Document, response: Document, align: Align) -> bool:
    """Whether mentions are compared by word numbers, not characters. Refuses documents that differ."""
    if align == "words" or (align == "auto" and key.words and response.words):
        _check_words(key, response)
        return True
    if key.text.rstrip() != response.text.rstrip():
        at = len(os.path.commonprefix([key.text, response.text]))  # noqa: RUF071
        raise InputError(
            f"{named(key)} is compared by character offsets, but its text differs at character {at:,}: "
            f"{key.text[at : at + 30]!r} in the key and {response.text[at : at + 30]!r} in the response"
        )
    return False


def _check_words(key: Document, response: Document) -> None:
    differing = [
        i for i, (a, b) in enumerate(zip(key.words, response.words, strict=False)) if a.text != b.text
    ]
    if len(key.words) != len(response.words):
        first = differing[0] if differing else min(len(key.words), len(response.words))
        hint = (
            "; the text is the same, so align by characters (--align characters)"
            if key.text == response.text
            else ""
        )
        raise InputError(
            f"{named(key)} has {len(key.words):,} words in the key and {len(response.words):,} in the "
            f"response; the first difference is {_difference(key, response, first)}{hint}"
        )
    if differing:
        warnings.warn(
            f"{named(key)} spells {len(differing):,} of its words differently in the key and the response; "
            f"the first is {_difference(key, response, differing[0])}",
            AnaphoraWarning,
            stacklevel=4,
        )


def _difference(key: Document, response: Document, word: int) -> str:
    ours, theirs = (
        repr(doc.words[word].text) if word < len(doc.words) else "nothing" for doc in (key, response)
    )
    sentence = next((n for n, s in enumerate(key.sentences, 1) if s.first_word <= word < s.end_word), None)
    place = f"word {word + 1:,}" + (f" (sentence {sentence:,})" if sentence else "")
    return f"{place}: {ours} in the key, {theirs} in the response"
