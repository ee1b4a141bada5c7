"""What lexicons say about each candidate: agreement and selectional preferences."""

from __future__ import annotations

import gzip
import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from anaphora.augment import first_names
from anaphora.document import Gender
from anaphora.english import gender_of_word, plural_verb
from anaphora.errors import ModelError
from anaphora.winograd._question import Candidate, Question
from anaphora.winograd._words import DETERMINERS, is_content, predicate, split, stem

FORMAT = 1
LEXICON = Path(__file__).with_name("data") / "lexicon.json.gz"

_IRREGULAR = {"children": "child", "feet": "foot", "teeth": "tooth", "mice": "mouse", "geese": "goose"}
_IRREGULAR |= {"people": "person", "police": "policeman", "cattle": "cow"}
_ENDINGS = (("es", "e"), ("men", "man"), ("ves", "f"), ("ves", "fe"))
_MAY_BE_IT = frozenset({"baby", "child", "infant", "toddler"})
_NAME_CLASH = 0.75


@dataclass(frozen=True)
class Lexicon:
    """`senses` has each noun's share of senses by WordNet class.

    `subjects` and `objects` have, for the stem of a verb or adjective, how many times more often than by
    chance it takes each class in that place.
    """

    senses: dict[str, dict[str, float]]
    subjects: dict[str, dict[str, float]]
    objects: dict[str, dict[str, float]]

    def lemma(self, word: str) -> str:
        """The singular of a noun in lower case."""
        forms = [_IRREGULAR.get(word, word), plural_verb(word)]
        forms += [
            word.removesuffix(plural) + singular for plural, singular in _ENDINGS if word.endswith(plural)
        ]
        return next((form for form in forms if form != word and form in self.senses), word)

    def classes(self, candidate: Candidate) -> dict[str, float]:
        if name_gender(candidate) != "unknown":
            return {"person": 1.0}
        return {} if candidate.is_name else self.senses.get(self.lemma(candidate.head.lower()), {})


@cache
def lexicon() -> Lexicon:
    try:
        fields = json.loads(gzip.decompress(LEXICON.read_bytes()))
        if fields.pop("format") != FORMAT:
            raise ValueError("another format")
        return Lexicon(**fields)
    except (OSError, EOFError, ValueError) as error:
        raise ModelError(f"{LEXICON}: cannot be read ({error}); install anaphora again") from error


def name_gender(candidate: Candidate) -> Gender:
    """The gender of nearly all who bear the candidate's first name, if it is a name and that is listed."""
    names, first = first_names(), candidate.core.split()[0].lower()
    return names.gender.get(first, "unknown") if candidate.is_name else "unknown"


def agreement(question: Question) -> list[float]:
    """Less for a candidate that the pronoun cannot stand for, as the language model does not see it."""
    if question.pronoun is None or question.pronoun.paradigm.person != 3:
        return [0.0] * len(question.candidates)
    return [-_clash(question.pronoun.paradigm.gender, candidate) for candidate in question.candidates]


def _clash(gender: Gender, candidate: Candidate) -> float:
    """From 0 to 1, how far a third-person pronoun of this gender (`unknown` is *they*) misfits."""
    words, head = candidate.core.lower().split(), candidate.head.lower()
    classes = lexicon().classes(candidate)
    is_plural = "and" in words[1:-1] or (not candidate.is_name and lexicon().lemma(head) != head)
    if gender == "unknown":
        if is_plural or classes.get("group", 0) >= 0.5:
            return 0.0
        # One person may be "they", but is so less often than several are.
        return 0.25 if not classes or "person" in classes or "group" in classes else 1.0
    if is_plural:
        return 0.5 if head in lexicon().senses else 1.0
    stated = gender_of_word(words[0] if candidate.is_name and len(words) > 1 else head)
    if stated != "unknown" and (len(words) > 1 or not candidate.is_name):
        return float(stated != gender)
    if (usual := name_gender(candidate)) != "unknown":
        is_sure = words[0] not in first_names().ambiguous
        return (
            0.0 if gender in (usual, "nonbinary") else _NAME_CLASH if is_sure or gender != "neuter" else 0.25
        )
    if gender == "neuter":
        return float(classes.get("person", 0) > 0.6 and head not in _MAY_BE_IT)
    return float(bool(classes) and classes.get("person", 0) + classes.get("animal", 0) < 0.15)


def selection(question: Question) -> list[float]:
    """The log of how well each candidate's class suits the verb or adjective that takes the pronoun."""
    known = lexicon()
    before = split(question.before[-80:].lower())
    before = before[:-1] if before and before[-1] in DETERMINERS else before
    if before and is_content(before[-1]):
        lifts = known.objects.get(stem(before[-1]))
    else:
        lifts = known.subjects.get(stem(predicate(split(question.after.lower())) or ""))
    classes = [known.classes(candidate) for candidate in question.candidates]
    if not lifts or question.owns:
        return [0.0] * len(classes)
    return [
        math.log(sum(share * lifts.get(name, 1) for name, share in each.items()) or 1) for each in classes
    ]


SOURCES: dict[str, Callable[[Question], list[float]]] = {"agreement": agreement, "selection": selection}
