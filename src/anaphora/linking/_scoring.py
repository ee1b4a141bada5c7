"""Weigh the entities that a chain may denote against each other, and against none of them.

Every weight is in log odds against "the base does not hold it", which scores 0. They are set by hand and
checked on GUM, and not fitted to it, as they must also serve bases quite unlike the starter base.
"""

from __future__ import annotations

import math
import re
from dataclasses import dataclass

from anaphora.english import (
    SURNAME_TITLES,
    Name,
    clash,
    is_ordinary_word,
    is_variant,
    parse_name,
    similar_parts,
)
from anaphora.linking._entities import Entity, is_wikidata_id
from anaphora.linking._keys import FUNCTION_WORDS, acronyms_of, key_of, topics_of
from anaphora.linking._naming import Called
from anaphora.linking._profile import Profile, short_forms
from anaphora.linking._types import agreement, type_of

_FULL_NAME = 3.5  # the same name of several words
_ONE_WORD = 1.5  # the same word: *Athens*, *UTM*
_VARIANT = 1.5  # *Joe Biden* for *Joseph R. Biden*
_CONCEPT = 0.5  # *marine biology*
_SURNAME = -1.5  # these need the context's support
_GENERIC = -2.0
_ACRONYM = -2.0
_PART_OF_NAME = -2.5
_MONONYM = -1.2  # *Plato*, but also *Jason*
_FIRST_NAME = -1.5
_OWN_ENTITY = 1.7  # a user's own base was made for the texts, so its Varga is likely theirs
_OWNER_NAMED = 1.5  # *the Senate* in a text that names the United States
_MAIN_NAME = 0.5  # and not an alias
_OTHERS_NAME = -2.0  # *Russia* is an alias of the Soviet Union, and the very name of another country
_FULLER_NAME_UNMET = -5.0
_TYPE = {1: 1.0, 0: 0.0, -1: -5.0}
_QUALIFIER_MET, _QUALIFIER_UNMET = 4.0, -3.2
# For each word of the entity's description, by where the text has it.
_SAID, _NEAR, _ELSEWHERE = 1.2, 0.7, 0.4
_NAMESAKES = -1.5
_MOST_CONTEXT = 4.0
_FAME = 0.3
_POPULARITY = 1.5
_RIVAL_WITHIN = 3.0
_SUPPORT = 1.2  # a word said of the chain, or two nearby
_UNSUPPORTED = -0.5  # the most that a name scores without the support that it needs
_WELL_KNOWN, _KNOWN_FIRM = 8, 3  # in popularity
_COMMON_SURNAME = 8  # bearers in the base

# The famous mostly go without these, and *Mrs. Lincoln* is not the Lincoln that the context points to.
_PRIVATE_TITLES = {"mr": 1.5, "ms": 1.5, "mrs": 3.0, "miss": 3.0, "lady": 3.0}
_TITLE_MET, _TITLE_UNMET = 1.2, -1.2
_KINDS_OF_STUFF = ("substance", "animal", "plant")


@dataclass(slots=True)
class Candidate:
    """An entity in the form that profiles are compared with."""

    entity: Entity
    type: str | None
    main_key: str
    keys: dict[str, str]
    people: list[Name]
    topics: set[str]

    @classmethod
    def of(cls, entity: Entity) -> Candidate:
        kind = type_of(entity.type) or (None if entity.type else type_of(entity.description))
        # *Mercury (planet)* is called *Mercury*.
        names = [*entity.names, *(name.partition(" (")[0] for name in entity.names if name.endswith(")"))]
        parsed = (parse_name(name.split(), proper=True) for name in names if kind in (None, "person"))
        about = f"{entity.description} {entity.keywords} {entity.name}"
        return cls(
            entity,
            kind,
            key_of(entity.name.partition(" (")[0]),
            {key_of(name): name for name in names},
            [name for name in parsed if name],
            topics_of(about if entity.type == kind else f"{about} {entity.type}"),
        )


def choose(profile: Profile, candidates: list[Candidate], elsewhere: set[str]) -> tuple[Entity, float] | None:
    """The likeliest entity and its probability. `elsewhere` are the topics of the document's other names."""
    if profile.type == "person" and all(name.kind == "generic" for name in profile.names):
        return None  # *The President* is whoever holds the office, and not the office.
    scored = []
    is_first_name = _has_only_first_name(profile, candidates)
    keys = {name.key for name in profile.proper}
    called = [each for each in candidates if key_of(each.entity.name) in keys]
    is_taken = profile.type == "place" and any(
        each.type == "place" and each.entity.popularity for each in called
    )
    for candidate in candidates:
        names = _names_score(profile, candidate)
        if names is not None:
            fit = names + _TYPE[agreement(profile.type, candidate.type)]
            fit += _FIRST_NAME * (is_first_name and is_wikidata_id(candidate.entity.id))
            fit += _OTHERS_NAME * (is_taken and candidate not in called)
            context = _context_score(profile, candidate, elsewhere)
            if context < min(_support_needed(name, candidate, candidates) for name in profile.names):
                context = min(context, _UNSUPPORTED - fit)
            scored.append((candidate.entity, fit, context))
    if not scored:
        return None
    # Popularity only decides between namesakes: an obscure entity that has no rival loses nothing by it.
    best_fit = max(fit for _, fit, _ in scored)
    fame = max(entity.popularity for entity, fit, _ in scored if fit >= best_fit - _RIVAL_WITHIN)
    odds = [
        (entity, math.exp(fit + context) * min(1, (1 + entity.popularity) / (1 + fame)) ** _POPULARITY)
        for entity, fit, context in scored
    ]
    entity, best = max(odds, key=lambda pair: pair[1])
    return entity, best / (1 + sum(each for _, each in odds))


