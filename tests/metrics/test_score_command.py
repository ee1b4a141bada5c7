"""`anaphora score`."""

import json

import pytest

from anaphora.cli import main

WORDS = "Ana said she lost her key".split()


def conll(path, **documents):
    lines = []
    for name, cells in documents.items():
        rows = (
            f"{name} 0 {n} {word} {cell}"
            for n, (word, cell) in enumerate(zip(WORDS, cells.split(), strict=False))
        )
        lines += [f"#begin document ({name}); part 000", *rows, "", "#end document"]
    path.write_text("\n".join(lines), encoding="utf-8")
    return str(path)


@pytest.fixture
def key(tmp_path):
    return conll(tmp_path / "key", a="(0) - (0) - (1|(0) 1)", b="(0) - (0) - (0) -")


@pytest.fixture
def response(tmp_path):
    return conll(tmp_path / "response", a="(0) - (0) - (0) -", b="(0) - (1) - (1) -")


def run(capsys, *arguments):
    assert main(["score", *arguments]) == 0
    out = capsys.readouterr().out
    return json.loads(out) if "--json" in arguments else [line.split() for line in out.splitlines()]


def test_json_has_the_documented_fields(key, response, capsys):
    report = run(capsys, key, response, "--json")
    assert report["muc"] == pytest.approx({"recall": 0.75, "precision": 1, "f1": 6 / 7})
    for metric in ("mentions", "bcub", "ceafm", "ceafe", "lea", "blanc"):
        assert list(report[metric]) == ["recall", "precision", "f1"]
    assert report["conll_f1"] == pytest.approx(sum(report[m]["f1"] for m in ("muc", "bcub", "ceafe")) / 3)


def test_the_table_states_its_conventions(key, response, capsys):
    lines = run(capsys, key, response, "--no-singletons", "--per-document")
    assert lines[0] == "2 documents, exact match, without singletons".split()
    assert ["MUC", "75.00", "100.00", "85.71"] in lines
    assert ["a", *["100.00"] * 8] in lines


def test_intervals_and_a_comparison(key, response, capsys):
    options = ["--intervals", "--compare", response, "--samples", "100"]
    report = run(capsys, key, key, *options, "--json")
    assert report["intervals"]["conll_f1"] == {"low": 1, "high": 1}
    assert report["comparison"]["muc"]["difference"] == pytest.approx(1 / 7)
    assert ["MUC", "14.29", "0.00", "to", "33.33", "1.0000"] in run(capsys, key, key, *options)


def test_a_p_value_at_the_floor_of_its_samples_is_a_bound(tmp_path, capsys):
    key, wrong = (
        conll(tmp_path / name, **{f"d{number}": cells for number in range(30)})
        for name, cells in (("key", "(0) - (0) - (0) -"), ("wrong", "(0) - (1) - (1) -"))
    )
    options = [key, key, "--compare", wrong, "--samples", "100"]
    assert run(capsys, *options, "--json")["comparison"]["muc"]["p_is_bound"]
    assert ["MUC", "33.33", "33.33", "to", "33.33", "<", "0.01"] in run(capsys, *options)


def test_an_encoding_can_be_named(tmp_path, capsys):
    path = tmp_path / "key"
    conll(path, **{"мир": "(0) - (0) - (0) -"})
    path.write_bytes(path.read_text("utf-8").encode("koi8-r"))
    report = run(capsys, str(path), str(path), "--encoding", "koi8-r", "--per-document", "--json")
    assert report["documents"][0]["id"].startswith("мир")


def test_key_and_response_may_be_in_different_formats(key, tmp_path, capsys):
    assert main(["convert", key, "-o", str(tmp_path / "key.conllu")]) == 0
    assert run(capsys, key, str(tmp_path / "key.conllu"), "--json")["conll_f1"] == 1


def test_heads_from_a_tree_are_announced(tmp_path, capsys):
    rows = ["1 The _ DET _ _ 2 det _ Entity=(1", "2 dog _ NOUN _ _ 0 root _ Entity=1)"]
    path = tmp_path / "tree.conllu"
    path.write_text("# global.Entity = GRP\n" + "\n".join(rows).replace(" ", "\t") + "\n\n", encoding="utf-8")
    assert main(["score", str(path), str(path), "--match", "head"]) == 0
    assert (
        "the key does not mark mentions' heads, so they are taken from the dependency tree"
        in capsys.readouterr().err
    )


def test_a_mismatch_names_both_files_and_prints_no_score(key, tmp_path, capsys):
    short = conll(tmp_path / "short", a="- - - - - -", b="- -")
    assert main(["score", key, short]) == 1
    out, err = capsys.readouterr()
    assert out == ""
    assert f"{short} against {key}: document 'b' has 6 words in the key and 2" in err


def test_a_key_without_labels_is_refused(tmp_path, capsys):
    path = tmp_path / "story.txt"
    path.write_text("Ana said she lost her key.", encoding="utf-8")
    assert main(["score", str(path), str(path)]) == 1
    assert "story.txt: " in capsys.readouterr().err
