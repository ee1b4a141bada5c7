"""Find the names inside a mention: *former President Carter* has *President Carter* and *Carter*."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from anaphora.document import Document, Mention
from anaphora.english import ARTICLES, PARTICLES, POSSESSIVES, TITLES, Name, parse_name, pronoun
from anaphora.linking._keys import FUNCTION_WORDS, key_of
from anaphora.linking._types import type_of

Kind = Literal["proper", "generic", "common"]

_TOKEN = re.compile(r"['’][sS]\b|(?:\w\.){2,}|\w+(?:['’](?![sS]\b)\w+|[.&]\w+)*[+#]*|\S")
_LONGEST = 200
_LONGEST_COMMON = 4
_JOINERS = frozenset("- – . / &".split()) | (PARTICLES - {"of", "for", "the"})
_CONNECTORS = frozenset("of for the at on upon and v vs".split())
_AFTER_HEAD = FUNCTION_WORDS - ARTICLES - {"his", "her", "its", "our", "their", "my", "your", "de", "s"}
_NAMING_NOUNS = frozenset("city town village state province island country nation county region".split())
_GENERIC = TITLES | frozenset(
    """academy act administration assembly board center centre commission committee constitution crown
    downtown garden government group hall hill house mom mum dad office parliament program project report
    senate service army navy north south east west world""".split()
)
_HOLDERS = frozenset(
    "ambassador chair chairman director governor justice mayor minister president secretary speaker".split()
)
_GREETINGS = frozenset("dear dearest hello hey hi oh poor thanks".split())
_CALENDAR = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|march|april|may|june|july|august"
    r"|september|october|november|december|summer|winter|spring|autumn|century|\d.*"
)
_PARTS_OF_TEXT = frozenset(
    "appendix article chapter exhibit fig figure item page paragraph part phase section step table".split()
)


@dataclass(frozen=True, slots=True)
class Called:
    """One way that a chain is called.

    A `generic` name stands for a fuller one (*the University*), and a `common` one is no proper name
    (*marine biology*). `qualifier` is the place that follows a comma: *Paris, Texas*.
    """

    text: str
    key: str
    kind: Kind = "proper"
    person: Name | None = None
    qualifier: str = ""

    @property
    def size(self) -> int:
        """How many words tell this name from others. A person's title is not one."""
        return len(self.person.parts) if self.person else self.key.count(" ") + 1

    @property
    def is_acronym(self) -> bool:
        return 1 < len(self.key) <= 8 and " " not in self.key and self.text.isupper()


@dataclass(slots=True)
class _Token:
    text: str
    start: int
    end: int
    proper: bool
    tag: str | None

    @property
    def lower(self) -> str:
        return self.text.lower()


def names_in(doc: Document, mention: Mention, entity_type: str | None) -> list[Called]:
    """The names that a mention gives its entity. Syntax helps and is not needed."""
    if not mention.text or pronoun(mention.text):
        return []
    text = mention.text[:_LONGEST]
    tokens = _tokens(doc, mention, text)
    if not tokens:
        return []
    if tokens[0].tag == "IN" and tokens[0].text.islower():
        return []  # A clause: *for Congress to decide*.
    head = _head(doc, mention, tokens)
    if entity_type == "time" and _CALENDAR.fullmatch(tokens[head].lower):
        return []
    if entity_type == "person" and tokens[head].tag in ("NNPS", "NNS") and tokens[head].text.istitle():
        entity_type = "people"  # *the Tagbanwas* have no first name and surname
        tokens[head].proper |= not _opens_sentence(doc, mention.start + tokens[head].start)
    names = _proper_names(text, tokens, head, entity_type)
    is_shop = entity_type in ("organization", "place") and mention.role != "possessor"
    if names and is_shop and text[-2:] in POSSESSIVES and text.endswith(whole := names[0].text + text[-2:]):
        names.insert(0, Called(whole, key_of(whole)))  # We ate at *McDonald's*.
    if not names or tokens[head].lower in _NAMING_NOUNS:
        names += _introduced_names(text, tokens[head:], entity_type)
    return names if names or entity_type == "person" else _common_name(text, tokens)


