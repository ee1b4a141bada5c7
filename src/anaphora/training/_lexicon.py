"""The lexicon that a new model takes along, so that the neural code itself knows no language."""

from __future__ import annotations

from anaphora.decoding import FIRST_PLURAL, FIRST_SINGULAR, GENDER_CODES, SECOND
from anaphora.english import COUNTERPARTS, DEMONSTRATIVES, PARADIGMS, PRONOUNS, gender_of_word
from anaphora.neural import WordKind
from anaphora.text import ANY_LANGUAGE
from anaphora.training import _pronouns as pronouns

_MINOR = "the a an 's of at in on for to and or with by from".split()


def lexicon(language: str) -> dict[str, list[int]]:
    """Empty for one language that is not English, whose models then learn all this from the encoder."""
    kinds = _english() if language == "en" else _of_any_language() if language == ANY_LANGUAGE else {}
    return {word: list(kind) for word, kind in sorted(kinds.items())}


def _of_any_language() -> dict[str, WordKind]:
    """English gives its function words and usual pronouns. Its nouns and *ze* mean other things elsewhere."""
    english = _english()
    other = len(PARADIGMS) + 3
    lists = {
        pronouns.MINOR: WordKind(minor=1),
        pronouns.ARTICLE_OR_PRONOUN: WordKind(paradigm=other, minor=1),
        pronouns.OTHER: WordKind(paradigm=other),
        pronouns.SELF: english["i"],
        pronouns.WE: english["we"],
        pronouns.YOU: english["you"],
    }
    return {
        word: kind
        for word, kind in english.items()
        if kind.gender != GENDER_CODES["nonbinary"] and (kind.paradigm or not kind.gender)
    } | {word: kind for words, kind in lists.items() for word in words.split()}


def _english() -> dict[str, WordKind]:
    kinds = {
        word: WordKind(gender=GENDER_CODES.get(gender_of_word(word), 0)) for word in (*COUNTERPARTS, "mx")
    }
    kinds |= {word: WordKind(minor=1) for word in _MINOR}
    paradigms = list(PARADIGMS.values())
    for word, form in PRONOUNS.items():
        paradigm = form.paradigm
        first = FIRST_SINGULAR if paradigm.number == "singular" else FIRST_PLURAL
        person = {1: first, 2: SECOND}.get(paradigm.person, 0)
        kinds[word] = WordKind(person, GENDER_CODES.get(paradigm.gender, 0), paradigms.index(paradigm) + 1)
    for word in DEMONSTRATIVES:
        kinds[word] = WordKind(paradigm=len(paradigms) + (2 if word.endswith("se") else 1), minor=1)
    return kinds | {"US": WordKind(), "IT": WordKind()}
