"""Markdown, HTML and captions, whose text is the file's own string."""

import pytest
from hypothesis import given, settings, strategies as st

from anaphora import InputError, formats
from anaphora._serial import from_dict, to_dict
from anaphora.text import Prose, segment


def read(text, format):
    return segment(formats.parse(text, format))


def prose(doc):
    return [" ".join(doc.read(b.start, b.end).split()) for b in doc.blocks if b.is_prose]


def sentences(doc):
    return [
        (s.speaker, " ".join(word.text for word in doc.words[s.first_word + s.label_words : s.end_word]))
        for s in doc.sentences
    ]


MARKDOWN = """\
---
title: "Tides: a guide"
---

# The *harbour* {#top}

Marta O&rsquo;Hara sold **her** bike to [Tarnix](https://example.org/she "she").
It costs `her` fee\\*.[^1] ![she](she.png)

> It was ~~late~~
> early.
>
> - one
>   1. two

    she = 1

Name | Role
--- | ---
Ilsa | She chairs \\| it.

<div><p>It <i>is</i> here.</p></div>
"""


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_markdown(start, newline):
    text = start + MARKDOWN.replace("\n", newline)
    doc = read(text, "markdown")
    assert (doc.text, doc.markup, doc.title) == (text, "markdown", "Tides: a guide")
    assert prose(doc) == [
        "The harbour",
        "Marta O’Hara sold her bike to Tarnix. It costs her fee*.",
        *("It was late early.", "one", "two", "Name", "Role", "Ilsa", "She chairs | it.", "It is here."),
    ]
    assert [(b.kind, b.level, b.quoted) for b in doc.blocks[:7]] == [
        ("boilerplate", 0, 0),
        ("heading", 1, 0),
        ("paragraph", 0, 0),
        ("paragraph", 0, 1),
        ("item", 1, 1),
        ("item", 2, 1),
        ("code", 0, 0),
    ]
    assert [(b.row, b.column, b.is_header) for b in doc.blocks if b.kind == "cell"][1:3] == [
        (0, 1, True),
        (1, 0, False),
    ]
    name = next(word for word in doc.words if word.text == "O’Hara")
    assert text[name.start : name.end] == "O&rsquo;Hara"


@pytest.mark.parametrize(
    ("format", "text", "editable"),
    [
        ("markdown", "See [it](a), [it][a] and *it*.\n\n[a]: /x", [True, True, True]),
        ("markdown", "See [it], `it`, <code>it</code> and {{ it }}.\n\n[it]: /x", [False] * 5),
        (
            "html",
            '<p title="it">it <code>it</code><!-- it --><script>it</script>',
            [False, True, False, False, False],
        ),
        (
            "vtt",
            "WEBVTT\n\nNOTE it\n\nit\n00:01.000 --> 00:02.000\n<c.it>it</c>",
            [False, False, False, True],
        ),
    ],
)
def test_only_prose_may_be_edited(format, text, editable):
    found = Prose(read(text, format))
    places = [n for n in range(len(text)) if text.startswith("it", n) and not text[n - 1].isalpha()]
    assert [found.is_editable(place, place + 2) for place in places] == editable


def test_html_as_people_write_it():
    doc = read(
        "<!doctype html><title>Tides &amp; times</title><style>p {}</style><nav><a>Home</a></nav>"
        "<H2>Caf&eacute;</H2><p>M<b>arta</b> came<sup>[1]</sup>.<br>She sat.<br><br>It rained"
        "<p hidden>No.<ul><li>one<ul><li>two</ul><li>three</ul><![if !supportLists]><![endif]><![odd]>"
        "<table><tr><th colspan=2>Name<th>Age<tr><td>Ana<td><td>40</table><pre>she = 1</pre>Bye <a href='",
        "html",
    )
    assert doc.title == "Tides & times"
    assert prose(doc)[:3] == ["Café", "Marta came. She sat.", "It rained"]
    assert [b.level for b in doc.blocks if b.kind in ("heading", "item")] == [2, 1, 2, 1]
    assert [(b.row, b.column) for b in doc.blocks if b.kind == "cell"] == [(0, 0), (0, 2), (1, 0), (1, 2)]
    assert [b.kind for b in doc.blocks if not b.is_prose] == ["boilerplate", "code"]
    assert (doc.words[1].text, doc.words[-1].text) == ("Marta", "Bye")


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("markdown", "**Ana:** I did it.\n**Ben:** Did you?\n\nWell done."),
        ("html", "<p><b>Ana</b>: I did it.<br>Ben: Did you?</p><p>Well done.</p>"),
    ],
)
def test_a_transcript_in_markup(format, text):
    assert sentences(read(text, format)) == [
        ("Ana", "I did it ."),
        ("Ben", "Did you ?"),
        ("Ben", "Well done ."),
    ]


