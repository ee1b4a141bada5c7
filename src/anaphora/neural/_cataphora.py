"""Pronouns that wait for their clause's subject, as in "When he was minister, Okoro closed the port".

Mentions are placed from left to right, so such a pronoun has joined an earlier entity by the time the subject
is read. It moves if the subject's pair score for it is higher than any that it had in that entity.
"""

from __future__ import annotations

from collections.abc import Sequence

from anaphora.document import ROOT, Word
from anaphora.neural._entities import Cues, Entities, Found
from anaphora.neural._links import Scored

_LEAST = 1.0  # a pair logit
_DEEPEST = 12


class Cataphors:
    """Follows the third-person pronouns of one window."""

    def __init__(self, words: Sequence[Word], entities: Entities) -> None:
        self._words, self._entities = words, entities
        self._pronouns: dict[Found, tuple[Cues, float]] = {}  # with the score to beat

    def note(self, mention: Found, cues: Cues, scored: Scored) -> None:
        """Take in a mention that was just placed. If it is a subject, it may claim pronouns before it."""
        found, links = self._entities.found, zip(scored[0], scored[2], strict=True)
        if mention.pronoun:
            if not (cues.person or cues.favoured):
                own = [pair for number, pair in links if found[number].entity is mention.entity]
                self._pronouns[mention] = cues, max([_LEAST, *own])
            return
        if not mention.written or not (self._words[mention.head].deprel or "").startswith("nsubj"):
            return
        for number, pair in links:
            if (early := found[number]) in self._pronouns:
                early_cues, held = self._pronouns[early]
                if pair > held and self._leads_up_to(early, mention):
                    self._entities.move(early, early_cues, mention)

    def _leads_up_to(self, pronoun: Found, subject: Found) -> bool:
        """Whether a pronoun stands before a subject, in a phrase that depends on that subject's verb."""
        above, verb = self._words[pronoun.head].head, self._words[subject.head].head
        for _ in range(_DEEPEST):
            if above is None or above == ROOT:
                break
            if above == verb:
                return pronoun.end <= subject.first
            above = self._words[above].head
        return False
