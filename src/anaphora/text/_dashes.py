"""Dialogue set off by dashes: *—I have lost my purse, said Maren. Have you seen it?*

Nothing marks where such speech ends, so it runs to a speech tag, and goes on after the tag if that is cut off
by a dash or a comma, or if what follows it reads like talk.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from anaphora.document import Document, Span, Word
from anaphora.english import SPEECH_TAGS, pronoun

_DASHES = frozenset({"—", "―", "–", "--"})
_PAUSES = frozenset({",", "?", "!", "...", "…", "?!"})
_STOPS = frozenset(".?!…")
_LONGEST_SUBJECT = 4


def dash_speech(doc: Document) -> Iterator[Span]:
    """The word spans of such speech, if speech tags show that the text's dashes are no bullets."""
    words = doc.words
    starts = [s.first_word for s in doc.sentences if s.starts_paragraph]
    opened = [(a, b) for a, b in pairwise([*starts, len(words)]) if words[a].text in _DASHES and b > a + 1]
    spoken = [(a, b) for a, b in opened if not words[b - 1].text[-1].isalnum()]
    tags = [_tag(words, first + 2, end) for first, end in spoken]
    if 10 * sum(tag is not None for tag in tags) < len(spoken):
        return
    for (first, end), tag in zip(spoken, tags, strict=True):
        while tag is not None:
            yield first, tag
            first = _resumes(words, tag, end)
            tag = _tag(words, first + 1, end)
        if first < end:
            yield first, end


def _tag(words: list[Word], first: int, end: int) -> int | None:
    """Where the first speech tag begins: *said Maren*, *she asked*, *—the old man replied*."""
    for verb in range(first, end):
        if words[verb].text not in SPEECH_TAGS:
            continue
        for start in range(verb, max(first, verb - _LONGEST_SUBJECT) - 1, -1):
            before = words[start - 1].text
            if before in _PAUSES or before in _DASHES:
                return start - (before in _DASHES)
            if before in _STOPS or (before.islower() and not _may_be_subject(words, start - 1)):
                break
    return None


def _may_be_subject(words: list[Word], number: int) -> bool:
    near = {word.text.lower() for word in words[max(number - 2, 0) : number + 1]}
    return words[number].text in ("he", "she", "they") or not near.isdisjoint(("the", "his", "her"))


def _resumes(words: list[Word], tag: int, end: int) -> int:
    """Where the speech goes on after the tag that begins at `tag`; `end` if it does not."""
    if words[tag].text in _DASHES:
        closing = next((n for n in range(tag + 1, end) if words[n].text in _DASHES), end)
        return end if all(not word.text[0].isalnum() for word in words[closing:end]) else closing
    for number in range(tag + 1, end - 1):
        mark, following = words[number].text, words[number + 1].text
        if mark in _STOPS or (mark == "," and not following.endswith(("ing", "ly"))):
            stop = next((n for n in range(number + 1, end) if words[n].text in _STOPS), end - 1)
            if _is_talk(words[number + 1 : stop + 1]):
                return number + 1
            if mark in _STOPS:
                break
    return end


def _is_talk(words: list[Word]) -> bool:
    """Whether a sentence asks, exclaims, has *I* or *you*, or is in the present."""
    found = (pronoun(word.text) for word in words)
    return any(each and each.paradigm.person < 3 for each in found) or any(
        word.text in ("?", "!", "is", "are", "has", "will", "'ll", "’ll", "n't", "n’t") for word in words
    )
