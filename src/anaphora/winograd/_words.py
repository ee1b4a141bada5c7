"""The plain view of words that the solver and the builder of its lexicon share."""

from __future__ import annotations

import re

from anaphora.english import is_auxiliary, pronoun

DETERMINERS = frozenset(
    "the a an this that these those my your his her its our their some each every another".split()
)
LINKS = frozenset(
    """of in on at to for from with by about into onto over under near behind beside between through without
    who whom whose which that""".split()
)
"""The words that open a phrase or clause after a noun."""

_FUNCTION_WORDS = (
    DETERMINERS
    | LINKS
    | frozenset(
        """and or but because so since as if than while when although though not no never too very more less
        most much really quite also still just already always often now then there be been being get gets got
        getting seems seemed became becomes one all any such other something someone""".split()
    )
)
_WORD = re.compile(r"[^\W_]+(?:n['’]t)?|['’]s\b|[^\w\s]")
_ENDING = re.compile(r"(?<=..(.))(ie[sdr]|iest|ing|est|e[sdr]|[esy]|\1)$")


def split(text: str) -> list[str]:
    return _WORD.findall(text)


def is_content(word: str) -> bool:
    """Whether a word in lower case has a meaning of its own."""
    return word.isalpha() and not (word in _FUNCTION_WORDS or is_auxiliary(word) or pronoun(word))


def stem(word: str) -> str:
    """What the forms of a word have in common, roughly: *soft* of *softer*, *hid* of *hides* and *hiding*."""
    for _ in range(4):
        word = _ENDING.sub("", word)
    return word


def predicate(words: list[str]) -> str | None:
    """The verb or adjective that the words after a subject say of it: *large* of *is too large*."""
    for word in words[:5]:
        if is_content(word):
            return word
        if not word[0].isalpha() or word in LINKS or word in DETERMINERS or word in ("and", "or", "but"):
            break
    return None
