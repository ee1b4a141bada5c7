"""`anaphora view`."""

import sys

import pytest
from marked_text import marked

from anaphora import formats
from anaphora.cli import main
from anaphora.view import html


@pytest.fixture
def stored(tmp_path):
    doc = marked("{1 Ana} \x1b[2J\x9b2J lost {1 her} key.")
    doc.id = "key\x1b]0;title\x07"
    formats.write([doc], tmp_path / "key.json")
    return tmp_path / "key.json"


def test_a_stored_result_is_drawn_as_it_is(stored, capsys):
    assert main(["view", str(stored)]) == 0
    page = capsys.readouterr().out
    assert page == html.page(formats.read(stored))
    assert not {"\x1b", "\x9b", "\x07"} & set(page)


def test_a_terminal_gets_brackets_and_no_escape_codes(stored, capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", "1")
    assert main(["view", str(stored)]) == 0
    out, err = capsys.readouterr()
    assert "[Ana]₁ \\x1b[2J\\x9b2J lost [her]₁" in out and "-o page.html" in err
    assert not {"\x1b", "\x9b", "\x07"} & set(out)


@pytest.mark.filterwarnings("always")
def test_a_plain_text_is_not_resolved(tmp_path, capsys):
    (tmp_path / "story.txt").write_text("Ana lost her key.")
    assert main(["view", str(tmp_path / "story.txt"), "-o", str(tmp_path / "story.html")]) == 0
    assert "has no chains" in capsys.readouterr().err
