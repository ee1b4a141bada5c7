"""HTML, as the standard library's parser reads it."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser

from anaphora.document import Block, Document, Mark
from anaphora.text import complete, merged


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


CODE_TAGS = _tags("code kbd samp tt var")
_HEADINGS = _tags("h1 h2 h3 h4 h5 h6")
_UNREAD = _tags("script style title template noscript svg math textarea select iframe object rt button")
_VOID = _tags("area base br col embed hr img input link meta param source track wbr")
_BLOCKS = _HEADINGS | _tags(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption
    figure footer form header hr html legend li main menu nav ol p pre section summary table td th tr ul"""
)
# An element that the next of its like closes, with the elements that shield it.
_IMPLIED = {
    "li": (("li",), ("ul", "ol")),
    "td": (("td", "th"), ("table",)),
    "th": (("td", "th"), ("table",)),
    "tr": (("tr",), ("table",)),
    "tbody": (("thead",), ("table",)),
}
_DEEPEST = 200
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z][a-zA-Z\d]{1,30});?")
_NOTE_NUMBER = re.compile(r"[\[\]\d,*†\s]{1,12}")
_HIDDEN = re.compile(r"display\s*:\s*none")


def entities(text: str, start: int, end: int) -> Iterator[Mark]:
    """The character references in a stretch of text."""
    for match in _ENTITY.finditer(text, start, end):
        if (read := html.unescape(match[0])) != match[0]:
            yield Mark(*match.span(), read.replace("\xad", ""))


def from_html(text: str) -> Document:
    return complete(html_blocks(text, 0, len(text)))


def html_blocks(text: str, start: int, end: int) -> Document:
    """A document with the blocks and the title of the HTML between two offsets."""
    reader = _Reader(text, start, end)
    # The last tag brings out the text before it. `close` would take quadratic time over what never closes.
    reader.feed(text[start:end] + "<hr>")
    reader.finish()
    return Document(text, blocks=reader.blocks, markup="html", title=reader.title)


@dataclass(slots=True)
class _Table:
    number: int
    """Its offset, until the tables are counted."""
    row: int = -1
    column: int = -1
    width: int = 1
    is_layout: bool = False


