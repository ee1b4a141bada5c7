import numpy as np
from hypothesis import given, strategies as st

from anaphora import Document
from anaphora.decoding import GENDER_CODES
from anaphora.english import without_clause
from anaphora.neural import _features as features, _memory as memory, _trees as trees
from anaphora.neural._layout import Layout, Speller
from anaphora.neural._rivals import Phrases, without_rivals
from anaphora.neural._spans import Spans, all_spans, likely_spans
from anaphora.text import segment
from anaphora.training._lexicon import lexicon


def windows(doc, size=320):
    """Windows whose subwords are the pieces of text themselves."""
    return list(Layout(Speller(lexicon("en"), lambda piece: (piece,)), size).windows(doc))


def read(window):
    return "".join(piece for word in window.subwords for piece in word).strip()


def test_given_words_are_spaced_as_in_print():
    doc = Document.from_words([["“", "I", "do", "n’t", "(", "yet", ")", ",", "”", "she", "said", "."]])
    assert read(windows(doc)[0]) == '"I don\'t (yet)," she said.'


def test_given_speakers_read_like_a_transcript():
    given = Document.from_words(
        [["Hello", "."], ["Sit", "."], ["Thanks", "."]], speakers=["AnaRuiz", "AnaRuiz", "Ben"]
    )
    raw = segment("[10:01] Ana Ruiz: Hello. Sit.\n[10:02] Ben: **Thanks**. 🎉")
    assert read(windows(given)[0]) == read(windows(raw)[0]) == "Ana Ruiz: Hello. Sit. Ben: Thanks."


@given(st.lists(st.integers(1, 300), min_size=1, max_size=8), st.integers(32, 400))
def test_windows_hold_every_word_once_and_fit_the_encoder(lengths, size):
    doc = Document.from_words([["word"] * length for length in lengths])
    laid_out = windows(doc, size)
    assert [n for window in laid_out for n in window.tokens["word"]] == list(range(len(doc.words)))
    assert max(len(window.tokens) for window in laid_out) <= 510


def test_spans_stay_inside_sentences():
    firsts, lasts = all_spans(windows(Document.from_words([["a", "b", "c"], ["d"]]))[0], 2)
    assert list(zip(firsts, lasts, strict=True)) == [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (3, 3)]


def test_of_crossing_spans_the_better_stays():
    firsts, lasts, scores = np.array([0, 1, 1, 2, 4]), np.array([1, 2, 1, 3, 4]), np.array([3, 2, 1, 1, -1])
    assert sorted(likely_spans(Spans(firsts, lasts, scores), 0)) == [0, 2, 3]


@given(st.lists(st.integers(1, 9), min_size=1, max_size=4), st.integers(0, 1000))
def test_any_scores_give_one_tree_a_sentence(lengths, seed):
    borders, segment_of = np.cumsum([0, *lengths]), np.repeat(np.arange(len(lengths)), lengths)
    scores = np.random.default_rng(seed).normal(size=(sum(lengths),) * 2)
    parents = trees.decode(np.where(segment_of[:, None] == segment_of, scores, -60), borders)
    tops = np.arange(len(parents))
    for _ in parents:
        tops = parents[tops]
    assert (parents[tops] == tops).all()
    assert (segment_of[tops] == segment_of).all()
    assert len(set(tops)) == len(lengths)


def test_mentions_get_heads_acronyms_and_the_gender_of_their_title():
    words = ["Mrs.", "Oke", "left", "the", "Bank", "of", "Upper", "Tarn", "for", "BUT", "and", "her", "cat"]
    tokens = windows(Document.from_words([words]))[0].tokens
    parents = np.array([1, 2, 2, 4, 2, 7, 7, 4, 9, 2, 12, 12, 9])
    table, heads = features.mention_table(tokens, parents, np.array([0, 3, 9, 11]), np.array([1, 7, 9, 12]))
    assert heads.tolist() == [1, 4, 9, 12]
    assert table["gender"].tolist() == [GENDER_CODES["feminine"], 0, 0, 0]
    assert table["letters"][2] == table["initials"][1] != table["initials"][0]
    pairs = features.pair_features(table, np.tile(table, (4, 1))) - np.cumsum((0, *features.PAIR_SIZES[:-1]))
    assert ((pairs >= 0) & (pairs < features.PAIR_SIZES)).all()


def test_memory_is_bounded_and_keeps_an_old_main_character():
    count = 3 * (memory.RECENT + memory.OLDER)
    table = np.zeros(count, features.MENTION)
    table["number"] = table["core"] = np.arange(count)
    table["capital"][0] = 1
    uses = np.ones(count)
    uses[0] = 30
    kept = memory.Rows(table, *[np.zeros(count)] * 4, uses).forgetting().table["number"].tolist()
    assert len(kept) <= memory.RECENT + memory.OLDER
    assert kept[0] == 0
    assert kept[-memory.RECENT :] == list(range(count - memory.RECENT, count))


def test_a_name_is_read_without_its_relative_clause_unless_it_is_coordinated():
    words = Document.from_words([["Ana", "Oke", ",", "who", "sings", ",", "and", "Ben"]]).words
    words[7].head, words[7].deprel = 0, "conj"
    assert without_clause(words, 0, 5) == ["Ana", "Oke"]
    assert len(without_clause(words, 0, 8)) == 8


def test_a_head_has_one_span_and_a_weak_coordination_is_a_candidate():
    # old Ana and Ben left
    parents, conjuncts = np.array([1, 4, 3, 1, 4]), np.array([0, 0, 0, 1, 0], bool)
    firsts, lasts = np.array([(0, 1), (3, 3), (1, 1), (0, 3), (3, 4)]).T
    spans = Spans(firsts, lasts, np.array([2.0, 1.5, 1.0, -2.0, -2.0]))
    assert without_rivals([0, 1, 2], spans, Phrases(parents, conjuncts, np.zeros(5))) == [0, 1, 3]
