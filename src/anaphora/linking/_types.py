"""From a base's own words for kinds of things to the entity types of mentions."""

from __future__ import annotations

import re

from anaphora.linking._keys import words_of

_NOUNS = {
    "person": """per people human individual character employee customer contact actor actress activist
        architect artist athlete author businessman businesswoman chemist composer deity diplomat director
        economist emperor engineer entrepreneur footballer god goddess historian journalist judge king lawyer
        mathematician musician novelist officer painter philosopher physician physicist player poet politician
        president professor queen researcher scientist singer songwriter writer producer screenwriter comedian
        cinematographer designer playwright filmmaker guitarist pianist rapper conductor dancer drummer critic
        lyricist presenter personality animator essayist""",
    "place": """loc gpe fac location facility airport archipelago area bay borough bridge building capital
        castle church city continent country county desert district island kingdom lake mountain municipality
        neighborhood neighbourhood ocean park peninsula planet province region republic river road sea
        settlement stadium state station street suburb territory town township valley village volcano seat
        commune comune prefecture canton cemetery""",
    "organization": """org organisation agency airline association band bank broadcaster business charity club
        college company conglomerate corporation council court department firm foundation hospital institute
        institution laboratories labs legislature library manufacturer ministry museum newspaper party
        publisher retailer school society team union university label network channel studio duo group
        subsidiary distributor""",
    "event": "battle championship competition conference election festival hurricane pandemic revolution war",
    "abstract": """work album book concept doctrine film game journal language law magazine novel opera poem
        religion series software song theory treaty website award genre subgenre movie sitcom miniseries
        drama""",
    "object": "aircraft car device painting sculpture ship spacecraft vehicle",
    "substance": "chemical compound drug element medication mineral protein",
    "time": "date century decade era holiday month period year",
    "animal": "",
    "plant": "",
}
_TYPES = {noun: kind for kind, nouns in _NOUNS.items() for noun in (kind, *nouns.split())}
_END_OF_PHRASE = re.compile(
    r"[(;]| (?:of|in|by|from|for|on|at|to|with|that|which|who|based|located"
    r"|directed|produced|founded|formed|owned|known|created) "
)

# Texts and bases often disagree on these: a university is also a campus, a country also a government.
_NEIGHBOURS = {
    frozenset(pair.split())
    for pair in (
        "place organization, place object, organization abstract, organization object, abstract object, "
        "abstract event, abstract time, event time, abstract substance, object substance, substance plant, "
        "abstract animal, abstract plant"
    ).split(", ")
}


def type_of(phrase: str) -> str | None:
    """The entity type that a label (`ORG`) or a description (*port city in Peru*) gives, if any."""
    words = words_of(_END_OF_PHRASE.split(phrase, 1)[0])
    return _TYPES.get(words[-1]) if words else None


def agreement(first: str | None, second: str | None) -> int:
    """1 for the same type, -1 for types that clash, 0 where they are unknown or easily confused."""
    if first is None or second is None or frozenset((first, second)) in _NEIGHBOURS:
        return 0
    return 1 if first == second else -1
