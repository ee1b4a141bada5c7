"""The document types, shared by gold and predicted data.

Character offsets count Python characters in `Document.text`. Word numbers index `Document.words`.
Both start at 0 and every end is exclusive.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, Literal

from anaphora.errors import InputError

Span = tuple[int, int]
Form = Literal["name", "definite", "indefinite", "pronoun"]
Status = Literal["brand-new", "unused", "old", "inferable"]
Gender = Literal["feminine", "masculine", "neuter", "nonbinary", "unknown"]
Number = Literal["singular", "plural", "unknown"]
Role = Literal["subject", "object", "indirect-object", "oblique", "possessor", "vocative", "other"]
Reason = Literal["expletive", "generic", "appositive", "predicative", "prenominal"]
BlockKind = Literal["paragraph", "heading", "item", "cell", "cue", "field", "code", "boilerplate"]
Markup = Literal["markdown", "html", "vtt", "srt"]

ROOT = -1
"""The `Word.head` of a sentence's root."""

MAX_CHARACTERS = 20_000_000
"""The longest document accepted: about six times *War and Peace*."""

# The words that are quotation marks. Some tokenisers leave an inner mark attached to the outer one.
STRAIGHT_QUOTES = frozenset({'"', "'"})
OPENING_QUOTES = STRAIGHT_QUOTES | {"“", "„", "``", "‘", "`", "«", "“‘", *"‚‹「『"}
CLOSING_QUOTES = STRAIGHT_QUOTES | {"”", "’", "»", "’”", "''", *"›」』"}
QUOTES = OPENING_QUOTES | CLOSING_QUOTES

_START, _END = attrgetter("start"), attrgetter("end")


def check_size(characters: int, source: str | None = None, line: int | None = None) -> None:
    """Refuse a document of more than `MAX_CHARACTERS`."""
    if characters > MAX_CHARACTERS:
        raise InputError(
            f"the document has {characters:,} characters and the limit is {MAX_CHARACTERS:,}; "
            "split it into parts",
            source,
            line,
        )


@dataclass(slots=True)
class Word:
    """A word or punctuation mark, with Universal Dependencies syntax where that is known.

    `text` is the slice of the document, except where a `Mark` lies in it (`caf&eacute;`, a word broken at a
    line's end) and in a multiword token whose words are not its pieces (Spanish *del* is *de* + *el*).
    `head` is a word number or `ROOT`.
    """

    start: int
    end: int
    text: str
    upos: str | None = None
    xpos: str | None = None
    head: int | None = None
    deprel: str | None = None
    lemma: str | None = None
    feats: str | None = None


@dataclass(slots=True)
class EmptyNode:
    """A word that is understood but not written, such as a dropped subject.

    `id` and `deps` are its CoNLL-U columns: `5.1` stands after the fifth word of its sentence.
    """

    sentence: int
    id: str
    deps: str | None = None


@dataclass(slots=True)
class Sentence:
    """The words from `first_word` up to `end_word`.

    In a transcript, the first `label_words` words of a turn are its label (`[10:02] Ana:`), and
    `label_name` is the span of words in it that names the speaker. `addressee` is set where the layout
    says who is spoken to, as in mail.
    """

    first_word: int
    end_word: int
    speaker: str | None = None
    starts_paragraph: bool = False
    label_words: int = 0
    label_name: Span | None = None
    addressee: str | None = None


@dataclass(slots=True, frozen=True)
class Mark:
    """Characters that are read as `text`: a tag or an emphasis mark as nothing, `&amp;` as `&`."""

    start: int
    end: int
    text: str = ""


@dataclass(slots=True)
class Block:
    """A unit of layout. A document's blocks are in order and apart, and what lies between them is not read.

    A block covers its own `marks` (`## `, a link's target, a cue's time stamp). `code` has the spans of its
    inline code, which is read and never edited. A `field` is a line of a mail's header, and `boilerplate` is
    front matter, a running head, a page number or a licence.

    `level` is a heading's level or a list item's depth, from 1, and `quoted` the depth in block quotations or
    quoted replies. A cell has the numbers of its `table` in the document and of its `row` and `column`, from
    0. `page` counts from 1, and `time` and `end_time` are in seconds. If a block `continues`, a sentence may
    run into it from the prose before, as across cues and pages.

    A block that opens a turn has a `label` (`[10:02] Ana:`), which holds the speaker's `name`.
    """

    start: int
    end: int
    kind: BlockKind = "paragraph"
    marks: tuple[Mark, ...] = ()
    code: tuple[Span, ...] = ()
    level: int = 0
    quoted: int = 0
    table: int | None = None
    row: int | None = None
    column: int | None = None
    is_header: bool = False
    page: int | None = None
    time: float | None = None
    end_time: float | None = None
    continues: bool = False
    speaker: str | None = None
    addressee: str | None = None
    label: Span | None = None
    name: Span | None = None

    @property
    def is_prose(self) -> bool:
        """Whether the block has words."""
        return self.kind not in ("code", "boilerplate")

    def marks_in(self, start: int, end: int) -> tuple[Mark, ...]:
        """The marks that overlap a span."""
        first = bisect_right(self.marks, start, key=_END)
        return self.marks[first : bisect_left(self.marks, end, key=_START)]

    def pieces(self, text: str, start: int, end: int) -> Iterator[Mark]:
        """The stretches of the block between two offsets of `text`, each with what it is read as."""
        start, end = max(start, self.start), min(end, self.end)
        for mark in self.marks_in(start, end):
            if start < mark.start:
                yield Mark(start, mark.start, text[start : mark.start])
            if mark.text:
                yield mark
            start = mark.end
        if start < end:
            yield Mark(start, end, text[start:end])


