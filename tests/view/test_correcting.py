"""Correcting a result in a real Chromium, and what comes out of the page."""

import io
import json

import pytest
from marked_text import marked
from view.pages import marks, press, saved, upload

from anaphora import Document, formats, rewrite
from anaphora.cli import main
from anaphora.document import Candidate, Quotation
from anaphora.text import align
from anaphora.view import html

expect = pytest.importorskip("playwright.sync_api", reason="needs the test-integrations extra").expect


def linked(source):
    return align(marked(source))


def sisters():
    doc = linked(
        "{1 Ana} met {2 Bea}. {1@0.7 She} sold {3 {1@0.95 her} bicycle}, as {3@0.65 it} was old. "
        '"{1 I} won." {4 Miss Voll} smiled, and {4 she} left with the dog. {1 Ana} stayed.'
    )
    doc.chains[0].mentions[1].candidates = Candidate(0, 3, 0.7), Candidate(8, 11, 0.3)
    doc.quotations = [Quotation(doc.text.index('"'), doc.text.rindex('"') + 1, 1, confidence=0.85)]
    doc.id, doc.meta = "sisters", {"post": 2**62 + 1}
    return doc


def entities(doc):
    return sorted([(m.start, m.text) for m in chain.mentions] for chain in doc.chains)


def result(page):
    (doc,) = formats.read(io.StringIO(saved(page, "json")))
    return doc


def chains(page):
    return {chain.name: [m.text for m in chain.mentions] for chain in result(page).chains}


def choose(page, words):
    page.get_by_text(words, exact=True).and_(page.locator("mark")).first.click()


def answer(page, typed):
    page.keyboard.type(typed)
    page.keyboard.press("Enter")


def test_an_untouched_result_is_saved_whole(show):
    doc = sisters()
    page = show(html.page(doc))
    assert result(page) == doc
    assert saved(page, "rewritten") == rewrite(doc).text
    assert json.loads(saved(page, "corrections")) == {"format": 1}


def test_a_moved_pronoun_takes_those_that_hang_on_it_and_the_new_name(show):
    doc = linked("{1 Ana} met {2 Bea}. {1 She} sold {3 {1 her} bicycle}, as {3 it} was old. {1 Ana} stayed.")
    page = show(html.page(doc))
    page.check("#rewritten")
    before = "Ana met Bea. Ana sold Ana's bicycle, as Ana's bicycle was old. Ana stayed."
    assert page.text_content("#text") == before
    press(page, "ArrowRight", "n", "m")
    answer(page, "bea")
    after = "Ana met Bea. Bea sold Bea's bicycle, as it was old. Ana stayed."
    assert page.text_content("#text") == saved(page, "rewritten") == after
    assert json.loads(saved(page, "corrections")) == {
        "format": 1,
        "same": [
            [[8, 11, "Bea"], [13, 16, "She"]],
            [[8, 11, "Bea"], [22, 25, "her"]],
            [[0, 3, "Ana"], [50, 53, "Ana"]],
        ],
        "different": [[[0, 3, "Ana"], [13, 16, "She"]]],
    }
    press(page, "Control+z")
    assert page.text_content("#text") == before
    press(page, "Control+Shift+z")
    assert page.text_content("#text") == after


def test_a_name_that_leaves_is_no_longer_written(show):
    page = show(html.page(linked("{1 Ana} left. {1 She} ran.\n\n" + "And {1 she} ran on.\n\n" * 80)))
    page.check("#rewritten")
    press(page, "ArrowRight", "Delete")
    assert page.text_content("#text").count("Ana") == 1
    press(page, "ArrowRight", "e")
    answer(page, "Bea")
    assert page.text_content("#text").count("Bea") == 81


def test_every_correction_by_keyboard_and_then_opened_again(show):
    doc = sisters()
    page = show(html.page(doc))
    press(page, "/")
    answer(page, "voll")
    page.focus("#text")
    press(page, "g")
    answer(page, "bea")
    press(page, "e")
    answer(page, "=Bea <b>Voll</b>")
    press(page, "a")
    answer(page, "the dog")
    press(page, "Enter", "q", "s")
    answer(page, "bea")
    press(page, "ArrowLeft", "Delete")
    wanted = {
        "Ana": ["Ana", "She", "her", "Ana"],
        "=Bea <b>Voll</b>": ["Bea", "I", "Miss Voll", "she"],
        "her bicycle": ["her bicycle"],
        "the dog": ["the dog"],
    }
    corrected = result(page)
    assert chains(page) == wanted
    assert corrected.chain_of(corrected.mentions[1]).id == corrected.quotations[0].speaker
    assert "and =Bea <b>Voll</b> left" in rewrite(corrected).text == saved(page, "rewritten")
    table = io.StringIO()
    with pytest.warns(match="cannot hold|drop|leave"):
        formats.write([corrected], table, "csv")
    assert saved(page, "csv") == table.getvalue() and ",'=Bea" in table.getvalue()

    files = {kind: saved(page, kind) for kind in ("corrections", "json")}
    page.reload()
    assert chains(page) == wanted
    for kind, text in files.items():
        page.click("#save")
        page.click("#discard")
        assert result(page) == doc
        upload(page, "saved.json", text)
        expect(page.locator("#message")).to_contain_text("Opened")
        assert chains(page) == wanted, kind
        assert saved(page, "corrections") == files["corrections"]
    assert saved(show(html.page(corrected)), "corrections").count("the dog") == 2


