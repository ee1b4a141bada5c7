"""What people edit and give back: results, the table of mentions, casts and corrections."""

import json

import pytest
from marked_text import marked

from anaphora import AnaphoraWarning, InputError, formats
from anaphora.text import align

pytestmark = pytest.mark.filterwarnings("ignore:.*cannot hold everything")


@pytest.fixture
def doc():
    doc = marked("{1 Marta} met {2 =Ada}. {2 She} thanked {1 her} on {3 3 May}.")
    doc.id = "story"
    return doc


@pytest.fixture
def table(doc, tmp_path):
    formats.write(doc, tmp_path / "mentions.csv")
    return (tmp_path / "mentions.csv").read_text("utf-8")


def test_a_result_edited_by_hand(doc, read_bytes, tmp_path, chains):
    formats.write(align(doc), tmp_path / "a.json")
    data = json.loads((tmp_path / "a.json").read_text("utf-8"))
    marta, ada, day = data["chains"]
    marta["mentions"].append(ada["mentions"].pop())
    marta["mentions"][0]["anchor"] = ada["id"]
    ada["mentions"] = []
    day["mentions"][0] |= {"start": doc.text.index("May"), "text": "May"}
    day["mentions"].append({"start": 6, "end": 9, "text": "met"})
    (edited,), errors = read_bytes("a.json", json.dumps(data, indent=2))
    assert (chains(edited), errors) == ([["Marta", "She", "her"], ["met", "May"]], [])
    assert all([edited.words[n].text for n in m.words] == [m.text] for m in edited.mentions)


@pytest.mark.parametrize("beside", ["story.txt", "mentions.json"])
def test_the_table_finds_its_text_beside_it(doc, table, tmp_path, chains, beside):
    formats.write(doc, tmp_path / beside) if "json" in beside else (tmp_path / beside).write_text(doc.text)
    (again,) = formats.read(tmp_path / "mentions.csv")
    assert (again.id, again.text, chains(again)) == ("story", doc.text, chains(doc))


def test_the_table_after_a_spreadsheet(doc, table, tmp_path, read_bytes, chains):
    (tmp_path / "story.txt").write_text(doc.text)
    header, *rows = (line.split(",") for line in table.replace("3 May", "03-May").splitlines())
    rows[2][1] = rows[0][1]
    (again,), _ = read_bytes(
        "fixed.csv", "\r\n".join(map(";".join, [header, *reversed(rows)])).encode("utf-16")
    )
    assert chains(again) == [["Marta", "She", "her"], ["=Ada"], ["3 May"]]


def test_the_table_of_another_text_is_refused(doc, table, tmp_path):
    (tmp_path / "story.txt").write_text("Then " + doc.text)
    with pytest.raises(InputError, match=r"line 2: from 0 to 5 story\.txt has 'Then ', not 'Marta'"):
        list(formats.read(tmp_path / "mentions.csv"))


def test_the_table_alone_keeps_its_offsets(doc, table, tmp_path, chains):
    with pytest.warns(AnaphoraWarning, match="has no text"):
        (again,) = formats.read(tmp_path / "mentions.csv")
    assert chains(again) == chains(doc) and [m.start for m in again.mentions] == [
        m.start for m in doc.mentions
    ]


@pytest.mark.filterwarnings("ignore:.*Windows-1252")
@pytest.mark.parametrize(
    "content",
    [
        b"name,aliases,gender\nZo\xeb Oke,Zo\xeb; Dr. Oke,feminine\n'-X,,unknown\n",
        "\ufeffCast\r\n\r\nID;Gender; NAME ;Other names;n\r\n"
        '0;feminine;Zoë Oke;"Zoë;Dr. Oke";9\r\n;;;;\r\n1;;-X;;1'.encode(),
        '[{"name": "Zoë Oke", "aliases": ["Zoë", "Dr. Oke"], "gender": "feminine"},\n'
        '{"name": "-X", "aliases": [], "gender": null}]'.encode("utf-16"),
    ],
)
def test_a_cast(tmp_path, content):
    (tmp_path / "cast").write_bytes(content)
    assert formats.read_cast(tmp_path / "cast") == [
        {"name": "Zoë Oke", "aliases": ["Zoë", "Dr. Oke"], "gender": "feminine"},
        {"name": "-X", "aliases": [], "gender": None},
    ]


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (formats.read_cast, "", "empty"),
        (formats.read_cast, "who,aliases\nAda,\n", "column called 'name'"),
        (formats.read_cast, "name,gender\nAda,f\n,m\n", "line 3: the row has no name"),
        (formats.read_cast, '[{"name": "Ada"},\n{"name": }]', "line 2: not valid JSON"),
        (formats.read_corrections, "[[0, 5]]", "a JSON object"),
        (formats.read_corrections, '{"new": []}\n{"add": []}', 'needs a "document"'),
        (formats.read_corrections, '[{"document": 1}, {"document": "1"}]', "two sets"),
        (formats.read_corrections, '[{"document": "a"}, {"document": "b"}]', "name one"),
        (formats.read_corrections, '{"format": 1, "text": "", "chains": []}', "a result"),
    ],
)
def test_bad_casts_and_corrections_name_the_file(tmp_path, read, content, message):
    (tmp_path / "known").write_text(content)
    with pytest.raises(InputError, match=f"known.*{message}"):
        read(tmp_path / "known")


def test_the_corrections_of_one_document(tmp_path):
    (tmp_path / "a.json").write_text('[{"document": 7, "new": [[0, 5]]}, {"document": "b"}]')
    assert [formats.read_corrections(tmp_path / "a.json", name) for name in "7c"] == [{"new": [[0, 5]]}, {}]
