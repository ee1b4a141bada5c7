"""A mention, with what its own words and its place say of it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from anaphora.classic import _verbs as verbs
from anaphora.classic._lexicon import TYPE_OF_CLASS
from anaphora.classic._passage import Passage
from anaphora.classic._spans import Proposal
from anaphora.document import Gender, Mention
from anaphora.english import (
    POSSESSIVES,
    SURNAME_TITLES,
    Name,
    features,
    gender_of_word,
    initials,
    name_of,
    pronoun,
)

FORMS = ("indefinite", "definite", "name", "third person", "first or second person", "demonstrative")
_CONTENT = frozenset({"NOUN", "PROPN", "ADJ", "NUM", "VERB", "X"})
_NAME_GENDERS: dict[str, Gender] = {"feminine-name": "feminine", "masculine-name": "masculine"}
_MOST_WORDS = 40
_TITLES = SURNAME_TITLES | {"prof"}
_SOMEONE = re.compile("(some|any|every|no)(one|body)")


class Judgement(NamedTuple):
    """What the mention stage says of a span: three probabilities, and those of its entity types.

    `referential` is `GIVEN` for a mention that the user gave.
    """

    referential: float
    anaphoric: float
    discourse_new: float
    types: dict[str, float]


GIVEN = 1.0
UNJUDGED = 0.5
"""The probability where the rules, which give none, found the mention."""


@dataclass(slots=True, eq=False)
class Phrase:
    """A mention as the features see it. `number` counts mentions in text order.

    `text` is its stems without a possessive ending, `bare` the same without a determiner, and `core` that
    up to the head. `modifiers` are the content words of the core but the head. `voice` is who says it: a
    speaker and a quotation. `sort` is its number and whether it is a person; `seen` counts the mentions of
    each sort before it, and `repeats` those with its head.
    """

    passage: Passage
    span: Proposal
    mention: Mention
    judgement: Judgement
    number: int
    form: str
    paradigm: str
    sentence: int
    voice: tuple[str | None, int]
    is_label: bool
    stem: str
    text: tuple[str, ...]
    bare: tuple[str, ...]
    core: tuple[str, ...]
    words: frozenset[str]
    modifiers: frozenset[str]
    specifics: frozenset[str]
    owner: str
    name: Name | None
    acronyms: frozenset[str]
    acronym: str
    classes: tuple[str, ...]
    usual_gender: Gender
    governor: str
    selects: frozenset[str] | None
    depth: int
    sort: tuple[bool, bool]
    seen: dict[tuple[bool, bool], int]
    repeats: int
    codes: bytes = b""

    @property
    def is_pronoun(self) -> bool:
        return self.mention.form == "pronoun"


def describe(passage: Passage, judged: Sequence[tuple[Proposal, Judgement]]) -> list[Phrase]:
    """The phrases of the spans, in text order."""
    phrases: list[Phrase] = []
    sorts: Counter[tuple[bool, bool]] = Counter()
    stems: Counter[str] = Counter()
    open_ends: list[int] = []
    for span, judgement in sorted(judged, key=lambda each: (each[0].first, -each[0].end)):
        phrase = _phrase(passage, span, judgement, len(phrases))
        while open_ends and open_ends[-1] <= span.first:
            open_ends.pop()
        phrase.depth, phrase.seen, phrase.repeats = len(open_ends), dict(sorts), stems[phrase.stem]
        open_ends.append(span.end)
        sorts[phrase.sort] += 1
        stems[phrase.stem] += 1
        phrases.append(phrase)
    return phrases


def type_by_rule(passage: Passage, span: Proposal) -> dict[str, float]:
    """The entity type that the pronoun, title or word list gives; empty where they give none."""
    head, tree = span.head, passage.tree
    text = passage.words[head].text
    if passage.tags[head] != "PROPN" and (found := pronoun(text)):
        return {} if found.paradigm.forms[0] in ("it", "they") else {"person": 1.0}
    if _is_someone(passage, span) or _SOMEONE.fullmatch(text.lower()):
        return {"person": 1.0}
    if len(text) == 4 and text.isdigit():
        return {"time": 1.0}
    classes = passage.noun_classes(head)
    if passage.tags[head] == "PROPN":
        is_titled = any(tree.children(head, "nmod:desc")) or gender_of_word(text) != "unknown"
        # Unlike "Green Party", "Ana Green" has no head among its words, and so is no kind of green.
        is_flat = bool(tree.children(head, "flat")) and not tree.children(head, "det")
        if is_titled or (is_flat and classes[:1] not in (("location",), ("time",))):
            return {"person": 1.0}
    return {TYPE_OF_CLASS[classes[0]]: 1.0} if classes else {}


def _is_someone(passage: Passage, span: Proposal) -> bool:
    """Whether the span is a speaker's label or has a title, so that *Mr. Park* is no place."""
    if (span.first, span.end) in passage.labels:
        return True
    is_titled = passage.lower[span.first].rstrip(".") in _TITLES and span.end - span.first > 1
    return is_titled and span.first in (span.head, *passage.tree.children(span.head, "nmod:desc", "compound"))


