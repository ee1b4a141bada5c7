import json
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from classic_tools import groups, parsed
from hypothesis import given, strategies as st

import anaphora
from anaphora import Document, InputError, ModelError
from anaphora._resolver import model_folder
from anaphora.classic import _clusters as clusters, _span_features as span_features, _spans as spans
from anaphora.classic._candidates import Index
from anaphora.classic._config import Options
from anaphora.classic._detection import detect
from anaphora.classic._linking import Clusterer
from anaphora.classic._passage import Passage

TRAINED = ["mention-pair", "mention-rank", "entity"]
SALE = "Marta/NNP/2/nsubj sold/VBD her/PRP$/4/nmod:poss bicycle/NN/2/obj"
BECAUSE = "because/IN/{0}/mark she/PRP/{0}/nsubj won/VBD/2/advcl"


@cache
def load(name):
    """With an encoder folder that does not exist, so that opening the parser would fail."""
    return anaphora.load(name, encoder="no-encoder-here", scheme="gum")


def by_rule(*sentences):
    doc = parsed(*sentences)
    return [doc.mention_of_words(span.first, span.end).text for span in spans.rule_mentions(Passage(doc))]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (SALE, ["Marta", "her", "her bicycle"]),
        (
            "The/DT/2/det boat/NN/5/nsubj that/WDT/4/nsubj sank/VBD/2/acl:relcl rose/VBD",
            ["The boat that sank"],
        ),
        (
            "Ana/NNP/4/nsubj and/CC/3/cc Ben/NNP/1/conj left/VBD",
            ["Ana", "Ana and Ben", "Ben"],
        ),
        ("Prices/NNS/2/nsubj rose/VBD 20/CD/4/nummod percent/NN/2/obj", ["Prices"]),
        ("There/PRP/2/expl was/VBD nothing/PRP/2/nsubj of/IN/5/case course/NN/2/obl", []),
        ("It/PRP/2/nsubj rained/VBD in/IN/4/case 1990/CD/2/obl", ["1990"]),
        ("It/PRP/2/nsubj seems/VBZ it/PRP/4/nsubj broke/VBD/2/ccomp", ["it"]),
    ],
)
def test_rules_find_phrases_and_drop_what_does_not_refer(sentence, expected):
    assert by_rule(sentence) == expected


def test_an_empty_it_is_listed():
    doc = load("rules")(parsed("It/PRP/2/nsubj rained/VBD"))
    assert (doc.chains, [(p.text, p.reason) for p in doc.non_referring]) == ([], [("It", "expletive")])


@pytest.mark.parametrize("name", ["rules", *TRAINED])
@pytest.mark.parametrize(
    ("sentences", "expected"),
    [
        (["Tom/NNP/2/nsubj waited/VBD", "Ben/NNP/2/nsubj hurt/VBD himself/PRP/2/obj"], ["Ben", "himself"]),
        (["Tom/NNP/2/nsubj waited/VBD", "Ben/NNP/2/nsubj hurt/VBD him/PRP/2/obj"], ["Tom", "him"]),
        (
            [
                "Mr./NNP/2/nmod:desc Park/NNP/3/nsubj met/VBD Mrs./NNP/5/nmod:desc Park/NNP/3/obj",
                "She/PRP/2/nsubj left/VBD",
            ],
            ["Mrs. Park", "She"],
        ),
        (["Emma/NNP/2/nsubj congratulated/VBD Lucy/NNP/2/obj " + BECAUSE.format(6)], ["Lucy", "she"]),
        (["Emma/NNP/2/nsubj bragged/VBD to/IN/4/case Lucy/NNP/2/obl " + BECAUSE.format(7)], ["Emma", "she"]),
        (
            [
                "The/DT/2/det stone/NN/3/nsubj hit/VBD a/DT/5/det truck/NN/3/obj",
                "It/PRP/2/nsubj sped/VBD off/RP/2/compound:prt",
            ],
            ["a truck", "It"],
        ),
        (
            [
                "The/DT/4/det World/NNP/4/compound Trade/NNP/4/compound Organization/NNP/5/nsubj met/VBD",
                "The/DT/2/det WTO/NNP/3/nsubj agreed/VBD",
            ],
            ["The World Trade Organization", "The WTO"],
        ),
    ],
    ids=["reflexive", "object", "gender", "congratulate", "brag", "selection", "acronym"],
)
def test_linguistic_evidence_decides(name, sentences, expected):
    assert groups(load(name)(parsed(*sentences))) == [expected]


@pytest.mark.parametrize("name", ["rules", "entity"])
def test_a_cluster_keeps_out_what_any_of_its_mentions_forbids(name):
    doc = parsed("Tom/NNP/2/nsubj saw/VBD Ben/NNP/2/obj", "Ben/NNP/2/nsubj thanked/VBD him/PRP/2/obj")
    assert groups(load(name)(doc)) == [["Tom", "him"], ["Ben", "Ben"]]


@pytest.mark.parametrize("name", ["rules", *TRAINED])
def test_i_and_you_follow_the_speakers(name):
    turns = "I/PRP/2/nsubj won/VBD", "I/PRP/2/nsubj envy/VBP you/PRP/2/obj"
    doc = load(name)(parsed(*turns, speakers=["Ana", "Ben"]))
    assert [[m.first_word for m in chain.mentions] for chain in doc.chains] == [[0, 4], [2]]


