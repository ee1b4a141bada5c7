import io
import json
import shutil

import numpy as np
import pytest
from hypothesis import given, strategies as st
from safetensors.numpy import load_file, save_file
from toy_encoder import WIDTH, write_base

from anaphora.cli import main
from anaphora.errors import InputError, ModelError
from anaphora.evaluation._winograd import score_winograd
from anaphora.winograd import Solution, Solver
from anaphora.winograd._config import SHIPPED
from anaphora.winograd._winogrande import Item, read_items, twins


@pytest.fixture(scope="module")
def solver():
    return Solver(threads=1)


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """The folder of a tiny masked language model with random weights."""
    monkeypatch.setenv("ANAPHORA_CACHE", str(tmp_path / "cache"))
    base = tmp_path / "toy"
    write_base(base)
    tokenizer = json.loads((base / "tokenizer.json").read_text())
    tokenizer["model"]["vocab"]["<mask>"] = tokenizer["model"]["vocab"].pop("<pad>")
    (base / "tokenizer.json").write_text(json.dumps(tokenizer))
    head = {"dense.weight": np.eye(WIDTH), "layer_norm.weight": np.ones(WIDTH) / 8}
    head |= {"dense.bias": np.zeros(WIDTH), "layer_norm.bias": np.zeros(WIDTH)}
    head = {f"lm_head.{name}": value.astype(np.float32) for name, value in head.items()}
    save_file(load_file(base / "model.safetensors") | head, base / "model.safetensors")
    return base


def write_rows(path, *rows):
    fields = ("sentence", "option1", "option2", "answer")
    path.write_text("".join(json.dumps(dict(zip(fields, row, strict=False))) + "\n" for row in rows))
    return str(path)


@pytest.mark.parametrize(
    ("text", "word", "candidates", "endings"),
    [
        (
            "Nikolaos lost the race to Giuseppe because he was",
            "he",
            ["Nikolaos", "Giuseppe"],
            "slower faster",
        ),
        ("Oru earns far more than Vane, so she is", "she", ["Oru", "Vane"], "richer poorer"),
        ("The sofa did not fit in the van because it was too", "it", ["the sofa", "the van"], "large small"),
    ],
)
def test_both_twins_are_solved(solver, text, word, candidates, endings):
    start = text.rindex(f" {word} ") + 1
    for index, ending in enumerate(endings.split()):
        found = solver.solve(f"{text} {ending}.", (start, start + len(word)), candidates)
        assert (found.index, found.candidate) == (index, candidates[index])


def test_the_probabilities_follow_from_the_evidence_in_any_order(solver):
    text = "Far away. " * 500 + "My aunt gave the sailors a map, and they thanked her."
    span, candidates = (len(text) - 17, len(text) - 13), ["My aunt", "the sailors", "a map"]
    found, backwards = solver.solve(text, span, candidates), solver.solve(text, span, candidates[::-1])
    odds = np.exp(np.sum(list(found.evidence.values()), axis=0))
    assert found.candidate == "the sailors"
    assert found.probabilities == pytest.approx(odds / odds.sum())
    assert found.probabilities == pytest.approx(backwards.probabilities[::-1])


def test_a_folder_of_the_first_release_loads_with_its_weights_for_two_more_parts(solver, tmp_path):
    folder = shutil.copytree(SHIPPED, tmp_path / "old")
    config = json.loads((folder / "solver.json").read_text())
    config["weights"] |= {"definitions": 0.0032, "causality": 0.1}
    (folder / "solver.json").write_text(json.dumps(config))
    asked = "Oru envied Vane because she won.", (24, 27), ["Oru", "Vane"]
    assert Solver(folder, threads=1).solve(*asked) == solver.solve(*asked)


@given(st.text(max_size=12), st.lists(st.text(min_size=1, max_size=6), min_size=2, max_size=3))
def test_any_text_is_solved_or_refused(solver, text, candidates):
    try:
        found = solver.solve(f"{text} her {text}", (len(text) + 1, len(text) + 4), candidates)
    except InputError:
        assert len({" ".join(each.split()) for each in candidates} - {""}) < len(candidates)
    else:
        assert sum(found.probabilities) == pytest.approx(1)


