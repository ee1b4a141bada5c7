"""`--cast`, `--corrections`, and results that have been corrected."""

import json
from pathlib import Path

import pytest

import anaphora
from anaphora.cli import main

TEXT = "Marta met Ada at the mill. She had lost her key."
MARTA, ADA, SHE = [0, 5, "Marta"], [10, 13, "Ada"], [27, 30, "She"]


@pytest.fixture
def run(resolver, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(vars(anaphora), "load", lambda *_, **__: resolver)
    Path("story.txt").write_text(TEXT)
    Path("many.jsonl").write_text("".join(json.dumps({"id": n, "text": TEXT}) + "\n" for n in range(3)))
    return lambda line: (main(line.split()), *capsys.readouterr())


def save(name, value):
    Path(name).write_text(json.dumps(value))


def who_is_she(lines):
    chains = (json.loads(line)["chains"] for line in lines.splitlines())
    return [next(c["name"] for c in own if any(m["text"] == "She" for m in c["mentions"])) for own in chains]


@pytest.mark.parametrize("command", ["resolve --to jsonl", "rewrite", "chunk", "explain", "graph"])
def test_every_command_follows_them(run, command):
    save("fixes.json", {"same": [[ADA, SHE]]})
    Path("cast.csv").write_text("Name;Aliases;Gender\nAda Oke;Ada;F\n")
    status, out, err = run(f"{command} story.txt --cast cast.csv --corrections fixes.json")
    assert (status, err) == (0, "") and "Ada Oke" in out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1251"])
def test_a_cast_in_the_inputs_encoding_or_in_ours(run, encoding):
    Path("cast.csv").write_text("name,aliases\nАда Оке,Ada\n", encoding)
    assert "Ада Оке" in run("resolve story.txt --encoding cp1251 --cast cast.csv --to jsonl")[1]


def test_corrections_name_their_documents(run):
    save(
        "fixes.json", [{"document": n, "same": [[who, SHE]]} for n, who in enumerate([ADA, MARTA, ADA, ADA])]
    )
    status, out, err = run("resolve many.jsonl --to jsonl --corrections fixes.json")
    assert (status, who_is_she(out)) == (1, ["Ada", "Marta", "Ada"])
    assert "fixes.json: no document has the id '3'" in err


def test_they_reach_the_workers(run, monkeypatch):
    monkeypatch.setattr("anaphora.batch._schedule._WORTH_WORKERS", 0)
    save("fixes.json", [{"document": n, "same": [[who, SHE]]} for n, who in enumerate([ADA, MARTA, ADA])])
    save("cast.json", [{"name": "Ada Oke", "aliases": ["Ada"]}])
    out = run(
        "resolve many.jsonl --to jsonl --corrections fixes.json --cast cast.json --model tiny --threads 2"
    )[1]
    assert who_is_she(out) == ["Ada Oke", "Marta", "Ada Oke"]


@pytest.mark.parametrize(
    ("arguments", "value", "message"),
    [
        ("many.jsonl --corrections", {"same": [[ADA, SHE]]}, "the input has several documents"),
        ("story.txt --corrections", {"new": [[0, 5, "Maria"]]}, "the text has changed"),
        ("many.jsonl --cast", [{"name": "Ada", "gender": "tall"}], "entry 1"),
        ("story.txt -o known.json --cast", [{"name": "Ada"}], "would replace an input"),
    ],
)
def test_a_bad_file_is_named_once(run, arguments, value, message):
    save("known.json", value)
    status, out, err = run(f"resolve {arguments} known.json")
    assert (status, out, err.count("\n")) == (1, "", 1) and "known.json: " in err and message in err


@pytest.fixture
def fixed(run):
    """A result in which `She` was moved by hand to the other woman, whose name this gives."""
    data = json.loads(run("resolve story.txt --to jsonl")[1])
    women = [chain for chain in data["chains"] if chain["name"] in ("Marta", "Ada")]
    giver, taker = sorted(women, key=lambda chain: "She" not in [m["text"] for m in chain["mentions"]])
    taker["mentions"] += giver["mentions"][1:]
    del giver["mentions"][1:]
    save("fixed.json", data)
    return taker["name"]


def test_edits_by_hand_are_not_dropped_in_silence(run, fixed):
    assert "the model has replaced its chains" in run("resolve fixed.json")[2]
    _, out, err = run("resolve fixed.json --keep-chains --to jsonl")
    assert (who_is_she(out), err) == ([fixed], "")
    run("resolve story.txt -o plain.json")
    assert run("resolve plain.json")[2] == ""


def test_other_commands_take_the_edited_chains(run, fixed):
    assert f"{fixed} had lost" in run("rewrite fixed.json --threshold 0")[1]
    assert run("convert fixed.json -o story.csv")[0] == 0
    assert json.loads(run("score fixed.json story.csv --json")[1])["conll_f1"] == 1
    assert run("train fixed.json --check")[0] == 0
    assert run("characters fixed.json -o people")[0] == 0
    assert run("resolve story.txt --cast people/characters.csv")[::2] == (0, "")


def test_a_result_carries_its_corrections(run):
    for who in (ADA, MARTA):
        data = json.loads(run("resolve story.txt --to jsonl")[1])
        save("fixed.json", data | {"source": {"corrections": {"format": 1, "same": [[who, SHE]]}}})
        save("more.json", {"names": [[SHE, "The Miller"]]})
        assert who_is_she(run("resolve fixed.json --to jsonl")[1]) == [who[2]]
        more = json.loads(run("resolve fixed.json --to jsonl --corrections more.json")[1])
        assert {"same", "names"} <= more["source"]["corrections"].keys()
