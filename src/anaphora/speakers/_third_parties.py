"""*He* and *she* in speech: neither the speaker nor the addressee, and often whoever the talk is about.

The network sees a few hundred words and does not know who speaks, so one wrong link takes a whole run of
pronouns with it. Each run is weighed again here. The constants are tuned on PDNC's dev novels.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from anaphora.document import Mention, Span
from anaphora.english import pronoun
from anaphora.speakers._dialogue import Dialogue
from anaphora.speakers._page import person_of
from anaphora.speakers._people import NARRATOR, Sign
from anaphora.speakers._voices import Voice

_LONGEST_GAP = 200
_BEFORE, _AFTER = 300, 150
_FLOOR, _SUREST = 0.02, 0.93
_ANCHOR = 2.0
"""The log-odds for a link to a name or description just before."""
_LEAST_NAMED = 3
_LISTED = 2.0
"""The log-odds for someone of the user's cast."""
_FAME, _LINK = 0.3, 0.7
"""The powers of how often someone is named, and of the network's probability."""


@dataclass
class _Run:
    """Pronouns that the network linked, the turns that they are in, and the mention that they follow."""

    mentions: list[Mention]
    turns: list[int]
    anchor: Mention | None


def third_parties(dialogue: Dialogue) -> Iterator[Voice]:
    """A run that stays where it was is no surer than its links were."""
    people, seen = dialogue.people, dialogue.people.sightings
    is_name = ~np.isin(seen["sign"], (Sign.PRONOUN_TAGGED, Sign.PRONOUN_ACTS, Sign.APPEARS))
    names = np.bincount(seen["person"][is_name], minlength=len(people.chains))
    prior = (1.0 + names) ** _FAME
    prior[[people.numbers[chain] for chain in dialogue.listed]] *= np.exp(_LISTED)
    is_rival = names >= _LEAST_NAMED
    is_rival &= people.is_named & ~people.is_plural
    is_rival[NARRATOR] = False
    if not is_rival.any():
        return
    persons = {(m.start, m.end): people.of(m) for m in dialogue.page.mentions}
    for run in _runs(dialogue):
        person, chance = _choose(dialogue, run, is_rival, prior, persons)
        if (chain := dialogue.chain(person)) is not None:
            for mention in run.mentions:
                linked = mention.confidence if person == people.of(mention) else None
                yield Voice(mention, chain, round(min(_SUREST * chance, linked or 1), 3))


def _runs(dialogue: Dialogue) -> list[_Run]:
    page, people = dialogue.page, dialogue.people
    turns = {
        id(m): n for n, turn in enumerate(dialogue.turns) for q in turn.quotations for m in page.within(*q)
    }
    runs: list[_Run] = []
    latest: dict[int | None, tuple[Mention | None, _Run | None]] = {}
    for mention in page.mentions:
        chain, person = page.chain(mention), person_of(mention) if id(mention) in turns else None
        before, run = latest.get(chain, (None, None))
        # Given chains have no confidence, and are not doubted.
        if person == 3 and mention.confidence is not None:
            is_near = before and mention.first_word - before.first_word < _LONGEST_GAP
            if not (run and is_near and people.gender(mention) == people.gender(run.mentions[0])):
                runs.append(run := _Run([], [], before))
            run.mentions.append(mention)
            run.turns.append(turns[id(mention)])
            latest[chain] = mention, run
        elif person is None:
            latest[chain] = mention, None
    return runs


def _choose(
    dialogue: Dialogue, run: _Run, is_rival: np.ndarray, prior: np.ndarray, persons: dict[Span, int]
) -> tuple[int, float]:
    """The likeliest person, by the network's odds, the names around, gender, and who takes part."""
    people, first = dialogue.people, run.mentions[0]
    own, middle = people.of(first), int(people.sightings["word"].searchsorted(first.first_word))
    seen = people.sightings[max(middle - _BEFORE, 0) : middle + _AFTER]
    rivals = np.unique(seen["person"][is_rival[seen["person"]]])
    candidates = np.r_[own, rivals[rivals != own]]
    whose, distance = seen["person"] == candidates[:, None], seen["word"] - first.first_word
    in_speech, is_past = seen["sign"] == Sign.SPOKEN_OF, distance < 0
    nearness = (1 + np.abs(distance) / np.where(in_speech, 100, 200)) ** -1.5
    named, present, coming = (
        whose @ (nearness * kind)
        for kind in (in_speech & is_past, ~in_speech & is_past, in_speech & ~is_past)
    )
    linked = sum(
        (each.probability * (candidates == persons.get((each.start, each.end))) for each in first.candidates),
        np.zeros(len(candidates)),
    )
    anchored = 0.0
    if run.anchor and not pronoun(run.anchor.text):
        anchored = np.exp((run.anchor.first_word - first.first_word) / 60)
        named[0] = max(named[0], anchored)  # A description counts as a name would.
    parties = dialogue.candidates[run.turns] == candidates[:, None, None]
    takes_part = (parties * dialogue.roles[run.turns].sum(-1)).sum(-1).mean(-1)
    odds = np.sqrt(np.prod(np.array([named, present, coming]) + _FLOOR, 0))
    odds *= prior[candidates] * (linked + _FLOOR) ** _LINK
    odds *= (people.fit(candidates, people.gender(first)) + _FLOOR) * (1 + _FLOOR - takes_part.clip(0, 1))
    odds[0] *= np.exp(_ANCHOR * anchored)
    return int(candidates[odds.argmax()]), float(odds.max() / odds.sum())
