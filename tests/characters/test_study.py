import csv
import io
from copy import deepcopy
from xml.etree import ElementTree

import pytest
from marked_text import marked

from anaphora import Document, InputError
from anaphora.characters import FILES, study
from anaphora.discourse import describe
from anaphora.document import Quotation
from anaphora.formats import read_cast
from anaphora.text import align

STORY = """Chapter 1

{1 Ada Oke} met {2 Ben} at {5 the mill}. “{1 I} saw {3 Mrs. Crake},” {1 she} said. {2 He} liked {5 it}.

Chapter 2

“Don't go, {1 Ada},” said {2@0.4 Ben}. {4 The Okes} left, and {4 they} took {6 Zed}.

Chapter 3

{3 Mrs. Crake} slept."""


def resolved(source, syntax=None, speech=()):
    """`speech` has each quotation's speaker, addressee and confidence."""
    doc = align(marked(source, syntax))
    for chain in doc.chains:
        for mention in chain.mentions:
            mention.entity_type = "place" if chain.id == 5 else "person"
    describe(doc)
    spans = [(q.start, q.end) for q in doc.quotations] if not speech else _quoted(doc.text)
    doc.quotations = [Quotation(*span, *each) for span, each in zip(spans, speech, strict=False)]
    return doc


def _quoted(text):
    return [(start, text.index("”", start) + 1) for start, mark in enumerate(text) if mark == "“"]


@pytest.fixture
def doc():
    doc = resolved(STORY, speech=[(1, 2, 0.9), (2, 1, 0.3)])
    doc.chains[3].number = "plural"
    return doc


def cells(rows, columns):
    return [tuple(row[column] for column in columns.split()) for row in rows]


def test_the_cast_has_people_only(doc):
    before = deepcopy(doc)
    found = study(doc)
    assert cells(found.characters, "name aliases pronouns mentions quotations chapters first_chapter") == [
        ("Ada Oke", "Ada", "she/her", 4, 1, 1, 1),
        ("Ben", "", "he/him", 3, 1, 2, 1),
        ("Mrs. Crake", "", "", 2, 0, 1, 1),
    ]
    assert doc.text.startswith("Ben", found.characters[1]["first_offset"]) and doc == before
    assert study(doc, min_mentions=1).characters[-1]["name"] == "Zed"


def test_quotations_presence_and_networks(doc):
    found = study(doc)
    assert cells(found.quotations, "chapter speaker addressee confidence words text") == [
        (1, "Ada Oke", "Ben", 0.9, 4, "“I saw Mrs. Crake,”"),
        (2, "Ben", "Ada Oke", 0.3, 3, "“Don't go, Ada,”"),
    ]
    assert cells(found.presence, "chapter id mentions in_narration quotations") == [
        *[(1, 1, 3, 2, 1), (1, 2, 2, 2, 0), (1, 3, 1, 0, 0)],
        *[(2, 1, 1, 0, 0), (2, 2, 1, 1, 1)],
        (3, 3, 1, 1, 0),
    ]
    assert cells(found.speaks_to, "source target weight words") == [(1, 2, 1, 4), (2, 1, 1, 3)]
    assert cells(found.appears_with, "source target weight") == [(1, 2, 1)]  # Mrs. Crake is only spoken of.


def test_what_is_under_the_threshold_is_not_counted(doc):
    found = study(doc, threshold=0.5)
    assert cells(found.characters, "mentions quotations")[1] == (2, 0)
    assert cells(found.quotations, "speaker confidence") == [("Ada Oke", 0.9), (None, 0.3)]
    assert len(found.speaks_to) == 1


def test_narrators_descriptions_and_namesakes():
    doc = resolved(
        "{1 I} met {2 the stranger}, {3 Jo}, {4 Jo} and {6 a boy}. {1 I} knew {2 the stranger}, {3 Jo}, "
        "{4 Jo} and {6 him}. {1 My} dog bit {2 the stranger} and {6 him}."
    )
    found = cells(study(doc).characters, "name aliases")
    assert found == [("Narrator", ""), ("the stranger", ""), ("Jo", ""), ("Jo (2)", "Jo")]


def test_a_name_that_the_user_gave_is_kept():
    doc = resolved("{1 She} came, and {1 she} left.")
    assert not study(doc).characters
    doc.chains[0].name, doc.chains[0].attributes = "Rebecca", {"name": "given"}
    assert study(doc, min_mentions=5).characters[0]["name"] == "Rebecca"


