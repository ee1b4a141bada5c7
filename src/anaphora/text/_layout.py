"""The blocks of plain text, which no sentence runs across: paragraphs, headings, list items, cells and code.

A line break is either the author's or the mark of hard wrapping. The lines around it tell which: a wrapped
line is full, in that the next word would not have fitted on it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from anaphora.document import OPENING_QUOTES, Block, Mark
from anaphora.text import _lexicon
from anaphora.text._inline import mark_inline

_LINE = re.compile(r"([^\n\r\v\f\x85\u2028\u2029]*)(?:\r\n|.|\Z)", re.DOTALL)
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}+(?!.*~)|<(pre|script|style)[\s>]")
_STANDS_ALONE = re.compile(r"(?P<heading>#{1,6}\s)|(?P<row>\|.*\|$)|(?P<rule>[-=*_~][-=*_~ ]{2,}+$)")
_TABLE_RULE = re.compile(r"[|:\s]*+-[-|:\s]*+")
_CELL = re.compile(r"\s*+((?:\s*+(?:\\\||[^|\s]))*+)\s*+(?:\||$)")
_QUOTED = re.compile(r"(?:>\s{0,4}){1,20}+(?![\d=$£€])|(?:>\s{1,4}){1,20}+")
_LOOKS_LIKE_CODE = re.compile(r"[{}]|\w ?=+ ?\S|[a-z_]\((?![a-z\d]{1,3}\))|^(?:\$|#|//) ")
_NUMBERS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|[a-z]+ty(?:-[a-z]+)?"
_CHAPTER = re.compile(
    rf"""_?(?=[A-Z])(?:(?i:(?P<part>book|part|volume|vol\.)|chapter|chap\.|stave|letter)\s+
    (?:\d{{1,3}}|[IVXLC]{{1,9}}|(?i:{_NUMBERS}|the\s[a-z]+(?:st|nd|rd|th)))(?:[.:]?\s*[-—–]*\s*[^\sa-z,;].*|[.:])?
    |(?i:prologue|epilogue|preface)\.?|(?P<numeral>[IVXL]{{1,7}}\.?))_?""",
    re.VERBOSE,
)
BULLET = re.compile(r"[-*+]\s|[•◦▪‣●·]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]\s")
_FIELD = re.compile(r"[A-Z][\w-]{0,20}(?: [\w-]{1,20})?:\s|\[?\d{1,4}[-/:]\d\d\b")
FINISHED = re.compile(r"""[.!?…:]["'”’)\]*_]*$""")
_OPENERS = "".join({*"_*(", *OPENING_QUOTES})

_NARROWEST_WRAP = 30
_MOST_WORDS_OF_CODE = 14
_LONGEST_HEADING = 3
_USUAL_WRAP = 60
_WIDEST_WRAP = 130
_FULL = 0.8
"""The share of the longest line that a wrapped line reaches, counting the word that did not fit."""


class Line(NamedTuple):
    """A line without the white space around it. `margin` is the width of its indentation.

    A line that is `quoted` so many times has `prefix` characters of `>` and spaces before `start`.
    """

    start: int
    text: str
    margin: int
    is_code: bool
    quoted: int = 0
    prefix: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def lines(text: str, start: int, end: int) -> Iterator[Line]:
    """The lines of `text[start:end]`, blank ones included. A fence that never closes holds no code."""
    fence = ""
    never_closed: set[str] = set()
    for match in _LINE.finditer(text, start, end):
        content = match[1].lstrip()
        margin = len(match[1]) - len(content)
        is_code = bool(fence)
        if fence:
            fence = "" if content.startswith(fence) or (fence[0] == "<" and fence in content) else fence
        elif content[:1] in "`~<" and (opening := _FENCE.match(content)):
            closing = f"</{opening[1]}>" if opening[1] else content[:3]
            if opening[1] and closing in content:
                pass
            elif closing in never_closed or text.find(closing, match.end(), end) < 0:
                never_closed.add(closing)
            else:
                fence, is_code = closing, True
        yield Line(match.start() + margin, content.rstrip(), margin, is_code)


def plain_blocks(text: str, start: int, end: int) -> list[Block]:
    """The blocks of `text[start:end]`, in order. They depend on nothing outside it."""
    blocks: list[Block] = []
    for kind, group in groupby(map(_unquoted, lines(text, start, end)), _kind_of_line):
        run = list(group)
        if kind == "code" or (kind == "text" and run[0].margin and _is_indented_code(run)):
            blocks.append(Block(run[0].start, run[-1].end, "code"))
        elif kind == "text":
            for _, alike in groupby(run, lambda line: line.quoted):
                blocks += _unwrap(list(alike))
        elif kind == "row":
            blocks += _cells(run)
        elif kind == "heading":
            blocks += map(_heading, run)
        elif kind == "rule" and blocks and (level := _underlines(text, blocks[-1], run[0])):
            blocks[-1].kind, blocks[-1].level = "heading", level
    mark_inline(text, blocks)
    return blocks


def _unquoted(line: Line) -> Line:
    """The line without the `>` that quote it."""
    if line.text[:1] != ">" or line.is_code or not (prefix := _QUOTED.match(line.text)):
        return line
    width = prefix.end()
    return Line(
        line.start + width, line.text[width:], line.margin + width, False, prefix[0].count(">"), width
    )


def _kind_of_line(line: Line) -> str | None:
    if line.is_code or not line.text:
        return "code" if line.is_code else None
    alone = None if line.text[0].isalpha() else _STANDS_ALONE.match(line.text)
    return alone.lastgroup if alone else "text"


