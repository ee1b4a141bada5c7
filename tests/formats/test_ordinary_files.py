"""Files as people save them give the same result as clean ones, and bad ones name the line and cause."""

import gzip
import io
import json

import pytest

from anaphora import AnaphoraWarning, InputError, formats
from anaphora.document import MAX_CHARACTERS

SAMPLES = [
    "cafe.conllu",
    "talk.conll",
    "novel.conll",
    "nameless.conll",
    "pets.jsonlines",
    "texts.jsonl",
    "texts.csv",
    "gap.tsv",
    "vet.conllua",
    "format-1.json",
    "pro_stereotyped_type1.txt.dev",
]
SAVED = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "blank lines around": lambda text: f"\n \n{text}\n\n".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.filterwarnings("ignore:.*Windows-1252")
@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize("name", SAMPLES)
def test_saved_differently(data, read_bytes, name, how):
    content = SAVED[how]((data / name).read_text("utf-8"))
    assert read_bytes(name, content) == (list(formats.read(data / name)), [])


@pytest.mark.parametrize("name", ["cafe.conllu", "talk.conll", "novel.conll", "nameless.conll"])
@pytest.mark.parametrize(
    "change", [("\t", " "), ("\t", "    "), ("\n", " \n"), ("\t\n", "\n"), ("\n\n", "\n\n\n")]
)
def test_spaces_in_columns(data, read_bytes, chains, name, change):
    docs, errors = read_bytes(name, (data / name).read_text("utf-8").replace(*change))
    clean = formats.read(data / name)
    assert ([(d.text, chains(d), d.sentences) for d in docs], errors) == (
        [(d.text, chains(d), d.sentences) for d in clean],
        [],
    )


@pytest.mark.parametrize(
    "content",
    [
        "id;text\na;One, two.\nb;Three.\n",
        'Export of May, with text\n\nID , TEXT\na, "One, two."\n,\nb,Three.\n',
        'id, text\na, "One, two." \nb, Three.\n',
        "sep=;\nId;Text;;\na;One, two.;;\nb;Three.\n",
        "id\ttext\na\tOne, two.\nid\ttext\nb\tThree.",
    ],
)
def test_tables_as_spreadsheets_save_them(read_bytes, content):
    docs, errors = read_bytes("T.CSV", content)
    assert ([(doc.id, doc.text) for doc in docs], errors) == ([("a", "One, two."), ("b", "Three.")], [])


@pytest.mark.parametrize("offsets", ["19 22", "20 23"])
def test_brat_offsets_with_or_without_carriage_returns(data, read_bytes, tmp_path, offsets):
    (tmp_path / "a.TXT").write_bytes((data / "story.txt").read_text("utf-8").replace("\n", "\r\n").encode())
    (doc,), _ = read_bytes("a.ann", f"T1\tPerson {offsets}\tShe\r\n")
    assert doc.mentions[0].text == "She"


@pytest.mark.parametrize(("name", "change"), [("story", "\r"), ("litbank/tsv/tale_brat", " \n")])
def test_the_text_beside_standoff_labels_saved_differently(data, read_bytes, tmp_path, name, change):
    text = (data / f"{name}.txt").read_text("utf-8")
    (tmp_path / "a.txt").write_bytes(text.replace("\n", change).encode())
    (doc,), _ = read_bytes("a.ann", (data / f"{name}.ann").read_bytes())
    clean = next(formats.read(data / f"{name}.ann"))
    assert (doc.text, doc.chains) == (clean.text, clean.chains)


def test_gap_offsets_as_pandas_writes_them(data, read_bytes):
    content = (data / "gap.tsv").read_text("utf-8").replace("\t19\t", "\t19.0\t")
    assert read_bytes("gap.tsv", content) == (list(formats.read(data / "gap.tsv")), [])


