"""Possessives, articles and verb agreement."""

import pytest

from anaphora.english import plural_noun
from anaphora.english._inflection import definite, plural_verb, possessive, reinflect, singular_verb
from anaphora.text import segment

VERBS = """run:runs go:goes watch:watches fix:fixes try:tries play:plays die:dies pass:passes use:uses
ache:aches focus:focuses woo:woos buzz:buzzes quiz:quizzes are:is were:was have:has do:does Don’t:Doesn’t
ARE:IS can:can won't:won't"""


@pytest.mark.parametrize("pair", VERBS.split())
def test_verbs_go_both_ways(pair):
    plural, singular = pair.split(":")
    assert (singular_verb(plural), plural_verb(singular)) == (singular, plural)


@pytest.mark.parametrize(
    ("text", "subject", "number", "changes"),
    [
        ("She never sings.", 0, "plural", ["sing"]),
        ("She's gone home and is asleep.", 0, "plural", ["'ve", "are"]),
        ("She’s asleep.", 0, "plural", ["’re"]),
        ("Doesn't he sing?", 2, "plural", ["Do"]),
        ("She sang.", 0, "plural", []),
        ("They will sing.", 0, "singular", []),
        ("They painted it and were glad.", 0, "singular", ["was"]),
        ("They and Ben sing.", 0, "singular", []),
        ("Ask them questions.", 1, "singular", []),
    ],
)
def test_agreement_without_syntax(text, subject, number, changes):
    assert list(reinflect(segment(text).words, subject, number).values()) == changes


def test_possessives():
    assert possessive("Tavius", plural=False) == "Tavius's"
    assert possessive("the bakers", plural=True) == "the bakers'"
    assert possessive("the men", plural=True, apostrophe="’") == "the men’s"
    assert possessive("Lloyd's", plural=False) == "Lloyd's"


def test_definite():
    assert [definite(text) for text in ("an owl", "A cat", "Ana")] == ["the owl", "The cat", "Ana"]


@pytest.mark.parametrize(
    "pair", "eel:eels fox:foxes city:cities day:days wolf:wolves knife:knives ox:oxen".split()
)
def test_the_plural_of_a_noun(pair):
    singular, plural = pair.split(":")
    assert plural_noun(singular) == plural
