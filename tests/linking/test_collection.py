from itertools import permutations

import pytest

from anaphora.linking import Linker, link_across


@pytest.fixture
def first_ids(resolved):
    """The id of the first chain of each text."""
    return lambda *texts: [doc.chains[0].collection_id for doc in link_across(map(resolved, texts))]


@pytest.mark.parametrize(
    "texts",
    [
        ("[Ines Varga|person] left.", "[Dr. Ines Varga|person] is back.", "[I. Varga|person] wrote."),
        ("[Tarn Water Board|organization] met.", "[The TWB|organization] voted."),
        ("[the United Nations|organization], or [UN|organization]", "[The UN|organization] voted."),
        ("[Nordvik Labs Ltd|organization] grew.", "[Nordvik Labs|organization]", "[Nordvik|organization]"),
        ("[Millbrook|place] grew.", "[sleepy Millbrook|place] woke."),
        (
            "[Ines Varga|person] joined [Nordvik Labs|organization].",
            "[Varga|person] left [Nordvik Labs|organization].",
        ),
        (
            "[Pip|person] met [Joe|person 2] and [Biddy|person 3].",
            "[Pip|person] left [Biddy|person 2] and [Joe|person 3].",
        ),
    ],
)
def test_one_entity_has_one_id(first_ids, texts):
    ids = first_ids(*texts)
    assert ids[0] is not None
    assert set(ids) == {ids[0]}


@pytest.mark.parametrize(
    "texts",
    [
        ("[Ines Varga|person] left.", "[Pal Varga|person] left."),
        ("[Mr. Jo Osei|person] left.", "[Mrs. Jo Osei|person] left."),
        ("[Tom|person] baked.", "[Tom|person] swam."),
        ("[Ines Varga|person] studies eels.", "[Varga|person] scored twice."),
        ("[Tarn University|organization] grew.", "[Tarn|place] is dry."),
        ("[Jordan|person] left.", "[Jordan|place] is dry."),
        ("[Millbrook, Ohio|place] grew.", "[Millbrook, Maine|place] shrank."),
        ("[Tarn Water Board|organization]", "[Tall Wheat Bakery|organization]", "[TWB|organization]"),
        (
            "[Ines Varga|person] of [Nordvik|organization]",
            "[Pal Varga|person] of [Nordvik|organization]",
            "[Varga|person] of [Nordvik|organization]",
        ),
    ],
)
def test_different_or_doubtful_entities_have_different_ids(first_ids, texts):
    ids = first_ids(*texts)
    assert None not in ids
    assert len(set(ids)) == len(texts)


@pytest.mark.parametrize(
    "text",
    [
        "[she|person]",
        "[the dog|animal]",
        "[the University|organization]",
        "[Monday|time]",
        "[Table 2|abstract]",
    ],
)
def test_what_has_no_name_has_no_id(first_ids, text):
    assert first_ids(text, text) == [None, None]


def test_ids_do_not_depend_on_the_order(first_ids):
    texts = [
        "[Varga|person] of [Tarn|place]",
        "[Ines Varga|person] of [Tarn|place]",
        "[Tom|person]",
        "[Tom|person]!",
    ]
    expected = dict(zip(texts, first_ids(*texts), strict=True))
    assert expected[texts[0]] == "ines-varga"
    for order in permutations(texts):
        assert dict(zip(order, first_ids(*order), strict=True)) == expected


def test_a_link_gives_the_id_and_keeps_namesakes_apart(base, resolved):
    texts = ["[Paris|place], France", "[Paris, Texas|place]", "[Joe Biden|person]", "[Joseph Biden|person]"]
    docs = link_across(map(Linker(base), map(resolved, texts)))
    assert [doc.chains[0].collection_id for doc in docs] == ["Q90", "Q830149", "Q6279", "Q6279"]


def test_the_input_is_unchanged(resolved):
    doc = resolved("[Ines Varga|person]")
    assert link_across([doc])[0].chains[0].collection_id == "ines-varga"
    assert doc.chains[0].collection_id is None
