"""The entity graph and its command."""

import json
from xml.etree import ElementTree

import pytest
from discourse.notation import described, find

from anaphora import entity_graph, formats
from anaphora.cli import main
from anaphora.document import Link
from anaphora.errors import InputError

GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"


@pytest.fixture
def doc():
    doc = described(
        "[ben Ben/NNP/nsubj>rang ] rang/VBD [tom [ben his/PRP$/nmod:poss>brother ] brother/NN/obj>rang ] "
        ",/P/punct>Tom [tom Tom/NNP/appos>brother ]",
        "[line:object The/DT/det>line line/NN/nsubj>died ] died/VBD",
        "[both They/PRP/nsubj>left ] left/VBD",
    )
    find(doc, "The line").anchor = 0
    doc.chains[3].members = [0, 1]
    return doc


def edges(graph):
    names = {entity["id"]: entity["name"] for entity in graph.entities}
    return {(names[edge["source"]], edge["relation"], names[edge["target"]]) for edge in graph.relations}


def test_relations(doc):
    assert edges(entity_graph(doc)) == {
        ("Ben", "possesses", "Tom"),
        ("Ben", "mentioned-with", "Tom"),
        ("Ben", "ring", "Tom"),
        ("The line", "inferred-from", "Ben"),
        ("Ben", "member-of", "They"),
        ("Tom", "member-of", "They"),
    }


def test_conjuncts_are_members_of_their_coordination():
    doc = described("[g [a Ana/NNP/nsubj>left ] and/CC/cc>Ben [b Ben/NNP/conj>Ana ] ] left/VBD")
    assert {("Ana", "member-of", "Ana and Ben"), ("Ben", "member-of", "Ana and Ben")} <= edges(
        entity_graph(doc)
    )


def test_json_has_a_version_and_what_is_known_of_each_entity(doc):
    data = json.loads(entity_graph(doc).to_json())
    tom = data["entities"][1]
    assert data["format"] == 1
    assert (tom["aliases"], tom["descriptions"], tom["type"]) == (["Tom"], ["his brother"], "person")
    assert doc.text[tom["mentions"][0]["start"] : tom["mentions"][0]["end"]] == "Tom"


def test_low_salience_drops_entities_with_their_relations(doc):
    graph = entity_graph(doc, min_salience=doc.chains[0].salience)
    assert ([entity["name"] for entity in graph.entities], graph.relations) == (["Ben"], [])


def test_only_linked_chains_merge_across_documents():
    docs = [
        described(f"[a {name}/NNP/nsubj>met ] met/VBD [b Ben/NNP/obj>met ]") for name in ("Ines", "Varga")
    ]
    for doc in docs:
        doc.chains[0].link = Link("P1")
    graph = entity_graph(iter(docs))
    assert [entity["aliases"] for entity in graph.entities] == [["Ines", "Varga"], ["Ben"], ["Ben"]]
    assert [mention["document"] for mention in graph.entities[0]["mentions"]] == [0, 1]


def test_graphml_is_well_formed_whatever_the_names(doc):
    doc.chains[0].name = '<b>&"\x00\ud800'
    root = ElementTree.fromstring(entity_graph(doc).to_graphml().encode())
    nodes = list(root.iter(f"{GRAPHML}node"))
    assert nodes[0].find(f"{GRAPHML}data[@key='label']").text == '<b>&"\ufffd\ufffd'
    assert {data.get("key") for data in root.iter(f"{GRAPHML}data")} <= {key.get("id") for key in root}
    assert {edge.get("target") for edge in root.iter(f"{GRAPHML}edge")} <= {node.get("id") for node in nodes}


def test_the_command_takes_the_format_from_the_output_name(doc, tmp_path, capsys):
    results, output = tmp_path / "results.jsonl", tmp_path / "graph.graphml"
    formats.write([doc], results)
    assert main(["graph", str(results), "-o", str(output)]) == 0
    assert len(list(ElementTree.parse(output).iter(f"{GRAPHML}node"))) == 4
    assert main(["graph", str(results)]) == 0
    assert len(json.loads(capsys.readouterr().out)["entities"]) == 4


def stated(*sentences):
    graph = entity_graph(described(*sentences))
    names = {entity["id"]: entity["name"] for entity in graph.entities}
    return [
        (names[e["source"]], e["relation"], names[e["target"]], e["negated"], e["modality"])
        for e in graph.relations
        if "sentences" in e
    ]


ANA, ACME = "[a Ana/NNP/nsubj>{} ]", "[c:organization Acme/NNP/{} ]"