def _opens_sentence(doc: Document, offset: int) -> bool:
    before = doc.text[max(0, offset - 3) : offset].rstrip(" ")
    return not before[-1:].isalnum() and not before.endswith(",")


def _introduced_names(text: str, tokens: list[_Token], entity_type: str | None) -> list[Called]:
    """The name after the noun that `tokens` start with: *poet Ana Osei*, *city of Lima*."""
    noun, *rest = tokens
    if noun.lower in _NAMING_NOUNS and rest and rest[0].lower == "of":
        rest = rest[1:]
    elif noun.proper or noun.lower in FUNCTION_WORDS:
        return []
    elif rest and (rest[0].lower in ("named", "called") or (rest[0].text == "," and entity_type == "person")):
        rest = rest[1:]
    if not rest or not rest[0].proper:
        return []
    after = [token.text for token in rest[_reach(rest, 0, 1, _JOINERS) + 1 :]]
    return [] if after and after[0] not in ",(" else _proper_names(text, rest, 0, entity_type)


def _tokens(doc: Document, mention: Mention, text: str) -> list[_Token]:
    """The mention's tokens, without the marks and the possessive around it."""
    words = doc.words[mention.first_word : mention.end_word] if mention.word_spans else []
    tags = {word.start - mention.start: (word.upos, word.xpos) for word in words}
    tokens: list[_Token] = []
    for match in _TOKEN.finditer(text):
        upos, xpos = tags.get(match.start(), (None, None))
        proper = _is_proper(match[0], upos, text[match.end() :], first=not tokens)
        tokens.append(_Token(match[0], match.start(), match.end(), proper, xpos))
    while tokens and (tokens[-1].text in POSSESSIVES or not tokens[-1].text[0].isalnum()):
        tokens.pop()
    first = next((number for number, token in enumerate(tokens) if token.text[0].isalnum()), 0)
    return tokens[first:]


def _is_proper(word: str, tag: str | None, rest: str, *, first: bool) -> bool:
    """Whether a word can be part of a name. `rest` is what follows it in the mention."""
    lower = word.lower()
    if not word[0].isalnum() or lower in _GREETINGS:
        return False
    if len(word) == 1 and word.isupper() and rest.startswith("."):
        return True  # an initial
    if lower in FUNCTION_WORDS:
        if word.isupper() and len(word) > 1:
            return tag in ("PROPN", None)
        return tag == "PROPN" and word.istitle() and lower not in ARTICLES
    if first and word.istitle() and tag not in (None, "PROPN"):
        # The capital may only open a sentence or a heading, unless another follows: *Digital Humanities*.
        return tag in ("ADJ", "NOUN") and (rest[1:2].isupper() or rest.startswith(" of "))
    return tag == "PROPN" or not (word.islower() or word[0].isdigit())


def _head(doc: Document, mention: Mention, tokens: list[_Token]) -> int:
    """The number of the head token. Without syntax, it is the last before a comma or a preposition."""
    ends = (n for n, t in enumerate(tokens) if n and (t.text in _AFTER_HEAD or t.text in ",(:;"))
    guess = next(ends, len(tokens)) - 1
    if mention.head is None or not doc.words:
        return guess
    offset = doc.words[mention.head].start - mention.start
    head = next((number for number, token in enumerate(tokens) if token.end > offset), len(tokens) - 1)
    # *Lima, Peru* is Lima, whichever of the two the parse prefers.
    return guess if guess < head and tokens[guess].proper and tokens[guess + 1].text == "," else head


def _reach(tokens: list[_Token], start: int, step: int, over: frozenset[str]) -> int:
    """The furthest token of a name from `start`, going `over` small words that have more name beyond."""
    reached = number = start
    while 0 <= (number := number + step) < len(tokens):
        token = tokens[number]
        if token.proper or token.text[0].isdigit():
            reached = number
        elif token.lower not in over:
            break
    return reached


