"""Group quotations into turns, and read what each says outright of its speaker and addressee."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from anaphora.document import Mention, Span
from anaphora.speakers import _tags
from anaphora.speakers._page import Page
from anaphora.speakers._vocatives import vocatives


@dataclass(slots=True)
class Turn:
    """What one person says without being interrupted by another.

    `tag` is the speaker in a speech tag, `told` the addressee there, and `called` the vocatives.
    `first` and `end` take in the tag's sentence.
    """

    quotations: list[Span]
    first: int
    end: int
    tag: Mention | None
    told: Mention | None
    called: list[Mention]


def find_turns(page: Page, fixed: Mapping[Span, int | None]) -> list[Turn]:
    """The turns of the document's direct speech, in order."""
    turns: list[Turn] = []
    for quotation in page.quotations:
        tag = _tags.find_tag(page, quotation)
        if not (tag or _tags.is_speech(page, quotation) or page.offsets(quotation) in fixed):
            continue
        part = _read(page, quotation, tag)
        if turns and _goes_on(page, turns[-1], part, fixed):
            turn = turns[-1]
            turn.quotations.append(quotation)
            turn.called += part.called
            turn.end, turn.told = part.end, turn.told or part.told
            if turn.tag is None or (tag and page.is_name(tag)):
                turn.tag = tag
        else:
            turns.append(part)
    return turns


def _read(page: Page, quotation: Span, tag: Mention | None) -> Turn:
    first, end = quotation
    if tag:
        sentence, narration = page.tree.sentence_span(tag.first_word), page.narration(tag.first_word)
        first, end = min(first, max(sentence[0], narration[0])), max(end, min(sentence[1], narration[1]))
    told = tag and _tags.addressed_in_tag(page, tag)
    called = [mention for span in page.own_words(quotation) for mention in vocatives(page, span)]
    return Turn([quotation], first, end, tag, told, called)


def _goes_on(page: Page, turn: Turn, part: Turn, fixed: Mapping[Span, int | None]) -> bool:
    """Whether `part` is surely more of `turn`: it is in the same paragraph, and nothing tells them apart."""
    end, first = turn.quotations[-1][1], part.quotations[0][0]
    given = {fixed[at] for at in map(page.offsets, turn.quotations[-9:] + part.quotations) if at in fixed}
    others = {page.chain(mention) for mention in (part.tag, *filter(page.is_name, part.called)) if mention}
    speaker = page.chain(turn.tag)
    if first == end or len(given) > 1:
        return False
    if speaker is not None and (
        page.chain(part.tag) not in (None, speaker) or (not part.tag and speaker in others)
    ):
        return False
    if page.has_paragraphs:
        return page.paragraph(first)[0] < end
    return page.tree.sentence(first) == page.tree.sentence(end) and page.tree.sentence_span(first)[0] < first
