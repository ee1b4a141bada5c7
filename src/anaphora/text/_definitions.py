"""What a text says is one: acronyms, defined terms and other names.

Word order and capitals do most of the work, as parsers go astray in the long sentences of contracts. Tags and
trees are used where the words have them. What is doubtful is left out, since the decoder obeys the rest.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from anaphora.document import CLOSING_QUOTES, OPENING_QUOTES, QUOTES, Document, Span
from anaphora.english import POSSESSIVES, TITLES, Tree, pronoun
from anaphora.text._noun_phrases import Phrases, long_form

Kind = Literal["acronym", "term", "alias", "meaning"]


class Definition(NamedTuple):
    """The words `term` stand for the words `phrase`. A `meaning` explains its term and is no mention."""

    term: Span
    phrase: Span
    kind: Kind


_CALLED = r"(?:(?:referred to|known|designated)(?: herein| hereinafter| in this \w+)? as|called)"
_HEREINAFTER = r"(?:hereinafter|hereafter|herein|henceforth)(?: ,)?(?: also| sometimes)?"
# These match words in lower case, joined by spaces.
_BEFORE_TERM = re.compile(rf"(?:{_HEREINAFTER} )?(?:{_CALLED} )?(?:[,:] )?(?:the |this |or )?")
_ALIAS = re.compile(
    r"""(?:(?:also|better|otherwise|formerly|commonly|popularly|later|now|previously)\ known\ as
    |(?:also|otherwise|commonly)\ (?:called|referred\ to\ as)|alias|aka|a\.k\.a\.?|[adf]\ /\ [kb]\ /\ a|n[ée]e
    |nicknamed|(?:doing\ business|trading)\ as|dba)\ """,
    re.VERBOSE,
)
_LATER_TERM = re.compile(rf"{_HEREINAFTER} (?:{_CALLED} )?")
_ALIAS_STARTS = frozenset(
    """also better otherwise formerly commonly popularly later now previously alias aka a.k.a. a.k.a d f née
    nee nicknamed doing trading dba hereinafter hereafter /""".split()
)
_MEANS = re.compile(r"(?:shall |will )?(?:means?|refers? to|is defined as) (?:[,:] )?")
_NAME_IS = re.compile(r"(?:(?:real|true|full|maiden|own) )?name (?:is|was|'s|’s) ")
_CALLERS = frozenset({"everyone", "everybody", "always", "all", "friends", "people", "family"})
_NEW_TITLES = frozenset({"mrs", "lady", "madame", "mme", "lord", "sir", "dame"})
_CUES = _ALIAS_STARTS | {
    "(",
    "means",
    "mean",
    "refers",
    "became",
    "become",
    "called",
    "call",
    "calls",
    "name",
}
_LONGEST_TERM = 8
_LONGEST_BRACKET = 24


def definitions(doc: Document) -> list[Definition]:
    """What a segmented document says is one, in text order. Spans are of words, without quotation marks."""
    return list(_Finder(doc).find())


class _Finder:
    def __init__(self, doc: Document) -> None:
        self._doc = doc
        self._lower = [word.text.lower() for word in doc.words]
        self._phrases = Phrases(doc.words, self._lower)
        self._first = self._end = self._since = 0
        """The sentence's borders, and where the last definition in it ended."""

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self._doc)

    def find(self) -> Iterator[Definition]:
        lower, terms = self._lower, set()
        for sentence in self._doc.sentences:
            self._first = self._since = sentence.first_word + sentence.label_words
            self._end = sentence.end_word
            for at in range(self._first, self._end):
                if lower[at] in _CUES and (found := self._at(at)) and found.term not in terms:
                    terms.add(found.term)
                    self._since = max(self._since, found.term[1])
                    yield found

    def _at(self, at: int) -> Definition | None:
        word = self._lower[at]
        if word == "(":
            return self._bracket(at)
        if word in ("means", "mean", "refers"):
            return self._meaning(at - (self._lower[at - 1] in ("shall", "will")))
        if word in _ALIAS_STARTS:
            return self._alias(at - (word == "/"))
        return self._stated(at)

    def _after(self, pattern: re.Pattern[str], at: int) -> int | None:
        """The word after those from `at` on that a pattern matches."""
        match = pattern.match(" ".join(self._lower[at : min(at + 14, self._end)]) + " ")
        return at + match[0].count(" ") if match else None

    def _quoted(self, at: int) -> Span | None:
        """The words inside the quotation marks that open at `at`, if they are few."""
        lower = self._lower
        if at < self._end and lower[at] in OPENING_QUOTES:
            for end in range(at + 2, min(at + 2 + _LONGEST_TERM, self._end)):
                if lower[end] in "()":
                    break
                if lower[end] in CLOSING_QUOTES:
                    return at + 1, end - (lower[end - 1] in ".," and end > at + 2)
        return None

    def _bracket(self, at: int) -> Definition | None:
        """*Chronic kidney disease (CKD)*, *CKD (chronic kidney disease)* and *Ana Oke ("Tenant")*."""
        lower, words = self._lower, self._doc.words
        closers = (n for n in range(at + 2, min(at + _LONGEST_BRACKET, self._end)) if lower[n] in ");,")
        closing = next(closers, None)
        if closing is None or at == self._first:
            return None
        start = self._after(_BEFORE_TERM, at + 1) or at + 1
        quoted = self._quoted(start)
        term = quoted or (start, closing)
        if term[0] >= term[1] or (
            words[at - 1].end == words[at].start and (not quoted or words[at - 1].text.islower())
        ):
            return None
        if phrase := long_form(words, term, (self._since, at - (lower[at - 1] in QUOTES))):
            return Definition(term, self._phrases.with_article(phrase, self._first), "acronym")
        if not quoted and lower[closing] == ")" and long_form(words, (at - 1, at), term) == term:
            return Definition((at - 1, at), term, "acronym")
        if quoted:
            is_term = lower[min(term[1] + 1, self._end - 1)] in (")", "or") or lower[term[1]] == ","
        else:
            is_term = lower[at + 1].startswith("here") and self._phrases.name_from(start, closing) == term
        if is_term and words[term[0]].text[0].isupper():
            phrase = self._phrases.defined(term, self._since, at)
            self._since = term[1]
            return phrase and Definition(term, phrase, "term")
        return None

    def _meaning(self, at: int) -> Definition | None:
        """*"Territory" means the north of Spain.*"""
        start = self._after(_MEANS, at)
        if not start or start >= self._end - 1 or self._lower[at - 1] not in CLOSING_QUOTES:
            return None
        for opening in range(at - 3, max(at - 3 - _LONGEST_TERM, self._first - 1), -1):
            if term := self._quoted(opening):
                return Definition(term, (start, self._end - (self._lower[self._end - 1] in ".;")), "meaning")
        return None

    def _alias(self, at: int) -> Definition | None:
        """*Ida Marrow, alias Mrs. Finch* and *Acme Ltd, hereinafter "the Seller"*."""
        lower = self._lower
        start, kind = self._after(_ALIAS, at), "alias"
        if start is None:
            start, kind = self._after(_LATER_TERM, at), "term"
        if start is None or at <= self._first:
            return None
        start += start < self._end and lower[start] == "the"
        term = self._quoted(start) or self._phrases.name_from(start, self._end)
        if not term and kind == "alias" and lower[start - 1] != "alias":
            term = self._phrases.noun_from(start, self._end)
        if not term:
            return None
        if kind == "term":
            phrase = self._phrases.defined(term, self._since, at - (lower[at - 1] == "("))
            return phrase and Definition(term, phrase, "term")
        end = at - (lower[at - 1] in ("is", "was", "are", "were"))
        if end < at and lower[end - 1] not in ("which", "who"):
            phrase = self._phrases.before(self._first, end)
            phrase = phrase if phrase and phrase[0] == self._first else None
        else:
            end -= lower[end - 1] in ("which", "who")
            is_apart = lower[end - 1] in (",", "(", "—", "–", "--")
            phrase = self._phrases.before(self._first, end - is_apart, alone=True)
            if not is_apart and not (phrase and self._phrases.is_name(phrase[1] - 1)):
                return None
        return phrase and Definition(term, phrase, "alias")

    def _stated(self, at: int) -> Definition | None:
        """*She became Mrs. Crake*, *everyone called her Poppy* and *her real name was Annis Pyle*."""
        lower, word = self._lower, self._lower[at]
        who: int | None
        if word == "name":
            who = at - 1 - (not pronoun(lower[at - 1]))
            start = self._after(_NAME_IS, who + 1) if lower[max(who, 0)] in ("my", "his", "her") else None
        elif word.startswith("call"):
            who, start = at + 1, at + 2
            is_habit = not _CALLERS.isdisjoint(lower[max(at - 2, self._first) : at])
            if not is_habit or start >= self._end or lower[who] not in ("me", "him", "her"):
                return None
        else:
            who, start = None, at + 1
            if start >= self._end or lower[start].rstrip(".") not in _NEW_TITLES:
                return None
        if start is None:
            return None
        term = self._quoted(start) or self._phrases.name_from(start, self._end)
        if not term or all(lower[n].rstrip(".") in TITLES for n in range(*term)):
            return None
        if (term[1] < self._end and lower[term[1]] in POSSESSIVES and lower[start] not in QUOTES) or not (
            self._tree.is_asserted(self._tree.clause(at))
        ):
            return None
        who = self._tree.subject(at) if who is None else who
        if who is None or who < self._first:
            return None
        phrase = (who, who + 1) if pronoun(lower[who]) else self._phrases.name_around(who, self._first, at)
        return phrase and Definition(term, phrase, "alias")
