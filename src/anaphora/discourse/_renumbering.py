"""Keep what points to a chain right when the chains get other ids."""

from __future__ import annotations

from collections.abc import Mapping

from anaphora.document import Document


def repoint(doc: Document, new_id: Mapping[int | None, int | None]) -> None:
    """Map the ids in anchors, descriptions and quotations. One that is not in `new_id` becomes None."""
    for chain in doc.chains:
        for mention in chain.mentions:
            mention.anchor = new_id.get(mention.anchor)
    for phrase in doc.non_referring:
        phrase.chain = new_id.get(phrase.chain)
    for quotation in doc.quotations:
        quotation.speaker = new_id.get(quotation.speaker)
        quotation.addressee = new_id.get(quotation.addressee)