def test_the_command_finds_candidates_with_the_resolver(resolver, monkeypatch, capsys):
    monkeypatch.setattr("anaphora.load", lambda **_: resolver)
    monkeypatch.setattr("sys.stdin", io.StringIO("Nikolaos lost the race to Giuseppe because he was faster."))
    assert main(["winograd", "--json", "--threads", "1"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert {"Nikolaos", "Giuseppe"} <= set(found["candidates"])
    assert (found["pronoun"], found["start"], found["candidate"]) == ("he", 43, "Giuseppe")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["No such word."], "no third-person pronoun"),
        (["It fell.", "-p", "she"], "no word 'she'"),
        (["It fell.", "--at", "2"], "no word at character 2"),
        (["It fell.", "-c", "a cup"], "a list of 2"),
        (["It fell.", "--evaluate", "x"], "give no others"),
        (["--train", "x"], "training needs all of"),
        (["It fell.", "-c", "a", "b", "--model", "/no/such/folder"], "no model"),
    ],
)
def test_the_command_names_what_is_wrong(arguments, message, capsys):
    assert main(["winograd", *arguments]) == 1
    assert message in capsys.readouterr().err


def test_a_pretrained_model_is_used_as_it_is_and_needs_its_head(toy, tmp_path, capsys):
    assert (
        main(["winograd", "My aunt saw a van, and she left.", "-c", "a van", "My aunt", "--model", str(toy)])
        == 0
    )
    out, err = capsys.readouterr()
    assert out.startswith("she (at 23): My aunt\n")
    assert "has no adapters" in err
    write_base(tmp_path / "headless")
    with pytest.raises(ModelError, match="no readable head"):
        Solver(tmp_path / "headless")


def test_training_writes_a_solver_that_has_learnt(toy, tmp_path, monkeypatch, capsys):
    pytest.importorskip("torch")
    monkeypatch.setattr(
        "anaphora.training._winograd_network._RATES", dict.fromkeys(("up", "down", "head"), 0.01)
    )
    data = write_rows(tmp_path / "a.jsonl", *[("x y _ a", "x", "y", 1), ("x y _ b", "x", "y", 2)] * 20)
    options = ["--train", data, "--evaluate", data, "--model", str(toy), "--epochs", "30", "--threads", "1"]
    assert main(["winograd", *options, "-o", str(tmp_path / "out"), "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["twins"]["value"], scores["twins"]["count"]) == (1, 20)
    assert Solver(tmp_path / "out", encoder=toy).solve("x y _ b", (4, 5), ["x", "y"]).index == 1

    more = ["--train", data, "--evaluate", data, "--model", str(tmp_path / "out"), "--encoder", str(toy)]
    assert main(["winograd", *more, "--threads", "1", "-o", str(tmp_path / "more"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["twins"]["value"] == 1, "one epoch is enough only to go on"


def test_both_layouts_of_winogrande_are_read(tmp_path):
    row = {"sentence": "The _ fell.", "option1": "cup", "option2": "jar", "answer": "2"}
    (tmp_path / "a").write_text(json.dumps(row) + "\n\n")
    (tmp_path / "b").write_text((json.dumps({"doc": row, "doc_id": 0}) + "\n") * 2)
    assert (
        read_items(tmp_path / "a") == read_items(tmp_path / "b") == [Item("The _ fell.", ("cup", "jar"), 1)]
    )


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("It fell.", "a", "b", 1), "exactly one _"),
        (("_ fell.", "a"), '"option2" is missing'),
        (("_ fell.", "a", "b", ""), "unlabelled"),
        (("_ fell.", "a", "a", 1), "twice"),
    ],
)
def test_a_bad_item_is_named_by_its_line(tmp_path, row, message):
    write_rows(tmp_path / "a", ("_ fell.", "a", "b", 1), row)
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        read_items(tmp_path / "a")


def test_twins_count_only_if_both_are_right():
    texts = [
        "so _ was too big",
        "so _ was too small",
        "then _ ran",
        "thus _ is very hot",
        "thus _ is very cold",
    ]
    items = [Item(text, ("a", "b"), answer) for text, answer in zip(texts, [0, 1, 0, 1, 0], strict=True)]
    assert twins(items) == [(0, 1), (2,), (3, 4)]
    leads = [1, -1, 1, 1, 1]
    solutions = [Solution(int(x < 0), "", (0.7, 0.3), {"one": (x, -x), "mute": (0, 0)}) for x in leads]
    scores = score_winograd(items, solutions)
    assert (scores["accuracy"]["value"], scores["twins"]["value"]) == (0.8, 0.5)
    assert scores["parts"] == {
        "one": {"speaks": 5, "right": 0.8, "without": 0.5},
        "mute": {"speaks": 0, "right": None, "without": 0.8},
    }
