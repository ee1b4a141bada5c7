"""What a document's chains show about the people and things in it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from anaphora.augment._lexicon import first_names
from anaphora.document import Chain, Document, Gender, Mention
from anaphora.english import (
    SURNAME_TITLES,
    Name,
    core,
    gender_of_word,
    in_case_of,
    likely_head,
    parse_name,
    pronoun,
)

BINARY: tuple[Gender, Gender] = ("masculine", "feminine")
OTHER: dict[Gender, Gender] = {"masculine": "feminine", "feminine": "masculine"}
BEFORE_SURNAMES = SURNAME_TITLES | {"prof", "professor", "president", "senator"}

_SPEAKER_PIECE = re.compile(r"[A-Z]{2,}(?![a-z])|[^\W\d_][^\W\d_A-Z]*")


@dataclass(slots=True)
class Named:
    """A mention that is a proper name. `words` are the numbers of the words that spell `name.parts`."""

    mention: Mention
    name: Name
    words: list[int]


@dataclass(slots=True)
class Referent:
    """A chain with its names, and the gender that its pronouns, titles and nouns give it."""

    chain: Chain
    type: str | None
    gender: Gender = "unknown"
    names: list[Named] = field(default_factory=list)

    @property
    def is_person(self) -> bool:
        if self.type is not None:
            return self.type in ("person", "per")
        return self.gender != "unknown" or any(
            n.name.title or (len(n.name.parts) == 2 and n.name.parts[0] in first_names().gender)
            for n in self.names
        )


def key(text: str) -> str:
    """A word as `Name.parts` has it."""
    return text.lower().replace(".", "")


def text_at(doc: Document, number: int) -> str:
    """The word at `number`; empty outside the document."""
    return doc.words[number].text if 0 <= number < len(doc.words) else ""


def is_capitalised(text: str) -> bool:
    return text[:1].isupper() and not pronoun(text)


def text_before(doc: Document, number: int) -> str:
    """The word before, passing over the loose full stop of *Mr .*"""
    loose = text_at(doc, number - 1) == "." and key(text_at(doc, number - 2)) in BEFORE_SURNAMES
    return text_at(doc, number - 1 - loose)


def pronoun_gender(text: str) -> Gender | None:
    """The gender of a form of *he* or *she*."""
    found = pronoun(text)
    if found is None or found.paradigm.gender not in BINARY:
        return None
    return found.paradigm.gender


def head_word(doc: Document, mention: Mention) -> int:
    """The mention's head, guessed from word order where the corpus has none."""
    return likely_head(doc.words, mention.word_spans[0]) if mention.head is None else mention.head


def _named(doc: Document, mention: Mention) -> Named | None:
    numbers = core(doc.words, mention.word_spans[0])
    name = parse_name([doc.words[number].text for number in numbers])
    if name is None:
        return None
    words = [number for number in numbers if key(doc.words[number].text) in name.parts]
    if not words or all(doc.words[number].upos not in (None, "PROPN") for number in words):
        return None
    return Named(mention, name, words)


def entities(doc: Document) -> list[Referent]:
    """The document's chains, but for those that carry a second scheme's labels of the same words."""
    found = []
    for chain in doc.chains:
        if chain.attributes.get("scheme"):
            continue
        mentions = [mention for mention in chain.mentions if mention.word_spans]
        kind = chain.entity_type or next((m.entity_type for m in mentions if m.entity_type), None)
        entity = Referent(chain, kind and kind.lower())
        votes: Counter[Gender] = Counter()
        for mention in mentions:
            if pronoun(mention.text):
                votes[pronoun_gender(mention.text) or "unknown"] += 1
            elif named := _named(doc, mention):
                entity.names.append(named)
                votes[named.name.gender] += 1
            else:
                votes[gender_of_word(doc.words[head_word(doc, mention)].text)] += 1
        if votes["masculine"] != votes["feminine"]:
            entity.gender = max(BINARY, key=votes.__getitem__)
        found.append(entity)
    return found


def respell_names(doc: Document, names: Mapping[str, str]) -> dict[int, str]:
    """The changes that put `names[key]` for every capitalised use of a key, also as in *the Bennets*."""
    changes = {}
    for number, word in enumerate(doc.words):
        if word.text[:1].isupper():
            lower = word.text.lower()
            if lower in names:
                changes[number] = in_case_of(word.text, names[lower])
            elif lower.endswith("s") and len(lower) > 4 and lower[:-1] in names:
                changes[number] = in_case_of(word.text, names[lower[:-1]] + "s")
    return changes


def speaker_renamer(names: Mapping[str, str]) -> Callable[[str], str]:
    """A function that puts `names` into a speaker's label, which may be run together: `AnaSouza`."""

    def piece(match: re.Match[str]) -> str:
        return in_case_of(match[0], names[match[0].lower()]) if match[0].lower() in names else match[0]

    return lambda speaker: _SPEAKER_PIECE.sub(piece, speaker)
