"""Cutting a document into passages that can be read without the rest."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from numbers import Integral
from typing import Any

from anaphora.document import Document, Link, Span
from anaphora.errors import InputError
from anaphora.rewriting._edits import Rewritten, apply
from anaphora.rewriting._names import Names
from anaphora.rewriting._rewrite import THRESHOLD, Accepted, Rewriter, is_personal
from anaphora.rewriting._source import Occurrence

SIZE = 1000
"""The default size of a chunk, in characters."""

_LONGEST_HEADING = 12


@dataclass(frozen=True, slots=True)
class ChunkEntity:
    """An entity that a chunk mentions. `chain` is its id, and `mentions` are offsets in the document."""

    chain: int
    name: str
    proper: bool
    entity_type: str | None
    link: Link | None
    mentions: tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Chunk(Rewritten):
    """A passage from `start` to `end` of the document, with its `entities` in order of first mention."""

    entities: tuple[ChunkEntity, ...]

    def to_dict(self) -> dict[str, Any]:
        """The text, the offsets, the edits and the entities as JSON data."""
        return Rewritten.to_dict(self) | {"entities": [asdict(entity) for entity in self.entities]}


def chunk(
    doc: Document,
    size: int | None = None,
    *,
    boundaries: Iterable[int] | Iterable[Span] | None = None,
    overlap: int = 0,
    length: Callable[[str], int] = len,
    threshold: float = THRESHOLD,
    annotate: bool = False,
    names: Names | None = None,
) -> list[Chunk]:
    """Cut a document into passages in which each entity is named at its first mention.

    Args:
        doc: A resolved or a gold document. It is not changed.
        size: The greatest `length` of a chunk's text, names included; 1,000 by default. Cuts fall between
            paragraphs or sentences, and between words only in a sentence that is too long.
        boundaries: Instead of a size, the offsets to cut at, or each chunk's `(start, end)`.
        overlap: Repeat whole sentences of up to this `length` from the chunk before.
        length: Measures a text. Pass a function that counts tokens to give the size in tokens.
        threshold: As for `rewrite`.
        annotate: As for `rewrite`.
        names: As for `rewrite`.
    """
    if boundaries is not None and (size is not None or overlap):
        raise InputError("give either boundaries, or a size and an overlap")
    size = SIZE if size is None else size
    if not isinstance(size, Integral) or size < 1:
        raise InputError(f"the size of a chunk must be a whole number of at least 1, not {size!r}")
    if not isinstance(overlap, Integral) or not 0 <= overlap < size:
        raise InputError(f"the overlap must be at least 0 and less than the size, {size}, not {overlap!r}")
    chunker = _Chunker(Rewriter(doc, threshold, names), annotate)
    if boundaries is not None:
        passages = [chunker.passage(*span) for span in _spans(list(boundaries), len(doc.text))]
    else:
        passages = list(_Packer(chunker, size, overlap, length).passages())
    return [Chunk(p.text, p.edits, p.start, p.end, chunker.entities(p.start, p.end)) for p in passages]


def _spans(boundaries: list[Any], characters: int) -> list[Span]:
    """The user's boundaries as spans, checked."""
    if all(isinstance(boundary, Integral) for boundary in boundaries):
        for offset in boundaries:
            if not 0 <= offset <= characters:
                raise InputError(f"the boundary {offset} is outside the text of {characters} characters")
        return list(pairwise(sorted({0, *map(int, boundaries), characters})))
    for span in boundaries:
        is_pair = isinstance(span, Sequence) and len(span) == 2 and all(isinstance(n, Integral) for n in span)
        if not is_pair or not 0 <= span[0] <= span[1] <= characters:
            raise InputError(f"{span!r} is no (start, end) in the text of {characters} characters")
    return [(int(start), int(end)) for start, end in boundaries]


