"""The case of *her* and *his*, which decides what they become in another paradigm."""

from __future__ import annotations

from collections.abc import Sequence

from anaphora.document import OPENING_QUOTES, Word
from anaphora.english._inflection import in_case_of, is_auxiliary
from anaphora.english._pronouns import DEMONSTRATIVES, PARADIGMS, Case, pronoun

_SWAPPED = {"masculine": PARADIGMS["she"], "feminine": PARADIGMS["he"]}
_OPENS_NO_NOUN_PHRASE = DEMONSTRATIVES | frozenset(
    """a an the some any no all both and or but nor so yet as if than because though although while when
    whenever where whether how why what who whom which until till unless since about above across after
    against along among around at before behind below beside between beyond by down during for from in into
    like of off on onto out over through throughout to toward towards under up upon with within without
    again alone already also always anyway apart aside away either enough ever forever forward here instead
    just never not now once perhaps quite so soon still then there today tomorrow tonight too twice together
    well yesterday something anything nothing everything such be been""".split()
)
# After "her" these are a noun phrase's first word only if another word of it follows.
_MODIFIERS = frozenset("very most more much less best better dear happy sad angry sick free safe".split())
_TAKE_BARE_VERBS = frozenset("let lets letting make makes made making help helps helped bade".split())
_PERCEIVE = frozenset("see sees saw seen hear hears heard watch watched found left kept".split())
_BARE_VERBS = frozenset(
    """go come know feel think say tell see get do have take give find keep make speak sit stay stand eat
    understand believe want seem become leave sing cry laugh look forget""".split()
)
_BRINGING = frozenset("bring brings brought get gets got take took send sent want wanted call called".split())
_NOUNS_IN_LY = frozenset("family belly ally reply assembly folly supply rally monopoly melancholy".split())
_EMPHASIS = frozenset({"_", "__", "*", "**"})
_NOUN_AUXILIARIES = frozenset({"will", "might", "can"})


def case_of(words: Sequence[Word], number: int) -> Case:
    """The case of the pronoun at `number`: by its syntax, or else by the words around it."""
    word = words[number]
    found = pronoun(word.text)
    assert found is not None
    if len(found.cases) == 1:
        return found.cases[0]
    if word.xpos in ("PRP", "PRP$"):
        determines = word.xpos == "PRP$"
    elif word.deprel:
        determines = word.deprel.endswith(":poss")
    else:
        determines = _has_noun(words, number, could_be_object="object" in found.cases)
    return "determiner" if determines else next(case for case in found.cases if case != "determiner")


def swapped_pronoun(words: Sequence[Word], number: int) -> str | None:
    """The form of *she* for one of *he* at `number`, or the other way round. None for any other word."""
    text = words[number].text
    found = pronoun(text)
    if found is None or found.paradigm.gender not in _SWAPPED:
        return None
    return in_case_of(text, _SWAPPED[found.paradigm.gender].form(case_of(words, number)))


def _ends_phrase(form: str) -> bool:
    return (
        not any(character.isalnum() or character in "$£€" for character in form)
        or form in _OPENS_NO_NOUN_PHRASE
        or pronoun(form) is not None
        or (is_auxiliary(form) and form not in _NOUN_AUXILIARIES)
    )


def _has_noun(words: Sequence[Word], number: int, *, could_be_object: bool) -> bool:
    if 0 < number < len(words) - 1 and words[number - 1].text == words[number + 1].text in _EMPHASIS:
        number += 1
    before, after, second, third = (
        words[n].text.lower() if 0 <= n < len(words) else ""
        for n in (number - 1, number + 1, number + 2, number + 3)
    )
    if after in ("or", "/") and pronoun(second):
        return not _ends_phrase(third)  # his or her name
    if after in OPENING_QUOTES - {"'"} and second[:1].isalnum():
        return after != '"' or words[number + 1].end == words[number + 2].start != words[number].end + 1
    if second == "-" and words[number + 1].end == words[number + 2].start:
        return True  # her in-laws
    if _ends_phrase(after):
        return after in ("then", "once", "now") and not could_be_object and not _ends_phrase(second)
    if not could_be_object:
        return True
    if after in _MODIFIERS or (after.endswith("ly") and after not in _NOUNS_IN_LY):
        ends = _ends_phrase(second) or second in ("much", "little")
        return not ends or (
            after == "best" and before in ("do", "did", "does", "doing", "done", "tried", "at")
        )
    if after in ("back", "home"):
        return before not in _BRINGING
    if before in _TAKE_BARE_VERBS or before in _PERCEIVE:
        return not (after in _BARE_VERBS or (after.endswith(("ing", "ed")) and _ends_phrase(second)))
    return True
