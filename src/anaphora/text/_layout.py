"""Blocks of text that no sentence runs across: paragraphs, headings, list items, table rows and code.

A line break is either the author's or the mark of hard wrapping. The lines around it tell which: a wrapped
line is full, in that the next word would not have fitted on it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from anaphora.text import _lexicon

_LINE = re.compile(r"([^\n\r\v\f\x85\u2028\u2029]*)(?:\r\n|.|\Z)", re.DOTALL)
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}+(?!.*~)")
_STANDS_ALONE = re.compile(r"#{1,6}\s|\|.*\|$|[-=*_~][-=*_~ ]{2,}+$")
_BULLET = re.compile(r"[-*+]\s|[•◦▪‣●·]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]\s")
_FIELD = re.compile(r"[A-Z][\w-]{0,20}(?: [\w-]{1,20})?:\s|\[?\d{1,4}[-/:]\d\d\b")
FINISHED = re.compile(r"""[.!?…:]["'”’)\]*_]*$""")
_QUOTE_MARKS = "\"'“‘"

_NARROWEST_WRAP = 30
_USUAL_WRAP = 60
_WIDEST_WRAP = 130
_FULL = 0.8
"""The share of the longest line that a wrapped line reaches, counting the word that did not fit."""


class Line(NamedTuple):
    """A line without the white space around it. `margin` is the width of its indentation."""

    start: int
    text: str
    margin: int
    is_code: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Block(NamedTuple):
    start: int
    end: int


def lines(text: str, start: int, end: int) -> Iterator[Line]:
    """The lines of `text[start:end]`, blank ones included. A fence that never closes holds no code."""
    fence = ""
    never_closed: set[str] = set()
    for match in _LINE.finditer(text, start, end):
        content = match[1].lstrip()
        margin = len(match[1]) - len(content)
        is_code = bool(fence)
        if fence:
            fence = "" if content.startswith(fence) else fence
        elif _FENCE.match(content) and content[:3] not in never_closed:
            if text.find(content[:3], match.end(), end) < 0:
                never_closed.add(content[:3])
            else:
                fence, is_code = content[:3], True
        yield Line(match.start() + margin, content.rstrip(), margin, is_code)


def blocks(text: str, start: int, end: int) -> Iterator[Block]:
    """The blocks of `text[start:end]`, in order."""
    run: list[Line] = []
    for line in lines(text, start, end):
        if line.text and not line.is_code and not _STANDS_ALONE.match(line.text):
            run.append(line)
            continue
        yield from _unwrap(run)
        run = []
        if line.text:
            yield Block(line.start, line.end)
    yield from _unwrap(run)


def _unwrap(run: list[Line]) -> Iterator[Block]:
    """Join those of some adjacent lines that were parted by wrapping."""
    if not run:
        return
    width = max(_NARROWEST_WRAP, *(line.margin + len(line.text) for line in run))
    runs_on = any(line.text[0].islower() for line in run[1:])
    is_even = width >= _USUAL_WRAP and all(len(line.text) > _FULL * width for line in run[:-1])
    wrapped = width <= _WIDEST_WRAP and (runs_on or is_even or len(run) < 4)
    first = line = run[0]
    for following in run[1:]:
        if _breaks(first, line, following, width, wrapped, runs_on):
            yield Block(first.start, line.end)
            first = following
        line = following
    yield Block(first.start, line.end)


def _breaks(first: Line, line: Line, following: Line, width: int, wrapped: bool, runs_on: bool) -> bool:
    """Whether the author ended the block that began at `first` between `line` and `following`."""
    reach = line.margin + len(line.text) + 1 + len(following.text.split(None, 1)[0])
    full = wrapped and reach > _FULL * width
    finished = bool(FINISHED.search(line.text[-8:]))
    last_word = line.text.rsplit(None, 1)[-1]
    if _BULLET.match(following.text):
        return finished or not full or bool(_BULLET.match(first.text)) or following.text[0] in "-*•"
    if _FIELD.match(first.text) and _FIELD.match(following.text):
        return True
    if last_word in _lexicon.UNFINISHED or last_word[:-1].lower() in _lexicon.LEADING_ABBREVIATIONS:
        return False
    if following.text.lstrip("_*(" + _QUOTE_MARKS)[:1].islower():
        return reach < min(width, _WIDEST_WRAP) / 2 and last_word[-1] not in ",;-—"
    if finished:
        indented = following.margin > line.margin and not _BULLET.match(first.text)
        in_quotation = line.text.rfind("“") > line.text.rfind("”") and following.text[0] != "“"
        return not (full and (runs_on or in_quotation)) or indented
    if last_word[-1] in ",;":
        return not full and line is first and len(line.text) < _NARROWEST_WRAP  # "Dear Marta,"
    return not full
