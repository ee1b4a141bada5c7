"""The page as a file. What it draws is tested in a browser, in test_browser.py."""

import json
import re
from html import unescape

import pytest
from hypothesis import given, strategies as st
from marked_text import marked

from anaphora import Document, InputError
from anaphora.text import segment
from anaphora.view import html
from anaphora.view._rows import rows


def data_of(page):
    return [json.loads(found) for found in re.findall(r'data-document="[^"]*">(.*?)</script>', page)]


def verdicts(page):
    """For gold and for predicted, each mention's text, number and verdict."""
    (data,) = data_of(page)
    sides = []
    for side in data["sides"]:
        found = [(m["text"], side["numbers"][str(c["id"])]) for c in side["chains"] for m in c["mentions"]]
        sides.append(
            [(*each, note and note["verdict"]) for each, note in zip(found, side["verdicts"], strict=True)]
        )
    return sides


@given(st.text("ab .\n\r\t“", max_size=80), st.integers(1, 30))
def test_rows_hold_all_the_text_in_order(text, longest):
    parts = [text[row.start : row.end] for row in rows(segment(text), longest)]
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(0 < len(part) <= longest for part in parts)


def test_only_full_lines_flow():
    text = "A line that ran to the margin of the page and\nwent on below.\n\nEggs\nMilk"
    assert [row.wrapped for row in rows(Document(text), 100)] == [True, False]


def test_speakers_are_shown_only_where_the_text_lacks_them():
    given = Document.from_words([["Hi"], ["Well"], ["Bye"]], speakers=["Ana", "Ana", "Ben"])
    assert [row.speaker for row in rows(given, 100)] == ["Ana", "Ben"]
    labelled = segment("Ana: Hi.\nBen: Hello.\nAna: Bye.\nBen: Bye.")
    assert [row.speaker for row in rows(labelled, 100)] == [None] * 4


def test_a_lone_surrogate_keeps_its_place_and_the_page_is_utf8():
    page = html.page(Document("a\ud800b", "\udc00"))
    assert data_of(page.encode().decode())[0]["text"] == "a\ufffdb"


@pytest.mark.parametrize("given", ["Marta sold it.", ["Marta sold it."], None])
def test_a_text_is_not_a_document(given):
    with pytest.raises(InputError, match="give documents"):
        html.page(given)


def test_chains_that_agree_share_a_number_whatever_their_ids():
    gold = marked("{1 Ana} met {2 Ben}. {1 She} paid {2 him}, and {2 he} took {3 the bus} home.")
    predicted = marked("{5 Ana} met {4 Ben}. {5 She} paid {4 him}, and {5 he} took the bus {6 home}.")
    ours, theirs = verdicts(html.comparison(gold, predicted))
    assert ours[2:] == [
        ("Ben", 2, "right"),
        ("him", 2, "right"),
        ("he", 2, "misplaced"),
        ("the bus", 3, "missing"),
    ]
    assert theirs[2:5] == [("Ana", 1, "right"), ("She", 1, "right"), ("he", 1, "misplaced")]
    assert theirs[-1] == ("home", 4, "extra")
    ours, theirs = verdicts(html.comparison(gold, predicted, singletons=False))
    assert ours[-1][2] is theirs[-1][2] is None


def test_predictions_with_other_spacing_are_shown_in_the_gold_text():
    from anaphora.text import align

    gold = align(marked("Well, {1 Ana}, {1 you} won."))
    predicted = align(marked("Well , {1 Ana} , {1 you} won ."))
    ours, theirs = verdicts(html.comparison(gold, predicted))
    assert ours == theirs == [("Ana", 1, "right"), ("you", 1, "right")]


def test_an_untrusted_notebook_still_shows_the_chains():
    cell = marked("{1 Ana} <b> {1 her}")._repr_html_()
    assert "[Ana]₁ <b> [her]₁" in unescape(cell.partition("</iframe>")[2])
    assert "<b>" not in cell


def test_an_id_may_be_a_number():
    assert "<title>0 · anaphora" in html.page(Document("Ana left.", 0))
