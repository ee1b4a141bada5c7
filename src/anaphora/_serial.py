"""Documents as versioned JSON data.

The layout follows the dataclasses in `document.py`, so a new field there is stored without a change
here. Fields at their default are left out, except for the few that every consumer relies on.
"""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Iterable
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from itertools import pairwise
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from anaphora.document import ROOT, Chain, Document, Mention, check_size
from anaphora.errors import AnaphoraWarning, InputError

FORMAT = 1
"""The version of the layout. It rises only when an older reader would misread a file."""

# The fields that come first, and are written even when empty.
_ALWAYS: dict[type, tuple[str, ...]] = {Document: ("id", "text", "chains"), Chain: ("id", "name", "mentions")}
# `Document.id` is a string. This key in `Document.source` lets an id that came as a number leave as one.
_NUMERIC_ID = "numeric_id"
_TYPE_NAMES = {int: "a whole number", float: "a number", str: "a string", bool: "true or false"}

_Convert = Callable[[Any], Any]


class _Invalid(Exception):
    """A value of the wrong kind. Each level that it passes on the way up adds its key to `path`."""

    def __init__(self, cause: str, path: str = "") -> None:
        self.cause = cause
        self.path = path


def to_dict(doc: Document) -> dict[str, Any]:
    """A document as data for `json.dumps`."""
    data = {"format": FORMAT, **_encoder(Document)(doc)}
    if _NUMERIC_ID in doc.source:
        source = dict(data.pop("source"))
        number = source.pop(_NUMERIC_ID)
        if str(number) == doc.id:
            data["id"] = number
        if source:
            data["source"] = source
    return data


def from_dict(data: Any) -> Document:
    """The document that `to_dict` gave `data` for. Anything else raises an `InputError` that says where."""
    if not isinstance(data, dict):
        raise InputError(f"a document is a JSON object, not {_describe(data)}")
    version = data.get("format")
    if type(version) is not int or version < 1:
        raise InputError(f'"format" must be the version of the layout, such as {FORMAT}')
    if version > FORMAT:
        raise InputError(
            f"this result is in format {version} and this anaphora reads up to format {FORMAT}; "
            "upgrade anaphora"
        )
    known = {field.name for field in fields(Document)} - {"id"}
    try:
        doc: Document = _decoder(Document)({key: data[key] for key in data if key in known})
    except _Invalid as error:
        raise InputError(f"{error.path.lstrip('.')}: {error.cause}".removeprefix(": ")) from None
    doc.meta.update({key: data[key] for key in data if key not in known and key not in ("format", "id")})
    set_id(doc, data.get("id"))
    check_size(len(doc.text))
    _check_blocks(doc)
    _check_words(doc)
    _check_chains(doc)
    return doc


def set_id(doc: Document, value: Any) -> None:
    """Give a document the id of a JSON record, which may be a number."""
    if type(value) in (int, float):
        doc.source[_NUMERIC_ID] = value
        value = str(value)
    if value is not None and not isinstance(value, str):
        raise InputError(f"the id must be a string or a number, not {_describe(value)}")
    doc.id = value


def _describe(value: Any) -> str:
    if isinstance(value, (dict, list)):
        return "an object" if isinstance(value, dict) else "a list"
    return "null" if value is None else repr(value)[:40]


def _without_none(hint: Any) -> Any:
    """`X` for `X | None`."""
    if get_origin(hint) in (Union, UnionType):
        (hint,) = (option for option in get_args(hint) if option is not NoneType)
    return hint


@cache
def _encoder(hint: Any) -> Any:
    """The function that makes JSON data of a value of this type, or None if it is that already."""
    hint = _without_none(hint)
    if get_origin(hint) in (list, tuple):
        item = _encoder(get_args(hint)[0])
        return (lambda values: [item(value) for value in values]) if item else list
    if get_origin(hint) is dict:
        return dict
    if hint in (int, float):  # NumPy's numbers become Python's.
        return hint
    if not is_dataclass(hint):
        return None
    hints, always = get_type_hints(hint), _ALWAYS.get(hint, ())  # type: ignore[arg-type]
    plan = []
    for field in sorted(fields(hint), key=lambda field: (*always, field.name).index(field.name)):
        default = field.default if field.default_factory is MISSING else field.default_factory()
        plan.append((field.name, MISSING if field.name in always else default, _encoder(hints[field.name])))

    def encode(instance: Any) -> dict[str, Any]:
        data = {}
        for name, default, convert in plan:
            value = getattr(instance, name)
            if value != default:
                data[name] = convert(value) if convert and value is not None else value
        return data

    return encode


