"""What the cues add to the network's score for an entity: speakers, grammar, gender and names."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from anaphora.neural._layout import GENDER_CODES, NONE, SECOND
from anaphora.neural._people import SETTLED, kinship

if TYPE_CHECKING:
    from anaphora.neural._entities import Cues, Entity, Found

_NEVER = 50.0
BIASES = {
    "pronoun": 0.7,
    "bound pronoun": 4.0,
    "object's subject": -10.0,
    "favoured": 4.0,
    "addressee": 1.0,
    "bystander": -2.0,
    "other gender": -6.0,
    "neopronoun of he or she": -4.0,
    "they of he or she": -3.0,
    "they of one of two": -2.5,
    "they of a name": 1.0,
    "variant": 1.5,
    "related name": 0.0,
    "unrelated name": -3.5,
    "clashing name": -4.0,
    "other name by a pronoun": -6.0,
    "settled other name": -_NEVER,
}
"""In nats, chosen on the dev sets. The first two count for every entity, against a new one."""

_NEARBY = 8  # mentions
_TOGETHER = 6  # words
_FEMININE, _MASCULINE, _NONBINARY = (GENDER_CODES[name] for name in ("feminine", "masculine", "nonbinary"))
OPPOSITE = {_FEMININE: _MASCULINE, _MASCULINE: _FEMININE}


def has_other_speaker(entity: Entity, cues: Cues) -> bool:
    return cues.is_label and entity.speaker not in (NONE, cues.speaker)


def cue_bias(entity: Entity, cues: Cues) -> float:
    """What the cues add to an entity's score."""
    if has_other_speaker(entity, cues):
        return -_NEVER
    bias = 0.0
    if cues.subject and cues.subject.entity is entity:
        bias += BIASES["object's subject"]
    if cues.favoured and cues.favoured.entity is entity:
        bias += BIASES["favoured"]
    if cues.person == SECOND and NONE not in (cues.speaker, entity.speaker):
        if entity.speaker == cues.speaker:
            return -_NEVER
        if cues.addressee != NONE:
            bias += BIASES["addressee" if entity.speaker == cues.addressee else "bystander"]
    if cues.gender in OPPOSITE and settled_gender(entity) == OPPOSITE[cues.gender]:
        bias += BIASES["other gender"]
    if cues.name and cues.is_human and entity.names:
        bias += BIASES[kinship(cues.name, entity.names)]
    return bias


def settled_gender(entity: Entity) -> int:
    """The gender that several mentions have settled, or 0. One may be a slip, or a surname like *King*."""
    feminine, masculine = entity.genders.get(_FEMININE, 0), entity.genders.get(_MASCULINE, 0)
    if max(feminine, masculine) < max(SETTLED, 2 * min(feminine, masculine)):
        return 0
    return _FEMININE if feminine > masculine else _MASCULINE


def pronoun_bias(entity: Entity, cues: Cues, found: Sequence[Found]) -> float:
    """How well a pronoun suits the way that an entity has been spoken of. `found` are the mentions so far."""
    binary = sum(entity.genders.get(gender, 0) for gender in OPPOSITE)
    if cues.gender == _NONBINARY and binary > entity.genders.get(_NONBINARY, 0):
        return BIASES["neopronoun of he or she"]
    if cues.is_they and binary > entity.plurals:
        return BIASES["they of he or she"]
    if cues.is_they and entity.names and not entity.plurals:
        # After "Ann met Bob", *they* may well be both.
        last = entity.mentions[-1].head
        near = (each.entity for each in found[-_NEARBY:] if abs(each.head - last) <= _TOGETHER)
        has_company = any(other.names and other is not entity for other in near)
        return BIASES["they of one of two" if has_company else "they of a name"]
    return 0.0
