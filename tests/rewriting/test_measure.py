"""The measure of rewriting."""

import pytest
from marked_text import marked

from anaphora import InputError
from anaphora.evaluation._rewriting import measure_rewriting, score_rewriting

GOLD = marked("{3 {1 Ana} and {2 Ben}} met. {1 She} waved, {2 he} bowed and {3 they} left. It rained.")


def counts(predicted, threshold=0.0, gold=GOLD):
    (score,) = score_rewriting([gold], [predicted], [threshold])
    return score.replaced, score.right, score.covered, score.replaceable


def test_the_gold_itself_is_perfect():
    figures = measure_rewriting([GOLD], [GOLD])
    assert (figures["precision"], figures["coverage"]) == (1, 1)


def test_a_wrong_name_and_an_expletive_count_against_precision():
    predicted = marked(
        "{1 Ana} and {2 Ben} met. {1 She} waved, {1@0.4 he} bowed and they left. {2 It} rained."
    )
    assert counts(predicted) == (3, 1, 2, 3)
    assert counts(predicted, 0.5) == (2, 1, 1, 3)


def test_a_conjunct_is_not_its_coordination():
    predicted = marked("{1 Ana} and Ben met. She waved, he bowed and {1 they} left. It rained.")
    assert counts(predicted) == (1, 0, 1, 3)


def test_pronouns_left_on_purpose_are_still_replaceable():
    gold = marked("{1 Every cat} licks {1 its} paws. {2 She} hurt {2 herself}.")
    assert counts(gold, gold=gold) == (0, 0, 0, 1)


def test_different_texts_are_refused():
    with pytest.raises(InputError, match="differ"):
        measure_rewriting([GOLD], [marked("Another text.")])
