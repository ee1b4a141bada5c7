"""Chains as text for a terminal."""

import io
import re

import pytest
from marked_text import marked

from anaphora import Chain, Document, Mention
from anaphora.view._terminal import printable, render, wants_colour

STORY = "{1 Marta} sold {2 {1 her} bicycle} to {3 Ben}. {1 She} missed {2 it}."


def test_nested_mentions_and_the_list_of_chains():
    assert render(marked(STORY)) == (
        "[Marta]₁ sold [[her]₁ bicycle]₂ to Ben. [She]₁ missed [it]₂.\n"
        "\n"
        "1  Marta: Marta · her · She\n"
        "2  her bicycle: her bicycle · it\n"
    )


def test_singletons_on_request():
    assert "[Ben]₃" in render(marked(STORY), singletons=True)


def test_colour_adds_only_escapes_and_follows_the_innermost_mention():
    coloured = render(marked(STORY), colour=True)
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == render(marked(STORY))
    colours = {text: code for code, text in re.findall(r"\x1b\[([\d;]+)m([^\x1b]+)\x1b\[0m", coloured)}
    assert colours["Marta"] == colours["her"] != colours[" bicycle"] == colours["it"]


def test_a_plural_shows_its_members():
    doc = marked("{1 Ana} met {2 Ben}. {3 They} left.")
    doc.chains[2].members = [1, 2]
    assert render(doc).splitlines()[0] == "[Ana]₁ met [Ben]₂. [They]₃ left."
    assert "(= 1 + 2)" in render(doc)


def test_discontinuous_and_zero_mentions():
    doc = Document.from_words([["a", "man", "came", "who", "sang"]])
    doc.chains = [Chain(0, [Mention(0, 19, doc.text, ((0, 2), (3, 5))), Mention(19, 19, "")], "man")]
    assert render(doc).splitlines()[0] == "[a man]₁ came [who sang]₁[∅]₁"


def test_control_characters_are_spelt_out():
    assert printable("a\x1b[2J\x9b\u202e\ud800\rb\r\n\t") == "a\\x1b[2J\\x9b\\u202e\\ud800\\rb\n\t"
    assert "\x1b" not in render(marked("{1 A\x1b[0m} saw {1 itself}\x1b."))


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "variables", "expected"),
    [
        (Terminal(), {}, True),
        (Terminal(), {"NO_COLOR": "1"}, False),
        (Terminal(), {"TERM": "dumb"}, False),
        (io.StringIO(), {}, False),
        (io.StringIO(), {"FORCE_COLOR": "1"}, True),
    ],
)
def test_when_to_colour(monkeypatch, stream, variables, expected):
    for name in ("NO_COLOR", "FORCE_COLOR", "TERM"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert wants_colour(stream) is expected
