"""GAP's measure."""

import pytest
from marked_text import marked

from anaphora import InputError
from anaphora.evaluation import _gap as gap, evaluate


def example(source, id="x"):
    """The marked mentions are candidate A, candidate B and the pronoun, in that order."""
    doc = marked(source)
    doc.id = id
    for mention, role in zip(doc.mentions, ["A", "B", "pronoun"], strict=True):
        mention.attributes["gap"] = role
    return doc


GOLD = example("Dr {1 Ana Ruiz}'s aunt met {2 Eva} when {1 she} left")
SYNTAX = """NNP:5:nmod:poss NNP:1:flat NNP:1:flat POS:1:case NN:6:nsubj VBD:0:root NNP:6:obj
    WRB:10:advmod PRP:10:nsubj VBD:6:advcl"""


@pytest.mark.parametrize(
    ("source", "head", "expected"),
    [
        ("{1 Dr Ana Ruiz's} aunt met Eva when {1 she} left", 0, (True, False)),
        ("{1 Dr Ana Ruiz's aunt} met Eva when {1 she} left", 4, (False, False)),
        ("{1 Dr Ana Ruiz}'s aunt met {1 Eva} when {1 she} left", None, (True, True)),
        ("{1 Dr Ana Ruiz's aunt} met Eva when {1 she} left", None, (False, False)),
        ("Dr Ana Ruiz's aunt met {1 Eva} when she left", None, (False, False)),
    ],
)
def test_a_candidate_is_chosen_by_a_mention_that_it_heads(source, head, expected):
    predicted = marked(source, SYNTAX)
    predicted.chains[0].mentions[0].head = head
    assert gap.choices(GOLD, predicted) == expected


def test_decisions_are_pooled_and_a_missing_answer_costs_two_false_negatives():
    he, she = "{1 Tom} met {2 Ben} when {1 he} left", "{1 Ana} met {2 Eva} when {2 she} left"
    gold = [example(he, "1"), example(she, "2"), example(she, "3")]
    section = gap.score_gap(gold, {"1": (True, False), "2": (True, True)})
    assert [section[part]["f1"] for part in ("masculine", "feminine", "overall")] == pytest.approx(
        [1, 0.4, 4 / 7]
    )
    assert section["bias"] == pytest.approx(0.4)


def test_a_report_on_gap_has_its_measure_alone():
    report = evaluate(GOLD, GOLD)
    assert (list(report), report["gap"]["overall"]["f1"], report["gap"]["bias"]) == (["gap"], 1, None)


@pytest.mark.parametrize("content", ["x\tTRUE\tFALSE\n", "ID,A-coref,B-coref\r\n\r\nx,true,false"])
def test_answers_are_read(content, tmp_path):
    (tmp_path / "answers.tsv").write_bytes(content.encode())
    assert gap.read_answers(tmp_path / "answers.tsv") == {"x": (True, False)}


@pytest.mark.parametrize("line", ["y\tTRUE", "y\tmaybe\tTRUE", "x\tTRUE\tTRUE"])
def test_a_bad_answer_names_its_line(line, tmp_path):
    (tmp_path / "answers.tsv").write_text(f"x\tTRUE\tFALSE\n{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"answers\.tsv, line 2"):
        gap.read_answers(tmp_path / "answers.tsv")
