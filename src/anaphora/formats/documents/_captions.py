"""WebVTT and SubRip captions.

Libraries for these give a cue's text and not its place in the file, which rewriting needs.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from anaphora.document import Block, Document, Mark, Markup
from anaphora.errors import InputError
from anaphora.formats.documents._html import entities
from anaphora.text import complete, merged

_TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,6})?"
_TIMING = re.compile(rf"\ufeff?[ \t]*({_TIME})[ \t]*-{{1,2}} ?>[ \t]*({_TIME})")
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_TAG = re.compile(r"<rt>[^<]{0,100}+|</?[a-zA-Z\d][^<>\r\n]{0,300}+>|\{\\[^{}]{0,100}+\}")
_VOICE = r"<v(?:\.[^\s>]{0,100}+)?[ \t]++(?P<name>[^<>\r\n]{0,100}[^<>\s])[ \t]*>"
# A voice, or the dash or chevrons with which a line shows that someone else speaks.
_CHANGE = re.compile(rf"{_VOICE}|(?<![^\r\n])(?:<i>)?(?:-(?![-\d])|>>+|(?:&gt;){{2,3}})[ \t]*+(?!<v)")
_LONGEST_PAUSE = 10.0
"""No sentence runs across a silence of more seconds."""


def from_captions(text: str, markup: Markup) -> Document:
    doc = Document(text, markup=markup)
    shown = ""
    for cue, lines in _cues(text):
        # Captions that roll show each line again above the next.
        said = [_TAG.sub("", line[1]).strip() for line in lines]
        is_repeat = markup == "vtt" and said[0] == shown and (len(said) > 1 or _is_instant(cue))
        shown = said[-1]
        last = doc.blocks[-1] if doc.blocks else None
        doc.blocks += _parts(text, cue, lines[0].end(1) if is_repeat else lines[0].start(), last)
    if not doc.blocks and text.strip() and not text.lstrip("\ufeff \r\n").startswith("WEBVTT"):
        raise InputError("found no cue: each needs a line of times, such as 00:00:01,000 --> 00:00:03,500")
    complete(doc)
    for before, block in pairwise(doc.blocks):
        if block.label and block.speaker == before.speaker:  # A name on every cue does not end the sentence.
            block.marks = merged([Mark(*block.label), *block.marks])
            block.label = block.name = None
    return doc


def _is_instant(cue: Block) -> bool:
    return (cue.end_time or 0) - (cue.time or 0) < 0.1


def _seconds(time: str) -> float:
    whole, _, fraction = re.sub(r",|(?<=:\d\d:\d\d):", ".", time).partition(".")
    seconds = sum(int(part) * 60**place for place, part in enumerate(reversed(whole.split(":"))))
    return float(f"{seconds}.{fraction}0")


def _cues(text: str) -> Iterator[tuple[Block, list[re.Match[str]]]]:
    """Each cue that says something, from its number or name to the end of its text, and the lines of that."""
    lines = list(_LINE.finditer(text))
    timings = [(number, match) for number, line in enumerate(lines) if (match := _TIMING.match(line[1]))]
    firsts = []
    for number, _ in timings:
        above = lines[number - 1][1].strip("\ufeff \t") if number else ""
        stands_apart = number < 2 or not lines[number - 2][1].strip()
        firsts.append(number - bool(above and (above.isdecimal() or stands_apart) and "->" not in above))
    for (number, timing), (first, end) in zip(timings, pairwise([*firsts, len(lines)]), strict=True):
        said = []
        for before, line in pairwise(lines[number:end]):
            if not before[1] and _NOT_A_CUE.match(line[1]):
                break
            if line[1].strip():
                said.append(line)
        if said:
            time, end_time = map(_seconds, timing.groups())
            yield Block(lines[first].start(), said[-1].end(1), "cue", time=time, end_time=end_time), said


def _parts(text: str, cue: Block, speech: int, last: Block | None) -> Iterator[Block]:
    """A cue as one block for each who speaks in it. Its words begin at `speech`."""
    changes = list(_CHANGE.finditer(text, speech, cue.end))
    opened = changes and not _TAG.sub("", text[speech : changes[0].start()]).strip()
    openings = changes if opened else [None, *changes]
    borders = pairwise([cue.start, *(change.start() for change in openings[1:] if change), cue.end])
    for change, (start, end) in zip(openings, borders, strict=True):
        block = Block(start, end, "cue", time=cue.time, end_time=cue.end_time)
        words = change.end() if change else speech
        marks = [Mark(start, words)]
        if change and change["name"]:
            block.speaker = " ".join(html.unescape(change["name"]).split())
            block.label, block.name = (start, words), change.span("name")
            marks = [Mark(start, change.start("name")), *entities(text, *block.name)]
            marks.append(Mark(change.end("name"), words, " "))
        elif last and not change:
            block.speaker = last.speaker
        if last and (block.label or not change):
            block.continues = (block.time or 0) - (last.end_time or 0) <= _LONGEST_PAUSE
        tags = (Mark(*match.span()) for match in _TAG.finditer(text, words, end))
        block.marks = merged([*marks, *tags, *entities(text, words, end)])
        yield block
        last = block
