"""Maximum-weight matching in a sparse bipartite graph.

CEAF pairs entities and inexact matching pairs mentions. A book has tens of thousands of each, far too
many for a dense matrix, but only the few pairs that overlap have any weight. This is the Hungarian method
by shortest augmenting paths, run on those pairs alone.
"""

from __future__ import annotations

from collections.abc import Mapping
from heapq import heappop, heappush

# Weights are rounded to integers, so that equal totals tie exactly and a search stops at the first one.
_SCALE = 2**40


def best_pairs(weights: Mapping[tuple[int, int], float]) -> list[tuple[int, int]]:
    """The one-to-one (row, column) pairs with the greatest total weight. Any row may stay unpaired.

    Between equal totals, earlier rows and columns are preferred.
    """
    edges: dict[int, list[tuple[int, int]]] = {}
    for (row, column), weight in weights.items():
        if weight > 0:
            edges.setdefault(row, []).append((column, round(weight * _SCALE)))
    matching = _Matching(edges)
    for row in sorted(edges):
        matching.add(row)
    return sorted(matching.column_of.items())


class _Matching:
    """An optimal matching of the rows added so far, with the dual values that prove it optimal.

    For every edge, `profit[row] + price[column] >= weight`, with equality on the pairs. Unpaired rows and
    columns have a dual value of 0.
    """

    def __init__(self, edges: dict[int, list[tuple[int, int]]]) -> None:
        self.edges = edges
        self.column_of: dict[int, int] = {}
        self.row_of: dict[int, int] = {}
        self.profit: dict[int, int] = {}
        self.price = {column: 0 for row_edges in edges.values() for column, _ in row_edges}

    def add(self, start: int) -> None:
        """Add a row by Dijkstra's search for the cheapest way to make room for it.

        A path ends at a free column, or at a row that gives up its column and so its profit.
        """
        edges, row_of, profit, price = self.edges, self.row_of, self.profit, self.price
        profit[start] = max(0, *(weight - price[column] for column, weight in edges[start]))
        best, last_row, last_column = profit[start], start, None
        distance: dict[int, int] = {}
        reached_from: dict[int, int] = {}
        settled: list[int] = []
        queue: list[tuple[int, int, int]] = []
        row, cost = start, 0
        while True:
            through = cost + profit[row]
            if through < best:
                best, last_row, last_column = through, row, None
            for column, weight in edges[row]:
                reach = through + price[column] - weight
                if column not in row_of:
                    if reach < best or (reach == best and last_column is not None and column < last_column):
                        best, last_row, last_column = reach, row, column
                elif reach < best and reach < distance.get(column, best):
                    distance[column], reached_from[column] = reach, row
                    # The middle term makes the search breadth-first among ties, which keeps paths short.
                    heappush(queue, (reach, len(settled), column))
            while queue and queue[0][0] != distance[queue[0][2]]:
                heappop(queue)
            if not queue or queue[0][0] >= best:
                break
            cost, _, column = heappop(queue)
            settled.append(column)
            row = row_of[column]

        profit[start] -= best
        for column in settled:
            price[column] += best - distance[column]
            profit[row_of[column]] -= best - distance[column]
        self._shift(last_row, last_column, reached_from)

    def _shift(self, row: int, column: int | None, reached_from: dict[int, int]) -> None:
        """Give `row` the free `column`, or none, and pass each freed column back along the path."""
        while True:
            freed = self.column_of.pop(row, None)
            if column is not None:
                self.column_of[row], self.row_of[column] = column, row
            if freed is None:
                return
            row, column = reached_from[freed], freed
