"""Plain text: one file is one document."""

from __future__ import annotations

from collections.abc import Iterator

from anaphora.document import Document
from anaphora.formats._source import Source


def read(source: Source) -> Iterator[Document]:
    yield Document(source.text(is_document=True), source.label)
