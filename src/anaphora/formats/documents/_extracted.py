"""Write out the text of a document whose file is no text."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace

from anaphora.document import Block, Document, Mark, check_size
from anaphora.text import complete, merged

_SPACE = re.compile(r"[ \t\r\n\f]+")


def extracted(parts: Iterable[tuple[Block, str]], title: str | None) -> Document:
    """A document of blocks that each come with their text. A block's `code` counts from its own start.

    A blank line parts paragraphs, a line break parts the rows of a table, and a bar its cells.
    """
    doc, end = Document("", title=title), 0
    pieces: list[str] = []
    for block, text in parts:
        gap = _gap(doc.blocks[-1], block) if doc.blocks else ""
        start, end = end + len(gap), end + len(gap) + len(text)
        check_size(end)
        code = tuple((start + first, start + last) for first, last in block.code)
        doc.blocks.append(replace(block, start=start, end=end, marks=(), code=code))
        pieces += gap, text
    doc.text = "".join(pieces)
    return complete(doc)


def _gap(before: Block, block: Block) -> str:
    if block.kind == "cell" and block.table == before.table:
        return "\n" if block.row != before.row else " | " if block.column != before.column else " "
    return "\n" if block.continues else "\n\n"


def html_parts(page: Document) -> Iterator[tuple[Block, str]]:
    """The blocks of some HTML with their text as a browser shows it."""
    for block in page.blocks:
        if block.kind == "code":
            yield replace(block, code=()), _read(page, block).strip("\r\n")
            continue
        shown: list[str] = []
        code, size = [], 0
        for piece in block.pieces(page.text, block.start, block.end):
            is_break = piece.text == "\n" and piece.end - piece.start > 1
            text = "\n" if is_break else _SPACE.sub(" ", piece.text)
            text = text.lstrip(" ") if not shown or shown[-1][-1] in " \n" else text
            number = bisect_right(block.code, piece.start, key=lambda span: span[1])
            if number < len(block.code) and block.code[number][0] <= piece.start:
                code.append(Mark(size, size + len(text.rstrip())))
            if text:
                shown.append(text)
                size += len(text)
        if text := "".join(shown).rstrip():
            yield replace(block, code=tuple((span.start, span.end) for span in merged(code))), text


def _read(page: Document, block: Block) -> str:
    return "".join(piece.text for piece in block.pieces(page.text, block.start, block.end))