def _proper_names(text: str, tokens: list[_Token], head: int, entity_type: str | None) -> list[Called]:
    if tokens[head].text[0].isdigit() and head and tokens[head - 1].proper:
        head -= 1
    while tokens[head].lower in _JOINERS and head < len(tokens) - 1:
        head += 1
    if not tokens[head].proper:
        return []
    first, core = _reach(tokens, head, -1, _JOINERS), _reach(tokens, head, 1, _JOINERS)
    last = _reach(tokens, core, 1, _JOINERS | _CONNECTORS)
    if tokens[first].lower in _PARTS_OF_TEXT and len(tokens[-1].text) <= 4 and first < len(tokens) - 1:
        return []

    def between(start: int, end: int) -> str:
        return " ".join(text[tokens[start].start : tokens[end].end].split())

    rest = [token.lower for token in tokens[core + 1 :]]
    coordinated = ("and" in rest or "or" in rest) and rest[0] in (",", "and", "or")
    if coordinated and (entity_type == "person" or rest[0] != "and" or last < len(tokens) - 1):
        return []
    opening = int(tokens[0].lower in ARTICLES and len(tokens) > 1)
    texts = []
    # A name may have any small word inside: *King's College, Cambridge*, *Alice in Wonderland*.
    lower = [token for token in tokens[opening:] if not token.proper and token.text.isalpha()]
    is_title = len(lower) <= 3 and all(token.lower in FUNCTION_WORDS for token in lower)
    if is_title and tokens[opening].proper and tokens[-1].proper and "(" not in rest:
        texts.append(between(opening, len(tokens) - 1))
    texts.append(between(first, last))
    if not coordinated:
        texts += [between(first, n - 1) for n in range(core + 2, last) if tokens[n].lower == "at"]
        if entity_type == "person" and tokens[core].lower not in TITLES:
            texts.append(between(first, core))
    mark, beyond = _name_after(tokens, last)
    if beyond and mark == "(" and (between(*beyond).isupper() or texts[-1].isupper()):
        texts.append(between(*beyond))
    qualifier = between(*beyond) if beyond and mark == "," and entity_type != "person" else ""
    return [called for each in dict.fromkeys(texts) if (called := _called(each, entity_type, qualifier))]


def _name_after(tokens: list[_Token], last: int) -> tuple[str, tuple[int, int] | None]:
    """The token after a name, and the first and last token of a second name that follows it."""
    words = [token.lower for token in tokens[last + 1 : last + 3]]
    start = last + 2 + (words[1:] == ["the"])
    if start >= len(tokens) or not tokens[start].proper:
        return "", None
    return words[0], (start, _reach(tokens, start, 1, _JOINERS | {"of"}))


def _called(text: str, entity_type: str | None, qualifier: str) -> Called | None:
    key = key_of(text)
    if len(key) < 2:
        return None
    if entity_type != "person":
        generic = key in _GENERIC or (" " not in key and type_of(key) is not None)
        return Called(text, key, "generic" if generic else "proper", None, qualifier)
    # *The Prime Minister of Peru* is whoever holds the office, but *Ana King* is a name.
    office = key.partition(" of ")[0].split()
    if office[-1] in _HOLDERS or key in TITLES:
        return Called(text, key, "generic")
    # A title may have a hyphen: *Major-General Scott*.
    first, *others = text.split()
    titles = first.split("-") if others and first.rpartition("-")[2].lower() in TITLES else [first]
    return Called(text, key, "proper", parse_name([*titles, *others], proper=True))


def _common_name(text: str, tokens: list[_Token]) -> list[Called]:
    """A short phrase that may name a concept. *The school* picks one out instead."""
    if tokens[0].lower == "the" and len(tokens) > 2:
        tokens = tokens[1:]
    if len(tokens) > _LONGEST_COMMON or tokens[0].lower in FUNCTION_WORDS or len(tokens[-1].text) < 3:
        return []
    phrase = " ".join(text[tokens[0].start : tokens[-1].end].split())
    return [Called(phrase, key, "common")] if (key := key_of(phrase)) else []
