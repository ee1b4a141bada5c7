"""Words and sentences of raw text."""

import pytest
from hypothesis import given, strategies as st

from anaphora import InputError, formats
from anaphora._serial import from_dict, to_dict
from anaphora.document import MAX_CHARACTERS
from anaphora.text import quotations, segment


def words(text):
    return " ".join(word.text for word in segment(text).words)


def sentences(text):
    doc = segment(text)
    return [doc.mention_of_words(s.first_word, s.end_word).text for s in doc.sentences]


def paragraphs(text):
    doc = segment(text)
    return [doc.words[s.first_word].text for s in doc.sentences if s.starts_paragraph]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She can't, won’t and cannot.", "She ca n't , wo n’t and can not ."),
        ("Ines's and the twins' O'Hara's", "Ines 's and the twins ' O'Hara 's"),
        ("I'd've gonna dont", "I 'd 've gon na do nt"),
        ("a well-known co-founder", "a well - known co-founder"),
        ("Dr. J. Okafor, Ph.D., of the U.S. etc.", "Dr. J. Okafor , Ph.D. , of the U.S. etc."),
        ("$3,000.50 at 10:45pm, 40% of 3km", "$ 3,000.50 at 10:45 pm , 40 % of 3 km"),
        ("(see https://a.example/b_(c)?d=1).", "( see https://a.example/b_(c)?d=1 ) ."),
        ("Ask ana.k@mail.example or @ana #help", "Ask ana.k@mail.example or @ana #help"),
        ("**Ana** wrote [her notes](a/b).", "Ana wrote her notes ."),
        ("It was _her_ hat--not snake_case...", "It was her hat -- not snake_case ..."),
        ("Ame\u0301lie's\xa0cafe\u0301", "Ame\u0301lie 's cafe\u0301"),
        ("👩🏽\u200d🔬🇳🇴🇮🇪Ana❤️", "👩🏽\u200d🔬 🇳🇴 🇮🇪 Ana ❤️"),
        ("\x1b[32mAna\x1b[0m", "\x1b[32m Ana \x1b[0m"),
        ("a\ud800b", "a \ud800 b"),
        ("Get 'em, th- there", "Get 'em , th- there"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["Mr. Vell met Dr. J. R. Oake at St. Anne's.", "They talked."],
        ["She left the U.S.", "He stayed in the U.S. Navy."],
        ["See fig. 2 and No. 5.", "She said no.", "He left."],
        ["“Why?” Ana asked.", "“Oh! never mind.”", "He left."],
        ["It grew.[3]", "It shrank (briefly).", "(Nobody saw.)", "It ended."],
        ["marta sold it.", "was she sad?", "no, e.g. mr. vell paid"],
        ["We won! 🎉", "She cried."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_hard_wrapped_lines_are_joined(newline):
    text = (
        "The ferry to the island was late again, and so Professor\n"
        "Okafor sat on the harbour wall and marked all her essays.\n"
        "She had finished by the time that it came, some two hours\n"
        "later.\n\nIt rained."
    ).replace("\n", newline)
    assert [sentence[:6] for sentence in sentences(text)] == ["The fe", "She ha", "It rai"]
    assert paragraphs(text) == ["The", "It"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Annual report", "The firm grew faster than it had hoped."],
        ["Set-up", "install it", "- open the lid", "- add water", "1. Wait", "2. Pour"],
        ["Milk", "Eggs", "Brown bread"],
        ["Dear Ana,", "The parcel came."],
        ["Author: Ana Ruiz of the harbour office", "Subject: The timetable for next week"],
    ],
)
def test_lines_that_the_author_broke_stay_apart(lines):
    assert sentences("\n".join(lines)) == lines


def test_a_run_without_punctuation_is_cut_between_clauses():
    found = sentences("and then we walked down to the old harbour for some chips " * 180)
    assert all(20 <= len(sentence.split()) <= 120 for sentence in found)
    assert all(sentence.endswith(("chips", "chips and")) for sentence in found)


def test_too_long_a_text_is_refused():
    with pytest.raises(InputError, match="limit"):
        segment(" " * (MAX_CHARACTERS + 1))


PIECES = [
    *"aI .?\n\r\"'“”‘’`_*-:[(@\t\xa0\u0301\u200d\ud800😀",
    "Ana: ",
    "n't",
    "Mr.",
    "```",
    "10:02",
    "www.",
    *("> ", "|", "# ", "&amp;", "<b>", "](x)", "ab-\nc", "From: A\nSubject: b\n", "B wrote:\n> "),
]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=60).map("".join), st.sampled_from([1, 1, 40]))
def test_nothing_is_lost(piece, times):
    text = piece * times
    doc = segment(text)
    assert "".join(word.text for word in doc.words) == "".join(
        "".join(doc.read(b.start, b.end) for b in doc.blocks).split()
    )
    assert all(word.text and word.text in doc.read(word.start, word.end) for word in doc.words)
    assert from_dict(to_dict(doc)) == doc
    borders = [0, *(offset for block in doc.blocks for offset in (block.start, block.end)), len(text)]
    assert not any(
        text[a:b].strip("-=*_~|:>").isalnum() for a, b in zip(borders[::2], borders[1::2], strict=True)
    )
    covered = [number for s in doc.sentences for number in range(s.first_word, s.end_word)]
    assert covered == list(range(len(doc.words)))
    assert all(0 < s.end_word - s.first_word <= 120 for s in doc.sentences)
    borders = [border for span in quotations(doc) for border in span]
    assert borders == sorted(borders)


def test_words_agree_with_gum(shared):
    gold = list(formats.read(shared / "data/gum/dev"))
    found = [{(word.start, word.end) for word in segment(doc.text).words} for doc in gold]
    hits = [(w.start, w.end) in spans for doc, spans in zip(gold, found, strict=True) for w in doc.words]
    assert sum(hits) / len(hits) > 0.995
