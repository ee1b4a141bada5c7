"""Add each mention to an entity, or start a new one.

The network scores pairs. A decision about a whole entity sums the probabilities of its mentions, and
heeds what no single pair shows: who is speaking, which verb a pronoun is the object of, and the names and
gender that the entity already has.
"""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from anaphora.english import Name
from anaphora.neural._biases import (
    BIASES,
    OPPOSITE,
    cue_bias,
    has_other_speaker,
    pronoun_bias,
    settled_gender,
)
from anaphora.neural._config import Decoding
from anaphora.neural._layout import FIRST_SINGULAR, GENDER_CODES, NONE
from anaphora.neural._people import SETTLED, are_namesakes, is_guest

PAIR_LIMIT = 4.0
"""Pair logits are squashed to this size before they are averaged over an entity."""

_NEGLIGIBLE = 5.0  # below the best score, in nats; more for a pronoun, whose candidates users see
_ALIKE = 1.0  # a pair logit
_UNLIKELY = 0.5  # the share of a negative mention score that counts against a link
_DOUBT = 0.3
_SHOWN = 4
_MOVED = 0.65  # about how often a pronoun that is moved is then right


@dataclass(slots=True, eq=False)
class Entity:
    id: int
    mentions: list[Found] = field(default_factory=list, repr=False)
    speaker: int = NONE
    genders: dict[int, int] = field(default_factory=dict)
    names: dict[Name, list[Found]] = field(default_factory=dict, repr=False)  # of a person
    types: np.ndarray | None = None  # the sum of its mentions' probabilities
    members: tuple[Entity, ...] = ()
    plurals: int = 0  # how many of its mentions are *they* or a plural noun

    @property
    def size(self) -> int:
        return len(self.mentions)


@dataclass(slots=True, eq=False)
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
    """What a mention's words and place say of it. `speaker` and `addressee` are `NONE` inside a quotation.

    `subject` is that of the verb whose object the mention is, if it is a plain pronoun in the third person.
    `favoured` is a mention that grammar or wording points at, as a reflexive does at its subject.
    """

    person: int
    gender: int
    speaker: int
    is_label: bool
    name: Name | None
    is_human: bool
    addressee: int = NONE
    subject: Found | None = None
    favoured: Found | None = None
    is_they: bool = False
    is_plural: bool = False  # of a noun


