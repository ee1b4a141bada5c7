"""Plural pronouns with split antecedents."""

import pytest
from discourse.notation import described, find, texts

from anaphora import explain

MET = "[a Ana/NNP/nsubj>met ] met/VBD [b Ben/NNP/obj>met ]"
LEFT = "[{0} They/PRP/nsubj>took ] took/VBD [k:object [{0} their/PRP$/nmod:poss>keys ] keys/NNS/obj>took ]"


def test_a_they_with_no_antecedent_is_both():
    doc = described(MET, LEFT.format("t"))
    assert texts(doc) == [["Ana"], ["Ben"], ["They", "their"], ["their keys"]]
    assert [chain.id for chain in doc.chains] == [0, 1, 2, 3]
    assert (doc.chains[2].members, doc.chains[2].number) == ([0, 1], "plural")
    assert (find(doc, "They").status, doc.unresolved) == ("inferable", [])
    assert 'stands for "Ana" (chain 0) and "Ben" (chain 1)' in str(explain(doc, find(doc, "They")))


def test_a_corpus_scheme_gets_members_and_keeps_its_links():
    assert described(MET, LEFT.format("t"), scheme="gum").chains[2].members == [0, 1]
    assert texts(described(MET, LEFT.format("b"), scheme="gum"))[1] == ["Ben", "They", "their"]


def test_we_is_the_speaker_and_a_companion():
    we = "[w We/PRP/nsubj>left ] left/VBD"
    assert described(MET.replace("Ana/NNP", "I/PRP"), we).chains[2].members == [0, 1]
    assert described(MET, we).chains[2].members == []


@pytest.mark.parametrize("third", ["[c Cy/NNP/obl>met ]", "[c friends/NNS/obl>met ]"])
def test_no_members_are_guessed_among_more_people(third):
    assert not any(chain.members for chain in described(f"{MET} {third}", LEFT.format("t")).chains)
