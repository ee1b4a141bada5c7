import copy
from concurrent.futures import ThreadPoolExecutor

import pytest
from discourse.notation import described
from hypothesis import given, strategies as st

from anaphora.document import Chain, Document, Link, Mention
from anaphora.errors import InputError
from anaphora.linking import Entity, Linker, SQLiteBase, link_across


def ids(doc):
    return [chain.link and chain.link.id for chain in doc.chains]


def test_every_mention_reaches_the_entry_through_its_chain(base, resolved):
    doc = resolved(
        "[The University of Tarn at Millbrook|organization] teaches [marine biology|abstract]. "
        "[UTM|organization] employs [Omar Diallo|person]. [The school|organization] is small."
    )
    linked = Linker(base)(doc)
    assert ids(linked) == ["u1", "c1", None]
    link = linked.chains[0].link
    assert (link.title, link.url) == ("University of Tarn at Millbrook", "https://example.org/utm")
    assert 0.9 < link.confidence <= 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We flew to [Paris|place].", ["Q90"]),
        ("We drove to [Paris, Texas|place].", ["Q830149"]),
        ("We drove to [Paris, Kentucky|place].", [None]),
        ("[Paris|person], a prince, left Troy.", ["Q167646"]),
        ("[Mercury|object] is a planet that orbits the Sun.", ["Q308"]),
        ("[Mercury|abstract] flew six astronauts on rockets.", ["Q52162"]),
        ("[the city of Sao Paulo|place] grew.", ["Q1754"]),
        ("[sunny SÃO PAULO's|place] parks", ["Q1754"]),
        ("[northern Paris|place] grew.", [None]),
        ("[central Paris|place] grew, as all [Paris|place] did.", ["Q90"]),
        ("[the mayor of Paris|person] spoke.", [None]),
        ("[the Paris Opera|place] closed.", [None]),
        ("[former President Joe Biden|person] spoke.", ["Q6279"]),
        ("[Boris Johnson|person] spoke.", [None]),
        ("[Johnson|person] was the president from Texas.", ["Q9640"]),
        ("[Kim Johnson|person 1] came. [Johnson|person 2] was president in Texas.", [None, None]),
        ("[President Johnson|person] spoke.", ["Q9640"]),
        ("[Nurse Johnson|person] spoke.", [None]),
        ("[Mrs. Johnson|person] lives in Texas.", [None]),
        ("[Dr. Varga|person] is in.", ["p1"]),
        ("[Pal Varga|person] is in.", [None]),
        ("[The WHO|organization] tracks disease and buys vaccines.", ["Q7817"]),
        ("[UTM|organization] closed.", ["u1"]),
        ("[Nordvik|organization] left [Millbrook|place].", ["o1", None]),
        ("[Nordvik Labs, Inc.|organization] closed.", ["o1"]),
        ("[The school|organization] closed.", [None]),
        ("[She|person] left.", [None]),
    ],
)
def test_names_type_and_context_decide(base, resolved, text, expected):
    assert ids(Linker(base)(resolved(text))) == expected


def test_the_head_tells_which_name_a_mention_has(base):
    doc = Document.from_words([["Paris", "hotels", "in", "lovely", "Paris"]])
    for word, tag in zip(doc.words, ["PROPN", "NOUN", "ADP", "ADJ", "PROPN"], strict=True):
        word.upos = tag
    for number, (first, end, head) in enumerate([(0, 5, 1), (3, 5, 4)]):
        doc.chains.append(Chain(number, [doc.mention_of_words(first, end)], entity_type="place"))
        doc.chains[-1].mentions[0].head = head
    assert ids(Linker(base)(doc)) == [None, "Q90"]


def test_a_lower_case_name_is_known_by_its_tag(base):
    doc = Document.from_words([["ask", "ines", "varga"]])
    doc.words[1].upos = doc.words[2].upos = "PROPN"
    doc.chains = [Chain(0, [doc.mention_of_words(1, 3)], entity_type="person")]
    assert ids(Linker(base)(doc)) == ["p1"]


def test_a_piece_of_a_name_is_not_linked_again(base, resolved):
    doc = resolved("[Nordvik Labs|organization] closed.")
    doc.chains.insert(0, Chain(1, [Mention(0, 7, "Nordvik")], entity_type="organization"))
    assert ids(Linker(base)(doc)) == [None, "o1"]


def test_of_two_overlapping_spans_the_bare_name_is_linked(base, resolved):
    doc = resolved("[writers Ines Varga|person] and others")
    doc.chains.append(Chain(1, [Mention(8, 18, "Ines Varga")], entity_type="person"))
    assert ids(Linker(base)(doc)) == [None, "p1"]


def test_options(base, resolved):
    doc = resolved("[Ines Varga|person] teaches [marine biology|abstract].")
    assert ids(Linker(base, concepts=False)(doc)) == ["p1", None]
    assert ids(Linker(base, threshold=1)(doc)) == [None, None]


