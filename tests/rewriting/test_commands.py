"""`anaphora rewrite` and `anaphora chunk`, on documents that already have their chains."""

import json

import pytest
from marked_text import marked

from anaphora import formats
from anaphora.cli import main


@pytest.fixture
def resolved(tmp_path):
    docs = [marked("{1 Marta} sold {1 her} bicycle.\n\n{1 She} walks.\n"), marked("{1 Ben} lost {1 his}.")]
    for doc, name in zip(docs, "ab", strict=True):
        doc.id = name
    formats.write(docs, tmp_path / "resolved.jsonl")
    return str(tmp_path / "resolved.jsonl")


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_records_in_give_records_out(resolved, capsys):
    assert main(["rewrite", resolved]) == 0
    first, second = records(capsys.readouterr().out)
    assert (first["id"], first["text"]) == ("a", "Marta sold Marta's bicycle.\n\nMarta walks.\n")
    assert [(edit["old"], edit["new"]) for edit in second["edits"]] == [("his", "Ben's")]


def test_text_output_with_options(resolved, tmp_path):
    out = tmp_path / "out.txt"
    assert main(["rewrite", resolved, "-o", str(out), "--unnamed-only", "--name", "Marta=Ms. Voll"]) == 0
    assert out.read_text("utf-8") == "Marta sold her bicycle.\n\nMs. Voll walks.\n\nBen lost his."


@pytest.mark.parametrize("cuts", [["--size", "25"], ["--size", "4", "--unit", "words"], ["--before", "^She"]])
def test_chunk(resolved, capsys, cuts):
    assert main(["chunk", resolved, *cuts]) == 0
    chunks = records(capsys.readouterr().out)
    assert [(c["id"], c["chunk"], c["start"]) for c in chunks] == [("a", 0, 0), ("a", 1, 25), ("b", 0, 0)]
    assert chunks[1]["text"].strip() == "Marta walks."
    assert chunks[1]["entities"][0]["name"] == "Marta"


def test_an_offset_beyond_a_document_writes_nothing(resolved, tmp_path, capsys):
    out = tmp_path / "chunks.jsonl"
    assert main(["chunk", resolved, "--at", "25", "-o", str(out)]) == 1
    assert "document b: the boundary 25 is outside" in capsys.readouterr().err
    assert not out.exists()


@pytest.mark.parametrize(
    "arguments",
    [["rewrite", "--threshold", "90"], ["rewrite", "--name", "Marta"], ["chunk", "--before", "("]],
)
def test_bad_options_are_usage_errors(arguments):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
