"""Who speaks each quotation, to whom, and whom *I* and *you* therefore mean."""

from __future__ import annotations

from collections.abc import Mapping

from anaphora.document import Document, Quotation, Span
from anaphora.english import Tree
from anaphora.speakers._generic import generic_you, sentence_cues
from anaphora.speakers._listeners import Voice, listeners
from anaphora.speakers._page import Page
from anaphora.speakers._turns import find_turns
from anaphora.speakers._voices import participants
from anaphora.text import quotations

__all__ = ["Voice", "attribute", "generic_you", "sentence_cues"]


def attribute(
    doc: Document, tree: Tree, fixed: Mapping[Span, int | None] | None = None
) -> tuple[list[Quotation], list[Voice]]:
    """The direct speech of an English document with chains, and whom its *I* and *you* mean.

    Nothing is changed. Titles and scare quotes are left out, and a speaker who cannot be told is None.
    `fixed` gives the speaker's chain, or None, for the offsets of some quotations. A mention may have several
    voices, the likeliest first.
    """
    spans = quotations(doc)
    if not spans and "you" not in doc.text and "You" not in doc.text:
        return [], []
    page = Page(doc, tree, spans)
    turns = find_turns(page, fixed or {})
    found = [
        Quotation(*page.offsets(span), turn.speaker, turn.addressee)
        for turn in turns
        for span in turn.quotations
    ]
    return found, [*participants(page, turns), *listeners(page)]