def test_the_input_is_unchanged_and_old_links_are_dropped(base, resolved):
    doc = resolved("[Omar Diallo|person] met [Ines Varga|person 2].")
    doc.chains[0].link = Link("stale")
    before = copy.deepcopy(doc)
    assert ids(Linker(base)(doc)) == [None, "p1"]
    assert doc == before


def test_wrong_arguments_are_explained(base):
    with pytest.raises(InputError, match="from 0 to 1"):
        Linker(base, threshold=float("nan"))
    with pytest.raises(InputError, match="SQLiteBase"):
        Linker("base.sqlite")
    with pytest.raises(InputError, match="resolved document"):
        Linker(base)("Paris")


def test_threads_share_a_linker(base, resolved):
    docs = [resolved("[Paris|place]"), resolved("[Ines Varga|person]")] * 50
    with ThreadPoolExecutor(4) as pool:
        assert [ids(doc) for doc in pool.map(Linker(base), docs)] == [["Q90"], ["p1"]] * 50


def test_the_starter_base(resolved):
    doc = resolved(
        "[Albert Einstein|person] left [Germany|place] for [the U.S.|place 2] with [Ines Varga|person 2]."
    )
    linked = Linker()(doc)
    assert ids(linked) == ["Q937", "Q183", "Q30", None]
    assert linked.chains[2].link.url == "https://en.wikipedia.org/wiki/United_States"
    assert "CC BY 4.0" in SQLiteBase().credit


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Amazon|organization] sells books.", "Q3884"),
        ("[The Senate|organization] met.", None),
        ("[The Senate|organization] met, and [the U.S.|place] waited.", "Q66096"),
    ],
)
def test_namesakes_in_the_starter_base(resolved, text, expected):
    assert ids(Linker()(resolved(text)))[0] == expected


def test_some_of_a_people_are_not_the_people():
    doc = Document.from_words([["many", "Americans"]])
    doc.words[1].upos, doc.words[1].xpos = "PROPN", "NNPS"
    doc.chains = [Chain(n, [doc.mention_of_words(n, 2)], entity_type="person") for n in (0, 1)]
    assert ids(Linker()(doc)) == [None, "Q846570"]


def test_a_surname_that_was_given_up_does_not_name_its_bearer(resolved):
    class Base:
        def search(self, name, limit=20):
            return [Entity("a1", "Lena Vale", ("Lena Kovacs",), "person")]

    link = Linker(Base())
    assert [ids(link(resolved(f"[{name}|person]"))) for name in ("Vale", "Kovacs")] == [["a1"], [None]]


_PIECES = [
    *"Paris The of and de Dr. Jr. , ( ) - 's U.S. 1 city King ’ _ \0 é NOT \" * İ".split(),
    " ",
    "\ud800",
]


@given(
    st.lists(st.lists(st.sampled_from(_PIECES), max_size=7).map(" ".join), max_size=20),
    st.sampled_from([None, "person", "place", "time"]),
)
def test_any_mention_text_is_accepted(base, texts, entity_type):
    doc = Document("")
    for text in texts:
        mention = Mention(len(doc.text), len(doc.text) + len(text), text)
        doc.chains.append(Chain(len(doc.chains), [mention], entity_type=entity_type))
        doc.text += text
    for linked in link_across([Linker(base)(doc), doc]):
        assert [chain.mentions for chain in linked.chains] == [chain.mentions for chain in doc.chains]
        assert all(chain.collection_id != "" for chain in linked.chains)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[The University of Illinois at Chicago|organization] is large.", "Q955764"),
        ("[Blair|person] opened the door.", None),
        ("[Blair|person] flew to London.", None),
        ("[Prime Minister Blair|person] spoke.", "Q9545"),
        ("[Tony Blair|person] spoke.", "Q9545"),
        ("[BA|organization] wrote to us.", None),
        ("[John Smith|person] wrote to us.", None),
        ("[Robin Lee|person] wrote to us.", None),
        ("[Plato|person] wrote.", "Q859"),
        ("[Apex|organization] wrote to us.", None),
        ("[Tesco|organization] wrote to us.", "Q487494"),
        ("We ate at [McDonald's|organization].", "Q38076"),
        ("[Russia|place] is large.", "Q159"),
        ("We swam at [Long Beach, CA|place].", "Q16739"),
        ("We swam at [Long Beach, NY|place].", None),
    ],
)
def test_the_starter_base_links_a_name_only_as_far_as_it_tells(resolved, text, expected):
    assert ids(Linker()(resolved(text))) == [expected]


def test_a_name_that_is_only_a_piece_of_a_longer_one_is_not_linked():
    treaty = "[t:abstract Treaty/NNP of/IN/case>Paris [p:place Paris/NNP/nmod>Treaty ] ]"
    assert Linker()(described(treaty)).chains[1].link is None
    assert Linker()(described(treaty, "[p:place Paris/NNP/nsubj>grew ] grew/VBD")).chains[1].link.id == "Q90"
