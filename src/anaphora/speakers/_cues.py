"""What the words in and around one quotation say about who speaks it, and to whom."""

from __future__ import annotations

from anaphora.document import Mention, Span
from anaphora.english import pronoun
from anaphora.speakers._page import Page

_REGULAR_VERBS = """acknowledge add admit advise agree announce answer argue ask assure bark beg bellow blurt
    call caution chuckle claim command comment complain conclude confess confirm continue counter declare
    demand echo ejaculate enquire exclaim explain gasp groan growl grumble hiss inquire insist interject
    interrupt joke laugh moan mumble murmur muse mutter note object observe offer order persist plead
    promise protest pursue recall reflect rejoin remark remind repeat report respond resume retort return
    roar scream shout shriek sigh snap sob stammer state suggest testify tweet urge wail warn whisper wonder
    yell""".split()
_SPEECH_VERBS = frozenset(
    """say says said saying tell tells told telling cry cries cried crying reply replies replied replying
    write writes wrote writing think thinks thought began begins spoke speaks quoth sang admitted begged
    snapped sobbed testified""".split()
    + [form for verb in _REGULAR_VERBS for form in (f"{verb}s", f"{verb.removesuffix('e')}ed")]
    + [f"{verb.removesuffix('e')}ing" for verb in _REGULAR_VERBS]
)
_SPEECH_NOUNS = frozenset("voice reply answer response words comment question remark cry retort".split())
_STOPS = (".", "!", "?", "…")
_PAUSES = (*_STOPS, ",", ";", ":", "-", "—", "–")
_MARKS = ('"', "'", "”", "’")
_GREETINGS = frozenset("oh o ah hi hello hey dear my poor yes no well thanks morning evening goodbye".split())
_TAG_REACH = 5
_SENTENCE_REACH = 120


def _last_inside(page: Page, quotation: Span) -> str:
    """The quotation's last word, apart from marks."""
    first, end = quotation
    inside = (page.words[word].text for word in range(end - 1, max(first, end - 5), -1))
    return next((text for text in inside if text.strip("\"'”’»_*")), "")


def is_speech(page: Page, quotation: Span) -> bool:
    """Whether a quotation without a speech tag stands like an utterance, not like a title or a term."""
    tree, (first, end) = page.tree, quotation
    last = _last_inside(page, quotation)
    if page.has_paragraphs and page.paragraph(first) == quotation:
        return True
    is_sentence = last.endswith(("!", "?")) or (
        last == "." and tree.sentence(first) != tree.sentence(end - 2)
    )
    opens = tree.sentence_span(first)[0] == first or tree.lower(first - 1).endswith((*_PAUSES, *_MARKS))
    return is_sentence or (opens and last.endswith(_PAUSES))


def tag_after(page: Page, quotation: Span) -> Mention | None:
    """The speaker in *"…," said Ana* or *"…," she said*."""
    tree, (first, start) = page.tree, quotation
    last = _last_inside(page, quotation)
    limit = page.narration(start)[1]
    if page.has_paragraphs:
        limit = min(limit, page.paragraph(start - 1)[1])
    if start < limit and tree.lower(start) in (",", "--", "—", "–", "-"):
        start, last = start + 1, ","
    opens_sentence = tree.sentence_span(first)[0] == first
    if (
        start >= limit
        or not (last.endswith(_PAUSES) or opens_sentence)
        or tree.lower(start) in ("and", "but")
    ):
        return None
    limit = min(limit, tree.sentence_span(start)[1])
    runs_on = last == "," or page.words[start].text.islower()
    for mention in page.outermost(start, min(start + _TAG_REACH, limit)):
        before = [tree.lower(word) for word in range(start, mention.first_word)]
        after = [tree.lower(word) for word in range(mention.end_word, min(mention.end_word + 3, limit))]
        if not runs_on:
            # "Ana asked." is a tag. "Ana asked for tea." and "Ana said:" belong to what comes next.
            is_bare = limit - mention.end_word <= 3 and tree.lower(limit - 1) == "." and last != "."
            is_tag = is_bare or after[1:2] == ["."] or tree.sentence(start) == tree.sentence(start - 1)
            return mention if is_tag and not before and _SPEECH_VERBS.intersection(after) else None
        if page.is_possessor(mention):
            fits = bool(_SPEECH_NOUNS.intersection(after))
        else:
            says = _SPEECH_VERBS.intersection(before + after[:2]) or before[-2:] == ["according", "to"]
            # Any verb will do right after speech: "…," she beamed.
            fits = after[:1] != ["heard"] and (bool(says) or (len(before) < 3 and is_speech(page, quotation)))
        if fits:
            return mention
    verb = next((word for word in range(start, limit) if tree.lower(word) in _SPEECH_VERBS), None)
    if verb is not None and runs_on and is_speech(page, quotation):
        return _subject(page, verb, start, limit)
    return None


