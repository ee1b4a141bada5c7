"""Hard constraints: the mentions that are known to be one entity, and those known not to be.

They are all worked out before the first choice is made, so a choice never has to be undone for one.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from anaphora.decoding._mentions import DiscourseEntity, Found
from anaphora.decoding._scores import NONE


@dataclass(slots=True, eq=False)
class Bond:
    """Mentions that are one entity, which is none of those in `apart`.

    It may be a transcript's `speaker`, or a `person` of the cast, and then is no other. Once one of the
    mentions is placed, all belong to `entity`. It has no mention before the one numbered `since`.
    """

    mentions: list[Found]
    apart: list[Found] = field(default_factory=list)
    speaker: int = NONE
    person: int = NONE
    gender: int = 0
    since: int = 0
    is_given: bool = False  # by the user or by a label, and so not to be guessed again
    entity: DiscourseEntity | None = None

    def excludes(self, other: Bond) -> bool:
        marks = (self.speaker, other.speaker), (self.person, other.person)
        return (
            any(NONE != a != b != NONE for a, b in marks)
            or any(mention.bond is other for mention in self.apart)
            or any(
                m.number < a.since for a, b in ((self, other), (other, self)) if a.since for m in b.mentions
            )
        )

    def joined(self, other: Bond) -> Bond:
        """The one of the two that now stands for both."""
        if other is self:
            return self
        if len(other.mentions) > len(self.mentions):
            return other.joined(self)
        for mention in other.mentions:
            mention.bond = self
        self.mentions += other.mentions
        self.apart += other.apart
        self.speaker, self.person = max(self.speaker, other.speaker), max(self.person, other.person)
        self.since, self.is_given = max(self.since, other.since), self.is_given or other.is_given
        self.gender, self.entity = self.gender or other.gender, self.entity or other.entity
        return self


def bond_of(mention: Found) -> Bond:
    mention.bond = mention.bond or Bond([mention])
    return mention.bond


def part(one: Found, other: Found) -> None:
    bond_of(one).apart.append(other)
    bond_of(other).apart.append(one)


def unite(mentions: Iterable[Found], bond: Bond | None = None) -> Bond:
    """Put in one bond those that it does not exclude. Corrected ones come last, and so are those left out."""
    bond = bond or Bond([])
    for mention in sorted(mentions, key=lambda m: m.is_kept and len(bond_of(m).mentions)):
        if mention.bond is None and not bond.since:
            mention.bond = bond
            bond.mentions.append(mention)
        elif not bond.excludes(own := bond_of(mention)):
            bond = bond.joined(own)
    return bond
