"""Teach that an acronym goes with the name that it spells, whether or not it is defined or famous."""

from __future__ import annotations

from random import Random

from anaphora.augment._edit import edges, replace_words
from anaphora.augment._entities import Named, Referent, entities
from anaphora.augment._lexicon import invented_name
from anaphora.document import Document, Span
from anaphora.english import PARTICLES, in_case_of, initials

_BODIES = frozenset(
    """academy administration agency airlines alliance assembly association authority bank board bureau
    center centre church club college commission committee company conference congress corporation council
    court department federation force foundation front fund group hospital institute institution league
    library ministry movement museum network office organisation organization party police school service
    services society team trust union university""".split()
)
GENERIC_WORDS = _BODIES | frozenset(
    """avenue bay bridge castle central city county district east eastern earth federal god great hall hill
    house inc international island islands kingdom lake ltd mount mountain national new north northern ocean
    old park republic river road royal saint sea south southern square state states station street town
    united valley west western world""".split()
)
"""The words in names that say what kind of thing is named."""

_OPENING_WORDS = """allied basic central coastal democratic eastern federal general highland independent joint
    lakeside metropolitan northern open public regional southern technical urban voluntary western""".split()
_TYPES = frozenset({"organization", "org", "fac", "place", "event", "abstract"})
_SHORTENED = 0.8
_RESPELT = 0.6


def acronyms(doc: Document, rng: Random) -> Document:
    """Put initials for later mentions of long names, and give other letters to acronyms that are there."""
    fixed = edges(doc)
    places: dict[str, list[int]] = {}
    for number, word in enumerate(doc.words):
        places.setdefault(word.text, []).append(number)
    taken = {text.lower() for text in places}
    changes: dict[int, str] = {}
    merged: list[Span] = []
    for entity in entities(doc):
        full = next((named for named in entity.names if len(named.words) > 1), None)
        if full is None or entity.is_person:
            continue
        if any(named.name.acronym for named in entity.names):
            # "America" would not follow the United States to a new name.
            spelt_alike = all(n.name.acronym or n.name.parts == full.name.parts for n in entity.names)
            if spelt_alike and full.name.parts[-1] not in ("states", "kingdom") and rng.random() < _RESPELT:
                changes = _respell(doc, entity, full, places, taken, rng) | changes
        elif _takes_initials(entity, full) and rng.random() < _SHORTENED:
            acronym = "".join(doc.words[number].text[0] for number in full.words).upper()
            if acronym.lower() in taken or not acronym.isalpha():
                continue
            taken.add(acronym.lower())
            for first, end in _later_uses(doc, entity, full, rng):
                inner = [
                    edge for n in range(first + 1, end) for edge in (doc.words[n - 1].end, doc.words[n].start)
                ]
                if fixed.isdisjoint(inner) and changes.keys().isdisjoint(range(first, end)):
                    changes |= dict.fromkeys(range(first, end), acronym)
                    merged.append((first, end))
    for first, end in merged:
        for number in range(first + 1, end):
            del changes[number]
    return replace_words(doc, changes, merged=[span for span in merged if span[1] - span[0] > 1])


def _takes_initials(entity: Referent, full: Named) -> bool:
    is_body = not _BODIES.isdisjoint(full.name.parts)
    return len(full.words) <= 6 and (is_body or (entity.type in _TYPES and len(full.words) > 2))


def _later_uses(doc: Document, entity: Referent, full: Named, rng: Random) -> list[Span]:
    """The words that initials can stand for: the name again, and some nouns as in *the agency*."""
    spans = [
        (named.words[0], named.words[-1] + 1)
        for named in entity.names
        if named.mention.start >= full.mention.end and named.name.parts == full.name.parts
    ]
    for mention in entity.chain.mentions:
        words = mention.words
        if mention.start > full.mention.end + 2 and len(words) == 2:
            article, noun = (doc.words[number].text.lower() for number in words)
            if article == "the" and noun in _BODIES and not noun.endswith("s") and rng.random() < _SHORTENED:
                spans.append((words[1], words[1] + 1))
    return spans


def _respell(
    doc: Document, entity: Referent, full: Named, places: dict[str, list[int]], taken: set[str], rng: Random
) -> dict[int, str]:
    """The changes that give a name another first word, and its acronym that word's initial."""
    first, end = full.words[0], full.words[-1] + 1
    words = [word.text for word in doc.words[first:end]]
    spellings = {doc.words[named.words[0]].text for named in entity.names if named.name.acronym}
    possible = initials(words)
    if (
        words[1] in PARTICLES
        or words[0].isupper()
        or any(s.replace(".", "") not in possible for s in spellings)
    ):
        return {}
    opening = rng.choice(_OPENING_WORDS) if rng.random() < 0.5 else invented_name(rng, taken)
    new = {spelling: opening[0].upper() + spelling[1:] for spelling in sorted(spellings)}
    if opening in full.name.parts or any(spelling.lower() in taken for spelling in new.values()):
        return {}
    taken.update(spelling.lower() for spelling in new.values())
    changes = {number: new[spelling] for spelling in new for number in places[spelling]}
    for number in places[words[0]]:
        if [word.text for word in doc.words[number : number + len(words)]] == words:
            changes[number] = in_case_of(words[0], opening)
    return changes
