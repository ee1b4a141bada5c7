"""The measure of whole novels, on a small one in PDNC's layout."""

import csv
import json

import pytest
from marked_text import marked

import anaphora
from anaphora import formats
from anaphora.cli import main
from anaphora.document import Quotation

STORY = (
    '{1 Ada} met {2 Mr. Roe} and {3 Tim}. "{1 I} know {2 you}," said {1 she}. '
    '"{1 I} doubt it." "{3 I} do not." "{4 He} lies."'
)


def write_table(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


@pytest.fixture
def resolved():
    doc = marked(STORY)
    doc.id = "Story"
    ids = {chain.mentions[0].text: chain.id for chain in doc.chains}
    marks = [n for n, character in enumerate(doc.text) if character == '"']
    speakers = [ids["Ada"], ids["Ada"], ids["Tim"]]
    doc.quotations = [
        Quotation(start, end + 1, speaker, ids["Mr. Roe"], 0.8)
        for start, end, speaker in zip(marks[::2], marks[1::2], speakers, strict=False)
    ]
    for mention in doc.mentions:
        mention.confidence = 0.95 if mention.text == "you" else 0.5
    return doc


@pytest.fixture
def corpus(tmp_path, resolved):
    folder, text = tmp_path / "dev" / "Story", resolved.text
    folder.mkdir(parents=True)
    (folder / "novel_text.txt").write_text(text)
    write_table(
        folder / "character_info.csv",
        [
            ["Character ID", "Main Name", "Aliases", "Gender", "Category"],
            [0, "Ada Oke", {"Ada", "_narr"}, "F", "major"],
            [1, "Mr. Roe", ["Mr. Roe"], "M", "intermediate"],
            [2, "Tim", {"Tim"}, "X", "minor"],
        ],
    )

    def row(speech, speaker, addressee, **pronouns):
        start = text.index(speech)
        spans = [[start + speech.index(word), start + speech.index(word) + len(word)] for word in pronouns]
        people = [[name] for name in pronouns.values()]
        return [[[start, start + len(speech)]], speaker, [addressee], "Implicit", [spans], [people]]

    header = "quoteByteSpans speaker addressees quoteType mentionSpansList mentionEntitiesList"
    rows = [
        row("I know you,", "Ada Oke", "Mr. Roe", you="Mr. Roe"),
        row("I doubt it.", "Mr. Roe", "Ada Oke"),
        row("I do not.", "Tim", "Tim"),
        row("He lies.", "Ada Oke", "Tim", He="Mr. Roe"),
    ]
    write_table(folder / "quotation_info.csv", [header.split(), *rows])
    return folder.parent


def test_minor_characters_are_left_out_and_no_answer_is_wrong(corpus, resolved, tmp_path, capsys):
    formats.write(resolved, tmp_path / "saved.jsonl")
    command = ["evaluate", str(corpus), "--predictions", str(tmp_path / "saved.jsonl")]
    assert main([*command, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["pdnc"]["novels"]["Story"] == {
        "quotations": 3,
        "speakers": 1 / 3,
        "addressees": 1 / 2,
        "first_person": 1 / 2,
        "pronouns": 1 / 2,
        "sure_pronouns": 1,
        "sure_share": 1 / 2,
    }
    assert main(command) == 0
    assert "(1 novel)" in capsys.readouterr().out


def test_the_listed_characters_are_given_as_the_cast(corpus, resolved, monkeypatch):
    casts = []

    class Resolver:
        def pipe(self, docs, scheme):
            return iter(())

        def __call__(self, doc, scheme, cast):
            casts.append(cast)
            return resolved

    monkeypatch.setattr(anaphora, "load", lambda *args, **options: Resolver())
    assert main(["evaluate", str(corpus / "Story"), "--gold-cast"]) == 0
    assert casts == [
        [
            {"name": "Ada Oke", "aliases": ["Ada"], "gender": "feminine"},
            {"name": "Mr. Roe", "aliases": [], "gender": "masculine"},
            {"name": "Tim", "aliases": [], "gender": None},
        ]
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "needs its character_info.csv"),
        ("Name\nAda\n", "no column 'Main Name'"),
        ("Main Name,Aliases,Gender,Category\nAda,{'Ada,F,major\n", "broken list"),
    ],
)
def test_a_damaged_novel_is_named(corpus, capsys, content, message):
    path = corpus / "Story" / "character_info.csv"
    path.unlink()
    if content:
        path.write_text(content)
    assert main(["evaluate", str(corpus)]) != 0
    error = capsys.readouterr().err
    assert message in error
    assert "Story" in error
