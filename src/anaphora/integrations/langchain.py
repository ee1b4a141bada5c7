"""A LangChain document transformer that cuts documents into chunks that stand alone."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from typing import TYPE_CHECKING, Any

import anaphora
from anaphora.errors import InputError, MissingExtraError
from anaphora.rewriting import SIZE, THRESHOLD

try:
    from langchain_core.documents import BaseDocumentTransformer, Document
except ModuleNotFoundError as error:
    raise MissingExtraError.of("langchain", "The LangChain transformer") from error

if TYPE_CHECKING:
    from anaphora._resolver import Resolver
    from anaphora.rewriting import Names

__all__ = ["AnaphoraSplitter"]


class AnaphoraSplitter(BaseDocumentTransformer):
    """Resolves each document whole, then cuts it as `anaphora.chunk` does, whose arguments it takes.

    A chunk has a copy of its document's metadata, with `start_index` and `end_index` in the document's
    text, the `original_text` between them, and the names of its `entities`. Without a `resolver`, the
    default model is loaded at first use.
    """

    def __init__(
        self,
        size: int = SIZE,
        *,
        overlap: int = 0,
        length: Callable[[str], int] = len,
        threshold: float = THRESHOLD,
        annotate: bool = False,
        names: Names | None = None,
        resolver: Resolver | None = None,
    ) -> None:
        self._resolver = resolver
        self._options: dict[str, Any] = {
            "size": size,
            "overlap": overlap,
            "length": length,
            "threshold": threshold,
            "annotate": annotate,
            "names": names,
        }
        anaphora.chunk(anaphora.Document(""), **self._options)  # Refuses a bad option now.

    def transform_documents(self, documents: Iterable[Document], **kwargs: Any) -> list[Document]:
        """The chunks of all the documents, in order. The documents are not changed."""
        return [chunk for document in documents for chunk in self._chunks(document)]

    def split_documents(self, documents: Iterable[Document]) -> list[Document]:
        """`transform_documents`, under the name that LangChain's text splitters give it."""
        return self.transform_documents(documents)

    def _chunks(self, document: Document) -> Iterator[Document]:
        if not isinstance(document, Document):
            raise InputError(
                f"cannot split a {type(document).__name__}: give a list of LangChain Documents, "
                "such as [Document(text)]"
            )
        text = document.page_content
        resolved = anaphora.resolve(text) if self._resolver is None else self._resolver(text)
        for number, chunk in enumerate(anaphora.chunk(resolved, **self._options)):
            found = {
                "start_index": chunk.start,
                "end_index": chunk.end,
                "original_text": text[chunk.start : chunk.end],
                "entities": list(dict.fromkeys(entity.name for entity in chunk.entities)),
            }
            yield Document(
                chunk.text,
                id=None if document.id is None else f"{document.id}:{number}",
                metadata=deepcopy(document.metadata) | found,
            )
