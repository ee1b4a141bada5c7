"""The marks inside the blocks of plain text: those that people type as in Markdown, and broken words."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from functools import cached_property

from anaphora.document import Block, Mark, Span
from anaphora.text import _lexicon
from anaphora.text._words import ADDRESS_PATTERN

_INLINE_TAGS = "a|abbr|b|big|cite|del|em|font|i|ins|kbd|mark|s|small|span|strong|sub|sup|tt|u"
_PARTING_TAGS = "blockquote|body|br|div|h[1-6]|head|hr|html|img|li|ol|p|table|td|th|title|tr|ul"
_ATTRIBUTES = r"(?:\s[\w-]{1,40}=[^<>]{0,1000})?\s?/?>"
_MAY_HAVE_MARKS = re.compile(r"[`*_<&\]]")
# In ``old-fashioned quotes'' and `these', the backtick opens a quotation and no code.
_INLINE = re.compile(
    rf"""
    (?<![`\w])(?P<ticks>`{{1,3}})(?!`)(?P<code>(?:(?!'')[^`\n]){{1,500}}+)(?<!\ )(?P=ticks)(?![`\w])
    | <(?P<element>code|pre|script|style){_ATTRIBUTES}
      (?P<held>(?:(?!<(?P=element)).){{0,2000}}?)</(?P=element)>
    | (?P<tag></?(?:{_INLINE_TAGS}|(?P<parts>{_PARTING_TAGS})){_ATTRIBUTES})
    | (?P<placeholder></?[a-z][\w-]{{0,20}}{_ATTRIBUTES})
    | (?P<entity>&(?:[a-zA-Z]{{2,8}}|\#\d{{1,6}}|\#x[\da-fA-F]{{1,5}});)
    | !?\[(?P<link>[^\[\]]{{0,500}}+)\]\([^\s()"“]{{1,2000}}+(?:\ "[^"\n]{{0,200}}")?\)
    | (?<![\w*/\\])(?P<stress>\*{{1,3}}+|_{{1,3}}+)(?![\s\])…])
      (?P<stressed>[^*_]{{1,500}}+)(?<![\s\[(])(?P=stress)(?![\w*])
    """,
    re.VERBOSE | re.DOTALL,
)
_BREAK = re.compile(r"[-‐\xad](?<=[^\W\d_]{2}.)[ \t]{0,9}\r?\n[ \t]{0,40}(?=[a-z])")
_HANGING = ("and", "or", "to")
"""What follows the hyphen in *short- and long-term*."""
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_LETTERS = re.compile(r"[^\W\d_]{1,40}")


def mark_inline(text: str, blocks: list[Block]) -> None:
    """Add the inline marks and code of blocks that have only the marks of their layout."""
    if not blocks:
        return
    breaks = LineBreaks(text, blocks[0].start, blocks[-1].end)
    for block in blocks:
        if not block.is_prose:
            continue
        found = list(breaks.marks(block.start, block.end))
        if _MAY_HAVE_MARKS.search(text, block.start, block.end):
            code: list[Span] = []
            found += _marks(text, block.start, block.end, code)
            block.code = tuple(code)
        if found:
            block.marks = merged([*block.marks, *found])


def merged(marks: list[Mark]) -> tuple[Mark, ...]:
    """Marks in order, with those that overlap made one."""
    kept: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: mark.start):
        if kept and (
            mark.start < kept[-1].end or (mark.start == kept[-1].end and not mark.text + kept[-1].text)
        ):
            kept[-1] = Mark(kept[-1].start, max(mark.end, kept[-1].end), kept[-1].text)
        elif mark.start < mark.end:
            kept.append(mark)
    return tuple(kept)


def _marks(text: str, start: int, end: int, code: list[Span]) -> Iterator[Mark]:
    for match in _INLINE.finditer(text, start, end):
        kind = match.lastgroup or ""
        if kind == "placeholder":
            code.append(match.span())
        elif kind == "tag" or match["element"] in ("script", "style"):
            yield Mark(*match.span(), "\n" if match["parts"] or match["element"] else "")
        elif kind == "entity":
            if (read := html.unescape(match[0])) != match[0]:
                yield Mark(*match.span(), read)
        elif kind != "stressed" or not ADDRESS_PATTERN.match(text, match.start(kind), end):
            first, last = match.span(kind)
            yield from (Mark(match.start(), first), Mark(last, match.end()))
            if kind in ("code", "held"):
                code.append(match.span())
            else:
                yield from _marks(text, first, last, code)


class LineBreaks:
    """Tells a word broken at a line's end from a compound, by how the passage spells it elsewhere."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self._text, self._start, self._end = text, start, end

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        passage = self._text[self._start : self._end].lower()
        whole = re.sub(r"(?<![^\W\d_])[^\W\d_]++[-‐\xad]\s+[^\W\d_]+", " ", passage)
        return frozenset(_WORD.findall(whole))

    def marks(self, start: int, end: int) -> Iterator[Mark]:
        """What to pass over to make each such word whole: the line break, and a hyphen not its own."""
        for match in _BREAK.finditer(self._text, start, end):
            first = max(start, match.start() - 40)
            line = self.mend(
                self._text[first : match.start() + 1], self._text[match.end() : min(match.end() + 40, end)]
            )
            if line is not None:
                yield Mark(first + len(line), match.end())

    def mend(self, line: str, following: str) -> str | None:
        """A line as it is joined to the next without a space, if it ends inside a word."""
        before, after = _LETTERS.findall(line[-40:]), _LETTERS.match(following)
        if line[-1] not in "-‐\xad" or not line[-2:-1].isalnum() or (after and after[0] in _HANGING):
            return None
        if not before or not after or not line[-2].isalpha() or after[0].istitle():
            return line
        return (
            line
            if line[-1] != "\xad" and self._is_compound(before[-1].lower(), after[0].lower())
            else line[:-1]
        )

    def _is_compound(self, first: str, second: str) -> bool:
        known = self._vocabulary
        if first + second in known or f"{first}-{second}" in known:
            return first + second not in known
        return first in _lexicon.COMPOUND_STARTS or (len(first) > 2 and {first, second} <= known)
