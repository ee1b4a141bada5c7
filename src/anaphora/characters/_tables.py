"""The rows of each table. A character's `id` is that of its chain."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from anaphora.characters._attributes import attributes
from anaphora.characters._book import Book, confidence_of
from anaphora.characters._people import Person
from anaphora.english import Tree

Row = dict[str, Any]

COLUMNS = {
    name: columns.split()
    for name, columns in {
        "characters": "id name aliases gender pronouns mentions named quotations words_spoken chapters "
        "first_chapter first_offset",
        "quotations": "chapter start end speaker_id speaker addressee_id addressee confidence words text",
        "attributes": "id name relation lemma word start end chapter negated asserted in_speech mention "
        "mention_start mention_end confidence",
        "chapters": "chapter title start end words",
        "presence": "chapter id name mentions in_narration quotations words_spoken",
        "speaks_to": "source source_name target target_name weight words",
        "appears_with": "source source_name target target_name weight",
    }.items()
}
PASSAGE = 150
"""Two people appear together if they are in one stretch of this many words."""


def tables(book: Book, people: list[Person]) -> dict[str, list[Row]]:
    names = {person.chain.id: person.name for person in people}
    presence = _named("presence", _presence(book, people, names))
    return {
        "characters": _named("characters", _characters(book, people, presence)),
        "quotations": _named("quotations", _quotations(book, names)),
        "attributes": _named("attributes", _attributes(book, people)),
        "chapters": _named("chapters", ((*c, book.words(c.start, c.end)) for c in book.chapters)),
        "presence": presence,
        "speaks_to": _named("speaks_to", _speaks_to(book, names)),
        "appears_with": _named("appears_with", _appears_with(book, people, names)),
    }


_Cells = Iterator[tuple[Any, ...]]


def _named(table: str, rows: _Cells) -> list[Row]:
    return [dict(zip(COLUMNS[table], row, strict=True)) for row in rows]


def _rounded(confidence: float | None) -> float | None:
    return confidence and round(confidence, 3)


def _characters(book: Book, people: list[Person], presence: list[Row]) -> _Cells:
    totals: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for row in presence:
        totals[row["id"]].update(
            quotations=row["quotations"],
            words=row["words_spoken"],
            chapters=int(bool(row["in_narration"] or row["quotations"])),
        )
    for person in people:
        chain, first = person.chain, person.mentions[0].start
        yield (
            *(chain.id, person.name, "; ".join(person.aliases), chain.gender or "unknown", person.pronouns),
            *(len(person.mentions), sum(mention.form == "name" for mention in person.mentions)),
            *(totals[chain.id][count] for count in ("quotations", "words", "chapters")),
            *(book.chapter(first), first),
        )


def _quotations(book: Book, names: dict[int, str]) -> _Cells:
    known: dict[int | None, str] = {chain.id: names.get(chain.id, chain.name) for chain in book.doc.chains}
    for quotation in book.quotations:
        start, end, speaker = quotation.start, quotation.end, book.speaker(quotation)
        addressee = quotation.addressee if book.is_sure(quotation.confidence) else None
        yield (
            *(book.chapter(start), start, end, speaker, known.get(speaker), addressee, known.get(addressee)),
            *(_rounded(quotation.confidence), book.words(start, end), book.read(start, end)),
        )


def _attributes(book: Book, people: list[Person]) -> _Cells:
    tree = Tree(book.doc)
    mentions = sorted(
        ((m, p) for p in people for m in p.mentions), key=lambda pair: pair[0].start - pair[0].end
    )
    heads = {
        head: pair for pair in mentions if (head := tree.head(pair[0])) is not None
    }  # The narrowest wins.
    for found in attributes(book.doc, tree, heads):
        (mention, person), word, clause = heads[found.head], book.doc.words[found.word], found.predicate
        yield (
            *(person.chain.id, person.name, found.relation, found.lemma),
            *(word.text, word.start, word.end, book.chapter(word.start)),
            int(clause is not None and tree.is_negated(clause)),
            int(clause is None or tree.is_asserted(clause)),
            int(book.is_spoken(word.start)),
            *(book.read(mention.start, mention.end), mention.start, mention.end),
            _rounded(confidence_of(mention)),
        )


def _presence(book: Book, people: list[Person], names: dict[int, str]) -> _Cells:
    counts: defaultdict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0, 0, 0])
    for person in people:
        for mention in person.mentions:
            cells = counts[book.chapter(mention.start), person.chain.id]
            cells[0] += 1
            cells[1] += not book.is_spoken(mention.start)
    for quotation in book.quotations:
        if (speaker := book.speaker(quotation)) is not None and speaker in names:
            cells = counts[book.chapter(quotation.start), speaker]
            cells[2] += 1
            cells[3] += book.words(quotation.start, quotation.end)
    for chapter, person_id in sorted(counts, key=lambda key: (key[0], -counts[key][0])):
        yield chapter, person_id, names[person_id], *counts[chapter, person_id]


def _speaks_to(book: Book, names: dict[int, str]) -> _Cells:
    turns, words = Counter[Any](), Counter[Any]()
    for quotation in book.quotations:
        pair = book.speaker(quotation), quotation.addressee
        if pair[0] != pair[1] and all(each in names for each in pair):
            turns[pair] += 1
            words[pair] += book.words(quotation.start, quotation.end)
    for (source, target), weight in turns.most_common():
        yield source, names[source], target, names[target], weight, words[source, target]


def _appears_with(book: Book, people: list[Person], names: dict[int, str]) -> _Cells:
    """Those whom the narration mentions are there, and so are speakers; those only spoken of are not."""
    places = [(m.start, p.chain.id) for p in people for m in p.mentions if not book.is_spoken(m.start)]
    places += [
        (q.start, who) for q in book.quotations if (who := book.speaker(q)) is not None and who in names
    ]
    starts = {chapter.number: chapter.start for chapter in book.chapters}
    passages = defaultdict(set)
    for offset, person_id in places:
        chapter = book.chapter(offset)
        passages[chapter, book.words(starts[chapter], offset) // PASSAGE].add(person_id)
    pairs = Counter(pair for present in passages.values() for pair in combinations(sorted(present), 2))
    for (source, target), weight in pairs.most_common():
        yield source, names[source], target, names[target], weight
