"""What a document says about each chain that has a name: all that linking looks at."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import islice

from anaphora.document import Chain, Document, Mention
from anaphora.english import initials, is_variant
from anaphora.linking._keys import key_of, topics_of
from anaphora.linking._naming import Called, names_in

_WINDOW = 200
_MENTIONS_READ = 8
_MOST_NAMES = 12
_STRAY = 4
_PART = re.compile(
    r"\b((?:north|south)?-?(?:north|south|east|west)(?:ern)?|central|mainland|coastal|inner|outer|upper|lower"
    r"|ancient|classical|medieval|early)\s+$",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Profile:
    """A chain's names, the commonest first, with the number of mentions that have each.

    `said` are the topics of its own mentions and descriptions, and `near` those of the text around them.
    """

    chain: Chain
    names: dict[Called, int]
    type: str | None
    said: set[str]
    near: set[str]

    @property
    def proper(self) -> list[Called]:
        return [name for name in self.names if name.kind == "proper"]


def profiles_of(doc: Document) -> list[Profile]:
    """The profiles of the chains that have something to be looked up by."""
    return [profile for each in named_chains(doc) if (profile := _narrowed(each)).names]


def named_chains(doc: Document) -> list[Profile]:
    """The profiles of the chains with a name in them, be it their own or that of a whole they are part of."""
    profiles = [profile for chain in doc.chains if (profile := _profile(doc, chain))]
    _lend_full_names(profiles)
    return profiles


def _profile(doc: Document, chain: Chain) -> Profile | None:
    if chain.members:
        return None
    types = Counter(mention.entity_type for mention in chain.mentions if mention.entity_type)
    entity_type = chain.entity_type or max(types, key=types.__getitem__, default=None)
    names: Counter[Called] = Counter()
    telling: list[Mention] = []
    for mention in chain.mentions:
        found = names_in(doc, mention, entity_type)
        names.update(found)
        if found and len(telling) < _MENTIONS_READ:
            telling.append(mention)
    if not names:
        return None
    # In a chain with a proper name, *the University* and a common noun only describe it.
    kind = min((name.kind for name in names), key=("proper", "generic", "common").index)
    # A full name comes before its short form, so one that turns up late in a long chain is a stray.
    opening = next(iter(names))
    if opening.kind == "generic" and names[opening] >= _STRAY * (names.total() - names[opening]):
        kind = "generic"
    kept = sorted((name for name in names if name.kind == kind), key=lambda name: (-names[name], -name.size))
    said = [*chain.descriptions, *dict.fromkeys(mention.text for mention in chain.mentions)]
    windows = (doc.text[max(0, m.start - _WINDOW) : m.start + _WINDOW] for m in telling)
    return Profile(
        chain,
        {name: names[name] for name in kept[:_MOST_NAMES]},
        entity_type,
        topics_of(" ".join(text[:_WINDOW] for text in said[: 4 * _MENTIONS_READ])),
        topics_of(" ".join(windows)),
    )


def _narrowed(profile: Profile) -> Profile:
    """*Northern Peru* is not Peru, and *many Peruvians* are not the Peruvians."""
    if not profile.proper:
        return profile
    texts = list(dict.fromkeys(mention.text[:_WINDOW] for mention in profile.chain.mentions))[:_WINDOW]
    names: dict[Called, int] = {}
    for name, count in profile.names.items():
        if profile.type == "person" and name.person is None:
            if not any(key_of(text) == name.key for text in texts):
                continue
        elif name.person is None:
            parts = [_PART.search(text.partition(name.text)[0]) for text in texts if name.text in text]
            if parts and all(parts):
                text = f"{parts[0] and parts[0][1]} {name.text}"
                name = replace(name, text=text, key=key_of(text))
        names[name] = count
    return replace(profile, names=names)


def short_forms(name: Called) -> set[str]:
    """The keys of the one-word names that may stand for a longer one: a surname, or an acronym."""
    if name.size < 2:
        return set()
    if name.person:
        return {name.person.parts[-1].replace("-", " ")}
    return set(map(key_of, initials(name.text.split())))


def short_key(name: Called) -> str | None:
    """The key under which `short_forms` would list this name, if it is a short one."""
    if name.size > 1:
        return None
    if name.person:
        return name.person.parts[0].replace("-", " ")
    return name.key if name.is_acronym else None


def _lend_full_names(profiles: list[Profile]) -> None:
    """Give a chain that has only a surname or an acronym the one full name for it in the document.

    A resolver sometimes splits an entity. *Johnson* beside *Kim Johnson* is then no president.
    """
    full: defaultdict[str, dict[str, Called]] = defaultdict(dict)
    for profile in profiles:
        for name in profile.proper:
            for key in short_forms(name):
                full[key].setdefault(name.person.parts[0] if name.person else name.key, name)
    for profile in profiles:
        proper = profile.proper
        if not proper or any(name.size > 1 for name in proper):
            continue
        choices = list(islice(full.get(short_key(proper[0]) or "", {}).values(), 2))
        if len(choices) == 1 and _stands_for(proper[0], choices[0]):
            profile.names = {choices[0]: profile.names[proper[0]], **profile.names}


def _stands_for(short: Called, long: Called) -> bool:
    if short.person and long.person:
        return is_variant(short.person, long.person) and short.person.title not in ("mrs", "miss", "lady")
    return short.person is None and long.person is None and len(short.key) > 2
