"""What verbs say of their arguments: whom an explanation is about, and what can do or undergo them.

The lists are model-written. Such cases are too rare in a corpus for their weight to be fitted.
"""

from __future__ import annotations

from typing import Literal

Argument = Literal["subject", "object"]

_IRREGULAR = dict(
    entry.split(":")
    for entry in """eat:ate,eaten drink:drank,drunk speed:sped drive:drove,driven fly:flew,flown
    ride:rode,ridden write:wrote,written wear:wore,worn sink:sank,sunk speak:spoke,spoken think:thought
    weep:wept sing:sang,sung sleep:slept bite:bit,bitten feed:fed lie:lying""".split()
)


def _forms(verbs: str) -> list[str]:
    """All inflections of the verbs. Spellings that do not exist do no harm, as no text has them."""
    forms = []
    for verb in verbs.split():
        stems = verb, verb.removesuffix("e"), verb + verb[-1], verb[:-1] + "i"
        forms += [verb, verb + "s", *(stem + ending for stem in stems for ending in ("es", "ed", "ing"))]
        forms += _IRREGULAR.get(verb, verb).split(",")
    return forms


_CAUSES: dict[Argument, str] = {
    "subject": """amaze amuse anger annoy apologise apologize astonish beg betray boast bore brag call charm
        cheat confess confide deceive delight disappoint disturb fascinate flatter frighten humiliate impress
        infuriate inspire intimidate irritate lie offend phone plead please scare shock startle surprise
        telephone terrify upset worry""",
    "object": """admire adore applaud appreciate arrest blame comfort compliment condemn congratulate console
        criticise criticize despise detest dislike distrust envy fear fire hate hire honor honour like loathe
        love mock pity praise promote punish reprimand resent respect reward scold sue thank trust value""",
}
CAUSE: dict[str, Argument] = {form: role for role, verbs in _CAUSES.items() for form in _forms(verbs)}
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
    (form, role): frozenset(kinds.split()) for role, kinds, verbs in _SELECTIONS for form in _forms(verbs)
}
"""Selectional restrictions: the kinds of noun, as `lexicon.classes` has them, for a verb's argument."""

REPORTING = frozenset(
    _forms("say tell ask reply answer add explain state cry shout whisper exclaim continue write note")
) | {"said", "told"}
