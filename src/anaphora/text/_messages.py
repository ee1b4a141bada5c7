"""Lists of chat messages as transcripts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from anaphora.document import Document, check_size
from anaphora.errors import InputError
from anaphora.text._labels import Turn
from anaphora.text._prose import numbered
from anaphora.text._segment import add_words
from anaphora.text._structure import turn_blocks

_SPEAKER_KEYS = ("name", "speaker", "role")
_TEXT_KEYS = ("content", "text", "parts", "value", "refusal")
_NO_TEXT_KEYS = ("tool_calls", "function_call", "audio")
# What LangChain's `type` and ShareGPT's `from` call the roles.
_ROLES = {"human": "user", "ai": "assistant", "gpt": "assistant", "observation": "tool", "function": "tool"}
_KINDS = frozenset({*_ROLES, "system", "tool"})
# The items of OpenAI's Responses that are no messages, by how their type ends.
_TOOL_ITEMS = ("_output", "_response")
_SILENT_ITEMS = ("_call", "_request", "_tools", "_reference", "reasoning", "compaction")
_LONGEST_NAME = 80
_DEEPEST = 5


def from_messages(messages: Iterable[Any]) -> Document:
    """Render messages as a segmented transcript of `Name: text` turns, with one line break between them.

    A message is a `(speaker, text)` pair, or a mapping or object with `name`, `speaker` or `role` (the first
    that it has) and `content` or `text`. Those of OpenAI, Anthropic, LangChain and ShareGPT are read as they
    come. `meta["turns"]` has each message's `speaker`, and the `start` and `end` of its text in the document.
    A message is segmented alike whatever comes before or after it.
    """
    if isinstance(messages, str | bytes | Mapping) or not isinstance(messages, Iterable):
        raise InputError(f"the messages must be a list, not {type(messages).__name__}")
    turns, rendered, places = [], [], []
    start = 0
    for number, message in enumerate(messages, 1):
        try:
            said = list(_read(message))
        except InputError as error:
            raise InputError(f"message {number} {error.cause}") from None
        for speaker, content in said:
            rendered.append(f"{speaker}: {content}")
            name_end, end = start + len(speaker), start + len(rendered[-1])
            check_size(end)
            turns.append(Turn(speaker, start, (start, name_end), name_end + len(": "), end))
            start = end + 1
        places.append({"speaker": turns[-1].speaker, "start": turns[-1].speech, "end": turns[-1].end})
    doc = Document("\n".join(rendered), meta={"turns": places})
    doc.blocks = numbered([block for turn in turns for block in turn_blocks(doc.text, turn)])
    add_words(doc, doc.blocks)
    return doc


def _plain(value: Any) -> Any:
    """A library's object as the mapping of its fields, and an array as a list."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return vars(value) if hasattr(value, "__dict__") and not isinstance(value, str | Mapping) else value


def _read(message: Any) -> Iterator[tuple[str, str]]:
    """Who says what in a message. The results of tools that come with it are a turn before its own."""
    message = _plain(message)
    if isinstance(message, list | tuple) and len(message) == 2:
        speaker, content = message
    elif isinstance(message, Mapping):
        speaker, content = _fields(message)
    else:
        raise InputError("is neither an object nor a (speaker, text) pair")
    # Speech recognisers number their speakers.
    name = f"Speaker {speaker}" if type(speaker) is int else speaker
    if not isinstance(name, str) or not name.strip():
        raise InputError('has no speaker: give it a "name", "speaker" or "role"')
    if len(name) > _LONGEST_NAME:
        raise InputError(f"has a speaker of more than {_LONGEST_NAME} characters")
    parts = _parts(content)
    results = [part for part in parts if _is_result(part)]
    if results:
        yield "tool", _text(results)
    if len(parts) > len(results) or not results:
        yield " ".join(name.split()), _text([part for part in parts if not _is_result(part)])


def _fields(message: Mapping[str, Any]) -> tuple[object, object]:
    """The speaker and the content of a message."""
    for key in "data", "kwargs":  # How LangChain stores one.
        if isinstance(message.get(key), Mapping) and message.get("content") is None and "type" in message:
            message = {"type": message["type"], **message[key]}
    kind = str(message.get("type") or "").lower().removesuffix("messagechunk")
    if not message.get("role") and kind.endswith(_TOOL_ITEMS + _SILENT_ITEMS):
        output = message.get("output") if kind.endswith(_TOOL_ITEMS) else None
        return "tool" if kind.endswith(_TOOL_ITEMS) else "assistant", output or ""
    speaker = next((message[key] for key in _SPEAKER_KEYS if message.get(key) not in (None, "")), None)
    if speaker is None:
        speaker = message.get("from") or (kind if kind in _KINDS else None)
        speaker = _ROLES.get(speaker, speaker) if isinstance(speaker, str) else speaker
    if not any(key in message for key in _TEXT_KEYS + _NO_TEXT_KEYS) and speaker != "assistant":
        raise InputError('has no "content" or "text"')
    audio = _plain(message.get("audio"))
    spoken = audio.get("transcript") if isinstance(audio, Mapping) else None
    return speaker, next((message[key] for key in _TEXT_KEYS if message.get(key) is not None), spoken)


def _parts(content: object) -> list[Any]:
    content = _plain(content)
    return [_plain(part) for part in content] if isinstance(content, list | tuple) else [content]


def _is_result(part: object) -> bool:
    return isinstance(part, Mapping) and part.get("type") == "tool_result"


def _text(parts: list[Any], depth: int = 0) -> str:
    """The text of some parts. Those without any, such as images, calls and thinking, add nothing.

    A line break parts them, except around one with citations: Anthropic cuts a sentence there.
    """
    pieces: list[str] = []
    was_cited = False
    for part in parts:
        text = _part_text(part, depth) if isinstance(part, Mapping) else part
        if text is not None and not isinstance(text, str):
            raise InputError("has content that is neither text nor a list of parts")
        if text:
            is_cited = isinstance(part, Mapping) and part.get("type") == "text" and _has_citations(part)
            pieces += ["\n", text] if pieces and not (is_cited or was_cited) else [text]
            was_cited = is_cited
    return "".join(pieces)


def _has_citations(part: Mapping[str, Any]) -> bool:
    return any(_parts(part.get("citations"))) or any(_parts(part.get("annotations")))


def _part_text(part: Mapping[str, Any], depth: int) -> object:
    kind = part.get("type")
    if kind in ("tool_result", "search_result", "content") and depth < _DEEPEST:
        return _text(_parts(part.get("content")), depth + 1)
    if kind == "document" and depth < _DEEPEST and isinstance(source := _plain(part.get("source")), Mapping):
        return source.get("data") if source.get("type") == "text" else _part_text(source, depth + 1)
    return None if part.get("thought") else part.get("text") or part.get("refusal")