def _phrase(passage: Passage, span: Proposal, judgement: Judgement, number: int) -> Phrase:
    doc, tree, stems, tags = passage.doc, passage.tree, passage.stems, passage.tags
    first, end, head = span.first, span.end, span.head
    is_label = (first, end) in passage.labels
    if _is_someone(passage, span):
        judgement = judgement._replace(types={"person": 1.0})
    mention = doc.mention_of_words(first, end)
    mention.head, mention.role = head, tree.role(head)
    mention.entity_type = max(judgement.types, key=judgement.types.__getitem__, default=None)
    mention.form, mention.number, mention.person, mention.gender = features(doc, tree, mention)
    personal = pronoun(mention.text) if mention.form == "pronoun" else None
    form: str = mention.form
    if form == "pronoun":
        form = FORMS[4] if mention.person != 3 else FORMS[3] if personal else FORMS[5]
    end = min(end - (end - 1 > head and passage.lower[end - 1] in POSSESSIVES), head + _MOST_WORDS)
    start = first + (first < head and tags[first] in ("DET", "PRON"))
    core_end = max([head, *(word for word in tree.children(head, "flat") if word < end)]) + 1
    content = [word for word in range(start, end) if tags[word] in _CONTENT]
    owner = tree.child(head, "nmod:poss")
    classes = () if mention.form == "pronoun" else passage.noun_classes(head)
    text = passage.words[head].text.replace(".", "")
    role = "object" if passage.relation(head) == "nsubj:pass" else mention.role
    governor = passage.text(tree.parent(head))
    sentence = passage.sentences[head]
    is_spelt_out = mention.form != "pronoun" and end - start > 1
    return Phrase(
        passage,
        span,
        mention,
        judgement,
        number,
        form,
        paradigm=personal.paradigm.forms[0] if personal else "we" if mention.person == 1 else "",
        sentence=sentence,
        voice=(doc.sentences[sentence].speaker, passage.quotes[head]),
        is_label=is_label,
        stem=stems[core_end - 1],
        text=tuple(passage.lower[first:end]),
        bare=tuple(passage.lower[start:end]),
        core=tuple(passage.lower[start:core_end]),
        words=frozenset(stems[word] for word in content),
        modifiers=frozenset(stems[word] for word in content if word < core_end - 1),
        specifics=frozenset(stems[word] for word in content if tags[word] in ("PROPN", "NUM")),
        owner="" if owner is None or owner < first else stems[owner],
        name=name_of(doc, mention, whole=True) if mention.form == "name" else None,
        acronyms=frozenset(initials([w.text for w in doc.words[start:end]]) if is_spelt_out else ()),
        acronym=text if text.isupper() and len(text) > 1 and not personal else "",
        classes=classes,
        usual_gender=_NAME_GENDERS.get(classes[0], "unknown") if classes else "unknown",
        governor=governor,
        selects=verbs.SELECTS.get((governor, role or "")),
        depth=0,
        sort=(mention.number == "plural", mention.entity_type == "person"),
        seen={},
        repeats=0,
    )
