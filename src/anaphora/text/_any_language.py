"""Words in a text whose language is not known: the English ones, mended by what other languages need."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

from anaphora._sharing import shared
from anaphora.document import Span, Word
from anaphora.text._words import find_words

_HAN = "\u3005\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HIRAGANA, _KATAKANA = "\u3041-\u309f", "\u30a1-\u30fa\u30fc\uff66-\uff9f"
_THAI_TO_KHMER = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_UNSPACED = re.compile(f"[{_HAN}]+|[{_HIRAGANA}]+|[{_KATAKANA}]+|[{_THAI_TO_KHMER}]+")
# Subwords run across these: "he is", "is a" and "it" with its particle are one each.
_APART = re.compile(
    "(?<![其吉])[他她它牠我你您咱][们們]?|自己|(?<!目)的(?![确確])|[是了在将將对對把及](?=[一两兩几幾那这這其])"
    "|彼女|[そこ][れこ]|あなた|たち|さん|^[はがをのにへ](?=.)"
)

_ELIDED = r"^(?:[cdjlmnst]|un|\w*qu|\w{0,4}ll|quest|sant|tutt|anch|dov|com)['’](?=[aeiouyhà-æè-ïò-öù-üœ])"
_KOREAN_PARTICLE = (
    "(?:(?:에게서?|한테|께서?|에서?|으로|로|와|과|부터|까지|처럼|보다|마다|랑)[는도]?"
    "|이었다|였다|이다|입니다|이며|이고|이에요|예요"
    "|[은는이가을를의도만])"
)
_BEFORE_CLITIC = rf"^.*?[\w](?={_KOREAN_PARTICLE}$)|^\w{{3,}}(?=nya$)"
_FIRST_PART = re.compile(f"{_ELIDED}|{_BEFORE_CLITIC}", re.IGNORECASE)

_NOT_FUSED = frozenset({"dont", "im", "ive"})
_ABBREVIATIONS = frozenset(
    "sra sres srta dña dra mme mlle mgr hr fr nr bzw vgl sog dott sig avv ing mevr dhr ул им гр др".split()
)
_BEFORE_ORDINALS = frozenset("am im vom zum zur beim bis der den dem des die das seit ab".split())
_LONGEST_ABBREVIATION = 4


class AnyLanguage:
    """A `WordFinder`. `pieces` gives a string's subwords, the words of scripts that have no spaces."""

    def __init__(self, pieces: Callable[[str], Sequence[str]]) -> None:
        self._pieces = pieces

    def __call__(self, text: str, start: int, end: int) -> list[Word]:
        has_capitals = not text[start:end].islower()
        return [
            Word(first + a, first + b, shared(text[first + a : first + b]))
            for first, last in _joined(find_words(text, start, end), has_capitals)
            for a, b in pairwise(sorted({0, *self._cuts(text[first:last]), last - first}))
        ]

    def _cuts(self, word: str) -> Iterator[int]:
        if found := _FIRST_PART.match(word):
            yield found.end()
        for run in () if word.isascii() else _UNSPACED.finditer(word):
            apart = {0, *(edge for each in _APART.finditer(run[0]) for edge in each.span()), len(run[0])}
            for a, b in pairwise(sorted(apart)):
                part = run[0][a:b]
                pieces = [part] if _APART.fullmatch(part) else self._pieces(part)
                # The tokenizer respells some characters, and does not know others.
                sizes = map(len, pieces if sum(map(len, pieces)) == len(part) else part)
                cuts = accumulate(sizes, initial=run.start() + a)
                yield from (cut for cut in cuts if cut == len(word) or not _is_mark(word[cut]))


def written_end(text: str, end: int) -> int:
    """Where the written word ends that goes on at `end`, as *l'a* does after *l'*. Chinese has none."""
    while end < len(text) and (text[end].isalpha() or _is_mark(text[end])) and not _UNSPACED.match(text, end):
        end += 1
    return end


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


def _joined(words: list[Word], has_capitals: bool) -> list[Span]:
    """The words' spans, with *dont* whole, and the stop of an abbreviation or an ordinal in its word."""
    spans: list[Span] = []
    texts = ["", "", *(word.text for word in words), ""]
    for word, second_last, last, following in zip(words, texts, texts[1:], texts[3:], strict=False):
        is_part = (last + word.text).lower() in _NOT_FUSED
        if word.text == "." and following and last.isalnum():
            is_short = has_capitals and len(last) <= _LONGEST_ABBREVIATION and following[0].islower()
            is_ordinal = len(last) <= 2 and last.isdigit() and second_last.lower() in _BEFORE_ORDINALS
            is_initial = len(last) == 1 and last.islower() and len(following.rstrip(".")) == 1  # z. B.
            is_part = is_short or is_ordinal or is_initial or last.lower() in _ABBREVIATIONS
        if is_part and spans and spans[-1][1] == word.start:
            spans[-1] = spans[-1][0], word.end
        else:
            spans.append((word.start, word.end))
    return spans