@pytest.mark.parametrize(
    ("source", "syntax", "expected"),
    [
        (
            "{1 Ada} gave up {1 her} horses",
            "NNP:2:nsubj VBD:0:root RP:2:compound:prt PRP$:5:nmod:poss NNS:2:obj",
            [("Ada", "does", "give up", 0), ("Ada", "owns", "horse", 0)],
        ),
        (
            "{1 Ada} was not seen by {2 Ben}",
            "NNP:4:nsubj:pass VBD:4:aux:pass RB:4:advmod VBN:0:root IN:6:case NNP:4:obl",
            [("Ada", "undergoes", "see", 1), ("Ben", "does", "see", 1)],
        ),
        (
            "{1 Ada} was taller and proud",
            "NNP:3:nsubj VBD:3:cop JJR:0:root CC:5:cc JJ:3:conj",
            [("Ada", "is called", "tall", 0), ("Ada", "is called", "proud", 0)],
        ),
        ("{1 Ada} was in bed", "NNP:4:nsubj VBD:4:cop IN:4:case NN:0:root", []),
        (
            "{1 Ada} , the old pilot",
            "NNP:0:root ,:5:punct DT:5:det JJ:5:amod NN:1:appos",
            [("Ada", "is called", "pilot", 0)],
        ),
    ],
)
def test_what_a_character_does_undergoes_owns_and_is_called(source, syntax, expected):
    doc = resolved(source, syntax)
    rows = study(doc, min_mentions=1).attributes
    assert cells(rows, "name relation lemma negated") == expected
    for row in rows:
        assert doc.text[row["start"] : row["end"]] == row["word"]
        assert doc.text[row["mention_start"] : row["mention_end"]] == row["mention"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", [(1, "")]),
        ("No heading.", [(1, "")]),
        (
            "A preface.\n\nChapter 1\n\nOne.\n\nChapter 2\n\nTwo.",
            [(0, ""), (1, "Chapter 1"), (2, "Chapter 2")],
        ),
        ("## A\n\n## B\n\n## A\n\nOne.\n\n## B\n\nTwo.\n\n### Section\n\nMore.", [(1, "A"), (2, "B")]),
        ("# Title\n\n# Title\n\n## A\n\nOne.\n\n## B\n\nTwo.", [(1, "A"), (2, "B")]),
        ("# Title\n\nBy me.\n\n## A\n\nOne.\n\n## B\n\nTwo.", [(0, "Title"), (1, "A"), (2, "B")]),
        (
            "Book I\n\nChapter 1\n\nOne.\n\nChapter 2\n\nTwo.\n\nBook II\n\nChapter 1\n\nThree.",
            [(1, "Book I, Chapter 1"), (2, "Book I, Chapter 2"), (3, "Book II, Chapter 1")],
        ),
        ("It rains on the hills.\n\n" * 400, [(1, "Part 1 of 2"), (2, "Part 2 of 2")]),
    ],
    ids=range(8),
)
def test_chapters_cover_the_text(text, expected):
    chapters = study(Document(text, scheme="default")).chapters
    assert cells(chapters, "chapter title") == expected
    assert "".join(text[row["start"] : row["end"]] for row in chapters) == text


def test_the_files_keep_names_as_text_and_the_cast_reads_back(doc, tmp_path):
    doc.id = doc.chains[0].name = '=Zoë "<img src=x>", \x01\ud800'
    doc.chains[1].name = "+Ben"
    study(doc).write(tmp_path / "out")
    files = {path.name: path.read_text("utf-8") for path in (tmp_path / "out").iterdir()}
    assert set(files) == set(FILES)
    for name, text in files.items():
        if name.endswith(".csv"):
            rows = list(csv.reader(io.StringIO(text)))
            assert text[0] == "\ufeff" and len(set(map(len, rows))) == 1
            assert not any(cell.startswith(("=", "+")) for row in rows for cell in row)
    assert read_cast(tmp_path / "out" / "characters.csv")[1] == {
        "name": "+Ben",
        "aliases": ["Ben"],
        "gender": "masculine",
    }
    assert "<img" not in files["index.html"] and "<script" not in files["index.html"]
    assert "&lt;img" in files["index.html"] and "http" not in files["index.html"].replace("http-equiv", "")
    for name, direction, edges in (("speaks_to", "directed", 2), ("appears_with", "undirected", 1)):
        graph = ElementTree.fromstring(files[f"{name}.graphml"]).find("{*}graph")
        assert (graph.get("edgedefault"), len(graph.findall("{*}edge"))) == (direction, edges)
        assert graph.findall("{*}node")[1].find("{*}data[@key='label']").text == "+Ben"


def test_a_book_without_people_and_bad_arguments(tmp_path):
    study(Document("It rains.", scheme="default")).write(tmp_path)
    assert len((tmp_path / "characters.csv").read_text("utf-8").splitlines()) == 1
    for given, options in (("text", {}), (Document("Ada left."), {}), (Document(""), {"threshold": 2})):
        with pytest.raises(InputError):
            study(given, **options)
