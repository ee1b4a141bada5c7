"""Bootstrap intervals and the paired test."""

import numpy as np
import pytest

from anaphora import InputError
from anaphora.metrics import combine, compare, confidence_intervals, score_clusters

KEY = [[0, 1, 2], [3, 4]]
RIGHT, WRONG = score_clusters(KEY, KEY), score_clusters(KEY, [[7, 8]])


def test_the_interval_is_that_of_a_proportion_where_documents_are_all_right_or_all_wrong():
    half = combine([RIGHT, score_clusters(KEY, [[5, 6, 7], [8, 9]])] * 50)
    low, high = confidence_intervals(half, samples=2000)["conll_f1"]
    assert (low, high) == pytest.approx((0.5 - 1.96 * 0.05, 0.5 + 1.96 * 0.05), abs=0.015)
    assert confidence_intervals(half, samples=2000, level=0.5)["conll_f1"].low > low


def test_a_seed_fixes_the_result_and_leaves_global_state_alone():
    scores, state = combine([RIGHT, WRONG] * 40), np.random.get_state()[1].tolist()
    assert confidence_intervals(scores, samples=50) == confidence_intervals(scores, samples=50)
    assert confidence_intervals(scores, samples=50) != confidence_intervals(scores, samples=50, seed=1)
    assert np.random.get_state()[1].tolist() == state


def test_few_documents_get_the_exact_p_value():
    result = compare(combine([RIGHT] * 5), combine([WRONG] * 5), samples=100)["conll_f1"]
    assert result == pytest.approx((1, 1, 1, 2 / 2**5))


def test_a_system_does_not_differ_from_itself():
    scores = combine([RIGHT, WRONG] * 10)
    assert compare(scores, scores, samples=200)["lea"] == (0, 0, 0, 1)


def test_the_test_is_paired():
    """Eight wins and no loss are significant, however much the other documents vary."""
    common = [RIGHT, WRONG] * 30
    better, worse = combine([RIGHT] * 8 + common), combine([WRONG] * 8 + common)
    result = compare(worse, better, samples=2000)["muc"]
    assert result.low < result.difference < result.high < 0
    assert result.p_value == pytest.approx(2 / 2**8, abs=0.005)


def test_what_cannot_be_tested_is_refused():
    two = combine([RIGHT, WRONG])
    with pytest.raises(InputError, match="two or more"):
        confidence_intervals(combine([RIGHT]))
    with pytest.raises(InputError, match="between 0 and 1"):
        confidence_intervals(two, level=95)
    with pytest.raises(InputError, match="same key"):
        compare(two, combine([RIGHT, score_clusters([[1, 2]], [])]))
