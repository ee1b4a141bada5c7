"""Put *I* in the chain of the one who speaks, and *you* in that of the one who is spoken to."""

from __future__ import annotations

from collections.abc import Iterator

from anaphora.document import Mention, Span
from anaphora.speakers._listeners import Voice, person_of
from anaphora.speakers._page import Page
from anaphora.speakers._turns import Evidence, Turn

_CLEAR = frozenset({Evidence.TAG, Evidence.OWN_PARAGRAPH})
_INNER_MARKS = frozenset({'"', "'", "“", "‘", "`", "``"})
_LONGEST_WAIT = 60
"""The most words between a turn and the reply that shows who was addressed."""


def participants(page: Page, turns: list[Turn]) -> Iterator[Voice]:
    """Each *I* with a clear speaker, and each *you* with a clear addressee."""
    for number, turn in enumerate(turns):
        speaker = turn.speaker if turn.evidence in _CLEAR else None
        addressee = _addressee(page, turns, number)
        for mention in (m for quotation in turn.quotations for m in _own_mentions(page, quotation)):
            person = person_of(mention)
            if person == 1 and speaker is not None:
                yield Voice(mention, speaker, 0.9 if turn.evidence is Evidence.TAG else 0.8)
            elif person == 2 and addressee is not None and page.tree.lower(mention.end_word) != "know":
                is_firm = turn.addressee is not None or page.chain(mention) == speaker
                yield Voice(mention, addressee, 0.85 if is_firm else 0.7)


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
