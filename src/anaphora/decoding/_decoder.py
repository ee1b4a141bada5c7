"""Take the mentions in order, and add each to an entity or start a new one.

A model scores pairs. The decoder sums the probabilities of an entity's mentions, adds the cues that hold, and
takes the best entity that the bonds allow.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, get_args

from anaphora.decoding._bonds import Bond
from anaphora.decoding._cues import CUES
from anaphora.decoding._mentions import OPPOSITE, DiscourseEntity, Found, Kind
from anaphora.decoding._policy import Policy
from anaphora.decoding._scores import NONE, Scores
from anaphora.english import Tree

_NEGLIGIBLE = 5.0  # below the best score, in nats; more for a pronoun, whose candidates users see
_SHOWN = 4
_BONDED = 0.9  # the least chance of a mention whose entity was known
_CLAIMING = 1.0  # the least pair logit by which a subject claims a pronoun
_CLAIMED = 0.65  # about how often such a pronoun is then right

Link = tuple[int, float, float]


class Option(NamedTuple):
    """An entity with its `best` mention, its mentions' log-odds together, and their mean pair logit."""

    entity: DiscourseEntity
    best: Found
    odds: float
    agreement: float


Watcher = Callable[[Found, list[Option]], None]
"""Is told of each free choice before it is made, as fitting the cues needs."""


