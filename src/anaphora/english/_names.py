"""The parts of proper names, and whether two names can belong to one entity.

Names are known by their shape and not from a list, so invented ones work as well as common ones.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from anaphora.document import Gender
from anaphora.english._gender import GENDERED_TITLES, gender_of_word
from anaphora.english._pronouns import DEMONSTRATIVES, pronoun
from anaphora.english._titles import ADDRESSES, OFFICES, SURNAME_TITLES, TITLES

ARTICLES = frozenset({"the", "a", "an"})
POSSESSIVES = frozenset({"'s", "’s", "'", "’", "'S", "’S"})

PARTICLES = frozenset(
    "of for the & de del della der den di da do dos du la le van von ter bin bint ibn al el ap y".split()
)
"""The small words inside a name."""

_SUFFIX = re.compile(r"jr|sr|junior|senior|i{1,3}|iv|vi{0,3}|ix|xi{1,3}|xiv|xvi{0,3}")
_NEVER_NAMES = (
    ARTICLES
    | DEMONSTRATIVES
    | frozenset(
        """one some any all both each every no none many most other others another such here there
        who whom whose what which today tomorrow yesterday tonight now then someone somebody something
        anyone anybody anything everyone everybody everything nobody nothing people""".split()
    )
)
_MINOR_WORDS = PARTICLES | ARTICLES | {"and", "on", "in", "to", "at"}
_LINKS = frozenset("of for and or to with by from in at on like than".split())
_OWNER = re.compile(r"['’][sS]$")
_MAX_WORDS = 10
_ENDEARMENTS = re.compile(
    r"^(?:oh?\s?,? )?(?:(?:my )?(?:poor|dear|dearest|darling) )*(?=[^\W\d_])", re.IGNORECASE
)

# Pet names that no shortening explains. They only keep a name from clashing with its own long form.
_PET_NAMES = frozenset(
    frozenset(pair.split(":"))
    for pair in """bill:william billy:william bob:robert bobby:robert dick:richard rick:richard jack:john
    jim:james jimmy:james joe:joseph mike:michael tom:thomas tommy:thomas tony:anthony ted:edward
    ned:edward harry:henry hank:henry chuck:charles charlie:charles dave:david steve:stephen nick:nicholas
    andy:andrew larry:lawrence kate:catherine kate:katherine kitty:catherine liz:elizabeth lizzy:elizabeth
    betty:elizabeth beth:elizabeth peggy:margaret meg:margaret maggie:margaret molly:mary sally:sarah
    sue:susan st:saint bernie:bernard""".split()
)


@dataclass(frozen=True, slots=True)
class Name:
    """A proper name in lower case: *Dr. Ana de Souza Jr.* is `dr`, (`ana`, `souza`) and `jr`.

    `gender` is what the title states. `acronym` is set where the name is one word in capitals,
    and `phrasal` where it has *of*, *for*, *the* or a possessive inside, as an epithet may.
    """

    parts: tuple[str, ...]
    title: str | None = None
    gender: Gender = "unknown"
    suffix: str | None = None
    acronym: bool = False
    phrasal: bool = False


def parse_name(words: Sequence[str], *, proper: bool = False, whole: bool = False) -> Name | None:
    """The name that `words` spell, or None if they are not just a proper name.

    A leading article and a trailing possessive are ignored. Capitals tell a name, so a common noun that
    opens a sentence passes for one. `proper` vouches that the words are a name, as in lower-case text.
    *Poor* and *my dear* are left out, unless the name is wanted `whole`, as the classic models learnt it.
    """
    return _parse(tuple(words), proper, whole) if 0 < len(words) <= _MAX_WORDS else None


def without_endearment(text: str) -> str:
    """*Lucy* of *poor Lucy* and of *oh, my dear Lucy*."""
    rest = _ENDEARMENTS.sub("", text, count=1)
    return rest if rest[:1].isupper() else text


def _bare(words: Sequence[str]) -> list[str]:
    """The words without article, possessive, loose full stops and quotation marks; hyphens rejoined."""
    joined = re.sub(r" ?- ?", "-", " ".join(words)).split()
    bare = [word for word in joined if word.strip(".\"“”‘’'_") and word not in POSSESSIVES]
    if len(bare) > 1 and bare[0].lower() in ARTICLES and bare[0] != "A":
        del bare[0]
    if bare:
        bare[-1] = re.sub(r"['’][sS]?$", "", bare[-1])
    return [word for word in bare if word]


@lru_cache(maxsize=16384)
def _parse(words: tuple[str, ...], proper: bool, whole: bool) -> Name | None:
    if not whole and (text := " ".join(words)) != (rest := without_endearment(text)):
        words = tuple(rest.split())
    bare = _bare(words)
    keys = [word.lower().rstrip(".") for word in bare]
    suffix = None
    if len(keys) > 1 and _SUFFIX.fullmatch(keys[-1]) and keys[-2] not in ADDRESSES:
        suffix = {"junior": "jr", "senior": "sr"}.get(keys[-1], keys[-1])
        end = -2 if keys[-2] == "," else -1
        bare, keys = bare[:end], keys[:end]
    if not keys or keys[-1] in ADDRESSES or _is_function_word(bare[0], alone=len(bare) == 1):
        return None
    first = _title_length(keys)
    owned = any(_OWNER.search(word) for word in words[:-1])
    if _describes(bare, keys, first) or (owned and words[-1].islower() and words[-1] not in POSSESSIVES):
        return None
    if words[0].lower() in ("a", "an") and len(bare) < len(words) and bare[0] != words[0] and not first:
        return None  # a Roman Catholic
    titles = [key for key in keys[:first] if key in TITLES]
    proper = proper or (first > 0 and bare[first - 1].rstrip(".") in SURNAME_TITLES)
    parts: list[str] = []
    for number in range(first, len(keys)):
        word, key = bare[number], keys[number]
        if (
            (key in PARTICLES or (key in ("at", "on", "in") and "of" in keys[:number]))
            and number < len(keys) - 1
            and (word.islower() or not word.isalpha())
        ):
            continue
        if key in ("and", "or") or not (key[0].isalpha() or (parts and key[0].isdigit())):
            return None
        if not proper and word.islower():
            return None
        parts.append(re.sub(r"^(?:al|el)-(?=\w)|\.", "", key))
    gender: Gender = next((g for g in map(gender_of_word, titles) if g != "unknown"), "unknown")
    acronym = len(bare) == 1 and len(parts[0]) > 1 and bare[0].isupper()
    phrasal = owned or not {"of", "the", "for"}.isdisjoint(keys[first:])
    return Name(tuple(parts), titles[-1] if titles else None, gender, suffix, acronym, phrasal)


def _describes(bare: Sequence[str], keys: Sequence[str], first: int) -> bool:
    """Whether the words are an office (*the President of Peru*) or about a name (*the wife of Mr. Oru*)."""
    if keys[-1] in OFFICES or sum(word.islower() for word in bare[: max(first - 1, 0)]) > 2:
        return True
    if not _LINKS.isdisjoint(keys[:first]):
        return True
    return first > 0 and keys[first] in _LINKS and (keys[first - 1] in OFFICES or bare[first - 1].islower())


def _is_function_word(word: str, *, alone: bool) -> bool:
    if word in ("WHO", "US", "IT"):
        return False
    found = pronoun(word.rstrip("."))
    if alone:
        return found is not None or word.lower() in _NEVER_NAMES
    return word.lower() in DEMONSTRATIVES or (found is not None and "determiner" in found.cases)


def _title_length(keys: Sequence[str]) -> int:
    """How many words come before the name itself. An office may have words before it: *Prime Minister*."""
    length = 0
    for number, key in enumerate(keys[:-1]):
        if key in OFFICES or key in GENDERED_TITLES or (key in TITLES and number == length):
            length = number + 1
    return length


def _unaccented(part: str) -> str:
    if part.isascii():
        return part
    return "".join(c for c in unicodedata.normalize("NFD", part) if not unicodedata.combining(c))


def _same_part(a: str, b: str) -> bool:
    """Whether two parts are equal, or one is the other's initial."""
    return a == b or ((len(a) == 1 or len(b) == 1) and a[0] == b[0])


