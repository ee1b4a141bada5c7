"""Explanations, and the agreement and binding that they report."""

import json

import pytest
from discourse.notation import described, find

import anaphora
from anaphora import formats
from anaphora.cli import main
from anaphora.document import Candidate, Contribution
from anaphora.english._binding import binding
from anaphora.english._syntax import Tree


def rank(doc, text, probabilities):
    """Give a mention the model's candidates, named by their text, and explain it."""
    mention = find(doc, text)
    others = [(find(doc, name), chance) for name, chance in probabilities.items()]
    mention.candidates = tuple(Candidate(other.start, other.end, chance) for other, chance in others)
    return anaphora.explain(doc, mention)


@pytest.fixture
def doc():
    return described(
        "[a Ana/NNP/nsubj>met ] met/VBD [b Mr./NNP/nmod:desc>Osei Osei/NNP/obj>met ]",
        "[a She/PRP/nsubj>thanked ] thanked/VBD [b him/PRP/obj>thanked ]",
    )


def test_candidates_are_ranked_by_the_model_and_carry_evidence(doc):
    ana, osei = rank(doc, "She", {"Mr. Osei": 0.05, "Ana": 0.9}).candidates
    assert (ana.mention.text, ana.probability, ana.chosen, osei.chosen) == ("Ana", 0.9, True, False)
    assert (ana.evidence.sentences_back, ana.evidence.role, ana.evidence.same_role) == (1, "subject", True)
    assert osei.evidence.gender == (False, "feminine against masculine")


def test_evidence_does_not_use_the_gender_that_the_link_itself_gave(doc):
    assert find(doc, "Ana").gender == "feminine"
    assert rank(doc, "She", {"Ana": 0.9}).candidates[0].evidence.gender.allows is None


def test_the_report_keeps_the_model_apart_from_the_evidence(doc):
    model, evidence = str(rank(doc, "him", {"Mr. Osei": 0.8, "She": 0.1})).split("Linguistic evidence")
    assert "80.0%" in model and "binding" not in model
    assert "would need a reflexive" in evidence and "%" not in evidence


def test_a_feature_model_shows_what_each_feature_added(doc):
    assert "contributions" not in str(rank(doc, "She", {"Ana": 0.9}))
    parts = Contribution("pair.gender", "same", 2.5), Contribution("other features", "", -0.25)
    find(doc, "She").candidates = (Candidate(0, 3, 0.9, parts),)
    explanation = anaphora.explain(doc, find(doc, "She"))
    lines = [line.strip() for line in str(explanation).split("Linguistic evidence")[0].splitlines()]
    assert lines[-4:-1] == ["+2.50  pair.gender: same", "-0.25  other features", "+2.25  total"]
    (candidate,) = explanation.to_dict()["candidates"]
    assert candidate["contributions"][0] == {"feature": "pair.gender", "value": "same", "weight": 2.5}


@pytest.mark.parametrize("entity_type, allows", [("organization", True), ("person", True), ("object", False)])
def test_they_may_be_a_company_or_one_person(entity_type, allows):
    doc = described(f"[a:{entity_type} Rolo/NNP/nsubj>came ] came/VBD", "[b They/PRP/nsubj>left ] left/VBD")
    assert rank(doc, "They", {"Rolo": 0.3}).candidates[0].evidence.number.allows is allows


def test_person_may_change_with_the_voice():
    doc = described(
        '[a Ana/NNP/nsubj>said ] said/VBD "/P/punct>won [a I/PRP/nsubj>won ] won/VBD/ccomp>said "/P/punct>won'
    )
    assert rank(doc, "I", {"Ana": 0.9}).candidates[0].evidence.person.allows is None
    doc = described("[a Ana/NNP/nsubj>said ] said/VBD [b I/PRP/nsubj>won ] won/VBD/ccomp>said")
    assert rank(doc, "I", {"Ana": 0.1}).candidates[0].evidence.person.allows is False


