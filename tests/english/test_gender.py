import pytest

from anaphora.english._gender import COUNTERPARTS, counterpart, gender_of_word


@pytest.mark.parametrize(
    ("gender", "words"),
    [
        ("feminine", "Mrs. Ms queen Wives actress sister-in-law great-aunt ma’am"),
        ("masculine", "MR Sir men boys ex-husband widower"),
        ("nonbinary", "Mx."),
        ("unknown", "nurse engineer actor chairman guys Mary John Dr. parent -"),
    ],
)
def test_only_definitions_state_a_gender(gender, words):
    assert {word: gender_of_word(word) for word in words.split()} == dict.fromkeys(words.split(), gender)


def test_counterparts_keep_the_number():
    assert [counterpart(w) for w in ("wives", "Lady", "lord", "nurse")] == [
        "husbands",
        "gentleman",
        "lady",
        None,
    ]
    assert [counterpart(w, "nonbinary") for w in ("women", "grandsons", "Mrs.")] == [
        "people",
        "grandchildren",
        "mx",
    ]


def test_no_counterpart_has_the_gender_of_its_word():
    for word in COUNTERPARTS:
        if gender_of_word(word) != "unknown":
            assert gender_of_word(counterpart(word)) != gender_of_word(word), word
