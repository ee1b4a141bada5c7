"""Speakers of transcripts and of lists of messages."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, strategies as st

from anaphora import InputError
from anaphora.text import from_messages, segment


def speakers(text):
    return [sentence.speaker for sentence in segment(text).sentences]


@pytest.mark.parametrize(
    "label",
    [
        "{}: ",
        "{}:\n",
        "[10:02] {}: ",
        "10:02:33 PM {}: ",
        "{} (00:12): ",
        "{} [2031-04-05 10:02]: ",
        "05/04/2031, 10:02 - {}: ",
        "**{}:** ",
        "**{}**: ",
        "- {}: ",
        "{} (laughing): ",
        "{}  0:12\n",
    ],
)
@pytest.mark.parametrize("names", [("Ana", "Dr. Ben de Wit"), ("ana", "ben_77"), ("Speaker 1", "AGENT")])
def test_labels(label, names):
    first, second = (label.format(name) for name in names)
    doc = segment(f"{first}I pushed it. Can you look?\n{second}Yes, I will.")
    assert [sentence.speaker for sentence in doc.sentences] == [names[0], names[0], names[1]]
    labelled = [sentence for sentence in doc.sentences if sentence.label_words]
    assert [doc.mention_of_words(*sentence.label_name).text for sentence in labelled] == list(names)
    assert [doc.words[s.first_word + s.label_words].text for s in labelled] == ["I", "Yes"]


@pytest.mark.parametrize(
    "text",
    [
        "Note: I left the key with you.",
        "Step 1: You open it.\nStep 2: You close it.",
        "Warning: you may be hurt!\nPro tip: ask me first.",
        "From: Leeds\nTo: York\nDate: 5 May\n\nI hope you like it.",
        "Colour: red\nWeight: 3 kg\nColour: blue\nWeight: 4 kg",
        "Osmosis: the movement of water\nDiffusion: the spread of a gas",
        "Lisbon: My Favourite City\n\nI went there in May.",
        "Marta said: I am tired.\nBen replied: so am I.",
        "- Python: you get many libraries.\n- Rust: you get speed.\n- Go: you get both.",
        "Run\n```\nAna: I did.\nBen: You did?\n```",
        "10:02:11 ERROR: the disk is full\n10:02:12 INFO: retrying",
    ],
)
def test_what_is_no_speaker(text):
    assert set(speakers(text)) == {None}


def test_a_turn_runs_to_the_next_speaker():
    text = "Weekly call\nDate: 5 May\n\nAna: I am late.\n\nNote: sorry.\nBen: Are you?\nANA: Yes."
    assert speakers(text) == [None, None, "Ana", "Ana", "Ben", "Ana"]


def test_labelled_lines_in_an_assistants_answer_are_its_own():
    text = "User: What should I learn?\nAssistant: Try these.\nPython: you will like it.\nUser: Thanks."
    assert speakers(text) == ["User", "Assistant", "Assistant", "User"]


def test_turns_on_one_line():
    assert speakers("Ana: I did it. Ben: Did you? Ana: Yes.") == ["Ana", "Ben", "Ana"]


def test_a_short_scene_does_not_take_over_a_book():
    found = speakers("Ana: I am off.\nBen: Are you?\n\n" + "The rain fell all that day.\n\n" * 200)
    assert found[:2] == ["Ana", "Ben"]
    assert set(found[2:]) == {None}


def test_messages():
    doc = from_messages(
        [
            {"role": "user", "name": "Ana", "content": "Hi.\nBen: this is still me."},
            {"role": "assistant", "content": [{"type": "text", "text": "One"}, {"type": "image"}, "Two"]},
            {"role": "assistant", "content": None, "tool_calls": []},
            {"speaker": 2, "text": "Bye."},
            ("Note", "A person may be called that."),
        ]
    )
    assert doc.text.startswith("Ana: Hi.\nBen: this is still me.\nassistant: One\nTwo\n")
    assert [(turn["speaker"], doc.text[turn["start"] : turn["end"]]) for turn in doc.meta["turns"]] == [
        ("Ana", "Hi.\nBen: this is still me."),
        ("assistant", "One\nTwo"),
        ("assistant", ""),
        ("Speaker 2", "Bye."),
        ("Note", "A person may be called that."),
    ]
    assert "Ben" not in {sentence.speaker for sentence in doc.sentences}
    assert sum(bool(sentence.label_words) for sentence in doc.sentences) == 5


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        ("Ana: hi", "must be a list"),
        (None, "must be a list"),
        ([("Ana", "hi"), "hi"], "message 2 is neither"),
        ([{"content": "hi"}], "no speaker"),
        ([{"role": "user"}], 'no "content"'),
        ([("Ana", 3)], "neither text"),
        ([("A" * 81, "hi")], "more than 80"),
    ],
)
def test_bad_messages(messages, cause):
    with pytest.raises(InputError, match=cause):
        from_messages(messages)


def outline(doc):
    return [
        (s.speaker, s.label_words, s.starts_paragraph, [w.text for w in doc.words[s.first_word : s.end_word]])
        for s in doc.sentences
    ]


SPEECH = st.lists(st.sampled_from([*'aB .\n"(', "Mr.", "```\n", "Ben: ", "word " * 50]), max_size=20).map(
    "".join
)


@given(st.lists(st.tuples(st.sampled_from(["Ana", "Dr. J.", "!" * 80, ". " * 40]), SPEECH), max_size=4))
def test_a_turn_is_segmented_alike_alone_and_among_others(messages):
    together = outline(from_messages(messages))
    assert together == [sentence for one in messages for sentence in outline(from_messages([one]))]
    assert all(len(words) <= 120 for *_, words in together)


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n"])
@pytest.mark.parametrize("post", ["", " -- Chief Financial Officer", ", Tovik Bank", " (Analyst)"])
def test_a_name_on_its_own_line(gap, post):
    lines = ["Operator", "Please go ahead.", f"Jan van den Berg{post}", "I had a question."]
    lines += [f"Ilsa Morrow{post}", "I expect no change.", f"Jan van den Berg{post}", "Thanks."]
    assert speakers(gap.join(lines)) == ["Operator", "Jan van den Berg", "Ilsa Morrow", "Jan van den Berg"]


def test_headings_are_no_names():
    text = "Our Story\nWe began in May.\nGetting Started\nWe suggest a walk.\nLocal Food\nWe like the fish."
    assert set(speakers(text)) == {None}


@pytest.mark.parametrize("titles", [("MR. VELL", "DR. OKE", "THE LAST FERRY"), ("Ana", "Ben", "Ana", "Ben")])
def test_the_titles_of_chapters_are_no_names(titles):
    chapter = "Why was I there? " + "The rain fell all that day. " * 200
    assert set(speakers("Tides\n\n" + "".join(f"{title}\n\n{chapter}\n\n" for title in titles))) == {None}


def voices(text):
    doc = segment(text)
    said = (s for s in doc.sentences if not s.label_words)
    return [(doc.words[s.end_word - 2].text, s.speaker, s.addressee) for s in said]


def test_mail_is_from_its_sender_and_a_quoted_reply_from_its_writer():
    text = (
        'From: "Morrow, Ilsa" <ilsa@example.org>\nTo: Dov Kestrel <dov@example.org>\nSubject: Re: budget.\n\n'
        "I agree.\n\nOn Mon, May 5, 2031 at 9:15 AM Dov Kestrel <dov@example.org>\nwrote:\n\n"
        "> I have attached\n> my draft.\n>\n>> Send it.\n\nWell done.\n\n"
        "-----Original Message-----\nFrom: Runa Pell [mailto:runa@example.org]\nSent: Friday\n\nI am away."
    )
    ilsa, dov = "Ilsa Morrow", "Dov Kestrel"
    assert voices(text) == [
        ("budget", ilsa, dov),
        ("agree", ilsa, dov),
        ("draft", dov, ilsa),
        ("it", ilsa, dov),
        ("done", ilsa, dov),
        ("away", "Runa Pell", None),
    ]


def test_mail_to_several_has_no_addressee():
    text = "From: Ana <a@example.org>\nTo: Ben <b@example.org>, Cy <c@example.org>\n\nYou won."
    assert voices(text)[-1] == ("won", "Ana", None)


def text_part(text, **more):
    return {"type": "text", "text": text, **more}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ({"role": "user", "content": [{"type": "tool_result", "content": "Rain."}]}, "tool: Rain."),
        (
            {
                "role": "user",
                "content": [{"type": "tool_result", "content": [text_part("Rain.")]}, text_part("Why?")],
            },
            "tool: Rain.\nuser: Why?",
        ),
        (
            {
                "role": "assistant",
                "content": [
                    {"type": "thinking", "thinking": "Hm."},
                    text_part("It says that ", citations=None),
                    text_part("the ferry is late", citations=[{"cited_text": "Late."}]),
                    text_part("."),
                ],
            },
            "assistant: It says that the ferry is late.",
        ),
        (
            {"role": "user", "content": [{"type": "document", "source": {"type": "text", "data": "A map."}}]},
            "user: A map.",
        ),
        ({"role": "assistant", "content": None, "refusal": "I cannot."}, "assistant: I cannot."),
        (
            {"role": "assistant", "content": [{"type": "refusal", "refusal": "I cannot."}]},
            "assistant: I cannot.",
        ),
        ({"role": "assistant", "content": None, "audio": {"transcript": "Hello."}}, "assistant: Hello."),
        ({"role": "assistant", "content": [{"type": "image", "text": None}]}, "assistant: "),
        (
            {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Hi."}]},
            "user: Hi.",
        ),
        ({"type": "function_call", "name": "weather", "arguments": "{}"}, "assistant: "),
        ({"type": "function_call_output", "call_id": "1", "output": "Rain."}, "tool: Rain."),
        ({"type": "reasoning", "summary": []}, "assistant: "),
        ({"from": "gpt", "value": "Hi."}, "assistant: Hi."),
        ({"role": "user", "content": np.array([text_part("Hi.")])}, "user: Hi."),
        (
            SimpleNamespace(role="assistant", content=[SimpleNamespace(type="text", text="Hi.")]),
            "assistant: Hi.",
        ),
    ],
)
def test_messages_as_libraries_give_them(message, expected):
    doc = from_messages([message])
    assert doc.text == expected
    assert len(doc.meta["turns"]) == 1


def test_langchain_messages_as_objects_and_as_stored():
    messages = pytest.importorskip("langchain_core.messages")
    dumpd = pytest.importorskip("langchain_core.load").dumpd
    talk = [
        messages.HumanMessage("Hi."),
        messages.AIMessage("Yes?"),
        messages.ToolMessage("Rain.", tool_call_id="1"),
    ]
    for given_as in talk, messages.messages_to_dict(talk), [dumpd(message) for message in talk]:
        assert from_messages(given_as).text == "user: Hi.\nassistant: Yes?\ntool: Rain."