@dataclass(slots=True, frozen=True)
class Contribution:
    """What one feature, having this value, added to a candidate's score."""

    feature: str
    value: str
    weight: float


@dataclass(slots=True, frozen=True)
class Candidate:
    """An earlier mention that the model weighed as an antecedent, with the probability of its entity.

    Feature models give `contributions`, largest first. They sum to the candidate's score, in log-odds.
    """

    start: int
    end: int
    probability: float
    contributions: tuple[Contribution, ...] = ()


@dataclass(slots=True)
class Mention:
    """An expression in the text: `text[start:end] == mention.text`, always.

    `word_spans` has one span of word numbers, or several for a discontinuous mention, whose `start` and
    `end` then cover the gaps. It is empty where the document has no words, and for a zero mention, which
    has only `empty_nodes` (indices into `Document.empty_nodes`) and `start == end`. The head is the word
    `head` or the empty node `empty_head`.

    `anchor` is the id of the chain that an inferable mention is inferred from. `attributes` keeps a
    corpus's own labels that have no field here. `confidence` is the probability that the mention's own link
    is right, and `name_confidence` that it belongs with the names of its chain, however many links away.
    """

    start: int
    end: int
    text: str
    word_spans: tuple[Span, ...] = ()
    empty_nodes: tuple[int, ...] = ()
    head: int | None = None
    empty_head: int | None = None
    confidence: float | None = None
    status: Status | None = None
    form: Form | None = None
    entity_type: str | None = None
    number: Number | None = None
    person: int | None = None
    gender: Gender | None = None
    role: Role | None = None
    anchor: int | None = None
    candidates: tuple[Candidate, ...] = ()
    attributes: dict[str, str] = field(default_factory=dict)
    name_confidence: float | None = None

    @property
    def words(self) -> list[int]:
        """The numbers of the mention's words."""
        return [number for first, end in self.word_spans for number in range(first, end)]

    @property
    def first_word(self) -> int:
        return self.word_spans[0][0]

    @property
    def end_word(self) -> int:
        return self.word_spans[-1][1]

    def __repr__(self) -> str:
        return f"Mention({self.start}, {self.end}, {self.text!r})"


@dataclass(slots=True)
class NonReferring:
    """A phrase that looks like a mention and is none. `chain` is the id of the entity it describes."""

    start: int
    end: int
    text: str
    reason: Reason
    chain: int | None = None


@dataclass(slots=True)
class Quotation:
    """Direct speech, with its marks. `speaker` and `addressee` are ids of chains.

    `confidence` is the probability that the speaker is right.
    """

    start: int
    end: int
    speaker: int | None = None
    addressee: int | None = None
    confidence: float | None = None


@dataclass(slots=True)
class Link:
    """A chain's entry in a knowledge base. `id` is a Wikidata id or the user's own."""

    id: str | None = None
    title: str | None = None
    url: str | None = None
    confidence: float | None = None


