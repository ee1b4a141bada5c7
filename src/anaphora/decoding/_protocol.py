"""What the resolver asks of a model, whatever its architecture."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from anaphora.decoding._policy import Policy
from anaphora.decoding._scores import Scores
from anaphora.document import Document, Span
from anaphora.text import WordFinder

DEFAULT = "default"

Progress = Callable[[int, int], None]


class Wishes(NamedTuple):
    """The spans of words that must be mentions, and those that must not.

    Either kind takes the place of the span that a model finds around the same head.
    """

    wanted: frozenset[Span] = frozenset()
    unwanted: frozenset[Span] = frozenset()


class Reading(Protocol):
    """One pass over one text, which may come in parts."""

    def read(self, part: Document, progress: Progress | None = None) -> None:
        """Read on. Words that have no syntax get it, with heads numbered through the whole text."""

    def scores(self, doc: Document) -> Scores:
        """The scores of all that was read so far, which `doc` holds."""


class Model(Protocol):
    """Holds nothing about any text, and so is safe to share between threads."""

    @property
    def language(self) -> str: ...

    @property
    def find_words(self) -> WordFinder: ...

    @property
    def policies(self) -> Mapping[str, Policy]:
        """For each scheme on offer, `DEFAULT` first, how its scores are decoded."""

    def reading(self, scheme: str, wishes: Wishes) -> Reading: ...
