"""Those who may speak or be spoken to, and the places where the text shows them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import IntEnum

import numpy as np

from anaphora.document import Chain, Gender, Mention
from anaphora.english import features, pronoun
from anaphora.speakers._page import Page, person_of
from anaphora.speakers._turns import Turn

NOBODY = 0
NARRATOR = 1


class Sign(IntEnum):
    """The ways in which a mention shows someone."""

    TAGGED = 0
    PRONOUN_TAGGED = 1
    CALLED = 2
    ACTS = 3
    PRONOUN_ACTS = 4
    APPEARS = 5
    SPOKEN_OF = 6


SIGHTING = np.dtype([("word", np.int64), ("person", np.int64), ("sign", np.int64)])
TRAITS = ("nobody", "narrator", "named", "only pronouns", "plural", "not human")


class People:
    """People are numbered: `NOBODY`, the `NARRATOR` who says *I* in speech tags, then one for each chain.

    `same` gives the person of chains that were found to be another's other name.
    """

    def __init__(self, page: Page, turns: Sequence[Turn], same: Mapping[int, int] | None = None) -> None:
        self.page = page
        self.chains = [None, None, *(chain.id for chain in page.doc.chains)]
        self.numbers = {chain: number for number, chain in enumerate(self.chains) if chain is not None}
        has_narrator = any(turn.tag and self._says_i(turn.tag) for turn in turns)
        self.narrating = [m for m in page.mentions if self._says_i(m)] if has_narrator else []
        self._narrating = set(map(id, self.narrating))
        for chain in page.doc.chains if has_narrator else ():
            if self._is_narrators(chain):
                self.numbers[chain.id] = NARRATOR
        self.numbers.update(same or {})
        signs = {id(m): Sign.CALLED for turn in turns for m in turn.called if page.is_name(m)}
        for tag in filter(None, (turn.tag for turn in turns)):
            signs[id(tag)] = (
                Sign.TAGGED if self.is_sure(tag) or not pronoun(tag.text) else Sign.PRONOUN_TAGGED
            )
        seen = [
            (mention.first_word, self.of(mention), sign)
            for mention in page.mentions
            if page.can_speak(mention) and (sign := signs.get(id(mention), self._sign(mention))) is not None
        ]
        self.sightings = np.array(seen, SIGHTING)
        self._describe()

    def of(self, mention: Mention) -> int:
        return NARRATOR if id(mention) in self._narrating else self.numbers[self.page.chain_of[id(mention)]]

    def is_sure(self, mention: Mention) -> bool:
        """Whether a mention shows who is meant without a link to trust."""
        return person_of(mention) in (1, 2) or self.page.is_name(mention)

    def gender(self, mention: Mention) -> Gender:
        return features(self.page.doc, self.page.tree, mention).gender

    def fit(self, people: np.ndarray, gender: Gender) -> np.ndarray:
        """The probability that each of these people would be spoken of so."""
        if gender not in ("feminine", "masculine"):
            return np.ones(people.shape)
        return self.feminine[people] if gender == "feminine" else 1 - self.feminine[people]

    def _says_i(self, mention: Mention) -> bool:
        page, word = self.page, mention.first_word
        if person_of(mention) != 1 or page.is_quoted(word):
            return False
        return not page.doc.sentences or page.doc.sentences[page.tree.sentence(word)].speaker is None

    def _is_narrators(self, chain: Chain) -> bool:
        """Whether a chain is mainly the narrator's *I*, and not someone whom the narration calls by name."""
        own = sum(id(mention) in self._narrating for mention in chain.mentions)
        told = [m for m in chain.mentions if own and m.word_spans and not self.page.is_quoted(m.first_word)]
        return own > len(told) / 2 and sum(map(self.page.is_name, told)) <= 1 + own / 100

    def _sign(self, mention: Mention) -> Sign | None:
        page, is_pronoun = self.page, pronoun(mention.text) and id(mention) not in self._narrating
        if page.is_quoted(mention.first_word):
            return (
                Sign.SPOKEN_OF if page.is_name(mention) and mention.text not in page.interjections else None
            )
        if page.may_be_subject(mention):
            return Sign.PRONOUN_ACTS if is_pronoun else Sign.ACTS
        return Sign.APPEARS

    def _describe(self) -> None:
        page = self.page
        counts: list[Counter[str]] = [Counter() for _ in self.chains]
        read: dict[str, tuple[str, ...]] = {}
        for mention in filter(page.can_speak, page.mentions):
            if mention.text not in read:
                own = features(page.doc, page.tree, mention)
                form = "name" if page.is_name(mention) else "pronoun" if own.form == "pronoun" else "noun"
                read[mention.text] = "all", form, own.number, f"{own.gender} {form}"
            counts[self.of(mention)].update(read[mention.text])
            counts[self.of(mention)]["not human"] += mention.entity_type == "organization"

        def count(*keys: str) -> np.ndarray:
            return np.array([sum(own[key] for key in keys) for own in counts], float)

        # A title is surer than a pronoun, which may be wrongly linked.
        she, he = (
            3 * count(f"{g} name", f"{g} noun") + count(f"{g} pronoun") for g in ("feminine", "masculine")
        )
        self.feminine = (she**2 + 0.25) / (she**2 + he**2 + 0.5)
        total, number = count("all"), np.arange(len(counts))
        self.is_named = (count("name") > 0) | (number == NARRATOR)
        self.is_plural = count("plural") > total / 2
        only_pronouns = (count("pronoun") == total) & (number > NARRATOR)
        traits = (number == NOBODY, number == NARRATOR, self.is_named, only_pronouns, self.is_plural)
        self.traits = np.stack([*traits, count("not human") > 0], -1)
