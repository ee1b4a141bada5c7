"""Add each mention to an entity, or start a new one.

The network scores pairs. A decision about a whole entity sums the probabilities of its mentions, and
heeds what no single pair shows: who is speaking, and the names and gender that the entity already has.
"""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from anaphora.english.names import Name, clash, unrelated
from anaphora.neural.config import Decoding
from anaphora.neural.layout import FIRST_SINGULAR, GENDER_CODES, NONE, SECOND

PAIR_LIMIT = 4.0
"""Pair logits are squashed to this size before they are averaged over an entity."""

_NEGLIGIBLE = 7.0  # below the best score, in nats
_SHOWN = 4
_FEMININE, _MASCULINE = GENDER_CODES["feminine"], GENDER_CODES["masculine"]
_OPPOSITE = {_FEMININE: _MASCULINE, _MASCULINE: _FEMININE}


@dataclass(slots=True, eq=False)
class Entity:
    id: int
    size: int = 0
    speaker: int = NONE
    genders: dict[int, int] = field(default_factory=dict)
    names: Counter[Name] | None = None
    types: np.ndarray | None = None  # the sum of its mentions' probabilities
    members: tuple[Entity, ...] = ()


@dataclass(slots=True)
class Found:
    """A mention, by word numbers. One that is not `written` is a speaker's label that we inserted.

    `score` is the logit that it is a mention, and `chance` the probability of the entity that it joined, or
    of starting one. `candidates` pairs the numbers of earlier mentions with their entities' probabilities.
    `inferable` and `aggregate` are the probabilities of those two statuses.
    """

    first: int
    end: int
    head: int
    written: bool
    score: float
    pronoun: bool
    entity: Entity = field(init=False)
    opens: bool = False
    chance: float = 1.0
    candidates: tuple[tuple[int, float], ...] = ()
    status: int = 0
    inferable: float = 0.0
    aggregate: float = 0.0
    anchor: Entity | None = None


@dataclass(slots=True)
class Cues:
    """What a mention's own words say of it. `speaker` is `NONE` inside a quotation."""

    person: int
    gender: int
    speaker: int
    is_label: bool
    name: Name | None
    is_human: bool


class Entities:
    """The entities of one text so far."""

    def __init__(self, decoding: Decoding) -> None:
        self.decoding = decoding
        self.found: list[Found] = []
        self._count = 0
        self._of_speaker: dict[int, Entity] = {}
        self._of_name: dict[tuple[Name, bool], Entity] = {}

    def add(
        self, mention: Found, cues: Cues, numbers: list[int], ranks: list[float], pairs: list[float]
    ) -> None:
        """Place `mention`, given the numbers of its candidate antecedents and their two scores."""
        options, fresh = self._options(numbers, ranks, pairs)
        entity = self._certain(cues)
        if entity is not None:
            mention.chance = max(0.9, next((chance for chance, each, _ in options if each is entity), 0))
        else:
            allowed = [(chance, each) for chance, each, _ in options if not self._refuses(each, cues)]
            total = fresh + sum(chance for chance, _ in allowed)
            if allowed and allowed[0][0] > fresh:
                chance, entity = allowed[0]
            else:
                chance, entity = fresh, Entity(self._count)
                self._count += 1
            # A refusal overrules the network, which is itself a reason for doubt.
            mention.chance = chance / math.sqrt(max(total, 1e-12))
        mention.candidates = tuple((number, chance) for chance, _, number in options[:_SHOWN])
        mention.entity, mention.opens = entity, entity.size == 0
        self.found.append(mention)
        self._note(entity, cues)

    def _options(
        self, numbers: list[int], ranks: list[float], pairs: list[float]
    ) -> tuple[list[tuple[float, Entity, int]], float]:
        """The entities with their probabilities and best mentions, likeliest first; and that of none."""
        top = max(self.decoding.new_entity, max(ranks, default=0))
        groups: dict[Entity, list[int]] = {}
        for place, number in enumerate(numbers):
            groups.setdefault(self.found[number].entity, []).append(place)
        weighed = []
        for entity, places in groups.items():
            best = max(places, key=ranks.__getitem__) if len(places) > 1 else places[0]
            if ranks[best] > top - _NEGLIGIBLE:
                mass = sum([math.exp(ranks[place] - top) for place in places])
                agreement = sum([pairs[place] for place in places]) / len(places)
                weighed.append(
                    (mass * math.exp(self.decoding.pair_weight * agreement), entity, numbers[best])
                )
        fresh = math.exp(self.decoding.new_entity - top)
        total = fresh + sum([weight for weight, _, _ in weighed])
        weighed.sort(key=lambda option: -option[0])
        return [(weight / total, entity, number) for weight, entity, number in weighed], fresh / total

    def _certain(self, cues: Cues) -> Entity | None:
        """A speaker's *I* is that speaker, and a name that was used before is the same entity."""
        if cues.person == FIRST_SINGULAR and cues.speaker in self._of_speaker:
            return self._of_speaker[cues.speaker]
        entity = self._of_name.get((cues.name, cues.is_human)) if cues.name else None
        return None if entity is None or self._has_other_speaker(entity, cues) else entity

    @staticmethod
    def _has_other_speaker(entity: Entity, cues: Cues) -> bool:
        return cues.is_label and entity.speaker not in (NONE, cues.speaker)

    def _refuses(self, entity: Entity, cues: Cues) -> bool:
        if self._has_other_speaker(entity, cues):
            return True
        if cues.person == SECOND and entity.speaker == cues.speaker != NONE:
            return True
        genders = entity.genders
        if cues.gender in _OPPOSITE and genders.get(_OPPOSITE[cues.gender], 0) > 2 * genders.get(
            cues.gender, 0
        ):
            return True
        if cues.name is None or not cues.is_human or not entity.names:
            return False
        name, usual = cues.name, entity.names.most_common(3)
        if any(clash(name, known) for known, count in usual if 3 * count >= usual[0][1]):
            return True
        # A first name may meet its surname early on. Later, a strange name is another person.
        return entity.names.total() >= 3 and all(unrelated(name, known) for known in entity.names)

    def _note(self, entity: Entity, cues: Cues) -> None:
        entity.size += 1
        if cues.gender:
            entity.genders[cues.gender] = entity.genders.get(cues.gender, 0) + 1
        if cues.is_label:
            self._of_speaker[cues.speaker], entity.speaker = entity, cues.speaker
        if cues.name:
            self._of_name.setdefault((cues.name, cues.is_human), entity)
            if cues.is_human:
                entity.names = entity.names or Counter()
                entity.names[cues.name] += 1
