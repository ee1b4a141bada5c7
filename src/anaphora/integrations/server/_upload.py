"""The documents of a file that was dropped on the front page."""

from __future__ import annotations

import base64
import gzip
import io
import zlib
from itertools import islice

from anaphora import formats
from anaphora.document import Document, check_size
from anaphora.errors import InputError, MissingExtraError
from anaphora.integrations.server._schema import MOST_DOCUMENTS, BadField, View

_UNPACKING = 10
"""How many times the limit on a body a gzipped file may unpack to."""


def documents_of(body: View, max_body: int) -> list[Document]:
    """All that the file has, or the one that the request asks for. Nothing on disk is touched."""
    assert body.file is not None
    try:
        data = base64.b64decode(body.file.base64, validate=True)
    except ValueError:
        raise BadField("file.base64", "is not Base64") from None
    _check_unpacked(data, _UNPACKING * max_body)
    docs, characters = [], 0
    try:
        for doc in islice(formats.read(io.BytesIO(data), name=body.file.name), MOST_DOCUMENTS + 1):
            check_size(characters := characters + len(doc.text))
            docs.append(doc)
    except (InputError, MissingExtraError) as error:
        raise BadField("file", str(error)) from None
    if len(docs) > MOST_DOCUMENTS:
        raise BadField("file", f"has over {MOST_DOCUMENTS} documents; use the command, `anaphora resolve`")
    if body.number is not None:
        if body.number >= len(docs):
            raise BadField("document", f"must be under {len(docs)}, the number of documents in the file")
        return [docs[body.number]]
    if not docs:
        raise BadField("file", "has no documents")
    if body.corrections is not None and len(docs) > 1:
        raise BadField("document", "say which of the file's documents the corrections are for")
    return docs


def _check_unpacked(data: bytes, limit: int) -> None:
    try:
        size = gzip.GzipFile(fileobj=io.BytesIO(data)).seek(limit + 1)
    except (OSError, EOFError, zlib.error):
        return  # It is not gzipped, or the reader will say what is wrong.
    if size > limit:
        raise BadField("file", f"unpacks to over {limit:,} bytes; use the command, `anaphora resolve`")
