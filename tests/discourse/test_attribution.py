"""Speakers of quotations, in documents with given chains and no syntax."""

import pytest
from marked_text import marked

from anaphora import Document, InputError
from anaphora.discourse.attribution import attribute
from anaphora.document import Quotation
from anaphora.evaluation._quotations import measure_quotations
from anaphora.text import align


def attributed(source, **options):
    doc = align(marked(source))
    attribute(doc, **options)
    return doc


def speakers(source):
    doc = attributed(source)
    names = {chain.id: chain.name for chain in doc.chains}
    return [names.get(quotation.speaker) for quotation in doc.quotations]


def chains(source, **options):
    return [" ".join(m.text for m in chain.mentions) for chain in attributed(source, **options).chains]


@pytest.mark.parametrize(
    "source",
    [
        '{2 Ben} woke. "Come in," said {1 Ana}.',
        '{2 Ben} woke. "Come in," {1 Ana} beamed at {2 him}.',
        '{2 Ben} woke. "Who is it?" {1 Ana} asked.',
        '{1 Ana} told {2 Ben}: "Come in." {2 He} said nothing.',
        '{1 Ana} said "Come in" to {2 Ben}.',
        '"Come in," {2 Ben} heard {1 Ana} say.',
        '"Come in," came {1 Ana}\'s voice.',
        '"The roof is sound," according to {1 Ana}.',
        '{2 Ben} woke.\n\n{1 Ana} opened the door. "Come in."',
        '{1 Ana} said: "It began in May.\n\n"It ended in June."',
    ],
)
def test_one_quotation(source):
    assert speakers(source) == ["Ana"]


def test_a_paragraph_has_one_speaker_unless_a_tag_says_otherwise():
    assert speakers('"Well," said {1 Ana} to {2 Ben}. "Come in." "No," said {2 Ben}.') == [
        "Ana",
        "Ana",
        "Ben",
    ]


def test_two_people_speak_by_turns():
    source = '"Tea?"\n\n"No," said {2 Ben}.\n\n"Cake?" asked {1 Ana}.\n\n"No."\n\n"Toast?"'
    assert speakers(source) == ["Ana", "Ben", "Ana", "Ben", "Ana"]


def test_the_one_who_is_called_answers():
    source = '"No," said {3 Cy}.\n\n"Any tea, {2 Ben}?" asked {1 Ana}.\n\n"Yes."'
    assert speakers(source) == ["Cy", "Ana", "Ben"]


def test_titles_and_terms_are_not_speech():
    assert speakers('{1 Ana} read "Middlemarch" and called it "long" twice.') == []


def test_a_speaker_may_be_unknown():
    assert speakers('"Fire!"') == [None]


def test_i_joins_the_speaker_and_you_the_addressee():
    source = '"{3 I} have {4 your} keys," said {1 Ana}.\n\n"{3 I} knew {4 you} had," said {2 Ben}.'
    assert chains(source) == ["I Ana you", "your I Ben"]
    assert speakers(source) == ["Ana", "Ben"]
    assert chains(source, join=False) == ["Ana", "Ben", "I I", "your you"]


def test_the_narrators_i_stays_apart():
    assert chains('{1 I} knocked. "{1 I} am busy," said {2 Ana}. {1 I} left.') == ["I I", "I Ana"]


def test_an_i_quoted_within_a_quotation_is_left_alone():
    assert chains("“{2 I} heard a shout, ‘{3 I} quit,’” said {1 Ana}.") == ["I Ana", "I"]


def test_measure_ignores_the_marks_and_judges_the_speaker_by_its_mentions():
    source = '"Hi," said {%d Ana}. "Oh," said {%d Ben}.\n\nThe "end" came.'
    gold = align(marked(source % (1, 2)))
    gold.quotations = [Quotation(1, 4, 1), Quotation(16, 21, 1), Quotation(37, 42, 2)]
    scores = measure_quotations([gold], [attributed(source % (8, 7))])
    assert [scores["quotations"][key] for key in ("gold", "predicted", "right")] == [3, 2, 2]
    assert [scores["speakers"][key] for key in ("gold", "predicted", "right")] == [3, 2, 1]


def test_a_corpus_without_labels_is_refused():
    with pytest.raises(InputError, match="no quotation labels"):
        measure_quotations([Document("a")], [Document("a")])


def test_a_speech_tag_overrules_a_link_to_another_name():
    assert chains('{1 Ana} told {2 Ben}, "{1 You} left it in {2 my} car."') == ["Ana my", "Ben You"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Did {1 you} lock it, {2 Fenna}?", ["you Fenna"]),
        ("{1 Rusk}, {2 your} taxi is here.", ["Rusk your"]),
        ("Have {1 you} met {2 my friend}, {3 Fenna}?", ["you", "my friend", "Fenna"]),
    ],
)
def test_you_is_the_one_called_by_name(source, expected):
    assert chains(source) == expected


def test_you_in_a_transcript_is_the_other_of_two():
    source = "{1 Ana}: Can {1 you} look?\n{2 Ben}: I have {3 your} branch."
    assert chains(source) == ["Ana your", "you Ben"]
    assert chains(f"{source}\n{{4 Cy}}: So have I.") == ["Ana you", "Ben", "your", "Cy"]
