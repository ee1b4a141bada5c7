"""Who speaks each quotation, and whom its *I* and *you* therefore mean."""

from __future__ import annotations

from anaphora.discourse.attribution._joining import join_participants
from anaphora.discourse.attribution._page import Page
from anaphora.discourse.attribution._turns import find_turns
from anaphora.document import Document, Quotation
from anaphora.english import Tree
from anaphora.text import quotations

__all__ = ["attribute"]


def attribute(doc: Document, tree: Tree | None = None, *, join: bool = True) -> None:
    """Fill `doc.quotations` with the direct speech of an English document and its speakers' chains.

    Titles and scare quotes are left out, and a speaker who cannot be told is None. Tags and a tree help,
    and are not needed. With `join`, *I* and *you* move to the chain of a clear speaker or
    addressee, and the chains are then numbered afresh.
    """
    doc.quotations = []
    spans = quotations(doc)
    if not spans and not (join and ("you" in doc.text or "You" in doc.text)):
        return
    page = Page(doc, tree or Tree(doc), spans)
    turns = find_turns(page)
    doc.quotations = [
        Quotation(doc.words[first].start, doc.words[end - 1].end, turn.speaker)
        for turn in turns
        for first, end in turn.quotations
    ]
    if join:
        join_participants(page, turns)
