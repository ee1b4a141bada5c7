"""The user's list of people, and the mentions that name them."""

from __future__ import annotations

import unicodedata
import warnings
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from anaphora.decoding._kinship import between
from anaphora.decoding._mentions import Found
from anaphora.document import Gender, Word
from anaphora.english import ARTICLES, POSSESSIVES, Name, parse_name, pronoun, without_clause
from anaphora.errors import AnaphoraWarning, InputError

_SPELLINGS: dict[Gender, str] = {
    "feminine": "f female woman she she/her",
    "masculine": "m male man he he/him",
    "nonbinary": "non-binary they they/them",
    "neuter": "it",
    "unknown": "u x ?",
}
_GENDERS = {word: gender for gender, words in _SPELLINGS.items() for word in (gender, *words.split())}
_LONGEST = 12  # words
_SHOWN = 5


class Person(NamedTuple):
    name: str
    aliases: tuple[str, ...] = ()
    gender: Gender = "unknown"


def _refusal(cause: str) -> InputError:
    return InputError(cause, "cast")


def read_cast(value: object) -> list[Person]:
    """The people that a JSON value lists."""
    if value is None:
        return []
    if not isinstance(value, list | tuple):
        raise _refusal(f'expected a list such as [{{"name": "Ada Oke"}}], not a {type(value).__name__}')
    people, places = [], dict[str, int]()
    for number, entry in enumerate(value, 1):
        try:
            people.append(person := _person({"name": entry} if isinstance(entry, str) else entry))
        except ValueError as error:
            raise _refusal(f"entry {number}: {error}") from None
        if (earlier := places.setdefault(person.name.casefold(), number)) != number:
            raise _refusal(
                f"entries {earlier} and {number} are both named {person.name!r:.60}; merge them, "
                "or tell them apart by their names and give both this alias"
            )
    return people


def _person(entry: object) -> Person:
    if not isinstance(entry, Mapping):
        raise ValueError(f"expected an object with a name, not {entry!r:.60}")
    name, aliases, gender = entry.get("name"), entry.get("aliases") or [], entry.get("gender") or "unknown"
    if not isinstance(name, str) or not _key(name):
        raise ValueError(f"it needs a name, and has {name!r:.40}")
    aliases = [aliases] if isinstance(aliases, str) else aliases
    if not isinstance(aliases, list | tuple) or not all(isinstance(alias, str) for alias in aliases):
        raise ValueError(f"the aliases of {name!r:.60} must be a list of names")
    if (known := _GENDERS.get(str(gender).strip().lower())) is None:
        raise ValueError(f"the gender of {name!r:.60} is {gender!r:.40}; give one of {', '.join(_SPELLINGS)}")
    return Person(" ".join(name.split()), tuple(aliases), known)


def _key(text: str) -> str:
    """A name's letters and digits, without an article or a possessive ending."""
    words = unicodedata.normalize("NFKC", text).replace("’", "'").casefold().split()
    words = words[len(words) > 1 and words[0] in ARTICLES :]
    bare = " ".join(words[: -1 if len(words) > 1 and words[-1] in POSSESSIVES else None]).removesuffix("'s")
    return "".join(filter(str.isalnum, bare))


def name_people(cast: Sequence[Person], found: list[Found], words: Sequence[Word]) -> None:
    """Set the `people` of each mention that is a listed name, or a form of one that is not listed itself."""
    listed: dict[tuple[str, bool], set[int]] = {}
    names: list[tuple[Name, int]] = []
    for number, person in enumerate(cast):
        for alias in (person.name, *person.aliases):
            if not _key(alias) or pronoun(alias.strip()):
                continue
            # *The Voice* is also *the voice*, but *Rose* is not *a rose*.
            is_description = alias.islower() or alias.split()[0].lower() in ARTICLES or not alias.istitle()
            for is_proper in {True, not is_description}:
                listed.setdefault((_key(alias), is_proper), set()).add(number)
            if name := parse_name(alias.split()):
                names.append((name, number))
    forms: dict[Name, frozenset[int]] = {}
    for mention in found:
        if not mention.is_written or mention.pronoun or mention.end - mention.first > 4 * _LONGEST:
            continue
        own, head = without_clause(words, mention.first, mention.end), words[mention.head]
        is_proper = head.upos == "PROPN" or not head.text.islower()
        if own[0].lower() not in ("a", "an") or is_proper:
            mention.people = frozenset(listed.get((_key(" ".join(own)), is_proper), ()))
        if not mention.people and (name := mention.name) and mention.is_human:
            if name not in forms:
                forms[name] = _bearers(name, names, cast)
            mention.people = forms[name]
        if len(mention.people) > 1:
            mention.kind = "noun"  # The cues about names would only second-guess the cast.
    met = {person for mention in found for person in mention.people}
    if absent := [repr(person.name) for number, person in enumerate(cast) if number not in met]:
        more = f" and {len(absent) - _SHOWN} more" if len(absent) > _SHOWN else ""
        message = f"the text never mentions {', '.join(absent[:_SHOWN])}{more} of the cast"
        warnings.warn(message, AnaphoraWarning, stacklevel=2)


def _bearers(name: Name, names: list[tuple[Name, int]], cast: Sequence[Person]) -> frozenset[int]:
    """Those whose listed names differ from this one at most in being fuller, or in a title."""
    if same := frozenset(person for known, person in names if known == name):
        return same
    apt = {
        n
        for n, person in enumerate(cast)
        if "unknown" in (person.gender, name.gender) or person.gender == name.gender
    }
    apt -= {person for known, person in names if between(name, known) == "clashing"}
    return frozenset(
        person
        for known, person in names
        if person in apt and between(name, known) == "variant" and len(name.parts) <= len(known.parts)
    )
