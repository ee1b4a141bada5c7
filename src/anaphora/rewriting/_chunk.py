"""Cutting a document into passages that can be read without the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, fields, replace
from itertools import pairwise
from numbers import Integral
from typing import Any, NamedTuple

from anaphora.document import Document, Link, Span
from anaphora.errors import InputError
from anaphora.rewriting._annotating import announce
from anaphora.rewriting._context import Context, Contexts
from anaphora.rewriting._cuts import Cutter
from anaphora.rewriting._edits import Edit, Rewritten, apply
from anaphora.rewriting._escaping import escaped
from anaphora.rewriting._keywords import keywords as find_keywords
from anaphora.rewriting._names import Names, Policy
from anaphora.rewriting._rewrite import THRESHOLD, Accepted, Rewriter
from anaphora.rewriting._source import Occurrence
from anaphora.rewriting._unread import Unread

SIZE = 1000
"""The default size of a chunk, in characters."""

_FOR_KEYWORDS = 0.15
"""The share of the size that is kept for keywords, where the context counts."""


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
    """A passage from `start` to `end` of the document, with its `entities` in order of first mention.

    `page`, `time` (in seconds), `speaker` and `headings` (the outermost first) are those at its start, and
    `speakers` are all who speak in it. `definitions` pairs each term that it uses, and that is defined
    elsewhere, with its meaning. `table_header` is that of a table which began before it. `context` is all
    that, and the `keywords`, as text. `markup` has the edits that took out what is not read.
    """

    entities: tuple[ChunkEntity, ...]
    title: str | None = None
    headings: tuple[str, ...] = ()
    page: int | None = None
    time: float | None = None
    speaker: str | None = None
    speakers: tuple[str, ...] = ()
    table_header: str | None = None
    definitions: tuple[tuple[str, str], ...] = ()
    keywords: tuple[str, ...] = ()
    context: str = ""
    markup: tuple[Edit, ...] = ()

    @property
    def contextualized(self) -> str:
        """The text to embed or index: the context, then the passage."""
        return self.context + self.text

    def _changes(self) -> Sequence[Edit]:
        return sorted(self.edits + self.markup, key=lambda edit: (edit.start, edit.end))

    def to_dict(self) -> dict[str, Any]:
        """The text, the offsets, the edits, the entities and the context as JSON data."""
        return Rewritten.to_dict(self) | {
            "entities": [asdict(entity) for entity in self.entities],
            **{field.name: getattr(self, field.name) for field in fields(Context)},
            "keywords": self.keywords,
            "contextualized": self.contextualized,
            "markup": [edit.to_dict() for edit in self.markup],
        }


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
    naming: Policy = "full",
    we: str | None = None,
    quotations: bool = False,
    pronouns: bool = True,
    nominals: bool = True,
    keywords: bool = True,
    count_context: bool = False,
) -> list[Chunk]:
    """Cut a document into passages in which each entity is named at its first mention.

    Args:
        doc: A resolved or a gold document. It is not changed.
        size: The greatest `length` of a chunk's text, names included; 1,000 by default. Cuts fall before
            headings and between blocks or sentences, and inside those only where one alone is too long.
        boundaries: Instead of a size, the offsets to cut at, or each chunk's `(start, end)`.
        overlap: Repeat whole sentences of up to this `length` from the chunk before.
        length: Measures a text. Pass a function that counts tokens to give the size in tokens.
        threshold: As for `rewrite`.
        annotate: As for `rewrite`.
        names: As for `rewrite`.
        naming: With `short`, an entity is named by its usual short name, and otherwise in full.
        we: As for `rewrite`, but the name is added in brackets.
        quotations: Also edit inside direct quotations.
        pronouns: With False, no pronoun is replaced.
        nominals: With False, no short name or description is replaced.
        keywords: With False, the context has no keywords.
        count_context: Make `size` the greatest length of `contextualized`, not of `text`.
    """
    if boundaries is not None and (size is not None or overlap):
        raise InputError("give either boundaries, or a size and an overlap")
    size = SIZE if size is None else size
    if not isinstance(size, Integral) or size < 1:
        raise InputError(f"the size of a chunk must be a whole number of at least 1, not {size!r}")
    if not isinstance(overlap, Integral) or not 0 <= overlap < size:
        raise InputError(f"the overlap must be at least 0 and less than the size, {size}, not {overlap!r}")
    rewriter = Rewriter(doc, threshold, names, naming, we, quotations)
    if rewriter.annotator and not annotate:
        announce()
    chunker = _Chunker(rewriter, _Wishes(annotate, naming == "short", pronouns, nominals))
    if boundaries is not None:
        spans, room = _spans(list(boundaries), len(doc.text)), None
    else:
        room = _Room(size, length, count_context, int(_FOR_KEYWORDS * size) * keywords)
        cutter = Cutter(rewriter.source, size, overlap, lambda *span: length(chunker.plain(*span).text))
        spans = list(cutter.spans(lambda *span: chunker.fits(*span, room)))
    source = rewriter.source
    found = find_keywords([source.content_words(*span) if keywords else [] for span in spans])
    return [chunker.chunk(*span, words, room) for span, words in zip(spans, found, strict=True)]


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


class _Wishes(NamedTuple):
    annotate: bool
    short: bool
    pronouns: bool
    nominals: bool


class _Room(NamedTuple):
    size: int
    length: Callable[[str], int]
    counts_context: bool
    for_keywords: int


def _written(lines: list[str], words: list[str], table_header: str | None) -> str:
    """A context as it stands before its passage. A table's header runs on into the rows."""
    head = "\n".join([*lines, f"About: {', '.join(words)}"] if words else lines)
    return (head and f"{head}\n\n") + (f"{table_header}\n" if table_header else "")


