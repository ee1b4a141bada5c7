"""A checked question: the text around a pronoun or blank, and the candidates."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass

from anaphora.english import Pronoun, case_of, pronoun
from anaphora.errors import InputError
from anaphora.text import segment
from anaphora.winograd._words import DETERMINERS, LINKS, split

MAX_CANDIDATES = 32
MAX_CHARACTERS = 200
"""The longest candidate, and the longest phrase that may be asked about."""

_BEFORE, _AFTER = 1000, 400
_OWNER = re.compile(r"^.*(?:['’]s|s['’])\s+")


@dataclass(frozen=True, slots=True)
class Candidate:
    """`core` is the phrase up to its noun, without what `determined` it: *red car* of *my red car*."""

    text: str
    core: str
    determined: bool

    @property
    def head(self) -> str:
        return next((word for word in reversed(split(self.core)) if word[0].isalnum()), self.core)

    @property
    def is_name(self) -> bool:
        return not self.determined and self.core[0].isupper() and self.head[0].isupper()


@dataclass(frozen=True, slots=True)
class Question:
    """`pronoun` is None for a blank or any other phrase. `owns` says that it is a possessive."""

    before: str
    after: str
    is_blank: bool
    pronoun: Pronoun | None
    owns: bool
    candidates: tuple[Candidate, ...]


def question(text: str, span: tuple[int, int], candidates: Sequence[str]) -> Question:
    """Check what a caller gave, and cut the text down to the part that is read."""
    if not isinstance(text, str):
        raise InputError(f"the text must be a string, not a {type(text).__name__}")
    try:
        start, end = map(operator.index, span)
    except (TypeError, ValueError):
        raise InputError("give the pronoun as (start, end), its offsets in the text") from None
    if not 0 <= start < end <= len(text):
        raise InputError(f"({start}, {end}) is no span in a text of {len(text):,} characters")
    asked = text[start:end]
    if not asked.strip() or len(asked) > MAX_CHARACTERS:
        raise InputError(f"({start}, {end}) covers {asked[:40]!r}, which is no pronoun or short phrase")
    start, end = end - len(asked.lstrip()), start + len(asked.rstrip())
    asked = text[start:end]
    if any(edge and text[edge - 1 : edge + 1].isalpha() for edge in (start, end) if edge < len(text)):
        around = text[max(start - 10, 0) : end + 10]
        raise InputError(f"({start}, {end}) cuts a word in two: it covers {asked!r} of {around!r}")
    before, after = text[max(start - _BEFORE, 0) : start], text[end : end + _AFTER]
    found = pronoun(asked)
    owns = found is not None and _is_possessive(found, before[-60:], asked, after[:60])
    return Question(before, after, not asked.strip("_"), found, owns, _candidates(candidates))


def _is_possessive(found: Pronoun, before: str, word: str, after: str) -> bool:
    case = found.cases[0]
    if "object" in found.cases and len(found.cases) > 1:
        words = segment(before + word + after).words
        case = next(
            (case_of(words, n) for n, w in enumerate(words) if w.start == len(before) and w.text == word),
            case,
        )
    return case in ("determiner", "possessive")


def _candidates(texts: Sequence[str]) -> tuple[Candidate, ...]:
    if isinstance(texts, str) or not isinstance(texts, Sequence) or not 2 <= len(texts) <= MAX_CANDIDATES:
        raise InputError(f"give a list of 2 to {MAX_CANDIDATES} candidates")
    seen = set()
    for text in texts:
        if not isinstance(text, str) or not text.strip() or len(text) > MAX_CHARACTERS:
            raise InputError(
                f"a candidate is a phrase of up to {MAX_CHARACTERS} characters, not {repr(text)[:60]}"
            )
        if (key := " ".join(text.split())) in seen:
            raise InputError(f"the candidate {text!r} is given twice")
        seen.add(key)
    short = [_shortened(text) for text in texts]
    cores = [candidate.core.lower() for candidate in short]
    # "The man in the hat" and "the man in the coat" differ only in what shortening takes away.
    return tuple(
        candidate if cores.count(core) == 1 else Candidate(text, " ".join(text.split()), False)
        for text, candidate, core in zip(texts, short, cores, strict=True)
    )


def _shortened(text: str) -> Candidate:
    words = text.split()
    words = words[: next((n for n, word in enumerate(words) if n > 1 and word in LINKS), len(words))]
    phrase = " ".join(words).partition(", ")[0] or text.strip()
    core = _OWNER.sub("", phrase)
    if core == phrase and " " in phrase and words[0].lower() in DETERMINERS:
        core = phrase.partition(" ")[2]
    return Candidate(text, core, core != phrase)
