"""The blocks of plain text, and the prose in them."""

import pytest

from anaphora import Document, InputError
from anaphora._serial import from_dict, to_dict
from anaphora.document import Mention
from anaphora.text import Prose, align, segment


def outline(text):
    doc = segment(text)
    return [(block.kind, block.level, doc.read(block.start, block.end)) for block in doc.blocks]


def words(text):
    return " ".join(word.text for word in segment(text).words)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_layout_typed_as_in_markdown(newline):
    text = "## Set *up*\n\nTools\n-----\n\n- a lid\n\n"
    text += "```\nshe = 1\n\nhe = 2\n```\n\n    it = f(x)\n\n* * *\n\nDone."
    assert outline(text.replace("\n", newline)) == [
        ("heading", 2, "Set up"),
        ("heading", 2, "Tools"),
        ("item", 1, "- a lid"),
        ("code", 0, ""),
        ("code", 0, ""),
        ("paragraph", 0, "Done."),
    ]


def test_an_indented_clause_is_no_code():
    assert words("Terms\n\n    The party(s) named in 5(a) shall pay.").endswith("shall pay .")


def test_redactions_and_comparisons_are_no_markup():
    assert words("Pay [***] and [***].\n\n>$5 is due.") == "Pay [ *** ] and [ *** ] . > $ 5 is due ."


def test_tables():
    table = "| Name | Age |\n| --- | --- |\n| Ana | 40 |"
    doc = segment(f"{table}\n\n| a \\| b |")
    cells = [(b.table, b.row, b.column, b.is_header, doc.read(b.start, b.end)) for b in doc.blocks]
    assert cells == [
        (0, 0, 0, True, "Name"),
        (0, 0, 1, True, "Age"),
        (0, 1, 0, False, "Ana"),
        (0, 1, 1, False, "40"),
        (1, 0, 0, False, "a \\| b"),
    ]
    assert doc.text[doc.blocks[2].start : doc.blocks[3].end] == "| Ana | 40 |"


@pytest.mark.parametrize(
    ("line", "level"),
    [
        *[(line, 2) for line in ("Chapter 12", "CHAPTER XII.", "Chapter One: The Ferry", "IV.", "EPILOGUE")],
        *[(line, 1) for line in ("BOOK THE FIRST", "Part II")],
        *[
            (line, 0)
            for line in ("Chapter 3 says why.", "Part of it fell.", "Book two rooms", "Letter Carrier")
        ],
    ],
)
def test_chapters(line, level):
    assert outline(f"It ended.\n\n{line}\n\nIt began.")[1][1] == level


@pytest.mark.parametrize(
    "lines",
    [
        "CHAPTER V.\nAdvice from a Gull",
        "      CHAPTER\n         1",
        "Chapter VI: Miss Oke, Mr. Vell, Mr. Roe and the Reverend Arthur Pell,\nMrs. Lind and Others Drive",
    ],
)
def test_a_chapters_heading_on_two_lines(lines):
    assert outline(f"It ended.\n\n{lines}\n\nIt began.")[1][:2] == ("heading", 2)


def test_project_gutenberg_header_and_licence():
    doc = segment(
        "The Project Gutenberg eBook of Tides\n\nTitle: Tides\n\nAuthor: Ana Oke\n\n"
        "*** START OF THE PROJECT GUTENBERG EBOOK TIDES ***\n\nShe sailed.\n\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK TIDES ***\n\nYou may copy it."
    )
    assert [word.text for word in doc.words] == ["She", "sailed", "."]
    assert [block.kind for block in doc.blocks] == ["boilerplate", "paragraph", "boilerplate"]
    assert doc.title == "Tides"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a new classi-\nfier of it", "a new classifier of it"),
        ("a new classi-\r\n  fier of it", "a new classifier of it"),
        ("it is well-\nknown to us", "it is well - known to us"),
        ("the sea-\nwall, that sea-wall", "the sea - wall , that sea - wall"),
        ("the short-\nand long-term", "the short - and long - term"),
    ],
)
def test_a_word_broken_at_a_lines_end(text, expected):
    assert words(text) == expected


def test_what_may_be_edited():
    text = (
        "Ana: Run `her.sh` at https://a.example/his, **she** said. It&rsquo;s [mine](docs/it).\n```\nhe\n```"
    )
    prose = Prose(segment(text + "\nBen: I will."))

    def editable(part):
        return prose.is_editable(text.index(part), text.index(part) + len(part))

    assert all(map(editable, ["Run", "she", "It&rsquo;s", "mine"]))
    assert not any(map(editable, ["Ana", "her", "his", "she** said", "rsquo", "docs/it", "he\n"]))


def test_a_result_without_blocks_is_read_as_plain_text():
    prose = Prose(Document("# Ana\n\n`her` map"))
    assert prose.block_at(3).kind == "heading"
    assert (prose.is_editable(8, 11), prose.is_editable(13, 16)) == (False, True)


def test_a_given_mention_in_code_gets_words():
    doc = align(Document("Ana ran\n```\nprint(Ana)\n```", given_mentions=[Mention(18, 21, "Ana")]))
    assert [doc.words[number].text for number in doc.given_mentions[0].words] == ["Ana"]


def test_stored_blocks_are_checked():
    data = to_dict(segment("**Ana** ran."))
    data["blocks"][0]["marks"].reverse()
    with pytest.raises(InputError, match=r"blocks\[0\].marks"):
        from_dict(data)
