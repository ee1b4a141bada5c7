"""`anaphora characters`, with the real model."""

import csv
import shutil

import pytest

from anaphora.cli import main

BOOK = """Chapter 1

Marta Voll opened her shop. “Good morning, Daniel,” said Marta. “Good morning, Marta,” said Daniel.

Chapter 2

Daniel rode his bicycle to the coast. He was happy.
"""


@pytest.fixture
def book(tmp_path, monkeypatch, resolver):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "book.txt").write_text(BOOK, "utf-8")
    return tmp_path


def table(path, *columns):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [tuple(row[column] for column in columns) for row in csv.DictReader(file)]


def run(*arguments):
    return main(["characters", *arguments, "--threads", "1"])


def test_a_text_and_its_stored_result_give_the_same_files(book):
    assert run("book.txt", "-o", "one") == 0
    assert table(book / "one/quotations.csv", "speaker", "addressee", "chapter") == [
        ("Marta Voll", "Daniel", "1"),
        ("Daniel", "Marta Voll", "1"),
    ]
    assert ("Daniel", "does", "ride") in table(book / "one/attributes.csv", "name", "relation", "lemma")
    assert main(["resolve", "book.txt", "-o", "book.json", "--threads", "1"]) == 0
    assert run("book.json", "-o", "two") == 0
    for path in (book / "one").iterdir():
        assert path.read_bytes() == (book / "two" / path.name).read_bytes()


def test_the_edited_list_is_a_cast_and_is_never_overwritten(book, capsys):
    assert run("book.txt", "-o", "out") == 0
    listed = book / "out/characters.csv"
    listed.write_text(listed.read_text("utf-8").replace(",Daniel,,", ",Daniel Reyes,Daniel,"), "utf-8")
    assert run("book.txt", "--cast", str(listed), "-o", "out") == 1
    assert "would replace an input" in capsys.readouterr().err
    assert run("book.txt", "--cast", shutil.move(listed, "cast.csv"), "-o", "out") == 0
    assert set(table(listed, "name")) == {("Daniel Reyes",), ("Marta Voll",)}


def test_several_books_get_a_folder_each_and_a_failure_leaves_nothing(book):
    (book / "books.csv").write_text("id,text\n../up,Ada lost her key.\nCON,Ben lost his.\n")
    assert run("books.csv", "-o", "out") == 0
    assert sorted(path.parent.name for path in book.rglob("index.html")) == ["1-up", "2-CON"]
    assert run("missing.txt", "-o", "none") == 1
    assert sorted(path.name for path in book.iterdir()) == ["book.txt", "books.csv", "out"]
