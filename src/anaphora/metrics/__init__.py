"""The coreference metrics, on documents or on plain clusters, with intervals and a paired test."""

from anaphora.metrics._clusters import score_clusters
from anaphora.metrics._documents import score
from anaphora.metrics._scores import Score, Scores, combine
from anaphora.metrics._significance import compare, confidence_intervals

__all__ = ["Score", "Scores", "combine", "compare", "confidence_intervals", "score", "score_clusters"]