def test_windows_1252_is_announced(read_bytes):
    with pytest.warns(AnaphoraWarning, match="Windows-1252"):
        (doc,), _ = read_bytes("a.txt", "“Café” – it’s here.".encode("cp1252"))
    assert doc.text == "“Café” – it’s here."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x7fELF\x02\x01\x01" + bytes(30), "binary"),
        (b"\x89PNG\r\n", "an image"),
        ("Марта продала велосипед.".encode("cp1251"), "save the file as UTF-8"),
        ("Zoë’s ".encode() + b"caf\xe9", "a mix"),
        (gzip.compress(b"word " * 9000)[:-20], "cut short"),
        ("word".encode("utf-16")[:-1], "cut short"),
    ],
)
def test_undecodable_files(read_bytes, content, cause):
    docs, (error,) = read_bytes("a.txt", content)
    assert not docs and cause in error.cause and error.source.endswith("a.txt")


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "cause"),
    [
        ("cafe.conllu", "Entity=e1)|", "", 9, "never closed"),
        ("cafe.conllu", "(e1-place-3", "", 11, "was not opened"),
        ("cafe.conllu", "e1-place-3", "e1-place-9", 9, "has the head 9"),
        (
            "cafe.conllu",
            "\tVBD\t_\t0\troot\t0:root\tSpaceAfter",
            "\tVBD\t0\troot\t0:root\tSpaceAfter",
            12,
            "has 9",
        ),
        ("cafe.conllu", "4\tpunct\t4:", "44\tpunct\t4:", 13, "HEAD is 44"),
        ("cafe.conllu", "\n\n# newpar", "\n# newpar", 17, "blank line missing"),
        ("cafe.conllu", "e3[2/2]", "e3[3/3]", 22, "no part 2"),
        ("novel.conll", "1)\n", "\n", 4, "never closed"),
        ("novel.conll", "\t(0)\n", "\t(0\t0\n", 2, "last column"),
        ("novel.conll", "#end document", "", 8, "no '#end document'"),
        ("pets.jsonlines", "[5, 5]", "[5, 50]", 1, "8 words"),
        ("texts.csv", "id,text", "id,body", None, "'id', 'body', 'author'"),
        ("texts.csv", "text,author", "text,text", None, "2 columns are called"),
        (
            "vet.conllua",
            "Rome  _  _  _  _  _  _  _  _  )",
            "Rome  _  _  _  _  _  _  _  _  _",
            8,
            "never closed",
        ),
        ("story.ann", "T1", "T1", None, "no story.txt"),
        ("gene.xml", "</document>", "", 25, "not well-formed"),
        (
            "gene.xml",
            "<knowtator-project>",
            '<!DOCTYPE a [<!ENTITY b "c">]><knowtator-project>',
            2,
            "entities",
        ),
    ],
)
def test_malformed_files_name_file_line_and_cause(data, read_bytes, name, old, new, line, cause):
    docs, (error,) = read_bytes(name, (data / name).read_text("utf-8").replace(old, new))
    assert not docs and error.source.endswith(name)
    assert cause in error.cause and error.line == line


@pytest.mark.parametrize("first", [b"", b'{"text": "cut\n'])
def test_bad_json_lines_are_reported_and_the_rest_go_on(read_bytes, first):
    lines = [
        b'{"text": "a"}',
        b"{oops",
        b"[1]",
        b'{"text": 5}',
        b'{"id": 1}',
        b'{"text": "\x81"}',
        b'{"text": "b"}',
    ]
    docs, errors = read_bytes("a.jsonl", first + b"\n".join(lines))
    assert [doc.text for doc in docs] == ["a", "b"]
    assert [error.line for error in errors] == ([1, 3, 4, 5, 6, 7] if first else [2, 3, 4, 5, 6])


def test_bad_rows_are_reported_and_the_rest_go_on(read_bytes):
    docs, errors = read_bytes("a.csv", 'id,text\na,"open\nb,Fine.\nc,one,two\nd,"Fine, too."\ne\n')
    assert ([doc.id for doc in docs], [error.line for error in errors]) == (["b", "d"], [2, 4, 6])


@pytest.mark.parametrize(
    ("name", "old", "new", "left"),
    [("talk.conll", "\t7)", "\t8)", "bc/talk/00/talk_0001_1"), ("gap.tsv", "\t19\t", "\t18\t", "v-2")],
)
def test_a_bad_document_does_not_stop_the_next(data, read_bytes, name, old, new, left):
    docs, errors = read_bytes(name, (data / name).read_text("utf-8").replace(old, new))
    assert ([doc.id for doc in docs], len(errors)) == ([left], 1)


def test_without_a_callback_the_first_error_is_raised():
    docs = formats.read(io.StringIO('{"text": "a"}\n{"text": }\n'))
    assert next(docs).text == "a"
    with pytest.raises(InputError, match="line 2: not valid JSON"):
        next(docs)


def test_a_stream_is_json_lines_although_its_first_line_is_damaged():
    errors = []
    docs = list(formats.read(io.StringIO('ext": "a"}\n{"text": "b"}\n{"text": "c"}'), on_error=errors.append))
    assert ([doc.text for doc in docs], [error.line for error in errors]) == (["b", "c"], [1])


def test_a_record_is_given_before_the_next_is_asked_for():
    class Pipe(io.RawIOBase):
        sent = 0

        def readable(self):
            return True

        def readinto(self, buffer):
            line = json.dumps({"text": str(self.sent)}).encode() + b"\n"
            buffer[: len(line)] = line
            self.sent += 1
            return len(line)

    pipe = Pipe()
    assert (next(formats.read(io.BufferedReader(pipe))).text, pipe.sent) == ("0", 1)


def test_the_callers_stream_stays_open():
    stream = io.BytesIO(b"Some words.")
    assert [doc.text for doc in formats.read(stream)] == ["Some words."]
    assert not stream.closed


def test_folders(tmp_path):
    (tmp_path / "deep").mkdir()
    for name in ["b.TXT", "a.md", "deep/c.txt", ".hidden.txt", "LICENSE.txt"]:
        (tmp_path / name).write_text("Words.")
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    with pytest.warns(AnaphoraWarning, match=r"photo\.png"):
        assert [doc.id for doc in formats.read(tmp_path)] == ["a", "b", "deep/c"]
    with pytest.raises(InputError, match="no conllu files"):
        list(formats.read(tmp_path, "conllu"))
    with pytest.raises(InputError, match="no such file"):
        list(formats.read(tmp_path / "missing.txt"))


def test_a_text_past_the_limit_is_refused_without_reading_it_all():
    class Endless(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            buffer[:] = b"a" * len(buffer)
            return len(buffer)

    with pytest.raises(InputError, match=f"{MAX_CHARACTERS:,}"):
        list(formats.read(io.BufferedReader(Endless())))
