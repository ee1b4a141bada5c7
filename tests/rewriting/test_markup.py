"""Files with markup come back with only their edits changed."""

import html
import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt
from marked_text import marked

from anaphora import chunk, rewrite
from anaphora.document import Sentence, Word
from anaphora.formats import parse


def read(source, form):
    doc = marked(source)
    return replace(parse(doc.text, form), chains=doc.chains)


@pytest.mark.parametrize(
    ("form", "source", "expected"),
    [
        ("markdown", "---\nnote: {1 it} stays\n---\n{1 The pump} hums.\n\n    Oil {1 it}.\n", "="),
        ("markdown", "{1 The pump} hums.\n\n## Oiling {1 it}\n\n```\n{1 it}\n```\n`{1 it}`", "="),
        ("markdown", "{1 The pump} hums. See [{1 its} manual].\n\n[its manual]: https://x.org/it\n", "="),
        (
            "markdown",
            "{1 The **big** pump} hums. See [{1 its} manual](x/it 'it').",
            "The **big** pump hums. See [the big pump's manual](x/it 'it').",
        ),
        ("markdown", "Call `{1 a_b`} now. {1 It} waits.", "Call `a_b` now. `a_b` waits."),
        (
            "html",
            '<p>{1 AT&amp;T} grew.</p><script>{1 it}()</script><p title="{1 it}">{1 It} hires.</p>',
            '<p>AT&amp;T grew.</p><script>it()</script><p title="it">AT&amp;T hires.</p>',
        ),
        (
            "html",
            "<p>{1 Ana} left. {1 She}&rsquo;s ill.</p>",
            "<p>Ana left. Ana is ill.</p>",
        ),
        ("html", "<p>{1 Ana} left. {1 S<b>he}</b> is ill.</p>", "="),
        (
            "srt",
            "1\r\n00:00:01,000 --> 00:00:02,000\r\nTake {1 the\r\n\r\n"
            "2\r\n00:00:02,000 --> 00:00:03,000\r\ncup} and fill <i>{1 it}</i>.\r\n",
            "1\r\n00:00:01,000 --> 00:00:02,000\r\nTake the\r\n\r\n"
            "2\r\n00:00:02,000 --> 00:00:03,000\r\ncup and fill <i>the cup</i>.\r\n",
        ),
    ],
)
def test_only_prose_is_edited(form, source, expected):
    doc = read(source, form)
    assert rewrite(doc).text == (doc.text if expected == "=" else expected)


@pytest.mark.parametrize(
    "name", ["<b>A</b> & B", "*A*_B_", "[A](b)", "1. FC Bonn", "# A", "- A", "A|B", "A\\", "&amp;"]
)
@pytest.mark.parametrize("annotate", [False, True])
def test_a_name_stays_text(name, annotate):
    shown = html.escape(f"She [{name}](sadly) left." if annotate else f"{name}(sadly) left.", quote=False)
    options = {"names": {1: name}, "annotate": annotate}
    written = rewrite(read("{1 Ana} sat.\n\n{1 She}(sadly) left.", "markdown"), **options).text
    assert MarkdownIt().render(written) == f"<p>Ana sat.</p>\n<p>{shown}</p>\n"
    written = rewrite(read("<p>{1 Ana} sat.<p>{1 She}(sadly) left.", "html"), **options).text
    assert written == f"<p>Ana sat.<p>{shown}"


def test_a_passage_has_no_tags_and_keeps_its_offsets():
    page = "<title>Pumps</title><h1>Care</h1><p>{1 AT&amp;T} <b>grew</b>.</p>"
    page += "<script>x()</script><p>{1 It} hires.</p>"
    doc = read(page, "html")
    first, second = chunk(doc, 20, keywords=False)[-2:]
    assert (first.text, second.contextualized) == ("Care\n\nAT&T grew.", "Pumps > Care\n\nAT&T hires.")
    assert [edit.kind for edit in second.edits] == ["pronoun"]
    assert first.to_original(first.text.index("grew")) == doc.text.index("grew")


def test_captions_give_their_speaker_and_time():
    cues = "WEBVTT\n\n01:05.000 --> 01:07.000\n<v Ilsa>We sailed at\n\n"
    cues += "01:07.000 --> 01:09.000\n<v Ilsa>dawn. It rained.\n"
    first, passage = chunk(parse(cues, "vtt"), 30, keywords=False)
    assert first.text == "Ilsa: We sailed at dawn."
    assert (passage.speaker, passage.time, passage.contextualized) == (
        "Ilsa",
        67,
        "Ilsa at 0:01:07\n\nIt rained.",
    )


def test_a_result_with_markup_among_its_words():
    """The first release stored no blocks, and read marks as words."""
    doc = marked("{1 The **big** pump} hums. Oil {1 it}, not `{1 it}`.")
    words = [Word(*match.span(), match[0]) for match in re.finditer(r"\w+|\*\*|\S", doc.text)]
    old = replace(doc, words=words, sentences=[Sentence(0, 7), Sentence(7, len(words))])
    assert rewrite(old).text == "The **big** pump hums. Oil the big pump, not `it`."


@pytest.mark.parametrize(
    "text",
    [
        "I bought the Tovik kettle last week. It's lid broke on the first day.",
        "The Tovik kettle fell on it's side.",
        "Ana packed a lamp and took the bag with her.",
    ],
)
def test_what_only_the_tags_show_has_to_stay(resolver, text):
    assert rewrite(resolver(text), threshold=0).text == text
