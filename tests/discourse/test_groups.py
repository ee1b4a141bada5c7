"""Plural pronouns with split antecedents."""

import pytest
from discourse.notation import described, find, texts

from anaphora import explain

MET = "[a Ana/NNP/nsubj>met ] met/VBD [b Ben/NNP/obj>met ]"
LEFT = "[{0} They/PRP/nsubj>took ] took/VBD [k:object [{0} their/PRP$/nmod:poss>keys ] keys/NNS/obj>took ]"


@pytest.mark.parametrize("label", "abt")
def test_they_is_both_whoever_the_model_linked_it_to(label):
    doc = described(MET, LEFT.format(label))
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


@pytest.mark.parametrize(
    "before",
    [
        ["[a Ana/NNP/nsubj>sat ] sat/VBD"],
        ["[a Ana/NNP/nsubj>nonbinary ] is/VBZ/cop>nonbinary nonbinary/JJ", MET],
        ["[a A/DT/det>guest guest/NN/nsubj>met ] met/VBD [b Ben/NNP/obj>met ]"],
        ["[a Ana/NNP/nsubj>cook ] is/VBZ/cop>cook [b a/DT/det>cook cook/NN ]"],
    ],
)
def test_singular_they_stays(before):
    doc = described(*before, LEFT.format("a"))
    assert doc.chain_of(find(doc, "They")) is doc.chains[0]


@pytest.mark.parametrize("third", ["[c Cy/NNP/obl>met ]", "[c friends/NNS/obl>met ]"])
def test_no_members_are_guessed_among_more_people(third):
    assert not any(chain.members for chain in described(f"{MET} {third}", LEFT.format("t")).chains)