@dataclass(slots=True)
class Chain:
    """An entity: its mentions in text order, and what they say about it.

    `name` is the text of its most informative mention. `members` are the ids of the chains that a plural
    with split antecedents sums up. `collection_id` is shared by the chains of one named entity across
    documents. `attributes` keeps a corpus's own labels.
    """

    id: int
    mentions: list[Mention]
    name: str = ""
    entity_type: str | None = None
    gender: Gender | None = None
    number: Number | None = None
    aliases: list[str] = field(default_factory=list)
    descriptions: list[str] = field(default_factory=list)
    salience: float | None = None
    members: list[int] = field(default_factory=list)
    link: Link | None = None
    collection_id: str | None = None
    attributes: dict[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Chain({self.id}, {self.name!r}, {[mention.text for mention in self.mentions]})"


@dataclass(slots=True)
class Document:
    """A text and what is known about it.

    `given_mentions`, where set, are the only mentions that a resolver groups. `meta` is the user's own
    JSON data, such as `genre`. `source` is JSON data that a reader keeps, under its format's name, so that
    the writer can restore the columns and comments that have no field here.

    `markup` is the language that `text` is written in; plain and extracted text has none. `language` is
    set where a resolver did not read the text as English: to its model's language, or else to `und`.
    """

    text: str
    id: str | None = None
    chains: list[Chain] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    empty_nodes: list[EmptyNode] = field(default_factory=list)
    given_mentions: list[Mention] | None = None
    non_referring: list[NonReferring] = field(default_factory=list)
    quotations: list[Quotation] = field(default_factory=list)
    scheme: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    source: dict[str, Any] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)
    markup: Markup | None = None
    title: str | None = None
    language: str | None = None

    @classmethod
    def from_words(
        cls,
        sentences: Iterable[Sequence[str]],
        *,
        speakers: Sequence[str | None] | None = None,
        mentions: Iterable[Span] | None = None,
        id: str | None = None,
    ) -> Document:
        """Build a document from sentences of words, joined by single spaces.

        `speakers` has one name a sentence. `mentions` are spans of word numbers, counted through the
        document, that a resolver is to group without finding its own.
        """
        sentences = list(sentences)
        if speakers is not None and len(speakers) != len(sentences):
            raise InputError(f"{len(speakers)} speakers for {len(sentences)} sentences; give one a sentence")
        doc = cls("", id)
        offset = 0
        for number, sentence in enumerate(sentences):
            if isinstance(sentence, str) or not all(isinstance(word, str) and word for word in sentence):
                raise InputError(f"sentence {number} is not a list of non-empty strings")
            first = len(doc.words)
            for word in sentence:
                doc.words.append(Word(offset, offset + len(word), word))
                offset += len(word) + 1
            if sentence:
                doc.sentences.append(Sentence(first, len(doc.words), speakers[number] if speakers else None))
        doc.text = " ".join(word.text for word in doc.words)
        if mentions is not None:
            doc.given_mentions = [doc.mention_of_words(first, end) for first, end in mentions]
        return doc

    def mention_of_words(self, first: int, end: int) -> Mention:
        """A new mention over the words from `first` up to `end`, in no chain."""
        if not 0 <= first < end <= len(self.words):
            raise InputError(f"words {first} to {end} are no span in a document of {len(self.words)} words")
        start, stop = self.words[first].start, self.words[end - 1].end
        return Mention(start, stop, self.text[start:stop], ((first, end),))

    def blocks_in(self, start: int, end: int) -> list[Block]:
        """The blocks that overlap a span of characters."""
        return self.blocks[
            bisect_right(self.blocks, start, key=_END) : bisect_left(self.blocks, end, key=_START)
        ]

    def read(self, start: int, end: int) -> str:
        """The prose of a span: without markup, and with entities decoded. A line break parts blocks."""
        if not self.blocks and not self.markup:
            return self.text[start:end]
        blocks = (block for block in self.blocks_in(start, end) if block.is_prose)
        return "\n".join("".join(p.text for p in block.pieces(self.text, start, end)) for block in blocks)

    @property
    def mentions(self) -> list[Mention]:
        """The mentions of all chains in text order, the longer first where two start together."""
        return sorted((m for chain in self.chains for m in chain.mentions), key=lambda m: (m.start, -m.end))

    @property
    def unresolved(self) -> list[Mention]:
        """The third-person pronouns left without a referent. Each has its best `candidates`."""
        left = (
            mention
            for chain in self.chains
            if not chain.members and all(m.form == "pronoun" for m in chain.mentions)
            for mention in chain.mentions
            if mention.person == 3
        )
        return sorted(left, key=lambda m: m.start)

    def chain_of(self, mention: Mention) -> Chain | None:
        """The chain that holds a mention with these offsets."""
        span = mention.start, mention.end
        return next((c for c in self.chains if any((m.start, m.end) == span for m in c.mentions)), None)

    def unlabelled(self, *, keep_mentions: bool = False) -> Document:
        """A copy with the blocks, words, sentences and syntax, and no coreference.

        With `keep_mentions`, the spans of the chains' mentions become its `given_mentions`.
        """
        given = None
        if keep_mentions:
            given = [Mention(m.start, m.end, m.text, m.word_spans, m.empty_nodes) for m in self.mentions]
        return Document(
            self.text,
            self.id,
            words=[replace(word) for word in self.words],
            sentences=[replace(sentence) for sentence in self.sentences],
            empty_nodes=list(self.empty_nodes),
            given_mentions=given,
            meta=dict(self.meta),
            source=self.source,
            blocks=list(self.blocks),
            markup=self.markup,
            title=self.title,
        )

    def __repr__(self) -> str:
        return f"Document(id={self.id!r}, characters={len(self.text)}, chains={len(self.chains)})"
