"""How a name stands to those that a person has gone by."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from anaphora.english import Name, is_form_of, names_differ, unrelated

Kinship = Literal["clashing", "variant", "related", "unrelated"]


@lru_cache(maxsize=16384)
def between(one: Name, other: Name) -> Kinship:
    if names_differ(one, other):
        return "clashing"
    return "variant" if is_form_of(one, other) else "unrelated" if unrelated(one, other) else "related"


def usual(uses: Mapping[Name, int]) -> list[Name]:
    """The names, the most used first, without those that are rare beside it."""
    names = sorted(uses, key=lambda name: -uses[name])
    return [name for name in names[:3] if 3 * uses[name] >= uses[names[0]]]


def kinship(name: Name, uses: Mapping[Name, int]) -> Kinship:
    found = {between(name, known) for known in usual(uses)}
    if "clashing" in found or "variant" in found:
        return "clashing" if "clashing" in found else "variant"
    return "unrelated" if all(unrelated(name, known) for known in uses) else "related"
