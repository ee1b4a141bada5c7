"""The personal pronouns and what each form says about its referent."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from anaphora.document import Gender, Number

Case = Literal["subject", "object", "determiner", "possessive", "reflexive"]
CASES: tuple[Case, ...] = ("subject", "object", "determiner", "possessive", "reflexive")


@dataclass(frozen=True, slots=True)
class Paradigm:
    """One pronoun in all its cases. `forms` is in the order of `CASES`."""

    forms: tuple[str, ...]
    person: int
    number: Number
    gender: Gender

    def form(self, case: Case) -> str:
        return self.forms[CASES.index(case)]


def _paradigm(forms: str, person: int, number: Number, gender: Gender = "unknown") -> Paradigm:
    return Paradigm(tuple(forms.split()), person, number, gender)


PARADIGMS = {
    paradigm.forms[0]: paradigm
    for paradigm in (
        _paradigm("i me my mine myself", 1, "singular"),
        _paradigm("we us our ours ourselves", 1, "plural"),
        _paradigm("you you your yours yourself", 2, "unknown"),
        _paradigm("thou thee thy thine thyself", 2, "singular"),
        _paradigm("he him his his himself", 3, "singular", "masculine"),
        _paradigm("she her her hers herself", 3, "singular", "feminine"),
        _paradigm("it it its its itself", 3, "singular", "neuter"),
        _paradigm("they them their theirs themselves", 3, "plural"),
        _paradigm("xe xem xyr xyrs xemself", 3, "singular", "nonbinary"),
        _paradigm("ze zir zir zirs zirself", 3, "singular", "nonbinary"),
    )
}
"""The paradigms by their subject form. *They* is plural in grammar, whatever it refers to."""

_VARIANTS: dict[str, tuple[str, Case]] = {
    "yourselves": ("you", "reflexive"),
    "ye": ("you", "subject"),
    "ya": ("you", "object"),
    "y'all": ("you", "subject"),
    "themself": ("they", "reflexive"),
    "'em": ("they", "object"),
    "hir": ("ze", "object"),
    "hirs": ("ze", "possessive"),
    "hirself": ("ze", "reflexive"),
}


@dataclass(frozen=True, slots=True)
class Pronoun:
    """A written form: its paradigm and the cases it can be (*her* is an object or a determiner)."""

    paradigm: Paradigm
    cases: tuple[Case, ...]


PRONOUNS = {
    form: Pronoun(paradigm, tuple(case for case in CASES if paradigm.form(case) == form))
    for paradigm in PARADIGMS.values()
    for form in paradigm.forms
} | {form: Pronoun(PARADIGMS[subject], (case,)) for form, (subject, case) in _VARIANTS.items()}

DEMONSTRATIVES = frozenset({"this", "that", "these", "those"})
RELATIVES = frozenset({"who", "whom", "whose", "which"})


def pronoun(text: str) -> Pronoun | None:
    """The personal pronoun that `text` spells. *US* and *IT* in capitals are names."""
    return None if text in ("US", "IT") else PRONOUNS.get(text.lower().replace("’", "'"))
