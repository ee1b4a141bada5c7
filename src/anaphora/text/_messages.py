"""Lists of chat messages as transcripts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from anaphora.document import Document, check_size
from anaphora.errors import InputError
from anaphora.text._labels import Turn
from anaphora.text._prose import numbered
from anaphora.text._segment import add_words
from anaphora.text._structure import turn_blocks

_SPEAKER_KEYS = ("name", "speaker", "role")
_TEXT_KEYS = ("content", "text", "parts")
_LONGEST_NAME = 80


def from_messages(messages: Iterable[Mapping[str, Any] | Sequence[str]]) -> Document:
    """Render messages as a segmented transcript of `Name: text` turns, with one line break between them.

    A message is a `(speaker, text)` pair, or a mapping with `name`, `speaker` or `role` (the first that it
    has) and `content` or `text`. Content may be a list of parts, whose texts are joined by line breaks.
    `meta["turns"]` has each message's `speaker`, and the `start` and `end` of its text in the document.
    A message is segmented alike whatever comes before or after it.
    """
    if isinstance(messages, str | bytes | Mapping) or not isinstance(messages, Iterable):
        raise InputError(f"the messages must be a list, not {type(messages).__name__}")
    turns, rendered = [], []
    start = 0
    for number, message in enumerate(messages, 1):
        speaker, content = _read(message, number)
        rendered.append(f"{speaker}: {content}")
        name_end, end = start + len(speaker), start + len(rendered[-1])
        check_size(end)
        turns.append(Turn(speaker, start, (start, name_end), name_end + len(": "), end))
        start = end + 1
    doc = Document("\n".join(rendered))
    doc.meta["turns"] = [{"speaker": turn.speaker, "start": turn.speech, "end": turn.end} for turn in turns]
    doc.blocks = numbered([block for turn in turns for block in turn_blocks(doc.text, turn)])
    add_words(doc, doc.blocks)
    return doc


def _read(message: object, number: int) -> tuple[str, str]:
    """The speaker and the text of a message."""
    if isinstance(message, Mapping):
        speaker = next((message[key] for key in _SPEAKER_KEYS if message.get(key) not in (None, "")), None)
        if not any(key in message for key in (*_TEXT_KEYS, "tool_calls")):
            raise InputError(f'message {number} has no "content" or "text"')
        content = next((message[key] for key in _TEXT_KEYS if message.get(key) is not None), "")
    elif isinstance(message, list | tuple) and len(message) == 2:
        speaker, content = message
    else:
        raise InputError(f"message {number} is neither an object nor a (speaker, text) pair")
    # Speech recognisers number their speakers.
    name = f"Speaker {speaker}" if type(speaker) is int else speaker
    if not isinstance(name, str) or not name.strip():
        raise InputError(f'message {number} has no speaker: give it a "name", "speaker" or "role"')
    if len(name) > _LONGEST_NAME:
        raise InputError(f"message {number} has a speaker of more than {_LONGEST_NAME} characters")
    return " ".join(name.split()), _text(content, number)


def _text(content: object, number: int) -> str:
    """The text of a message's content. Parts without text, such as images, add nothing."""
    texts = []
    for part in content if isinstance(content, list | tuple) else [content]:
        text = part.get("text", "") if isinstance(part, Mapping) else part
        if not isinstance(text, str):
            raise InputError(f"message {number} has content that is neither text nor a list of parts")
        texts.append(text)
    return "\n".join(filter(None, texts))