def similar_parts(a: str, b: str) -> bool:
    """Whether one part may be a short form of the other. *Paul* is none of *Paula*."""
    short, long = sorted((_unaccented(a), _unaccented(b)), key=len)
    return (
        _same_part(short, long)
        or (long.startswith(short) and len(long) - len(short) > 1)
        or short in long.split("-")
        or frozenset((a, b)) in _PET_NAMES
    )


def _covers(a: Name, b: Name) -> bool:
    """Whether every part of `b` is found in `a`, in any order."""
    left = list(a.parts)
    for part in sorted(b.parts, key=len, reverse=True):
        match = part if part in left else next((p for p in left if similar_parts(part, p)), None)
        if match is None:
            return False
        left.remove(match)
    return True


def clash(a: Name, b: Name) -> bool:
    """Whether two names of people cannot be one person's.

    *Mr. Osei* clashes with *Mrs. Osei*, and *Jane Osei* with *Mary Osei* and *Jane Park*. *Osei* does not
    clash with *Park*, which could be a first name and a surname: they are `unrelated`.
    """
    if a.gender != b.gender and "unknown" not in (a.gender, b.gender):
        return True
    if a.suffix and b.suffix and a.suffix != b.suffix:
        return True
    if {a.title, b.title} == {"mrs", "miss"} and a.parts[-1] == b.parts[-1]:
        return True
    are_full = all(len(name.parts) > 1 and not name.phrasal for name in (a, b))
    return are_full and not _covers(a, b) and not _covers(b, a)


