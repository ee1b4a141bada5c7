"""The phrase that a definition speaks of, found from the words next to it."""

from __future__ import annotations

import re

from anaphora.document import QUOTES, Span, Word
from anaphora.english import ARTICLES, PARTICLES, PREPOSITIONS
from anaphora.text import _lexicon

_FUNCTION_WORDS = (
    _lexicon.SENTENCE_OPENERS
    | _lexicon.UNFINISHED
    | PREPOSITIONS
    | {"whereas", "be", "which", "shall", "any"}
)
_DETERMINERS = ARTICLES | {"this", "its", "their", "his", "her", "our"}
_COMPANY_FORMS = frozenset(
    "inc llc l.l.c ltd limited lp l.p llp plc corp co s.a n.v b.v n.a ag gmbh jr".split()
)
_DESCRIBES = frozenset({"a", "an", "having", "with", "whose", "located", "residing", "of"})
_BEFORE_PARTY = frozenset({"between", "among", "and", "by", ":", ";", ",", ")", "whereas"})
_TO_PARTY = frozenset({"to", "from", "with", "for", "and", "by"})
_ROLE = re.compile(
    r"(?!order|offer|letter|quarter|matter|number|fee).*(?:[eo]r|ee|ant)|landlord|company|client|agent"
)
_NOMINAL = ("NOUN", "PROPN", "ADJ", "NUM")
_LONGEST = 12


def long_form(words: list[Word], short: Span, within: Span) -> Span | None:
    """The words at the end of `within` that `short` abbreviates, if it looks like an acronym.

    Its letters must begin the words, or else lie in them in order with the first at the start, as Schwartz
    and Hearst (2003) have it.
    """
    parts = words[slice(*short)]
    written = "".join(word.text for word in parts)
    capitals = sum(map(str.isupper, written))
    if parts[-1].end - parts[0].start != len(written) or capitals < 2 or len(written) > min(12, 3 * capitals):
        return None
    letters = [letter for letter in written.removesuffix("s").lower() if letter.isalnum()]
    first, end = within
    found, count = None, 0
    for start in range(end - 1, first - 1, -1):
        text = words[start].text
        if not (text[0].isalnum() or text in "-–/&,'s’s") or text == written:
            break
        count += text[0].isalnum() and text.lower() not in _FUNCTION_WORDS
        if count > len(letters) + 2 or end - start > 2 * _LONGEST:
            break
        if text[0].lower() != letters[0] or (text.lower() in _FUNCTION_WORDS and text != "The"):
            continue
        texts = [word.text.lower() for word in words[start:end]]
        if _lie_in(letters, "".join(text[0] for text in texts)):
            found = start
            break
        if found is None and _lie_in(letters, "".join(texts)) and len("".join(texts)) > len(written) + 2:
            found = start
    if found is None or words[end - 1].text.lower() in _FUNCTION_WORDS or words[end - 1].text == ",":
        return None
    while found - 2 >= first and words[found - 1].text == "-" and words[found - 1].end == words[found].start:
        found -= 2
    return found, end


def _lie_in(letters: list[str], text: str) -> bool:
    rest = iter(text)
    return all(letter in rest for letter in letters)