class Decoder:
    def __init__(
        self, scores: Scores, tree: Tree, found: list[Found], policy: Policy, watcher: Watcher | None = None
    ) -> None:
        self._tree, self._found, self._policy, self._watcher = tree, found, policy, watcher
        self._links = scores.links
        self._tops = memoryview(scores.links["rank"].max(axis=1, initial=-math.inf))
        self._cues = {
            kind: [
                (w, cue.holds)
                for name, cue in CUES.items()
                if kind in cue.kinds and (w := policy.cues.get(name))
            ]
            for kind in get_args(Kind)
        }
        self._of_person: dict[int, Found] = {}  # the latest mention of each of the cast

    def run(self) -> None:
        claims = self._policy.english and "cataphora" in self._policy.rules
        for mention in self._found:
            self._place(mention)
            if claims and mention.kind in ("name", "noun"):
                self._claim_pronouns(mention)
        del self._links, self._tops

    def move(self, mention: Found, to: Found, chance: float) -> bool:
        """Put a mention in the entity of another, unless it is given where it is. Returns whether it did."""
        old, new = mention.entity, to.entity
        assert old and new
        if (mention.bond and mention.bond.is_given) or (new.bond and new.bond.since > mention.number):
            return False
        old.count(mention, -1)
        new.count(mention)
        rest = [(other, odds * (1 - chance)) for other, odds in mention.candidates if other.entity is not new]
        best = next((other for other, _ in mention.candidates if other.entity is new), to)
        mention.entity, mention.antecedent, mention.chance = new, to, chance
        mention.candidates = ((best, chance), *rest)[:_SHOWN]
        return True

    def _place(self, mention: Found) -> None:
        if mention.entity:
            return
        if mention.possessor:
            self._place(mention.possessor)  # so that the cues know whose it is
        bond = mention.bond
        known = bond.entity if bond else None
        # Where the user says that *she* is Ana, it is for the name to say who Ana is.
        chooser = (
            min(bond.mentions, key=_vagueness) if bond and not known and mention.is_corrected else mention
        )
        options = self._options(chooser)
        if not known and (options or chooser.people):
            options = self._allowed(chooser, options)
            if self._watcher:
                self._watcher(chooser, options)
        ranked, fresh = self._ranked(chooser, options)
        if known:
            own = next(((chance, each.best) for chance, each in ranked if each.entity is known), (0.0, None))
            entity, mention.chance, mention.antecedent = known, max(_BONDED, own[0]), own[1]
        elif ranked and ranked[0][0] > fresh:
            entity, mention.chance, mention.antecedent = ranked[0][1].entity, ranked[0][0], ranked[0][1].best
        else:
            entity, mention.chance = DiscourseEntity(mention), fresh
        mention.entity, mention.is_bonded = entity, bool(known)
        mention.candidates = tuple([(each.best, chance) for chance, each in ranked[:_SHOWN]])
        entity.count(mention)
        if bond:
            entity.bond = (entity.bond or bond).joined(bond)
            entity.bond.entity = entity
        if entity.bond and entity.bond.person != NONE:
            self._of_person[entity.bond.person] = mention

    def _scored(self, mention: Found) -> Iterator[tuple[Found, float, float]]:
        found = self._found
        return ((found[n], rank, pair) for n, rank, pair in self._links[mention.number].tolist() if n != NONE)

    def _options(self, mention: Found) -> list[Option]:
        new, top = self._policy.thresholds.new_entity, self._tops[mention.number]
        least = max(new, top) - _NEGLIGIBLE * (
            3 if mention.subject or mention.people else 1.4 if mention.pronoun else 1
        )
        options = []
        if top > least:
            links: list[Link] = self._links[mention.number].tolist()
            found = self._found
            entities = [None if number == NONE else found[number].entity for number, _, _ in links]
            groups: dict[DiscourseEntity, list[Link]] = {}
            for entity, link in zip(entities, links, strict=True):
                if link[1] > least and entity:
                    groups.setdefault(entity, []).append(link)
            for entity, own in groups.items():
                number, odds, agreement = own[0]
                if entity.size > 1:
                    pairs = [link[2] for each, link in zip(entities, links, strict=True) if each is entity]
                    agreement = (sum(pairs) / len(pairs) + max(pairs)) / 2
                    number = max(own, key=lambda link: link[1])[0]
                    odds = top + math.log(sum([math.exp(link[1] - top) for link in own]))
                options.append(Option(entity, found[number], odds, agreement))
        return options

    def _allowed(self, mention: Found, options: list[Option]) -> list[Option]:
        rules, new = self._policy.rules, self._policy.thresholds.new_entity
        if mention.bond:
            options = [each for each in options if _admits(each.entity, mention.bond)]
        if mention.possessor and "possessor" in rules:  # *His companion* is not *he*.
            options = [each for each in options if each.entity is not mention.possessor.entity]
        if mention.row and mention.kind == "third" and "own row" in rules:
            options = [
                each for each in options if each.entity.row == mention.row and each.odds > new
            ] or options
        if mention.heading and "headings" in rules:  # They tell topics apart.
            options = [each for each in options if each.best.heading in ("", mention.heading)]
        return self._among_people(mention, options) if mention.people else options

    def _among_people(self, mention: Found, options: list[Option]) -> list[Option]:
        """For a name that several of the cast share: the model's choice of them, or else the latest."""
        met = [self._of_person[person] for person in mention.people if person in self._of_person]
        met = [last for last in met if last.entity and _admits(last.entity, mention.bond)]
        if not met:
            return [each for each in options if not each.entity.bond or each.entity.bond.person == NONE]
        sure = self._policy.thresholds.new_entity + 3 * _NEGLIGIBLE
        if theirs := [each for each in options if any(each.entity is last.entity for last in met)]:
            lift = max(sure - max(each.odds for each in theirs), 0)
            return [each._replace(odds=each.odds + lift, agreement=max(each.agreement, 0)) for each in theirs]
        met.sort(key=lambda last: -last.number)
        return [Option(last.entity, last, sure - rank, 0) for rank, last in enumerate(met) if last.entity]

    def _ranked(self, mention: Found, options: list[Option]) -> tuple[list[tuple[float, Option]], float]:
        """The options with their probabilities, likeliest first, and the probability of a new entity."""
        if not options:
            return [], 1.0
        thresholds, cues = self._policy.thresholds, self._cues[mention.kind]
        scores = [
            odds
            + thresholds.pair_weight * agreement
            + sum([w * holds(mention, entity, best) for w, holds in cues])
            for entity, best, odds, agreement in options
        ]
        top = max(thresholds.new_entity, *scores)
        weights, fresh = [math.exp(score - top) for score in scores], math.exp(thresholds.new_entity - top)
        total = fresh + sum(weights)
        ranked = [(weight / total, option) for weight, option in zip(weights, options, strict=True)]
        return sorted(ranked, key=lambda each: -each[0]), fresh / total

    def _claim_pronouns(self, subject: Found) -> None:
        """In "When he was minister, Okoro closed the port", *he* has joined an earlier entity by now.

        It moves if the subject's pair score for it is higher than any that it had in that entity.
        """
        tree, entity = self._tree, subject.entity
        if not (entity and subject.is_written and tree.relation(subject.head) == "nsubj"):
            return
        verb, start = tree.parent(subject.head), tree.sentence_span(subject.head)[0]
        if verb is None or subject.number == 0 or self._found[subject.number - 1].first < start:
            return
        for early, _, pair in self._scored(subject):
            if early.kind != "third" or early.is_reflexive or not start <= early.first < subject.first:
                continue
            held = [score for other, _, score in self._scored(early) if other.entity is early.entity]
            against = entity.genders.get(OPPOSITE.get(early.gender, NONE), 0)
            is_apt = early.entity is not entity and against <= entity.genders.get(early.gender, 0)
            if is_apt and pair > max([_CLAIMING, *held]) and verb in tree.ancestors(early.head):
                self.move(early, subject, _CLAIMED)


def _admits(entity: DiscourseEntity, bond: Bond | None) -> bool:
    return bond is None or not (bond.since or (entity.bond and bond.excludes(entity.bond)))


def _vagueness(mention: Found) -> tuple[bool, bool, int]:
    return mention.pronoun, mention.name is None, mention.number
