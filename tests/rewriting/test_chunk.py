"""Chunks for retrieval."""

import re

import pytest
from hypothesis import given, strategies as st
from marked_text import marked

from anaphora import Document, InputError, chunk
from anaphora.formats import parse

REPORT = marked(
    "{1 Imrie Castellane} runs {2 the Norhaven Clinic}. {1 She} founded {2 it}.\n\n"
    "{1 She} trained abroad, and {1 her} staff trust {1 her}. {2 The clinic} is small.\n\n"
    "{1 Castellane} bought {3 a scanner}. {3 It} works. {1 She} likes {3 it}."
)
SECOND, THIRD = REPORT.text.index("She trained"), REPORT.text.index("Castellane bought")


def texts(chunks):
    return [passage.text for passage in chunks]


def test_each_entity_is_named_once_at_its_first_mention():
    assert texts(chunk(REPORT, 110)) == [
        "Imrie Castellane runs the Norhaven Clinic. She founded it.",
        "Imrie Castellane trained abroad, and her staff trust her. The Norhaven Clinic is small.",
        "Imrie Castellane bought a scanner. It works. She likes it.",
    ]


def test_a_chunk_carries_its_entities_and_offsets():
    passage = chunk(REPORT, 110)[1]
    assert (passage.start, passage.end) == (SECOND, THIRD - 2)
    assert [(e.chain, e.name, e.proper) for e in passage.entities] == [
        (1, "Imrie Castellane", True),
        (2, "the Norhaven Clinic", True),
    ]
    assert [REPORT.text[start:end] for start, end in passage.entities[0].mentions] == ["She", "her", "her"]
    assert passage.to_original(passage.text.index("staff")) == REPORT.text.index("staff")
    assert passage.to_rewritten(REPORT.text.index("small")) == passage.text.index("small")


def test_cuts_at_the_users_offsets_lose_nothing():
    chunks = chunk(REPORT, boundaries=[THIRD, SECOND, 0])
    assert [(c.start, c.end) for c in chunks] == [(0, SECOND), (SECOND, THIRD), (THIRD, len(REPORT.text))]


def test_the_users_spans_may_overlap_and_keep_their_order():
    last = REPORT.text.index("She likes")
    spans = [(last, len(REPORT.text)), (last - 10, len(REPORT.text)), (last + 1, last + 9)]
    assert texts(chunk(REPORT, boundaries=spans)) == [
        "Imrie Castellane likes the scanner.",
        "The scanner works. Imrie Castellane likes it.",
        "he likes",
    ]


def test_overlap_repeats_whole_sentences():
    doc = marked("{1 Ana} sat. {1 She} read. {1 She} ate. {1 She} left.")
    assert texts(chunk(doc, 20, overlap=10)) == [
        "Ana sat. She read.",
        "Ana read. She ate.",
        "Ana ate. She left.",
    ]


def test_size_in_the_users_own_unit():
    chunks = chunk(REPORT, 8, length=lambda text: len(text.split()))
    assert max(len(text.split()) for text in texts(chunks)) <= 8
    assert chunks[1].text == "Imrie Castellane founded the Norhaven Clinic."


def test_a_doubtful_first_mention_passes_the_name_on():
    doc = marked("{1 Ana} sat. {1@0.1 She} read, and {1 Ana} slept. {1@0.1 She} woke.")
    second, third = chunk(doc, boundaries=[9, 34])[1:]
    assert second.text == "She read, and Ana slept. "
    assert (third.text, third.entities) == ("She woke.", ())


def test_a_speaker_is_annotated():
    doc = marked('"{1 I} sail," said {1 Brom}. "{1 I} love {1 my} boat."')
    assert texts(chunk(doc, 28, quotations=True)) == ['"I sail," said Brom.', '"I [Brom] love my boat."']
    assert texts(chunk(doc, 28)) == ['"I sail," said Brom.', '"I love my boat."']


def test_an_empty_text_has_no_chunks():
    assert chunk(Document(" \n")) == []


