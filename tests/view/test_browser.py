"""The page in a real Chromium, which `CHROMIUM` names if it is not on the path."""

import json
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random

import pytest
from marked_text import marked

from anaphora import Chain, Document, Mention
from anaphora.document import Candidate, Link
from anaphora.view import html

playwright = pytest.importorskip("playwright.sync_api", reason="needs the test-integrations extra")
expect = playwright.expect
expect.set_options(timeout=60_000)  # For a busy machine.

_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
]
_DESK = {"width": 1100, "height": 700}


@pytest.fixture(scope="module")
def tab():
    names = os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("needs Chromium on the path, or named by CHROMIUM")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=_OFFLINE)
        yield browser.new_page()
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Opens a page from a file. A script error, a blocked resource or a request fails the test."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(str(error)),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.url.startswith(tmp_path.as_uri()) or faults.append(request.url),
    }

    def show(page, size=_DESK, scheme="light"):
        path = tmp_path / "page.html"
        path.write_text(page, "utf-8")
        tab.set_viewport_size(size)
        tab.emulate_media(color_scheme=scheme)
        tab.goto(path.as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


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


def test_choosing_a_mention_lights_its_chain_and_describes_it(show):
    page = show(html.page(story()))
    assert marks(page) == ["Ana:1", "her bicycle:2", "her:1", "She:1", "it:2", "They:?"]
    page.click("mark mark")
    assert marks(page, ".lit") == ["Ana:1", "her:1", "She:1"]
    for fact in "mention 2 of 3", "Confidence90%", "Ben15%", "a pilot", "Ana Voll Q1, 75%":
        assert fact in page.text_content("#details")
    assert page.get_attribute("#details a", "href") == "https://kb.example/Q1"
    page.click("mark mark")
    assert marks(page, ".chosen") == ["her bicycle:2"]
    page.click("mark mark")
    page.click("#details button:has-text('Ben')")
    assert marks(page, ".chosen") == ["Ben:3"]


def test_the_switches_and_the_list(show):
    page = show(html.page(story()))
    assert page.locator(".entity .name").all_text_contents() == ["her bicycle", "Ana", "They"]
    page.check("#singletons")
    page.uncheck("#unresolved")
    assert marks(page, ".singleton") == ["Ben:3"]
    page.check("#rewritten")
    assert page.text_content("#text").startswith("Ana sold Ana's bicycle to Ben. Ana misses Ana's bicycle.")
    page.uncheck("#rewritten")
    assert page.text_content("#text") == story().text
    page.fill("#filter", "pilot")
    assert page.locator(".entity .name").all_text_contents() == ["Ana"]


def test_the_keyboard_alone(show):
    page = show(html.page(story()))

    def after(*keys):
        for key in keys:
            page.keyboard.press(key)
        return marks(page, ".chosen")

    assert after("ArrowRight") == ["Ana:1"]
    assert after("n", "n") == ["She:1"]
    assert after("ArrowRight") == ["it:2"]
    assert after("p", "ArrowLeft") == ["Ana:1"]
    assert after("Escape") == []
    assert after("Tab", "Tab", "ArrowDown", "Enter", "Enter") == ["her:1"]


def test_markup_in_any_field_stays_text(show):
    odd = '</script><!-- <img src="x.png"> $title & "'
    doc = Document(f"{odd} and it", odd)
    mentions = [Mention(0, len(odd), odd), Mention(len(odd) + 5, len(odd) + 7, "it")]
    doc.chains = [Chain(0, mentions, odd, odd, descriptions=[odd], link=Link(odd, odd, "javascript:void 0"))]
    page = show(html.page(doc))
    page.keyboard.press("ArrowRight")
    assert page.text_content("#text") == doc.text
    assert page.title().startswith(odd)
    assert page.text_content("#details").count(odd) == 6
    assert page.locator("img, a").count() == 0


def test_any_spans_are_drawn_over_exactly_their_text(show):
    """Crossing, nested and empty spans, across paragraphs, among characters that JavaScript counts twice."""
    random = Random(0)
    docs = []
    for _ in range(30):
        text = "x" + "".join(random.choices(["a", "b ", "😀", "א", "\n\n"], [5, 5, 2, 1, 1], k=25))
        spans = [sorted(random.choices(range(len(text) + 1), k=2)) for _ in range(6)]
        chains = [Chain(n, [Mention(a, b, text[a:b])]) for n, (a, b) in enumerate(spans)]
        docs.append(Document(text, chains=chains))
    page = show(html.page(docs, singletons=True))
    drawn = page.evaluate("""() => [...document.querySelector("select").options].map((option) => {
        option.selected = true;
        option.parentNode.dispatchEvent(new Event("change"));
        dispatchEvent(new Event("beforeprint"));
        const texts = {};
        for (const mark of document.querySelectorAll("mark")) {
            const hue = mark.style.getPropertyValue("--hue");
            texts[hue] = (texts[hue] ?? "") + mark.textContent;
        }
        return [document.querySelector("#text").textContent, ...Object.values(texts)];
    })""")

    def bare(texts):
        return sorted(filter(None, ("".join(text.split()) for text in texts)))

    for doc, texts in zip(docs, drawn, strict=True):
        assert bare(texts) == bare([doc.text, *(mention.text for mention in doc.mentions)])


def test_a_long_text_is_drawn_only_where_it_is_read(show):
    doc = marked("{1 Ana} waved, and {1 she} left.\n\n" * 600 + "The end came for {2 Ben} and {2 his} dog.")
    page = show(html.page(doc))
    page.click(".entity:has-text('Ben')", position={"x": 60, "y": 10})
    expect(page.locator(".chosen")).to_be_in_viewport()
    assert page.locator("mark").count() < 400
    assert page.text_content("#text").count("waved") == 600
    page.check("#rewritten")
    expect(page.locator(".row").last).to_contain_text("Ben's dog")


def test_a_phone_in_the_dark(show):
    doc = story()
    doc.id, doc.text = "long" * 30, doc.text + " " + "unbroken" * 30
    page = show(html.page(doc), {"width": 340, "height": 600}, "dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(23, 24, 27)"
    page.click("#drawer")
    page.click(".entity:has-text('Ana') .name")
    expect(page.locator(".chosen")).to_be_in_viewport()
    expect(page.locator("#details h2")).to_be_in_viewport()
    assert page.evaluate("[document.documentElement, text].every(e => e.scrollWidth <= e.clientWidth)")


def test_gold_beside_predicted(show):
    gold = marked("{1 Ana} met {2 Ben}. {1 She} paid {2 him}, and {2 he} took {3 the bus}.")
    predicted = marked("{1 Ana} met {2 Ben}. {1 She} paid {2 him}, and {1 he} took the bus.")
    page = show(html.comparison(gold, predicted))
    assert marks(page, ".wrong") == ["he:2≠", "the bus:3−", "he:1≠"]
    assert "1 missing (−) · 0 extra (+) · 1 misplaced (≠)" in page.text_content("#summary")
    page.keyboard.press("m")
    assert "gold has it in 2Ben" in page.text_content("#details")
    page.keyboard.press("o")
    assert marks(page, ".chosen") == ["he:2≠"]
    assert marks(page, ".lit") == ["Ben:2", "him:2", "he:2≠", "Ben:2", "him:2"]


def test_two_cells_of_a_notebook_work_apart(show):
    page = show(f'<meta charset="utf-8">{story()._repr_html_() * 2}')
    first, second = (page.frame_locator("iframe").nth(n) for n in range(2))
    first.locator("mark").first.click()
    assert (first.locator(".lit").count(), second.locator(".lit").count()) == (3, 0)
    expect(page.locator("pre").first).to_be_hidden()


def test_nothing_to_show(show):
    expect(show(html.page([])).locator("#nothing")).to_be_visible()
    page = show(html.page(Document(" ")))
    page.keyboard.press("ArrowRight")
    page.check("#singletons")
    assert page.text_content("#text") == "The text is empty."


class _Service(BaseHTTPRequestHandler):
    """Takes marked text in place of a model's work."""

    def do_GET(self):
        self._answer(200, html.front_page())

    def do_POST(self):
        text = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"]
        if self.path == "/under/a/proxy/view" and "{" in text:
            self._answer(200, html.page(marked(text)))
        else:
            self._answer(413, json.dumps({"error": "the text is <too> long"}))

    def _answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def test_the_front_page_shows_a_pasted_text_or_the_error(tab):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Service) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            tab.set_viewport_size(_DESK)
            tab.goto(f"http://127.0.0.1:{server.server_port}/under/a/proxy/")
            tab.fill("#input", "{1 Zoë} lost {1 her} key.")
            tab.keyboard.press("Control+Enter")
            expect(tab.locator("mark")).to_have_text(["Zoë", "her"])
            tab.click("#example")
            expect(tab.locator("#status")).to_have_text("the text is <too> long")
        finally:
            server.shutdown()
