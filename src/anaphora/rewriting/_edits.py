"""A rewritten text, with the edits that tie it to its source."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from operator import attrgetter
from typing import Any, Literal

from anaphora.document import Span
from anaphora.errors import InputError

FORMAT = 1
"""The version of the JSON that `to_dict` gives."""

Kind = Literal["pronoun", "nominal", "annotation", "grammar", "markup"]


@dataclass(frozen=True, slots=True)
class Edit:
    """One change: `old`, from `start` to `end` in the document, is `new`, from `new_start` in the result.

    A `pronoun` or a `nominal` (a short name or a description) gives way to a name, an `annotation` adds a
    name after `old`, and a `grammar` edit adjusts a word nearby, such as a verb. `chain` is the id of the
    entity. `name_spans` are where the document has the name's words: several places for a plural that sums
    up entities, and none for a name that the user gave. A `markup` edit, whose `chain` is -1, takes out of a
    chunk what is not read.
    """

    start: int
    end: int
    old: str
    new: str
    kind: Kind
    chain: int
    confidence: float = 1.0
    name_spans: tuple[Span, ...] = ()
    new_start: int = 0

    @property
    def new_end(self) -> int:
        return self.new_start + len(self.new)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"new_end": self.new_end}


_Side = Callable[[Edit], Span]
_OLD: _Side = attrgetter("start", "end")
_NEW: _Side = attrgetter("new_start", "new_end")


@dataclass(frozen=True, slots=True)
class Rewritten:
    """`text` is the document's characters from `start` to `end` with `edits` made. They never overlap."""

    text: str
    edits: tuple[Edit, ...]
    start: int
    end: int

    def __str__(self) -> str:
        return self.text

    def to_rewritten(self, offset: int) -> int:
        """Where an offset of the document lies in `text`. One inside an edit goes to the edit's start."""
        return self.span_to_rewritten(offset, offset)[0]

    def to_original(self, offset: int) -> int:
        """Where an offset of `text` lies in the document. One inside an edit goes to the edit's start."""
        return self.span_to_original(offset, offset)[0]

    def span_to_rewritten(self, start: int, end: int) -> Span:
        """The span of `text` that stands for a span of the document, widened to whole edits."""
        _check_span(start, end, self.start, self.end)
        return self._map(start, end, _OLD, _NEW, -self.start)

    def span_to_original(self, start: int, end: int) -> Span:
        """The span of the document that a span of `text` stands for, widened to whole edits."""
        _check_span(start, end, 0, len(self.text))
        return self._map(start, end, _NEW, _OLD, self.start)

    def _changes(self) -> Sequence[Edit]:
        return self.edits

    def _map(self, start: int, end: int, here: _Side, there: _Side, first_shift: int) -> Span:
        edits = self._changes()

        def moved(offset: int, edits_begun: int, edge: int) -> int:
            if not edits_begun:
                return offset + first_shift
            edit = edits[edits_begun - 1]
            beyond = offset - here(edit)[1]
            return there(edit)[1] + beyond if beyond >= 0 else there(edit)[edge]

        def begins(edit: Edit) -> int:
            return here(edit)[0]

        return (
            moved(start, bisect_right(edits, start, key=begins), 0),
            moved(end, bisect_left(edits, end, key=begins), 1),
        )

    def to_dict(self) -> dict[str, Any]:
        """The text and the edits as JSON data."""
        edits = [edit.to_dict() for edit in self.edits]
        return {"format": FORMAT, "text": self.text, "start": self.start, "end": self.end, "edits": edits}


def _check_span(start: int, end: int, lowest: int, highest: int) -> None:
    if not lowest <= start <= end <= highest:
        place = f"offset {start}" if start == end else f"the span {start} to {end}"
        raise InputError(f"{place} is not within the text, which runs from {lowest} to {highest}")


def apply(text: str, edits: Iterable[Edit], start: int, end: int) -> Rewritten:
    """Make `edits`, which must not overlap, in `text[start:end]`."""
    pieces, placed = [], []
    position, shift = start, -start
    for edit in sorted(edits, key=_OLD):
        pieces += [text[position : edit.start], edit.new]
        placed.append(replace(edit, new_start=edit.start + shift))
        shift += len(edit.new) - len(edit.old)
        position = edit.end
    pieces.append(text[position:end])
    return Rewritten("".join(pieces), tuple(placed), start, end)