def names_differ(a: Name, b: Name) -> bool:
    """Whether two names are two people's: they `clash`, or their titles make it all but sure.

    So it is with *Miss Oke* and *Lady Oke*, with *Mr. Oke* and *Mr. Lind*, and with *Owen T. L. Quill* and
    *Owen L. Quill*.
    """
    middles = [[part[0] for part in name.parts[1:-1]] for name in (a, b) if not name.phrasal]
    if len(middles) == 2 and all(middles) and middles[0] != middles[1]:
        return True
    if clash(a, b) or {a.title, b.title} in ({"miss", "mrs"}, {"miss", "lady"}):
        return True
    return a.title in SURNAME_TITLES and b.title in SURNAME_TITLES and unrelated(a, b)


def unrelated(a: Name, b: Name) -> bool:
    """Whether two names have nothing in common."""
    return set(a.parts).isdisjoint(b.parts) and not is_variant(a, b)


def is_variant(a: Name, b: Name) -> bool:
    """Whether one name is the other or a shorter form of it: surname, first name, initials or acronym."""
    if clash(a, b):
        return False
    if any(
        x.acronym and len(y.parts) > 1 and x.parts[0] == "".join(part[0] for part in y.parts)
        for x, y in ((a, b), (b, a))
    ):
        return True
    return not set(a.parts).isdisjoint(b.parts) and (_covers(a, b) or _covers(b, a))


def is_form_of(a: Name, b: Name) -> bool:
    """Whether one name `is_variant` of the other, or a pet name for it: *Lizzy* and *Elizabeth*."""
    is_pet_name = (
        len(a.parts) == len(b.parts) == 1 and a.title == b.title and similar_parts(*a.parts, *b.parts)
    )
    return is_pet_name or is_variant(a, b)


def initials(words: Sequence[str]) -> set[str]:
    """The acronyms, in capitals and without full stops, that a name of several words could have.

    *the Department of Energy* gives `DE` and `DOE`.
    """
    if not 1 < len(words) <= 2 * _MAX_WORDS:
        return set()
    pieces = [piece for word in _bare(words) for piece in word.split("-") if piece[:1].isalpha()]
    major = [piece for piece in pieces if piece.lower() not in _MINOR_WORDS]
    if len(major) < 2:
        return set()
    choices = [pieces, major, [piece for piece in pieces if piece.lower() not in ("the", "and")]]
    if len(major) > 3:
        choices.append(major[:-1])  # Centers for Disease Control and Prevention
    found = {"".join(piece[0] for piece in choice).upper() for choice in choices}
    # An acronym inside the name may be kept whole: US Geological Survey.
    found.add("".join(p.replace(".", "") if p.isupper() else p[0].upper() for p in major))
    return found


def abbreviates(short: str, long: str) -> bool:
    """Whether one word, mostly in capitals, has letters of `long` in order, from its first: *DNA*, *HbA*."""
    letters = [letter for letter in short.removesuffix("s").lower() if letter.isalpha()]
    if " " in short or not 1 < len(letters) <= 10 or 2 * sum(map(str.isupper, short)) <= len(letters):
        return False
    long = long.lower().removeprefix("the ")
    rest = iter(long)
    return len(long) > len(short) + 2 and long[0] == letters[0] and all(letter in rest for letter in letters)
