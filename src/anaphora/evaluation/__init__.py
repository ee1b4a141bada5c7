"""Run a model on a gold corpus and measure it."""

from anaphora.evaluation.predicting import predict
from anaphora.evaluation.report import evaluate

__all__ = ["evaluate", "predict"]
