"""Naming entities outside English, where we cannot inflect a name and so add it in brackets: *sie [Anna]*."""

from __future__ import annotations

import warnings
from functools import cache

from anaphora.document import Chain
from anaphora.errors import AnaphoraWarning
from anaphora.rewriting._edits import Edit
from anaphora.rewriting._names import SURE_OF_A_DESCRIPTION, Namer
from anaphora.rewriting._source import Occurrence, Source
from anaphora.rewriting._trust import Routes, Trust, own_confidence
from anaphora.text import written_end

_LONGEST_DESCRIPTION = 3  # words


def announce() -> None:
    warnings.warn(
        "the text is not English, so names are added in brackets and no word is replaced; "
        "ask for annotation to silence this",
        AnaphoraWarning,
        stacklevel=3,
    )


class Annotator:
    """Knows of a mention only what the resolver wrote of it."""

    def __init__(self, source: Source, namer: Namer, threshold: float) -> None:
        self._source, self._namer, self._threshold = source, namer, threshold
        self._routes = cache(self._routes_of)

    def label(self, chain: Chain) -> str | None:
        is_named = not all(found.is_pronoun for found in self._source.by_chain[chain.id])
        return self._namer.entity(chain).given or (chain.name if is_named else None)

    def is_the_name(self, found: Occurrence) -> bool:
        name = self.label(found.chain)
        return bool(name) and str(name) in " ".join(self._source.read_words(found.first, found.end).split())

    def _routes_of(self, chain: int) -> Routes:
        own = self._source.by_chain[chain]
        goals = {found for found in own if found.mention.form == "name" or self.is_the_name(found)}
        return Trust(own).routes(goals.__contains__ if goals else lambda found: not found.is_pronoun)

    def edits_for(self, found: Occurrence) -> list[Edit]:
        """The annotation of a pronoun, a short name or a short description, if its link is trusted enough."""
        name, mention, text = self.label(found.chain), found.mention, self._source.doc.text
        if not name or self.is_the_name(found) or found.end - found.first > _LONGEST_DESCRIPTION:
            return []
        goal, confidence = self._routes(found.chain.id).get(found, (None, own_confidence(found)))
        if not found.is_pronoun:
            confidence = min(confidence, own_confidence(found))
            is_proper = found.chain.aliases or self._namer.entity(found.chain).given
            if not is_proper or confidence < SURE_OF_A_DESCRIPTION:
                return []
        # "Her brother" says nothing of "her".
        is_inside = goal and goal is not found and goal.first <= found.first < goal.end
        if confidence < self._threshold or is_inside:
            return []
        end = written_end(text, mention.end)
        places = (
            (at, at + len(name))
            for each in found.chain.mentions
            if (at := text.find(name, each.start, each.end)) >= 0
        )
        old, place = text[mention.start : end], next(places, None)
        spans = (place,) if place else ()
        return [
            Edit(mention.start, end, old, f"{old} [{name}]", "annotation", found.chain.id, confidence, spans)
        ]
