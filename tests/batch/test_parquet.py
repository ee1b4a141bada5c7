"""Parquet in and out."""

import datetime
import decimal
import json
from pathlib import Path

import pytest
from batch_tools import chained_lines

import anaphora

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")


@pytest.fixture(autouse=True)
def loads(resolver, monkeypatch):
    calls = []
    monkeypatch.setitem(vars(anaphora), "load", lambda *_, **__: calls.append(None) or resolver)
    return calls


@pytest.fixture
def table(run):
    table = pa.table(
        {
            "ID": pa.array([7, 8, 9], pa.int16()),
            "Text": ["Marta sold her bicycle.", None, "Ben lost his key."],
            "seen": pa.array([1, 2, 1_700_000_000_000_000_001], pa.timestamp("ns")),
            "day": [datetime.date(2020, 1, 2), None, None],
            "price": [decimal.Decimal("1.50"), None, decimal.Decimal("2.25")],
            "score": [float("inf"), 1.0, 0.5],
            "raw": [b"\xff", b"", b"a"],
            "genre": pa.array(["news", "blog", "news"]).dictionary_encode(),
            "tags": pa.array([[("a", 1)], [], [("b", 2)]], pa.map_(pa.string(), pa.int32())),
            "words": [4, 0, 4],
        }
    )
    pq.write_table(table, "in.parquet", row_group_size=2)
    return pq.read_table("in.parquet")


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_columns_keep_their_names_and_types_and_a_bad_row_is_named(run, table):
    status, _, err = run("resolve", "in.parquet", "-o", "out.parquet")
    assert (status, err) == (1, 'anaphora: error: in.parquet, row 2: "Text" must be a string, not null\n')
    out = pq.read_table("out.parquet")
    assert out.select(table.column_names).schema == table.schema
    for name in table.column_names:
        assert out[name].cast(table[name].type).combine_chunks() == table[name].take([0, 2]).combine_chunks()
    assert [m["text"] for m in out["chains"][0].as_py()[0]["mentions"]] == ["Marta", "her"]
    assert len(out["anaphora_words"][0]) == 5


def test_cells_become_json(run, table):
    first, _ = records(run("resolve", "in.parquet", "--to", "jsonl")[1])
    assert first["id"] == 7 and first["meta"].pop("seen").startswith("1970-01-01")
    assert first["meta"] == {
        "day": "2020-01-02",
        "price": "1.50",
        "score": None,
        "raw": "/w==",
        "genre": "news",
        "tags": {"a": 1},
        "words": 4,
    }


def test_results_are_read_back_without_a_model(run, table, loads):
    direct = run("rewrite", "in.parquet")[1]
    run("resolve", "in.parquet", "-o", "out.parquet")
    loads.clear()
    assert run("rewrite", "out.parquet") == (0, direct, "")
    assert run("rewrite", "out.parquet", "-o", "again.parquet")[0] == 0 and not loads
    again = pq.read_table("again.parquet")
    assert again.column_names == [*table.column_names, "edits"]
    assert again["Text"][0].as_py() == "Marta sold Marta's bicycle."


def test_fields_of_json_become_columns(run):
    extras = [{"n": 1, "mixed": 1, "odd": "\ud800"}, {"n": 2.5, "mixed": "1", "deep": {"a": []}}]
    lines = [json.loads(line) | extra for line, extra in zip(chained_lines(2), extras, strict=True)]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert run("rewrite", "in.jsonl", "-o", "out.parquet")[0] == 0
    assert pq.read_table("out.parquet").drop_columns(["text", "edits"]).to_pydict() == {
        "id": [0, 1],
        "shelf": [0, 1],
        "n": [1.0, 2.5],
        "mixed": ["1", '"1"'],
        "odd": ["\ufffd", None],
        "deep": [None, '{"a": []}'],
    }


def test_a_folder_of_parts_with_different_columns(run):
    Path("parts").mkdir()
    Path("parts/_SUCCESS").touch()
    pq.write_table(pa.table({"text": ["One."], "a": pa.array([1], pa.int8())}), "parts/0.parquet")
    pq.write_table(pa.table({"b": ["x"], "text": ["Two."]}), "parts/1.PARQUET")
    assert run("resolve", "parts", "-o", "out.parquet") == (0, "", "")
    out = pq.read_table("out.parquet", columns=["text", "a", "b"])
    assert out.to_pydict() == {"text": ["One.", "Two."], "a": [1, None], "b": [None, "x"]}
    assert out["a"].type == pa.int8()
    Path("parts/note.txt").write_text("Three.")
    assert [each["id"] for each in records(run("resolve", "parts", "--to", "jsonl")[1])] == [
        "0-1",
        "1-1",
        "note",
    ]


def test_messages_and_an_empty_table(run):
    pq.write_table(pa.table({"messages": [[{"role": "Ana", "content": "Hi."}]]}), "chat")
    assert run("resolve", "chat", "-o", "out.parquet")[0] == 0
    assert pq.read_table("out.parquet")["text"].to_pylist() == ["Ana: Hi."]
    pq.write_table(pa.table({"text": pa.array([], pa.string())}), "none.parquet")
    assert run("resolve", "none.parquet", "-o", "out.parquet")[0] == 0
    assert pq.read_table("out.parquet").num_rows == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["cut.parquet"], "cut.parquet: not a Parquet file, or a damaged one"),
        (["in.parquet", "--text-column", "body"], "in.parquet: no column is called 'body' (there are 'ID'"),
        (["in.parquet", "--to", "parquet"], "name one with -o"),
        (["in.parquet", "-o", "in.parquet"], "would replace an input"),
        (["--from", "parquet"], "cannot be read from a pipe"),
    ],
)
def test_refusals(run, table, loads, arguments, cause):
    Path("cut.parquet").write_bytes(Path("in.parquet").read_bytes()[:-20])
    status, out, err = run("resolve", *arguments)
    assert (status, out, err.count("\n"), loads) == (1, "", 1, []) and cause in err


def test_a_partitioned_folder_keeps_its_columns(run):
    rows = {"text": ["One.", "Two.", "Three."], "year": [2020, 2021, 2021], "place": ["a/b c", "007", None]}
    pq.write_to_dataset(
        pa.table(rows), "run=1/parts", ["year", "place"], basename_template="part-{i}.parquet"
    )
    found = records(run("resolve", "run=1/parts", "--to", "jsonl")[1])
    assert [list(record["meta"].items()) for record in found] == [
        [("year", year), ("place", place)] for year, place in zip(rows["year"], rows["place"], strict=True)
    ]
    assert len({record["id"] for record in found}) == 3
    assert run("rewrite", "run=1/parts", "-o", "out.parquet")[0] == 0
    assert pq.read_table("out.parquet").drop_columns("edits").to_pydict() == rows


def test_a_row_has_a_text_or_messages(run):
    chat = [{"role": "user", "name": "Ana", "content": "Hi."}]
    pq.write_table(pa.table({"text": ["One.", None], "messages": [None, chat]}), "in.parquet")
    assert run("resolve", "in.parquet", "-o", "out.parquet")[0] == 0
    assert pq.read_table("out.parquet")["text"].to_pylist() == ["One.", "Ana: Hi."]
