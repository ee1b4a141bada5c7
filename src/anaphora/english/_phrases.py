"""The core and the head of a noun phrase, from word order alone, for documents without syntax."""

from __future__ import annotations

from collections.abc import Sequence

from anaphora.document import Span, Word
from anaphora.english._names import POSSESSIVES

_ENDS_CORE = frozenset(", ( who whom whose which that in with from at on to".split())


def core(words: Sequence[Word], span: Span) -> range:
    """The words of a noun phrase up to a clause, a phrase or a possessive that follows its noun."""
    first, end = span
    end = next((n for n in range(first + 1, end) if words[n].text in _ENDS_CORE), end)
    return range(first, end - (end - first > 1 and words[end - 1].text in POSSESSIVES))


def likely_head(words: Sequence[Word], span: Span) -> int:
    """The last word of the `core`, or the one before its *of*."""
    numbers = core(words, span)
    return next((n - 1 for n in numbers[1:] if words[n].text == "of"), numbers[-1])
