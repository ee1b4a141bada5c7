"""The service's front page in a real Chromium, with the real routes behind it and no model."""

import json
import socket
import threading

import pytest
from marked_text import marked
from view.pages import marks, press, saved, upload

from anaphora import Document
from anaphora.text import align

expect = pytest.importorskip("playwright.sync_api", reason="needs the test-integrations extra").expect
uvicorn = pytest.importorskip("uvicorn", reason="needs the serve extra")
from anaphora.integrations.server import create_app

_KEY = "clé"


class Marks:
    """Links every *Ana* and *she*. It can be held half way through a text."""

    schemes = ("default",)

    def __init__(self):
        self.may_end, self.corrections = threading.Event(), None

    def __call__(self, doc, scheme=None, *, progress=None, corrections=None, **_):
        self.corrections = corrections
        while not self.may_end.wait(0.05):
            progress(1, 2)
        chains = marked(doc.text.replace("Ana", "{1 Ana}").replace("she", "{1 she}")).chains
        return align(Document(doc.text, doc.id, chains))


@pytest.fixture(scope="module")
def service():
    model = Marks()
    app = create_app(model, api_key=_KEY, workers=1, max_body=100_000)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="on"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield model, f"http://127.0.0.1:{listener.getsockname()[1]}/"
        model.may_end.set()
        server.should_exit = True
        thread.join()


@pytest.fixture
def model(service):
    service[0].may_end.set()
    return service[0]


@pytest.fixture
def page(tab, service, model):
    page = tab.context.browser.new_page(viewport={"width": 1100, "height": 700})
    faults = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on(
        "request", lambda request: request.url.startswith((service[1], "blob:")) or faults.append(request.url)
    )
    page.goto(service[1])
    page.fill("#key", _KEY)
    yield page
    page.close()
    assert not faults


def resolve(page, text):
    page.fill("#input", text)
    page.keyboard.press("Control+Enter")


def test_the_page_asks_for_the_key(page):
    expect(page.get_by_text("This service needs an API key")).to_be_visible()
    page.fill("#key", "wrong")
    resolve(page, "Ana won, as she said.")
    expect(page.locator("#status")).to_have_text("The service did not accept that API key.")


def test_a_text_outlives_the_example_and_a_reload(page):
    page.fill("#input", "My own words.")
    page.click("#example")
    expect(page.locator("#text")).to_contain_text("Marta")
    page.reload()
    page.click("#restore")
    expect(page.locator("#input")).to_have_value("My own words.")


def test_a_slow_text_shows_progress_and_can_be_cancelled_or_typed_over(page, model):
    resolve(page, "Ana won, as she said.")
    expect(page.locator("mark")).to_have_count(2)
    model.may_end.clear()
    resolve(page, "Ana lost.")
    expect(page.locator("#status")).to_contain_text("1 of 2")
    expect(page.locator("#outdated")).to_be_visible()
    page.click("#cancel")
    expect(page.locator("#status")).to_have_text("Cancelled.")
    expect(page.locator("#outdated")).to_be_visible()

    resolve(page, "Ana ran")
    page.keyboard.type(" and")
    model.may_end.set()
    expect(page.locator("#text")).to_have_text("Ana ran")
    page.keyboard.type(" ran")
    expect(page.locator("#input")).to_have_value("Ana ran and ran")


def test_corrections_outlive_a_reload_and_resolving_again(page, model):
    upload(page, "notes.md", "# Ana\n\nAna won, as **she** said.")
    page.locator("mark").last.click()
    press(page, "y")
    page.reload()
    expect(page.locator("mark.checked")).to_have_text("she")
    page.click("#again")
    page.fill("#key", _KEY)
    page.click("#again")
    expect(page.locator("#status")).to_contain_text("Resolved again")
    assert model.corrections == {"format": 1, "same": [[[2, 5, "Ana"], [21, 24, "she"]]]}
    assert marks(page, ".checked") == ["she:1✓"]
    assert json.loads(saved(page, "corrections")) == model.corrections


def test_a_dropped_file_is_read_or_refused_by_name(page):
    drop = """([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(drop, ["two.csv", "id,text\na,Ana ran.\nb,Ana sat."])
    expect(page.locator("#documents option")).to_have_text(["a", "b"])
    page.evaluate(drop, ["huge.txt", "a " * 100_000])
    expect(page.locator("#status")).to_contain_text("huge.txt has 0.2 MB")


def test_on_a_phone_the_result_takes_the_place_of_the_form(page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.click("#example")
    expect(page.locator("#input")).to_be_hidden()
    assert page.locator("#text").bounding_box()["height"] > 400
    page.click("#unfold")
    expect(page.locator("#input")).to_be_focused()