def test_splitting_and_adding_by_touch(show):
    doc = linked("😀 {1 Ana} came. {1 She} sat. {1 Bea} came. {1 She} sang, and {1 Bea} fed the old dog.")
    page = show(html.page(doc), {"width": 360, "height": 640})
    page.locator("mark").nth(2).tap()
    page.tap("#split")
    page.tap("#answers button:has-text('A new entity')")
    page.check("#rewritten")
    page.evaluate("""() => {
        const end = document.querySelector(".row p").lastChild;
        getSelection().setBaseAndExtent(end, " fed t".length, end, " fed the old d".length);
    }""")
    page.tap("#add")
    page.tap("#answers button:has-text('A new entity')")
    assert chains(page) == {
        "Ana": ["Ana", "She"],
        "Bea": ["Bea", "She", "Bea"],
        "the old dog": ["the old dog"],
    }
    page.tap("#undo")
    assert "the old dog" not in chains(page)


def test_the_review_takes_the_costliest_doubt_first(show):
    page = show(html.page(sisters()))
    assert press(page, "r") == ["She:1"]
    assert page.text_content("#doubt") == "Doubt 1 of 3: affects 2\xa0mentions"
    assert press(page, "2") == ["it:2"]
    press(page, "y")
    assert page.text_content("#heading h2") == "Quotation"
    press(page, "r")
    assert marks(page, ".checked") == ["She:4✓", "it:2✓"]
    expect(page.locator("#reviewing")).to_be_hidden()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"same": [[[0, 3, "Eva"], [8, 11]]]}', "the text has changed"),
        ('{"same": [[[0, 3], [8, 11]]], "different": [[[8, 11], [0, 3]]]}', "both the same and different"),
        ('{"add": [[1, 3]]}', "whole words"),
        ('{"format": 2}', "format 2"),
        ('{"format": 1, "text": "Another.", "chains": []}', "another text"),
        ("Ana met Bea.", "not JSON"),
    ],
)
def test_a_file_that_does_not_fit_changes_nothing(show, text, cause):
    page = show(html.page(sisters()))
    upload(page, "fixes.json", text)
    expect(page.locator("#message.error")).to_contain_text(cause)
    expect(page.locator("#undo")).to_be_disabled()


def test_the_documents_of_a_page_are_corrected_apart(show):
    other = linked("{1 Cy} left. {1 He} ran.")
    other.id = "other"
    page = show(html.page([sisters(), other]))
    choose(page, "it")
    page.click("#remove")
    page.select_option("#documents", "1")
    expect(page.locator("#undo")).to_be_disabled()
    first, second = formats.read(io.StringIO(saved(page, "jsonl")))
    assert len(first.mentions) == len(sisters().mentions) - 1 and second == other
    assert json.loads(saved(page, "all-corrections"))["document"] == "sisters"


def test_copying(show):
    page = show(html.page(sisters()))
    page.click("#save")
    page.click("#copy-rewritten")
    expect(page.locator("#saved")).to_contain_text("Copied")
    press(page, "Escape", "/", "Control+v")
    expect(page.locator("#filter")).to_have_value(rewrite(sisters()).text)


def test_the_resolver_and_the_commands_take_what_is_saved(show, resolver, tmp_path, capsys):
    text = (
        'Marta Oke met Ruth Lind at the station. She was carrying her violin. "I am late," Marta said. '
        "Daniel waited outside with the conductor. He was cold. The train left."
    )
    page = show(html.page(resolver(Document(text, "station")), singletons=True))
    for words, key, typed in ("She", "m", "marta"), ("the conductor", "g", "daniel"), ("He", "e", "Dan Roy"):
        choose(page, words)
        press(page, key)
        answer(page, typed)
    press(page, "q", "s")
    answer(page, "ruth")
    choose(page, "The train")
    press(page, "Delete", "a")
    answer(page, "late")
    press(page, "Enter")
    seen = result(page)
    again = resolver(text, corrections=json.loads(saved(page, "corrections")))
    assert entities(again) == entities(seen)
    assert {chain.name for chain in again.chains} == {chain.name for chain in seen.chains}
    assert next(c.name for c in again.chains if c.id == again.quotations[0].speaker) == "Ruth Lind"

    path = tmp_path / "station.json"
    path.write_text(saved(page, "json"), "utf-8")
    assert main(["rewrite", str(path)]) == 0
    assert "Marta Oke was carrying Marta" in capsys.readouterr().out
    assert main(["score", str(path), str(path)]) == 0
    assert main(["train", str(path), "--check"]) == 0
    assert main(["view", str(path), "-o", str(tmp_path / "again.html")]) == 0
    assert entities(result(show((tmp_path / "again.html").read_text("utf-8")))) == entities(seen)


def test_a_speakers_label_is_not_removed(show):
    page = show(html.page(linked("{1 Ana}: Hi.\n{2 Ben}: Hello.\n{1 Ana}: Bye.\n{2 Ben}: Bye.")))
    assert press(page, "ArrowRight", "Delete") == ["Ana:1"]
    expect(page.locator("#message")).to_contain_text("speaker's label")
