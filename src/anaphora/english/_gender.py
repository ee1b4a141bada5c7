"""Titles and nouns that state a gender by definition, and their counterparts.

First names and occupations state none: *nurse* and *Alex* are not here, and *chairman* and *actor*,
which are said of women too, have a counterpart but no gender.
"""

from __future__ import annotations

from anaphora.document import Gender
from anaphora.english._inflection import plural_noun

# Each row is masculine, feminine, neutral. A word in brackets is written for the others of its row, and
# read by its own row if it has one. A word with a star has counterparts and states no gender.
_NOUNS = """
man woman person, gentleman lady person, boy girl child, male female person, lad lass youngster,
guy* gal person, (gentleman) gentlewoman person, father mother parent, dad mom parent, (dad) mum parent,
daddy mommy parent, (daddy) mummy* parent, papa mama parent, (papa) mamma parent, son daughter child,
brother sister sibling, husband wife spouse, uncle aunt relative, (uncle) auntie relative,
nephew niece relative, grandfather grandmother grandparent, grandpa grandma grandparent,
(grandpa) granny grandparent, granddad (grandma) grandparent, grandson granddaughter grandchild,
stepfather stepmother stepparent, stepson stepdaughter stepchild, stepbrother stepsister stepsibling,
godfather godmother godparent, godson goddaughter godchild, boyfriend girlfriend partner,
fiancé fiancée partner, fiance fiancee partner, bridegroom bride newlywed, widower widow survivor,
schoolboy schoolgirl schoolchild, king queen monarch, prince princess royal, emperor empress monarch,
tsar tsarina monarch, duke duchess noble, baron baroness noble, earl countess noble,
viscount viscountess noble, marquis marchioness noble, lord (lady) noble, monk nun monastic,
abbot abbess superior, patriarch matriarch elder, master* mistress employer, landlord* landlady owner,
headmaster headmistress principal, schoolmaster schoolmistress teacher, manservant maidservant servant,
(manservant) maid servant, (youth) maiden youth, (bachelor) spinster single, (actor) actress actor,
(waiter) waitress server, (host) hostess host, (heir) heiress heir, (hero) heroine hero,
(god) goddess deity, (priest) priestess priest, (steward) stewardess attendant, (tutor) governess tutor,
businessman businesswoman businessperson, chairman* chairwoman chair, spokesman* spokeswoman spokesperson,
congressman congresswoman representative, policeman policewoman officer, salesman* saleswoman salesperson,
statesman* stateswoman leader, nobleman noblewoman noble, clergyman clergywoman cleric,
countryman* countrywoman compatriot, kinsman kinswoman relative, horseman horsewoman rider,
sportsman sportswoman athlete, englishman englishwoman briton, frenchman frenchwoman person
"""
_TITLES = """
mr ms mx, (mr) mrs mx, (mr) miss mx, mister (miss) mx, sir madam mx, (sir) ma'am mx, (sir) dame mx,
(sir) missus mx, monsieur madame mx, (monsieur) mademoiselle mx, (monsieur) mme mx, (monsieur) mlle mx,
herr frau mx, (herr) fräulein mx, señor señora mx, (señor) señorita mx, signor signora mx,
(signor) signorina mx
"""
_COLUMNS: tuple[Gender, ...] = ("masculine", "feminine", "nonbinary")


def _tables() -> tuple[dict[str, Gender], dict[str, dict[Gender, str]]]:
    stated: dict[str, Gender] = {"mx": "nonbinary"}
    counterparts: dict[str, dict[Gender, str]] = {}
    for table, inflect in ((_NOUNS, str), (_NOUNS, plural_noun), (_TITLES, str)):
        for row in table.split(","):
            cells = row.split()
            words = [inflect(cell.strip("()*")) for cell in cells]
            for cell, word, gender in zip(cells[:2], words, _COLUMNS, strict=False):
                if cell.startswith("("):
                    continue
                counterparts[word] = dict(zip(_COLUMNS, words, strict=True))
                if not cell.endswith("*"):
                    stated[word] = gender
    return stated, counterparts


_STATED, COUNTERPARTS = _tables()
"""`COUNTERPARTS[word][gender]` is the lower-case word for that gender; `nonbinary` gives the neutral one."""

GENDERED_TITLES = frozenset(cell.strip("()") for cell in _TITLES.replace(",", " ").split())
"""The forms of address that are nothing but a title, without their full stop."""


def _key(word: str) -> str:
    return word.lower().rstrip(".").replace("’", "'").removesuffix("-in-law").rpartition("-")[2]


def gender_of_word(word: str) -> Gender:
    """The gender that a title or noun states by definition, in either number, or else `unknown`.

    The caller knows whether the word is used so: *Miss* is also a verb and *King* a surname.
    """
    return _STATED.get(_key(word), "unknown")


def counterpart(word: str, gender: Gender | None = None) -> str | None:
    """The lower-case word that says the same of `gender`, by default of the other binary one."""
    key = word.lower().rstrip(".").replace("’", "'")
    row = COUNTERPARTS.get(key)
    if row is None:
        return None
    return row.get(gender or ("feminine" if row["masculine"] == key else "masculine"))
