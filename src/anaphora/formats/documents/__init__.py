"""Readers for documents as people keep them. Each finds the blocks, and leaves the words to `text.segment`.

A reader's library is imported when it is first needed. Nothing that a document points to is fetched.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from anaphora.document import Document, check_size
from anaphora.errors import InputError
from anaphora.formats.documents._archives import from_docx, from_epub
from anaphora.formats.documents._captions import from_captions
from anaphora.formats.documents._html import from_html
from anaphora.formats.documents._mail import from_mail, read_mbox
from anaphora.formats.documents._markdown import from_markdown
from anaphora.formats.documents._pdf import from_pdf

if TYPE_CHECKING:
    from anaphora.formats._source import Source

_PARSERS: dict[str, Callable[[str], Document]] = {
    "text": Document,
    "markdown": from_markdown,
    "html": from_html,
    "vtt": partial(from_captions, markup="vtt"),
    "srt": partial(from_captions, markup="srt"),
    "eml": from_mail,
}

TEXT_FORMS = tuple(_PARSERS)
"""The names of the formats that `parse` takes."""


def parse(text: str, format: str) -> Document:
    """The document that a string holds in one of the `TEXT_FORMS`, ready for a resolver."""
    if not isinstance(text, str):
        raise InputError(
            f"cannot parse a {type(text).__name__}: give a string, or use formats.read for a file"
        )
    if format not in _PARSERS:
        raise InputError(f"cannot parse the format {format!r}; choose from {', '.join(TEXT_FORMS)}")
    check_size(len(text))
    return _PARSERS[format](text)


def _read_text(format: str, source: Source) -> Iterator[Document]:
    doc = parse(source.text(is_document=True, keep_newlines=True), format)
    doc.id = source.label
    yield doc


def _read_data(extract: Callable[[bytes], Document], source: Source) -> Iterator[Document]:
    doc = extract(source.data())
    doc.id = source.label
    yield doc


def read_pdf(source: Source) -> Iterator[Document]:
    return _read_data(partial(from_pdf, warn=source.warn), source)


read_markdown = partial(_read_text, "markdown")
read_html = partial(_read_text, "html")
read_vtt = partial(_read_text, "vtt")
read_srt = partial(_read_text, "srt")
read_eml = partial(_read_data, from_mail)
read_docx = partial(_read_data, from_docx)
read_epub = partial(_read_data, from_epub)
