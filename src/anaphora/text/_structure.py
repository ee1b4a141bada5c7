"""Find a document's blocks and who speaks in them."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from anaphora.document import Block, Document, Mark, Span
from anaphora.text import _lexicon
from anaphora.text._labels import Turn, turns
from anaphora.text._layout import FINISHED, plain_blocks
from anaphora.text._mail import find_writers
from anaphora.text._prose import View, numbered

_GUTENBERG = r"\*\*\*\s?{}\sOF\s(?:THE|THIS)\sPROJECT\sGUTENBERG\sE(?:BOOK|TEXT)[^*]{{0,300}}\*\*\*"
_BOOK_START = re.compile(_GUTENBERG.format("START"))
_BOOK_END = re.compile(_GUTENBERG.format("END"))
_OLD_BOOK_END = re.compile(r"^End of (?:the |this )?Project Gutenberg", re.MULTILINE)
_TITLE = re.compile(r"^Title: *(\S.*)", re.MULTILINE)
_FRONT_MATTER = re.compile(
    r"\A\ufeff?(---|\+\+\+)[ \t]*[\r\n]+(?=[\w#\"'-]+ ?[:= ])"
    r"(?s:.){0,20000}?[\r\n](?:\1|\.\.\.)[ \t]*(?![^\r\n])"
)
_TITLE_KEY = re.compile(r"""^title ?[:=] *["']?([^\s"'|>].*?)["']?[ \t\r]*$""", re.MULTILINE)
_LONGEST_TITLE = 6


def front_matter(text: str) -> tuple[int, str | None]:
    """Where the YAML or TOML at the top of a text ends, or 0, and the title that it gives."""
    match = _FRONT_MATTER.match(text)
    fields = match[0].replace("\r", "\n") if match else ""
    if not match or not re.search(r"^[\w-]+ ?[:=]", fields, re.MULTILINE):
        return 0, None
    title = _TITLE_KEY.search(fields)
    return match.end(), title[1] if title else None


def _book(text: str) -> Span:
    """The part of a text between Project Gutenberg's header and its licence."""
    if "PROJECT GUTENBERG E" not in text:
        return 0, len(text)
    opening, closing = _BOOK_START.search(text), _BOOK_END.search(text)
    start, end = opening.end() if opening else 0, closing.start() if closing else len(text)
    older = _OLD_BOOK_END.search(text, max(start, end - 500), end)
    return start, max(start, older.start() if older else end)


def find_blocks(doc: Document) -> None:
    """Give a plain text its blocks, with their speakers, and a title if it states one."""
    text = doc.text
    start, end = _book(text)
    stated = _TITLE.search(text, 0, start)
    start, title = (start, stated and stated[1].strip()) if start else front_matter(text[:end])
    blocks = [Block(0, start, "boilerplate")] if start else []
    done = start
    for turn in turns(text, start, end):
        blocks += plain_blocks(text, done, turn.start)
        blocks += turn_blocks(text, turn)
        done = turn.end
    blocks += plain_blocks(text, done, end)
    if end < len(text):
        blocks.append(Block(end, len(text), "boilerplate"))
    doc.blocks, doc.title = numbered(blocks), doc.title or title
    find_writers(doc)


def turn_blocks(text: str, turn: Turn) -> list[Block]:
    """The blocks of a turn in plain text. The first has its label."""
    blocks = plain_blocks(text, turn.speech, turn.end)
    if not blocks or blocks[0].kind in ("code", "cell"):
        blocks.insert(0, Block(turn.start, turn.speech))
    blocks[0].start, blocks[0].label, blocks[0].name = turn.start, (turn.start, turn.speech), turn.name
    for block in blocks:
        block.speaker = turn.speaker
    return blocks


def complete(doc: Document) -> Document:
    """Add what the words say to the blocks that a reader found: a licence, speakers, the writers of mail."""
    start, end = _book(doc.text)
    for block in doc.blocks:
        if block.start < start or block.end > end:
            block.kind = "boilerplate"
    if not any(block.speaker for block in doc.blocks):
        doc.blocks = list(_with_turns(doc))
    find_writers(doc)
    _part_cues(doc)
    numbered(doc.blocks)
    headings = (block for block in doc.blocks[:5] if block.kind == "heading" and block.level == 1)
    doc.title = doc.title or next((" ".join(doc.read(b.start, b.end).split()) for b in headings), None)
    return doc


def _part_cues(doc: Document) -> None:
    """Let no sentence run on from a cue that is a title or a sound, or into one that plainly begins anew."""
    cues = [(block, doc.read(block.start, block.end).split()) for block in doc.blocks if block.kind == "cue"]
    is_alone = True
    for (_, before), (block, words) in pairwise(cue for cue in cues if cue[1]):
        last, first = before[-1], words[0]
        is_open = last[-1].isalnum() and last.lower() not in _lexicon.UNFINISHED
        if first.istitle() and first != "I" and (is_open or last[-1] in ")]♪"):
            is_title = is_alone and len(before) <= _LONGEST_TITLE
            block.continues &= not is_title and first.lower() not in _lexicon.SENTENCE_OPENERS
        is_alone = not block.continues or bool(FINISHED.search(last))


def _with_turns(doc: Document) -> Iterator[Block]:
    """The blocks with their speakers, cut where a turn begins inside one."""
    spoken = [block for block in doc.blocks if block.kind in ("paragraph", "cue", "item")]
    view = View(doc.text, spoken, "\n\n")
    found = []
    for turn in turns(view.text, 0, len(view.text)):
        (start, speech), end = view.span(turn.start, turn.speech), view.span(turn.start, turn.end)[1]
        found.append(Turn(turn.speaker, start, view.span(*turn.name), speech, end))
    # In a manual such labels are terms: they are few, or head the items of a list.
    is_sparse = 8 * len(found) < sum(block.kind != "cue" for block in spoken)
    is_listed = all(block.kind == "item" for turn in found for block in doc.blocks_in(*turn.name))
    is_manual = is_sparse or (is_listed and any(block.kind == "heading" for block in doc.blocks))
    if is_manual and _lexicon.ROLES.isdisjoint(turn.speaker.lower() for turn in found):
        found = []
    starts = [turn.start for turn in found]
    for block in doc.blocks:
        first, last = bisect_right(starts, block.start - 1), bisect_right(starts, block.end - 1)
        opened = found[first:last]
        if opened and not doc.read(block.start, opened[0].start).strip():
            parts = _cut(block, starts[first + 1 : last])
        else:
            parts = _cut(block, starts[first:last])
            before = parts.pop(0)
            if first and before.start < found[first - 1].end:
                before.speaker = found[first - 1].speaker
            yield before
        for part, turn in zip(parts, opened, strict=True):
            part.speaker = turn.speaker
            if turn.speech <= part.end:
                part.label, part.name = (part.start, turn.speech), turn.name
            yield part


def _cut(block: Block, places: list[int]) -> list[Block]:
    if not places:
        return [block]
    return [
        replace(
            block,
            start=start,
            end=end,
            marks=tuple(
                Mark(max(m.start, start), min(m.end, end), m.text) for m in block.marks_in(start, end)
            ),
            code=tuple((max(a, start), min(b, end)) for a, b in block.code if a < end and b > start),
        )
        for start, end in pairwise([block.start, *places, block.end])
    ]