class _Chunker:
    def __init__(self, rewriter: Rewriter, wishes: _Wishes) -> None:
        self.source = rewriter.source
        self._rewriter, self._wishes = rewriter, wishes
        self._unread, self._contexts = Unread(self.source), Contexts(self.source)

    def fits(self, start: int, end: int, room: _Room) -> bool:
        text = self._named(start, end).text
        if not room.counts_context:
            return room.length(text) <= room.size
        context = self._contexts.of(start, end)
        head = _written(list(context.lines()), [], context.table_header)
        # A context that would crowd out the passage is cut short instead.
        taken = min(room.length(head + text) - room.length(text) + room.for_keywords, room.size // 2)
        return room.length(text) + taken <= room.size

    def chunk(self, start: int, end: int, words: list[str], room: _Room | None) -> Chunk:
        passage, context = self._named(start, end), self._contexts.of(start, end)
        if room and room.length(passage.text) > room.size:
            passage = self.plain(start, end)
        lines, header = list(context.lines()), context.table_header
        if room and room.counts_context:
            while (words or lines or header) and room.length(
                _written(lines, words, header) + passage.text
            ) > room.size:
                if words or lines:
                    (words or lines).pop()
                else:
                    header = None
        return Chunk(
            passage.text,
            tuple(edit for edit in passage.edits if edit.kind != "markup"),
            start,
            end,
            self._entities(start, end),
            **asdict(context),
            keywords=tuple(words),
            context=_written(lines, words, header),
            markup=tuple(edit for edit in passage.edits if edit.kind == "markup"),
        )

    def plain(self, start: int, end: int, edits: Sequence[Edit] = ()) -> Rewritten:
        """The text between two offsets, with no names but those of `edits`."""
        return apply(self.source.doc.text, [*edits, *self._unread.edits(start, end, edits)], start, end)

    def _named(self, start: int, end: int) -> Rewritten:
        """The text between two offsets, with each entity named at the first mention that allows it."""
        rewriter, wishes, accepted = self._rewriter, self._wishes, Accepted(start, end)
        occurrences = self.source.occurrences_in(start, end)
        named_sentences = rewriter.named_in(found for found in occurrences if self._is_the_name(found))
        named: set[int | None] = set()
        for found in occurrences:
            # Replacing one "I" would leave the "my" after it stranded, so speakers are only annotated.
            personal = found.is_personal
            entity = None if rewriter.namer.is_author(found) else found.chain.id
            if entity in named or (personal and rewriter.sentence_of(found) in named_sentences):
                continue
            if self._is_the_name(found) or (
                (wishes.pronouns if found.is_pronoun else wishes.nominals)
                and accepted.add(
                    rewriter.edits_for(found, annotate=wishes.annotate or personal, short=wishes.short)
                )
            ):
                named.add(entity)
        return self.plain(start, end, [self._placed(edit) for edit in accepted.edits])

    def _placed(self, edit: Edit) -> Edit:
        """An edit as it is written in a passage, which may have lost its markup."""
        if not self._unread.strips:
            return escaped(edit, self.source.doc)
        if edit.kind == "annotation":
            read = self.source.prose.read(edit.start, edit.end)
            edit = replace(edit, new=read + edit.new.removeprefix(edit.old))
        return replace(edit, new=edit.new.replace("`", ""))

    def _is_the_name(self, found: Occurrence) -> bool:
        """Whether a mention already says as much as the entity's name would."""
        if self._rewriter.annotator:
            return self._rewriter.annotator.is_the_name(found)
        entity = self._rewriter.namer.entity(found.chain)
        phrase = entity.phrases.get(found)
        if phrase is None or entity.best is None:
            return False
        if entity.given:
            return entity.given in found.mention.text
        is_long_enough = self._wishes.short or len(phrase.words) >= len(entity.best.words)
        return not entity.best.proper or (phrase.proper and is_long_enough)

    def _entities(self, start: int, end: int) -> tuple[ChunkEntity, ...]:
        namer, annotator = self._rewriter.namer, self._rewriter.annotator
        spans: dict[int, list[Span]] = {}
        for found in self.source.occurrences_in(start, end):
            if not found.is_pronoun or (annotator.edits_for if annotator else namer.name)(found):
                spans.setdefault(found.chain.id, []).append((found.mention.start, found.mention.end))
        entities = []
        for chain in (self.source.chains[number] for number in spans):
            entity = namer.entity(chain)
            if name := (annotator or namer).label(chain):
                proper = bool(
                    entity.given or (chain.aliases if annotator else entity.best and entity.best.proper)
                )
                mentions = tuple(spans[chain.id])
                entities.append(ChunkEntity(chain.id, name, proper, chain.entity_type, chain.link, mentions))
        return tuple(entities)
