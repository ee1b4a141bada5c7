"""Put *I* in the chain of the one who speaks, and *you* in that of the one who is spoken to."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain as chained

from anaphora.discourse._editing import ChainEditor
from anaphora.discourse.attribution._listeners import Move, listeners, person_of
from anaphora.discourse.attribution._page import Page
from anaphora.discourse.attribution._turns import Evidence, Turn
from anaphora.document import Chain, Document, Mention, Span
from anaphora.english import pronoun

_CLEAR = frozenset({Evidence.TAG, Evidence.OWN_PARAGRAPH})
_CONFIDENCE = 0.85
_INNER_MARKS = frozenset({'"', "'", "“", "‘", "`", "``"})
_LONGEST_WAIT = 60
"""The most words between a turn and the reply that shows who was addressed."""


def join_participants(page: Page, turns: list[Turn]) -> None:
    """Move the pronouns that the model left in chains of pronouns only, or that the words plainly place."""
    found: dict[int, list[Move]] = {}
    for move in chained(_participants(page, turns), listeners(page)):
        found.setdefault(page.chain_of[id(move.mention)], []).append(move)
    people = {move.chain for moves in found.values() for move in moves}
    leaving: list[tuple[Chain, list[Move]]] = []
    for chain in page.doc.chains:
        moves = found.get(chain.id)
        if not moves:
            continue
        targets = {move.chain for move in moves}
        if not all(pronoun(mention.text) for mention in chain.mentions):
            moves = [move for move in moves if move.is_firm]
        elif len(targets) == 1 and chain.id not in people and _is_only_quoted(page, chain):
            moves = [Move(mention, moves[0].chain) for mention in chain.mentions]
        if moves := [move for move in moves if move.chain != chain.id]:
            leaving.append((chain, moves))
    if leaving:
        _apply(page.doc, leaving)


def _is_only_quoted(page: Page, chain: Chain) -> bool:
    """Whether the chain is nothing but *I* and *you* inside quotations, so that it can move as one."""
    return all(m.word_spans and page.is_quoted(m.first_word) and person_of(m) for m in chain.mentions)


def _apply(doc: Document, leaving: list[tuple[Chain, list[Move]]]) -> None:
    place = {chain.id: number for number, chain in enumerate(doc.chains)}
    for chain, moves in leaving:
        gone = {id(move.mention) for move in moves}
        chain.mentions = [mention for mention in chain.mentions if id(mention) not in gone]
        for mention, target, _ in moves:
            doc.chains[place[target]].mentions.append(mention)
            if mention.confidence is not None:
                mention.confidence = _CONFIDENCE
    editor = ChainEditor(doc)
    for chain, moves in leaving:
        if not chain.mentions:
            editor.merge(place[chain.id], place[moves[0].chain])
    editor.finish()


def _participants(page: Page, turns: list[Turn]) -> Iterator[Move]:
    """Each *I* with a clear speaker, and each *you* with a clear addressee."""
    for number, turn in enumerate(turns):
        speaker = turn.speaker if turn.evidence in _CLEAR else None
        addressee = _addressee(page, turns, number)
        for mention in (m for quotation in turn.quotations for m in _own_mentions(page, quotation)):
            person = person_of(mention)
            if person == 1 and speaker is not None:
                yield Move(mention, speaker, turn.evidence is Evidence.TAG and page.is_named(speaker))
            elif person == 2 and addressee is not None and page.tree.lower(mention.end_word) != "know":
                is_firm = turn.addressee is not None or page.chain(mention) == speaker
                yield Move(mention, addressee, is_firm and page.is_named(addressee))


def _addressee(page: Page, turns: list[Turn], number: int) -> int | None:
    """The one whom a turn calls by name, or else the one person who speaks just before and after it."""
    turn = turns[number]
    if turn.addressee is not None or turn.evidence not in _CLEAR:
        return turn.addressee
    others = {
        other.speaker
        for other in turns[max(number - 1, 0) : number + 2]
        if other.evidence in _CLEAR
        and other.speaker != turn.speaker
        and max(other.first - turn.end, turn.first - other.end) <= _LONGEST_WAIT
    }
    if not others:
        # Ana turned to Ben. "I trust you," she said.
        first, end = page.tree.sentence_span(turn.first - 1)
        if 0 < turn.first <= end and page.paragraph(first) == page.paragraph(turn.first):
            near = page.outermost(max(first, page.narration(turn.first - 1)[0]), turn.first)
            others = {page.chain(m) for m in near if m.entity_type == "person"} - {turn.speaker}
    return others.pop() if len(others) == 1 else None


def _own_mentions(page: Page, quotation: Span) -> list[Mention]:
    """The mentions of a quotation, up to where it begins to quote someone else."""
    first, end = quotation
    for word in range(first + 1, end - 1):
        if page.words[word].text not in _INNER_MARKS:
            continue
        before = page.tree.lower(word - 1)
        is_apostrophe = before[-1].isalnum() and before != "said"
        opens_paragraph = page.has_paragraphs and page.paragraph(word)[0] == word
        if not is_apostrophe and not opens_paragraph:
            return page.within(first, word)
    return page.within(first, end)
