"""One id for each named entity of a collection, with or without a knowledge base.

Chains are placed from the surest evidence to the weakest: a link, a full name, then a surname or an acronym.
A chain joins one group or starts its own and groups are never merged, so a wrong chain cannot fuse two
entities.
"""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from anaphora.document import Document
from anaphora.english import Name, clash, is_variant
from anaphora.linking._keys import key_of
from anaphora.linking._naming import Called
from anaphora.linking._profile import Profile, profiles_of, short_forms, short_key
from anaphora.linking._types import agreement, type_of

# Bounds on what one chain is compared with, which keep the work linear.
_MOST_RIVALS = 20
_MOST_MEMBERS = 10

_STRAY = 4
_SHARED_TOPICS = 0.15
_UNNAMED_TYPES = ("time",)


@dataclass(slots=True)
class _Member:
    """What is kept of a chain. `names` are those it is found by, the best first."""

    document: int
    position: int
    names: list[Called]
    type: str | None
    gender: str | None
    link: str | None
    topics: frozenset[int]

    @property
    def is_short(self) -> bool:
        return bool(self.names) and short_key(self.names[0]) is not None

    @property
    def qualifier(self) -> str:
        return next((key_of(name.qualifier) for name in self.names if name.qualifier and name.size == 1), "")


@dataclass(slots=True, eq=False)
class _Group:
    members: list[_Member] = field(default_factory=list)

    @property
    def sample(self) -> list[_Member]:
        return self.members[:_MOST_MEMBERS]


class Collection:
    """Gathers the names of documents, without keeping the documents, and then gives out ids."""

    def __init__(self) -> None:
        self._members: list[_Member] = []
        self._digests: list[str] = []
        self._casts: list[set[str]] = []

    def add(self, doc: Document) -> None:
        number = len(self._digests)
        profiles = {id(profile.chain): profile for profile in profiles_of(doc)}
        cast: set[str] = set()
        for position, chain in enumerate(doc.chains):
            profile = profiles.get(id(chain))
            link = chain.link and (chain.link.id or chain.link.url)
            names = _main_names(profile) if profile and profile.type not in _UNNAMED_TYPES else []
            if names or link:
                kind = profile.type if profile else chain.entity_type
                gender = chain.gender if chain.gender in ("feminine", "masculine") else None
                topics = frozenset(map(hash, profile.near) if profile and kind == "person" else ())
                self._members.append(_Member(number, position, names, kind, gender, link or None, topics))
                # That two texts both mention a well-known place says little about their people.
                if names and not (link and kind == "place"):
                    cast.add(_last_word(names[0]))
        self._casts.append(cast)
        self._digests.append(hashlib.sha256(doc.text.encode(errors="replace")).hexdigest())

    def ids(self) -> list[dict[int, str]]:
        """For each document added, the ids by position in its `chains`. Their order does not matter."""
        ids: list[dict[int, str]] = [{} for _ in self._digests]
        groups = self._groups()
        taken = {link for group in groups if (link := group.members[0].link)}
        for group in groups:
            id = group.members[0].link or self._new_id(group, taken)
            taken.add(id)
            for member in group.members:
                ids[member.document][member.position] = id
        return ids

    def _new_id(self, group: _Group, taken: set[str]) -> str:
        """The commonest name as a slug. One that many could bear is marked with its document."""
        full = [member for member in group.members if not member.is_short] or group.members
        uses = Counter(member.names[0].key for member in full)
        first = max(full, key=lambda member: uses[member.names[0].key])
        name = first.names[0]
        words = [*name.person.parts, name.person.suffix or ""] if name.person else [name.key, first.qualifier]
        id = "-".join(key_of(" ".join(words)).split())
        if id in taken or (name.person and first.is_short):
            id = f"{id}~{self._digests[first.document][:8]}"
        return id if id not in taken else f"{id}-{first.document}-{first.position}"

    def _groups(self) -> list[_Group]:
        groups: list[_Group] = []
        linked: dict[str, _Group] = {}
        index: defaultdict[str, dict[_Group, None]] = defaultdict(dict)
        for member in sorted(self._members, key=self._order):
            group = linked.get(member.link) if member.link else self._find(member, index)
            if group is None:
                groups.append(group := _Group())
                if member.link:
                    linked[member.link] = group
            group.members.append(member)
            for key in _filing_keys(member):
                index[key][group] = None
        return groups

    def _order(self, member: _Member) -> tuple[object, ...]:
        size = member.names[0].size if member.names else 0
        surest_first = member.link is None, member.is_short, -size, not member.qualifier
        return *surest_first, self._digests[member.document], member.position

    def _find(self, member: _Member, index: dict[str, dict[_Group, None]]) -> _Group | None:
        for name in member.names:
            if name.is_acronym and not member.is_short:
                continue  # No group has the name that these letters stand for here.
            # The latest groups, since among very many namesakes only one's own document can be told.
            rivals = islice(reversed(index.get(_index_key(name), {})), _MOST_RIVALS)
            fitting = [group for group in rivals if _fits(member, name, group)]
            if member.is_short and not _is_plain_acronym(name, fitting):
                fitting = [group for group in fitting if self._vouches(member, name, group)]
            if len(fitting) > 1:
                fitting = self._closest(member, name, fitting)
            if len(fitting) == 1:
                return fitting[0]
        return None

    def _company(self, member: _Member, group: _Group) -> int:
        """How many other names the chain's document shares with one of the group's."""
        cast, own = self._casts[member.document], _last_word(member.names[0])
        return max(
            len(cast)
            if other.document == member.document
            else len((cast & self._casts[other.document]) - {own})
            for other in group.sample
        )

    def _vouches(self, member: _Member, name: Called, group: _Group) -> bool:
        """Whether the context bears out a short name, which by itself could be anyone's."""
        if any(other.document == member.document for other in group.sample):
            return True
        is_surname = name.person is None or name.person.title is not None
        is_surname = is_surname or any(short_key(name) in short_forms(n) for n in _names_of(group))
        if self._company(member, group) >= (1 if is_surname else 2):
            return True
        return is_surname and any(
            len(member.topics & other.topics)
            > max(1, _SHARED_TOPICS * min(len(member.topics), len(other.topics)))
            for other in group.sample
        )

    def _closest(self, member: _Member, name: Called, groups: list[_Group]) -> list[_Group]:
        """The namesakes that have the most in common with the chain."""
        ranks = [
            (
                self._company(member, group),
                any(other.key == name.key for other in _names_of(group)),
                group.members[0].type == member.type,
                group.members[0].is_short == member.is_short and not group.members[0].qualifier,
            )
            for group in groups
        ]
        return [group for group, rank in zip(groups, ranks, strict=True) if rank == max(ranks)]


