"""Scoring documents: pairing them, and matching their mentions."""

from dataclasses import replace

import pytest

from anaphora import AnaphoraWarning, Chain, Document, InputError, Mention
from anaphora.document import EmptyNode
from anaphora.metrics import score

WORDS = "The old dog of Ana saw her cat".split()
TREE = [2, 2, 5, 4, 2, -1, 7, 5]


def document(*chains, words=WORDS, id=None, tree=False):
    """Chains of (first word, end) or (first word, end, head)."""
    doc = Document.from_words([words], id=id)
    for number, spans in enumerate(chains):
        mentions = [replace(doc.mention_of_words(*span[:2]), head=(*span, None)[2]) for span in spans]
        doc.chains.append(Chain(number, mentions))
    for word, head in zip(doc.words, TREE if tree else [], strict=False):
        word.head = head
    return doc


def found(key, response, *args, **options):
    return score(key, response, *args, **options).mentions.recall


@pytest.mark.parametrize(
    ("span", "matches"),
    [
        ((0, 5, 2), {"exact", "head", "partial"}),
        ((0, 5, 4), {"exact", "partial"}),
        ((0, 3, 2), {"head", "partial"}),
        ((2, 6, 2), {"head"}),
        ((0, 2, 1), set()),
    ],
)
def test_kinds_of_match(span, matches):
    key, response = document([(0, 5, 2)]), document([span])
    assert {match for match in ("exact", "head", "partial") if found(key, response, match)} == matches


def test_of_two_mentions_with_the_right_head_the_fuller_matches():
    key = document([(0, 5, 2), (6, 7, 6)])
    response = document([(2, 3, 2)], [(0, 3, 2), (6, 7, 6)])
    assert score(key, response, "head").muc.f1 == 1


def test_heads_come_from_the_tree_of_either_side():
    with pytest.warns(AnaphoraWarning, match="taken from the dependency tree") as caught:
        assert found(document([(0, 5)], tree=True), document([(1, 3)]), "head") == 1
    assert len(caught) == 2


def test_without_a_tree_first_words_are_heads():
    with pytest.warns(AnaphoraWarning, match="first words stand in"):
        assert found(document([(0, 5)]), document([(0, 1)]), "head") == 1


def test_a_discontinuous_mention_is_its_set_of_words():
    key, whole, pieces = document([(0, 5)]), document([(0, 5)]), document([(0, 5)])
    key.chains[0].mentions[0].word_spans = ((0, 3), (4, 5))
    pieces.chains[0].mentions[0].word_spans = ((0, 1), (1, 3), (4, 5))
    assert (found(key, whole), found(key, pieces)) == (0, 1)


def with_zero(id, deps):
    doc = document()
    doc.empty_nodes = [EmptyNode(0, id, deps)]
    doc.chains = [Chain(0, [Mention(0, 0, "", empty_nodes=(0,), empty_head=0)])]
    return doc


def test_zeros_match_by_their_dependencies_or_by_position():
    key, moved = with_zero("5.1", "6:nsubj"), with_zero("6.1", "6:nsubj")
    assert (found(key, moved), found(key, moved, zeros="linear")) == (1, 0)
    assert found(key, with_zero("6.1", "3:nsubj")) == 0
    assert found(with_zero("5.1", None), with_zero("5.1", None)) == 1


def test_a_response_without_empty_nodes_need_not_list_those_inside_a_mention():
    key = document([(0, 5)])
    key.empty_nodes = [EmptyNode(0, "2.1")]
    key.chains[0].mentions[0].empty_nodes = (0,)
    assert found(key, document([(0, 5)])) == 1


def test_a_side_without_words_is_compared_by_characters():
    key = document([(0, 5, 2), (6, 7, 6)], tree=True)
    response = Document(key.text, chains=[Chain(0, [Mention(0, 11, "The old dog"), Mention(23, 26, "her")])])
    assert (found(key, response), found(key, response, "partial")) == (0.5, 1)
    with pytest.warns(AnaphoraWarning, match="the response does not mark"):
        assert found(key, response, "head") == 1
    with pytest.raises(InputError, match="head match needs words"):
        score(response, response, "head")
    with pytest.raises(InputError, match="text differs at character 4: 'old"):
        score(key, replace(response, text="The big dog"))


def test_other_words_over_the_same_text_are_aligned_only_on_request():
    key = document([(0, 5, 2)])
    response = document([(0, 4, 1)], words=["The", "old dog", *WORDS[3:]])
    with pytest.raises(InputError, match="align by characters"):
        score(key, response)
    assert found(key, response, align="characters") == found(key, response, "head", align="characters") == 1


def test_documents_pair_by_id_in_any_order():
    first, second = document([(0, 1), (1, 2)], id="a"), document([(2, 3), (3, 4)], id="b")
    scores = score([first, second], iter([second, first]))
    assert [(doc.id, doc.conll_f1) for doc in scores.documents] == [("a", 1), ("b", 1)]


@pytest.mark.parametrize(
    ("response", "message"),
    [
        ([document(id="b")], "the response lacks document 'a' of the key; the key lacks document 'b'"),
        ([document(id="a"), document(id="a")], "the key lacks document 'a'"),
        ([document(), document()], "number 2 is the first without a partner"),
        (
            [document(id="a", words=WORDS[:1] + WORDS[2:])],
            r"8 words in the key and 7 in the response; .* word 2 \(sentence 1\): 'old' in the key, 'dog'",
        ),
        ([document(id="a", words=WORDS[:-1])], "'cat' in the key, nothing in the response"),
        ("response.conll", "formats.read"),
        ([[1, 2]], "score_clusters"),
    ],
)
def test_the_first_difference_is_named(response, message):
    with pytest.raises(InputError, match=message):
        score([document(id="a")], response)


def test_other_spellings_only_warn():
    with pytest.warns(AnaphoraWarning, match="spells 1 of its words .* 'cat' in the key, 'kat'"):
        assert found(document([(0, 3)]), document([(0, 3)], words=[*WORDS[:-1], "kat"])) == 1


def test_repeated_spans_are_named():
    key = document([(4, 5), (6, 7)], id="a")
    with pytest.warns(AnaphoraWarning, match=r"response of document 'a': 'Ana' \(words 5-5\)"):
        assert score(key, document([(4, 5), (6, 7)], [(4, 5)], id="a")).conll_f1 == 1