@pytest.mark.parametrize(
    "sentence, relation, negated, modality",
    [
        (f"{ANA.format('sold')} sold/VBD {ACME.format('obj>sold')}", "sell", False, None),
        (
            f"{ANA.format('works')} works/VBZ at/IN/case>Acme {ACME.format('obl>works')}",
            "work at",
            False,
            None,
        ),
        (
            f"{ACME.format('nsubj:pass>founded')} was/VBD/aux:pass>founded founded/VBN by/IN/case>Ana "
            "[a Ana/NNP/obl:agent>founded ]",
            *("found", False, None),
        ),
        (
            "[a Ana/NNP/nsubj:pass>trained ] was/VBD/aux:pass>trained trained/VBN at/IN/case>Acme "
            + ACME.format("obl>trained"),
            *("be trained at", False, None),
        ),
        (
            f"{ANA.format('head')} is/VBZ/cop>head head/NN of/IN/case>Acme {ACME.format('nmod>head')}",
            *("be head of", False, None),
        ),
        (
            f"{ANA.format('buy')} wo/MD/aux>buy n't/RB/advmod>buy buy/VB {ACME.format('obj>buy')}",
            *("buy", True, "will"),
        ),
        (
            f"{ANA.format('found')} found/VBD no/DT/det>gold gold/NN/obj>found at/IN/case>Acme "
            + ACME.format("obl>found"),
            *("find gold at", True, None),
        ),
        (
            f"{ANA.format('failed')} failed/VBD to/TO/mark>buy buy/VB/xcomp>failed {ACME.format('obj>buy')}",
            *("buy", True, None),
        ),
        (
            f"Papers/NNS/nsubj>say say/VBP {ANA.format('want')} may/MD/aux>want want/VB/ccomp>say "
            f"to/TO/mark>buy buy/VB/xcomp>want {ACME.format('obj>buy')}",
            *("buy", False, "say may want"),
        ),
        (
            f"{ANA.format('stay')} did/VBD/aux>stay not/RB/advmod>stay stay/VB or/CC/cc>buy buy/VB/conj>stay "
            + ACME.format("obj>buy"),
            *("buy", True, None),
        ),
        (
            f"{ANA.format('stay')} did/VBD/aux>stay not/RB/advmod>stay stay/VB but/CC/cc>sold "
            f"sold/VBD/conj>stay {ACME.format('obj>sold')}",
            *("sell", False, None),
        ),
        (
            f"Did/VBD/aux>buy {ANA.format('buy')} buy/VB {ACME.format('obj>buy')} ?/P/punct>buy",
            *("buy", False, "?"),
        ),
    ],
)
def test_a_fact_has_its_negation_and_modality(sentence, relation, negated, modality):
    assert stated(sentence) == [("Ana", relation, "Acme", negated, modality)]


def test_a_pronoun_stands_for_its_entity_and_each_sentence_is_cited():
    sentences = [
        f"[a {who}/nsubj>runs ] runs/VBZ {ACME.format('obj>runs')}" for who in ("Ana/NNP", "She/PRP")
    ]
    doc = described(*sentences)
    graph = entity_graph(doc)
    (edge,) = (edge for edge in graph.relations if edge["relation"] == "run")
    assert (edge["verb"], edge["preposition"], edge["weight"]) == ("run", None, 2)
    assert [doc.text[at["start"] : at["end"]] for at in edge["sentences"]] == [
        "Ana runs Acme",
        "She runs Acme",
    ]
    assert '<data key="negated">false</data>' in graph.to_graphml()
    find(doc, "She").confidence = 0.3
    assert [edge["weight"] for edge in entity_graph(doc).relations if edge["relation"] == "run"] == [1]


def test_an_unresolved_pronoun_is_in_no_fact():
    assert stated(f"[x He/PRP/nsubj>runs ] runs/VBZ {ACME.format('obj>runs')}") == []


@pytest.mark.parametrize("given", ["Ana left.", "", ["Ana left."], None, b"Ana"])
def test_what_is_no_document_is_refused(given):
    with pytest.raises(InputError, match="resolved documents"):
        entity_graph(given)


def test_half_a_character_and_escape_codes_are_not_written_raw(doc):
    doc.chains[0].name = name = "Ben\ud83d\x1b[2J\x9b2J"
    graph = entity_graph(doc)
    assert json.loads(graph.to_json().encode())["entities"][0]["name"] == name
    for text in (graph.to_json(), graph.to_graphml().replace("\x9b", "")):
        assert text.encode().decode().replace("\n", "").isprintable()
