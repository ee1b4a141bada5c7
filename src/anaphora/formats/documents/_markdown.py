"""Markdown: CommonMark with tables, struck text and front matter.

markdown-it gives the lines of each block and the tokens inside it, but no offsets. Those come from walking
the tokens along the source.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from anaphora.document import Block, Document, Mark, Span
from anaphora.formats.documents._html import CODE_TAGS, html_blocks
from anaphora.text import complete, front_matter, merged, row_cells

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_CONTAINERS = re.compile(r"[\s>]*")
_QUOTING = re.compile(r"^(?:[ \t]{0,9}>)+", re.MULTILINE)
_MAY_HAVE_MARKS = re.compile(r"[`*_<&\[\\~]")
_TAG = re.compile(r"<(/?)(\w+)")
# What site generators and other dialects add: templates, formulas, footnotes, tasks, alerts and attributes.
_EXTENSION = re.compile(
    r"""(?=[{<$\[:])(?:(?P<kept>\{\{[^{}]{1,500}+\}\}|\$\$[^$]{1,2000}+\$\$)
    |\{%[^%]{1,500}+%\}|<%[^%]{1,500}+%>|\[\^[\w-]{1,40}\]:?|\[[ xX]\](?=\ )|\[![A-Z]{3,9}\]
    |\{:?\ ?[#.][a-zA-Z][^{}\n]{1,200}+\}|(?<!\S):::.*)""",
    re.VERBOSE,
)


@cache
def _parser() -> MarkdownIt:
    """A parser that leaves inline content for later, and notes where the constructs with a tail end."""
    from markdown_it import MarkdownIt, rules_inline

    def noting_end(rule: Callable[[StateInline, bool], bool]) -> Callable[[StateInline, bool], bool]:
        def noted(state: StateInline, silent: bool) -> bool:
            count = len(state.tokens)
            found = rule(state, silent)
            if found and len(state.tokens) > count:
                state.tokens[-1].meta["end"] = state.pos
            return found

        return noted

    parser = MarkdownIt("commonmark", {"maxNesting": 60}).enable(["table", "strikethrough"])
    parser.disable(["inline", "text_join"])
    for name in "link", "image", "autolink", "backticks":
        parser.inline.ruler.at(name, noting_end(getattr(rules_inline, name.removesuffix("s"))))
    return parser


def from_markdown(text: str) -> Document:
    start, title = front_matter(text)
    blocks = [Block(0, start, "boilerplate")] if start else []
    blocks += _Reader(text, start or text.startswith("\ufeff")).blocks()
    return complete(Document(text, blocks=blocks, markup="markdown", title=title))


class _Reader:
    def __init__(self, text: str, start: int) -> None:
        self._text = text
        self._lines = [match.span(1) for match in _LINE.finditer(text, start)]
        self._references: dict[str, Any] = {}
        self._tokens = _parser().parse(text[start:], self._references)

    def blocks(self) -> Iterator[Block]:
        quoted = depth = row = table = 0
        for number, token in enumerate(self._tokens):
            kind = token.type
            quoted += token.nesting * kind.startswith("blockquote")
            depth += token.nesting * kind.startswith("list_item")
            if token.map is None:
                continue
            lines = self._lines[slice(*token.map)]
            found: list[Block] = []
            if kind in ("fence", "code_block"):
                found = [Block(lines[0][0], lines[-1][1], "code")]
            elif kind == "html_block":
                found = list(self._html(lines[0][0], lines[-1][1], quoted))
            elif kind == "heading_open":
                found = [self._prose(lines, self._tokens[number + 1].content, "heading", int(token.tag[1]))]
            elif kind == "paragraph_open":
                content = self._tokens[number + 1].content
                found = [self._prose(lines, content, "item" if depth else "paragraph", depth)]
            elif kind == "tr_open":
                found = list(self._cells(lines[0], table, row))
                row += 1
            elif kind == "table_open":
                table, row = lines[0][0], 0
            for block in found:
                block.quoted += quoted
                yield block

    def _prose(self, lines: list[Span], content: str, kind: Any, level: int) -> Block:
        """A paragraph or heading. What its lines have besides `content` is the marks of its containers."""
        text, block = self._text, Block(lines[0][0], lines[-1][1], kind, level=level)
        marks, source, done = [], [], block.start
        for (start, end), line in zip(lines, content.split("\n"), strict=False):
            line = line.strip()
            first = max(start, start + text[start:end].replace("\0", "\ufffd").rfind(line))
            between = text[done:first]
            if done == block.start or between.strip():
                marks.append(Mark(max(start, done), first))
            source += [re.sub(r"[^\n]", " ", between), text[first : first + len(line)]]
            done = first + len(line)
        self._add_inline(block, "".join(source), [*marks, Mark(done, block.end)])
        return block

    def _html(self, start: int, end: int, quoted: int) -> Iterator[Block]:
        for block in html_blocks(self._text, start, end).blocks:
            prefixes = _QUOTING.finditer(self._text, block.start, block.end) if quoted else ()
            block.marks = merged([*block.marks, *(Mark(*match.span()) for match in prefixes)])
            yield block

    def _cells(self, line: Span, table: int, row: int) -> Iterator[Block]:
        written = self._text[slice(*line)].rstrip()
        margin = len(written) - len(_CONTAINERS.sub("", written, 1))
        for column, cell in enumerate(row_cells(written[margin:], line[0] + margin)):
            cell.table, cell.row, cell.column, cell.is_header = table, row, column, row == 0
            self._add_inline(cell, self._text[cell.start : cell.end], list(cell.marks))
            yield cell

    def _add_inline(self, block: Block, source: str, marks: list[Mark]) -> None:
        """Set a block's marks and code. `source` is its text with the marks of its containers blanked."""
        inline = _Inline(source)
        if _MAY_HAVE_MARKS.search(source):
            parser = _parser()
            inline.walk(parser.inline.parse(source, parser, self._references, []))
        for match in _EXTENSION.finditer(source):
            inline.code.append(Mark(*match.span()))
            if not match["kept"] or match[0] == source.strip():
                inline.marks.append(Mark(*match.span()))
        at = block.start
        block.marks = merged([*marks, *(Mark(at + m.start, at + m.end, m.text) for m in inline.marks)])
        block.code = tuple((at + span.start, at + span.end) for span in merged(inline.code))


class _Inline:
    """The marks and the code of one block, in offsets of its own."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._at = 0
        self.marks: list[Mark] = []
        self.code: list[Mark] = []

    def _pass(self, end: int, read: str = "") -> None:
        self.marks.append(Mark(self._at, end, read))
        self._at = end

    def walk(self, tokens: list[Token]) -> None:
        source, link = self._source, 0
        elements: dict[str, int] = {}
        for token in tokens:
            kind, start = token.type, self._at
            if kind == "text":
                found = source.find(token.content, start, start + len(token.content) + 200)
                self._at = max(found, start) + len(token.content)
            elif kind.endswith("break"):
                end = source.find("\n", start)
                self.marks.append(Mark(start, start + source.startswith("\\", start)))
                self._at = self._past_space(max(end, start))
            elif kind == "text_special":
                self._pass(start + len(token.markup), token.content)
            elif kind == "code_inline":
                self._pass(start + len(token.markup))
                self._at = token.meta["end"] - len(token.markup)
                self._pass(token.meta["end"])
                self.code.append(Mark(start, self._at))
            elif kind == "link_open":
                link = start
                self._pass(start + 1)
            elif kind in ("link_close", "image"):
                end = token.meta["end"]
                self._at = end - 1 if token.markup == "autolink" else start
                # In `[label]` and `<address>` the words are also the target.
                if kind == "link_close" and source[self._at : end] in ("]", "][]", ">"):
                    self.code.append(Mark(link, end))
                self._pass(end)
            elif kind == "html_inline":
                self._tag(token.content, elements)
            else:
                self._pass(start + len(token.markup))

    def _past_space(self, place: int) -> int:
        while self._source[place : place + 1] in (" ", "\t", "\n"):
            place += 1
        return place

    def _tag(self, tag: str, elements: dict[str, int]) -> None:
        start = self._at
        closes, name = match.groups() if (match := _TAG.match(tag.lower())) else ("", "")
        self._pass(start + len(tag), "\n" if name in ("br", "p", "li") else "")
        if not closes:
            elements[name] = start
        elif name in elements and name in CODE_TAGS:
            self.code.append(Mark(elements.pop(name), self._at))
        elif name in elements and name in ("script", "style"):
            self.marks.append(Mark(elements.pop(name), self._at))
