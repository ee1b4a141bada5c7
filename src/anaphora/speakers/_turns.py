"""Group quotations into turns, and work out who takes each.

The surest evidence comes first: a speech tag, then the narration around the turn, then a name called by the
other party, then the habit of two people to speak by turns.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from anaphora.document import Mention, Span
from anaphora.english import pronoun
from anaphora.speakers import _cues
from anaphora.speakers._page import Page

_LONGEST_PAUSE = 100
"""More words of narration than this between two turns end a conversation."""

_PARTY_REACH = 6
"""How many turns away the other party to a conversation is sought."""


class Evidence(Enum):
    """How a turn's speaker was found."""

    TAG = auto()
    OWN_PARAGRAPH = auto()
    NARRATION = auto()
    CALLED = auto()
    ALTERNATION = auto()
    GUESS = auto()


@dataclass(slots=True)
class Turn:
    """What one person says without being interrupted by another.

    `tag` names the speaker outright, and `called` the addressee. `speaker` and `addressee` are chain ids.
    """

    quotations: list[Span]
    tag: Mention | None = None
    called: Mention | None = None
    speaker: int | None = None
    addressee: int | None = None
    evidence: Evidence = Evidence.GUESS

    @property
    def first(self) -> int:
        return self.quotations[0][0]

    @property
    def end(self) -> int:
        return self.quotations[-1][1]


def find_turns(page: Page, fixed: Mapping[Span, int | None]) -> list[Turn]:
    """The turns of the document's direct speech, in order."""
    turns = _group(page)
    given = [(turn, fixed[at]) for turn in turns for at in map(page.offsets, turn.quotations) if at in fixed]
    for turn, speaker in given:
        turn.speaker, turn.evidence = speaker, Evidence.TAG
    for conversation in _conversations(turns):
        _settle(page, conversation)
    for turn, speaker in given:
        turn.speaker = speaker
    return turns


def _group(page: Page) -> list[Turn]:
    parts = list(filter(None, (_read(page, quotation) for quotation in page.quotations)))
    turns: list[Turn] = []
    for number, part in enumerate(parts):
        if turns and _goes_on(page, turns[-1], part, _neighbour(parts, number, 1)):
            turn = turns[-1]
            turn.quotations += part.quotations
            turn.tag, turn.called = turn.tag or part.tag, turn.called or part.called
        else:
            turns.append(part)
    for turn in turns:
        turn.speaker = page.chain(turn.tag)
        turn.evidence = Evidence.TAG if turn.tag else Evidence.GUESS
        if page.chain(turn.called) != turn.speaker:
            turn.addressee = page.chain(turn.called)
    return turns


def _read(page: Page, quotation: Span) -> Turn | None:
    """The quotation as a turn of its own, or None if it is no speech."""
    tag = _cues.tag_after(page, quotation) or _cues.tag_before(page, quotation)
    if tag is None and not _cues.is_speech(page, quotation):
        return None
    called = _cues.vocative(page, quotation) or (tag and _cues.addressed_in_tag(page, tag))
    return Turn([quotation], tag, called)


def _goes_on(page: Page, turn: Turn, part: Turn, following: Turn | None) -> bool:
    """Whether `part` continues `turn`."""
    tree, speaker = page.tree, page.chain(turn.tag)
    if part.first == turn.end:
        return False
    is_another = page.chain(part.tag) not in (None, speaker) or page.chain(part.called) == speaker
    if speaker is not None and is_another:
        return False
    if page.has_paragraphs:
        return page.paragraph(part.first)[0] < turn.end
    if tree.sentence(part.first) == tree.sentence(turn.end):
        return tree.sentence_span(part.first)[0] < part.first
    # Without paragraphs, go by habit: a short opening, its tag, and the rest, unless that awaits an answer.
    if turn.tag is None or part.tag is not None or len(turn.quotations) > 1:
        return False
    only_tag = tree.sentence_span(part.first - 1)[0] <= turn.end <= turn.tag.first_word
    is_answered = (
        following is not None and following.first == part.end and page.chain(following.tag) == speaker
    )
    return only_tag and tree.lower(turn.end - 2) != "?" and not is_answered


