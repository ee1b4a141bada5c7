"""Speakers, addressees and voices, in documents with given chains and no syntax."""

from copy import deepcopy
from itertools import product

import numpy as np
import pytest
from marked_text import marked

from anaphora.document import Candidate
from anaphora.english import Tree
from anaphora.speakers import attribute
from anaphora.speakers._exchange import pairs
from anaphora.text import align


def attributed(source, **options):
    doc = align(marked(source))
    names = {chain.id: chain.name for chain in doc.chains}
    return names, *attribute(doc, Tree(doc), **options)


def speakers(source, **options):
    names, quotations, _ = attributed(source, **options)
    return [names.get(quotation.speaker) for quotation in quotations]


def voices(source, **options):
    """Each mention's likeliest voice, in text order."""
    names, _, found = attributed(source, **options)
    first = {voice.mention.start: f"{voice.mention.text}={names[voice.chain]}" for voice in reversed(found)}
    return [first[start] for start in sorted(first)]


@pytest.mark.parametrize(
    "source",
    [
        '{2 Ben} woke. "Come in," said {1 Ana}.',
        '{2 Ben} woke. "Come in," {1 Ana} beamed at {2 him}.',
        '{2 Ben} woke. "Who is it?" {1 Ana} asked, a little afraid.',
        '{1 Ana} told {2 Ben}: "Come in." {2 He} said nothing.',
        '{1 Ana} said "Come in" to {2 Ben}.',
        '{1 Ana} said, "Yes," while {2 Ben} edged away.',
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
    source = '"Well," said {1 Ana} to {2 Ben}. "Come in." "No," said {2 Ben}.'
    assert speakers(source) == ["Ana", "Ana", "Ben"]


def test_two_people_speak_by_turns_and_to_each_other():
    source = '"Tea?"\n\n"No," said {2 Ben}.\n\n"Cake?" asked {1 Ana}.\n\n"No."\n\n"Toast?"'
    _, quotations, _ = attributed(source)
    assert [(q.speaker, q.addressee) for q in quotations] == [(1, 2), (2, 1), (1, 2), (2, 1), (1, 2)]
    assert 0.5 < quotations[4].confidence < quotations[2].confidence < 1


def test_the_one_who_is_called_answers():
    source = '"No," said {3 Cy}.\n\n"Any tea, {2 Ben}?" asked {1 Ana}.\n\n"Yes."'
    assert speakers(source) == ["Cy", "Ana", "Ben"]


def test_a_given_speaker_holds_and_the_exchange_follows():
    source = '{1 Ana} and {2 Ben} sat down.\n\n"Tea?"\n\n"No."\n\n"Cake?"'
    text = marked(source).text
    first = text.index('"Tea'), text.index('"Tea') + 6
    assert speakers(source, fixed={first: 1}) == ["Ana", "Ben", "Ana"]
    assert speakers(source, fixed={first: 2}) == ["Ben", "Ana", "Ben"]
    assert speakers('"Tea?" asked {1 Ana}.', fixed={(0, 6): None}) == [None]


def test_titles_and_terms_are_not_speech():
    assert speakers('{1 Ana} read "Middlemarch" and called it "long" twice.') == []


def test_a_speaker_may_be_unknown():
    assert speakers('"Fire!"') == [None]


def test_i_is_the_speaker_and_you_the_addressee_and_nothing_is_changed():
    source = '"{3 I} have {4 your} keys," said {1 Ana}.\n\n"{3 I} knew {4 you} had," said {2 Ben}.'
    assert voices(source) == ["I=Ana", "your=Ben", "I=Ben", "you=Ana"]
    doc = align(marked(source))
    before = deepcopy(doc)
    attribute(doc, Tree(doc))
    assert doc == before


def test_an_i_outside_the_speech_or_quoted_within_it_is_left_alone():
    assert voices('{1 I} knocked. "{1 I} am busy," said {2 Ana}. {1 I} left.') == ["I=Ana"]
    source = "“{2 I} heard a shout, ‘{3 I} quit,’ and {2 I} ran,” said {1 Ana}."
    assert [voice.mention.start for voice in attributed(source)[2]] == [1, 32]


def test_a_tag_with_a_pronoun_follows_the_exchange():
    source = (
        '{3 Mr. Cole} left.\n\n"Tea?" asked {1 Mrs. Oke}.\n\n"No," said {2 Mr. Roe}.\n\n'
        '"Cake, {2 Mr. Roe}?" asked {1 Mrs. Oke}.\n\n"No," said {4 he}, and shook {4 his} head.'
    )
    assert voices(source) == ["he=Mr. Roe", "his=Mr. Roe"]


def test_the_narrator_is_the_one_called_by_name():
    source = (
        '{1 I} met {2 Ana}.\n\n"Are {4 you} well, {3 Jude}?" asked {2 Ana}.\n\n"Very," {1 I} said.\n\n'
        '"Then sit down, {3 Jude}."\n\n"Gladly," {1 I} said.'
    )
    assert speakers(source) == ["Ana", "Jude", "Ana", "Jude"]
    assert voices(source) == ["I=Jude", "you=Jude", "I=Jude", "I=Jude"]


def test_a_pet_name_joins_the_one_who_answers_to_it_unless_both_are_listed():
    source = '"More tea, {3 Pidge}?" asked {1 Ana}.\n\n"Yes," said {2 Bea}.\n\n' * 8
    assert voices(source) == ["Pidge=Bea"] * 8
    assert voices(source, listed={2, 3}) == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Did {1 you} lock it, {2 Fenna}?", ["you=Fenna"]),
        ("{1 Rusk}, {2 your} taxi is here.", ["your=Rusk"]),
        ("Have {1 you} met {2 my friend}, {3 Fenna}?", []),
    ],
)
def test_you_is_the_one_called_by_name(source, expected):
    assert voices(source) == expected


