"""The sparse solver against exhaustive search."""

import random
from functools import cache

import pytest

from anaphora.metrics import _assignment
from anaphora.metrics._assignment import best_pairs


def best_total(weights, rows, columns):
    @cache
    def best(row, taken):
        if row == rows:
            return 0
        free = (column for column in range(columns) if column not in taken and (row, column) in weights)
        return max([best(row + 1, taken), *(weights[row, c] + best(row + 1, taken | {c}) for c in free)])

    return best(0, frozenset())


def total(weights):
    pairs = best_pairs(weights)
    assert len({row for row, _ in pairs}) == len({column for _, column in pairs}) == len(pairs)
    return sum(weights[pair] for pair in pairs)


@pytest.fixture
def always_tangled(monkeypatch):
    return lambda: monkeypatch.setattr(_assignment, "_TANGLED", -10_000)


@pytest.mark.parametrize(("tangled", "graphs"), [(False, 600), (True, 80)])
def test_finds_the_greatest_total(tangled, graphs, always_tangled):
    if tangled:
        always_tangled()
    chance = random.Random(0)
    for _ in range(graphs):
        rows, columns, density = chance.randint(1, 7), chance.randint(1, 7), chance.random()
        weight = chance.choice(
            [chance.random, lambda: chance.randint(1, 3), lambda: 2 / chance.randint(2, 9)]
        )
        weights = {(r, c): weight() for r in range(rows) for c in range(columns) if chance.random() < density}
        assert total(weights) == pytest.approx(best_total(weights, rows, columns), abs=1e-9)


def test_estimated_duals_do_not_change_the_total_of_a_large_graph(always_tangled):
    chance = random.Random(1)
    weights = {(chance.randrange(300), chance.randrange(250)): 2 / chance.randint(8, 30) for _ in range(2000)}
    exact = total(weights)
    always_tangled()
    assert total(weights) == pytest.approx(exact, abs=1e-9)


def test_one_heavy_pair_beats_two_light_ones():
    assert best_pairs({(0, 0): 5, (0, 1): 1, (1, 0): 1}) == [(0, 0)]


def test_ties_go_to_the_earlier_row_and_column():
    assert best_pairs({(4, 9): 1, (4, 7): 1}) == [(4, 7)]
    assert best_pairs({(5, 7): 1, (4, 7): 1}) == [(4, 7)]


def test_weightless_edges_pair_nothing():
    assert best_pairs({(0, 0): 0}) == best_pairs({}) == []