def tag_before(page: Page, quotation: Span) -> Mention | None:
    """The speaker in *Ana said, "…"*, where the sentence leads up to the quotation."""
    tree, (first, _) = page.tree, quotation
    start = max(page.narration(first - 1)[0], tree.sentence_span(first - 1)[0], first - _SENTENCE_REACH)
    if start >= first or tree.lower(first - 1).endswith(_STOPS):
        return None
    introduces = tree.lower(first - 1).endswith(_PAUSES)
    if page.has_paragraphs and page.paragraph(first)[0] == first and not introduces:
        return None
    verb = next((word for word in range(first - 1, start - 1, -1) if tree.lower(word) in _SPEECH_VERBS), None)
    if verb is None:
        return actor(page, (start, first)) if introduces and is_speech(page, quotation) else None
    names = tree.lower(verb).startswith(("call", "order", "note"))
    is_direct = first - verb <= 2 and not names
    is_long = quotation[1] - first > 8 and _last_inside(page, quotation).endswith(_PAUSES)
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
    people = [m for m in page.outermost(first, end) if _may_be_subject(page, m)]
    adjacent = (m for m in people if 0 <= verb - m.end_word <= 1 or (verb == first == m.first_word - 1))
    earlier = [m for m in people if m.first_word < verb]
    return next(adjacent, None) or next(iter(earlier), None)


def _may_be_subject(page: Page, mention: Mention) -> bool:
    if found := pronoun(mention.text):
        return "subject" in found.cases
    if mention.head is not None and page.words[mention.head].deprel is not None:
        return page.tree.role(mention.head) == "subject" or page.tree.relation(mention.head) == "root"
    before = page.tree.lower(mention.first_word - 1)
    return not page.is_possessor(mention) and before not in ("to", "at", "of", "with", "for", "on", "from")


def actor(page: Page, sentence: Span) -> Mention | None:
    """The person whom a sentence of narration is about: its subject, or the owner in *Her face fell*."""
    first, end = sentence
    people = list(page.outermost(first, min(end, first + _SENTENCE_REACH)))
    subjects = [m for m in people if _may_be_subject(page, m) or m.first_word == first]
    main = (m for m in subjects if m.head is not None and _is_of_main_clause(page, m.head))
    return next(main, None) or next(iter(subjects), None)


def _is_of_main_clause(page: Page, word: int) -> bool:
    above = page.tree.parent(word)
    return above is not None and page.tree.relation(above) == "root"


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


def vocative(page: Page, quotation: Span) -> Mention | None:
    """The last name or title by which the quotation addresses someone."""
    tree, (first, end) = page.tree, quotation
    found = None
    for mention in page.outermost(first, end):
        if pronoun(mention.text) or mention.end_word - mention.first_word > 4:
            continue
        before, after = tree.lower(mention.first_word - 1), tree.lower(mention.end_word)
        opens = mention.first_word == first + 1 or before.endswith(_PAUSES) or before in _GREETINGS
        is_set_off = opens and after.endswith(_PAUSES) and "," in (before, after)
        relation = "" if mention.head is None else tree.relation(mention.head)
        is_bare = tree.lower(mention.first_word) not in ("the", "a", "an", "his", "her", "your", "their")
        if relation == "vocative" or (is_set_off and is_bare and relation not in ("conj", "nsubj", "obl")):
            found = mention
    return found
