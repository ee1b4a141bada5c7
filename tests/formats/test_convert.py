"""The `convert` command."""

import io
import json
import sys

from anaphora import formats
from anaphora.cli import main


def test_file_to_file_says_what_is_dropped(data, tmp_path, capsys):
    assert main(["convert", str(data / "cafe.conllu"), "-o", str(tmp_path / "out.conll")]) == 0
    output = capsys.readouterr()
    assert output.out == "" and "left out: " in output.err
    assert len(next(formats.read(tmp_path / "out.conll")).chains) == 4


def test_standard_input_to_standard_output(data, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO((data / "novel.conll").read_bytes())))
    assert main(["convert", "--to", "e2e-coref"]) == 0
    assert json.loads(capsys.readouterr().out)["clusters"] == [[[0, 0], [2, 2]], [[2, 3]]]


def test_bad_records_give_a_non_zero_exit_and_the_rest_are_written(tmp_path, capsys):
    (tmp_path / "in.jsonl").write_text('{"text": "a"}\noops\n{"text": "b"}\n')
    assert main(["convert", str(tmp_path / "in.jsonl"), "-o", str(tmp_path / "out.json")]) == 1
    assert "in.jsonl, line 2: not valid JSON" in capsys.readouterr().err
    assert [doc.text for doc in formats.read(tmp_path / "out.json")] == ["a", "b"]


def test_an_earlier_output_survives_when_nothing_can_be_read(tmp_path, capsys):
    out = tmp_path / "out.jsonl"
    out.write_text("old")
    for source, cause in [(tmp_path / "missing.conll", "no such file"), (out, "replace an input")]:
        assert main(["convert", str(source), "-o", str(out)]) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line and out.read_text() == "old"


def test_brat_needs_a_folder(data, capsys):
    assert main(["convert", str(data / "gap.tsv"), "--to", "brat"]) == 1
    assert "name a folder" in capsys.readouterr().err
