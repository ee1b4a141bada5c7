"""The turns of a raw transcript, found by their `Name:` labels or by names on lines of their own.

A line that looks labelled is only a candidate: notes, forms, headers and glossaries look the same. The
candidates of a text are weighed together, and are speakers if what follows them reads like talk.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from anaphora.document import Span
from anaphora.english import PARTICLES, SPEECH_TAGS, TITLES
from anaphora.text import _lexicon
from anaphora.text._layout import FINISHED, Line, lines

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,6})?(?:\s?[AaPp]\.?[Mm]\b\.?|Z)?"
_TIME = rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}(?:,?\s|T))?{_CLOCK}(?:\s?(?:-->|-|–)\s?{_CLOCK})?"
_NAME_WORD = r"[^\s:()\[\]<>*|,;!?\"“”/=`]{1,30}"
_NAME = rf"(?P<name>@?(?=[^\W\d_]){_NAME_WORD}?(?:\s{_NAME_WORD}?){{0,4}}?)"
_BEFORE = rf"\ufeff?(?P<bullet>[-*•]\s|>>?\s?)?(?P<time>[\[(]?{_TIME}[\])]?(?:\s[-–|])?\s{{1,4}})?"
_ASIDE = rf"(?:\s{{0,2}}[\[(](?:(?P<stamp>{_TIME})|[^:\[\]]{{1,120}})[\])]|\s{{1,2}}(?P<clock>{_CLOCK}))?"
_BOLD = r"(?:\*\*?|__)?"
_LABELS = (
    re.compile(rf"{_BEFORE}(?P<bold>{_BOLD}){_NAME}{_BOLD}{_ASIDE}{_BOLD}\s?:{_BOLD}(?=\s|$)"),
    re.compile(rf"{_BEFORE}<[@+ ]?(?P<name>[^\W\d_][\w.-]{{0,29}})>(?=\s(?!.*</))"),
    re.compile(rf"{_NAME}\s{{1,4}}\[?(?P<clock>{_CLOCK})\]?$"),
)
_BARE_NAME = re.compile(
    r"""\n[ \t]{0,60}+(?:\*\*)?(?P<name>[A-ZÀ-Þ][\w'’.-]{0,29}+(?:\ [^\W\d_][\w'’.-]{0,29}+){0,4}+)(?:\*\*)?
    (?:(?:,|\ ?[-–—|]{1,2})\ ?\*?[A-Z][^\n!?:]{0,100}+(?<![.,;"”])|\ \([^\n()]{1,100}+\))?
    (?=[ \t\r]*+\n\s{0,80}+(?P<said>.{1,400}))""",
    re.VERBOSE,
)
_OWN_TALK = re.compile(r"\b(?:I|[Mm]y|me|[Tt]hanks?|Yes|Yeah|Sure|Okay)\b|\?")
_TALK = re.compile(
    r"\b(?:i|im|me|my|we|our|you|your|u|hi|hello|hey|yes|yeah|ok|okay|thanks|sure|sorry|please|oh)\b|[?!]\W{0,2}$",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"\b(?:he|she|it|they|there|is|are|was|were|has|did|will)\b", re.IGNORECASE)
_INLINE_LABEL = re.compile(
    r"(?<!\b[DM]r)(?<!\bMs)(?<!\bMrs)[.!?] {1,2}(?=(?:[A-Z]\w{0,20} |(?:Dr|Mrs?|Ms)\. )?[A-Z0-9]\w{0,20}: )"
)
_LETTERS = re.compile(r"[^\W\d_]+")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_ABSTRACT_ENDINGS = ("tion", "tions", "sion", "ment", "ments", "ness", "ity", "ities", "ogy", "ism")

_TALKING_SHARE = 0.3
_SHORTEST_WRAPPED = 50
_LONG_TURN = 3_000
_LONGEST_TURN = 50_000


class Turn(NamedTuple):
    """A label from `start`, with `name` inside it, and the speech from `speech` up to `end`."""

    speaker: str
    start: int
    name: Span
    speech: int
    end: int


class _Candidate(NamedTuple):
    name: str
    start: int
    name_span: Span
    end: int
    said: str
    """The first line of what follows the label."""
    shape: tuple[bool, bool]
    is_timed: bool

    @property
    def key(self) -> str:
        return self.name.casefold()

    @property
    def talks(self) -> bool:
        return bool(_TALK.search(self.said))

    @property
    def says_a_sentence(self) -> bool:
        return bool(FINISHED.search(self.said[-8:]))

    @property
    def is_someone(self) -> bool:
        """Whether the label alone shows a speaker: it has a time, a role or a title."""
        words = _LETTERS.findall(self.key)
        return self.is_timed or words[0] in _lexicon.ROLES or (len(words) > 1 and words[0] in TITLES)


def turns(text: str, start: int, end: int) -> list[Turn]:
    """The turns of `text[start:end]` in order; none if it is not a transcript."""
    if start or end < len(text):
        text = " " * (start - 1) + "\n" * bool(start) + text[start:end]
    if ":" not in text and "<" not in text and "\n" not in text:
        return []
    first = len(text) - len(text.lstrip())
    labels = max(_speakers(_candidates(text), first), _bare_speakers(_bare_names(text), first), key=len)
    spellings: dict[str, str] = {}
    counts = Counter(label.key for label in labels)
    found = []
    for number, label in enumerate(labels, 1):
        is_last = number == len(labels)
        end = len(text) if is_last else labels[number].start
        # A few labelled lines inside a book must not make all that follows one person's speech.
        trusted = label.is_someone or (counts[label.key] > 1 and not is_last)
        # Where only the questions are labelled, the paragraphs between them are someone else's.
        is_one_sided = len(counts) == 1 < len(labels)
        if is_one_sided or end - label.end > (_LONGEST_TURN if trusted else _LONG_TURN):
            blank = _BLANK_LINE.search(text, text.find(label.said, label.end, end), end)
            end = blank.start() if blank else end
        speaker = spellings.setdefault(label.key, label.name)
        found.append(Turn(speaker, label.start, label.name_span, label.end, end))
    return found


def _candidates(text: str) -> list[_Candidate]:
    """The labels that the text may have, each with what is said after it."""
    if ":" not in text and "<" not in text:
        return []
    found: list[tuple[_Candidate, bool]] = []
    previous = ""
    for line in _lines(text):
        candidate = _candidate(line) if ":" in line.text or line.text[:1] == "<" else None
        if candidate:
            found.append((candidate, _runs_into(previous, candidate)))
        elif found and line.text and not found[-1][0].said:
            found[-1] = found[-1][0]._replace(said=line.text), found[-1][1]
        previous = "" if candidate else line.text
    clear = {candidate.key for candidate, is_doubtful in found if not is_doubtful}
    return [candidate for candidate, _ in found if candidate.key in clear]


def _bare_names(text: str) -> list[_Candidate]:
    """Lines with only a name, and perhaps a post, above something said: the layout of an earnings call."""
    found = []
    for match in _BARE_NAME.finditer("\n" + text):  # A pattern that starts with a literal is found sooner.
        name, said = match["name"], match["said"].rstrip()
        is_speech = (len(said) > _SHORTEST_WRAPPED and not said.istitle()) or FINISHED.search(said[-8:])
        if not is_speech or said[0].islower() or name.endswith(".") or not _could_be_name(name, False):
            continue
        if _lexicon.SENTENCE_OPENERS.isdisjoint(name.lower().split()):
            end, first = match.end() - 1, match.start("name") - 1
            start, span = end - len(match[0].lstrip()), (first, first + len(name))
            found.append(_Candidate(name, start, span, end, said, (False, False), False))
    return found


def _bare_speakers(candidates: list[_Candidate], text_start: int) -> list[_Candidate]:
    """Such lines are headings, unless the same few come back in turn and what follows them is talk."""
    counts = Counter(candidate.key for candidate in candidates)
    kept = [c for c in candidates if c.is_someone or counts[c.key] > 1 or " " in c.name]
    if len({label.key for label in kept}) < 2:
        return []
    if len(kept) < 5 and kept[0].start == text_start and all("I " in label.said for label in kept):
        return kept
    # A title shows no speaker here, as a chapter may be called "Mr. Marvel".
    has_role = [label.key in _lexicon.ROLES for label in kept]
    familiar = sum(role or counts[label.key] > 1 for label, role in zip(kept, has_role, strict=True))
    talks = sum(
        role or bool(_OWN_TALK.search(label.said)) for label, role in zip(kept, has_role, strict=True)
    )
    short = sum(following.start - label.end < _LONG_TURN for label, following in pairwise(kept))
    is_talk = familiar > len(kept) / 2 and talks >= _TALKING_SHARE * len(kept) and short >= len(kept) / 3
    return kept if is_talk and len(kept) > 2 else []


def _lines(text: str) -> Iterator[Line]:
    """The lines of the text, or the turns of a transcript that has been flattened into one line."""
    whole = list(lines(text, 0, len(text)))
    filled = [line for line in whole if line.text]
    if len(filled) != 1 or not _candidate(filled[0]):
        yield from whole
        return
    starts = [filled[0].start, *(match.end() for match in _INLINE_LABEL.finditer(text))]
    for start, end in pairwise([*starts, len(text)]):
        yield Line(start, text[start:end].rstrip(), 0, is_code=False)


def _runs_into(previous: str, candidate: _Candidate) -> bool:
    """Whether the supposed label is the middle of a wrapped sentence."""
    if not previous or candidate.is_someone or FINISHED.search(previous[-8:]):
        return False
    wide = len(previous) > 50
    return previous.rsplit(None, 1)[-1] in _lexicon.UNFINISHED or (wide and candidate.name.islower())


def _candidate(line: Line) -> _Candidate | None:
    match = next(filter(None, (pattern.match(line.text) for pattern in _LABELS)), None)
    if line.is_code or match is None:
        return None
    parts = match.groupdict()
    is_timed = any(parts.get(group) for group in ("time", "stamp", "clock"))
    if not _could_be_name(match["name"], is_timed):
        return None
    name_span = line.start + match.start("name"), line.start + match.end("name")
    shape = bool(parts.get("bullet")), bool(parts.get("bold"))
    said = line.text[match.end() :].lstrip()
    # A name and a time with no colon may as well be a line of a timetable.
    is_timed = is_timed and match.re is not _LABELS[-1]
    return _Candidate(match["name"], line.start, name_span, line.start + match.end(), said, shape, is_timed)


def _could_be_name(name: str, is_timed: bool) -> bool:
    words = name.split()
    lower = _LETTERS.findall(name.lower())
    if lower[0] in _lexicon.ROLES and (len(lower) == 1 or len(lower[0]) > 1) and len(words) <= 2:
        return lower[-1] not in _lexicon.HEADINGS or len(lower) == 1
    titled = len(words) > 1 and lower[0] in TITLES
    if not titled and _is_heading(words, lower):
        return False
    if name.islower():
        plain = _lexicon.SENTENCE_OPENERS.isdisjoint(lower) and SPEECH_TAGS.isdisjoint(lower)
        return plain and len(words) <= 2 + titled
    capitalised = all(not word[0].islower() or word in PARTICLES for word in words)
    return (capitalised or len(words) == 1) and (is_timed or not words[-1].isdigit() or len(words) == 2)


def _is_heading(words: list[str], lower: list[str]) -> bool:
    def listed(word: str) -> bool:
        return word in _lexicon.HEADINGS or word.removesuffix("s") in _lexicon.HEADINGS

    if lower[-1].endswith(_ABSTRACT_ENDINGS) and len(lower[-1]) > 7:
        return True
    if words[-1].isdigit() or len(lower[-1]) == 1 or set(lower[-1]) <= set("ivx"):
        return listed(lower[0]) or listed("".join(lower))
    return listed(lower[-1]) or listed("".join(lower)) or (len(lower) > 1 and lower[0] in ("how", "why"))


def _speakers(candidates: list[_Candidate], text_start: int) -> list[_Candidate]:
    """Those of a text's candidates that label turns."""
    counts = Counter(candidate.key for candidate in candidates)
    if {"user", "assistant"} <= counts.keys() or {"human", "assistant"} <= counts.keys():
        # Answers are full of labelled lines, and nobody else takes part.
        return [candidate for candidate in candidates if candidate.is_someone]
    if not candidates:
        return []
    # Forms and headers come before the first thing said; lists inside a turn are set differently.
    first = next((n for n, c in enumerate(candidates) if _is_likely(c, counts)), len(candidates))
    shape = candidates[min(first, len(candidates) - 1)].shape
    kept = [c for c in candidates[first:] if c.shape == shape or counts[c.key] > 1]
    if len(kept) == 1:
        (lone,) = kept
        is_title = lone.said.istitle() and not lone.says_a_sentence
        sure = lone.is_someone and (lone.talks or lone.says_a_sentence or lone.is_timed)
        return kept if sure or (lone.start == text_start and lone.talks and not is_title) else []
    return kept if kept and _is_conversation(kept, counts, text_start) else []


def _is_likely(candidate: _Candidate, counts: Counter[str]) -> bool:
    return candidate.talks or candidate.says_a_sentence or candidate.is_timed or counts[candidate.key] > 1


def _is_conversation(labels: list[_Candidate], counts: Counter[str], text_start: int) -> bool:
    def share(values: Iterator[bool]) -> float:
        return sum(values) / len(labels)

    familiar = share(label.is_someone or counts[label.key] > 1 for label in labels)
    if share(label.is_timed for label in labels) > 0.5:
        return True
    several = len({label.key for label in labels}) > 1
    if several and familiar > 0.5 and share(label.says_a_sentence for label in labels) > 0.5:
        return True
    talks = share(label.talks for label in labels)
    if familiar >= 0.2:
        return talks >= _TALKING_SHARE
    # Labels that never come back are topics if they are many or set as a list, however chatty.
    if len(labels) > (2 if any(labels[0].shape) else 8):
        return False
    if labels[0].start > text_start:
        return talks > 0.5
    reports = share(label.says_a_sentence and bool(_CLAUSE.search(label.said)) for label in labels)
    return talks >= _TALKING_SHARE or reports >= 0.5
