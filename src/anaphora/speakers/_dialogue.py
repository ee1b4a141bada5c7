"""A document's turns with the probabilities of their speakers and addressees."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np

from anaphora.document import Span
from anaphora.speakers._aliases import find_aliases
from anaphora.speakers._exchange import ADDRESSEE, MOVES, SPEAKER, matches, pairs
from anaphora.speakers._features import CERTAIN, read_scene
from anaphora.speakers._generic import generic_you
from anaphora.speakers._model import SpeakerModel
from anaphora.speakers._page import Page, person_of
from anaphora.speakers._people import NARRATOR, NOBODY, People
from anaphora.speakers._style import likeness
from anaphora.speakers._turns import Turn

_NARRATED = ("tagged", "acts", "appears")
_STRAY = 3.0
_TALK_REACH = 5


class Dialogue:
    """`roles[turn, candidate]` has the probabilities that `candidates[turn]` speak and are spoken to."""

    def __init__(
        self,
        model: SpeakerModel,
        page: Page,
        turns: list[Turn],
        fixed: Mapping[Span, int | None],
        listed: Collection[int],
    ) -> None:
        self.page, self.turns, self._model, self.listed = page, turns, model, listed
        self.given = {
            number: fixed[at]
            for number, turn in enumerate(turns)
            for at in map(page.offsets, turn.quotations)
            if at in fixed
        }
        self.people = People(page, turns)
        self.aliases = find_aliases(self.people, turns, self._settle, listed)
        if self.aliases:
            self.people = People(page, turns, {chain: alias.person for chain, alias in self.aliases.items()})
        self.candidates, self.roles = self._settle(turns, self.people.sightings, styled=True)
        self.roles[~_is_talk(page, turns), :, ADDRESSEE] = 0
        self._narrator = self._narrators_chain()

    def chain(self, person: int) -> int | None:
        return self._narrator if person == NARRATOR else self.people.chains[person]

    def ranked(self, turn: int, role: int) -> list[tuple[int, float]]:
        """The chains that may have a role in a turn, the likeliest first, with their probabilities."""
        chances = self.roles[turn, :, role]
        found = ((self.chain(self.candidates[turn, n]), float(chances[n])) for n in np.argsort(-chances)[:4])
        return [(chain, chance) for chain, chance in found if chain is not None and chance > 0.01]

    def _settle(
        self, turns: list[Turn], sightings: np.ndarray, styled: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        wanted = [NOBODY] * len(turns)
        for number, chain in self.given.items():
            wanted[number] = NOBODY if chain is None else self.people.numbers[chain]
        scene = read_scene(self.people, turns, sightings, wanted)
        roles, moves = self._model.judge(scene)
        roles = roles + scene.stated
        for number in self.given:
            roles[number, :, SPEAKER] = np.where(scene.candidates[number] == wanted[number], 0, -4 * CERTAIN)
        # In a crowded book, a name that is called where the narration has no such person is another's.
        nearby = sum(
            scene.people[f"{sign}: often {side}"] for sign in _NARRATED for side in ("before", "after")
        )
        is_stray = (nearby == 0) & (scene.candidates[:, -1:] >= 0)
        roles[..., ADDRESSEE] -= _STRAY * is_stray * scene.people["called: name"]
        is_bare = (
            np.array([turn.tag is None for turn in turns])
            & scene.turns["pause: none"]
            & self.page.has_paragraphs
        )
        moves = moves.astype(float)
        moves[:, MOVES.index("replies")] += self._model.alternation * is_bare
        called = np.roll(scene.people["called: name"], 1, 0)[:, None] @ matches(scene.candidates)
        roles[1:, :, SPEAKER] += self._model.alternation * (is_bare[:, None] * called[:, 0])[1:]
        candidates = scene.candidates
        del scene  # A book's memory peaks here.
        both = pairs(candidates, roles, moves)[0]
        if styled:
            styles = np.zeros_like(roles)
            styles[..., SPEAKER] = self._model.style * likeness(self.page, turns, candidates, both.sum(-1))
            both = pairs(candidates, roles + styles, moves)[0]
        return candidates, np.stack([both.sum(-1), both.sum(-2)], -1)

    def _narrators_chain(self) -> int | None:
        """The listed or else most often named of the narrator's chains, or that of most of their *I*."""
        page, people = self.page, self.people
        own = [chain for chain in page.doc.chains if people.numbers[chain.id] == NARRATOR]
        if own:
            return max(
                own, key=lambda c: (c.id in self.listed, sum(map(page.is_name, c.mentions)), len(c.mentions))
            ).id
        return next((chain for chain, _ in Counter(map(page.chain, people.narrating)).most_common(1)), None)


def _is_talk(page: Page, turns: list[Turn]) -> np.ndarray:
    """Whether each turn is near one that speaks to someone. The people quoted in a news report do not."""

    def near(signs: list[bool]) -> np.ndarray:
        return np.convolve(signs, np.ones(2 * _TALK_REACH + 1))[_TALK_REACH:-_TALK_REACH] > 0

    found = near(
        [
            bool(turn.called or turn.told)
            or any(page.words[word].text in ("?", "!") for span in turn.quotations for word in range(*span))
            for turn in turns
        ]
    )
    if found.all():
        return found
    generic = set(map(id, generic_you(page.doc, page.tree)))
    said = ([m for span in turn.quotations for m in page.within(*span)] for turn in turns)
    return found | near([any(person_of(m) == 2 and id(m) not in generic for m in own) for own in said])
