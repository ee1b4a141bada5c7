"""The checker, the loader and the scoring of the labels in labels/."""

import sys
from pathlib import Path

import pytest

from anaphora import Chain, Document, InputError, Mention
from anaphora.text import align, find_words

sys.path.insert(0, str(Path(__file__).parents[1]))
import labels
from labels._kinds import parsed

TEXT = "When it rains, a pump starts. Ola oils a valve and the pump, and she tests it. The valve leaks."


def span(words, nth=0):
    start = [n for n in range(len(TEXT)) if TEXT.startswith(words, n)][nth]
    return start, start + len(words)


def as_given(start, end):
    return labels.Expression(start, end, start, end)


ITEMS = [("it", "it", 0), ("description", "the pump", 0), ("personal", "she", 0), ("it", "it", 1)]
ITEMS += [("description", "The valve", 0)]
PASSAGE = labels.Passage(
    "d001", "written-mail", "", 0, 0, "", [(k, as_given(*span(*at))) for k, *at in ITEMS]
)
ANSWERS = "1 -|2 a pump|3 Ola|4 pump|5 a valve"


def checked(answers):
    return labels.check(answers, PASSAGE, TEXT, as_given)


def test_a_sheet_numbers_the_items():
    assert "and {2 the pump}, and {3 she} tests {4 it}." in labels.sheet(PASSAGE, TEXT)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("4 pump", span("the pump")),
        ("4 =2", span("the pump")),
        ("4 pump<2", span("pump")),
        ("1 >Ola", span("Ola")),
    ],
)
def test_answers_become_offsets(answer, expected):
    found, rejected = checked(answer)
    assert [label.antecedent.phrase for label in found.values()] == [expected]
    assert not rejected


@pytest.mark.parametrize(
    "answer", ["1 Ola", "4 pum", "4 pump<3", "9 +", "4", "4 =4", "4 =9", "pump", "4 +|4 -"]
)
def test_answers_that_do_not_match_are_rejected(answer):
    assert len(checked(answer)[1]) == 1


def test_labels_become_partial_chains():
    doc = labels.document(PASSAGE, checked(ANSWERS)[0], TEXT)
    chains = [[mention.text for mention in chain.mentions] for chain in doc.chains]
    assert chains == [["a pump", "the pump", "it"], ["Ola", "she"], ["a valve", "The valve"], ["it"]]
    assert all(mention.word_spans for mention in doc.mentions)
    said = [[mention.attributes.get("nearest") for mention in chain.mentions] for chain in doc.chains]
    assert said == [[None, "same", "same"], [None, "same"], [None, "same"], ["not-referring"]]


def test_marks_in_a_written_passage_become_chains_anchors_and_members():
    doc = parsed(r"[Ola|1*] met [[her|1] aunt|2] at [a fair|3].\n[The gate|4<3] stopped [them|5=1+2].", "x")
    assert doc.text == "Ola met her aunt at a fair.\nThe gate stopped them."
    assert [[each.text for each in chain.mentions] for chain in doc.chains[:2]] == [
        ["Ola", "her"],
        ["her aunt"],
    ]
    gate, both = doc.chains[3].mentions[0], doc.chains[4]
    assert (gate.status, gate.anchor, both.members) == ("inferable", 3, [1, 2])


@pytest.mark.parametrize("line", ["Ola|1] left.", "[Ola left.", "[The gate|1<2] shut."])
def test_marks_that_do_not_add_up_are_refused(line):
    with pytest.raises(InputError, match=r"kinds\.txt:7"):
        parsed(line, "kinds.txt:7")


def test_the_written_kinds_share_no_passage_between_the_splits():
    train, dev = ({doc.text for doc in labels.written_kinds(split)} for split in ("train", "dev"))
    assert dev and train and not train & dev


def test_the_written_languages_are_well_marked_and_share_no_passage_between_the_splits():
    train, dev = (list(labels.written_languages(split, find_words)) for split in ("train", "dev"))
    assert {doc.id[:2] for doc in train} == {doc.id[:2] for doc in dev}
    assert not {doc.text for doc in train} & {doc.text for doc in dev}


@pytest.mark.parametrize(("answers", "count"), [("2 a pump|4 pump<2", 2), ("2 a pump|4 pump<2 =2", 1)])
def test_a_tie_joins_entities(answers, count):
    assert len(labels.document(PASSAGE, checked(answers)[0], TEXT).chains) == count


def test_a_wrong_link_and_a_missed_one_are_errors():
    groups = [[("a pump", 0), ("the pump", 0)], [("a valve", 0), ("it", 1)], [("Ola", 0), ("she", 0)]]
    chains = [Chain(n, [Mention(*span(*at), at[0]) for at in group]) for n, group in enumerate(groups)]
    doc = align(Document(TEXT, chains=chains))
    for mention in doc.mentions:
        mention.head = mention.end_word - 1
    assert [number for number, wrong in labels.mistakes(doc, PASSAGE, checked(ANSWERS)[0]) if wrong] == [4, 5]


def test_readings_may_agree_on_the_entity_alone():
    one, other = checked(ANSWERS)[0], checked("1 +|2 a pump|4 a pump")[0]
    found = list(labels.agreements(PASSAGE, TEXT, one, other))
    assert found == [(1, False, False), (2, True, True), (4, False, True)]


def test_committed_labels_fit_their_text_and_a_changed_text_is_refused(tmp_path):
    own = [each for each in labels.labelled("dev") if each[0].source.startswith("written")]
    assert own
    for passage, found in own:
        assert labels.document(passage, found, passage.text(tmp_path)).chains
    passage.start += 1
    with pytest.raises(InputError, match="is not the text"):
        passage.text(tmp_path)
