"""The document that is being rewritten, indexed for the questions that rewriting asks of it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from anaphora.document import OPENING_QUOTES, Block, Chain, Document, Gender, Mention, Quotation, Span, Word
from anaphora.english import PRONOUNS, Pronoun, Tree, pronoun
from anaphora.errors import InputError
from anaphora.text import Definition, Prose, definitions, is_foreign, quotations, segment

FILLERS = frozenset("uh um er erm eh mm hmm".split())
_OPENS_SENTENCE = frozenset(".!?:([#>|•…") | OPENING_QUOTES


@dataclass(slots=True, eq=False)
class Occurrence:
    """A mention with its chain and its words, from `first` up to `end`. `pronoun` is an English one."""

    mention: Mention
    chain: Chain
    first: int
    end: int
    pronoun: Pronoun | None
    is_pronoun: bool = False
    is_personal: bool = False  # in the first or the second person


class Source:
    """A document with words, which are found here if it came without them. The document is not changed."""

    def __init__(self, doc: Document) -> None:
        if not isinstance(doc, Document):
            raise InputError(
                f"expected a Document, not {type(doc).__name__}; get one from anaphora.resolve(text)"
            )
        if not doc.words:
            segmented = segment(doc)
            doc = replace(doc, words=segmented.words, sentences=segmented.sentences, blocks=segmented.blocks)
        self.doc = doc
        self.words = doc.words
        self.tree = Tree(doc)
        self._word_starts = [word.start for word in doc.words]
        self.prose = Prose(doc)
        self.chains = {chain.id: chain for chain in doc.chains}
        self.by_chain = {chain.id: list(self._occurrences_of(chain)) for chain in doc.chains}
        self.occurrences = sorted(
            (found for chain in self.by_chain.values() for found in chain), key=lambda o: (o.first, -o.end)
        )
        self._starts = [found.mention.start for found in self.occurrences]
        self._texts = {chain.id: {mention.text for mention in chain.mentions} for chain in doc.chains}
        self._genders = {
            number: {found.pronoun.paradigm.gender for found in chain if found.pronoun}
            for number, chain in self.by_chain.items()
        }
        self.pronoun_at = {found.first: found for found in self.occurrences if found.pronoun}

    def _occurrences_of(self, chain: Chain) -> Iterator[Occurrence]:
        """The mentions that are a run of whole words: zeros and discontinuous ones cannot be rewritten."""
        for mention in chain.mentions:
            first, end = self.words_in(mention.start, mention.end)
            if first < end and len(mention.word_spans) < 2 and not self._cuts_a_word(first, mention.start):
                found = Occurrence(mention, chain, first, end, None)
                if self.doc.language:
                    found.is_pronoun, found.is_personal = mention.form == "pronoun", mention.person in (1, 2)
                elif form := self._pronoun_of(first, end):
                    found.pronoun, found.is_pronoun, found.is_personal = form, True, form.paradigm.person < 3
                yield found

    def _cuts_a_word(self, first: int, offset: int) -> bool:
        return first > 0 and self.words[first - 1].end > offset

    def _pronoun_of(self, first: int, end: int) -> Pronoun | None:
        """The pronoun that a mention is, alone or with a word such as *all* or *herself* after it."""
        if end > first + 2:
            return None
        if end == first + 2:
            after = self.tree.lower(first + 1)
            if after not in ("all", "both", "each") and not after.endswith(("self", "selves")):
                return None
        return self.pronoun_of_word(first)

    def pronoun_of_word(self, word: int) -> Pronoun | None:
        text = self.words[word].text
        if text == "IT" and self.is_shouted(word):
            return PRONOUNS["it"]
        return pronoun(text) if text.islower() or self.words[word].upos != "PROPN" else None

    def texts_of(self, chain: Chain) -> set[str]:
        return self._texts[chain.id]

    def genders_of(self, chain: Chain) -> set[Gender]:
        """The genders of a chain's pronouns. That of *they* is unknown."""
        return self._genders[chain.id]

    def words_in(self, start: int, end: int) -> Span:
        """The words that lie wholly between two offsets."""
        first, stop = bisect_left(self._word_starts, start), bisect_left(self._word_starts, end)
        return first, stop - (stop > first and self.words[stop - 1].end > end)

    def content_words(self, start: int, end: int) -> list[Word]:
        """The words between two offsets, without speakers' labels."""
        first, stop = self.words_in(start, end)
        return [self.words[word] for word in range(first, stop) if word not in self._labels]

    @cached_property
    def _labels(self) -> frozenset[int]:
        return frozenset(s.first_word + word for s in self.doc.sentences for word in range(s.label_words))

    def occurrences_in(self, start: int, end: int) -> list[Occurrence]:
        """The mentions that lie wholly between two offsets, in order."""
        begun = self.occurrences[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        return [found for found in begun if found.mention.end <= end]

    def gap_before(self, word: int) -> str:
        """What is read between a word and the one before it. The ends of the text count as spaces."""
        if not 0 < word < len(self.words):
            return " "
        start, end = self.words[word - 1].end, self.words[word].start
        if (gap := self.doc.text[start:end]) in ("", " "):
            return gap
        return self.prose.read(start, end) if self.block_of(word - 1) is self.block_of(word) else "\n"

    def block_of(self, word: int) -> Block | None:
        return self.prose.block_at(self.words[word].start)

    def tag(self, word: int) -> str:
        """The word's Penn Treebank tag; empty where it is not known."""
        return (self.words[word].xpos or "") if 0 <= word < len(self.words) else ""

    def is_verbatim(self, word: int) -> bool:
        """Whether a word is in code, in a URL or in a label."""
        return not self.prose.is_editable(self.words[word].start, self.words[word].start + 1)

    def is_markup(self, word: int) -> bool:
        """Whether a word is not read. A document that brought its own words may have such."""
        return not self.prose.read(self.words[word].start, self.words[word].end).strip()

    def code_at(self, word: int) -> Span | None:
        """The span of the inline code that a word is in, with the marks around it."""
        block, offset = self.block_of(word), self.words[word].start
        if block is None or (number := bisect_right(block.code, (offset, block.end))) == 0:
            return None
        start, end = block.code[number - 1]
        is_label = self.doc.text[start] == "["  # Of a link by reference, which may not be edited either.
        return (start, end) if start < offset < end and not is_label else None

    def read_words(self, first: int, end: int) -> str:
        return self.prose.read(self.words[first].start, self.words[end - 1].end)

    @cached_property
    def _definitions(self) -> dict[str, dict[tuple[str, ...], list[Definition]]]:
        """The text's definitions, by the first word of their term and then by all of its words."""
        found: dict[str, dict[tuple[str, ...], list[Definition]]] = {}
        for definition in definitions(self.doc):
            term = tuple(word.text for word in self.words[slice(*definition.term)])
            found.setdefault(term[0], {}).setdefault(term, []).append(definition)
        return found

    def definitions_at(self, word: int) -> list[Definition]:
        """The definitions of the longest term that starts at a word, in text order."""
        text = self.words[word].text
        terms = self._definitions.get(text) or self._definitions.get(text.removesuffix("s"), {})
        for term in sorted(terms, key=len, reverse=True):
            used = " ".join(each.text for each in self.words[word : word + len(term)])
            if " ".join(term) in (used, used.removesuffix("s")):
                return terms[term]
        return []

    def is_halting(self, word: int) -> bool:
        """Whether the words around one are unedited speech, with fillers and repeats."""
        near = [self.tree.lower(number) for number in range(word - 12, word + 12)]
        return any(one in FILLERS or (one == other and one.isalpha()) for one, other in pairwise(near))

    def is_foreign(self, word: int) -> bool:
        """Whether a word's sentence is in another language, where *he* and *it* may be other words."""
        first, end = self.tree.sentence_span(word)
        return is_foreign(
            " ".join(each.text for each in self.words[max(first, word - 40) : min(end, word + 40)])
        )

    def is_in_heading(self, word: int) -> bool:
        block = self.block_of(word)
        return block is not None and block.kind == "heading"

    def opens_sentence(self, word: int) -> bool:
        """Whether a word stands where any word would take a capital."""
        first, _ = self.tree.sentence_span(word)
        if self.doc.sentences:
            first += self.doc.sentences[self.tree.sentence(word)].label_words
        for before in range(word - 1, first - 1, -1):
            text = self.words[before].text
            if text[-1] in _OPENS_SENTENCE or (before == first and text.isdigit()):
                return True
            if text[-1].isalnum() or text in (",", ";") or before < word - 4:
                return text.isalnum() and self.tree.lower(before + 1) == ")" and before <= first + 1
        return True

    def is_shouted(self, word: int) -> bool:
        """Whether a word is part of a passage in capitals, as opposed to an acronym or one stressed word."""
        first, end = self.tree.sentence_span(word)
        around = [w.text for w in self.words[max(first, word - 3) : min(end, word + 4)] if w.text.isalpha()]
        return len(around) > 1 and all(text.isupper() for text in around)

    @cached_property
    def spellings(self) -> frozenset[str]:
        """The words as they are written where position does not force a capital."""
        return frozenset(
            word.text
            for number, word in enumerate(self.words)
            if word.text.islower() or self._follows_lower_case(number)
        )

    def _follows_lower_case(self, word: int) -> bool:
        before = self.words[word - 1].text
        return word > 0 and before.islower() and before.isalpha() and "\n" not in self.gap_before(word)

    @cached_property
    def apostrophe(self) -> str:
        """The apostrophe that the text uses most."""
        text = self.doc.text
        return "’" if text.count("’") > text.count("'") else "'"

    @cached_property
    def _quotations(self) -> list[Quotation]:
        return self.doc.quotations or [
            Quotation(self.words[first].start, self.words[end - 1].end) for first, end in quotations(self.doc)
        ]

    def voice(self, word: int) -> tuple[object, ...]:
        """Who is speaking at a word. *My* means the same in two places only if their voices are equal."""
        speaker = self.doc.sentences[self.tree.sentence(word)].speaker if self.doc.sentences else None
        quotation = self.quotation_at(word)
        if quotation is None:
            return (speaker,)
        return speaker, quotation.speaker, quotation.start if quotation.speaker is None else None

    def quotation_at(self, word: int) -> Quotation | None:
        offset = self.words[word].start
        number = bisect_right(self._quotations, offset, key=lambda quotation: quotation.start)
        return self._quotations[number - 1] if number and offset < self._quotations[number - 1].end else None
