"""Where new names come from: a list of first names by gender, and a generator of invented ones."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from random import Random

from anaphora.document import Gender


@dataclass(frozen=True, slots=True)
class FirstNames:
    """First names in lower case. The `ambiguous` ones are also words or places: *Rose*, *Victoria*."""

    gender: dict[str, Gender]
    ambiguous: frozenset[str]
    pool: dict[Gender, tuple[str, ...]]


@cache
def first_names() -> FirstNames:
    """The list in `first_names.txt`, whose `pool` has the commonest names first."""
    gender: dict[str, Gender] = {}
    ambiguous = set()
    for line in files(__package__).joinpath("first_names.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            label, *names = line.split()
            for name in names:
                gender[name.rstrip("?")] = "feminine" if label == "F" else "masculine"
                if name.endswith("?"):
                    ambiguous.add(name[:-1])
    pool = {
        g: tuple(n for n in gender if gender[n] == g and n not in ambiguous) for g in set(gender.values())
    }
    return FirstNames(gender, frozenset(ambiguous), pool)


@cache
def occupation_nouns() -> tuple[str, ...]:
    """The list in `occupations.txt`."""
    lines = files(__package__).joinpath("occupations.txt").read_text(encoding="utf-8").splitlines()
    return tuple(noun for line in lines if not line.startswith("#") for noun in line.split())


# Onsets, vowels, endings and the range of syllables, for sound patterns loosely after West African,
# East Asian, South Asian, Arabic, Slavic, Polynesian and Turkic names, and for names out of fantasy.
_PATTERNS = (
    ("b ch d f g gb k kw l m mb n nd ng nk s t w y z", "a e i o u", "- - - - ndu nwe la", 2, 4),
    ("h k m n r s sh t ts y z ch", "a i o u e", "- - - n ro ko", 2, 4),
    ("b ch d g h j l m ng ph q s tr x y zh", "a ao ia ie uo ua eo u i", "n ng - - m nh", 1, 2),
    ("bh ch d dh g j k l m n p pr r s sh sr t th v", "a a i u e ee", "- n r sh m th ndra", 2, 3),
    ("b d f gh h j kh m n q r s sh t w y z", "a a i u ou ai", "d r l m n f - h", 2, 3),
    ("b br d dr g k kr l m p r sl st v z zd", "a e i o u y", "v k n ski vić nko c -", 2, 3),
    ("f h k l m n p r t v w", "a e i o u ai au oa", "-", 2, 4),
    ("b c ç d g k l m n s t y z", "a e i o ö u ü", "n r z k t l", 2, 3),
    ("br dr f gl k m n qu r s th tr v vr x z", "a e i o y ae", "x th n l rn sk ra nd ck", 1, 3),
)


def invented_name(rng: Random, taken: set[str]) -> str:
    """A pronounceable name in lower case that is not in `taken`, to which it is added."""
    while True:
        onsets, vowels, endings, fewest, most = rng.choice(_PATTERNS)
        count = min(rng.randint(fewest, most), rng.randint(fewest + 1, most))
        syllables = [rng.choice(onsets.split()) + rng.choice(vowels.split()) for _ in range(count)]
        opening = rng.choice("aeiou") if rng.random() < 0.15 else ""
        name = opening + "".join(syllables) + rng.choice(endings.split()).strip("-")
        if 3 < len(name) < 12 and name not in taken:
            taken.add(name)
            return name
