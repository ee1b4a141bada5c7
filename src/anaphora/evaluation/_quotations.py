"""How well quotations are found and attributed, against LitBank's labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from anaphora.document import Document, Quotation
from anaphora.errors import InputError
from anaphora.evaluation._aligned import Aligned
from anaphora.evaluation._labels import detection


def measure_quotations(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, Any]:
    """Score the predicted quotations, and the speakers of those that were found.

    A quotation is found if it has a gold one's text, marks aside. Its speaker is right if most mentions of
    the predicted chain belong to the gold speaker, so coreference mistakes count too.
    """
    if not any(doc.quotations for doc in gold):
        raise InputError("this corpus has no quotation labels; LitBank's quotations folder has them")
    counts: Counter[str] = Counter()
    for ours, theirs in zip(gold, predicted, strict=True):
        counts.update(gold=len(ours.quotations), predicted=len(theirs.quotations))
        counts.update(_outcomes(ours, theirs))
    attributed = counts["right"] + counts["wrong"]
    return {
        "quotations": detection(counts["gold"], counts["predicted"], attributed + counts["unattributed"]),
        "speakers": detection(counts["gold"], attributed, counts["right"]),
    }


def _outcomes(gold: Document, predicted: Document) -> Iterator[str]:
    """For each gold quotation that was found: `right`, `wrong` or `unattributed`."""
    aligned = Aligned(gold, predicted)
    found = {_inner(predicted, quotation): quotation.speaker for quotation in predicted.quotations}
    speaking = set(found.values())
    entities = {chain.id: aligned.entity_of(chain) for chain in predicted.chains if chain.id in speaking}
    for quotation in gold.quotations:
        if (span := _inner(gold, quotation)) not in found:
            continue
        if (speaker := found[span]) is None:
            yield "unattributed"
        else:
            entity = entities.get(speaker)
            yield "right" if entity is not None and entity.id == quotation.speaker else "wrong"


def _inner(doc: Document, quotation: Quotation) -> tuple[int, int]:
    """The offsets of the first and the last letter or digit, as some labels leave out the marks."""
    inside = [offset for offset in range(quotation.start, quotation.end) if doc.text[offset].isalnum()]
    return (inside[0], inside[-1]) if inside else (quotation.start, quotation.end)