def _support_needed(name: Called, candidate: Candidate, rivals: list[Candidate]) -> float:
    """The least context that ties a name to a famous bearer, where many whom the base lacks bear it too."""
    entity, key = candidate.entity, name.key
    if not is_wikidata_id(entity.id) or name.kind != "proper":
        return -math.inf
    is_obscure = entity.popularity < _WELL_KNOWN
    if name.size > 1:
        if name.person and name.size == 2 and is_obscure:  # *John Smith*
            surname = f" {name.person.parts[-1]}"
            bearers = sum(each.type == "person" and each.main_key.endswith(surname) for each in rivals)
            if entity.name.endswith(")") or bearers >= _COMMON_SURNAME:
                return _ELSEWHERE
        is_shared = _match(name, candidate) is None
    elif name.person:  # *Blair*, but neither *Plato* nor *Prime Minister Blair*
        is_whole = key == candidate.main_key and not (is_obscure and is_ordinary_word(key))
        is_shared = not is_whole and _title_score(name.person.title, candidate) <= 0
    elif name.is_acronym and len(key) == 2:
        is_shared = key not in ("eu", "un")  # The keys of *US* and *UK* are spelt out.
    elif name.is_acronym and len(key) == 3:
        is_shared = is_obscure and (key != candidate.main_key or not entity.popularity)
    else:  # *Heroes*, *Apex*
        is_known = not is_obscure or (candidate.type == "organization" and entity.popularity >= _KNOWN_FIRM)
        is_shared = not is_known and candidate.type != "place" and is_ordinary_word(key)
    return _SUPPORT if is_shared else -math.inf


def _has_only_first_name(profile: Profile, candidates: list[Candidate]) -> bool:
    """Whether the chain is a bare *Douglas*, which the base also knows as somebody's first name."""
    if not all(name.person and name.size == 1 and not name.person.title for name in profile.names):
        return False
    people = (person for each in candidates if each.type == "person" for person in each.people)
    first_names = {person.parts[0] for person in people if len(person.parts) > 1 and not person.suffix}
    return any(name.key in first_names for name in profile.names)


def _names_score(profile: Profile, candidate: Candidate) -> float | None:
    """How well the entity explains all the chain's names, or `None` if it has none of them."""
    met = {name: score for name in profile.names if (score := _match(name, candidate)) is not None}
    if not met:
        return None
    best = max(met, key=met.__getitem__)
    score = met[best] + _MAIN_NAME * any(name.key == candidate.main_key for name in met)
    unmet = [name for name in profile.proper if name not in met]
    if any(_contradicts(name, best, profile) for name in unmet):
        score += _FULLER_NAME_UNMET
    # One stray mention in a long chain does not name it.
    strangers = [name for name in unmet if set(name.key.split()).isdisjoint(best.key.split())]
    against = max((profile.names[name] for name in strangers if not name.is_acronym), default=0)
    support = sum(profile.names[name] for name in met)
    return score - 2 * math.log(max(1, against / support))


def _match(name: Called, candidate: Candidate) -> float | None:
    spelling = candidate.keys.get(name.key)
    if name.kind == "common":
        is_people = candidate.type == "person" and candidate.entity.name == name.text
        is_concept = spelling is not None and (
            spelling.islower() or name.size > 1 or candidate.type in _KINDS_OF_STUFF or is_people
        )
        return _CONCEPT if is_concept else None
    if name.kind == "generic":
        return None if spelling is None else _GENERIC
    if name.person and candidate.people:
        return _person_match(name, name.person, candidate)
    if spelling is not None:
        if name.size > 1:
            return _FULL_NAME
        # *Apple* is not the fruit, and *WA* is not *Wa*.
        other_case = spelling.islower() != name.text.islower() or (
            spelling.isupper() != name.text.isupper() and len(name.key) <= 4
        )
        return _ONE_WORD - 2 * other_case
    prior = 0 if is_wikidata_id(candidate.entity.id) else _OWN_ENTITY
    if name.is_acronym:
        spelt_out = name.key in acronyms_of(candidate.entity)
        return _ACRONYM + prior + (len(name.key) > 3) if spelt_out else None
    words = set(name.key.split()) - FUNCTION_WORDS
    best = None
    for key in candidate.keys:
        others = set(key.split()) - FUNCTION_WORDS
        if words == others:
            return _VARIANT
        if f" {name.key} " in f" {key} " and len(others) <= 2 * len(words):
            best = _PART_OF_NAME + min(len(words) - 1, 2 if prior else 1)
            # Firms go by the start of their names. *Millbrook* is not *Millbrook Bridge*.
            best += prior * (candidate.type == "organization" and key.startswith(name.key))
    return best


