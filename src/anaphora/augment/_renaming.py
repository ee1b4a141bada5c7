"""Give people and things other names, so that a model learns how names work and not which ones exist."""

from __future__ import annotations

from dataclasses import replace
from random import Random

from anaphora.augment._acronyms import GENERIC_WORDS
from anaphora.augment._edit import replace_words
from anaphora.augment._entities import (
    BEFORE_SURNAMES,
    Referent,
    entities,
    key,
    respell_names,
    speaker_renamer,
)
from anaphora.augment._lexicon import invented_name
from anaphora.document import Document
from anaphora.english import TITLES, clash, counterpart, in_case_of, similar_parts

_RENAMED_TYPES = frozenset({"organization", "place", "org", "gpe", "loc", "fac"})
_THINGS_RENAMED = 0.5


def rename(doc: Document, rng: Random) -> Document:
    """Give invented names to the people, and to about half of the organisations and places."""
    lower = {word.text for word in doc.words if word.text.islower()}
    taken = {word.text.lower() for word in doc.words}

    def is_distinctive(part: str) -> bool:
        common = part in lower or part in GENERIC_WORDS or part in TITLES or counterpart(part)
        return len(part) > 2 and part.isalpha() and not common

    names: dict[str, str] = {}
    for entity in entities(doc):
        parts = [part for named in entity.names if not named.name.acronym for part in named.name.parts]
        parts = sorted(filter(is_distinctive, dict.fromkeys(parts)), key=len, reverse=True)
        if not entity.is_person:
            if entity.type not in _RENAMED_TYPES or rng.random() >= _THINGS_RENAMED:
                continue
            # Only knowledge of the world joins "Holland" to "the Netherlands"; such names must stay.
            shared = [p for p in parts if all(p in n.name.parts and not n.name.acronym for n in entity.names)]
            parts = shared[:1]
        for number, part in enumerate(parts):
            if part not in names:
                long = next((names[p] for p in parts[:number] if similar_parts(p, part)), "")
                if len(long) > 5 and long[:4] not in taken:
                    names[part] = long[:4]
                    taken.add(long[:4])
                else:
                    names[part] = invented_name(rng, taken)
    return replace_words(doc, respell_names(doc, names), speaker=speaker_renamer(names))


def _surname(person: Referent) -> str | None:
    names = (n.name for n in person.names if len(n.name.parts) > 1 or n.name.title in BEFORE_SURNAMES)
    return next((name.parts[-1] for name in names if name.parts[-1].isalpha()), None)


def _first_name(person: Referent, surname: str) -> str | None:
    names = (n.name for n in person.names if len(n.name.parts) > 1 and n.name.parts[-1] == surname)
    return next((name.parts[0] for name in names if len(name.parts[0]) > 2), None)


def share_surname(doc: Document, rng: Random) -> Document:
    """Give pairs of people one surname. Where the second went by the bare surname, they go by first name."""
    lower = {word.text for word in doc.words if word.text.islower()} | GENERIC_WORDS
    people = [(e, surname) for e in entities(doc) if e.is_person and (surname := _surname(e))]
    people = [
        (e, surname) for e, surname in people if surname not in lower and _first_name(e, surname) not in lower
    ]
    people.sort(key=lambda person: -len(person[0].chain.mentions) * rng.uniform(0.5, 1))
    names: dict[str, str] = {}
    changes: dict[int, str] = {}
    used: set[str] = set()
    for number, (keeper, surname) in enumerate(people):
        for taker, old in people[number + 1 : number + 6]:
            if surname == old or used & {surname, old}:
                continue
            first_names = _told_apart(doc, keeper, surname, taker, old)
            if first_names is not None:
                names[old] = surname
                changes |= first_names
                used |= {surname, old}
    return replace_words(doc, respell_names(doc, names) | changes, speaker=speaker_renamer(names))


def _told_apart(
    doc: Document, keeper: Referent, surname: str, taker: Referent, old: str
) -> dict[int, str] | None:
    """The first names that keep `taker` apart from `keeper` under one surname, or None if nothing does."""
    first_name = _first_name(taker, old)
    kept = {named.name for named in keeper.names}
    changes = {}
    distinct = False
    for named in taker.names:
        name = replace(named.name, parts=tuple(surname if part == old else part for part in named.name.parts))
        if named.name.parts == (old,) and name.title is None:
            if first_name is None:
                return None
            word = next(number for number in named.words if key(doc.words[number].text) == old)
            changes[word] = in_case_of(doc.words[word].text, first_name)
        elif name in kept or (name.parts == (surname,) and name.gender in ("unknown", keeper.gender)):
            return None
        distinct = distinct or any(clash(name, other) for other in kept)
    return changes if distinct else None
