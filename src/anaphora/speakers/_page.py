"""A document indexed for attribution: where its quotations, paragraphs and possible speakers are."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from anaphora.document import CLOSING_QUOTES, OPENING_QUOTES, Document, Mention, Span
from anaphora.english import Tree, name_of, pronoun

PAUSES = (".", "!", "?", "…", ",", ";", ":", "-", "—", "–")

_SPEAKING_TYPES = (None, "person", "animal", "organization")
_LONGEST_SPEAKER = 40


class Page:
    """Words are named by their numbers, and chains by their ids."""

    def __init__(self, doc: Document, tree: Tree, quotations: list[Span]) -> None:
        self.doc, self.tree, self.words, self.quotations = doc, tree, doc.words, quotations
        self.chain_of = {id(m): chain.id for chain in doc.chains for m in chain.mentions}
        self.mentions = [m for m in doc.mentions if m.word_spans]
        self._firsts = [mention.first_word for mention in self.mentions]
        self._borders = [border for span in quotations for border in span]
        self._paragraphs = [s.first_word for s in doc.sentences if s.starts_paragraph or s.label_words]
        self._names: dict[tuple[str, str | None], bool] = {}
        self.has_paragraphs = bool(self._paragraphs)
        """False for corpora that keep sentences only."""

    def chain(self, mention: Mention | None) -> int | None:
        return None if mention is None else self.chain_of[id(mention)]

    def is_name(self, mention: Mention) -> bool:
        key = mention.text, None if mention.head is None else self.words[mention.head].upos
        if key not in self._names:
            self._names[key] = name_of(self.doc, mention) is not None
        return self._names[key]

    def paragraph(self, word: int) -> Span:
        """The paragraph that holds the word; its sentence, where paragraphs are not known."""
        if not self.has_paragraphs:
            return self.tree.sentence_span(word)
        number = bisect_right(self._paragraphs, word)
        end = self._paragraphs[number] if number < len(self._paragraphs) else len(self.words)
        return self._paragraphs[number - 1] if number else 0, end

    @cached_property
    def descriptions(self) -> dict[int, Mention]:
        """The first mention that is no pronoun, of each chain that has one."""
        return {self.chain_of[id(m)]: m for m in reversed(self.mentions) if not pronoun(m.text)}

    @cached_property
    def interjections(self) -> set[str]:
        """The words that pass for names several times, yet only ever open a sentence, as *Halloa* does."""
        words = [m for m in self.mentions if m.end_word - m.first_word == 1 and m.text.istitle()]
        marks = (".", "!", "?", *OPENING_QUOTES)
        inner = {
            m.text
            for m in words
            if not (
                self.tree.lower(m.first_word - 1).endswith(marks) and self.tree.lower(m.end_word) in PAUSES
            )
        }
        return {text for text, uses in Counter(m.text for m in words).items() if uses > 3} - inner

    def has_heading(self, first: int, end: int) -> bool:
        """Whether a paragraph among these words ends as no sentence does, like a title or a row of stars."""
        ends = self._paragraphs[bisect_right(self._paragraphs, first) : bisect_right(self._paragraphs, end)]
        lasts = (self.words[word - 1].text[-1] for word in ends if not self.is_quoted(word - 1))
        return any(last.isalnum() or last == "*" for last in lasts)

    def offsets(self, span: Span) -> Span:
        return self.words[span[0]].start, self.words[span[1] - 1].end

    def is_quoted(self, word: int) -> bool:
        return bisect_right(self._borders, word) % 2 == 1

    def narration(self, word: int) -> Span:
        """The stretch between two quotations that holds the word; an empty one if the word is quoted."""
        number = bisect_right(self._borders, word)
        if number % 2 or not 0 <= word < len(self.words):
            return word, word
        end = self._borders[number] if number < len(self._borders) else len(self.words)
        return self._borders[number - 1] if number else 0, end

    def own_words(self, quotation: Span) -> Iterator[Span]:
        """A quotation without the parts in which it quotes someone else."""
        first, end = quotation
        words, start, inner = self.words, first, None
        for word in range(first + 1, end - 1):
            text, before, after = words[word].text, words[word - 1], words[word + 1]
            if inner is None and text in OPENING_QUOTES and self.paragraph(word)[0] != word:
                if not before.text[-1].isalnum() or (
                    before.end < words[word].start and words[word].end == after.start
                ):
                    inner = word
            elif inner is not None and text in CLOSING_QUOTES and not before.text[-1].isalnum():
                yield start, inner
                start, inner = word, None
        yield start, end

    def within(self, first: int, end: int) -> list[Mention]:
        """The mentions that begin among these words, the longer first where two begin together."""
        return self.mentions[bisect_left(self._firsts, first) : bisect_left(self._firsts, end)]

    def outermost(self, first: int, end: int) -> Iterator[Mention]:
        """The mentions that begin among these words, lie in no other, and may be of someone who speaks."""
        done = first
        for mention in self.within(first, end):
            if mention.first_word >= done and self.can_speak(mention):
                done = mention.end_word
                yield mention

    def can_speak(self, mention: Mention) -> bool:
        if found := pronoun(mention.text):
            return found.paradigm.gender != "neuter"
        return mention.entity_type in _SPEAKING_TYPES

    def headed_by(self, word: int) -> Mention | None:
        """The longest mention of that head, or else the shortest one that holds the word."""
        around = [m for m in self.within(word - _LONGEST_SPEAKER, word + 1) if m.end_word > word]
        fits = (m for m in around if m.head == word)
        return next(fits, None) or next((m for m in reversed(around) if m.end_word - word <= 3), None)

    def may_be_subject(self, mention: Mention) -> bool:
        if found := pronoun(mention.text):
            return "subject" in found.cases
        if mention.head is not None and self.words[mention.head].deprel is not None:
            return self.tree.role(mention.head) == "subject" or self.tree.relation(mention.head) == "root"
        before = self.tree.lower(mention.first_word - 1)
        return not self.is_possessor(mention) and before not in (
            "to",
            "at",
            "of",
            "with",
            "for",
            "on",
            "from",
        )

    def is_possessor(self, mention: Mention) -> bool:
        """Whether the mention is a determiner, as in *his voice* and *Ana's reply*."""
        if mention.head is not None and self.words[mention.head].deprel is not None:
            return self.words[mention.head].deprel == "nmod:poss"
        found = pronoun(mention.text)
        return "determiner" in found.cases if found else self.tree.lower(mention.end_word) == "'s"


def person_of(mention: Mention) -> int | None:
    """The grammatical person of a pronoun that may stand for one human being."""
    found = pronoun(mention.text)
    if found is None or found.paradigm.number == "plural" or mention.text.endswith(("selves", "all")):
        return None
    return None if found.paradigm.gender == "neuter" else found.paradigm.person
