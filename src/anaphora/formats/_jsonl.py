"""JSON and JSON Lines: anaphora's results, and the user's own records with a text or a chat's messages."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, pairwise
from typing import Any

from anaphora._serial import set_id, to_dict
from anaphora.document import Document, check_size
from anaphora.errors import InputError
from anaphora.formats import _edited as edited
from anaphora.formats._output import Output
from anaphora.formats._source import Line, Source
from anaphora.text import from_messages

CHATS = ("messages", "conversations", "conversation", "input")
"""The fields that may hold a chat, in a record without a text."""

# NaN is not JSON, but pandas and Python write it for a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)
_OURS_ALONE = {"words", "given_mentions", "edits", "meta"}
_AT_ONCE = dict.fromkeys(("words", "sentences", "blocks", "quotations", "non_referring"), 5000) | {
    "chains": 20
}
_SPACE = re.compile(r"\s*")
_COMMA = re.compile(r"\s*(,?)\s*")
# Characters that JSON allows in a string, but that break lines, steer terminals or have no UTF-8 form.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def _parse(text: str, position: int, first_line: int) -> tuple[Any, int]:
    """The value that starts at `position`, and where it ends."""
    try:
        return _DECODER.raw_decode(text, position)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        raise InputError(cause, line=first_line + error.lineno - 1) from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply or has an enormous number", line=first_line) from None


def _values(text: str, line: int) -> Iterator[tuple[int, Any]]:
    """Each value in a text with its line; for a list, each item."""
    position = counted = len(text) - len(text.lstrip())
    first_line, in_list = line, text.startswith("[", position)
    line += text.count("\n", 0, position)
    position += in_list
    while True:
        position = _SPACE.match(text, position).end()  # type: ignore[union-attr]
        line += text.count("\n", counted, position)
        counted = position
        if in_list and text.startswith("]", position):
            in_list, position = False, position + 1
        elif position == len(text):
            if in_list:
                raise InputError("not valid JSON: the list is never closed", line=line)
            return
        else:
            value, position = _parse(text, position, first_line)
            yield line, value
            position = _COMMA.match(text, position).end()  # type: ignore[union-attr]


def _is_record(line: str) -> bool:
    with suppress(ValueError, RecursionError):
        return line.startswith("{") and line.endswith("}") and isinstance(json.loads(line), dict)
    return False


def _spans_lines(source: Source) -> bool:
    """Whether a file is one JSON text over many lines, and not a record a line, the first perhaps damaged."""
    head = islice(source.head(), 30)
    first = next(head, "")
    # No second line is waited for after a whole record, so that a pipe keeps flowing.
    if not first.startswith(("{", "[")) or (first.startswith("{") and first.endswith("}")):
        return False
    rest = list(islice(head, 1))
    if not rest:
        return first.startswith("[")
    # Inside a larger text, a record would be followed by a comma or a bracket.
    pairs = pairwise(chain(rest, head, [""]))
    return not any(_is_record(line) and not after.startswith((",", "]", "}")) for line, after in pairs)


def values(source: Source) -> list[Any]:
    """The values in a small file: the items of a list, or one after another."""
    text, found = source.text(), []
    if not text.strip():
        raise InputError("the file is empty", source.name)
    with source.record(None):
        found = [value for _, value in _values(text, 1)]
    return found


def records(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    """The objects in a file with their lines: one a line, in a list, or one after another."""
    is_whole = _spans_lines(source)
    chunks: Iterator[Line] = iter([(1, source.text())]) if is_whole else source.lines(are_records=True)
    for number, text in chunks:
        with source.record(number):
            found = _values(text, number)
            if not is_whole:  # A damaged line gives no record, and a list on one is no batch.
                found = iter([(number, [])] if text.lstrip().startswith("[") else list(found))
            for line, value in found:
                if isinstance(value, dict):
                    yield line, value
                else:
                    cause = 'a record is a JSON object, such as {"id": "a", "text": "..."}'
                    source.options.report(InputError(cause, source.name, line))


def read(source: Source) -> Iterator[Document]:
    is_list = next(source.head(), "").startswith("[")
    found: Iterable[tuple[int, dict[str, Any]]] = records(source)
    if is_list and not source.options.text_column:
        found = list(found)
        if found and all("role" in record and "text" not in record for _, record in found):
            found = [(found[0][0], {"id": source.label, "messages": [record for _, record in found]})]
    for count, (number, record) in enumerate(found, 1):
        with source.record(number):
            yield _result(record, source.options.text_column) or _text_record(record, source, count)


def _is_result(record: dict[str, Any]) -> bool:
    """Whether a record is ours. The user's own may have a `chains` or a `format` too."""
    chains, version = record.get("chains"), record.get("format")
    if not isinstance(chains, list):
        return type(version) is int and version == 1 and not _OURS_ALONE.isdisjoint(record)
    if type(version) is int:
        return all(isinstance(each, dict) for each in chains)
    mentions = chains[0].get("mentions") if chains and isinstance(chains[0], dict) else None
    return isinstance(mentions, list) and any(isinstance(each, dict) and "start" in each for each in mentions)


