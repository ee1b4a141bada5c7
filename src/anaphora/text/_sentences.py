"""Sentence borders among the words of one block."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from anaphora.document import CLOSING_QUOTES, OPENING_QUOTES, QUOTES, Word
from anaphora.english import SPEECH_TAGS
from anaphora.text import _lexicon

MAX_WORDS = 120
"""A longer run without a full stop is cut, so that a sentence fits the encoder's window."""

_SHORTEST_PIECE = 20
_ENDINGS = frozenset(".!?…。！？｡।॥؟۔։።။។")
_CLOSERS = CLOSING_QUOTES | {*")]}*_）", "**", "__", "***"}
_OPENERS = OPENING_QUOTES | {*"([*_¿¡（", "**", "__", "***"}
_CONTINUERS = frozenset({*",;:)]}%.!?，、と", "って", "--", "—"})
_ITEM_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,3})*|[a-zA-Z]|[ivx]{1,4}|[IVX]{1,4}")
_CITATION = re.compile(r"\s?\[\d[\d,–\- ]{0,20}\]")
_PAUSES = {";": 6, ":": 5, "--": 4, "—": 4, "...": 4, "…": 4, ",": 2}


def sentence_ends(text: str, label: list[Word], words: list[Word]) -> Iterator[int]:
    """The index in `label + words` after each sentence of a block. No sentence ends with the label."""
    everything = label + words
    first = 0
    for stop in _stops(text, words):
        end = len(label) + stop
        while end - first > MAX_WORDS:
            first = _best_cut(text, everything, first, end, len(label))
            yield first
        yield end
        first = end


def _stops(text: str, words: Sequence[Word]) -> Iterator[int]:
    """The sentence ends that punctuation shows."""
    first = passed = 0
    for index in [index for index, word in enumerate(words) if word.text[-1] in _ENDINGS]:
        if index < passed:
            continue
        end = passed = _after_closers(text, words, index)
        if end < len(words) and _ends_sentence(words, first, index, end):
            yield end
            first = end
    yield len(words)


def _after_closers(text: str, words: Sequence[Word], index: int) -> int:
    """Pass the closing marks, footnote numbers and emoji that belong with the stop at `index`."""
    end = index + 1
    while end < len(words):
        word, offset = words[end], words[end - 1].end
        hangs = word.start == offset or text[word.end : word.end + 1].isspace() or end + 1 == len(words)
        closes = word.text in _CLOSERS and hangs and (word.start == offset or word.text[0] not in "*_")
        # German closes a quotation with the marks that open one in English and French.
        closes = closes or (
            word.text in QUOTES and word.start == offset and text[word.end : word.end + 1].isspace()
        )
        if closes or (word.text[0] >= "\U0001f300" and not word.text[0].isalnum()):
            end += 1
        elif word.text == "[" and (citation := _CITATION.match(text, offset)):
            while end < len(words) and words[end].start < citation.end():
                end += 1
        else:
            break
    return end


def _ends_sentence(words: Sequence[Word], first: int, index: int, end: int) -> bool:
    """Whether the sentence that began at `first` ends at `end`, given the stop at `index`."""
    stop = words[index].text
    if words[end].text in _CONTINUERS:
        return False
    following = _opening(words, end)
    lower = following[:1].islower()
    if stop[0].isalnum():
        opens = following.lower() in _lexicon.SENTENCE_OPENERS and not lower
        stem = stop[:-1].lower()
        return opens and index > first and stem not in _lexicon.LEADING_ABBREVIATIONS
    closed = end > index + 1 and words[index + 1].text in _CLOSERS
    if closed and stop != "." and _is_speech_tag(words[end : end + 4]):
        return False
    if stop in ("…", "..", "..."):
        return following[:1].isupper() and following != "I"
    if stop == "." and index == first + 1 and _ITEM_NUMBER.fullmatch(words[first].text):
        return False
    if words[end].start == words[end - 1].end and stop.isascii():
        return following.istitle() and following.lower() in _lexicon.SENTENCE_OPENERS
    if lower:
        # Those who use capitals go on after "Oh!" without one; those who do not begin anew.
        return not closed and (stop == "." or not _opening(words, first)[:1].isupper())
    return True


def _opening(words: Sequence[Word], first: int) -> str:
    """The first word from `first` on that is no opening mark."""
    return next((word.text for word in words[first : first + 4] if word.text not in _OPENERS), "")


def _is_speech_tag(words: Sequence[Word]) -> bool:
    """Whether these words are like *Marta asked*, which belongs with the question before it."""
    for word in words:
        if not word.text[0].isupper():
            return word.text in SPEECH_TAGS
    return False


def _best_cut(text: str, words: Sequence[Word], first: int, end: int, label_words: int) -> int:
    """Where a run that is too long most likely has a border between clauses."""

    def merit(cut: int) -> tuple[int, int]:
        before, word = words[cut - 1], words[cut]
        lower = word.text.lower()
        score = _PAUSES.get(before.text, 0) + ("\n" in text[before.end : word.start])
        if lower in _lexicon.CLAUSE_OPENERS:
            score += 3 if words[cut + 1].text.lower() in _lexicon.SUBJECTS else 1
        elif lower in _lexicon.SUBJECTS and before.text.lower() not in _lexicon.CLAUSE_OPENERS:
            score += 1 if lower in ("it", "you", "there") else 2
        if word.text.istitle() and lower in _lexicon.SENTENCE_OPENERS and lower != "i":
            score += 3
        if before.text.lower() in _lexicon.UNFINISHED or word.text in _CONTINUERS:
            score -= 4
        if before.end == word.start and before.text not in _PAUSES:
            score -= 8
        return score, cut

    latest = min(first + MAX_WORDS, end - _SHORTEST_PIECE)
    earliest = min(max(first, label_words) + _SHORTEST_PIECE, latest)
    return max(range(earliest, latest + 1), key=merit)
