"""The spelling under which names are compared. A base stores these keys, so they are part of its format."""

from __future__ import annotations

import re
import unicodedata

from anaphora.english import initials
from anaphora.linking._entities import Entity

_WORD = re.compile(r"[^\W_]+(?:[+#]+(?!\w))?")
_DOTTED = re.compile(r"(?<![\w.])(?:[a-z]\.){2,}|(?<![\w.])(?:[a-z]\.)+[a-z](?![\w])")
_APOSTROPHE = re.compile(r" ?['’ʼ](?=s\b)|['’ʼʻ]")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_ABBREVIATIONS = {"st": "saint", "mt": "mount", "ft": "fort", "univ": "university", "dept": "department"}
_LEGAL_FORMS = frozenset("co corp corporation gmbh inc incorporated limited llc ltd plc".split())
_COUNTRIES = {"us": "united states", "uk": "united kingdom"}

FUNCTION_WORDS = frozenset(
    """a about after against all also an and any are as at be been before being between both but by can could
    de did do does during each for from had has have he her here him his how i if in into is it its many may
    me more most much my near no not now of on once one only or other our out over s same she should since so
    some such than that the their them then there these they this those through to under until up upon very
    was we were what when where which while who whom whose will with within would you your""".split()
)


def words_of(text: str) -> list[str]:
    """The words of `text` without case, accents or punctuation: *U.S.* gives `us`."""
    text = text.casefold()
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text).casefold().translate(_LETTERS)
        text = "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))
    if "." in text:
        text = _DOTTED.sub(lambda match: match[0].replace(".", "") + " ", text)
    return _WORD.findall(_APOSTROPHE.sub("", text).replace("&", " and "))


def key_of(name: str) -> str:
    """One spelling for *The St. Louis Post-Dispatch* and *Saint Louis Post Dispatch Inc.*."""
    words = words_of(name)
    if len(words) > 1:
        words = [_ABBREVIATIONS.get(word, word) for word in words[words[0] == "the" :]]
    if len(words) > 1 and words[-1] in _LEGAL_FORMS:
        words.pop()
    return " ".join(_COUNTRIES.get(word, word) for word in words)


def acronyms_of(entity: Entity) -> set[str]:
    """The keys of the acronyms, of three letters or more, that texts may coin from an entity's name."""
    if entity.type == "person" or entity.name.islower() or entity.name.count(" ") < 2:
        return set()
    return {key_of(acronym) for acronym in initials(entity.name.split()) if len(acronym) > 2}


def topics_of(text: str) -> set[str]:
    """The words that tell what `text` is about, cut short so that *Australia* meets *Australian*."""
    return {
        word.removesuffix("s")[:6] for word in words_of(text) if len(word) > 2 and word not in FUNCTION_WORDS
    }


def named_topics(text: str) -> set[str]:
    """The topics of the words with a capital."""
    return topics_of(" ".join(word for word in text.split() if word[0].isupper()))
