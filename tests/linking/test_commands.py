import json

import pytest

from anaphora import formats
from anaphora.cli import main
from anaphora.linking import SQLiteBase


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, resolved):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "staff.csv").write_text("id,name,type\ns1,Ines Varga,person\n")
    docs = [
        resolved("[Ines Varga|person] met [Omar\x1b[31m|person 2] in [Germany|place].", "a"),
        resolved("[Germany|place] honoured [Dr. Ines Varga|person].", "b"),
    ]
    formats.write(docs, "chains.jsonl")
    return tmp_path


def linked(*options):
    assert main(["link", "chains.jsonl", "-o", "out.jsonl", *options]) == 0
    return [[chain.collection_id for chain in doc.chains] for doc in formats.read("out.jsonl")]


def test_build_then_link(capsys):
    assert main(["kb", "build", "staff.csv", "-o", "staff.sqlite"]) == 0
    assert "1 entity" in capsys.readouterr().err
    assert linked("--kb", "staff.sqlite")[1] == ["germany", "s1"]
    assert next(formats.read("out.jsonl")).chains[0].link.title == "Ines Varga"


def test_the_starter_base_is_the_default():
    assert linked()[1] == ["Q183", "ines-varga"]
    assert linked("--no-kb")[1] == ["germany", "ines-varga"]


def test_a_base_with_the_starter_keeps_its_credit(capsys):
    assert main(["kb", "build", "staff.csv", "--with-starter", "-o", "both.sqlite"]) == 0
    assert linked("--kb", "both.sqlite")[1] == ["Q183", "s1"]
    assert main(["kb", "info", "--kb", "both.sqlite"]) == 0
    assert SQLiteBase().credit in capsys.readouterr().out


def test_the_listing_is_safe_for_a_terminal(capsys):
    assert main(["link", "chains.jsonl"]) == 0
    out = capsys.readouterr().out
    assert "== b ==" in out
    assert "https://en.wikipedia.org/wiki/Germany" in out
    assert "\x1b" not in out


def test_search(capsys):
    assert main(["kb", "search", "germany", "--limit", "1"]) == 0
    assert json.loads(capsys.readouterr().out)["id"] == "Q183"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("kb build staff.csv -o staff.csv", "replace an input"),
        ("kb build staff.csv missing.csv -o out.sqlite", "missing.csv: no such file"),
        ("kb build staff.csv --wikipedia-only -o out.sqlite", "no entities"),
        ("link chains.jsonl -o chains.jsonl", "replace an input"),
        ("link chains.jsonl --kb staff.csv", "not a knowledge base"),
        ("link chains.jsonl -o out.conllu", "links are kept in .jsonl"),
        ("link chains.jsonl --threshold 50", "from 0 to 1"),
    ],
)
def test_mistakes_are_explained_and_write_nothing(folder, capsys, command, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert main(command.split()) == 1
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("some.csv", "id,name\ns1,\ns2,Omar Diallo\n"),
        ("some.jsonl", '\n{"id": "s1", "name": \n{"id": "s2", "name": "Omar Diallo"}\n'),
    ],
)
def test_a_bad_record_is_reported_and_the_rest_are_kept(folder, capsys, name, content):
    (folder / name).write_text(content)
    assert main(["kb", "build", name, "-o", "some.sqlite"]) == 1
    assert f"{name}, line 2: " in capsys.readouterr().err
    with SQLiteBase("some.sqlite") as base:
        assert [entity.id for entity in base] == ["s2"]
