"""Corrections and casts hold, and what follows from them follows."""

import pytest
from hypothesis import given, strategies as st
from scored import decoded, ids

import anaphora
from anaphora import AnaphoraWarning, InputError

TWO = "[Ana] met [Bea] . [She 0:5 1:3] sat , and [she 0:6 2:5] read . [Ana] left ."


@pytest.mark.parametrize(
    ("corrections", "chains"),
    [
        (None, [0, 1, 0, 0, 0]),
        ({"same": [[1, 2]]}, [0, 1, 1, 1, 0]),
        ({"different": [[0, 2]]}, [0, 1, 1, 1, 0]),
        ({"different": [[2, 4]]}, [0, 1, 1, 1, 0]),
        ({"new": [2]}, [0, 1, 2, 2, 0]),
        ({"same": [[0, 1]]}, [0, 0, 0, 0, 0]),
        ({"different": [[0, 4]]}, [0, 1, 0, 0, 2]),
        ({"same": [[1, 4]], "different": [[0, 4]]}, [0, 1, 0, 0, 1]),
        ({"same": [[1, 2], [0, 3]]}, [0, 1, 1, 0, 0]),
    ],
)
def test_a_correction_holds_and_the_pronouns_after_it_follow(corrections, chains):
    assert ids(TWO, corrections=corrections) == chains


def test_a_pronoun_given_to_a_later_name_does_not_drag_that_name_along():
    assert ids("[Bob] [he 0:9] [Carl] [Carl]", corrections={"same": [[1, 3]]}) == [0, 1, 1, 1]


PAIRS = st.lists(st.lists(st.integers(0, 7), min_size=2, max_size=2, unique=True), max_size=4)


@given(PAIRS, PAIRS)
def test_any_corrections_hold_or_are_refused_as_contradictory(same, different):
    groups = [{n} for n in range(8)]
    for a, b in same:
        groups = [groups[a] | groups[b] if a in group or b in group else group for group in groups]
    source = "|0 [Ana] [I 0:9] [Bea] [she 2:5] |1 [Cy] [I 1:9] [Bea 2:9] [her 3:7 6:2]"
    if any(b in groups[a] for a, b in different):
        with pytest.raises(InputError, match="different, and also the same"):
            ids(source, corrections={"same": same, "different": different})
        return
    chains = ids(source, corrections={"same": same, "different": different})
    assert all(chains[a] == chains[b] for a, b in same)
    assert all(chains[a] != chains[b] for a, b in different)


@pytest.fixture(scope="module", params=["tiny", "mention-rank"])
def model(request):
    return anaphora.load(request.param, threads=1)


TEXT = 'Marta Oke, a baker, sold her old bicycle to Bea. It was raining. "I shall miss the thing," she said.'


def at(words):
    return [TEXT.index(words), TEXT.index(words) + len(words), words]


def test_mentions_are_added_removed_and_given_other_borders(model):
    corrections = {
        "add": [at("sold"), at("It"), at("a baker")],
        "remove": [at("Bea")],
        "reborder": [[at("her old bicycle"), at("bicycle")]],
        "same": [[at("her old bicycle"), at("the thing")]],
    }
    doc = model(TEXT, corrections=corrections)
    texts = {mention.text for mention in doc.mentions}
    assert {"sold", "It", "a baker", "bicycle"} <= texts and not {"Bea", "her old bicycle"} & texts
    assert ["bicycle", "the thing"] in [[m.text for m in chain.mentions] for chain in doc.chains]
    assert doc.non_referring == []


def test_a_name_and_a_speaker_are_taken_as_given(model):
    speech = at('"I shall miss the thing,"')
    doc = model(TEXT, corrections={"names": [[at("Bea"), "Beatrix Lind"]], "speakers": [[speech, at("Bea")]]})
    bea = doc.chains[doc.quotations[0].speaker]
    assert (bea.name, doc.quotations[0].confidence) == ("Beatrix Lind", 1)
    assert "I" in [mention.text for mention in bea.mentions]
    assert model(TEXT, corrections={"speakers": [[speech, None]]}).quotations[0].speaker is None


@pytest.mark.parametrize(
    ("corrections", "message"),
    [
        ([], "expected an object"),
        ({"format": 2}, "format 2"),
        ({"smae": []}, "unknown key 'smae'"),
        ({"same": [[0, 9]]}, r"same, entry 1: expected \[start, end\]"),
        ({"add": [[0, 999]]}, "no span in a text of 100"),
        ({"add": [[1, 5]]}, "inside a word"),
        ({"add": [[0, 5, "Maria"]]}, "should be 'Maria' and is 'Marta'; the text has changed"),
        ({"remove": [at("Bea")], "new": [at("Bea")]}, "'Bea' at .* is removed, and another"),
        (
            {"same": [[at("her"), at("Bea")]], "new": [at("Bea")]},
            "said to be new, and also the same as 'her'",
        ),
        ({"names": [[at("Bea"), "A"], [at("Bea"), "B"]]}, "named 'A' .* named 'B'"),
        ({"names": [[at("Bea"), " "]]}, "a name must be some text"),
    ],
)
def test_bad_corrections_are_named(resolver, corrections, message):
    with pytest.raises(InputError, match=message) as caught:
        resolver(TEXT, corrections=corrections)
    assert caught.value.source == "corrections"


CAST = [
    {"name": "Ada Oke", "aliases": ["the doctor", "Miss Oke"], "gender": "feminine"},
    {"name": "Eve Oke", "aliases": ["Miss Oke"], "gender": None},
]


def test_each_listed_person_is_one_chain_under_the_given_name():
    doc = decoded("[Ada] [Eve 0:9] [The doctor] [ADA OKE 1:9] [Eve Oke 0:9]", cast=CAST)
    assert [(chain.name, len(chain.mentions)) for chain in doc.chains] == [("Ada Oke", 3), ("Eve Oke", 2)]


def test_a_shared_alias_goes_by_the_scores_or_else_to_the_latest():
    assert ids("[Ada] [Eve] [Zoe] [Miss Oke 0:-1 1:-3 2:9] [Eve] [Miss Oke]", cast=CAST) == [0, 1, 2, 0, 1, 1]


def test_a_listed_gender_counts_from_the_first_mention():
    assert ids("[Ada] [Eve] [he 0:4 1:2]", cast=CAST) == [0, 1, 1]


def test_a_person_who_never_occurs_is_a_warning():
    with pytest.warns(AnaphoraWarning, match="never mentions 'Eve Oke'"):
        decoded("[Ada]", cast=CAST)


def test_a_correction_that_joins_two_of_the_cast_is_named():
    with pytest.raises(InputError, match=r"'Eve Oke' by the cast.*same as 'Ada Oke'"):
        decoded("[Ada] [Eve]", cast=CAST, corrections={"same": [[0, 1]]})


@pytest.mark.parametrize(
    ("cast", "message"),
    [
        ({"name": "Ada"}, "expected a list"),
        ([{"name": "Ada"}, {"name": "ada"}], "entries 1 and 2 are both named"),
        ([{"aliases": ["Ada"]}], "entry 1: it needs a name"),
        ([{"name": "Ada", "gender": "blue"}], "the gender of 'Ada' is 'blue'"),
        ([{"name": "Ada", "aliases": [3]}], "must be a list of names"),
    ],
)
def test_a_bad_cast_is_named(cast, message):
    with pytest.raises(InputError, match=message) as caught:
        decoded("[Ada]", cast=cast)
    assert caught.value.source == "cast"
