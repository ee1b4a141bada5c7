"""The parts of a text that are not prose: code and addresses."""

from __future__ import annotations

import re

from anaphora.document import Span
from anaphora.text._layout import lines
from anaphora.text._words import ADDRESS_PATTERN

# In ``old-fashioned quotes'' and `these', the backtick opens a quotation and no code.
_INLINE_CODE = re.compile(r"(?<![`\w])(`{1,3})(?!`)[^`\n]{1,500}+\1(?![`\w])")


def code_spans(text: str) -> list[Span]:
    """The character spans of the lines of fenced Markdown code, and of inline code, in text order."""
    if "`" not in text and "~~~" not in text:
        return []
    spans = []
    for line in lines(text, 0, len(text)):
        if line.is_code:
            spans.append((line.start, line.end))
        else:
            found = _INLINE_CODE.finditer(text, line.start, line.end)
            spans += [match.span() for match in found if match[0][-2] != " " and "''" not in match[0]]
    return spans


def address_spans(text: str) -> list[Span]:
    """The character spans of URLs, link targets, e-mail addresses and file names, in text order."""
    return [match.span() for match in ADDRESS_PATTERN.finditer(text)]
