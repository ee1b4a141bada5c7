"""Find a document's first names, which a gender swap replaces, among its surnames and other capitals."""

from __future__ import annotations

from random import Random

from anaphora.augment._entities import (
    BEFORE_SURNAMES,
    BINARY,
    OTHER,
    Named,
    Referent,
    is_capitalised,
    key,
    text_at,
    text_before,
)
from anaphora.augment._lexicon import first_names
from anaphora.document import OPENING_QUOTES, Document, Gender
from anaphora.english import TITLES, in_case_of, pronoun

_OPENERS = OPENING_QUOTES | {".", "!", "?", ":", "(", "--", "—", ""}
_COMMON_NAMES = 500


def _opens_with_first_name(named: Named) -> bool:
    """Whether a name is a first name and a surname, unlike *the Scarlet Pimpernel* or *Brazilian Massa*."""
    first = named.name.parts[0]
    if len(named.name.parts) != 2 or len(first) < 3 or named.mention.text.lower().startswith("the "):
        return False
    return first in first_names().gender or not first.endswith(
        ("ian", "can", "ish", "ese", "ial", "er", "or")
    )


class _Evidence:
    """What the chains say about a document's names, in lower case.

    `first_names` open the full name of someone whose gender is known. `others` are the numbers of words
    that are surnames or belong to the name of a thing.
    """

    def __init__(self, found: list[Referent], doc: Document) -> None:
        self.first_names: dict[str, Gender] = {}
        self.parts: set[str] = set()
        self.surnames: set[str] = set()
        self.others: set[int] = set()
        self.common = {word.text for word in doc.words if word.text.islower()}
        for entity in found:
            for named in entity.names:
                if entity.is_person:
                    self._add(doc, named, entity.gender)
                elif entity.type:
                    self.others.update(named.words)
        # Where the family name comes first, it is the one used with a title: Lin Meihua, Dr. Lin.
        for name in (named.name for entity in found for named in entity.names):
            if len(name.parts) == 1 and name.title in BEFORE_SURNAMES:
                self.first_names.pop(name.parts[0], None)

    def _add(self, doc: Document, named: Named, gender: Gender) -> None:
        parts, listed = named.name.parts, first_names().gender
        self.parts.update(parts)
        if len(parts) > 1:
            self.surnames.add(parts[-1])
            self.others.update(number for number in named.words if key(doc.words[number].text) == parts[-1])
        is_possible = parts[0] in listed or parts[0] not in self.common
        if gender != "unknown" and is_possible and _opens_with_first_name(named):
            self.first_names[parts[0]] = listed.get(parts[0], gender)


def _listed_first_names(doc: Document, evidence: _Evidence) -> dict[str, Gender]:
    """The listed names that the document uses as first names. Uses as surnames join `evidence.others`."""
    lexicon = first_names()
    opening, alone = set(evidence.first_names), set()
    for number, word in enumerate(doc.words):
        name = word.text.lower()
        if name not in lexicon.gender or not is_capitalised(word.text) or number in evidence.others:
            continue
        before, leads = text_before(doc, number), is_capitalised(text_at(doc, number + 1))
        inside = before.istitle() and key(before) not in TITLES and text_at(doc, number - 2) not in _OPENERS
        is_sure = name in evidence.parts or name not in lexicon.ambiguous
        if not leads and (inside or key(before) in BEFORE_SURNAMES or key(before) in opening):
            evidence.surnames.add(name)
            evidence.others.add(number)
        elif word.upos in (None, "PROPN"):
            if leads and (is_sure or name not in evidence.common):
                opening.add(name)
            elif is_sure:
                alone.add(name)
    names = (opening | (alone - evidence.surnames)) & lexicon.gender.keys()
    return {name: lexicon.gender[name] for name in sorted(names)}


def swap_first_names(
    doc: Document, found: list[Referent], rng: Random
) -> tuple[dict[str, str], dict[int, str]]:
    """A first name of the other gender for each one in the document, and the words that change."""
    evidence = _Evidence(found, doc)
    genders = _listed_first_names(doc, evidence) | evidence.first_names
    taken = {word.text.lower() for word in doc.words}
    taken.update(sentence.speaker.lower() for sentence in doc.sentences if sentence.speaker)
    names: dict[str, str] = {}
    for gender in BINARY:
        old = [name for name in genders if genders[name] == gender]
        free = [name for name in first_names().pool[OTHER[gender]] if name not in taken]
        free = free[: max(_COMMON_NAMES, len(old))]
        names.update(zip(old, rng.sample(free, min(len(old), len(free))), strict=False))
    changes = {}
    for number, word in enumerate(doc.words):
        name = word.text.lower()
        if name not in names or not word.text[0].isupper() or word.upos not in (None, "PROPN"):
            continue
        if number not in evidence.others and not (name == "will" and pronoun(text_at(doc, number + 1))):
            changes[number] = in_case_of(word.text, names[name])
    return names, changes
