"""A real Chromium, which `CHROMIUM` names if it is not on the path."""

import os
import shutil

import pytest

_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
]
_DESK = {"width": 1100, "height": 700}


@pytest.fixture(scope="module")
def tab():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the test-integrations extra")
    playwright.expect.set_options(timeout=30_000)  # For a busy machine.
    names = os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("needs Chromium on the path, or named by CHROMIUM")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=_OFFLINE)
        yield browser.new_page(has_touch=True)
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Opens a page from a file. A script error, a blocked resource or a request fails the test."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(str(error)),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: (
            request.url.startswith((tmp_path.as_uri(), "blob:")) or faults.append(request.url)
        ),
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
    tab.evaluate("try { localStorage.clear() } catch {}")
    assert not faults