@cache
def _decoder(hint: Any) -> _Convert:
    """The function that checks JSON data and makes a value of this type of it."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        inner = _decoder(_without_none(hint))
        return lambda value: None if value is None else inner(value)
    if origin in (list, tuple):
        return _sequence_decoder(origin, arguments)
    if origin is dict:
        return _mapping_decoder(arguments[1])
    if is_dataclass(hint):
        return _dataclass_decoder(hint)

    def decode(value: Any) -> Any:
        if origin is Literal:
            if value not in arguments:
                raise _Invalid(f"expected one of {', '.join(arguments)}, found {_describe(value)}")
        elif hint is float and type(value) in (int, float) and abs(value) < math.inf:
            pass
        elif type(value) is not hint or hint is float:
            raise _Invalid(f"expected {_TYPE_NAMES[hint]}, found {_describe(value)}")
        return value

    return decode


def _sequence_decoder(kind: type, arguments: tuple[Any, ...]) -> _Convert:
    item = _decoder(arguments[0])
    length = len(arguments) if kind is tuple and Ellipsis not in arguments else None

    def decode(values: Any) -> Any:
        if not isinstance(values, (list, tuple)) or length not in (None, len(values)):
            raise _Invalid(f"expected a list{f' of {length}' if length else ''}, found {_describe(values)}")
        items: list[Any] = []
        try:
            for value in values:
                items.append(item(value))
        except _Invalid as error:
            raise _Invalid(error.cause, f"[{len(items)}]{error.path}") from None
        return kind(items)

    return decode


def _mapping_decoder(value_hint: Any) -> _Convert:
    def decode(data: Any) -> dict[str, Any]:
        if not isinstance(data, dict):
            raise _Invalid(f"expected an object, found {_describe(data)}")
        if value_hint is Any:
            return dict(data)
        return {key: _decoder(value_hint)(value) for key, value in data.items()}

    return decode


def _dataclass_decoder(cls: Any) -> _Convert:
    decoders = {name: _decoder(hint) for name, hint in get_type_hints(cls).items()}
    required = [f.name for f in fields(cls) if f.default is MISSING and f.default_factory is MISSING]

    def decode(data: Any) -> Any:
        if not isinstance(data, dict):
            raise _Invalid(f"expected an object, found {_describe(data)}")
        for name in required:
            if name not in data:
                raise _Invalid(f'"{name}" is missing')
        values = {}
        for name, value in data.items():
            if name not in decoders:
                message = f"ignoring the unknown field {name!r} of a {cls.__name__}"
                warnings.warn(message, AnaphoraWarning, stacklevel=1)
                continue
            try:
                values[name] = decoders[name](value)
            except _Invalid as error:
                raise _Invalid(error.cause, f".{name}{error.path}") from None
        return cls(**values)

    return decode


def _check_spans(doc: Document, items: Iterable[Any], path: str, *, quoted: bool) -> None:
    """Check that offsets lie in the text and, if `quoted`, that each item's `text` is what they cover."""
    for number, item in enumerate(items):
        if not 0 <= item.start <= item.end <= len(doc.text):
            raise InputError(
                f"{path}[{number}]: {item.start} to {item.end} is no span in a text of "
                f"{len(doc.text)} characters"
            )
        if quoted and doc.text[item.start : item.end] != item.text:
            raise InputError(
                f"{path}[{number}]: the text from {item.start} to {item.end} is "
                f"{doc.text[item.start : item.end][:40]!r}, not {item.text[:40]!r}"
            )


