"""What verbs say of their arguments: whom an explanation is about, and what can do or undergo them.

The lists are model-written. Such cases are too rare in a corpus for their weight to be fitted.
"""

from __future__ import annotations

from typing import Literal

from anaphora.english import verb_forms

Argument = Literal["subject", "object"]

_CAUSES: dict[Argument, str] = {
    "subject": """amaze amuse anger annoy apologise apologize astonish beg betray boast bore brag call charm
        cheat confess confide deceive delight disappoint disturb fascinate flatter frighten humiliate impress
        infuriate inspire intimidate irritate lie offend phone plead please scare shock startle surprise
        telephone terrify upset worry""",
    "object": """admire adore applaud appreciate arrest blame comfort compliment condemn congratulate console
        criticise criticize despise detest dislike distrust envy fear fire hate hire honor honour like loathe
        love mock pity praise promote punish reprimand resent respect reward scold sue thank trust value""",
}
CAUSE: dict[str, Argument] = {form: role for role, verbs in _CAUSES.items() for form in verb_forms(verbs)}
"""Implicit causality. A reason for *bragged to* is about the subject, and for *congratulated* the object."""

_SELECTIONS: tuple[tuple[Argument, str, str], ...] = (
    ("subject", "vehicle person animal", "speed accelerate swerve skid brake drive gallop overtake"),
    ("subject", "vehicle", "stall capsize derail dock"),
    ("subject", "animal", "bark meow purr neigh graze wag chirp growl hatch"),
    ("subject", "person animal", "eat drink sleep breathe bite limp yawn sneeze"),
    ("subject", "person organization", "laugh smile weep speak think believe complain vote resign protest"),
    ("subject", "food drink", "taste"),
    ("object", "food animal", "eat cook bake fry roast chew devour"),
    ("object", "drink food", "drink sip brew"),
    ("object", "vehicle", "drive park steer tow"),
    ("object", "vehicle animal", "ride"),
    ("object", "text", "read write publish proofread"),
    ("object", "clothing", "wear button unbutton iron"),
    ("object", "building", "demolish renovate furnish"),
    ("object", "person animal", "feed tame hire marry arrest interview"),
)
SELECTS: dict[tuple[str, str], frozenset[str]] = {
    (form, role): frozenset(kinds.split()) for role, kinds, verbs in _SELECTIONS for form in verb_forms(verbs)
}
"""Selectional restrictions: the kinds of noun, as `lexicon.classes` has them, for a verb's argument."""
