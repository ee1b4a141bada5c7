"""Keep stereotypes out of the choice between two people whose gender the text has not given.

The encoder learnt in pre-training that a nurse is *she*, and training on swapped text does not undo that. So
where *he* or *she* could be either of two such people, the window is read again with the two pronouns
exchanged, and those people get the mean of both readings' scores.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from anaphora.document import Word
from anaphora.english import swapped_pronoun
from anaphora.neural._entities import Entity, Found
from anaphora.neural._layout import NONE, Speller, Window
from anaphora.neural._links import Linker, Scored

_NEAR = 5.0  # how far a rival may be behind, in nats


def mirrored(window: Window, words: Sequence[Word], speller: Speller) -> Window:
    """The window with *he* for *she* and *she* for *he*, in all their cases."""
    window = replace(window, tokens=window.tokens.copy(), subwords=list(window.subwords))
    for token in np.flatnonzero((window.tokens["paradigm"] > 0) & (window.tokens["label"] == 0)).tolist():
        number = int(window.tokens["word"][token])
        if other := swapped_pronoun(words, number):
            speller.respell(window, token, words[number].text, other)
    return window


class Mirror:
    """Evens the scores of one window's pronouns. `reread` is called at most once, and for few windows."""

    def __init__(self, found: list[Found], person: int, reread: Callable[[], Linker]) -> None:
        self._found, self._person, self._reread = found, person, reread
        self._linker: Linker | None = None

    def evened(self, row: int, scored: Scored) -> Scored:
        """The scores of the *he* or *she* that is the window's mention number `row`."""
        numbers, ranks, pairs = scored[0], np.array(scored[1]), np.array(scored[2])
        entities = [self._found[number].entity for number in numbers]
        places = [place for place, entity in enumerate(entities) if self._is_open(entity)]
        if not places or ranks.argmax() not in places:
            return scored
        if len({entities[place] for place in places if ranks[place] > ranks.max() - _NEAR}) < 2:
            return scored
        self._linker = self._linker or self._reread()
        other_ranks, other_pairs = self._linker.scores_of(row, [numbers[place] for place in places])
        mean = (ranks[places] + other_ranks) / 2
        # Together they keep their share, as the other reading is wrong about everyone who has a gender.
        ranks[places] = mean + np.logaddexp.reduce(ranks[places]) - np.logaddexp.reduce(mean)
        pairs[places] = (pairs[places] + other_pairs) / 2
        return numbers, ranks.tolist(), pairs.tolist()

    def _is_open(self, entity: Entity) -> bool:
        """Whether an entity is a person with no name, and no word of any gender."""
        if any(entity.genders.values()) or entity.names or entity.speaker != NONE or entity.types is None:
            return False
        return bool(entity.types.argmax() == self._person)