class Phrases:
    """Finds names and short noun phrases among some words. `first` and `end` bound each search."""

    def __init__(self, words: list[Word], lower: list[str]) -> None:
        self._words, self._lower = words, lower

    def is_name(self, at: int) -> bool:
        text = self._words[at].text
        return (
            text[0].isalnum()
            and not text.islower()
            and not text.isdigit()
            and self._lower[at] not in _FUNCTION_WORDS
        )

    def _is_nominal(self, at: int) -> bool:
        word = self._words[at]
        return self.is_name(at) or (word.upos in _NOMINAL and self._lower[at] not in _FUNCTION_WORDS)

    def _is_form(self, at: int) -> bool:
        return self._lower[at].rstrip(".") in _COMPANY_FORMS

    def _joins(self, at: int) -> bool:
        """Whether the word ties the two beside it into one name: *Bank of Leeds*, *Acme, Inc.*"""
        word = self._lower[at]
        if word == ",":
            return self._is_form(at + 1)
        is_hyphen = word == "-" and self._words[at - 1].end == self._words[at].start
        return is_hyphen or word in ("of", "&") or (word in PARTICLES and word not in _FUNCTION_WORDS)

    def name_from(self, first: int, end: int) -> Span | None:
        at = first
        while at < min(end, first + _LONGEST):
            if self.is_name(at) or (at > first and self._lower[at].isdigit() and len(self._lower[at]) < 3):
                at += 1
            elif first < at < end - 1 and self._joins(at) and self.is_name(at + 1):
                at += 2
            elif (
                first < at < end - 3 and self._lower[at : at + 3 : 2] == ["(", ")"] and self._is_form(at + 3)
            ):
                at += 4  # Tovik (UK) Ltd
            else:
                break
        return (first, at) if at > first else None

    def noun_from(self, first: int, end: int) -> Span | None:
        """A common noun with its modifiers, if punctuation follows it."""
        at = first + (first < end and self._lower[first] in ARTICLES)
        while at < end and (self._is_nominal(at) or self._lower[at] == "-"):
            at += 1
        is_whole = first < at < end and self._lower[at] in (",", ")", ".", "or") and self._is_nominal(at - 1)
        return (first, at) if is_whole else None

    def name_around(self, at: int, first: int, end: int) -> Span | None:
        if not self.is_name(at):
            return None
        start = at
        while start > max(first, at - _LONGEST):
            if self.is_name(start - 1):
                start -= 1
            elif start - 1 > first and self._joins(start - 1) and self.is_name(start - 2):
                start -= 2
            else:
                break
        return start, (self.name_from(at, end) or (at, at + 1))[1]

    def with_article(self, span: Span, first: int) -> Span:
        return span[0] - (span[0] > first and self._lower[span[0] - 1] in _DETERMINERS), span[1]

    def before(self, first: int, end: int, *, alone: bool = False) -> Span | None:
        """The name or noun phrase that ends at `end`. With `alone`, not if it hangs on an earlier noun."""
        end -= end > first and self._lower[end - 1] in QUOTES
        if end <= first or not self._is_nominal(end - 1):
            return None
        start = (self.name_around(end - 1, first, end) or (end - 1, end))[0]
        while (
            start > first
            and not self.is_name(end - 1)
            and (self._is_nominal(start - 1) or self._lower[start - 1] == "-")
        ):
            start -= 1
        start, end = self.with_article((start, end), first)
        hangs = start - 2 >= first and self._lower[start - 1] in PREPOSITIONS and self._is_nominal(start - 2)
        return None if alone and hangs else (start, end)

    def defined(self, term: Span, first: int, end: int) -> Span | None:
        """What a contract's term stands for, among the words since the last definition."""
        lower = self._lower
        end -= end > first and lower[end - 1] == ","
        names = self._names(first, end)
        party = next((name for name in names if self._is_party(name, first, end)), None)
        own = set(lower[slice(*term)]) - _FUNCTION_WORDS
        # A short form of a name: *Acme Tools, Inc., of Leeds ("Acme")*.
        for name in reversed(names) if party is None else [party]:
            is_short = own <= set(lower[slice(*name)]) or long_form(self._words, term, name)
            if is_short and (name == party or name[1] == end):
                return self._whole_title(name, first)
        if lower[term[1] - 1] == "date":
            return self._date(first, end)
        if party:
            return party
        if (
            names
            and names[-1][1] == end
            and lower[end - 1] not in own
            and _ROLE.fullmatch(lower[term[1] - 1])
        ):
            name = self.with_article(names[-1], first)
            if name[0] > first and (
                lower[name[0] - 1] in _TO_PARTY or self._words[name[0] - 1].upos == "VERB"
            ):
                return name
        near = self.before(first, end, alone=True)
        if near is None or lower[near[0] - 1] == "," or any(map(str.isdigit, lower[slice(*near)])):
            return None
        if set(lower[slice(*near)]) < own or not (self.is_name(end - 1) or lower[near[0]] in _DETERMINERS):
            return None
        opens = near[0] == first or lower[near[0] - 1] in ("between", "among", "by", "whereas")
        is_second = lower[near[0] - 1] == "and" and near[0] - first < 5 and self.is_name(end - 1)
        return near if opens or is_second or lower[term[1] - 1] == lower[end - 1] else None

    def _whole_title(self, name: Span, first: int) -> Span:
        """A name from its article on, if capitals lead back to one: *this Licence and Supply Agreement*."""
        for at in range(name[0] - 1, max(first, name[0] - _LONGEST) - 1, -1):
            if self._lower[at] in ("this", "the") and self._lower[at + 1] not in ("and", ","):
                is_title = at == name[0] - 1 or (
                    self._lower[at] == "this" and self._lower[name[0] - 1] != ","
                )
                return (at, name[1]) if is_title else name
            if not self.is_name(at) and self._lower[at] not in ("and", ",", "-"):
                break
        return name

    def _names(self, first: int, end: int) -> list[Span]:
        names = []
        while first < end:
            name = self.name_from(first, end)
            names += [name] if name else []
            first = name[1] if name else first + 1
        return names

    def _is_party(self, name: Span, first: int, end: int) -> bool:
        """Whether a name is introduced as contracts do it: *between Acme, a company of Leeds*."""
        lower, (start, stop) = self._lower, name
        after = stop + (lower[stop] == ",") if stop < end else end
        if (
            after >= end
            or lower[after] not in _DESCRIBES
            or (start > first and lower[start - 1] not in _BEFORE_PARTY)
        ):
            return False
        is_named = lower[after] in ("a", "an") or self._is_form(stop - 1)
        rest = set(lower[after:end])
        return is_named and rest.isdisjoint(
            ("between", "shall", "will", "agrees", "desires", "wishes", "owns")
        )

    def _date(self, first: int, end: int) -> Span | None:
        """The date that ends at `end`."""
        start = end
        while start > first and self._is_in_date(start - 1):
            start -= 1
        while start < end and self._lower[start] in (",", "of"):
            start += 1
        is_date = 1 < end - start < 9 and self._lower[end - 1].isdigit() and len(self._lower[end - 1]) == 4
        return self.with_article((start, end), first) if is_date else None

    def _is_in_date(self, at: int) -> bool:
        return self._lower[at][0].isdigit() or self._lower[at] in (",", "of", "day") or self.is_name(at)
