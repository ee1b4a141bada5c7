"""Logistic regression, for the places where a handful of weights is fitted."""

from __future__ import annotations

import numpy as np


def fit_logistic(
    inputs: np.ndarray, outcomes: np.ndarray, importance: np.ndarray | float = 1.0, ridge: float = 1.0
) -> np.ndarray:
    """The weights that predict `outcomes` (from 0 to 1) from rows of `inputs`, by Newton's method.

    `importance` weighs the rows, and `ridge` is the L2 penalty. There is no intercept but a column of ones.
    """
    weights = np.zeros(inputs.shape[1])
    for _ in range(25):
        chances = np.exp(-np.logaddexp(0, -inputs @ weights))
        curvature = inputs.T * (importance * chances * (1 - chances)) @ inputs + ridge * np.eye(len(weights))
        weights += np.linalg.solve(
            curvature, inputs.T @ (importance * (outcomes - chances)) - ridge * weights
        )
    return weights