@pytest.mark.parametrize(
    "sentence, allows",
    [
        ("[a Ana/NNP/nsubj>saw ] saw/VBD [b herself/PRP/obj>saw ]", True),
        ("[a Ana/NNP/nsubj>saw ] saw/VBD [b her/PRP/obj>saw ]", False),
        ("[a Ana/NNP/nsubj>saw ] saw/VBD [b her/PRP$/nmod:poss>cat ] cat/NN/obj>saw", True),
        ("[a Ana/NNP/nsubj>said ] said/VBD [b she/PRP/nsubj>won ] won/VBD/ccomp>said", True),
        ("[a She/PRP/nsubj>said ] said/VBD [b Ana/NNP/nsubj>won ] won/VBD/ccomp>said", False),
        (
            "[a Ana/NNP/nsubj>said ] said/VBD Eva/NNP/nsubj>hid hid/VBD/ccomp>said [b herself/PRP/obj>hid ]",
            False,
        ),
        ("[a Ana/NNP/nsubj>tried ] tried/VBD calming/VBG/xcomp>tried [b herself/PRP/obj>calming ]", True),
        ("[a Ana/NNP/nsubj>looked ] looked/VBD behind/IN/case>her [b her/PRP/obl>looked ]", True),
        (
            "When/RB/advmod>won [a she/PRP/nsubj>won ] won/VBD/advcl>sang [b Ana/NNP/nsubj>sang ] sang/VBD",
            True,
        ),
    ],
)
def test_binding(sentence, allows):
    doc = described(sentence)
    first, second = doc.mentions
    assert binding(Tree(doc), second, first).allows is allows


def test_without_a_ranking_the_nearest_entities_have_no_probability(doc):
    explanation = anaphora.explain(doc, find(doc, "him"))
    assert [(c.mention.text, c.probability) for c in explanation.candidates] == [
        ("She", None),
        ("Mr. Osei", None),
    ]
    assert "the model ranked none" in str(explanation)


def test_a_description_is_explained_by_its_reason():
    doc = described("[a Ana/NNP/nsubj>cook ] is/VBZ/cop>cook [a a/DT/det>cook cook/NN ]")
    assert 'does not refer: predicative, describing "Ana"' in str(anaphora.explain(doc, (7, 13)))


@pytest.mark.parametrize("wrong", [(1, 2), "She", None])
def test_what_is_no_mention_is_refused(doc, wrong):
    with pytest.raises(anaphora.InputError, match="mention"):
        anaphora.explain(doc, wrong)


def test_control_characters_do_not_reach_the_terminal():
    doc = described("[a \x1bcAna/NNP/nsubj>hid ] hid/VBD [a herself/PRP/obj>hid ]")
    assert "\x1b" not in str(anaphora.explain(doc, find(doc, "herself")))


def test_the_command_explains_stored_results(doc, tmp_path, capsys):
    rank(doc, "She", {"Ana": 0.9})
    path = tmp_path / "results.jsonl"
    formats.write([doc], path)
    assert main(["explain", str(path), "--json"]) == 0
    she, him = map(json.loads, capsys.readouterr().out.splitlines())
    assert (she["text"], him["text"], she["candidates"][0]["probability"]) == ("She", "him", 0.9)
    assert she["candidates"][0]["evidence"]["number"] == {"allows": True, "reason": "both singular"}
    assert main(["explain", str(path), "--at", "9"]) == 0
    assert '"Mr. Osei" at 8:16 is the first mention' in capsys.readouterr().out
    assert main(["explain", str(path), "--mention", "Eva"]) == 1
    assert "no mention is 'Eva'" in capsys.readouterr().err


def test_neighbours_that_the_model_left_no_chance_are_shown_too(doc):
    osei, ana = rank(doc, "him", {"Mr. Osei": 1.0}).candidates
    assert (osei.probability, ana.probability, ana.mention.text) == (1.0, 0.0, "She")
    assert ana.evidence.binding.allows is False
