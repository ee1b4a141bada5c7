"""Maximum-weight matching in a sparse bipartite graph.

CEAF pairs entities and inexact matching pairs mentions. A book has tens of thousands of each, far too
many for a dense matrix, but only the few pairs that overlap have any weight. This is the Hungarian method
by shortest augmenting paths, run on those pairs alone.
"""

from __future__ import annotations

from collections.abc import Mapping
from heapq import heappop, heappush
from math import inf

import numpy as np

# Weights are rounded to integers, so that equal totals tie exactly and a search stops at the first one.
_SCALE = 2**40
# A graph is tangled if the searches visit its vertices more than this many times each.
_TANGLED = 15
_FREE = -1


def best_pairs(weights: Mapping[tuple[int, int], float]) -> list[tuple[int, int]]:
    """The one-to-one (row, column) pairs with the greatest total weight. Any row may stay unpaired.

    Between equal totals, earlier rows and columns are preferred, except in a tangled graph.
    """
    rows, columns = (sorted({pair[side] for pair in weights}) for side in (0, 1))
    names = rows + columns
    row_vertex = {row: vertex for vertex, row in enumerate(rows)}
    column_vertex = {column: vertex for vertex, column in enumerate(columns, len(rows))}
    edges = [(row_vertex[r], column_vertex[c], round(w * _SCALE)) for (r, c), w in weights.items() if w > 0]
    matching = _Matching(edges, [0] * len(names))
    if not matching.solve(budget=_TANGLED * len(names) + 1000):
        matching = _Matching(edges, _estimate_duals(edges, len(names)))
        matching.solve(budget=inf)
    return [(names[row], names[mate]) for row, mate in enumerate(matching.mate[: len(rows)]) if mate != _FREE]


class _Matching:
    """A matching with a dual value for each vertex, rows first and then columns.

    On every edge the two duals add up to the weight or more, and on the pairs exactly to the weight. The
    matching is optimal once every free vertex has a dual of 0. That holds whatever the columns' duals
    start at, so an estimate of them changes only the speed.
    """

    def __init__(self, edges: list[tuple[int, int, int]], duals: list[int]) -> None:
        self.dual = duals
        self.mate = [_FREE] * len(duals)
        self.neighbours: list[list[tuple[int, int]]] = [[] for _ in duals]
        for row, column, weight in edges:
            self.neighbours[row].append((column, weight))
            self.neighbours[column].append((row, weight))

    def solve(self, budget: float) -> bool:
        """Make the matching optimal, or give up after visiting `budget` vertices."""
        for vertex, mate in enumerate(self.mate):
            if mate == _FREE:
                gains = (weight - self.dual[other] for other, weight in self.neighbours[vertex])
                self.dual[vertex] = max(0, max(gains, default=0))
                budget -= self._make_room(vertex) if self.dual[vertex] else 0
                if budget < 0:
                    return False
        return True

    def _make_room(self, start: int) -> int:
        """Search, as Dijkstra does, for the cheapest way to pair `start`. Returns the vertices visited.

        A path ends at a free vertex opposite, or at one on this side that gives up its mate and its dual.
        """
        neighbours, mate, dual = self.neighbours, self.mate, self.dual
        best, last, target = dual[start], start, _FREE
        distance: dict[int, int] = {}
        reached_from: dict[int, int] = {}
        settled: list[int] = []
        queue: list[tuple[int, int, int]] = []
        vertex, cost = start, 0
        while True:
            through = cost + dual[vertex]
            if through < best:
                best, last, target = through, vertex, _FREE
            for other, weight in neighbours[vertex]:
                reach = through + dual[other] - weight
                if reach > best:
                    continue
                if mate[other] == _FREE:
                    if reach < best or other < target:
                        best, last, target = reach, vertex, other
                elif reach < distance.get(other, best):
                    distance[other], reached_from[other] = reach, vertex
                    # The middle term makes the search breadth-first among ties, which keeps paths short.
                    heappush(queue, (reach, len(settled), other))
            while queue and queue[0][0] != distance[queue[0][2]]:
                heappop(queue)
            if not queue or queue[0][0] >= best:
                break
            cost, _, other = heappop(queue)
            settled.append(other)
            vertex = mate[other]

        dual[start] -= best
        for other in settled:
            dual[other] += best - distance[other]
            dual[mate[other]] -= best - distance[other]
        self._shift(last, target, reached_from)
        return len(settled)

    def _shift(self, vertex: int, target: int, reached_from: dict[int, int]) -> None:
        """Give `vertex` the `target`, which may be none, and pass each freed mate back along the path."""
        while True:
            freed, self.mate[vertex] = self.mate[vertex], target
            if target != _FREE:
                self.mate[target] = vertex
            if freed == _FREE:
                return
            vertex, target = reached_from[freed], freed


def _estimate_duals(edges: list[tuple[int, int, int]], vertices: int) -> list[int]:
    """Nearly optimal duals, by Sinkhorn's scaling at a falling temperature.

    Where thousands of entities overlap at random, searches that start from duals of 0 each cross the whole
    graph. The estimates are rounded to a grid, since searches end soonest among exact ties.
    """
    rows, columns, weights = np.array(edges).T
    duals = np.zeros(vertices)
    for side in (rows, columns):
        np.maximum.at(duals, side, weights / 2)
    temperatures = weights.mean() / 2.0 ** np.arange(2, 11)
    for temperature in temperatures.repeat(20):
        for side in (rows, columns):
            shares = np.exp(np.clip((weights - duals[rows] - duals[columns]) / temperature, -50, 50))
            totals = np.bincount(side, shares, vertices)
            duals = np.maximum(0, duals + temperature * np.log(np.where(totals, totals, 1)))
    grid = max(1, int(8 * temperatures[-1]))
    return [grid * round(dual / grid) for dual in duals.tolist()]
