"""Logistic regression for the few weights that the discourse rules use."""

import numpy as np

NON_COMMERCIAL = tuple(f"GUM_{genre}_" for genre in "essay fiction letter podcast reddit whow".split())
"""The starts of the ids of the documents that no shipped weight is fitted on."""


def fit(rows: np.ndarray, targets: np.ndarray, importance: np.ndarray | None = None) -> np.ndarray:
    """The weights that predict `targets` (from 0 to 1), by Newton's method with a unit L2 penalty."""
    importance = np.ones(len(rows)) if importance is None else importance
    weights = np.zeros(rows.shape[1])
    for _ in range(25):
        chance = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * (importance * chance * (1 - chance))) @ rows + np.eye(len(weights))
        weights -= np.linalg.solve(curvature, rows.T @ (importance * (chance - targets)) + weights)
    return weights