class _Reader(HTMLParser):
    """Gathers the stretches of text in each block. All that lies between them is its marks."""

    def __init__(self, text: str, start: int, end: int) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self.title: str | None = None
        self._text, self._end = text, end
        self._lines = [start, *(match.end() for match in re.compile("\n").finditer(text, start, end))]
        self._open: list[tuple[str, str]] = []
        """The open elements, each with what it does: its tag, or `unread`, `code` or `nav`."""
        self._inside: Counter[str] = Counter()
        self._tables: list[_Table] = []
        self._data: int | None = None
        self._opened = start
        self._block: Block | None = None
        self._marks: list[Mark] = []
        self._code: list[Mark] = []
        self._breaks = 0

    def _place(self) -> int:
        """Where the parser is. The text that it last reported ends here."""
        line, column = self.getpos()
        place = min(self._lines[line - 1] + column, self._end)
        if self._data is not None:
            self._add_text(self._data, place)
            self._data = None
        return place

    def handle_data(self, data: str) -> None:
        if self._data is None:
            self._data = self._place()

    def handle_comment(self, data: str) -> None:
        self._place()

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Read Word's `<![if ...]>` and the like as browsers do. Older Pythons raise an error on some."""
        return self.parse_bogus_comment(i)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        place = self._place()
        if tag == "br" and not self._inside["unread"]:
            self._line_break(place)
        if tag in _IMPLIED:
            self._close(*_IMPLIED[tag])
        if tag in _BLOCKS:
            self._close(("p",), ("td", "th", "object", "button", "template", "noscript", "svg"))
            self._end_block(place)
        if tag in _VOID or len(self._open) > _DEEPEST:
            return
        values = dict(attrs)
        is_pointer = (
            values.get("role") in ("doc-noteref", "doc-backlink") or values.get("epub:type") == "noteref"
        )
        if tag in _UNREAD or is_pointer or "hidden" in values or _HIDDEN.search(values.get("style") or ""):
            effect = "title" if tag == "title" and not self._inside["unread"] else "unread"
        elif tag in ("nav", "footer") or values.get("role") in ("navigation", "contentinfo"):
            effect = "nav"
        else:
            effect = "code" if tag in CODE_TAGS else tag
        self._open.append((tag, effect))
        self._inside[effect] += 1
        if tag == "table":
            self._tables.append(_Table(place, is_layout=values.get("role") == "presentation"))
        elif self._tables and tag == "tr":
            table = self._tables[-1]
            table.row, table.column, table.width = table.row + 1, -1, 1
        elif self._tables and tag in ("td", "th"):
            table, width = self._tables[-1], values.get("colspan") or ""
            table.column += table.width
            table.width = int(width) if width.isdecimal() and len(width) < 4 else 1

    def handle_endtag(self, tag: str) -> None:
        place = self._place()
        if tag in _BLOCKS:
            self._end_block(min(self._text.find(">", place) + 1 or place, self._end), is_closed=True)
        self._close((tag,), ())

    def _close(self, tags: tuple[str, ...], shields: tuple[str, ...]) -> None:
        """Close the innermost open element of these kinds, and all in it."""
        for depth in reversed(range(len(self._open))):
            if self._open[depth][0] in shields:
                return
            if self._open[depth][0] in tags:
                for tag, effect in self._open[depth:]:
                    self._inside[effect] -= 1
                    if tag == "table":
                        self._tables.pop()
                del self._open[depth:]
                return

    def _line_break(self, place: int) -> None:
        """One `<br>` is read as a line break, and two end the paragraph."""
        self._breaks += 1
        if self._breaks > 1 and not self._inside["pre"]:
            self._end_block(place)
        elif self._block:
            end = place + len(self.get_starttag_text() or "")
            self._marks += [Mark(self._block.end, place), Mark(place, end, "\n")]
            self._block.end = end

    def _add_text(self, start: int, end: int) -> None:
        written, inside = self._text[start:end], self._inside
        if inside["title"]:
            self.title = self.title or " ".join(html.unescape(written).split()) or None
        if inside["unread"] or inside["title"] or (inside["sup"] and _NOTE_NUMBER.fullmatch(written)):
            return
        if written.replace("&nbsp;", "").strip("\ufeff \t\r\n\xa0"):
            self._breaks = 0
            self._block = self._block or self._new_block()
        if self._block:
            self._marks += [Mark(self._block.end, start), *entities(self._text, start, end)]
            self._block.end = end
            if inside["code"] and not inside["pre"]:
                self._code.append(Mark(start, end))

    def _new_block(self) -> Block:
        inside = self._inside
        block = Block(self._opened, self._opened, quoted=inside["blockquote"])
        if inside["pre"] or inside["nav"]:
            block.kind = "code" if inside["pre"] else "boilerplate"
        elif level := next((int(tag[1]) for tag in sorted(_HEADINGS) if inside[tag]), 0):
            block.kind, block.level = "heading", level
        elif self._tables and inside["td"] + inside["th"] and not self._tables[-1].is_layout:
            table = self._tables[-1]
            block.kind, block.row, block.column = "cell", max(table.row, 0), max(table.column, 0)
            block.is_header = bool(inside["thead"] or (inside["th"] and table.row < 1))
            block.table = table.number
        elif inside["li"]:
            block.kind, block.level = "item", inside["li"]
        return block

    def _end_block(self, place: int, *, is_closed: bool = False) -> None:
        """End the block before the tag at `place`, or with its own closing tag, which ends there."""
        if block := self._block:
            if is_closed:
                self._marks.append(Mark(block.end, place))
                block.end = place
            block.marks = merged(self._marks)
            block.code = tuple((span.start, span.end) for span in merged(self._code))
            self.blocks.append(block)
        self._opened, self._block, self._marks, self._code = place, None, [], []

    def finish(self) -> None:
        self._end_block(self._place())
