"""A phrase's words as they are written in the middle of another sentence: definite, with no stray capital."""

from __future__ import annotations

import re
from collections.abc import Mapping

from anaphora.english import POSSESSIVES, TITLES, definite
from anaphora.rewriting._phrases import Phrase
from anaphora.rewriting._source import Source

_DETERMINERS = frozenset(
    """the a an this that these those my your his her its our their some several many both all another
    such""".split()
)
_NUMBERS = "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|thirty|forty|fifty"
_AMOUNT = re.compile(
    r"(?:a few|(?:a couple|a lot|lots|a number) of|several|some|both|(?:so )?many|one) "
    r"(?!of |the |hundred|thousand)"
)
_COUNTED = re.compile(rf"(?:(?:about|around|nearly|over|at least|more than) )?((?:{_NUMBERS}|[\d,]+) .*)")
_ALWAYS_CAPITAL = frozenset(
    """african american arab asian australian brazilian british canadian catholic chinese christian danish
    democratic dutch egyptian english european french german greek hindu indian iranian irish islamic israeli
    italian japanese jewish kenyan korean latin mexican muslim nigerian norwegian pakistani palestinian polish
    portuguese republican roman russian scottish soviet spanish swedish swiss turkish ukrainian victorian
    welsh i""".split()
)
_ARTICLE_IN_NAME = re.compile(r"The (?:Hague|Gambia|Bahamas)\b")


def wording(source: Source, phrase: Phrase, substitutes: Mapping[int, str]) -> str:
    """The text of a phrase, with `substitutes` for some of its words, and code between backticks."""
    parts, previous, opened = [""], None, None
    for word in phrase.words:
        code = source.code_at(word)
        if previous is not None:
            parts[-1] += "`" * (opened not in (None, code)) + _gap(source, previous, word)
        if word in phrase.conjuncts:
            parts.append("")
        if code:
            parts[-1] += "`" * (code != opened) + source.words[word].text
        else:
            parts[-1] += substitutes.get(word) or _spelling(source, phrase, word)
        previous, opened = word, code
    parts[-1] += "`" * (opened is not None)
    if phrase.proper and not phrase.conjuncts and not parts[0].startswith(("a ", "an ")):
        return re.sub(r"^the (?=\w)", "The ", parts[0]) if _keeps_article(source, phrase) else parts[0]
    if len(parts) == 1 and not substitutes and _is_bare_but_specific(source, phrase):
        return "the " + parts[0]
    return "".join(map(_definite, parts))


def _gap(source: Source, previous: int | None, word: int) -> str:
    """One space where the text has any, as a name may have been broken over two lines."""
    if previous is None or source.words[word].text in (",", "'s", "’s"):
        return ""
    gaps = "".join(source.gap_before(number) for number in range(previous + 1, word + 1))
    if source.words[previous].text == "-" and not source.gap_before(previous):
        return ""
    return gaps if gaps in ("", "\xa0") else " "


def _spelling(source: Source, phrase: Phrase, word: int) -> str:
    """A word without the capitals that only its place in the text gave it."""
    text = source.words[word].text
    lower = text.lower()
    if text.isupper() and phrase.proper and text.title() in source.spellings and text not in source.spellings:
        return text.title()
    if text.isupper() and source.is_shouted(word) and text not in ("I", "US"):
        return lower if lower in source.spellings or lower in _DETERMINERS or not phrase.proper else text
    is_first = word == phrase.words[0]
    if not is_first or not text[:1].isupper() or not (text[1:].islower() or len(text) == 1):
        return text
    if lower in _DETERMINERS and len(phrase.words) > 1:
        is_title = phrase.proper and (lower != "the" or not source.opens_sentence(word))
        return text if is_title and not _is_indefinite(source, phrase) else lower
    if not phrase.proper and phrase.origin.mention.text.lower() in source.texts_of(phrase.origin.chain):
        return lower
    if not source.opens_sentence(word) or lower in _ALWAYS_CAPITAL or text in source.spellings:
        return text
    return lower if _is_common_word(source, phrase, word) else text


def _is_indefinite(source: Source, phrase: Phrase) -> bool:
    """Whether a phrase that is tagged as a name is like *A Norwegian*, and not like *A Christmas Carol*."""
    first = phrase.words[0]
    return source.tree.lower(first) in ("a", "an") and len(phrase.words) == 2 and source.opens_sentence(first)


def _is_common_word(source: Source, phrase: Phrase, word: int) -> bool:
    """Whether a word that opens a sentence is no name. Taggers take unknown names for nouns."""
    lower, upos = source.tree.lower(word), source.words[word].upos
    if upos == "PROPN" or (phrase.proper and (upos is None or word == phrase.head)):
        return not phrase.proper and (lower in source.spellings or len(phrase.words) == 1)
    is_titled = (
        all(source.words[other].text[:1].isupper() for other in phrase.words[1:]) and word != phrase.head
    )
    if is_titled or (phrase.proper and lower.rstrip(".") in TITLES):
        return False
    if lower in source.spellings:
        return True
    following = source.words[word + 1].text if word + 1 in phrase.words else ""
    if following in POSSESSIVES or following.istitle() or phrase.conjuncts:
        return source.tag(word) in ("NNS", "JJ", "CD")
    if word != phrase.head or phrase.plural:
        return True
    is_named_kind = phrase.origin.mention.entity_type in ("person", "organization", "place")
    return not is_named_kind and source.genders_of(phrase.origin.chain) <= {"neuter"}


def _keeps_article(source: Source, phrase: Phrase) -> bool:
    return bool(_ARTICLE_IN_NAME.match(source.doc.text, source.words[phrase.words[0]].start))


def _definite(text: str) -> str:
    """*A cat*, *some cats* and *two cats* are *the cat*, *the cats* and *the two cats* the second time."""
    if amount := _AMOUNT.match(text):
        return "the " + text[amount.end() :]
    if counted := _COUNTED.match(text):
        return "the " + counted[1]
    if text.startswith("another "):
        return "the " + text[2:]
    return definite(text) if text[:1].islower() else text


def _is_bare_but_specific(source: Source, phrase: Phrase) -> bool:
    """Whether a noun with no determiner is some things (*she bought apples*) and not a kind (*cats purr*)."""
    tree, head = source.tree, phrase.head
    if tree.lower(phrase.words[0]) in _DETERMINERS or tree.children(head, "det", "nmod:poss", "nummod"):
        return False
    if phrase.plural and any(
        child > phrase.words[-1] and tree.lower(phrase.words[-1] + 1) != ","
        for child in tree.children(head, "acl")
    ):
        return True  # *Patients who cough* are not all patients.
    role = tree.role(head)
    if role != "object" and not (phrase.plural and role in ("subject", "oblique", "indirect-object")):
        return False
    verb = tree.clause(head)
    tags = [source.tag(word) for word in (*tree.children(verb, "aux", "cop"), verb)]
    is_order = tags == ["VB"] and tree.relation(verb) == "root" and not tree.children(verb, "nsubj")
    is_aspect = len(tags) > 1 and tags[-1] in ("VBN", "VBG") and not tree.children(verb, "aux:pass")
    return tags[0] == "VBD" or is_order or is_aspect
