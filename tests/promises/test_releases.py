"""What a release offered keeps working, and what it wrote still opens. `release-1` is from d0760a5."""

import json
from pathlib import Path

import pytest
from promises import surface

import anaphora
from anaphora import formats
from anaphora._serial import to_dict
from anaphora.decoding import FIRST_WEIGHTS
from anaphora.errors import MissingExtraError
from anaphora.linking import Linker, SQLiteBase

RELEASE = Path(__file__).with_name("release-1")
OFFERED = json.loads((RELEASE / "surface.json").read_text("utf-8"))


def accepts(now, then):
    """Whether every call that suited the parameters `then` suits those of `now`."""
    positional = [[name.rstrip("=") for name in own[: [*own, "*"].index("*")]] for own in (now, then)]
    kept = all(name in now or name.rstrip("=") + "=" in now or "**" in now for name in then if name != "*")
    no_new_need = all(name in then or name[-1] in "=*" for name in now)
    return positional[0][: len(positional[1])] == positional[1] and kept and no_new_need


@pytest.mark.parametrize(
    ("now", "is_kept"),
    [
        ("a b= c= * d=", True),
        ("a= b= * d= e=", True),
        ("b= a * d=", False),
        ("a b * d=", False),
        ("a b=", False),
    ],
)
def test_the_check_knows_a_break(now, is_kept):
    assert accepts(now.split(), ["a", "b=", "*", "d="]) == is_kept


@pytest.mark.parametrize("name", OFFERED["names"])
def test_names_and_arguments_stay(name):
    try:
        now = surface.described(*name.split())
    except MissingExtraError as error:
        pytest.skip(str(error))
    then = OFFERED["names"][name]
    assert [key for key in then if key not in now or not accepts(now[key], then[key])] == []


@pytest.mark.parametrize("command", OFFERED["commands"])
def test_flags_and_their_choices_stay(command):
    now, then = surface.flags(command), OFFERED["commands"][command]
    assert [
        flag for flag in then if flag not in now or (now[flag] and not {*then[flag]} <= {*now[flag]})
    ] == []


def test_routes_stay():
    pytest.importorskip("fastapi", reason="needs the serve extra")
    assert {*OFFERED["routes"][""]} <= {*surface.routes()}


def holds(now, then):
    """Whether a JSON value has all that an earlier one had."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def stored(name):
    return json.loads((RELEASE / name).read_text("utf-8"))


@pytest.mark.parametrize("name", ["result.jsonl", "result-with-contributions.jsonl"])
def test_a_result_opens_whole(name):
    (doc,) = formats.read(RELEASE / name)
    assert holds(json.loads(json.dumps(to_dict(doc))), stored(name))


def test_a_result_gives_the_explanation_graph_and_edits_that_it_gave():
    (doc,) = formats.read(RELEASE / "result.jsonl")
    assert holds(
        json.loads(json.dumps(anaphora.explain(doc, (27, 30)).to_dict())), stored("explanation.json")
    )
    graph, then = json.loads(anaphora.entity_graph([doc]).to_json()), stored("graph.json")
    assert graph.keys() >= then.keys() and holds(graph["entities"], then["entities"])
    edits = [(edit.start, edit.end) for edit in anaphora.rewrite(doc).edits]
    assert edits == [(edit["start"], edit["end"]) for edit in stored("rewritten.jsonl")["edits"]]


def test_a_knowledge_base_opens():
    (doc,) = formats.read(RELEASE / "result.jsonl")
    assert Linker(SQLiteBase(RELEASE / "base.sqlite"))(doc).chains[0].link.id == "E1"


def groups(doc):
    return [[mention.text for mention in chain.mentions] for chain in doc.chains if len(chain.mentions) > 1]


def test_a_neural_model_loads_with_the_biases_that_it_was_tuned_under():
    resolver = anaphora.load(RELEASE / "neural")
    assert resolver._model.policies["toy"].cues == FIRST_WEIGHTS
    assert groups(resolver("Eva met Jo. Then he left.")) == [["Jo", "he"]]


def test_training_can_start_from_its_weights():
    pytest.importorskip("torch", reason="needs the train extra")
    from safetensors.torch import load_file

    from anaphora.training._weights import load_weights

    whole, loaded = load_file(RELEASE / "neural/weights.safetensors"), load_weights(RELEASE / "neural")
    assert whole.keys() == loaded.keys() and all(loaded[name].equal(whole[name]) for name in whole)


def test_a_feature_model_loads():
    assert groups(anaphora.load(RELEASE / "classic")("Ula met Isa today. She left.")) == [["Isa", "She"]]
