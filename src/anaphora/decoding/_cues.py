"""The table of cues: what no single pair of mentions shows, such as the gender that an entity already has.

An entity's score is the model's, plus each cue's value times its weight. A cue is a function of a mention, an
entity and that entity's best mention. `benchmarks/ablation.py` shows what each is worth.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from anaphora.decoding._kinship import kinship
from anaphora.decoding._mentions import NONBINARY, OPPOSITE, SETTLED, DiscourseEntity, Found, Kind
from anaphora.decoding._scores import NONE

Holds = Callable[[Found, DiscourseEntity, Found], float]


class Cue(NamedTuple):
    kinds: tuple[Kind, ...]
    holds: Holds


CUES: dict[str, Cue] = {}

FIRST_WEIGHTS = {
    "unlikely span": -0.5,
    "pronoun": 0.7,
    "object's subject": -10.0,
    "addressee": 1.0,
    "other gender": -6.0,
    "neopronoun of he or she": -4.0,
    "they of he or she": -3.0,
    "they after two names": -8.5,
    "unrelated name": -3.5,
    "clashing name": -4.0,
    "other name by a pronoun": -6.0,
    "other name by I or you": -6.0,
    "settled other name": -46.0,
}
"""Those of a model whose description has none: its thresholds were tuned under these. Fitting starts here."""


def _cue(name: str, *kinds: Kind) -> Callable[[Holds], Holds]:
    def enter(holds: Holds) -> Holds:
        CUES[name] = Cue(kinds, holds)
        return holds

    return enter


@_cue("unlikely span", "third", "you", "I or we", "name", "noun")
def _unlikely(mention: Found, entity: DiscourseEntity, _: Found) -> float:
    """Training sees few spans that are unlikely to be mentions, so their links come out too strong."""
    return -min(mention.score, 0) - (min(entity.first.score, 0) if entity.size == 1 else 0)


@_cue("pronoun", "third")
def _pronoun(*_: object) -> bool:
    return True


@_cue("object's subject", "third")
def _objects_subject(mention: Found, entity: DiscourseEntity, _: Found) -> bool:
    return mention.subject is not None and mention.subject.entity is entity


@_cue("addressee", "you")
def _addressee(mention: Found, entity: DiscourseEntity, _: Found) -> bool:
    return NONE != mention.addressee == entity.speaker


@_cue("other gender", "third", "name", "noun")
def _other_gender(mention: Found, entity: DiscourseEntity, _: Found) -> bool:
    return mention.gender in OPPOSITE and entity.gender == OPPOSITE[mention.gender]


def _he_or_she(entity: DiscourseEntity) -> int:
    return sum(entity.genders.get(gender, 0) for gender in OPPOSITE)


@_cue("neopronoun of he or she", "third")
def _neopronoun(mention: Found, entity: DiscourseEntity, _: Found) -> bool:
    return mention.gender == NONBINARY and _he_or_she(entity) > entity.genders.get(NONBINARY, 0)


@_cue("they of he or she", "third")
def _they_of_he(mention: Found, entity: DiscourseEntity, _: Found) -> bool:
    return mention.is_they and _he_or_she(entity) > entity.plurals


@_cue("they after two names", "third")
def _they_after_two(mention: Found, entity: DiscourseEntity, best: Found) -> bool:
    """As in "Ann met Bob. They left"."""
    if not (mention.is_they and mention.opens_sentence and best.has_company):
        return False
    return bool(entity.names) and not (entity.plurals or _he_or_she(entity))


def _kin(mention: Found, entity: DiscourseEntity) -> str:
    return kinship(mention.name, entity.names) if mention.name and mention.is_human and entity.names else ""


@_cue("unrelated name", "name")
def _unrelated(mention: Found, entity: DiscourseEntity, _: Found) -> bool:
    return _kin(mention, entity) == "unrelated"


@_cue("clashing name", "name")
def _clashing(mention: Found, entity: DiscourseEntity, _: Found) -> bool:
    return _kin(mention, entity) == "clashing"


@_cue("other name by a pronoun", "name")
def _by_pronoun(mention: Found, entity: DiscourseEntity, best: Found) -> bool:
    return best.pronoun and _kin(mention, entity) in ("unrelated", "clashing")


@_cue("other name by I or you", "name")
def _by_speech(mention: Found, entity: DiscourseEntity, best: Found) -> bool:
    """Who says *I* in a quotation is not known until the names are placed."""
    return best.person > 0 and bool(_by_pronoun(mention, entity, best))


@_cue("settled other name", "name")
def _settled(mention: Found, entity: DiscourseEntity, _: Found) -> bool:
    """A first name may meet its surname early on. Later, a strange name is another person."""
    return sum(entity.names.values()) >= SETTLED and _kin(mention, entity) in ("unrelated", "clashing")


@_cue("same first name", "name")
def _same_first_name(mention: Found, entity: DiscourseEntity, _: Found) -> bool:
    """*Nessa Brook* is rather *Nessa* than *Mrs. Brook*."""
    name = mention.name
    return bool(name and len(name.parts) > 1) and any(
        name and other.parts[0] == name.parts[0] for other in entity.names
    )


@_cue("other possessor", "noun")
def _other_possessor(mention: Found, _: DiscourseEntity, best: Found) -> bool:
    return bool(
        mention.possessor and best.possessor and mention.possessor.entity is not best.possessor.entity
    )


@_cue("other name inside", "noun")
def _other_name_inside(mention: Found, _: DiscourseEntity, best: Found) -> bool:
    """*The Oke report* and *the Lind report*."""
    return bool(mention.inner_names and best.inner_names) and mention.inner_names.isdisjoint(best.inner_names)