def _result(record: dict[str, Any], text_column: str | None) -> Document | None:
    if text_column not in (None, "text") or not _is_result(record):
        return None
    try:
        return edited.stored(record)
    except InputError:
        if text_column:
            return None
        raise


def _field(record: dict[str, Any], name: str) -> str | None:
    if name in record:
        return name
    return next((key for key in record if key.strip().casefold() == name.casefold()), None)


def _text_record(record: dict[str, Any], source: Source, count: int) -> Document:
    wanted = source.options.text_column or "text"
    text_key, id_key = _field(record, wanted), _field(record, source.options.id_column or "id")
    if not source.options.text_column and (text_key is None or record[text_key] is None):
        chats = (key for name in CHATS if (key := _field(record, name)))
        if chat := next(
            (key for key in chats if isinstance(record[key], list) or key.lower() == "messages"), None
        ):
            record = {key: value for key, value in record.items() if key != text_key}
            text_key = chat
    if text_key is None:
        found = ", ".join(repr(key[:40]) for key in list(record)[:10]) or "none"
        raise InputError(f'the record has no "{wanted}" field (its fields: {found})')
    text = record[text_key]
    if isinstance(text, str):
        doc = Document(text)
    elif isinstance(text, list) and all(isinstance(message, dict | list) for message in text):
        doc = from_messages(text)
    else:
        raise InputError(f'"{text_key}" must be a string, not {json.dumps(text)[:40]}')
    check_size(len(doc.text))
    doc.meta = {key: value for key, value in record.items() if key not in (text_key, id_key)} | doc.meta
    given = None if id_key is None else record[id_key]
    set_id(doc, f"{source.label}-{count}" if given is None else given)
    return doc


def dumps(data: Any) -> str:
    """JSON on one line, with letters of all alphabets left readable."""
    try:
        text = json.dumps(data, ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"the document cannot be written as JSON: {error}") from None
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def json_pieces(doc: Document) -> Iterator[str]:
    """`dumps(to_dict(doc))` a little at a time. Whole, it would double the memory that a book takes."""
    long = {name: items for name in _AT_ONCE if len(items := getattr(doc, name)) > _AT_ONCE[name]}
    outline = to_dict(replace(doc, **{name: items[:1] for name, items in long.items()}))
    # What may fail, such as the user's own fields, does so now, before anything has been written.
    parts = {name: dumps(value) for name, value in outline.items()}

    def pieces() -> Iterator[str]:
        for number, (name, part) in enumerate(parts.items()):
            yield f'{", " if number else "{"}"{name}": {"[" if name in long else part}'
            if name in long:
                for at in range(0, len(long[name]), step := _AT_ONCE[name]):
                    some = to_dict(Document("", **{name: long[name][at : at + step]}))[name]
                    yield ", " * bool(at) + dumps(some)[1:-1]
                yield "]"
        yield "}"

    return pieces()


class LinesOutput(Output):
    """A document a line."""

    def render(self, doc: Document) -> str:
        return "".join([*json_pieces(doc), "\n"])


class JsonOutput(Output):
    """One document as an object; any other number of them as a list."""

    _first = ""

    def render(self, doc: Document) -> str:
        text = "".join(json_pieces(doc))
        if self.count == 0:
            self._first = text
            return ""
        return f"[\n{self._first},\n{text}" if self.count == 1 else f",\n{text}"

    def finish(self) -> str:
        return {0: "[]\n", 1: self._first + "\n"}.get(self.count, "\n]\n")