@given(st.integers(1, 150), st.integers(0, 60))
def test_chunks_fit_and_cover_every_word(size, overlap):
    chunks = chunk(REPORT, size, overlap=min(overlap, size - 1))
    assert all(len(passage.text) <= size or passage.text.isalnum() for passage in chunks)
    covered = {offset for passage in chunks for offset in range(passage.start, passage.end)}
    assert all(offset in covered for offset, character in enumerate(REPORT.text) if not character.isspace())
    assert [passage.end for passage in chunks] == sorted({passage.end for passage in chunks})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 0}, "at least 1"),
        ({"size": 10, "overlap": 10}, "less than the size"),
        ({"size": 10, "boundaries": [5]}, "either"),
        ({"boundaries": [9999]}, "outside the text"),
        ({"boundaries": [(9, 3)]}, r"no \(start, end\)"),
        ({"boundaries": ["one"]}, r"no \(start, end\)"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        chunk(REPORT, **options)


def test_a_heading_stays_with_its_section():
    doc = marked("The wall fell in March.\n\n## Repairs\n\nWork starts in June.")
    assert [part.text for part in chunk(doc, size=40)] == [
        "The wall fell in March.",
        "## Repairs\n\nWork starts in June.",
    ]


MANUAL = """# Pumps

The flow control unit (FCU) meters the water.

## Parts

| Part | Use |
| --- | --- |
| Seal | Keeps oil in. Lasts long. |
| Vane | Moves water. Wears out. |

## Care

- Open the FCU. Then dry it well.
- Close the lid. Then lock it.

```
stop pump

drain tank
```
"""


@pytest.mark.parametrize("size", range(36, 120, 7))
def test_rows_items_and_fences_stay_whole(size):
    found = texts(chunk(parse(MANUAL, "markdown"), size))
    whole = [line for line in MANUAL.splitlines() if line.startswith(("| Seal", "| Vane", "- "))]
    for block in (*whole, "```\nstop pump\n\ndrain tank\n```"):
        assert any(block in text for text in found)
    assert all(len(text) <= size and "\n#" not in text for text in found)


def test_long_code_is_cut_between_lines():
    doc = parse("```\nif a:\n    b = 1\n    c = 2\n```", "markdown")
    assert texts(chunk(doc, 20)) == ["```\nif a:\n    b = 1", "    c = 2\n```"]


def test_the_context_has_headings_definitions_and_the_tables_header():
    chunks = chunk(parse(MANUAL, "markdown"), 50)
    row, item = (next(c for c in chunks if words in c.text) for words in ("Vane", "Open"))
    assert row.contextualized == f"Pumps > Parts\n\n| Part | Use |\n| --- | --- |\n{row.text}"
    assert item.headings == ("Pumps", "Care")
    assert [(term, meaning.lower().removeprefix("the ")) for term, meaning in item.definitions] == [
        ("FCU", "flow control unit")
    ]
    assert [c.definitions for c in chunks if "(FCU)" in c.text] == [()]


@given(st.integers(12, 200))
def test_the_context_can_count_within_the_size(size):
    chunks = chunk(parse(MANUAL, "markdown"), size, count_context=True)
    assert max(len(passage.contextualized) for passage in chunks) <= size
    assert set(re.findall(r"\w+", " ".join(texts(chunks)))) == set(re.findall(r"\w+", MANUAL))


def test_keywords_give_verbs_as_a_question_has_them(resolver):
    doc = resolver("The miller caught a fox and brought the animal to his mill.")
    assert {"catch", "bring"} <= set(chunk(doc)[0].keywords)
    assert chunk(doc, keywords=False)[0].contextualized == chunk(doc)[0].text


def test_a_general_term_does_not_become_a_specific_one():
    doc = marked(
        "## {1 Cancellation for Breach}\n\nGo.\n\n## After {1 Cancellation}\n\nOn {1 Cancellation}, pay."
    )
    assert [passage.edits for passage in chunk(doc)] == [(), ()]


def test_a_description_gives_way_only_to_a_sure_name():
    doc = marked("{1 Norhaven Clinic} grew.\n\n{1@0.8 The clinic} hires.\n\n{1 The old wing} leaks.")
    assert texts(chunk(doc, 25))[1:] == ["The clinic hires.", "The old wing leaks."]


def test_each_kind_of_edit_can_be_turned_off():
    assert chunk(REPORT, 110, nominals=False)[1].text.endswith("her. The clinic is small.")
    assert not any(passage.edits for passage in chunk(REPORT, 110, nominals=False, pronouns=False))
    assert chunk(REPORT, 110, naming="short")[1].text.startswith("Castellane trained")
