import pytest

from anaphora.errors import InputError
from anaphora.winograd._casting import castings
from anaphora.winograd._cloze import cloze
from anaphora.winograd._knowledge import agreement, selection
from anaphora.winograd._language_model import _articles
from anaphora.winograd._question import question


def ask(marked, *candidates):
    """The question about the word in brackets."""
    start, end = marked.index("["), marked.index("]") - 1
    return question(marked.replace("[", "").replace("]", ""), (start, end), candidates)


def favourite(source, marked, *candidates):
    scores = source(ask(marked, *candidates))
    return candidates[scores.index(max(scores))] if len(set(scores)) > 1 else None


@pytest.mark.parametrize(
    ("word", "fits", "misfits"),
    [
        ("she", "my aunt", "my uncle"),
        ("he", "Mr. Oru", "Mrs. Vane"),
        ("she", "Olivia", "Thomas"),
        ("he", "the surveyor", "the ladder"),
        ("it", "the ladder", "the surveyor"),
        ("it", "the glass", "the glasses"),
        ("they", "the knives", "the drawer of the desk"),
        ("they", "Oru and Vane", "the kettle"),
        ("they", "the council", "the permit"),
        ("xe", "the pilot", "the pilots"),
    ],
)
def test_agreement(word, fits, misfits):
    assert favourite(agreement, f"Then [{word}] fell.", misfits, fits) == fits


@pytest.mark.parametrize("word", ["he", "she", "they", "xe", "_"])
def test_an_occupation_or_an_unlisted_name_has_no_gender(word):
    assert favourite(agreement, f"Then [{word}] fell.", "the nurse", "the plumber", "Oru") is None


def test_selectional_preferences():
    assert favourite(selection, "Soon we ate [it].", "the plate glass", "the cheese") == "the cheese"
    assert favourite(selection, "Soon [they] laughed.", "the boxes", "the sailors") == "the sailors"


def test_a_candidate_is_cut_to_its_noun_unless_that_hides_the_difference():
    cores = [c.core for c in ask("[it]", "Oru's red car", "a man with a hat", "Dr. Vane, a vet").candidates]
    assert cores == ["red car", "man", "Dr. Vane"]
    cores = [c.core for c in ask("[it]", "the man in red", "the man in blue").candidates]
    assert cores == ["the man in red", "the man in blue"]


def test_the_mask_gets_the_article_and_the_case_of_its_place():
    assert _articles(ask("Then [it] fell.", "the cup", "saucer")) == [" the "]
    assert _articles(ask("Then [she] fell.", "Oru", "the pilot")) == ["", " the "]
    assert _articles(ask("Then the [_] fell.", "the cup", "the saucer")) == [""]
    assert ask("We took [her] coat.", "a", "b").owns
    assert not ask("We took [her] to town.", "a", "b").owns


def test_people_get_short_names_and_change_places():
    def cast(*arguments):
        made = castings(ask(*arguments), lambda piece: [0] * (len(piece) // 4))
        return [(each.before, [c.core for c in each.candidates]) for each in made]

    assert cast("Dr. Okonkwo met Oru. Okonkwo's cat bit [him].", "Dr. Okonkwo", "Oru", "cat") == [
        ("Kevin met Oru. Kevin's cat bit ", ["Kevin", "Oru", "cat"]),
        ("Oru met Kevin. Oru's cat bit ", ["Oru", "Kevin", "cat"]),
    ]
    assert cast("Elizabeth met Tom and [she] left.", "Elizabeth", "Tom") == [
        ("Sarah met Tom and ", ["Sarah", "Tom"])
    ]
    assert cast("Reykjavik beat Oslo as [it] won.", "Reykjavik", "Oslo") == [
        ("Reykjavik beat Oslo as ", ["Reykjavik", "Oslo"])
    ]


def test_only_the_subwords_that_tell_candidates_apart_are_scored():
    made = cloze("a b", ". c", ["x y", "z y", "y"], lambda piece: list(map(ord, piece.strip())), 0)
    assert (made.ids, made.place) == ([97, 98, 0, 46, 99], 2)
    assert made.targets == [[ord("x")], [ord("z")], [ord("y")]]


@pytest.mark.parametrize(
    ("text", "span", "candidates", "message"),
    [
        (b"it", (0, 2), ["a", "b"], "must be a string"),
        ("it fell", "it", ["a", "b"], "offsets"),
        ("it fell", (5, 9), ["a", "b"], "no span"),
        ("it fell", (2, 3), ["a", "b"], "no pronoun"),
        ("it fell", (0, 1), ["a", "b"], "cuts a word"),
        ("it fell", (0, 2), "ab", "a list of 2"),
        ("it fell", (0, 2), ["a"], "a list of 2"),
        ("it fell", (0, 2), ["a", " "], "a candidate is a phrase"),
        ("it fell", (0, 2), ["a", "a"], "twice"),
    ],
)
def test_bad_questions_are_refused(text, span, candidates, message):
    with pytest.raises(InputError, match=message):
        question(text, span, candidates)
