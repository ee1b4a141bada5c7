"""A LangChain text splitter that cuts documents into chunks that stand alone."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import anaphora
from anaphora.errors import InputError, MissingExtraError
from anaphora.formats import TEXT_FORMS, parse
from anaphora.rewriting import SIZE

try:
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter
except ModuleNotFoundError as error:
    raise MissingExtraError.of("langchain", "The LangChain splitter") from error

if TYPE_CHECKING:
    from anaphora._resolver import Resolver
    from anaphora.rewriting import Chunk

__all__ = ["AnaphoraSplitter"]


class AnaphoraSplitter(TextSplitter):
    """Resolves each source whole, then cuts it as `anaphora.chunk` does, whose keywords it takes.

    `chunk_size`, `chunk_overlap` and `length_function` are LangChain's names for `size`, `overlap` and
    `length`. With `contextualize`, a chunk's content is its `contextualized` text. `form` is the texts'
    markup, such as `markdown` or `html`. Without a `resolver`, the default model is loaded at first use.

    Documents with one `source` and consecutive `page` numbers are read as one text. A chunk has a copy of the
    metadata of the page that it starts on, with `start_index` and `end_index` counted from the start of that
    page's text, the `original_text` between them, and the names of its `entities`.
    """

    def __init__(
        self,
        size: int = SIZE,
        *,
        overlap: int = 0,
        length: Callable[[str], int] = len,
        resolver: Resolver | None = None,
        contextualize: bool = False,
        form: str = "text",
        **options: Any,
    ) -> None:
        size, overlap = options.pop("chunk_size", size), options.pop("chunk_overlap", overlap)
        length = options.pop("length_function", length)
        options.pop("add_start_index", None)  # They are always added.
        self._resolver, self._contextualize, self._form = resolver, contextualize, form
        self._options = options | {"size": size, "overlap": overlap, "length": length}
        anaphora.chunk(anaphora.Document(""), **self._options)  # Refuses a bad option now.
        if form not in ("text", *TEXT_FORMS):
            raise InputError(f"form must be one of text, {', '.join(TEXT_FORMS)}, not {form!r}")
        super().__init__(size, overlap, length, add_start_index=True)

    def split_text(self, text: str) -> list[str]:
        """The chunks of one text."""
        return [self._content(chunk) for chunk in self._chunks(text)]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        """The chunks of some texts, each with its text's metadata."""
        if isinstance(texts, str):
            raise InputError("create_documents takes a list of texts; split_text takes one")
        if metadatas and len(metadatas) != len(texts):
            raise InputError(f"{len(metadatas)} metadatas for {len(texts)} texts; give one for each")
        given = zip(texts, metadatas or [{}] * len(texts), strict=True)
        return self.split_documents(Document(text, metadata=metadata) for text, metadata in given)

    def split_documents(self, documents: Iterable[Document]) -> list[Document]:
        """The chunks of all the documents, in order. The documents are not changed."""
        return [chunk for pages in _sources(documents) for chunk in self._split(pages)]

    def transform_documents(self, documents: Iterable[Document], **kwargs: Any) -> list[Document]:
        """`split_documents`, under the name that LangChain's transformers give it."""
        return self.split_documents(documents)

    def _chunks(self, text: str) -> list[Chunk]:
        given = text if self._form == "text" else parse(text, self._form)
        return anaphora.chunk((self._resolver or anaphora.resolve)(given), **self._options)

    def _content(self, chunk: Chunk) -> str:
        return chunk.contextualized if self._contextualize else chunk.text

    def _split(self, pages: Sequence[Document]) -> Iterator[Document]:
        text = "\n".join(page.page_content for page in pages)
        starts = list(accumulate((len(page.page_content) + 1 for page in pages), initial=0))
        for number, chunk in enumerate(self._chunks(text)):
            place = bisect_right(starts, chunk.start) - 1
            page = pages[place]
            found = {
                "start_index": chunk.start - starts[place],
                "end_index": chunk.end - starts[place],
                "original_text": text[chunk.start : chunk.end],
                "entities": list(dict.fromkeys(entity.name for entity in chunk.entities)),
            }
            yield Document(
                self._content(chunk),
                id=None if page.id is None else f"{page.id}:{number}",
                metadata=deepcopy(page.metadata) | found,
            )


def _sources(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """The documents, with the pages of one source together."""
    pages: list[Document] = []
    for document in documents:
        if not isinstance(document, Document):
            raise InputError(
                f"cannot split a {type(document).__name__}: give a list of LangChain Documents, "
                "such as [Document(text)]"
            )
        if pages and not _is_next_page(pages[-1].metadata, document.metadata):
            yield pages
            pages = []
        pages.append(document)
    if pages:
        yield pages


def _is_next_page(before: dict[str, Any], after: dict[str, Any]) -> bool:
    """A source alone is not enough: the rows of a table have one too, and are no running text."""
    first, second = (each.get("page", each.get("page_number")) for each in (before, after))
    is_same = before.get("source") is not None and before["source"] == after.get("source")
    return is_same and isinstance(first, int) and isinstance(second, int) and second == first + 1
