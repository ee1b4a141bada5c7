"""The coreference metrics, on documents or on plain clusters, with intervals and a paired test."""

from anaphora.metrics._alignment import Match, align_mentions
from anaphora.metrics._clusters import score_clusters
from anaphora.metrics._documents import score
from anaphora.metrics._pairing import Align, Documents, named, pair_documents
from anaphora.metrics._scores import Score, Scores, combine
from anaphora.metrics._significance import compare, confidence_intervals

__all__ = [
    "Align",
    "Documents",
    "Match",
    "Score",
    "Scores",
    "align_mentions",
    "combine",
    "compare",
    "confidence_intervals",
    "named",
    "pair_documents",
    "score",
    "score_clusters",
]