class _Chunker:
    def __init__(self, rewriter: Rewriter, annotate: bool) -> None:
        self.source = rewriter.source
        self._rewriter = rewriter
        self._annotate = annotate

    def passage(self, start: int, end: int) -> Rewritten:
        """The text between two offsets, with each entity named at the first mention that allows it."""
        rewriter, accepted = self._rewriter, Accepted(start, end)
        occurrences = self.source.occurrences_in(start, end)
        named_sentences = rewriter.named_in(found for found in occurrences if self._is_the_name(found))
        named: set[int] = set()
        for found in occurrences:
            # Replacing one "I" would leave the "my" after it stranded, so speakers are only annotated.
            personal = is_personal(found)
            if found.chain.id in named or (personal and rewriter.sentence_of(found) in named_sentences):
                continue
            annotate = self._annotate or personal
            if self._is_the_name(found) or accepted.add(rewriter.edits_for(found, annotate=annotate)):
                named.add(found.chain.id)
        return apply(self.source.doc.text, accepted.edits, start, end)

    def _is_the_name(self, found: Occurrence) -> bool:
        """Whether a mention already says as much as the entity's name would."""
        entity = self._rewriter.namer.entity(found.chain)
        phrase = entity.phrases.get(found)
        if phrase is None or entity.best is None:
            return False
        if entity.given:
            return entity.given in found.mention.text
        return not entity.best.proper or (phrase.proper and len(phrase.words) >= len(entity.best.words))

    def entities(self, start: int, end: int) -> tuple[ChunkEntity, ...]:
        namer = self._rewriter.namer
        spans: dict[int, list[Span]] = {}
        for found in self.source.occurrences_in(start, end):
            if not found.pronoun or namer.name(found):
                spans.setdefault(found.chain.id, []).append((found.mention.start, found.mention.end))
        entities = []
        for chain in (self.source.chains[number] for number in spans):
            entity = namer.entity(chain)
            if name := namer.label(chain):
                proper = bool(entity.given or (entity.best and entity.best.proper))
                mentions = tuple(spans[chain.id])
                entities.append(ChunkEntity(chain.id, name, proper, chain.entity_type, chain.link, mentions))
        return tuple(entities)


class _Packer:
    """Chooses the cuts, as word numbers, so that every chunk fits once its names are in."""

    def __init__(self, chunker: _Chunker, size: int, overlap: int, length: Callable[[str], int]) -> None:
        self._chunker, self._size, self._overlap, self._length = chunker, size, overlap, length
        self._source = source = chunker.source
        self._sentences = [sentence.first_word for sentence in source.doc.sentences] + [len(source.words)]
        self._paragraphs = {s.first_word for s in source.doc.sentences if s.starts_paragraph}

    def passages(self) -> Iterator[Rewritten]:
        first = covered = 0
        while covered < len(self._source.words):
            packed = self._pack(first, covered)
            if packed is None:
                first = covered  # The overlap leaves no room for a new sentence.
                continue
            passage, covered = packed
            yield passage
            first = self._overlap_start(first, covered)

    def _span(self, first: int, end: int) -> Span:
        return self._source.words[first].start, self._source.words[end - 1].end

    def _measure(self, first: int, end: int) -> int:
        start, stop = self._span(first, end)
        return self._length(self._source.doc.text[start:stop])

    def _reach(self, first: int) -> int:
        """The end of the longest run of words that fits before any name is added."""
        left, count = len(self._source.words) - first, 1
        while count < left and self._measure(first, first + count) <= self._size:
            count *= 2
        ends = range(first + 1, first + min(count, left) + 1)
        return first + bisect_left(ends, True, key=lambda end: self._measure(first, end) > self._size)

    def _pack(self, first: int, covered: int) -> tuple[Rewritten, int] | None:
        """The best chunk that starts at `first` and gets beyond `covered`, with its end."""
        reach = self._reach(first)
        ends = self._sentences[
            bisect_left(self._sentences, covered + 1) : bisect_left(self._sentences, reach + 1)
        ]
        if reach < len(self._source.words):
            # Half a chunk is a fair price for ending with the paragraph.
            ends.sort(key=lambda end: end in self._paragraphs and 2 * (end - first) >= reach - first)
            ends.sort(key=lambda end: not self._follows_heading(end))
        ends.reverse()
        if first == covered:
            inside = range(min(ends, default=reach + 1) - 1, first, -1)
            ends += sorted(inside, key=lambda end: not self._source.gap_before(end))
        for end in ends:
            passage = self._chunker.passage(*self._span(first, end))
            if self._length(passage.text) <= self._size:
                return passage, end
        if first < covered:
            return None
        # Not even one word fits with its name. It is given whole and as it stands.
        return apply(self._source.doc.text, (), *self._span(first, first + 1)), first + 1

    def _follows_heading(self, end: int) -> bool:
        """Whether the sentence that ends here is a heading, which belongs with what comes after it."""
        first, words = self._sentences[bisect_left(self._sentences, end) - 1], self._source.words
        is_line = first in self._paragraphs and end in self._paragraphs and end - first <= _LONGEST_HEADING
        opener, closer = words[first].text, words[end - 1].text
        return is_line and (opener.startswith("#") or (opener[0].isupper() and closer[-1].isalnum()))

    def _overlap_start(self, first: int, end: int) -> int:
        """Where the chunk after the one from `first` to `end` starts."""
        starts = self._sentences[bisect_left(self._sentences, first + 1) : bisect_left(self._sentences, end)]
        if not self._overlap:
            return end
        return next((start for start in starts if self._measure(start, end) <= self._overlap), end)
