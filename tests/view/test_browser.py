"""Reading the page, in a real Chromium."""

from random import Random

import pytest
from marked_text import marked
from view.pages import marks, press, story

from anaphora import Chain, Document, Mention, formats
from anaphora.document import Link
from anaphora.view import html

expect = pytest.importorskip("playwright.sync_api", reason="needs the test-integrations extra").expect


def test_choosing_a_mention_lights_its_chain_and_describes_it(show):
    page = show(html.page(story()))
    assert marks(page) == ["Ana:1", "her bicycle:2", "her:1", "She:1", "it:2", "They:?"]
    page.click("mark mark")
    assert marks(page, ".lit") == ["Ana:1", "her:1", "She:1"]
    for fact in (
        "mention 2 of 3",
        "Confidence90%",
        "BenUse15%",
        "split its choice",
        "a pilot",
        "Ana Voll Q1, 75%",
    ):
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

    assert press(page, "ArrowRight") == ["Ana:1"]
    assert press(page, "n", "n") == ["She:1"]
    assert press(page, "ArrowRight") == ["it:2"]
    assert press(page, "p", "ArrowLeft") == ["Ana:1"]
    assert press(page, "Escape") == []
    assert press(page, "Tab", "Tab", "ArrowDown", "Enter", "Enter") == ["her:1"]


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
    page = show(f'<meta charset="utf-8">{html.notebook(story()) * 2}')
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


def test_stepping_through_mistakes_goes_on_from_either_column(show):
    gold = marked("{1 Ana} met {2 Ben}. {1 She} paid {2 him}, {2 he} took {3 the bus}, and {1 she} ran.")
    predicted = marked("{1 Ana} met {2 Ben}. {1 She} paid {2 him}, {1 he} took the bus, and she ran.")
    page = show(html.comparison(gold, predicted))
    assert page.text_content("#mistakes") == "3\xa0mistakes"
    assert press(page, "m", "o", "m") == ["the bus:3−"]
    assert press(page, "o", "m") == ["she:1−"]
    page.click("#last-mistake")
    assert (marks(page, ".chosen"), page.text_content("#mistakes")) == (["the bus:3−"], "2 of 3")


def test_english_after_a_hebrew_name_reads_in_order(show):
    page = show(html.page(marked("{1 דוד} לוי, 42, said that {1 he} won.\n\nהוא אמר לנו OK והלך.")))
    assert page.locator(".row p").evaluate_all("all => all.map(p => p.dir)") == ["ltr", "rtl"]
    lefts = page.evaluate("""() => {
        const [name, he] = document.querySelectorAll("mark");
        const after = [...name.parentNode.childNodes].find((node) => node.data?.includes("42"));
        const age = new Range();
        age.setStart(after, after.data.indexOf("42"));
        age.setEnd(after, after.data.indexOf("42") + 2);
        return [name, age, he].map((each) => each.getBoundingClientRect().left);
    }""")
    assert lefts == sorted(lefts)


def test_search_puts_the_character_first_and_enter_goes_there(show):
    doc = marked(
        "{1 Mr. Darcy's letter} came; {1 it} was long, {1 it} was cold. {2 Jane} and {2 Darcy} and {2 she} "
        "and {2 Jane} sat. {3 Mrs. Darcy} and {3 her} son, {4 Mr. Darcy}, left in {4 his} coach."
    )
    doc.chains[1].aliases = ["Jane", "Darcy"]
    page = show(html.page(doc))
    page.fill("#filter", "mr darcy")
    assert page.locator(".entity .name").all_text_contents() == [
        "Mr. Darcy",
        "Mrs. Darcy",
        "Mr. Darcy's letter",
    ]
    assert press(page, "Enter") == ["Mr. Darcy:4"]
    page.fill("#filter", "DARCY")
    assert page.locator(".entity .name").all_text_contents()[2:] == ["Jane", "Mr. Darcy's letter"]


def test_all_of_a_long_rewritten_text_can_be_selected(show):
    page = show(html.page(marked("{1 Ana} waved, and {1 she} left.\n\n" * 200)))
    page.check("#rewritten")
    copied = page.evaluate("getSelection().selectAllChildren(text), getSelection().toString()")
    assert (copied.count("and Ana left"), copied.count("she")) == (200, 0)


def test_a_web_page_is_shown_without_its_tags(show):
    doc = formats.parse("<head><style>p{}</style></head><h1>R&amp;D</h1><p>Ana <b>left</b>.</p>", "html")
    page = show(html.page(doc))
    assert page.locator(".row p").all_text_contents() == ["R&D", "Ana left."]
    assert page.text_content(".heading") == "R&D"
