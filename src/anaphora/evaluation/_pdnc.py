"""Speakers, and the pronouns in speech, over whole novels of the Project Dialogism Novel Corpus (PDNC).

A chain stands for the character whose listed names it holds most often. A label counts if it is the main name
of a character who is not marked minor, and no answer is a wrong answer. The corpus labels no *I*, *me* or
*my*: they are taken to mean the speaker, and scored apart.
"""

from __future__ import annotations

import ast
import csv
import io
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from anaphora._files import PathLike, read_text
from anaphora.document import Document, Quotation, Span
from anaphora.errors import InputError
from anaphora.evaluation._calibration import calibration

SURE = 0.9
_PERSONS = {
    **dict.fromkeys(("you", "your"), "second_person"),
    **dict.fromkeys(("he", "him", "his", "she", "her"), "third_person"),
}
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]e|[Mm]y)\b")
_GENDERS = {"F": "feminine", "M": "masculine"}
_NARRATOR = "_narr"
_T = TypeVar("_T")


class Character(NamedTuple):
    name: str
    aliases: list[str]
    gender: str | None
    is_minor: bool


class Speech(NamedTuple):
    """A quotation in its parts, without their marks."""

    parts: list[Span]
    speaker: str
    addressees: list[str]
    kind: str
    mentions: list[tuple[Span, list[str]]]


class Outcome(NamedTuple):
    """One thing to get right: a `speaker`, `addressee`, `first_person` or labelled `pronoun`."""

    task: str
    kind: str
    span: Span
    gold: str
    predicted: str | None
    confidence: float | None

    @property
    def is_right(self) -> bool:
        return self.gold == self.predicted


@dataclass
class Novel:
    """A novel's text and labels."""

    id: str
    text: str
    characters: list[Character]
    speeches: list[Speech]

    @property
    def cast(self) -> list[dict[str, Any]]:
        """The listed characters, as `cast=` takes them."""
        return [{"name": c.name, "aliases": c.aliases, "gender": c.gender} for c in self.characters]


def is_pdnc(path: PathLike) -> bool:
    """Whether a folder is one of PDNC's novels, or has them in its subfolders."""
    return bool(_folders(Path(path)))


def read_pdnc(path: PathLike) -> list[Novel]:
    """The novel of a folder, or those of its subfolders."""
    return [
        Novel(
            folder.resolve().name,
            read_text(_file(folder, "novel_text.txt")),
            _rows(_file(folder, "character_info.csv"), _character),
            _rows(_file(folder, "quotation_info.csv"), _speech),
        )
        for folder in _folders(Path(path))
    ]


def _folders(root: Path) -> list[Path]:
    patterns = (f"{above}quotation_info.csv*" for above in ("", "*/", "*/*/"))
    return sorted({path.parent for pattern in patterns for path in root.glob(pattern)})


def _file(folder: Path, name: str) -> Path:
    for path in (folder / name, folder / f"{name}.gz"):
        if path.is_file():
            return path
    raise InputError(f"a novel of PDNC needs its {name}", str(folder))


def _rows(path: Path, parse: Callable[[dict[str, str]], _T]) -> list[_T]:
    rows = csv.DictReader(io.StringIO(read_text(path)))
    try:
        return [parse(row) for row in rows]
    except KeyError as error:
        raise InputError(f"there is no column {error}", str(path)) from None
    except (csv.Error, SyntaxError, TypeError, ValueError):
        raise InputError("the row is cut short, or has a broken list", str(path), rows.line_num) from None


def _character(row: dict[str, str]) -> Character:
    name = row["Main Name"]
    aliases = sorted({*ast.literal_eval(row["Aliases"])} - {name, _NARRATOR})
    return Character(name, aliases, _GENDERS.get(row["Gender"]), row["Category"] == "minor")


def _speech(row: dict[str, str]) -> Speech:
    columns = ("quoteByteSpans", "addressees", "mentionSpansList", "mentionEntitiesList")
    parts, addressees, spans, people = (ast.literal_eval(row[column]) for column in columns)
    mentions = [
        ((start, end), names)
        for part in zip(spans, people, strict=True)
        for (start, end), names in zip(*part, strict=False)  # A few rows have spare names.
    ]
    parts = [(start, end) for start, end in parts]
    return Speech(parts, row["speaker"], addressees, row["quoteType"].lower(), mentions)