def _is_indented_code(run: list[Line]) -> bool:
    """Plain text indents letters, clauses and verse too, so the lines must also look like code."""
    if any(line.quoted or not line.margin or line.text.count(" ") > _MOST_WORDS_OF_CODE for line in run):
        return False
    return 2 * sum(bool(_LOOKS_LIKE_CODE.search(line.text)) for line in run) >= len(run)


def _heading(line: Line) -> Block:
    level = len(line.text) - len(line.text.lstrip("#"))
    start = line.start - line.prefix
    opening = Mark(start, line.end - len(line.text[level:].lstrip()))
    return Block(start, line.end, "heading", (opening,), level=level, quoted=line.quoted)


def _underlines(text: str, block: Block, rule: Line) -> int:
    """The level of the heading that a rule makes of the line above it, or 0."""
    above = text[block.start : rule.start]
    if block.kind != "paragraph" or above.count("\n") != 1 or len(set(rule.text)) > 1:
        return 0
    return 0 if FINISHED.search(above.rstrip()[-8:]) else {"=": 1, "-": 2}.get(rule.text[0], 0)


def _cells(run: list[Line]) -> Iterator[Block]:
    """The cells of a table. The rows above its rule are the header."""
    rule = next((number for number, line in enumerate(run[:3]) if _TABLE_RULE.fullmatch(line.text)), 0)
    for row, line in enumerate(line for line in run if not _TABLE_RULE.fullmatch(line.text)):
        for column, cell in enumerate(row_cells(line.text, line.start)):
            cell.row, cell.column, cell.is_header, cell.quoted = row, column, row < rule, line.quoted
            cell.table = run[0].start
            yield cell


def row_cells(line: str, start: int) -> Iterator[Block]:
    """The cells of a line that begins at `start`. Together they cover it, and its pipes are marks."""
    opened = 0
    found = list(_CELL.finditer(line, line.startswith("|")))
    for match in found[:-1] or found:
        first, last = match.span(1)
        end = match.end()
        edges = (opened, first), (last, end)
        marks = tuple(Mark(start + a, start + b) for a, b in edges if a < b)
        yield Block(start + opened, start + end, "cell", marks)
        opened = end


def _unwrap(run: list[Line]) -> Iterator[Block]:
    """Join those of some adjacent lines that were parted by wrapping."""
    first = 0
    if len(run) > 1:
        width = max(_NARROWEST_WRAP, *(line.margin + len(line.text) for line in run))
        runs_on = any(line.text[0].islower() for line in run[1:])
        is_even = width >= _USUAL_WRAP and all(len(line.text) > _FULL * width for line in run[:-1])
        wrapped = width <= _WIDEST_WRAP and (runs_on or is_even or len(run) < 4)
        for number in range(1, len(run)):
            if _breaks(run[first], run[number - 1], run[number], width, wrapped, runs_on):
                yield _block(run[first:number], is_alone=False)
                first = number
    yield _block(run[first:], is_alone=not first)


def _block(run: list[Line], is_alone: bool) -> Block:
    first = run[0]
    block = Block(first.start - first.prefix, run[-1].end, quoted=first.quoted)
    if first.quoted:
        block.marks = tuple(Mark(line.start - line.prefix, line.start) for line in run)
    if len(run) <= _LONGEST_HEADING and (
        level := chapter_level(" ".join(line.text for line in run), is_alone)
    ):
        block.kind, block.level = "heading", level
    elif BULLET.match(first.text):
        block.kind, block.level = "item", 1
    return block


def chapter_level(line: str, is_alone: bool = True) -> int:
    """1 if a line heads a part of a book, 2 if a chapter, else 0. A bare numeral must stand alone."""
    is_prose = len(line) > 250 or (len(line) > 100 and line.endswith("."))
    match = None if is_prose else _CHAPTER.fullmatch(line)
    if not match or (match["numeral"] and not is_alone):
        return 0
    return 1 if match["part"] else 2


def _breaks(first: Line, line: Line, following: Line, width: int, wrapped: bool, runs_on: bool) -> bool:
    """Whether the author ended the block that began at `first` between `line` and `following`."""
    opening = following.text.split(None, 1)[0]
    reach = line.margin + len(line.text) + 1 + len(opening)
    full = wrapped and reach > _FULL * width
    if line is first and len(line.text) < _NARROWEST_WRAP:
        if chapter_level(line.text, False):
            return True
        if len(following.text) < _NARROWEST_WRAP and chapter_level(f"{line.text} {following.text}", False):
            return False
    if full and opening.isalpha() and opening.islower():
        return False  # Most lines, told quickly.
    finished = bool(FINISHED.search(line.text[-8:]))
    last_word = line.text.rsplit(None, 1)[-1]
    if BULLET.match(following.text):
        return finished or not full or bool(BULLET.match(first.text)) or following.text[0] in "-*•"
    if _FIELD.match(first.text) and _FIELD.match(following.text):
        return True
    if last_word in _lexicon.UNFINISHED or last_word[:-1].lower() in _lexicon.LEADING_ABBREVIATIONS:
        return False
    if following.text.lstrip(_OPENERS)[:1].islower():
        return reach < min(width, _WIDEST_WRAP) / 2 and last_word[-1] not in ",;-—"
    if finished:
        indented = following.margin > line.margin and not BULLET.match(first.text)
        in_quotation = line.text.rfind("“") > line.text.rfind("”") and following.text[0] != "“"
        return not (full and (runs_on or in_quotation)) or indented
    if last_word[-1] in ",;":
        return not full and line is first and len(line.text) < _NARROWEST_WRAP  # "Dear Marta,"
    return not full
