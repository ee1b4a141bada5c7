"""How sure the model is that a mention and the one that lends it a name are the same entity.

A confidence is that of one link. In *Ana met Bea. She sat and took her coat off*, *her* is surely *she*, and
yet no surer to be Ana than *she* is. So doubts multiply along the links that lead to the name.
"""

from __future__ import annotations

from collections.abc import Callable

from anaphora.rewriting._source import Occurrence, Source

Routes = dict[Occurrence, tuple[Occurrence, float]]

_SURE = 0.9
"""A link this sure adds no doubt to an earlier one, or a long run of pronouns would fade for no reason."""

_BY_DISTANCE = (0.95, 0.85, 0.7)
"""By the sentences between a pronoun and the last words for its entity."""

_HALTING = 0.75
"""In unedited speech."""


class Trust:
    """The links of one chain. A gold mention has no confidence, and is certain."""

    def __init__(self, chain: list[Occurrence]) -> None:
        self._chain = sorted(chain, key=lambda found: (found.first, -found.end))
        self._antecedent: dict[Occurrence, Occurrence] = {}
        at: dict[tuple[int, int], Occurrence] = {}
        for number, found in enumerate(self._chain):
            if number:
                chosen = (at.get((each.start, each.end)) for each in found.mention.candidates)
                self._antecedent[found] = next(filter(None, chosen), self._chain[number - 1])
            at[found.mention.start, found.mention.end] = found

    def routes(self, is_goal: Callable[[Occurrence], bool]) -> Routes:
        """For every mention, the nearest goal along the links, and the confidence of the way there."""
        routes = {found: (found, 1.0) for found in self._chain if is_goal(found)}
        # Links point backwards, so what comes before the first goal is reached from that goal.
        later = next(iter(routes), None)
        while later is not None and (earlier := self._antecedent.get(later)):
            routes[earlier], later = _extended(routes[later], later), earlier
        for found in self._chain if routes else ():
            if found not in routes:
                routes[found] = _extended(routes[self._antecedent[found]], found)
        return routes


def _extended(route: tuple[Occurrence, float], link: Occurrence) -> tuple[Occurrence, float]:
    goal, confidence = route
    own = own_confidence(link)
    return goal, min(own, confidence) if max(own, confidence) >= _SURE else own * confidence


def reliability(source: Source, found: Occurrence, antecedent: Occurrence | None) -> float:
    """How much of the model's confidence holds for *it* and *they*, where it is too sure of itself."""
    if (
        not found.pronoun
        or found.mention.confidence is None
        or found.pronoun.paradigm.forms[0] not in ("it", "they")
    ):
        return 1.0
    sentences = (
        abs(source.tree.sentence(found.first) - source.tree.sentence(antecedent.first)) if antecedent else 0
    )
    return _BY_DISTANCE[min(sentences, len(_BY_DISTANCE) - 1)] * (
        _HALTING if source.is_halting(found.first) else 1
    )


def own_confidence(found: Occurrence) -> float:
    return 1.0 if found.mention.confidence is None else found.mention.confidence
