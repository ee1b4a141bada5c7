"""What the tests in a browser share."""

from pathlib import Path

from marked_text import marked

from anaphora.document import Candidate, Link


def story():
    doc = marked("{1 Ana} sold {2 {1@0.9 her} bicycle} to {3 Ben}. {1 She} misses {2 it}. {4 They} know.")
    ana, bicycle, _, they = doc.chains
    ana.salience, bicycle.salience = 0.3, 0.8
    ana.link = Link("Q1", "Ana Voll", "https://kb.example/Q1", 0.75)
    ana.descriptions = ["a pilot"]
    ana.mentions[1].candidates = Candidate(0, 3, 0.8), Candidate(24, 27, 0.15)
    they.mentions[0].form, they.mentions[0].person = "pronoun", 3
    return doc


def marks(page, selector="mark"):
    return page.locator(selector).evaluate_all("all => all.map(m => m.textContent + ':' + m.dataset.label)")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return marks(page, "mark.chosen")


def saved(page, kind):
    """The bytes of a download, as text."""
    page.click("#save")
    with page.expect_download() as download:
        page.click(f"#download-{kind}")
    page.keyboard.press("Escape")
    return Path(download.value.path()).read_bytes().decode()


def upload(page, name, text):
    page.set_input_files("#chooser", {"name": name, "mimeType": "text/plain", "buffer": text.encode()})
