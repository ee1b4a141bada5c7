"""Who wrote each block of a mail, and to whom: by its header and the lines that introduce replies."""

from __future__ import annotations

import re
from itertools import groupby
from typing import NamedTuple

from anaphora.document import Block, Document, Mark, Span
from anaphora.text._inline import merged
from anaphora.text._prose import View

_FIELD = re.compile(r"\s*(from|to|cc|bcc|date|sent|subject|reply-to|importance|attachments):[ \t]*", re.I)
_REPLY = re.compile(r"(?:(?:re|fwd?): *){1,9}", re.IGNORECASE)
_SURNAME_FIRST = re.compile(r"\A((?:[a-z]+ )*\S+), (.+)")
_PERSON = re.compile(
    r"""\s*(?:"(?P<quoted>[^"\n]{1,80})"|<?(?P<address>[^\s<>@,;]{1,64}@[\w.-]{1,80})>?
    |(?P<bare>[^\s<>\[(;@][^<>\[(;@\n]{0,79}?)(?=\s*(?:[<\[(;]|$)))""",
    re.VERBOSE,
)
_WROTE = re.compile(
    r"""\s*(?:On\s.{0,60}(?:\d(?:\s?[AaPp]\.?[Mm]\b\.?)?(?:\s\(?[A-Z]{3,4}\b\)?)?,?|day,)\s+(?=\D))?
    (?P<who>[^:]{1,160}?)\s+(?:wrote|writes)(?:\son\s.{1,60})?:\s*""",
    re.VERBOSE | re.DOTALL,
)
_DIVIDER = re.compile(
    r"[>\s]*+-+ ?(?:original|forwarded) message ?-+|begin forwarded message:", re.IGNORECASE
)
_LONGEST_LINE = 300


class _Voice(NamedTuple):
    speaker: str | None = None
    addressee: str | None = None


def find_writers(doc: Document) -> None:
    """Set the speakers and addressees of a document's blocks, if it has a mail's header or a quoted reply."""
    if not any(sign in doc.text for sign in ("From:", "FROM:", "wrote:", "writes:", " wrote on ")):
        return
    blocks = doc.blocks
    voices: dict[int, _Voice] = {}
    done = 0
    for is_field, group in groupby(blocks, lambda block: bool(_field(doc, block))):
        run = list(group)
        done += len(run)
        if is_field and (voice := _header(doc, run)):
            voices = {depth: old for depth, old in voices.items() if depth < run[0].quoted}
            voices[run[0].quoted] = voice
            continue
        for number, block in enumerate(run, done - len(run) + 1):
            following = blocks[number].quoted if number < len(blocks) else 0
            here = voices.get(block.quoted, _Voice())
            if _DIVIDER.fullmatch(doc.text, block.start, block.end):
                block.kind = "boilerplate"
            elif following > block.quoted and (writer := _introduces(doc, block)):
                voices[following] = _Voice(writer, here.speaker)
                block.speaker, block.addressee = voices[following]
            elif "@" in doc.text[block.start : block.end] and (writer := _introduces(doc, block)):
                block.speaker, block.addressee = voices[block.quoted] = _Voice(writer, here.speaker)
            elif voices and not block.speaker:
                if block.quoted not in voices:  # Quoted without a word of who wrote it: the one replied to.
                    here = _Voice(*reversed(voices.get(block.quoted - 1, here)))
                block.speaker, block.addressee = here


def _field(doc: Document, block: Block) -> re.Match[str] | None:
    return _FIELD.match(doc.read(block.start, min(block.end, block.start + _LONGEST_LINE)))


def _header(doc: Document, run: list[Block]) -> _Voice | None:
    """Make the fields of a header of some blocks, if they are one. The names of its people are labels."""
    fields = {match[1].lower(): block for block in run if (match := _field(doc, block))}
    if "from" not in fields or not fields.keys() & {"subject", "sent", "cc"}:
        addresses = "@" in doc.text[run[0].start : run[-1].end]
        if not ({"from", "to"} <= fields.keys() and addresses):
            return None
    people = {key: _person(doc, fields[key]) for key in ("from", "to") if key in fields}
    if not people["from"]:
        return None
    several = "to" in fields and _is_several(doc.read(fields["to"].start, fields["to"].end))
    recipient = None if several else people.get("to")
    voice = _Voice(people["from"][0], recipient[0] if recipient else None)
    for block in run:
        block.kind, block.label, block.name = "field", None, None
        block.speaker, block.addressee = voice
    _label(fields["from"], people["from"][1])
    if recipient:
        fields["to"].speaker, fields["to"].addressee = voice.addressee, voice.speaker
        _label(fields["to"], recipient[1])
    for key, block in fields.items():
        view = View(doc.text, [block])
        if not block.label and (match := _FIELD.match(view.text)):
            prefixes = _REPLY.match(view.text, match.end()) or match
            value = view.span(prefixes.end(), prefixes.end())[0]
            is_read = key in ("subject", "to", "cc")
            block.marks = merged([*block.marks, Mark(block.start, value if is_read else block.end)])
            if key == "subject" and not doc.title and not block.quoted:
                doc.title = " ".join(view.text[match.end() :].split()) or None
    return voice


def _is_several(value: str) -> bool:
    bare = re.sub(r'"[^"]*"', "", value).strip().rstrip(";")
    return bare.count("@") > 1 or ";" in bare or ("," in bare and len(bare.partition("<")[0].split()) > 4)


def _person(doc: Document, block: Block) -> tuple[str, Span] | None:
    view = View(doc.text, [block])
    field = _FIELD.match(view.text)
    return _named(view, field.end(), len(view.text.rstrip())) if field else None


def _named(view: View, start: int, end: int) -> tuple[str, Span] | None:
    """The name at the start of `Ana Oke <ana@example.org>`, or else the address, and where it is."""
    match = _PERSON.match(view.text, start, end)
    if not match or not match.lastgroup:
        return None
    name = _SURNAME_FIRST.sub(r"\2 \1", match[match.lastgroup].strip("'"))
    return " ".join(name.split()), view.span(*match.span(match.lastgroup))


def _introduces(doc: Document, block: Block) -> str | None:
    """The writer named by a block such as *On Monday, Ana wrote:*, which becomes that person's label."""
    if not block.is_prose or block.end - block.start > 4 * _LONGEST_LINE:
        return None
    view = View(doc.text, [block])
    match = _WROTE.fullmatch(view.text) if view.text.rstrip().endswith(":") else None
    person = match and _named(view, *match.span("who"))
    if not match or not person:
        return None
    is_dated = view.text[: match.start("who")].strip()
    if not is_dated and "@" not in match["who"] and not (person[0].istitle() and len(person[0].split()) < 5):
        return None
    block.kind = "field"
    _label(block, person[1])
    return person[0]


def _label(block: Block, name: Span) -> None:
    block.label, block.name = (block.start, block.end), name
