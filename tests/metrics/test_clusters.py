"""The metrics on plain clusters: worked examples, and the definitions spelt out pair by pair."""

from itertools import combinations, permutations

import pytest
from hypothesis import given, strategies as st

from anaphora import AnaphoraWarning, InputError
from anaphora.metrics import combine, score_clusters

KEY = [list("abc"), list("defg")]
RESPONSE = [list("ab"), list("cd"), list("fghi")]

partitions = st.dictionaries(st.integers(0, 11), st.integers(0, 4), min_size=1).map(
    lambda entity_of: [{m for m in entity_of if entity_of[m] == e} for e in sorted(set(entity_of.values()))]
)


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        ("mentions", 6 / 7, 6 / 8),
        ("muc", 2 / 5, 2 / 5),
        ("bcub", 35 / 84, 4 / 8),
        ("ceafm", 4 / 7, 4 / 8),
        ("ceafe", 1.3 / 2, 1.3 / 3),
        ("lea", 5 / 21, 1 / 3),
        ("blanc", (2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
    ],
)
def test_a_worked_example(metric, recall, precision):
    assert getattr(score_clusters(KEY, RESPONSE), metric)[:2] == pytest.approx((recall, precision))


def test_conll_f1_is_the_mean_of_three():
    assert score_clusters(KEY, RESPONSE).conll_f1 == pytest.approx((0.4 + 5 / 11 + 0.52) / 3)


def links(clusters):
    return {frozenset(pair) for cluster in clusters for pair in combinations(cluster, 2)}


def non_links(clusters):
    return links([set().union(*clusters)]) - links(clusters)


@given(partitions, partitions)
def test_counts_equal_the_definitions(key, response):
    scores = score_clusters(key, response)
    mentions = sum(map(len, key))
    bcub = sum(len(k & r) / len(k) for k in key for m in k for r in response if m in r)
    lea = sum(
        len(k) * len(links([k]) & links(response)) / len(links([k])) if len(k) > 1 else k in response
        for k in key
    )
    padded = response + [set()] * (len(key) - len(response))
    ceafe = max(
        sum(2 * len(k & r) / (len(k) + len(r)) for k, r in zip(key, order, strict=True))
        for order in permutations(padded, len(key))
    )
    classes = [(kind(key), kind(response)) for kind in (links, non_links) if kind(key)]
    blanc = sum(len(ours & theirs) / len(ours) / len(classes) for ours, theirs in classes)
    assert scores.bcub.recall == pytest.approx(bcub / mentions)
    assert scores.lea.recall == pytest.approx(lea / mentions)
    assert scores.ceafe.recall == pytest.approx(ceafe / len(key))
    assert scores.blanc.recall == pytest.approx(blanc)


@given(partitions, partitions)
def test_swapping_the_sides_swaps_recall_and_precision(key, response):
    forward = score_clusters(key, response, blanc="corefud").to_dict()
    backward = score_clusters(response, key, blanc="corefud").to_dict()
    assert forward.pop("conll_f1") == pytest.approx(backward["conll_f1"])
    for metric, score in forward.items():
        assert score["recall"] == pytest.approx(backward[metric]["precision"])


def test_bcub_can_weigh_entities_equally():
    key, response = [[1, 2, 3, 4], [5, 6]], [[1, 2, 3, 4], [5], [6]]
    assert score_clusters(key, response).bcub.recall == pytest.approx(5 / 6)
    assert score_clusters(key, response, bcub="entity").bcub.recall == pytest.approx(3 / 4)


def test_the_blanc_rules_differ_where_the_key_lacks_a_class_of_links():
    key, response = [[1, 2, 3]], [[1, 2], [3]]
    assert score_clusters(key, response).blanc.f1 == pytest.approx(0.5)
    assert score_clusters(key, response, blanc="corefud").blanc.f1 == pytest.approx(0.25)


def test_singletons_can_be_left_out():
    key, response = [[1, 2], [3]], [[1, 2], [4]]
    assert score_clusters(key, response).conll_f1 < 1
    assert score_clusters(key, response, singletons=False).conll_f1 == 1


def test_nothing_scores_zero():
    assert score_clusters([], [[]]).conll_f1 == score_clusters([[1, 2]], []).conll_f1 == 0


def test_spans_from_json_equal_tuples():
    assert score_clusters([[[0, 1], [4, 4]]], [[(4, 4), (0, 1)]]).conll_f1 == 1


def test_a_repeat_is_named_and_stays_in_the_earliest_cluster():
    with pytest.warns(AnaphoraWarning, match="repeated spans in the response: 'b'"):
        assert score_clusters([["a", "b"], ["c", "d"]], [["a", "b"], ["b", "c", "d"]]).conll_f1 == 1


def test_a_spurious_repeat_counts_against_each_of_its_clusters():
    with pytest.warns(AnaphoraWarning):
        assert score_clusters([[1], [2]], [[1, 9], [2, 9]]).mentions.precision == 0.5


def test_documents_are_summed_before_dividing():
    corpus = combine([score_clusters([[1, 2]], []), score_clusters([[1, 2, 3, 4]], [[1, 2, 3, 4]])])
    assert corpus.muc.recall == 3 / 4
    assert len(combine([corpus, corpus]).documents) == 4


@pytest.mark.parametrize(
    ("key", "options", "message"),
    [
        ([1, 2], {}, "cluster 0 of the key is 1"),
        (["ab"], {}, "not a list of mentions"),
        ([[{"start": 1}]], {}, "use numbers, strings or tuples"),
        ([], {"blanc": "python"}, "must be one of: perl, corefud"),
    ],
)
def test_bad_input_is_explained(key, options, message):
    with pytest.raises(InputError, match=message):
        score_clusters(key, [], **options)