class Entities:
    """The entities of one text so far."""

    def __init__(self, decoding: Decoding) -> None:
        self.decoding = decoding
        self.found: list[Found] = []
        self._ids = count()
        self._of_speaker: dict[int, Entity] = {}
        self._of_name: dict[tuple[Name, bool], Entity] = {}
        self._likenesses: Counter[tuple[Entity, Entity]] = Counter()

    def add(
        self, mention: Found, cues: Cues, numbers: list[int], ranks: list[float], pairs: list[float]
    ) -> None:
        """Place `mention`, given the numbers of its candidate antecedents and their two scores."""
        if cues.name and not cues.is_human:
            cues.is_human = self._is_mostly_human(cues.name)
        options, fresh, heeded = self._options(mention, cues, numbers, ranks, pairs)
        entity = self._certain(cues)
        if entity is not None:
            mention.chance = max(0.9, next((chance for chance, each, _ in options if each is entity), 0))
            if cues.name and cues.is_human and not cues.is_label:
                entity = self._reviewed(entity, cues.name, numbers, pairs)
        else:
            is_linked = bool(options) and options[0][0] > fresh
            chance, entity = options[0][:2] if is_linked else (fresh, Entity(next(self._ids)))
            # To overrule the network is itself a reason for doubt.
            mention.chance = chance * (1 - _DOUBT * (1 - heeded))
        mention.candidates = tuple([(number, chance) for chance, _, number in options[:_SHOWN]])
        mention.entity, mention.opens = entity, not entity.mentions
        self.found.append(mention)
        self._note(mention, cues)

    def move(self, pronoun: Found, cues: Cues, later: Found) -> None:
        """Give a pronoun to the entity of the latest mention, unless that has the other gender."""
        old, new = pronoun.entity, later.entity
        against = new.genders.get(OPPOSITE.get(cues.gender, NONE), 0)
        if old is new or against > new.genders.get(cues.gender, 0):
            return
        old.mentions.remove(pronoun)
        if pronoun.opens and old.mentions:
            old.mentions[0].opens = True
        new.mentions.insert(-1, pronoun)
        for entity, change in ((old, -1), (new, 1)):
            entity.plurals += change * cues.is_they
            if cues.gender:
                entity.genders[cues.gender] = entity.genders.get(cues.gender, 0) + change
        pronoun.entity, pronoun.chance = new, _MOVED
        pronoun.opens, later.opens = later.opens, False
        pronoun.candidates = tuple((number, chance * (1 - _MOVED)) for number, chance in pronoun.candidates)

    def _options(
        self, mention: Found, cues: Cues, numbers: list[int], ranks: list[float], pairs: list[float]
    ) -> tuple[list[tuple[float, Entity, int]], float, float]:
        """The entities, likeliest first, with their probabilities and best mentions.

        Then the probability of a new entity, and the share of the network's belief that the cues left alone.
        """
        new = self.decoding.new_entity
        if mention.pronoun and not cues.person:
            new -= BIASES["bound pronoun" if cues.subject or cues.favoured else "pronoun"]
        top = max(new, max(ranks, default=new))
        least = top - _NEGLIGIBLE * (3 if cues.subject or cues.favoured else 1.4 if mention.pronoun else 1)
        found = self.found
        groups: dict[Entity, list[int]] = {}
        for place in [place for place, rank in enumerate(ranks) if rank > least]:
            groups.setdefault(found[numbers[place]].entity, []).append(place)
        if not groups:
            return [], 1.0, 1.0
        total = unbiased = kept = fresh = math.exp(new - top)
        weighed = []
        for entity, places in groups.items():
            best = places[0]
            if len(entity.mentions) == 1:
                mass, agreement = math.exp(ranks[best] - top), pairs[best]
            else:
                own = [pairs[place] for place, number in enumerate(numbers) if found[number].entity is entity]
                agreement = (sum(own) / len(own) + max(own)) / 2
                mass = sum([math.exp(ranks[place] - top) for place in places])
                best = max(places, key=ranks.__getitem__)
            # Training sees few spans that are unlikely to be mentions, so their links come out too strong.
            unlikely = min(mention.score, 0) + (min(entity.mentions[0].score, 0) if entity.size == 1 else 0)
            weight = mass * math.exp(self.decoding.pair_weight * agreement + _UNLIKELY * unlikely)
            bias = cue_bias(entity, cues)
            if cues.name and bias < 0 and found[numbers[best]].pronoun:
                bias += BIASES["other name by a pronoun"]
            if mention.pronoun and not cues.person:
                bias += pronoun_bias(entity, cues, found)
            biased = weight * math.exp(bias)
            total, unbiased, kept = total + biased, unbiased + weight, kept + min(weight, biased)
            weighed.append((biased, entity, numbers[best]))
        weighed.sort(key=lambda option: -option[0])
        options = [(weight / total, entity, number) for weight, entity, number in weighed]
        return options, fresh / total, kept / unbiased

    def _is_mostly_human(self, name: Name) -> bool:
        """Whether a name has been a person's so much more than a thing's that a thing's type is a slip."""
        person, thing = self._of_name.get((name, True)), self._of_name.get((name, False))
        uses = len(person.names.get(name, ())) if person else 0
        return uses >= SETTLED * (SETTLED + (thing.size if thing else 0))

    def _certain(self, cues: Cues) -> Entity | None:
        """A speaker's *I* is that speaker, and a name that was used before is the same entity."""
        if cues.person == FIRST_SINGULAR and cues.speaker in self._of_speaker:
            return self._of_speaker[cues.speaker]
        entity = self._of_name.get((cues.name, cues.is_human)) if cues.name else None
        return None if entity is None or has_other_speaker(entity, cues) else entity

    def _reviewed(self, entity: Entity, name: Name, numbers: list[int], pairs: list[float]) -> Entity:
        """The entity of a person's name. Its first link binds it for ever, so more uses may undo that."""
        if is_guest(name, entity.names):
            return self._parted(entity, name)
        alike = {self.found[n].entity for n, pair in zip(numbers, pairs, strict=True) if pair > _ALIKE}
        for other in sorted(alike - {entity}, key=lambda each: each.id):
            is_free = min(entity.speaker, other.speaker) == NONE
            if (
                is_free
                and settled_gender(entity) == settled_gender(other) != 0
                and are_namesakes(entity.names, other.names)
            ):
                key = (entity, other) if entity.id < other.id else (other, entity)
                self._likenesses[key] += 1
                if self._likenesses[key] >= SETTLED:
                    return self._merged(*key)
        return entity

    def _parted(self, host: Entity, name: Name) -> Entity:
        """A new entity with the uses of a name, which were in `host`."""
        entity = Entity(next(self._ids), names={name: host.names.pop(name)})
        entity.mentions, entity.types = list(entity.names[name]), host.types
        for mention in entity.mentions:
            mention.entity = entity
        first = entity.mentions[0]
        first.opens, first.chance = True, 0.5
        if gender := GENDER_CODES.get(name.gender):
            entity.genders[gender] = len(entity.mentions)
            host.genders[gender] = max(host.genders.get(gender, 0) - len(entity.mentions), 0)
        host.mentions = [mention for mention in host.mentions if mention.entity is host]
        self._of_name[name, True] = entity
        return entity

    def _merged(self, entity: Entity, other: Entity) -> Entity:
        for mention in other.mentions:
            mention.entity = entity
        entity.mentions += other.mentions
        entity.speaker = max(entity.speaker, other.speaker)
        entity.plurals += other.plurals
        for gender, uses in other.genders.items():
            entity.genders[gender] = entity.genders.get(gender, 0) + uses
        for name, mentions in other.names.items():
            entity.names.setdefault(name, []).extend(mentions)
        self._of_name |= {key: entity for key, each in self._of_name.items() if each is other}
        self._of_speaker |= {key: entity for key, each in self._of_speaker.items() if each is other}
        other.mentions, other.names = [], {}
        return entity

    def _note(self, mention: Found, cues: Cues) -> None:
        entity = mention.entity
        entity.mentions.append(mention)
        entity.plurals += cues.is_they or cues.is_plural
        if cues.gender:
            entity.genders[cues.gender] = entity.genders.get(cues.gender, 0) + 1
        if cues.is_label:
            self._of_speaker[cues.speaker], entity.speaker = entity, cues.speaker
        if cues.name:
            self._of_name.setdefault((cues.name, cues.is_human), entity)
            if cues.is_human:
                entity.names.setdefault(cues.name, []).append(mention)
