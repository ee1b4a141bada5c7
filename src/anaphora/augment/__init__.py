"""Copies of a document with other genders, pronouns or names, and the same labels.

Each transform takes a document that has words and a `random.Random`, and returns a new document with the
same chains and mentions in the same order. Syntax and entity types are used where they are present.
"""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from anaphora.augment._acronyms import acronyms
from anaphora.augment._edit import lower_case
from anaphora.augment._genders import gender_balance, neopronouns, neutralise, singular_they, swap_gender
from anaphora.augment._lexicon import first_names, occupation_nouns
from anaphora.augment._occupations import occupations
from anaphora.augment._renaming import rename, share_surname
from anaphora.document import Document

__all__ = ["TRANSFORMS", "first_names", "gender_balance", "neutralise", "occupation_nouns"]

TRANSFORMS: dict[str, Callable[[Document, Random], Document]] = {
    "swap-gender": swap_gender,
    "singular-they": singular_they,
    "neopronouns": neopronouns,
    "occupations": occupations,
    "rename": rename,
    "share-surname": share_surname,
    "acronyms": acronyms,
    "lower-case": lower_case,
}
