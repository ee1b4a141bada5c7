"""Settle who the people of a text are, from all its names, before any mention is placed.

Words say which names may be one person's, and the model's pair scores say which to join first. To fuse two
people is worse than to leave one in two parts, so any doubt keeps two groups of names apart.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, groupby

import numpy as np

from anaphora.decoding._kinship import between
from anaphora.decoding._mentions import OPPOSITE, SETTLED, Found, settled_gender
from anaphora.decoding._scores import GENDER_CODES, NONE, Scores
from anaphora.english import Name, Tree
from anaphora.text import quotations

Uses = Mapping[Name, list[Found]]
Pair = frozenset[Name]

_FEWEST = 5  # uses of a person's names, below which the choices on the spot do as well
_UNSEEN = 0.5  # the pair logit of two forms of a name that the model never compared
_LEAST = -1.0
_SIDE_BY_SIDE = 0.03  # the share of the rarer name's uses that shows two people
_MOST_NAMES, _MOST_ALIKE, _MOST_IN_SENTENCE = 1000, 100, 12  # keep the work linear
_GENERATIONS = frozenset({"old", "young", "elder", "younger"})


@dataclass(eq=False)
class Character:
    """The names of one person with their uses, and the genders of the pronouns that follow them."""

    uses: Counter[Name]
    genders: Counter[int]

    @property
    def usual(self) -> list[Name]:
        """Its names, but those that are too rare to count against another."""
        least = min(SETTLED, max(self.uses.values()))
        return [name for name, uses in self.uses.most_common() if uses >= least]

    @property
    def gender(self) -> int:
        titled = (GENDER_CODES[name.gender] for name in self.usual if name.gender != "unknown")
        return next(titled, 0) or settled_gender(self.genders)


def characters(scores: Scores, tree: Tree, uses: Uses) -> list[Character]:
    """The people who are named often enough to be sure of. `uses` has each name of a person."""
    if sum(map(len, uses.values())) < _FEWEST:
        return []
    name_of = {mention.number: name for name, mentions in uses.items() for mention in mentions}
    people = {name: Character(Counter({name: len(mentions)}), Counter()) for name, mentions in uses.items()}
    for number, gender in _pronouns(scores):
        if number in name_of:
            people[name_of[number]].genders[gender] += 1
    likeness = _likeness(scores, name_of, people)
    forms: dict[Name, set[Name]] = {name: {name} for name in uses}
    for a, b in likeness:
        forms[a].add(b)
        forms[b].add(a)
    shared = {name for name in uses if _is_shared(name, forms, people) or _has_generations(uses[name], tree)}
    together = _side_by_side(scores, tree, uses) if likeness else Counter()

    def may_be_one(a: Name, b: Name) -> bool:
        if between(a, b) == "clashing" or (a.parts != b.parts and not shared.isdisjoint((a, b))):
            return False
        if b in forms[a] and not set(a.parts).isdisjoint(b.parts):
            return True
        # *Ada* is *Miss Oke* only if some name has both, and they do not keep meeting in one sentence.
        is_vouched = b in forms[a] or any(len(full.parts) > 1 for full in forms[a] & forms[b])
        return is_vouched and together[frozenset((a, b))] < max(
            2, _SIDE_BY_SIDE * min(len(uses[a]), len(uses[b]))
        )

    def strength(pair: Pair) -> float:
        return (likeness[pair] - _LEAST) * math.log1p(min(len(uses[name]) for name in pair))

    for pair in sorted((pair for pair in likeness if likeness[pair] > _LEAST), key=strength, reverse=True):
        one, other = sorted((people[name] for name in pair), key=lambda person: -person.uses.total())
        is_apt = one is not other and OPPOSITE.get(one.gender, NONE) != other.gender
        if is_apt and all(may_be_one(a, b) for a in one.usual for b in other.usual):
            joined = Character(one.uses + other.uses, one.genders + other.genders)
            people |= dict.fromkeys(joined.uses, joined)
    return [person for person in dict.fromkeys(people.values()) if person.uses.total() >= _FEWEST]


def _pronouns(scores: Scores) -> Iterator[tuple[int, int]]:
    """The likeliest antecedent of each pronoun of some gender, with that gender."""
    genders = scores.mentions["gender"]
    rows = np.flatnonzero(scores.mentions["pronoun"] & (genders > 0))
    best = scores.links[rows, scores.links["rank"][rows].argmax(axis=1)]
    linked = best["rank"] > 0
    return zip(best["antecedent"][linked].tolist(), genders[rows[linked]].tolist(), strict=True)


def _likeness(
    scores: Scores, name_of: Mapping[int, Name], people: Mapping[Name, Character]
) -> dict[Pair, float]:
    """For each two names of which one is a form of the other, about the mean of their pair logits."""
    names = sorted(people, key=lambda name: -people[name].uses.total())[:_MOST_NAMES]
    place = {name: number for number, name in enumerate(names)}
    rows, places = list(name_of), np.full(len(scores.links) + 1, len(names))
    places[rows] = [place.get(name, len(names)) for name in name_of.values()]
    cells = tuple(np.broadcast_arrays(places[rows, None], places[scores.links["antecedent"][rows]]))
    sums, counts = np.zeros((2, len(names) + 1, len(names) + 1), np.float32)
    np.add.at(sums, cells, scores.links["pair"][rows])
    np.add.at(counts, cells, 1)
    sharing = defaultdict(list)
    for name in names:
        for part in dict.fromkeys(name.parts):
            sharing[part].append(place[name])
    likeness = {
        frozenset((names[a], names[b])): (sums[a, b] + sums[b, a] + 2 * _UNSEEN)
        / (counts[a, b] + counts[b, a] + 2)
        for own in sharing.values()
        for a, b in combinations(own[:_MOST_ALIKE], 2)
        if between(names[a], names[b]) == "variant"
    }
    # The model does not know *Lizzy* for *Elizabeth*.
    singles = [
        name for name in names[:_MOST_ALIKE] if len(name.parts) == 1 and people[name].uses[name] >= _FEWEST
    ]
    for one, other in combinations(singles, 2):
        if one.parts != other.parts and between(one, other) == "variant":
            likeness[frozenset((one, other))] = _UNSEEN
    return likeness


def _is_shared(name: Name, forms: Mapping[Name, set[Name]], people: Mapping[Name, Character]) -> bool:
    """Whether a title and a surname fit several people, as *Miss Oke* does each of two sisters."""
    if not name.title or len(name.parts) > 1:
        return False
    other = OPPOSITE.get(people[name].gender, NONE)
    bearers = [
        full
        for full in forms[name]
        if len(full.parts) > 1
        and len(full.parts[0]) > 1
        and all(people[short].gender != other for short in forms[full] if short.parts[0] == full.parts[0])
    ]
    uses = {full: people[full].uses.total() for full in bearers}
    usual = [full for full in bearers if 4 * uses[full] >= max(uses.values())]
    return any(between(a, b) == "clashing" for a, b in combinations(usual, 2))


def _has_generations(mentions: list[Found], tree: Tree) -> bool:
    """Whether the text tells *old Mr. Oke* from another."""
    return sum(bool(m.name and m.name.title) and tree.lower(m.first) in _GENERATIONS for m in mentions) > 1


def _side_by_side(scores: Scores, tree: Tree, uses: Uses) -> Counter[Pair]:
    """How often two names are in one sentence and one voice, as one person's names seldom are."""
    borders = [border for span in quotations(scores.doc) for border in span]
    named = sorted(((m.first, name) for name, own in uses.items() for m in own), key=lambda each: each[0])
    together: Counter[Pair] = Counter()
    for _, own in groupby(named, key=lambda each: (tree.sentence(each[0]), bisect_right(borders, each[0]))):
        names = list(dict.fromkeys(name for _, name in own))[:_MOST_IN_SENTENCE]
        together.update(map(frozenset, combinations(names, 2)))
    return together
