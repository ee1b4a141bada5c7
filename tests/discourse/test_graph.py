"""The entity graph and its command."""

import json
from xml.etree import ElementTree

import pytest
from discourse.notation import described, find

from anaphora import entity_graph, formats
from anaphora.cli import main
from anaphora.document import Link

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
