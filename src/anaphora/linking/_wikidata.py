"""Wikidata's JSON for an item, which its dumps and its API share."""

from __future__ import annotations

from typing import Any

from anaphora.linking._entities import Entity, wikipedia_url
from anaphora.linking._types import type_of

# `mul` holds the names that are the same in many languages, often in place of an English one.
LANGUAGES = ("en", "mul")

# The commonest values of "instance of". Rarer classes are told from the description.
_CLASSES = {
    "person": "Q5 Q15632617 Q95074",
    "place": "Q515 Q532 Q3957 Q6256 Q486972 Q3624078 Q1549591 Q35657 Q8502 Q4022 Q23397 Q23442 Q5107",
    "organization": "Q43229 Q4830453 Q783794 Q6881511 Q891723 Q3918 Q875538 Q3914 Q7278 Q215380 Q476028",
    "event": "Q198 Q178561 Q1190554 Q1656682 Q40231 Q132241",
    "abstract": "Q11424 Q482994 Q7366 Q134556 Q571 Q7725634 Q5398426 Q7889 Q7397 Q34770",
}
_TYPES = {id: kind for kind, ids in _CLASSES.items() for id in ids.split()}

# Disambiguation pages, categories, templates, lists, and names as such: no chain refers to these.
_NOT_THINGS = frozenset("Q4167410 Q4167836 Q11266439 Q13406463 Q101352 Q202444 Q12308941 Q11879590".split())
_NOT_THING_DESCRIPTIONS = (
    *(f"Wikimedia {page}" for page in ("disambiguation", "category", "template", "list")),
    *("family name", "given name", "male given name", "female given name", "unisex given name"),
)
_SCHOLARLY_ARTICLE = "Q13442814"


def is_record(record: dict[str, Any]) -> bool:
    """Whether this JSON object is Wikidata's and not the user's own."""
    if "name" in record:
        return False
    return isinstance(record.get("labels"), dict) or record.get("type") in ("item", "property", "lexeme")


def entity_of_item(item: dict[str, Any]) -> Entity | None:
    """The entity, or `None` for what has no English name or is not a thing that texts mention.

    Raises `ValueError` if the item does not have Wikidata's shape.
    """
    try:
        return _entity(item)
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError(f"not the shape of a Wikidata item ({type(error).__name__}: {error})") from None


def _entity(item: dict[str, Any]) -> Entity | None:
    if item.get("type", "item") != "item":
        return None
    # Wikidata writes an empty object as `[]`.
    labels, aliases, descriptions, claims, sitelinks = (
        item.get(part) or {} for part in ("labels", "aliases", "descriptions", "claims", "sitelinks")
    )
    title = _text(sitelinks["enwiki"]["title"]) if "enwiki" in sitelinks else ""
    names = [_text(labels[language]["value"]) for language in LANGUAGES if language in labels]
    names.append(title.partition(" (")[0])
    if not any(names):
        return None
    names += [_text(alias["value"]) for language in LANGUAGES for alias in aliases.get(language, ())]
    description = _text(descriptions["en"]["value"]) if "en" in descriptions else ""
    classes = _classes(claims)
    if _NOT_THINGS.intersection(classes) or description.startswith(_NOT_THING_DESCRIPTIONS):
        return None
    if _SCHOLARLY_ARTICLE in classes and not title:
        return None
    kind = next((_TYPES[id] for id in classes if id in _TYPES), None) or type_of(description)
    name, *others = dict.fromkeys(filter(None, names))
    return Entity(
        _text(item["id"]),
        name,
        tuple(others),
        kind or ("place" if "P625" in claims else ""),  # P625: it has coordinates
        description,
        wikipedia_url(title) if title else "",
        popularity=len(sitelinks),
    )


def _classes(claims: dict[str, Any]) -> list[str]:
    values = (
        claim["mainsnak"].get("datavalue", {}).get("value")
        for claim in claims.get("P31", ())
        if claim.get("rank") != "deprecated"
    )
    return [value.get("id") or f"Q{value['numeric-id']}" for value in values if value]


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{type(value).__name__} in place of text")
    return value.strip()
