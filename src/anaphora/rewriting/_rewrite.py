"""Replacing the pronouns of a whole document."""

from __future__ import annotations

from collections.abc import Iterable

from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.rewriting._annotating import Annotator, announce
from anaphora.rewriting._edits import Edit, Rewritten, apply
from anaphora.rewriting._escaping import escaped
from anaphora.rewriting._names import POLICIES, Namer, Names, Policy
from anaphora.rewriting._places import must_stay, states_the_name
from anaphora.rewriting._replacing import Replacement, can_expand
from anaphora.rewriting._source import Occurrence, Source

THRESHOLD = 0.6
"""The confidence below which a mention is left alone. docs/rewriting.md gives the measurement behind it."""


class Rewriter:
    """Proposes the edits for one mention at a time."""

    def __init__(
        self,
        doc: Document,
        threshold: float,
        names: Names | None,
        naming: Policy,
        we: str | None,
        quotations: bool,
    ) -> None:
        if naming not in POLICIES:
            raise InputError(f"naming must be one of {', '.join(POLICIES)}, not {naming!r}")
        self.source = Source(doc)
        self.namer = Namer(self.source, threshold, names, we)
        self.annotator = Annotator(self.source, self.namer, threshold) if doc.language else None
        self._quotations = quotations
        self._expletives = {phrase.start for phrase in doc.non_referring if phrase.reason == "expletive"}

    def edits_for(self, found: Occurrence, *, annotate: bool, short: bool) -> list[Edit]:
        """The edits that name a mention's entity, or none if the mention or its place has to stay."""
        source = self.source
        if source.is_in_heading(found.first) or (not self._quotations and source.quotation_at(found.first)):
            return []
        if self.annotator:
            edits = self.annotator.edits_for(found)
        else:
            edits = (self._of_pronoun if found.pronoun else self._of_nominal)(found, annotate, short)
            edits = [] if edits and source.is_foreign(found.first) else edits
        return edits if all(source.prose.is_editable(edit.start, edit.end) for edit in edits) else []

    def _of_nominal(self, found: Occurrence, annotate: bool, short: bool) -> list[Edit]:
        entity = self.namer.entity(found.chain)
        phrase = entity.phrases.get(found)
        naming = phrase and self.namer.name(found, short=short)
        if not phrase or not naming or not can_expand(self.source, phrase, naming):
            return []
        if not entity.surely_denotes(phrase, naming.confidence):
            return []
        replacement = Replacement(self.source, found, naming)
        return replacement.annotation(phrase.words[-1] + 1) if annotate else replacement.of_nominal(phrase)

    def _of_pronoun(self, found: Occurrence, annotate: bool, short: bool) -> list[Edit]:
        source = self.source
        if is_reflexive(found) or found.mention.start in self._expletives or must_stay(source, found):
            return []
        naming = self.namer.name(found, short=short)
        if not naming or states_the_name(source, found, naming.text):
            return []
        replacement = Replacement(source, found, naming)
        return replacement.annotation(found.first + 1) if annotate else replacement.of_pronoun()

    def sentence_of(self, found: Occurrence) -> tuple[int, int]:
        """A key that the mentions of one entity in one sentence share."""
        return found.chain.id, self.source.tree.sentence(found.first)

    def named_in(self, occurrences: Iterable[Occurrence]) -> set[tuple[int, int]]:
        """The keys of the sentences in which an entity has a name or a description."""
        return {
            self.sentence_of(found)
            for found in occurrences
            if not found.is_pronoun and (self.annotator or found in self.namer.entity(found.chain).phrases)
        }


class Accepted:
    """Edits that do not overlap. Those of one mention are taken together or not at all."""

    def __init__(self, start: int, end: int) -> None:
        self.edits: list[Edit] = []
        self._start, self._end = start, end
        self._taken: set[int] = set()

    def add(self, edits: list[Edit]) -> bool:
        offsets = [offset for edit in edits for offset in range(edit.start, edit.end)]
        inside = all(self._start <= edit.start and edit.end <= self._end for edit in edits)
        if not edits or not inside or not self._taken.isdisjoint(offsets):
            return False
        self._taken.update(offsets)
        self.edits += edits
        return True


def is_reflexive(found: Occurrence) -> bool:
    return bool(found.pronoun and "reflexive" in found.pronoun.cases)


def rewrite(
    doc: Document,
    *,
    threshold: float = THRESHOLD,
    unnamed_only: bool = False,
    nominals: bool = False,
    speakers: bool = False,
    annotate: bool = False,
    names: Names | None = None,
    naming: Policy = "full",
    we: str | None = None,
    quotations: bool = True,
) -> Rewritten:
    """Replace third-person pronouns by the names of their entities, keeping the English grammatical.

    In another language the names are added in brackets, with a warning unless `annotate` asks for that.

    Args:
        doc: A resolved or a gold document. It is not changed.
        threshold: Leave a mention alone unless its link to the name has this confidence.
        unnamed_only: Replace a pronoun only if nothing else in its sentence names the entity.
        nominals: Also replace short names and definite descriptions by the full proper name.
        speakers: Also replace *I*, *we* and *you*.
        annotate: Write *she [Marta]* instead of replacing.
        names: Your own names: a mapping from a chain's id, name or alias, or a function of the chain
            that returns None to keep the default.
        naming: `once` for the full name until the text has had it and then the usual short one, `full` for
            always the full name, `short` for always the short one.
        we: The name of whoever says *we* outside quotations, such as a company. It replaces *we*.
        quotations: With False, the words of direct quotations stay as they are.
    """
    rewriter = Rewriter(doc, threshold, names, naming, we, quotations)
    source, namer = rewriter.source, rewriter.namer
    if rewriter.annotator and not annotate:
        announce()
    accepted = Accepted(0, len(doc.text))
    named = rewriter.named_in(source.occurrences) if unnamed_only else set()
    in_third_person, introduced = set(), set()
    for found in source.occurrences:
        if naming == "once" and not found.pronoun and found.chain.id not in introduced:
            entity = namer.entity(found.chain)
            if found in entity.phrases and entity.is_best(entity.phrases[found]):
                introduced.add(found.chain.id)
        is_left = found.is_personal and not (speakers or namer.is_author(found))
        if not (found.is_pronoun or nominals) or is_left:
            continue
        sentence = rewriter.sentence_of(found)
        # To ask for short names to be replaced is to ask for full ones in their place.
        short = naming == "short" or (found.chain.id in introduced and bool(found.pronoun))
        if is_reflexive(found) and found.is_personal and sentence in in_third_person:
            if name := namer.name(found):
                accepted.add(Replacement(source, found, name).of_reflexive())
        elif found.is_pronoun and sentence in named:
            continue
        elif accepted.add(rewriter.edits_for(found, annotate=annotate, short=short)):
            if unnamed_only:
                named.add(sentence)
            if not annotate:
                in_third_person.add(sentence)
            if naming == "once":
                introduced.add(found.chain.id)
    return apply(doc.text, (escaped(edit, doc) for edit in accepted.edits), 0, len(doc.text))
