import pytest
from hypothesis import given, strategies as st

from anaphora.english import names_differ
from anaphora.english._names import Name, clash, initials, is_variant, parse_name, unrelated


def name(text):
    return parse_name(text.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mrs. Okonkwo 's", Name(("okonkwo",), "mrs", "feminine")),
        ("Mr . Vrask", Name(("vrask",), "mr", "masculine")),
        ("mr. vrask", Name(("vrask",), "mr", "masculine")),
        ("Dr. Ana de Souza , Jr.", Name(("ana", "souza"), "dr", suffix="jr")),
        ("Kenyan Prime Minister Wanjiru Ndegwa", Name(("wanjiru", "ndegwa"), "minister")),
        ("the Bank of Tuvalu", Name(("bank", "tuvalu"), phrasal=True)),
        ("Yun Ki - tae", Name(("yun", "ki-tae"))),
        ("Samir al-Khoury’s", Name(("samir", "khoury"))),
        ("Lena King", Name(("lena", "king"))),
        ("the U.N.", Name(("un",), acronym=True)),
    ],
)
def test_parts_of_names(text, expected):
    assert name(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "-",
        "She",
        "Sir",
        "The",
        "Nobody",
        "the dog",
        "a Roman Catholic",
        "the Home Secretary",
        "the President of the Senate",
        "the wife of Mr. Oru",
        "Mr. and Mrs. Oru",
        "Mr. Oru 's house",
        "mr. oru's house",
        "Her Mother",
        "Ana and Ben",
        "Ana 's dog",
        "the president of Peru",
    ],
)
def test_other_phrases_are_no_names(text):
    assert name(text) is None


def test_lower_case_names_need_vouching_for():
    assert name("tavi oru") is None
    assert parse_name(["tavi", "oru"], proper=True) == name("Tavi Oru")


@pytest.mark.parametrize(
    ("a", "b", "relation"),
    [
        ("Mr. Osei", "Mrs. Osei", clash),
        ("Miss Osei", "Mrs. Osei", clash),
        ("Abena Osei", "Kofi Osei", clash),
        ("Paul Osei", "Paula Osei", clash),
        ("Abena Osei", "Abena Park", clash),
        ("K. Osei", "Abena Osei", clash),
        ("Kofi Osei Jr.", "Kofi Osei Sr.", clash),
        ("Abena Osei", "Dr. Osei", is_variant),
        ("Abena Osei", "Abena", is_variant),
        ("Abena Yaa Osei", "A. Osei", is_variant),
        ("Lin Meihua", "Meihua Lin", is_variant),
        ("Bill Osei", "William Osei", is_variant),
        ("the Harbour Safety Board", "HSB", is_variant),
        ("Zoë Osei", "Zoe Osei", is_variant),
        ("Kofi Osei", "Player of the Year", unrelated),
        ("Osei", "Park", unrelated),
        ("Miss Abena", "Miss Osei", unrelated),
    ],
)
def test_relations_of_names(a, b, relation):
    for first, second in ((name(a), name(b)), (name(b), name(a))):
        assert [r for r in (clash, is_variant, unrelated) if r(first, second)] == [relation]


def test_initials():
    assert initials("the Office of Rural Roads 's".split()) == {"ORR", "OORR"}
    assert "USRS" in initials("US River Survey".split())
    assert initials(["the", "Senate"]) == set()


@given(st.lists(st.sampled_from("Mr. the of Jr. , . - 's Ana I A al- King and 7 ' É".split()), max_size=5))
def test_any_words_give_a_name_with_parts_or_none(words):
    found = parse_name(words)
    assert found is None or (all(found.parts) and is_variant(found, found))
    assert all(initials(words))


@pytest.mark.parametrize(
    "other, differ", [("Owen L. Quill", True), ("Owen Quill", False), ("Owen Tom Lee Quill", False)]
)
def test_middle_initials_tell_people_apart(other, differ):
    assert names_differ(parse_name("Owen T. L. Quill".split()), parse_name(other.split())) == differ
