"""Pairing quotation marks."""

import pytest

from anaphora import Document
from anaphora.text import from_messages, quotations, segment


def quoted(doc):
    return [doc.mention_of_words(*span).text for span in quotations(doc)]


def without_marks(source):
    """The text, and the parts of it that were between braces."""
    return source.replace("{", "").replace("}", ""), [part.split("}")[0] for part in source.split("{")[1:]]


@pytest.mark.parametrize(
    "source",
    [
        '{"Come in,"} she said, {"and sit."}',
        "{“He said ‘no’ to me.”} {«Non»} is French.",
        "{“He said “no” and “never” to me.”}",
        "{‘I can’t find the boys’ hats,’} said Jo. {‘They’re goin’ home.’}",
        "{'Fine,'} she said. The girls' coats weren't wet in '99.",
        "He went on 'Change at noon, where he stayed for an hour or two with all the other brokers' clerks.",
        "{``Come in,''} she said.",
        '{"It began in May.\n\n"It ended in June.\n\n"That is all,"} he said.',
        "She read: {“Dear Jo,\n\nCome home.”} She did.",
        'The plank is 6" wide. {"Good,"} he said.',
        '{"No closing mark here.}\n\nShe left. {"Wait,"} he said. {"Please."}',
        'No opening mark here," he said.\n\n{"Wait,"} she said.',
        'Use `say "hi"` or\n```\nprint("hi")\n```',
    ],
)
def test_raw_text(source):
    text, expected = without_marks(source)
    assert quoted(segment(text)) == expected


@pytest.mark.parametrize(
    "source",
    [
        '{" Come in , "} she said .|{" Why ? "}|{" It rains . "}',
        "{`` Come in , ''} she said to the boys ' aunt .",
        "{“ It began .|“ It ended . ”}|He left .",
        'It rains , " she said .|{" Come in . "}',
    ],
)
def test_tokenised_text(source):
    text, expected = without_marks(source)
    doc = Document.from_words([sentence.split() for sentence in text.split("|")])
    assert quoted(doc) == [part.replace("|", " ") for part in expected]


def test_a_quotation_ends_with_its_turn():
    doc = from_messages([("Ana", 'He said "wait'), ("Ben", 'for the 6" plank?')])
    assert quoted(doc) == ['"wait']


@pytest.mark.parametrize(
    "source",
    [
        "{—I have lost my purse,} said Maren. {Have you seen it?}\n\n{—No.}",
        "{--Come,} he said, and turned away.",
        "{— Well} — the old man replied {— go home.}",
        "{—Why?} she asked. The rain fell.",
        "Pack these:\n\n— a coat.\n\n— a map.",
    ],
)
def test_dialogue_set_off_by_dashes(source):
    text, expected = without_marks(source)
    assert quoted(segment(text)) == expected


def test_marks_are_read_through_markup():
    assert quoted(segment('He wrote "**no**" and "*yes*" there.')) == ['"**no**"', '"*yes*"']
