"""What the names that a person has gone by so far say about another name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Sized
from dataclasses import replace

from anaphora.document import Word
from anaphora.english import Name, clash, is_variant, similar_parts, unrelated

Uses = Mapping[Name, Sized]
"""The mentions of one entity under each of its names."""

SETTLED = 3
"""How many mentions make a fact of a name or a gender."""

_VOUCHES_FOR = 5
"""A use of *Ana Oke* shows that *Ana* is *Oke* for this many uses of the rarer one."""

_RELATIVES = frozenset({"who", "whom", "whose", "which"})
_BEFORE_SURNAMES = frozenset({"mr", "mrs", "ms", "mx", "dr"})


def without_clause(words: Sequence[Word], first: int, end: int) -> list[str]:
    """The words before a relative clause, as *Ana Oke, who sings* is a name. A coordination stays whole."""
    texts = [word.text for word in words[first:end]]
    cut = next((place for place, text in enumerate(texts) if text in _RELATIVES), 0)
    later = words[first + cut : end]
    if not cut or any(word.deprel == "conj" and first <= (word.head or 0) < first + cut for word in later):
        return texts
    return texts[: cut - (texts[cut - 1] in ",(")]


def _differ(a: Name, b: Name) -> bool:
    """Whether two names are two people's, as *Miss Oke* and *Lady Oke* are, or *Mr. Oke* and *Mr. Lind*."""
    if clash(a, b) or {a.title, b.title} in ({"miss", "mrs"}, {"miss", "lady"}):
        return True
    return a.title in _BEFORE_SURNAMES and b.title in _BEFORE_SURNAMES and unrelated(a, b)


def _is_form(a: Name, b: Name) -> bool:
    is_pet_name = (
        len(a.parts) == len(b.parts) == 1 and a.title == b.title and similar_parts(*a.parts, *b.parts)
    )
    return is_pet_name or is_variant(a, b)


def _usual(uses: Uses) -> list[Name]:
    """The names, the most used first, without those that are rare beside it."""
    names = sorted(uses, key=lambda name: -len(uses[name]))
    return [name for name in names[:3] if 3 * len(uses[name]) >= len(uses[names[0]])]


def kinship(name: Name, uses: Uses) -> str:
    """How a name stands to a person's."""
    usual, is_settled = _usual(uses), sum(map(len, uses.values())) >= SETTLED
    if any(_differ(name, known) for known in usual):
        return "settled other name" if is_settled else "clashing name"
    if any(_is_form(name, known) for known in usual):
        return "variant"
    if not all(unrelated(name, known) for known in uses):
        return "related name"
    # A first name may meet its surname early on. Later, a strange name is another person.
    return "settled other name" if is_settled else "unrelated name"


def is_guest(name: Name, uses: Uses) -> bool:
    """Whether a name keeps coming back to a person known by another, and no fuller name vouches for both."""
    if len(uses) < 2 or len(uses.get(name, ())) < SETTLED:
        return False
    host = _usual(uses)[0]
    if _differ(name, host):
        return True
    # *Joe* is a form of *Mrs. Joe* by its words, but is her husband unless a full name shows a surname.
    wife = replace(name, title="mrs", gender="feminine")
    if name.title is None and len(name.parts) == 1 and wife in uses:
        return not any(len(other.parts) > 1 and other.parts[-1] == name.parts[0] for other in uses)
    if _is_form(name, host):
        return False
    fuller = (other for other in uses if other not in (name, host))
    full = sum(len(uses[other]) for other in fuller if is_variant(other, name) and is_variant(other, host))
    return len(uses[name]) > _VOUCHES_FOR * full


def are_namesakes(one: Uses, other: Uses) -> bool:
    """Whether two people's commonest names are forms of one, and no usual name tells them apart."""
    ours, theirs = _usual(one), _usual(other)
    is_one_name = bool(ours and theirs) and _is_form(ours[0], theirs[0])
    return (
        is_one_name
        and {ours[0].title, theirs[0].title} != {"mrs", None}
        and not any(_differ(a, b) for a in ours for b in theirs)
    )
