"""Who speaks each quotation, to whom, and whom *I* and *you* therefore mean."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from anaphora.document import Document, Quotation, Span
from anaphora.english import Tree
from anaphora.speakers._dialogue import Dialogue
from anaphora.speakers._exchange import ADDRESSEE, SPEAKER
from anaphora.speakers._generic import generic_you, sentence_cues
from anaphora.speakers._listeners import listeners
from anaphora.speakers._model import load_model
from anaphora.speakers._page import Page
from anaphora.speakers._third_parties import third_parties
from anaphora.speakers._turns import find_turns
from anaphora.speakers._voices import LEAST, SUREST, Voice, in_speech, of_other_names
from anaphora.text import quotations

__all__ = ["Voice", "attribute", "generic_you", "sentence_cues"]


def attribute(
    doc: Document, tree: Tree, fixed: Mapping[Span, int | None] | None = None, listed: Collection[int] = ()
) -> tuple[list[Quotation], list[Voice]]:
    """The direct speech of an English document with chains, and whom its mentions therefore mean.

    Nothing is changed. Titles and scare quotes are left out, and a speaker who cannot be told is None.
    `fixed` gives the speaker's chain, or None, for the offsets of some quotations. `listed` are the chains of
    a user's cast, no two of which are one person. A mention may have several voices, the likeliest first.
    """
    spans = quotations(doc)
    if not spans and "you" not in doc.text and "You" not in doc.text:
        return [], []
    page = Page(doc, tree, spans)
    voices = list(listeners(page))
    turns = find_turns(page, fixed or {})
    if not turns:
        return [], voices
    dialogue = Dialogue(load_model(), page, turns, fixed or {}, listed)
    for found in (in_speech(dialogue), third_parties(dialogue), of_other_names(dialogue)):
        placed = {id(voice.mention) for voice in voices}
        voices += (voice for voice in found if id(voice.mention) not in placed)
    return list(_quotations(dialogue)), voices


def _quotations(dialogue: Dialogue) -> Iterator[Quotation]:
    for number, turn in enumerate(dialogue.turns):
        speakers, addressees = (dialogue.ranked(number, role) for role in (SPEAKER, ADDRESSEE))
        speaker, confidence = next(
            ((c, round(SUREST * p, 3)) for c, p in speakers if p >= LEAST), (None, None)
        )
        if number in dialogue.given:
            speaker, confidence = dialogue.given[number], 1.0
        addressee = next(
            (chain for chain, chance in addressees if chance >= LEAST and chain != speaker), None
        )
        for span in turn.quotations:
            yield Quotation(*dialogue.page.offsets(span), speaker, addressee, confidence)