def _key(name: str) -> str:
    """A name without regard to case, line breaks, stops and a possessive ending."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"['’]s$", "", name.lower())))


def pdnc_outcomes(novel: Novel, doc: Document) -> Iterator[Outcome]:
    """What a resolved novel says of each speaker, lone addressee and pronoun that is counted."""
    if doc.text != novel.text:
        raise InputError(f"the predictions for {novel.id} are of another text")
    bearers: defaultdict[str, list[Character]] = defaultdict(list)
    for character in sorted(novel.characters, key=lambda each: each.is_minor):
        for key in {*map(_key, [character.name, *character.aliases])}:
            bearers[key].append(character)
    counted = {_key(c.name): c.name for c in novel.characters if not c.is_minor}
    stands_for: dict[int | None, str] = {}
    for chain in doc.chains:
        if votes := Counter(c.name for m in chain.mentions for c in bearers.get(_key(m.text), ())):
            stands_for[chain.id] = votes.most_common(1)[0][0]
    found = {(m.start, m.end): (stands_for.get(c.id), m.confidence) for c in doc.chains for m in c.mentions}
    ends = [quotation.end for quotation in doc.quotations]
    for speech in novel.speeches:
        start, end = part = speech.parts[0]
        number = bisect_right(ends, (start + end) // 2)
        quotation = next((q for q in doc.quotations[number : number + 1] if q.start < end), Quotation(*part))
        if gold := counted.get(_key(speech.speaker)):
            answer = stands_for.get(quotation.speaker)
            yield Outcome("speaker", speech.kind, part, gold, answer, quotation.confidence)
            for span in (
                m.span() for each in speech.parts for m in _FIRST_PERSON.finditer(novel.text, *each)
            ):
                yield Outcome("first_person", speech.kind, span, gold, *found.get(span, (None, None)))
        if len(speech.addressees) == 1 and (gold := counted.get(_key(speech.addressees[0]))):
            answer = stands_for.get(quotation.addressee)
            yield Outcome("addressee", speech.kind, part, gold, answer, None)
        for span, names in speech.mentions:
            person = _PERSONS.get(novel.text[slice(*span)].lower())
            if person and len(names) == 1 and (gold := counted.get(_key(names[0]))):
                yield Outcome("pronoun", person, span, gold, *found.get(span, (None, None)))


def score_pdnc(novels: Sequence[Novel], predicted: Sequence[Document]) -> dict[str, Any]:
    """The measure as JSON data: over all the novels, for each, and by kind of quotation and of pronoun.

    `sure_pronouns` is the share right of those with a confidence of 0.9 or more, and `sure_share` the share
    of the pronouns that have it.
    """
    by_novel = {n.id: list(pdnc_outcomes(n, doc)) for n, doc in zip(novels, predicted, strict=True)}
    outcomes = [outcome for each in by_novel.values() for outcome in each]
    report: dict[str, Any] = {"all": _summary(outcomes)}
    report["novels"] = {name: _summary(each) for name, each in by_novel.items()}
    for task in ("speaker", "pronoun"):
        own = [outcome for outcome in outcomes if outcome.task == task]
        kinds = {kind: [o for o in own if o.kind == kind] for kind in sorted({o.kind for o in own} - {"nan"})}
        report[f"{task}s"] = {kind: {"count": len(of), "right": _share(of)} for kind, of in kinds.items()}
        if judged := [(o.confidence, o.is_right) for o in own if o.confidence is not None]:
            report[f"calibration_of_{task}s"] = calibration(judged)
    return report


def _share(outcomes: Sequence[Outcome]) -> float | None:
    return sum(outcome.is_right for outcome in outcomes) / len(outcomes) if outcomes else None


def _summary(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    speakers, addressees, first_person, pronouns = (
        [outcome for outcome in outcomes if outcome.task == task]
        for task in ("speaker", "addressee", "first_person", "pronoun")
    )
    sure = [outcome for outcome in pronouns if (outcome.confidence or 0) >= SURE]
    return {
        "quotations": len(speakers),
        "speakers": _share(speakers),
        "addressees": _share(addressees),
        "first_person": _share(first_person),
        "pronouns": _share(pronouns),
        "sure_pronouns": _share(sure),
        "sure_share": len(sure) / len(pronouns) if pronouns else None,
    }
