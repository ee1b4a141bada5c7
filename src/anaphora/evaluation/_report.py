"""Put every measure that a corpus has labels for into one report."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

from anaphora import metrics
from anaphora.document import Document
from anaphora.errors import AnaphoraWarning, InputError
from anaphora.evaluation import _breakdown, _gap as gap, _labels
from anaphora.evaluation._aligned import Aligned
from anaphora.evaluation._calibration import calibration, outcomes
from anaphora.evaluation._mistakes import mistakes
from anaphora.evaluation._predicting import has_singletons
from anaphora.metrics import Documents, Match, pair_documents

_LEVEL = 0.95


def evaluate(
    gold: Documents,
    predicted: Documents,
    match: Match = "exact",
    singletons: bool = True,
    *,
    examples: int = 5,
) -> dict[str, Any]:
    """Score predictions against a gold corpus, as the JSON data that `anaphora evaluate --json` prints.

    The report has the metrics, scores by document, genre and form, and `examples` of each kind of mistake.
    It has a section for each further label that both sides carry. For GAP it has GAP's measure alone.
    """
    pairs = pair_documents(gold, predicted)
    keys, responses = [key for key, _ in pairs], [response for _, response in pairs]
    check_labelled(keys)
    if all(map(gap.is_gap, keys)):
        return {
            "gap": gap.score_gap(keys, {str(key.id): gap.choices(key, response) for key, response in pairs})
        }
    if singletons and has_singletons(responses) and not has_singletons(keys):
        warnings.warn(
            "the predictions have singletons and the corpus marks none, so they count as mistakes; "
            "score without singletons",
            AnaphoraWarning,
            stacklevel=2,
        )
    # Labels describe singletons too, so they are always measured with them.
    whole = [Aligned(key, response, match) for key, response in pairs]
    scored = whole if singletons else [Aligned(key, response, match, False) for key, response in pairs]
    scores = metrics.combine(aligned.alignment.scores() for aligned in scored)
    sections = {
        "intervals": _intervals(scores),
        "genres": _breakdown.by_genre(scored, scores),
        "forms": _breakdown.by_form(scored),
        "syntax": _labels.syntax(whole),
        "entity_types": _labels.entity_types(whole),
        "information_status": _labels.information_status(whole),
        "anchors": _labels.anchors(whole),
        "split_antecedents": _labels.split_antecedents(whole),
        "expletives": _labels.expletives(whole),
        "calibration": _calibration(whole),
        "mistakes": mistakes(scored, examples),
        "documents": [{"id": document.id} | document.to_dict() for document in scores.documents],
    }
    options = {"match": match, "singletons": singletons}
    return scores.to_dict() | options | {name: each for name, each in sections.items() if each is not None}


def check_labelled(gold: Sequence[Document]) -> None:
    """Refuse a corpus that has nothing to score against."""
    if not any(doc.chains for doc in gold):
        raise InputError("the corpus has no coreference labels to score against")


def _intervals(scores: metrics.Scores) -> dict[str, Any] | None:
    if len(scores.documents) < 2:
        return None
    intervals = metrics.confidence_intervals(scores, level=_LEVEL)
    return {"level": _LEVEL} | {name: interval._asdict() for name, interval in intervals.items()}


def _calibration(corpus: Sequence[Aligned]) -> dict[str, Any] | None:
    judged = [
        (mention.confidence, right)
        for aligned in corpus
        for mention, right in outcomes(aligned)
        if mention.confidence is not None
    ]
    return calibration(judged) if judged else None