def _person_match(name: Called, person: Name, candidate: Candidate) -> float | None:
    if name.key in candidate.keys and " " in name.key and person.title not in SURNAME_TITLES:
        return _FULL_NAME if name.size > 1 else _VARIANT
    alike = [
        other
        for other in candidate.people
        if is_variant(person, other) and other.parts[-1] == person.parts[-1]
    ]
    if not alike:
        return _SURNAME if name.key in candidate.keys else None
    if name.size == 1:
        entity = candidate.entity
        # Nobody goes by the surname of a name that they gave up.
        surname = key_of(person.parts[0])
        if surname not in candidate.keys and surname not in candidate.main_key:
            return None
        prior = _FAME * math.log1p(entity.popularity) if is_wikidata_id(entity.id) else _OWN_ENTITY
        if candidate.main_key == name.key:
            return _MONONYM + prior
        return _SURNAME + prior + _title_score(person.title, candidate)
    if any(other.parts == person.parts and other.suffix == person.suffix for other in alike):
        return _FULL_NAME
    # The first names must be alike: *Boris Johnson* is not *Lyndon B. Johnson*. An initial proves little.
    given = person.parts[0]
    others = [other.parts for other in alike if len(other.parts) > 1 and similar_parts(given, other.parts[0])]
    if len(given) == 1:
        return _SURNAME if any(len(other) >= len(person.parts) for other in others) else None
    return _VARIANT if any(len(other[0]) > 1 for other in others) else None


def _title_score(title: str | None, candidate: Candidate) -> float:
    """*General Scott* is likelier the Scott whom the base calls a general."""
    if title in _PRIVATE_TITLES:
        return -_PRIVATE_TITLES[title]
    if title is None or not candidate.entity.description:
        return 0
    if not topics_of(title).isdisjoint(candidate.topics):
        return _TITLE_MET
    return _TITLE_UNMET * is_wikidata_id(candidate.entity.id)


def _contradicts(unmet: Called, met: Called, profile: Profile) -> bool:
    """Whether a name that the entity lacks is a fuller form of the one it has: *Pittock Mansion*."""
    if unmet.size <= met.size or unmet.qualifier:
        return False
    if unmet.person and met.person:
        is_part = met.size == 1 and met.person.parts[0] in unmet.person.parts
        is_stray = met.size == 1 and not unmet.person.phrasal and profile.names[met] <= profile.names[unmet]
        return is_part or is_stray or clash(unmet.person, met.person)
    if met.is_acronym:
        return met.key in short_forms(unmet)
    return met.size == 1 and met.key in unmet.key.split() and 3 * profile.names[unmet] >= profile.names[met]


def _context_score(profile: Profile, candidate: Candidate, elsewhere: set[str]) -> float:
    qualifiers = topics_of(" ".join(name.qualifier for name in profile.names))
    own = topics_of(" ".join(name.text for name in profile.names))
    score = 0.0
    for topic in sorted(candidate.topics - own):
        far = _ELSEWHERE * (topic in elsewhere)
        score += _SAID if topic in profile.said else _NEAR if topic in profile.near else far
    score = min(score, _MOST_CONTEXT)
    # A title such as *Andover, Kansas* admits that there are namesakes, whether the base holds them or not.
    added = "".join(re.split(r", | \(", candidate.entity.name, maxsplit=1)[1:])
    is_unmet = all(topics_of(added).isdisjoint(each) for each in (profile.said, profile.near, elsewhere))
    if topics_of(added) and is_unmet and not (added.islower() and type_of(added) == profile.type):
        score += _NAMESAKES
    if next(iter(profile.names)).kind == "generic":
        owner = topics_of(candidate.entity.name) - own
        score += _OWNER_NAMED * bool(owner and owner <= elsewhere)
    if qualifiers and candidate.entity.description:
        score += _QUALIFIER_UNMET if qualifiers.isdisjoint(candidate.topics) else _QUALIFIER_MET
    elif added and (codes := [name.qualifier for name in profile.names if name.qualifier.isupper()]):
        # *Long Beach, NY* is not in California.
        score += _QUALIFIER_MET if any(_abbreviates(code, added) for code in codes) else _QUALIFIER_UNMET
    return score


def _abbreviates(code: str, place: str) -> bool:
    letters = code.replace(".", "")
    return letters in ("US", "UK") or re.match(".*".join(map(re.escape, letters)), place.upper()) is not None
