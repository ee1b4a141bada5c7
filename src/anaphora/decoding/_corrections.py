"""What a user knows of one text: read from JSON, checked against the text, and put in terms of words."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from anaphora.decoding._protocol import Wishes
from anaphora.document import Document, Span
from anaphora.errors import InputError

FORMAT = 1
_KEYS = ("format", "same", "different", "new", "add", "remove", "reborder", "names", "speakers")


@dataclass
class Corrections:
    """Spans are of words, but a quotation's is of characters. `new` mentions refer to nothing before them."""

    same: list[tuple[Span, Span]] = field(default_factory=list)
    different: list[tuple[Span, Span]] = field(default_factory=list)
    new: list[Span] = field(default_factory=list)
    names: list[tuple[Span, str]] = field(default_factory=list)
    speakers: dict[Span, Span | None] = field(default_factory=dict)
    wishes: Wishes = field(default_factory=Wishes)


def refusal(cause: str) -> InputError:
    return InputError(cause, "corrections")


def quoted(doc: Document, span: Span) -> str:
    """A span of words, for a message."""
    mention = doc.mention_of_words(*span)
    return f"{mention.text[:60]!r} at [{mention.start}, {mention.end}]"


def read_corrections(value: object, doc: Document) -> Corrections:
    """The corrections that a JSON value holds for a document with words."""
    if value is None:
        return Corrections()
    if not isinstance(value, Mapping):
        raise refusal(f'expected an object such as {{"same": [...]}}, not a {type(value).__name__}')
    if (found := value.get("format", FORMAT)) != FORMAT:
        raise refusal(f"format {found!r:.20}, and this release reads {FORMAT}; upgrade anaphora")
    if unknown := [key for key in value if key not in _KEYS]:
        raise refusal(f"unknown key {unknown[0]!r:.40}; known are {', '.join(_KEYS)}")
    spans = _Spans(doc)
    words = spans.words

    def each(key: str, *readers: Callable[[Any], Any]) -> Iterator[Any]:
        entries = value.get(key) or []
        if not isinstance(entries, list | tuple):
            raise refusal(f"{key} must be a list")
        for number, entry in enumerate(entries, 1):
            try:
                if len(readers) == 1:
                    yield readers[0](entry)
                elif isinstance(entry, list | tuple) and len(entry) == 2:
                    yield readers[0](entry[0]), readers[1](entry[1])
                else:
                    raise ValueError(f"expected a pair, not {entry!r:.60}")
            except ValueError as error:
                raise refusal(f"{key}, entry {number}: {error}") from None

    moved = dict(pair for pair in each("reborder", words, words) if pair[0] != pair[1])

    def mention(entry: object) -> Span:
        return moved.get(span := words(entry), span)

    known = Corrections(
        list(each("same", mention, mention)),
        list(each("different", mention, mention)),
        list(each("new", mention)),
        list(each("names", mention, _name)),
    )
    for quotation, speaker in each("speakers", spans.characters, lambda entry: entry and mention(entry)):
        if known.speakers.setdefault(quotation, speaker or None) != (speaker or None):
            raise refusal(f"the quotation at {list(quotation)} is given two speakers")
    wanted = {span for pair in known.same + known.different for span in pair}
    wanted |= {*known.new, *dict(known.names), *each("add", mention), *moved.values()}
    wanted |= {speaker for speaker in known.speakers.values() if speaker}
    unwanted = {*each("remove", mention), *moved} - {*moved.values()} | {*each("remove", mention)}
    if both := sorted(wanted & unwanted):
        raise refusal(f"{quoted(doc, both[0])} is removed, and another correction needs it")
    known.wishes = Wishes(frozenset(wanted), frozenset(unwanted))
    return known


def _name(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"a name must be some text, not {value!r:.40}")
    return " ".join(value.split())


class _Spans:
    """Reads `[start, end]`, or `[start, end, "the words there"]`."""

    def __init__(self, doc: Document) -> None:
        self._text = doc.text
        self._starts, self._ends = [word.start for word in doc.words], [word.end for word in doc.words]

    def characters(self, value: object) -> Span:
        parts = list(value) if isinstance(value, list | tuple) else []
        if len(parts) not in (2, 3) or not all(isinstance(n, Integral) and n is not True for n in parts[:2]):
            raise ValueError(f'expected [start, end] or [start, end, "words"], not {value!r:.60}')
        start, end = int(parts[0]), int(parts[1])
        if not 0 <= start < end <= len(self._text):
            raise ValueError(f"[{start}, {end}] is no span in a text of {len(self._text):,} characters")
        if parts[2:] not in ([], [there := self._text[start:end]]):
            raise ValueError(
                f"[{start}, {end}] should be {parts[2]!r:.60} and is {there!r:.60}; "
                "the text has changed, or these corrections are for another"
            )
        return start, end

    def words(self, value: object) -> Span:
        start, end = self.characters(value)
        first, stop = bisect_right(self._ends, start), bisect_left(self._starts, end)
        if first >= stop or self._starts[first] < start or self._ends[stop - 1] > end:
            cause = "holds no word of the prose" if first >= stop else "starts or ends inside a word"
            raise ValueError(f"[{start}, {end}], which is {self._text[start:end]!r:.60}, {cause}")
        return first, stop
