"""How well quotations are found and attributed, against LitBank's labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from anaphora._files import PathLike, read_text
from anaphora.document import Document, Mention, Quotation
from anaphora.errors import InputError
from anaphora.evaluation._labels import detection
from anaphora.evaluation.aligned import Aligned


def add_litbank_quotations(doc: Document, folder: PathLike) -> None:
    """Fill `doc.quotations` for a LitBank document read from CoNLL, if `folder` has labels for it.

    `folder` holds `quotations/` and `tsv/`. The first names speakers by the entity labels of the second.
    """
    labels, entities = (Path(folder, part, f"{doc.id}.ann") for part in ("quotations", "tsv"))
    if not (labels.is_file() and entities.is_file()):
        return
    chain_at = {(m.start, m.end): chain.id for chain in doc.chains for m in chain.mentions}
    mentions = dict(_spans(doc, entities, "MENTION"))
    chain_of = {
        entity: chain_at.get((mentions[key].start, mentions[key].end))
        for key, entity in _pairs(entities, "COREF")
        if key in mentions
    }
    speakers = dict(_pairs(labels, "ATTRIB"))
    quotations = (
        Quotation(span.start, span.end, chain_of.get(speakers.get(key, "")))
        for key, span in _spans(doc, labels, "QUOTE")
    )
    doc.quotations = sorted(quotations, key=lambda quotation: quotation.start)


def _rows(path: Path, kind: str, columns: int) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        label, *cells = line.split("\t")
        if label == kind:
            if len(cells) < columns:
                raise InputError(f"a {kind} row needs {columns + 1} columns with tabs between", path, number)
            yield number, cells[:columns]


def _pairs(path: Path, kind: str) -> Iterator[tuple[str, str]]:
    return ((key, value.strip()) for _, (key, value) in _rows(path, kind, 2))


def _spans(doc: Document, path: Path, kind: str) -> Iterator[tuple[str, Mention]]:
    """Rows that give the sentence and place of a span's first and last word."""
    for number, (key, *places) in _rows(path, kind, 5):
        try:
            first_sentence, first, last_sentence, last = map(int, places)
            first += doc.sentences[first_sentence].first_word
            last += doc.sentences[last_sentence].first_word
            yield key, doc.mention_of_words(first, last + 1)
        except (ValueError, IndexError):
            raise InputError(f"{' '.join(places)} is no span of words in {doc.id}", path, number) from None


def measure(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, Any]:
    """Score the predicted quotations, and the speakers of those that were found.

    A quotation is found if it has a gold one's text, marks aside. Its speaker is right if most mentions of
    the predicted chain belong to the gold speaker, so coreference mistakes count too.
    """
    if not any(doc.quotations for doc in gold):
        raise InputError("this corpus has no quotation labels; LitBank has them")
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
