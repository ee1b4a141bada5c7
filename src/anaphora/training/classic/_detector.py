"""Fit the mention stage, and run it on the training documents as if it had not seen them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from anaphora.classic import (
    FEATURES,
    Classifier,
    Described,
    Detector,
    Linear,
    Passage,
    Proposal,
    given_span,
    proposals,
    with_word_scores,
)
from anaphora.document import Span
from anaphora.training.classic._fitting import Boosting, CueTable, fit_forest, logistic

FOLDS = 3
_RAREST_TYPE = 3


@dataclass(frozen=True, slots=True)
class Gold:
    """What a corpus says of a mention."""

    entity: int
    is_first: bool
    is_alone: bool
    entity_type: str | None


def gold_mentions(passage: Passage) -> dict[Span, Gold]:
    """The labelled mentions by their first and end words. A discontinuous one covers its gaps."""
    found = {}
    for entity, chain in enumerate(passage.doc.chains):
        mentions = sorted((m for m in chain.mentions if m.word_spans), key=lambda m: (m.start, -m.end))
        for m in mentions:
            kind = m.entity_type or chain.entity_type
            found[m.first_word, m.end_word] = Gold(entity, m is mentions[0], len(mentions) == 1, kind)
    return found


class _Examples:
    """Spans of all documents. Each document's fold is its number modulo `FOLDS`."""

    def __init__(self, passages: Sequence[Passage], chosen: Sequence[Sequence[Proposal]]) -> None:
        described = [Described.of(passage, each) for passage, each in zip(passages, chosen, strict=True)]
        self.codes = np.concatenate([each.codes for each in described])
        self.cues = [cues for each in described for cues in each.cues]
        self.table = CueTable(self.cues)
        folds = np.repeat(np.arange(len(passages)) % FOLDS, [len(each) for each in chosen])
        self.used = [folds != fold for fold in range(FOLDS + 1)]  # The last leaves nothing out.

    def classifiers(
        self, labels: Sequence[bool], boosting: Boosting, start: Classifier | None
    ) -> list[Classifier]:
        """One classifier without each fold, and last one of all."""
        targets = np.array(labels, bool)
        if start:
            linears = [start.words] * len(self.used)
            scores = np.array([start.words(cues)[0] for cues in self.cues])
        else:
            # The trees must learn how far to trust the regression on words that it has not seen.
            fits = [self.table.fit(targets, 1, used) for used in self.used]
            linears = [linear for linear, _ in fits]
            scores = np.select([~used for used in self.used], [each[:, 0] for _, each in fits])
        rows = with_word_scores(self.codes, scores)
        return [
            Classifier(
                linear,
                fit_forest(
                    rows[used], FEATURES, logistic(targets[used]), boosting, start.trees if start else None
                ),
            )
            for linear, used in zip(linears, self.used, strict=True)
        ]


def fit_detectors(passages: Sequence[Passage], boosting: Boosting, start: Detector | None) -> list[Detector]:
    """A detector for each fold that has not seen it, and last the one of all documents."""
    golds = [gold_mentions(passage) for passage in passages]
    proposed = [list(proposals(passage)) for passage in passages]
    is_mention = [span[:2] in gold for gold, each in zip(golds, proposed, strict=True) for span in each]
    half, quarter = (replace(boosting, trees=max(1, boosting.trees // share)) for share in (2, 4))
    referential = _Examples(passages, proposed).classifiers(
        is_mention, half, start.referential if start else None
    )

    given = [[given_span(p, *span) for span in gold] for p, gold in zip(passages, golds, strict=True)]
    mentions, labels = _Examples(passages, given), [each for gold in golds for each in gold.values()]
    anaphoric = mentions.classifiers(
        [not m.is_first for m in labels], quarter, start.anaphoric if start else None
    )
    opens = [m.is_first and not m.is_alone for m in labels]
    discourse_new = mentions.classifiers(opens, quarter, start.discourse_new if start else None)

    counts = Counter(m.entity_type for m in labels)
    names = sorted(name for name, count in counts.items() if name and count >= _RAREST_TYPE)
    types: list[Linear | None]
    if start or len(names) < 2:
        names, types = (
            list(start.entity_types) if start else [],
            [start.types if start else None] * len(mentions.used),
        )
    else:
        numbers = np.array([names.index(m.entity_type) if m.entity_type in names else -1 for m in labels])
        types = [mentions.table.fit(numbers, len(names), used & (numbers >= 0))[0] for used in mentions.used]
    return [
        Detector(*parts, names) for parts in zip(referential, anaphoric, discourse_new, types, strict=True)
    ]
