"""Writing a name in a document's own markup, so that it is read as the text that it is."""

from __future__ import annotations

import html
import re
from dataclasses import replace

from anaphora.document import Document, Markup
from anaphora.rewriting._edits import Edit

_CODE = re.compile(r"`([^`|]+)`")
_MARKDOWN = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_OPENS_BLOCK = re.compile(r"^(?:\d+(?=[.)] )|(?=[#>+-]))")
_LINE_SO_FAR = re.compile(r"(?:\A|\n)[\s>*+\-\d.)]*\Z")


def escaped(edit: Edit, doc: Document) -> Edit:
    """The edit with its name fit for the place where it goes. Backticks in a name hold code."""
    if doc.markup is None or edit.kind == "grammar":
        return edit
    if edit.kind == "annotation":
        note = f"[{_escape(edit.new[len(edit.old) + len(' [') : -1], doc.markup)}]"
        if doc.markup == "markdown" and _would_link(note, doc.text, edit.end):
            note = f"\\{note[:-1]}\\]"
        return replace(edit, new=f"{edit.old} {note}")
    new = _escape(edit.new, doc.markup)
    if doc.markup == "markdown" and _LINE_SO_FAR.search(doc.text[max(edit.start - 40, 0) : edit.start]):
        new = _OPENS_BLOCK.sub(r"\g<0>\\", new)
    return replace(edit, new=new)


def _would_link(note: str, text: str, end: int) -> bool:
    """Whether Markdown would take a note in brackets for a link, by what follows it or by a definition."""
    return text.startswith(("(", "["), end) or f"\n{note}:" in text


def _escape(name: str, markup: Markup) -> str:
    parts = _CODE.split(name)
    return "".join(_code(part, markup) if n % 2 else _text(part, markup) for n, part in enumerate(parts))


def _code(code: str, markup: Markup) -> str:
    if markup == "markdown":
        return f"`{code}`"
    return f"<code>{_text(code, markup)}</code>" if markup == "html" else _text(code, markup)


def _text(text: str, markup: Markup) -> str:
    if markup == "markdown":
        return _MARKDOWN.sub(r"\\\g<0>", text)
    if markup == "srt":  # It has tags and no escapes, so look-alikes stand in for their brackets.
        return text.translate(str.maketrans("<>{}", "‹›()"))
    return html.escape(text, quote=False)
