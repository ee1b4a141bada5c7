"""Who the people are is settled from all the names of a text."""

import pytest
from scored import decoded


def people(*uses, opening=""):
    """The names in each chain. Each name is used so often, and always far from the others."""
    doc = decoded(opening + " ".join(f"[{name}] ." for name, count in uses for _ in range(count)))
    return sorted(sorted({mention.text for mention in chain.mentions}) for chain in doc.chains)


@pytest.fixture(autouse=True)
def sentences(monkeypatch):
    monkeypatch.setattr("anaphora.english.Tree.sentence", lambda _, word: word)


def test_a_full_name_joins_its_halves():
    assert people(("Ada", 6), ("Miss Oke", 6)) == [["Ada"], ["Miss Oke"]]
    assert people(("Ada", 6), ("Miss Oke", 6), ("Ada Oke", 1)) == [["Ada", "Ada Oke", "Miss Oke"]]


def test_two_people_fused_by_a_strong_first_link_stay_two():
    assert people(("Ada", 5), ("Bea", 5), opening="[Ada] [Bea 0:20] ") == [["Ada"], ["Bea"]]


def test_a_surname_that_fits_two_sisters_joins_neither():
    found = people(("Ada", 6), ("Eve", 6), ("Miss Oke", 6), ("Ada Oke", 2), ("Eve Oke", 2))
    assert found == [["Ada", "Ada Oke"], ["Eve", "Eve Oke"], ["Miss Oke"]]


def test_a_wife_is_not_her_husbands_bare_name():
    pronouns = "[Joe] [he 0:9] [Joe] [he 2:9] [Joe] [he 4:9] "
    assert people(("Joe", 3), ("Mrs. Joe", 6), opening=pronouns) == [["Joe", "he"], ["Mrs. Joe"]]


def test_a_pet_name_joins_its_long_form():
    assert people(("Elizabeth", 6), ("Lizzy", 6)) == [["Elizabeth", "Lizzy"]]
