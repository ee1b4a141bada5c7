"""Draw docs/viewer.png with the default model. Needs the test-integrations extra and Chromium."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import anaphora
from anaphora.view import html

TEXT = """\
The Morven Star will carry passengers again in April. Caledonian Coastal bought the ferry in 2019, and has \
spent £4 million on its hull and engines.

Isobel Tennant, the company's chief executive, told reporters that she had nearly abandoned the project. \
"I expected to scrap the ship," she said. Her engineers asked for more time, and they got it.

Daniel Reyes began his career on the ferry as an apprentice. He will steer it out of Greenock on the first \
crossing, and Tennant has promised him a brass band.

The islanders are less sentimental. They only want a boat that can carry their cars.
"""
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

doc = anaphora.load(threads=1)(anaphora.Document(TEXT, "ferry"))
with sync_playwright() as driver:
    browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
    page = browser.new_page(viewport={"width": 920, "height": 600})
    page.set_content(html.page(doc))
    page.get_by_text("she", exact=True).first.click()
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur()")
    page.screenshot(path=Path(__file__).parents[1] / "docs/viewer.png")
    browser.close()
