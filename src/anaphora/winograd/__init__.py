"""Solve Winograd schemas: choose a pronoun's referent where that takes knowledge of the world."""

from anaphora.winograd._solver import Solution, Solver

__all__ = ["Solution", "Solver"]
