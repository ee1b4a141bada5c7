"""Nothing in a file is lost or changed without a word."""

import csv
import gzip
import io
import json
import tracemalloc

import pytest

from anaphora import AnaphoraWarning, Document, InputError, formats


def texts(found):
    docs, errors = found
    assert not errors
    return [doc.text for doc in docs]


@pytest.mark.parametrize(
    "text",
    ["JOSÉ’S", "ZOË’S hat. " + "It is red. " * 99, "“CAFÉ”", "They met at the “CAFÉ”, and JOSÉ’S dog came."],
)
def test_windows_1252_that_looks_like_something_else(read_bytes, text):
    with pytest.warns(AnaphoraWarning, match="Windows-1252"):
        assert texts(read_bytes("a.txt", text.encode("cp1252"))) == [text]


@pytest.mark.parametrize(
    "text", ["(C) Functions of PPARδ in MCAD−/− mice", "13\t✉\t✉", "£5", "AÑO Kɔ", "# coding: cp1252 é"]
)
def test_utf_8_is_never_taken_for_something_else(read_bytes, text):
    assert texts(read_bytes("a.txt", text)) == [text]


@pytest.mark.parametrize("encoding", ["cp1251", "shift_jis", "utf-16-le", "utf-32-be"])
@pytest.mark.parametrize(
    ("name", "layout"), [("a.txt", "{}"), ("a.csv", "text\n{}\n"), ("a.jsonl", '{{"text": "{}"}}')]
)
def test_an_encoding_may_be_named(read_bytes, encoding, name, layout):
    text = "Марта продала велосипед."
    assert texts(read_bytes(name, layout.format(text).encode(encoding), encoding=encoding)) == [text]


def test_a_named_encoding_reaches_the_text_beside_brat(read_bytes, tmp_path):
    (tmp_path / "a.txt").write_bytes("Марта ушла.".encode("cp1251"))
    assert texts(read_bytes("a.ann", "T1\tP 0 5\tМарта".encode("cp1251"), encoding="cp1251")) == [
        "Марта ушла."
    ]


def test_a_wrong_encoding(read_bytes):
    docs, (error,) = read_bytes(
        "a.jsonl", b'{"text": "a"}\n{"text": "\xe9"}\n{"text": "c"}', encoding="utf-8"
    )
    assert (len(docs), error.line) == (2, 2) and "not utf-8" in error.cause
    for name in ("klingon", "base64"):
        with pytest.raises(InputError, match="unknown encoding"):
            formats.read("a.txt", encoding=name)


def test_quotations_across_the_rows_of_a_tsv(read_bytes):
    with pytest.warns(AnaphoraWarning, match="line 2: a quotation opens here and closes on line 4"):
        found = read_bytes("a.tsv", 'id\ttext\na\t"Go home.\nb\tShe went.\nc\tAnd stay."\nd\t"Why?\n')
    assert texts(found) == ['"Go home.', "She went.", 'And stay."', '"Why?']


@pytest.mark.parametrize("delimiter", "\t,;")
def test_cells_as_a_library_writes_them(read_bytes, delimiter):
    cells = ['"Stop," she said.', "One.\n\n\tTwo; three.", " spaced ", "word " * 50_000, '"']
    csv.writer(table := io.StringIO(), delimiter=delimiter).writerows([("id", "text"), *enumerate(cells)])
    assert texts(read_bytes("a.csv", table.getvalue())) == cells
    assert csv.field_size_limit() == 131_072


def test_quotation_marks_that_never_close_are_refused_soon(read_bytes):
    _, errors = read_bytes("a.csv", "id,text\n" + 'a","b\n' * 20_000)
    assert len(errors) < 50 and "too many quotation marks" in errors[-1].cause


@pytest.mark.parametrize("name", ["a.jsonl", "unnamed"])
@pytest.mark.parametrize(
    "first", ['{"text": "a\0b"}', "\0" * 5000, '[{"text": "cut', '{"text": "cut\nin two', "{", '{"text":\n\n']
)
def test_a_broken_first_record_spoils_no_other(read_bytes, name, first):
    docs, errors = read_bytes(name, first + '\n{"text": "b"}\n{"text": "c"}\n{"text": "d"}\n')
    assert [doc.text for doc in docs] == ["b", "c", "d"] and errors[0].line == 1


@pytest.mark.parametrize("column", [None, "text", "body"])
@pytest.mark.parametrize(
    "own",
    [
        {"chains": ["Aldi"]},
        {"chains": 3},
        {"format": 2},
        {"format": 1, "source": "web"},
        {"format": "A4", "chains": []},
    ],
)
def test_fields_with_the_names_of_ours(read_bytes, own, column):
    (doc,), errors = read_bytes("a.jsonl", json.dumps({column or "text": "Hi."} | own), text_column=column)
    assert (doc.text, doc.meta, errors) == ("Hi.", own, [])


def test_columns_with_one_name(read_bytes):
    (doc,), _ = read_bytes("a.csv", "note,text,note,note.1\na,Hi.,b,c\n")
    assert doc.meta == {"note": "a", "note.2": "b", "note.1": "c"}


@pytest.mark.parametrize("field", ["messages", "conversations", "input"])
def test_a_null_text_beside_messages(read_bytes, field):
    record = {"text": None, field: [{"role": "user", "name": "Ana", "content": "Hi."}]}
    assert texts(read_bytes("a.jsonl", json.dumps(record))) == ["Ana: Hi."]


def test_only_brat_sets_of_coreference_make_chains(read_bytes, tmp_path, chains):
    (tmp_path / "a.txt").write_text("Ana met Bo. She left.")
    labels = "T1\tP 0 3\tAna\nT2\tP 8 10\tBo\nT3\tP 12 15\tShe\n*\tSibling T1 T2\n*\tEquiv T1 T3\n"
    with pytest.warns(AnaphoraWarning, match="Sibling"):
        (doc,), _ = read_bytes("a.ann", labels)
    assert chains(doc) == [["Ana", "She"], ["Bo"]]


def test_the_limit_on_a_line_holds_while_it_is_unpacked(read_bytes, monkeypatch):
    monkeypatch.setattr("anaphora.formats._source.MOST_BYTES", 2_000_000)
    monkeypatch.setattr("anaphora._files.MAX_CHARACTERS", 200_000)
    packed = gzip.compress(b'{"text": "' + b"a" * 40_000_000 + b'"}\n{"text": "b"}\n', 1)
    tracemalloc.start()
    try:
        docs, (error,) = read_bytes("a.jsonl.gz", packed)
        assert tracemalloc.get_traced_memory()[1] < 12_000_000
    finally:
        tracemalloc.stop()
    assert [doc.text for doc in docs] == ["b"] and error.line == 1 and "limit of 2 MB" in error.cause


def test_a_streams_name_tells_its_format_and_nothing_else(data):
    (doc,) = formats.read(io.BytesIO(b"text\nHi.\n"), name="notes.csv")
    assert (doc.id, doc.text) == ("notes-1", "Hi.")
    with pytest.raises(InputError, match="cannot be read from a stream"):
        list(formats.read(io.BytesIO((data / "story.ann").read_bytes()), name=str(data / "story.ann")))


def test_values_of_the_wrong_kind(tmp_path):
    with pytest.raises(InputError, match="cannot read a list"):
        formats.read(["a.txt"])
    for wrong in ("A text.", None, [Document("a"), {"text": "b"}]):
        with pytest.raises(InputError, match="give a Document"):
            formats.write(wrong, tmp_path / "out.jsonl")
    assert not list(tmp_path.iterdir())
