"""The verbs that report speech, in lower case."""

from __future__ import annotations

_IRREGULAR = dict(
    entry.split(":")
    for entry in """eat:ate,eaten drink:drank,drunk speed:sped drive:drove,driven fly:flew,flown
    ride:rode,ridden write:wrote,written wear:wore,worn sink:sank,sunk speak:spoke,spoken think:thought
    weep:wept sing:sang,sung sleep:slept bite:bit,bitten feed:fed lie:lying say:said tell:told
    begin:began""".split()
)


def verb_forms(verbs: str) -> frozenset[str]:
    """All inflections of the verbs. Spellings that do not exist do no harm, as no text has them."""
    forms = []
    for verb in verbs.split():
        stems = verb, verb.removesuffix("e"), verb + verb[-1], verb[:-1] + "i"
        forms += [verb, verb + "s", *(stem + ending for stem in stems for ending in ("es", "ed", "ing"))]
        forms += _IRREGULAR.get(verb, verb).split(",")
    return frozenset(forms)


SPEECH_TAGS = frozenset(
    """said says asked asks cried replied answered shouted exclaimed whispered called demanded added yelled
    inquired enquired muttered murmured screamed wondered repeated snapped continued""".split()
)
"""The forms that, beside a quotation mark, are hardly ever anything but a verb of speech."""

REPORTING_VERBS = verb_forms(
    "say tell ask reply answer add explain state cry shout whisper exclaim continue write note"
)
"""The commonest verbs of speech. The classic models' features depend on it."""

SPEECH_VERBS = (
    REPORTING_VERBS
    | verb_forms(
        """acknowledge admit advise agree announce argue assure bark beg begin bellow blurt call caution
        chuckle claim command comment complain conclude confess confirm counter declare demand echo
        ejaculate enquire gasp groan growl grumble hiss inquire insist interject interrupt joke laugh moan
        mumble murmur muse mutter object observe offer order persist plead promise protest pursue recall
        reflect rejoin remark remind repeat report respond resume retort return roar scream shriek sigh
        sing snap sob speak stammer suggest testify think tweet urge wail warn wonder yell"""
    )
    | {"quoth"}
)
"""Every form of every verb that may say whose a quotation is."""
