"""The words that a passage is about, for a search that matches words.

A question asks what someone *did find*, where the text has *found*, so verbs are given in their dictionary
form, and a noun in each number that the document has it in. A subject that the passages around it
also dwell on counts for more than one that comes up in passing.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from math import log

from anaphora.document import Word
from anaphora.english import lemma

_CONTENT = frozenset({"NOUN", "PROPN", "ADJ", "VERB"})
_WORDS_EACH = 9
"""A passage gets a subject for every so many of its words."""

_NEARNESS = {-2: 0.5, -1: 0.7, 0: 1.0, 1: 0.7, 2: 0.5}
"""The weight of a use of a word, by how many passages away it is."""


def keywords(passages: Sequence[Sequence[Word]]) -> Iterator[list[str]]:
    """Each passage's subjects, the weightiest first, and then the verbs that it has only in other forms."""
    terms = [
        [(term, word) for word in words if word.upos in _CONTENT and _is_word(term := lemma(word).lower())]
        for words in passages
    ]
    counts = [Counter(term for term, _ in found) for found in terms]
    spread = Counter(term for count in counts for term in count)
    forms: dict[str, dict[str, None]] = {}
    for term, word in chain.from_iterable(terms):
        if word.upos == "NOUN":
            forms.setdefault(term, {})[word.text.lower()] = None
    for number, words in enumerate(passages):
        near = [
            (counts[number + step], w) for step, w in _NEARNESS.items() if 0 <= number + step < len(counts)
        ]
        weights = {
            term: log((len(counts) + 1) / spread[term])
            * sum(w * (1 + log(c[term])) for c, w in near if term in c)
            for term in counts[number]
        }
        subjects = sorted(weights, key=weights.__getitem__, reverse=True)[: len(words) // _WORDS_EACH]
        written = {word.text.lower() for word in words}
        verbs = (term for term, word in terms[number] if word.upos == "VERB" and term not in written)
        yield list(dict.fromkeys([*(form for term in subjects for form in forms.get(term, [term])), *verbs]))


def _is_word(term: str) -> bool:
    return len(term) > 1 and term[0].isalpha() and len(term) < 40
