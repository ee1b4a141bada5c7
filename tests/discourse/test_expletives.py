"""Which *it* is an expletive where the parser calls it a subject."""

import pytest
from discourse.notation import described, listed, texts, written

from anaphora.evaluation._aligned import Aligned
from anaphora.evaluation._labels import expletives

IT = "[a:object It/PRP/nsubj>{0} ] {1}"
WISE = "[a:event It/PRP/expl>wise ] is/VBZ/cop>wise wise/JJ [a:event to/TO/mark>wait wait/VB/csubj>wise ]"
TEA = "[a:object Tea/NN/nsubj>came ] came/VBD"


@pytest.mark.parametrize(
    "head, rest",
    [
        ("raining", "is/VBZ/aux>raining raining/VBG"),
        ("stopped", "stopped/VBD raining/VBG/xcomp>stopped"),
        ("late", "was/VBD/cop>late late/JJ"),
        ("seems", "seems/VBZ that/IN/mark>left Ana/NNP/nsubj>left left/VBD/ccomp>seems"),
        ("hard", "is/VBZ/cop>hard hard/JJ to/TO/mark>find find/VB/xcomp>hard work/NN/obj>find"),
        ("takes", "takes/VBZ hours/NNS/obj>takes to/TO/mark>walk walk/VB/advcl>takes"),
        ("Ana", "was/VBD/cop>Ana Ana/NNP who/WP/nsubj>rang rang/VBD/acl:relcl>Ana"),
    ],
)
def test_weather_time_raising_extraposition_and_clefts(head, rest):
    doc = described(IT.format(head, rest))
    assert (texts(doc), listed(doc)) == ([], [("It", "expletive", None)])


@pytest.mark.parametrize(
    "head, rest",
    [
        ("hard", "is/VBZ/cop>hard hard/JJ to/TO/mark>find find/VB/xcomp>hard"),
        ("seems", "seems/VBZ to/TO/mark>work work/VB/xcomp>seems"),
        ("big", "is/VBZ/cop>big so/RB/advmod>big big/JJ that/IN/mark>fell fell/VBD/advcl>big"),
        ("dog", "is/VBZ/cop>dog a/DT/det>dog dog/NN that/WP/nsubj>bites bites/VBZ/acl:relcl>dog"),
    ],
)
def test_an_it_that_lacks_an_antecedent_may_still_refer(head, rest):
    assert texts(described(IT.format(head, rest))) == [["It"]]


def test_an_antecedent_keeps_it_unless_the_verb_is_of_weather():
    assert texts(described(TEA, IT.format("cold", "was/VBD/cop>cold cold/JJ"))) == [["Tea", "It"]]
    assert texts(described(TEA, IT.format("snowed", "snowed/VBD"))) == [["Tea"]]


def test_an_expletive_is_no_antecedent():
    doc = described(IT.format("snowed", "snowed/VBD"), IT.format("cold", "was/VBD/cop>cold cold/JJ"))
    assert (texts(doc), len(doc.non_referring)) == ([], 2)


def test_an_expletive_object():
    doc = described("Find/VB [a:event it/PRP/obj>Find ] odd/JJ/xcomp>Find that/IN/mark>go go/VB/ccomp>odd")
    assert listed(doc) == [("it", "expletive", None)]


def test_a_corpus_scheme_keeps_its_mention_and_the_measure_counts_it():
    doc = described(WISE, "There/EX/expl>is is/VBZ", scheme="gum")
    assert (texts(doc), listed(doc)) == ([["It", "to wait"]], [("There", "expletive", None)])
    scores = expletives([Aligned(written(WISE, "There/EX/expl>is is/VBZ"), doc)])
    assert scores["it"]["f1"] == scores["there"]["f1"] == 1


def test_a_cleft_clause_is_no_part_of_the_name():
    rest = "was/VBD/cop>Ana [b Ana/NNP who/WP/nsubj>rang rang/VBD/advcl:relcl>Ana ]"
    assert texts(described(IT.format("Ana", rest))) == [["Ana"]]


def test_the_clause_leaves_even_where_it_was_not_linked():
    assert texts(described(WISE.replace("[a:event to", "[b:event to"))) == []
