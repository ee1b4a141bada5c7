"""How long a correction takes to show in the viewer, for a stored result such as a novel's.

anaphora resolve BOOK.txt -o book.json; python benchmarks/viewer.py book.json

A time runs from the key or click that ends a correction until the next frame is drawn, with *Rewritten* and
*Speakers* on. Needs the test-integrations extra and Chromium.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from playwright.sync_api import sync_playwright

from anaphora import formats
from anaphora.view import html

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# What is pressed and typed first, and the key that is timed.
EDITS = {
    "Move": (["m"], "", "Enter"),
    "Merge the largest entity": (["g"], "", "Enter"),
    "Split": (["x"], "", "Enter"),
    "Rename": (["e"], "Zed", "Enter"),
    "Remove": ([], "", "Delete"),
    "Set a speaker": (["q", "s"], "", "Enter"),
}
CHOOSE = """(share) => {
    const chains = page.doc.side.chains.map((chain) => chain.mentions);
    const [mentions] = chains.sort((a, b) => b.length - a.length);
    page.follow(mentions.slice(Math.floor(share * mentions.length)).find((mention) => mention.pronoun));
}"""
WATCH = """() => {
    window.shown = new Promise((resolve) => addEventListener("keydown", () => {
        const start = performance.now();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    }, { once: true, capture: true }));
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("result", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    doc = next(formats.read(args.result))
    walls, cpus = defaultdict(list), defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        path = Path(folder, "page.html")
        path.write_text(html.page(doc), "utf-8")
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        tab = browser.new_page(viewport={"width": 1280, "height": 800})
        tools = tab.context.new_cdp_session(tab)
        tools.send("Performance.enable")

        def cpu_milliseconds() -> float:
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

        def timed(name: str, key: str) -> None:
            tab.wait_for_timeout(200)
            tab.evaluate(WATCH)
            before = cpu_milliseconds()
            tab.keyboard.press(key)
            walls[name].append(tab.evaluate("shown"))
            cpus[name].append(cpu_milliseconds() - before)

        started = time.monotonic()
        tab.goto(path.as_uri())
        tab.wait_for_selector(".entity")
        print(f"{len(doc.words):,} words, {len(doc.mentions):,} mentions, {path.stat().st_size / 1e6:.1f} MB")
        print(f"Open after {time.monotonic() - started:.1f} s, {cpu_milliseconds() / 1000:.1f} CPU-seconds\n")
        tab.check("#rewritten")
        tab.check("#speakers")
        for turn in range(args.rounds):
            for name, (keys, typed, last) in EDITS.items():
                tab.evaluate(CHOOSE, (turn + 0.5) / args.rounds)
                for key in keys:
                    tab.keyboard.press(key)
                tab.keyboard.type(typed)
                timed(name, last)
                assert tab.is_enabled("#undo"), name
                tab.keyboard.down("Control")
                timed("Undo", "z")
                tab.keyboard.up("Control")
        browser.close()
    print("| Edit | Median ms | Most ms | Median CPU ms | Most CPU ms |\n| --- | ---: | ---: | ---: | ---: |")
    for name in walls:
        figures = (f"{of(times[name]):.0f}" for times in (walls, cpus) for of in (statistics.median, max))
        print(f"| {name} | {' | '.join(figures)} |")


if __name__ == "__main__":
    main()