def _conversations(turns: list[Turn]) -> Iterator[list[Turn]]:
    breaks = [n for n in range(1, len(turns)) if turns[n].first - turns[n - 1].end > _LONGEST_PAUSE]
    return (turns[first:end] for first, end in pairwise([0, *breaks, len(turns)]) if first < end)


def _settle(page: Page, turns: list[Turn]) -> None:
    """Give a speaker, where one can be told, to the untagged turns of one conversation."""

    def untold(step: int = 1) -> Iterator[tuple[int, Turn, Turn | None]]:
        """The turns that still lack a speaker, forwards or backwards, each with the one just passed."""
        for number in range(len(turns))[::step]:
            if turns[number].speaker is None:
                yield number, turns[number], _neighbour(turns, number, -step)

    for number, turn, _ in untold():
        _offer(turns, number, page.chain(_beside(page, turn)), Evidence.OWN_PARAGRAPH)
    for number, turn, passed in untold():
        _offer(turns, number, _last_to_act(page, turn, passed), Evidence.NARRATION)
    for step in (1, -1):
        for number, _, passed in untold(step):
            _offer(turns, number, passed.addressee if passed else None, Evidence.CALLED)
    for step in (1, -1, 1):
        for number, _, _ in untold(step):
            _offer(turns, number, _other_party(turns, number, -step), Evidence.ALTERNATION)
    for number, turn, passed in untold():
        _offer(turns, number, _says_i(page, turn), Evidence.GUESS)
        # With nobody else about, as in a news report, the same person goes on.
        if turn.speaker is None and passed is not None and passed.speaker != turn.addressee:
            turn.speaker = passed.speaker


def _offer(turns: list[Turn], number: int, speaker: int | None, evidence: Evidence) -> None:
    """Give the turn this speaker, unless it calls them or touches a turn of theirs."""
    turn = turns[number]
    if speaker in (None, turn.addressee):
        return
    for other in turns[max(number - 1, 0) : number + 2]:
        if other.speaker == speaker and (other.first == turn.end or other.end == turn.first):
            return
    turn.speaker, turn.evidence = speaker, evidence


def _neighbour(turns: list[Turn], number: int, step: int) -> Turn | None:
    return turns[number + step] if 0 <= number + step < len(turns) else None


def _other_party(turns: list[Turn], number: int, step: int) -> int | None:
    """The nearest speaker, in one direction, other than that of the next turn."""
    near = _neighbour(turns, number, step)
    for distance in range(2, _PARTY_REACH + 1):
        far = _neighbour(turns, number, distance * step)
        if near is None or far is None or (near.speaker is None and distance > 2):
            break
        if far.speaker not in (None, near.speaker):
            return far.speaker
    return None


def _beside(page: Page, turn: Turn) -> Mention | None:
    """The person who acts in the turn's own paragraph: *Ana shut the door. "Sit down."*"""
    if not page.has_paragraphs:
        return None
    first, end = turn.quotations[0]
    before = max(page.paragraph(first)[0], page.narration(first - 1)[0]), first
    after = end, min(page.paragraph(end - 1)[1], page.narration(end)[1])
    sentences = [*_sentences(page, *before)[::-1][:3], *_sentences(page, *after)[:1]]
    return next(filter(None, (_cues.actor(page, sentence) for sentence in sentences)), None)


def _sentences(page: Page, first: int, end: int) -> list[Span]:
    """The words from `first` up to `end`, cut at sentence borders."""
    spans = []
    while first < end:
        spans.append((first, min(page.tree.sentence_span(first)[1], end)))
        first = spans[-1][1]
    return spans


def _says_i(page: Page, turn: Turn) -> int | None:
    """The chain that most of the turn's *I* are in."""
    votes = Counter(
        page.chain(mention)
        for quotation in turn.quotations
        for mention in page.within(*quotation)
        if (found := pronoun(mention.text)) and found.paradigm.forms[0] == "i"
    )
    return votes.most_common(1)[0][0] if votes else None


def _last_to_act(page: Page, turn: Turn, before: Turn | None) -> int | None:
    """The last person to act in the narration just before the turn."""
    first = max(page.narration(turn.first - 1)[0], turn.first - _LONGEST_PAUSE)
    for sentence in reversed(_sentences(page, first, turn.first)):
        mention = _cues.actor(page, sentence)
        if mention is not None and (before is None or mention is not before.tag):
            return page.chain(mention)
    return None
