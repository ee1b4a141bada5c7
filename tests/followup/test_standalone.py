"""Follow-up questions, through the shipped model."""

import json

import pytest

from anaphora import Document, InputError
from anaphora.cli import main
from anaphora.followup import standalone, turns_of


def turns(talk):
    return [("assistant", t[2:]) if t.startswith("> ") else ("user", t) for t in talk.split(" | ")]


@pytest.mark.parametrize(
    ("talk", "expected"),
    [
        ("What is sourdough? How is it made?", "What is sourdough? How is sourdough made?"),
        ("What is dermatitis? | Is it contagious?", "Is dermatitis contagious?"),
        (
            "What is tempeh? | How is it cooked? | What is seitan? | Is it gluten free?",
            "Is seitan gluten free?",
        ),
        ("Tell me about otters. | What is kelp? | What are their predators?", "What are otters' predators?"),
        ("What is jaundice? | What are the symptoms?", "What are the symptoms of jaundice?"),
        ("What is a kayak? | Where can I rent a cheap one?", "Where can I rent a cheap kayak?"),
        ("Who wrote Emma? | > Jane Austen wrote it. | Where did she live?", "Where did Jane Austen live?"),
        ("Who is Ada Oke? | > Oke is a poet. | Where does she live?", "Where does Ada Oke live?"),
        ("What is rye? | Does tea lose its taste?", "="),
        ("What is rye? | Who was Hypatia and what did she teach?", "="),
        ("What is rye? | How long does it take to boil an egg?", "="),
        ("Is it ripe?", "="),
        ("What is rye? | ", "="),
    ],
)
def test_the_last_turn(resolver, talk, expected):
    said = turns(talk)
    assert standalone(said, resolver).text == (said[-1][1] if expected == "=" else expected)


def test_offsets_are_those_of_the_turn(resolver):
    (edit,) = standalone(turns("What is rye? | Where is it grown?"), resolver).edits
    assert (edit.start, edit.old, edit.new) == (9, "it", "rye")


def test_a_long_conversation_is_not_read_whole(resolver):
    sizes = []

    def resolve(doc):
        sizes.append(len(doc.text))
        return resolver(doc)

    end = turns("What is rye? | " + "Is it cheap? | " * 20 + "Where is it grown?")
    for earlier in (50, 5000):
        assert standalone(turns("What is tea?") * earlier + end, resolve).text == "Where is rye grown?"
    assert sizes[0] == sizes[1] < 400


def test_no_turns(resolver):
    with pytest.raises(InputError, match="no turn"):
        standalone([], resolver)


def test_the_turns_of_a_text():
    assert turns_of(Document("Ana: Hi.\nBo: Yes?\nAna: No.")) == [
        ("Ana", "Hi."),
        ("Bo", "Yes?"),
        ("Ana", "No."),
    ]
    assert turns_of(Document("What is rye?\r\n\r\nWhy?")) == [("user", "What is rye?"), ("user", "Why?")]


def test_the_command(tmp_path, capsys):
    messages = [{"role": role, "content": text} for role, text in turns("What is rye? | Where is it grown?")]
    (tmp_path / "chat.jsonl").write_text(json.dumps({"id": "a", "messages": messages}))
    assert main(["rewrite", str(tmp_path / "chat.jsonl"), "--standalone", "--threads", "1"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["id"], record["text"]) == ("a", "Where is rye grown?")