def _check_blocks(doc: Document) -> None:
    _check_spans(doc, doc.blocks, "blocks", quoted=False)
    end = 0
    for number, block in enumerate(doc.blocks):
        if block.start < end:
            raise InputError(f"blocks[{number}]: the blocks are not in the order of the text")
        end = block.end
        label = [block.label[0], *(block.name or ()), block.label[1]] if block.label else []
        marks = [offset for mark in block.marks for offset in (mark.start, mark.end)]
        code = [offset for span in block.code for offset in span]
        for name, inner in ("marks", marks), ("code", code), ("label", label):
            if any(a > b for a, b in pairwise([block.start, *inner, end])):
                raise InputError(f"blocks[{number}].{name}: the spans are not in order inside the block")


def _check_words(doc: Document) -> None:
    _check_spans(doc, doc.words, "words", quoted=False)
    start = 0
    for number, word in enumerate(doc.words):
        if word.start < start:
            raise InputError(f"words[{number}]: the words are not in the order of the text")
        if word.head is not None and not ROOT <= word.head < len(doc.words):
            raise InputError(f"words[{number}].head: there is no word {word.head}")
        start = word.start
    end = 0
    for number, sentence in enumerate(doc.sentences):
        if not end == sentence.first_word < sentence.end_word <= len(doc.words):
            raise InputError(f"sentences[{number}]: a sentence starts where the last ended, and has words")
        end = sentence.end_word
        if not all(0 <= word <= end for word in (sentence.label_words, *(sentence.label_name or ()))):
            raise InputError(f"sentences[{number}]: the speaker's label lies outside the sentence")
    if end != len(doc.words):
        raise InputError(f"sentences: they cover {end} of the {len(doc.words)} words")
    for number, node in enumerate(doc.empty_nodes):
        whole, _, part = node.id.partition(".")
        if not 0 <= node.sentence < len(doc.sentences):
            raise InputError(f"empty_nodes[{number}]: there is no sentence {node.sentence}")
        if not (whole.isdecimal() and part.isdecimal() and len(node.id) < 20):
            raise InputError(f"empty_nodes[{number}].id: expected an id such as 5.1, found {node.id[:40]!r}")


def _check_mentions(doc: Document, mentions: list[Mention], path: str) -> None:
    _check_spans(doc, mentions, path, quoted=True)
    for number, mention in enumerate(mentions):
        last = 0
        for first, end in mention.word_spans:
            if not last <= first < end <= len(doc.words):
                raise InputError(f"{path}[{number}].word_spans: words {first} to {end} are no span here")
            last = end
        if mention.head is not None and not 0 <= mention.head < len(doc.words):
            raise InputError(f"{path}[{number}].head: there is no word {mention.head}")
        for node in (*mention.empty_nodes, mention.empty_head):
            if node is not None and not 0 <= node < len(doc.empty_nodes):
                raise InputError(f"{path}[{number}]: there is no empty node {node}")
        _check_spans(doc, mention.candidates, f"{path}[{number}].candidates", quoted=False)


def _check_chains(doc: Document) -> None:
    ids: set[int | None] = {None}
    references: list[tuple[str, int | None]] = []
    for number, chain in enumerate(doc.chains):
        if chain.id in ids:
            raise InputError(f"chains[{number}].id: two chains have the id {chain.id}")
        if not chain.mentions:
            raise InputError(f"chains[{number}].mentions: a chain has at least one mention")
        ids.add(chain.id)
        _check_mentions(doc, chain.mentions, f"chains[{number}].mentions")
        references += [(f"chains[{number}].members", member) for member in chain.members]
        references += [(f"an anchor in chains[{number}]", m.anchor) for m in chain.mentions]
    _check_mentions(doc, doc.given_mentions or [], "given_mentions")
    _check_spans(doc, doc.non_referring, "non_referring", quoted=True)
    _check_spans(doc, doc.quotations, "quotations", quoted=False)
    references += [("non_referring", phrase.chain) for phrase in doc.non_referring]
    references += [("quotations", quotation.speaker) for quotation in doc.quotations]
    for path, chain_id in references:
        if chain_id not in ids:
            raise InputError(f"{path}: there is no chain {chain_id}")
