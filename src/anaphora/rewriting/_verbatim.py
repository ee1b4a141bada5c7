"""The parts of a text that must never change: code, markup and addresses."""

from __future__ import annotations

import re
from collections.abc import Iterator

from anaphora.document import Span
from anaphora.text import address_spans, code_spans

_HTML = re.compile(
    r"<(code|pre|script|style)(?:\s[^<>]{0,200})?>.*?(?:</\1>|\Z)"
    r"|</?[a-z][\w-]{0,20}(?:\s[\w-]{1,40}=[^<>]{0,1000})?/?>",
    re.DOTALL,
)
_INDENTED_BLOCK = re.compile(r"(?:\A|(?<=\n\n)|(?<=\n\r\n))(?:(?: {4}|\t)[^\n]*(?:\n|\Z))+")
_LOOKS_LIKE_CODE = re.compile(r"[={}]|\w\(|^\s{1,40}(?:\$|#|//|>>>) ", re.MULTILINE)


def verbatim_spans(text: str) -> list[Span]:
    """The spans of code, HTML tags and URLs, in order and without overlaps."""
    html = (match.span() for match in _HTML.finditer(text))
    merged: list[Span] = []
    for start, end in sorted([*code_spans(text), *_indented_code(text), *html, *address_spans(text)]):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _indented_code(text: str) -> Iterator[Span]:
    """Plain text indents letters and verse too, so an indented block must also look like code."""
    return (block.span() for block in _INDENTED_BLOCK.finditer(text) if _LOOKS_LIKE_CODE.search(block[0]))