def test_you_in_a_transcript_is_the_other_of_two():
    source = "{1 Ana}: Can {1 you} look?\n{2 Ben}: I have {3 your} branch."
    assert voices(source) == ["you=Ben", "your=Ana"]
    assert voices(f"{source}\n{{4 Cy}}: So have I.") == []


def test_the_pairs_have_the_probabilities_of_all_paths():
    random = np.random.default_rng(0)
    candidates = np.array([[0, 2, 3], [0, 3, 4], [0, 4, 2]])
    roles, moves = random.normal(size=(3, 3, 2)), random.normal(size=(3, 7))
    states = [(s, a) for s, a in product(range(3), repeat=2) if s != a or s == 0]
    expected = np.zeros((3, 3, 3))
    for path in product(states, repeat=3):
        weight = np.exp(sum(roles[n, s, 0] + roles[n, a, 1] for n, (s, a) in enumerate(path)))
        for n in (1, 2):
            (s0, a0), (s, a) = (candidates[turn, list(path[turn])] for turn in (n - 1, n))
            holds = [(s, a) == (s0, a0), (s, a) == (a0, s0), s == s0, s == a0, a == s0, a == a0, True]
            weight *= np.exp(moves[n]) @ holds
        for n, state in enumerate(path):
            expected[n][state] += weight
    assert np.allclose(pairs(candidates, roles, moves)[0], expected / expected[0].sum())


def test_he_in_speech_is_neither_the_speaker_nor_the_addressee():
    source = (
        '"Where is {3 Mr. Cole}?" asked {1 Mr. Oke}.\n\n"{3 Mr. Cole} is out," said {2 Mr. Roe}.\n\n'
        '"I want {3 Mr. Cole}," said {1 Mr. Oke}.\n\n"{2@0.6 He} will be back," said {2 Mr. Roe}.'
    )
    assert voices(source) == ["He=Mr. Cole"]
    assert voices(source.replace("@0.6", "")) == []


def test_he_stays_with_a_stranger_who_was_just_described():
    source = (
        '"Where is {3 Mr. Cole}?" asked {1 Mrs. Oke}.\n\n"{3 Mr. Cole} is out," said {2 Mrs. Roe}.\n\n'
        '{3 Mr. Cole} often was.\n\n"{4 A pedlar} came, and {4@0.9 he} left this," said {1 Mrs. Oke}.'
    )
    doc = align(marked(source))
    pedlar, he = doc.chains[3].mentions
    he.candidates = (Candidate(pedlar.start, pedlar.end, 0.9),)
    for listed in ((), {1, 2, 3}):
        assert [voice.chain for voice in attribute(doc, Tree(doc), listed=listed)[1]] == [4]


def test_a_word_that_only_ever_opens_speech_is_nobodys_name():
    source = '"{3 Halloa}, is {4 your} tea hot?" asked {1 Ana}.\n\n"Yes," said {2 Bea}.\n\n' * 4
    assert voices(source) == ["your=Bea"] * 4


def test_the_people_quoted_in_a_report_address_nobody():
    source = '"Profits rose," said {1 Jo Tan}.\n\n"They will fall," said {2 Bo Rey}.'
    assert [(q.speaker, q.addressee) for q in attributed(source)[1]] == [(1, None), (2, None)]
