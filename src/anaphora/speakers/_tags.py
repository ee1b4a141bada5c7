"""Speech tags: the words beside a quotation that say who speaks it, and to whom."""

from __future__ import annotations

from anaphora.document import CLOSING_QUOTES, QUOTES, Mention, Span
from anaphora.english import PREPOSITIONS, SPEECH_VERBS
from anaphora.speakers._page import PAUSES, Page

_SPEECH_NOUNS = frozenset("voice reply answer response words comment question remark cry retort".split())
_STOPS = (".", "!", "?", "…")
_TAG_REACH = 5
_SENTENCE_REACH = 120


def last_inside(page: Page, quotation: Span) -> str:
    """The quotation's last word, apart from marks."""
    first, end = quotation
    inside = (page.words[word].text for word in range(end - 1, max(first - 1, end - 5), -1))
    return next((text for text in inside if text not in QUOTES), "")


def is_speech(page: Page, quotation: Span) -> bool:
    """Whether a quotation without a speech tag stands like an utterance, not like a title or a term."""
    tree, (first, end) = page.tree, quotation
    last = last_inside(page, quotation)
    if page.has_paragraphs and page.paragraph(first) == quotation:
        return True
    is_sentence = last.endswith(("!", "?")) or (
        last == "." and tree.sentence(first) != tree.sentence(end - 2)
    )
    opens = tree.sentence_span(first)[0] == first or tree.lower(first - 1).endswith(
        (*PAUSES, *CLOSING_QUOTES)
    )
    return is_sentence or (opens and last.endswith(PAUSES))


def find_tag(page: Page, quotation: Span) -> Mention | None:
    """The speaker that a tag gives, in the first of its forms that is there."""
    start, end, runs_on = _words_after(page, quotation)
    return (
        _tag_after(page, start, end, runs_on)
        or _tag_before(page, quotation)
        or (_loose_tag(page, start, end) if runs_on and is_speech(page, quotation) else None)
    )


def _words_after(page: Page, quotation: Span) -> tuple[int, int, bool]:
    """The narration after a quotation that may be its tag, and whether it is plainly of the same sentence."""
    tree, (first, start) = page.tree, quotation
    last, end = last_inside(page, quotation), page.narration(start)[1]
    if page.has_paragraphs:
        end = min(end, page.paragraph(start - 1)[1])
    if start < end and tree.lower(start) in (",", "--", "—", "–", "-"):
        start, last = start + 1, ","
    is_whole = last.endswith(PAUSES) or tree.sentence_span(first)[0] == first
    if start >= end or not is_whole or tree.lower(start) in ("and", "but", "while", "when"):
        return start, start, False
    end = min(end, tree.sentence_span(start)[1])
    runs_on = last == "," or page.words[start].text.islower()
    # "Ana said:" belongs to what comes next. After a full stop, only "Ana said." is a tag.
    leads_on = tree.lower(end - 1).endswith((":", ",")) and tree.sentence(start) != tree.sentence(start - 1)
    is_bare = end - start <= _TAG_REACH and tree.lower(end - 2) in SPEECH_VERBS
    if not runs_on and (leads_on or (last == "." and not is_bare)):
        return start, start, False
    return start, end, runs_on


def _tag_after(page: Page, start: int, end: int, runs_on: bool) -> Mention | None:
    """The speaker in *"…," said Ana*, *"…?" she asked* or *"…," came Ana's voice*."""
    tree = page.tree
    for mention in page.outermost(start, min(start + _TAG_REACH, end)):
        before = [tree.lower(word) for word in range(start, mention.first_word)]
        after = [tree.lower(word) for word in range(mention.end_word, min(mention.end_word + 3, end))]
        if not runs_on:
            return mention if not before and SPEECH_VERBS.intersection(after) else None
        if page.is_possessor(mention):
            if _SPEECH_NOUNS.intersection(after):
                return mention
        elif after[:1] != ["heard"] and (
            SPEECH_VERBS.intersection(before + after[:2]) or before[-2:] == ["according", "to"]
        ):
            return mention
    return None


def _loose_tag(page: Page, start: int, end: int) -> Mention | None:
    """Any verb will do right after speech, as in *"…," she beamed*, and a verb of speech further on."""
    tree = page.tree
    for mention in page.outermost(start, min(start + 3, end)):
        is_object = mention.first_word > start and (
            tree.lower(start).endswith("ing") or tree.lower(start) in PREPOSITIONS
        )
        if not (is_object or page.is_possessor(mention) or tree.lower(mention.end_word) == "heard"):
            return mention
    verb = next((word for word in range(start, end) if tree.lower(word) in SPEECH_VERBS), None)
    return None if verb is None else _subject(page, verb, start, end)


def _tag_before(page: Page, quotation: Span) -> Mention | None:
    """The speaker in *Ana said, "…"*, where the sentence leads up to the quotation."""
    tree, (first, _) = page.tree, quotation
    start = max(page.narration(first - 1)[0], tree.sentence_span(first - 1)[0], first - _SENTENCE_REACH)
    if start >= first or tree.lower(first - 1).endswith(_STOPS):
        return None
    introduces = tree.lower(first - 1).endswith(PAUSES)
    if page.has_paragraphs and page.paragraph(first)[0] == first and not introduces:
        return None
    verb = next((word for word in range(first - 1, start - 1, -1) if tree.lower(word) in SPEECH_VERBS), None)
    if verb is None:
        return None
    names = tree.lower(verb).startswith(("call", "order", "note"))
    is_direct = first - verb <= 2 and not names
    is_long = quotation[1] - first > 8 and last_inside(page, quotation).endswith(PAUSES)
    if introduces or is_long or (is_direct and not page.words[first + 1].text.islower()):
        return _subject(page, verb, start, first)
    return None


def _subject(page: Page, verb: int, first: int, end: int) -> Mention | None:
    """The one who does what a verb says, sought among the words from `first` up to `end`."""
    tree = page.tree
    for word in (verb, *tree.ancestors(verb)):
        subject = tree.subject(word)
        if subject is not None and tree.lower(subject) in ("who", "that"):
            subject = tree.parent(word)
        if subject is not None and first <= subject < end:
            mention = page.headed_by(subject)
            if mention is not None and page.can_speak(mention):
                return mention
            break
    people = [m for m in page.outermost(first, end) if page.may_be_subject(m)]
    adjacent = (m for m in people if 0 <= verb - m.end_word <= 1 or (verb == first == m.first_word - 1))
    earlier = [m for m in people if m.first_word < verb]
    return next(adjacent, None) or next(iter(earlier), None)


def addressed_in_tag(page: Page, tag: Mention) -> Mention | None:
    """*Ben* in "Ana told Ben", "said Ana to Ben" or "Ana asked him"."""
    tree = page.tree
    limit = min(page.narration(tag.end_word)[1], tree.sentence_span(tag.first_word)[1], tag.end_word + 4)
    for mention in page.outermost(tag.end_word, limit):
        before = tree.lower(mention.first_word - 1)
        is_object = before in ("to", "told", "tells", "asked", "asks", "assured", "reminded", "warned")
        if is_object and not page.is_possessor(mention) and page.chain(mention) != page.chain(tag):
            return mention
    return None
