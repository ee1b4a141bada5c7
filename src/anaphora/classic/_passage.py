"""A parsed document, indexed for the questions that features ask of it."""

from __future__ import annotations

from bisect import insort
from collections import defaultdict

from anaphora.classic._lexicon import classes, singular
from anaphora.document import Document
from anaphora.english import Tree, initials
from anaphora.text import quotations

GENRES = ("prose", "monologue", "conversation")
_INSIDE_A_PHRASE = ("compound", "flat", "amod", "nummod", "fixed")


class Passage:
    """The lists have an entry for each word, but `addressees`, which has one for each sentence.

    A `stem` is the word in lower case, and singular if it is a noun. A `quote` is the number of the word's
    quotation from 1, or 0. `places` has the words with each stem, and `heads` those of them that head a
    phrase of their own.
    """

    def __init__(self, doc: Document) -> None:
        self.doc, self.words, self.tree = doc, doc.words, Tree(doc)
        self.lower = [" ".join(self.tree.lower(number).split()) for number in range(len(doc.words))]
        self.tags = [word.upos or "X" for word in doc.words]
        self.stems = [
            singular(lower)
            if word.upos == "NOUN" and (word.xpos == "NNS" or "Number=Plur" in (word.feats or ""))
            else lower
            for word, lower in zip(doc.words, self.lower, strict=True)
        ]
        self.sentences = [self.tree.sentence(number) for number in range(len(doc.words))]
        self.quotes = [0] * len(doc.words)
        for number, (first, end) in enumerate(quotations(doc), 1):
            self.quotes[first:end] = [number] * (end - first)
        self.places: dict[str, list[int]] = defaultdict(list)
        self.heads: dict[str, list[int]] = defaultdict(list)
        for number, stem in enumerate(self.stems):
            self.places[stem].append(number)
            if self.tree.relation(number) not in _INSIDE_A_PHRASE:
                self.heads[stem].append(number)
        self._add_acronyms()
        self.addressees = _addressees(doc)
        self.labels = {sentence.label_name for sentence in doc.sentences if sentence.label_name}
        speakers = {sentence.speaker for sentence in doc.sentences} - {None}
        self.genre = GENRES[min(len(speakers), 2)]

    def _add_acronyms(self) -> None:
        """Count a name that is spelt out as a use of its acronym, where the text has that."""
        capitals = {word.text for word in self.words if word.text.isupper() and len(word.text) > 1}
        for head in range(len(self.words) if capitals else 0):
            if self.tags[head] in ("PROPN", "NOUN") and self.tree.relation(head) not in _INSIDE_A_PHRASE:
                first, end = self.tree.phrase(head, "case", "cc", "appos", "punct", "acl", "conj")
                for letters in initials([word.text for word in self.words[first:end]]) & capitals:
                    insort(self.places[letters.lower()], head)
                    insort(self.heads[letters.lower()], head)

    def text(self, word: int | None) -> str:
        """The word in lower case; empty where there is none."""
        return self.lower[word] if word is not None and 0 <= word < len(self.lower) else ""

    def tag(self, word: int | None) -> str:
        return self.tags[word] if word is not None and 0 <= word < len(self.tags) else "none"

    def relation(self, word: int | None) -> str:
        """The word's relation to its parent, with its subtype."""
        return "none" if word is None else self.words[word].deprel or "dep"

    def noun_classes(self, head: int) -> tuple[str, ...]:
        """The classes of a noun. A name of several words goes by its first, if that is a first name."""
        if self.tags[head] == "PROPN":
            return classes(self.words[head].text.title()) or classes(self.stems[head])
        return classes(self.stems[head]) if self.tags[head] == "NOUN" else ()


def _addressees(doc: Document) -> list[str | None]:
    """Whom each sentence is said to: the last other speaker, or in the first turn the next one."""
    speakers = [sentence.speaker for sentence in doc.sentences]
    current = next(filter(None, speakers), None)
    other = next((speaker for speaker in speakers if speaker and speaker != current), None)
    addressees = []
    for speaker in speakers:
        if speaker and speaker != current:
            current, other = speaker, current
        addressees.append(other if speaker else None)
    return addressees