def test_webvtt_voices_and_a_sentence_across_cues():
    doc = read(
        "WEBVTT\n\nintro\n00:01.000 --> 00:03.000 align:start\n<v.loud Ilsa Morrow>I wrote <i>the</i>\n\n"
        "01:00:03.500 --> 01:00:04.000\n\n00:03.000 --> 00:04.000\n<v Ilsa Morrow>report &amp; more.</v>\n"
        "<v Dov>I did not.\n\nNOTE\nshe\n\n00:05.000 --> 00:06.000\n- Hi\n- Hello\n",
        "vtt",
    )
    assert sentences(doc) == [
        ("Ilsa Morrow", "I wrote the report & more ."),
        ("Dov", "I did not ."),
        (None, "Hi"),
        (None, "Hello"),
    ]
    assert doc.mention_of_words(*doc.sentences[0].label_name).text == "Ilsa Morrow"
    assert [(b.time, b.end_time) for b in doc.blocks[:2]] == [(1, 3), (3, 4)]


@pytest.mark.parametrize("gap", ["\r\n\r\n", "\n", "\n\n\n"])
def test_subrip(gap):
    cues = ["Ana: I could write a", "Ana: {\\an8}shell script.", "Ben: Could you?"]
    text = gap.join(f"{n + 1}\n01:00:0{n},250 --> 01:00:0{n + 1},000\n{cue}" for n, cue in enumerate(cues))
    doc = read("\ufeff" + text, "srt")
    assert sentences(doc) == [("Ana", "I could write a shell script ."), ("Ben", "Could you ?")]
    assert doc.blocks[0].time == 3600.25


def test_rolling_captions_and_sounds():
    cues = ["[Music]", "Marta went<00:02.500><c> to</c>", "Marta went to\nthe sea"]
    text = "WEBVTT\n\n" + "\n\n".join(f"00:0{n}.000 --> 00:0{n + 1}.000\n{cue}" for n, cue in enumerate(cues))
    assert [words for _, words in sentences(read(text, "vtt"))] == ["[ Music ]", "Marta went to the sea"]


@pytest.mark.parametrize(
    ("text", "format", "cause"),
    [("Just words.", "srt", "no cue"), ("a", "pdf", "choose from"), (b"a", "html", "give a string")],
)
def test_what_cannot_be_parsed(text, format, cause):
    with pytest.raises(InputError, match=cause):
        formats.parse(text, format)


PIECES = [
    *"a |*_`[]<>&\\#-\n\r\t\0\ufeff\xa0",
    *(
        "\n\n",
        "> ",
        "- ",
        "](x)",
        "&amp;",
        "<p>",
        "</p>",
        "<b>",
        "<br>",
        "<td>",
        "<table>",
        "<!--",
        "-->",
        "---\n",
    ),
    *(
        "\n00:01.000 --> 00:02.000\n",
        "<v Ana>",
        "Ana: I do. ",
        "Ben: Do you?",
        "From: A\n",
        "Subject: b\n",
        "A wrote:",
    ),
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from(formats.TEXT_FORMS))
def test_any_string_gives_sound_blocks_or_a_clear_error(text, format):
    try:
        doc = read(text, format)
    except InputError:
        return
    assert from_dict(to_dict(doc)) == doc
    assert "".join(word.text for word in doc.words) == "".join("".join(prose(doc)).split())
