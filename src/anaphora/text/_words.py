"""Words as GUM has them: clitics, most hyphens and all punctuation stand apart.

Each repetition that can fail is bounded, so the time is linear whatever the text.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable

from anaphora._sharing import shared
from anaphora.document import Span, Word
from anaphora.text import _lexicon

WordFinder = Callable[[str, int, int], list[Word]]
"""Is called like `find_words`."""


def _any_of(words: frozenset[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))


# What continues a word although `\w` does not match it: combining marks, soft hyphens and joiners.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x3100)) if unicodedata.category(c)[0] == "M")
_MARKS += "\xad\u200c\u200d\u2060\ufe00-\ufe0f\ufe20-\ufe2f"
_PLAIN = r"""[A-Za-z]{1,100}+(?=[\s,;!?)”"]|(?<=[a-z]{7})\.\s|\Z)"""
_LETTER = r"[^\W\d_]"
_END = r"(?![^\W_])"
_CLITIC = rf"['’](?i:s|re|ve|ll|d|m){_END}"
_RUN = rf"[^\W_][\w{_MARKS}]{{0,99}}(?<!_)"
_URL_PART = r"""[^\s<>()\[\]"“”`|]"""
_URL_REST = rf"""(?:{_URL_PART}|\({_URL_PART}{{0,80}}\)){{1,2000}}(?<![.,;:!?'’*_])"""
_MODIFIERS = rf"[{_MARKS}\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
_ABBREVIATIONS = _lexicon.LEADING_ABBREVIATIONS | _lexicon.TRAILING_ABBREVIATIONS

ADDRESS = rf"""
    (?<=\]\()[^\s()]{{1,2000}}(?=[)\s])
    | (?i:https?://|ftp://|file://|www\.|doi:|mailto:){_URL_REST}
    | [^\W_][\w.+-]{{0,63}}+@[\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{1,8}}
    | (?:[^\W_][\w-]{{0,62}}+\.){{1,4}}
      (?:com|org|net|edu|gov|io|uk|md|txt|py|js|json|html|pdf|csv|png|jpg){_END}(?:/{_URL_REST})?
"""
"""A verbose pattern for a Markdown link's target, a URL, an e-mail address, or a host or file name."""

ADDRESS_PATTERN = re.compile(rf"(?<![^\W_])(?:{ADDRESS})", re.VERBOSE)

_TOKEN = re.compile(
    rf"""
    (?=\S) (?:                                                      # or a space would try every branch
    (?P<plain>{_PLAIN}(?:\s{_PLAIN})*+)                             # most words, many in one match
    | [,;(“”"\]] | \.(?!\S)
    | {ADDRESS}
    | (?:{_LETTER}\.){{2,8}}(?!{_LETTER}{{2}}) | (?:Ph|Ed|[BM])\.(?:D|Sc|Ed|Phil)\.
    | [A-Z](?:\.[A-Z]){{1,7}}{_END}
    | (?P<dotted>{_LETTER}{{1,6}}+\.)(?!\.\.)
    | \d{{1,30}}(?:[.,:/]\d{{1,30}}){{1,8}}(?:(?:st|nd|rd|th|s){_END})?
    | \d{{1,9}}(?=(?:[ap]m|[kcm]?m|[km]?g|ml|ft|lbs?|mph){_END})
    | (?:\d{{3}}-){{1,2}}\d{{4}}(?!\d)
    | (?<=[\w.*)\]{_MARKS}]){_CLITIC} | (?i:n['’]t){_END}
    | (?<![^\W_])['’‘](?:(?i:em|tis|twas|til|cuz)|cause|bout|\d\ds?){_END}(?!['’])
    | (?<![\w\#@])[\#@]{_RUN}
    | (?i:s/he|y['’]all){_END} | [A-Z]{{1,3}}&[A-Z]{{1,3}}{_END}
    | (?P<word>(?:(?i:{_any_of(_lexicon.PREFIXES)})[-‐‑](?=[^\W_])){{0,3}}
        {_RUN}(?:(?!{_CLITIC})['’](?={_LETTER}){_RUN}){{0,3}}
        (?:-(?=[ ,](?!and\b|or\b|to\b)))?)                          # broken off: "th- there"
    | \x1b\[[\d;]{{0,20}}m                                          # a terminal's colour code
    | (?<!\S)[:;]-?[()DP](?!\S)
    | \[(?:\.\.\.|…)\] | [!?]{{1,100}} | '' | (?P<repeated>[-.*_=~`\#–—])(?P=repeated){{0,99}}
    | [\U0001f1e6-\U0001f1ff]{{2}}                                  # a flag
    | \S(?:\u200d[^\w\s]|{_MODIFIERS}){{0,99}}                      # a symbol, or emoji joined into one
    )
    """,
    re.VERBOSE,
)
_NUMBER_AHEAD = re.compile(r"\s{0,2}\d")
_UNSPACED = re.compile(r"\S+")
_FUSED = frozenset(form for word in _lexicon.FUSED for form in (word, word.title(), word.upper()))
_NEGATION = ("n't", "n’t")


def _is_abbreviation(stem: str, text: str, end: int) -> bool:
    """Whether the full stop that ends at `end` belongs to `stem`."""
    lower = stem.lower()
    if lower in _ABBREVIATIONS and not (stem in _lexicon.ALSO_WORDS and stem != "v"):
        return True
    if lower in _lexicon.BEFORE_NUMBERS and _NUMBER_AHEAD.match(text, end):
        return True
    if len(stem) == 1 and stem.isupper():
        return stem != "I" and text[max(end - 3, 0)] not in "°º"
    return False


def _pieces(text: str, start: int, end: int) -> tuple[Span, ...]:
    """A written word, cut in two where it is a contraction such as *don't* or *gonna*."""
    lower = text[start:end].lower()
    cut = end - 3 if lower.endswith(_NEGATION) else start + _lexicon.FUSED.get(lower, 0)
    if cut > start and text[start:end] not in ("IM", "Im", "Ive", "HES"):
        return (start, cut), (cut, end)
    return ((start, end),)


def find_words(text: str, start: int, end: int) -> list[Word]:
    """The words of `text[start:end]`, which cover all but its white space and depend on nothing outside."""
    part, words = text[start:end], []
    for match in _TOKEN.finditer(part):
        first, last = match.span()
        written, kind = match[0], match.lastgroup
        if kind is None or kind == "repeated":
            words.append(Word(start + first, start + last, shared(written)))
            continue
        if kind == "plain" and _FUSED.isdisjoint(run := written.split()):
            last = start + first - 1
            words += [Word(last + 1, last := last + 1 + len(each), shared(each)) for each in run]
            continue
        spans: Iterable[Span]
        if kind == "plain":
            spans = (
                span for each in _UNSPACED.finditer(part, first, last) for span in _pieces(part, *each.span())
            )
        elif kind != "dotted":
            spans = _pieces(part, first, last)
        elif _is_abbreviation(written[:-1], part, last):
            spans = ((first, last),)
        else:
            spans = (*_pieces(part, first, last - 1), (last - 1, last))
        words += [Word(start + a, start + b, shared(part[a:b])) for a, b in spans]
    return words
