"""Speakers of transcripts and of lists of messages."""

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