@pytest.mark.parametrize("name", ["rules", *TRAINED])
def test_contributions_sum_to_the_log_odds(name):
    doc = load(name)(parsed(SALE))
    (candidate, *others) = doc.chains[0].mentions[1].candidates
    odds = np.exp([sum(part.weight for part in each.contributions) for each in (candidate, *others)])
    total = 1 + (odds[0] if name == "mention-pair" else odds.sum())
    assert odds[0] / total == pytest.approx(candidate.probability, abs=0.005)
    assert "pair." in str(anaphora.explain(doc, doc.chains[0].mentions[1]))


def test_closest_first_and_best_first_differ():
    class FartherIsBetter:
        def score(self, rows):
            return np.arange(len(rows)) + 1.0 if len(rows) > 1 else np.array([-9.0])

    doc = parsed("Emma/NNP/2/nsubj met/VBD Lucy/NNP/2/obj", "She/PRP/2/nsubj left/VBD")
    phrases = detect(Passage(doc), None)
    for clustering, antecedent in (("closest", "Lucy"), ("best", "Emma")):
        linker = Clusterer("mention-pair", [FartherIsBetter()], Options(clustering=clustering))
        history = linker.link(phrases, lambda *_: None)
        assert history.cluster_of[phrases[2]].members[0].mention.text == antecedent


def test_each_threshold_filters():
    doc = parsed(SALE)
    assert groups(load("mention-rank")(doc)) == [["Marta", "her"]]
    assert load("mention-rank:referential=1")(doc).chains == []
    for option in ("anaphoric", "discourse-new", "link"):
        result = load(f"mention-rank:{option}=1")(doc)
        assert (len(result.mentions), groups(result)) == (3, [])
    assert len(load("mention-rank:singleton=1")(doc).chains) == 1


@pytest.mark.parametrize(
    "name", ["rules:mentions=classifier", *(f"{name}:mentions=rules" for name in TRAINED)]
)
def test_either_mention_stage_goes_with_any_model(name):
    assert groups(load(name)(parsed(SALE))) == [["Marta", "her"]]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("entity:speed=1", "no model option 'speed'"),
        ("entity:link=nan", "probability from 0 to 1"),
        ("entity:mentions=gold", "rules or classifier"),
        ("entity:clustering=closest", "for mention-pair"),
        ("rules:anaphoric=0.5", "add mentions=classifier"),
        ("fast:link=0.5", "only feature models"),
    ],
)
def test_wrong_options_are_refused(name, message):
    with pytest.raises(InputError, match=message):
        anaphora.load(name)


def test_a_newer_or_damaged_folder_is_refused(tmp_path):
    folder = shutil.copytree(model_folder("mention-rank"), tmp_path / "a:b=c")
    assert groups(anaphora.load(str(folder))(parsed(SALE)))
    shutil.copy(model_folder("entity") / "links.safetensors", folder)
    with pytest.raises(ModelError, match=r"links\.safetensors"):
        anaphora.load(folder)
    (folder / "mentions.safetensors").write_bytes(b"cut")
    with pytest.raises(ModelError, match=r"mentions\.safetensors"):
        anaphora.load(folder)
    (folder / "model.json").write_text(json.dumps({"format": 99, "architecture": "entity"}))
    with pytest.raises(ModelError, match="format 99"):
        anaphora.load(folder)


def test_only_sentences_without_a_tree_are_parsed():
    doc = parsed(SALE.replace("2/obj", "2/obj:own"), "She/PRP/2/nsubj left/VBD")
    doc.words[4].head = doc.words[4].upos = None
    words = anaphora.load("rules", threads=1)(doc).words
    assert (words[3].deprel, words[4].head, words[4].upos) == ("obj:own", 5, "PRON")


def test_a_neural_model_imports_no_feature_code_and_a_feature_model_no_trainer():
    code = """import sys, anaphora._resolver
assert "anaphora.classic" not in sys.modules
anaphora.load("entity")
assert not {"torch", "lightgbm", "sklearn", "scipy"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_candidates_stay_few_in_a_long_text():
    phrases, index = detect(Passage(parsed(*[SALE] * 200)), None), Index()
    for phrase in phrases[:-2]:
        index.add(phrase)
    assert all(0 < len(index.candidates(phrase)) < 40 for phrase in phrases[-2:])


_WORD = st.tuples(
    st.sampled_from(["it", "herself", "Mr.", "Ana", "dogs", '"', "(", "'s", "I", "a\nb", "WHO", "1990"]),
    st.sampled_from(["NOUN", "PROPN", "PRON", "PUNCT", "VERB", "DET"]),
    st.integers(-1, 7),
    st.sampled_from("nsubj obj conj appos flat nmod:poss cop det csubj expl root compound case".split()),
)


@given(st.lists(_WORD, min_size=8, max_size=8))
def test_broken_trees_give_well_formed_results(rows):
    doc = Document.from_words([[row[0] for row in rows[:5]], [row[0] for row in rows[5:]]])
    for word, row in zip(doc.words, rows, strict=True):
        _, word.upos, word.head, word.deprel = row
    for name in ("rules", "entity"):
        mentions = load(name)(doc).mentions
        assert len({(m.start, m.end) for m in mentions}) == len(mentions)
        assert all(m.first_word <= m.head < m.end_word for m in mentions)


def test_the_manual_lists_every_feature_as_the_code_describes_it():
    page = (Path(__file__).parents[2] / "docs/classic.md").read_text("utf-8").partition("\n## Features")[2]
    listed = dict(re.findall(r"^\| `(\S+)` \| (.*) \|$", page, re.MULTILINE))
    features = [
        f for f in (*clusters.FEATURES, *span_features.FEATURES) if not f.name.startswith("antecedent")
    ]
    assert listed == {feature.name: feature.meaning for feature in features}
