"""A document as the JSON data that the page's script draws. `static/model.js` reads this layout."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from anaphora.document import Chain, Document, Mention
from anaphora.rewriting import rewrite
from anaphora.view._blocks import blocks
from anaphora.view._chains import pieces, shown

Data = dict[str, Any]

_LONGEST_BLOCK = 3000
_PERSONS = {1: "first", 2: "second", 3: "third"}


def document_data(doc: Document, singletons: bool) -> Data:
    """One column of text, with the edits that rewrite it."""
    unresolved = {id(mention) for mention in doc.unresolved}
    notes = {key: {"unresolved": True} for key in unresolved}
    edits = rewrite(doc).edits if doc.chains else ()
    return {
        "text": doc.text,
        "blocks": blocks(doc, _LONGEST_BLOCK),
        "singletons": singletons,
        "edits": [(edit.start, edit.end, edit.new) for edit in edits],
        "sides": [side_data(doc, numbered(doc), notes)],
    }


def numbered(doc: Document) -> dict[int, int]:
    """Numbers by chain id, as the terminal view gives them. Singletons follow, so they can be hidden."""
    ids = dict.fromkeys(chain.id for singletons in (False, True) for chain in shown(doc, singletons))
    return {chain: number for number, chain in enumerate(ids, 1)}


def side_data(doc: Document, numbers: Mapping[int, int], notes: Mapping[int, Data]) -> Data:
    """The chains and mentions of one column. `notes` has further fields for mentions, by their `id()`."""
    chains = shown(doc, singletons=True)
    always = {chain.id for chain in shown(doc, singletons=False)}
    # A novel has tens of thousands of mentions but only hundreds of different descriptions.
    descriptions: dict[tuple[tuple[str, str], ...], int] = {}

    def described(mention: Mention) -> int:
        return descriptions.setdefault(_mention_facts(mention), len(descriptions))

    return {
        "chains": [
            _chain(chain, numbers, singleton=chain.id not in always)
            | {
                "mentions": [
                    _mention(doc, m, numbers, described, notes.get(id(m), {})) for m in chain.mentions
                ]
            }
            for chain in chains
        ],
        "descriptions": list(descriptions),
    }


def _chain(chain: Chain, numbers: Mapping[int, int], *, singleton: bool) -> Data:
    link = chain.link
    optional = {
        "singleton": singleton,
        "salience": chain.salience,
        "members": [numbers[member] for member in chain.members if member in numbers],
        "link": link and {"id": link.id, "title": link.title, "url": link.url, "confidence": link.confidence},
        "facts": _known(
            ("Type", chain.entity_type),
            ("Also called", "; ".join(alias for alias in chain.aliases if alias != chain.name)),
            ("Described as", "; ".join(chain.descriptions)),
        ),
    }
    name = chain.name or chain.mentions[0].text
    return {"number": numbers[chain.id], "name": name} | {k: v for k, v in optional.items() if v}


def _mention(
    doc: Document,
    mention: Mention,
    numbers: Mapping[int, int],
    described: Callable[[Mention], int],
    notes: Data,
) -> list[Any]:
    rare = dict(notes)
    if len(mention.word_spans) > 1:
        rare["pieces"] = pieces(doc, mention)
    if mention.anchor is not None and mention.anchor in numbers:
        rare["anchor"] = numbers[mention.anchor]
    candidates = [(other.start, other.end, other.probability) for other in mention.candidates]
    row = [mention.start, mention.end, described(mention), mention.confidence, candidates]
    return [*row, rare] if rare else row


def _mention_facts(mention: Mention) -> tuple[tuple[str, str], ...]:
    person = mention.person in _PERSONS and f"{_PERSONS[mention.person or 0]} person"
    agreement = (value for value in (person, mention.number, mention.gender) if value and value != "unknown")
    return _known(
        ("Form", mention.form),
        ("Agreement", ", ".join(agreement)),
        ("Role", mention.role),
        ("Status", mention.status),
    )


def _known(*facts: tuple[str, str | None]) -> tuple[tuple[str, str], ...]:
    return tuple((label, value) for label, value in facts if value)