def _main_names(profile: Profile) -> list[Called]:
    """The chain's proper names without the rare ones, and without short forms where it has a long one."""
    names = profile.proper
    # *Lima, Peru* is *Lima* with a qualifier.
    names = [name for name in names if not (name.qualifier and name.text.endswith(name.qualifier))] or names
    if not names:
        return []
    uses: Counter[str] = Counter()
    for name in names:
        uses.update(dict.fromkeys(name.key.split(), profile.names[name]))
    top = max(uses.values())
    names = [
        name
        for name in names
        if _STRAY * max(uses[word] for word in name.key.split()) >= top
        or name.key in _acronyms(names)
        or any(other.key in short_forms(name) for other in names)
    ]
    long = [name for name in names if name.size > 1]
    if profile.type == "person":
        return long or names
    inside = {word for name in long for word in name.key.split()}
    kept = [name for name in names if name.size > 1 or name.key not in inside or name.qualifier]
    return sorted(kept, key=lambda name: name.is_acronym)


def _acronyms(names: list[Called]) -> set[str]:
    return {key for name in names for key in short_forms(name)}


def _is_plain_acronym(name: Called, groups: list[_Group]) -> bool:
    """Whether an acronym needs no context: one entity fits it, and not by two initials alone."""
    if name.person or len(groups) != 1:
        return False
    return len(name.key) > 2 or any(other.key == name.key for other in _names_of(groups[0]))


def _last_word(name: Called) -> str:
    return name.person.parts[-1] if name.person else name.key


def _index_key(name: Called) -> str:
    if name.person and name.size > 1:
        return f"{name.person.parts[0][:1]} {name.person.parts[-1]}"
    return short_key(name) or name.key


def _filing_keys(member: _Member) -> Iterator[str]:
    """The index keys of its names, and of the shorter names by which other chains may come to it."""
    for name in member.names:
        yield _index_key(name)
        yield from short_forms(name)
        if name.person:
            yield name.person.parts[0]
        elif member.type == "organization":
            yield _brand(name)


def _brand(name: Called) -> str:
    """The key of an organization's name without a last word such as *University* or *Labs*."""
    start, _, last = name.key.rpartition(" ")
    return start if start and type_of(last) == "organization" else name.key


def _names_of(group: _Group) -> list[Called]:
    return [name for member in group.sample for name in member.names]


def _fits(member: _Member, name: Called, group: _Group) -> bool:
    """Whether nothing that the texts say keeps the chain out of the group."""
    first = group.members[0]
    if agreement(member.type, first.type) < 0 and (name.size == 1 or "person" in (member.type, first.type)):
        return False
    if member.qualifier and member.qualifier not in {other.qualifier for other in group.sample}:
        return False
    if name.person is None:
        names = _names_of(group)
        if member.type == first.type == "organization" and name.key in map(_brand, names):
            return True
        return name.is_acronym or any(other.key == name.key for other in names)
    if member.gender and any(other.gender not in (None, member.gender) for other in group.sample):
        return False
    alike = [
        other.person for other in _names_of(group) if other.person and _shares_part(other.person, name.person)
    ]
    return any(is_variant(name.person, other) for other in alike) and not any(
        clash(name.person, other) for other in alike
    )


def _shares_part(a: Name, b: Name) -> bool:
    return not set(a.parts).isdisjoint(b.parts)


def with_ids(doc: Document, ids: dict[int, str]) -> Document:
    """A copy whose chains have these `collection_id`s, by position."""
    chains = [replace(chain, collection_id=ids.get(position)) for position, chain in enumerate(doc.chains)]
    return replace(doc, chains=chains)


def link_across(docs: Iterable[Document]) -> list[Document]:
    """Copies of resolved documents in which the chains of one named entity share a `collection_id`.

    The id is that of the chain's link, if the documents went through a `Linker`, and otherwise is made from
    the name. Chains with neither a link nor a proper name get `None`.
    """
    docs = list(docs)
    collection = Collection()
    for doc in docs:
        collection.add(doc)
    return [with_ids(doc, ids) for doc, ids in zip(docs, collection.ids(), strict=True)]
