"""The subjects that object pronouns are bound to, or must be free of."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from anaphora.document import Word
from anaphora.neural._layout import NONE

# Under other prepositions a plain pronoun may be the subject: "She keeps a dog with her".
_OF_ARGUMENTS = frozenset("to at for from of".split())
_OF_COMPANY = frozenset("with on".split())
_DEEPEST = 6


def subjects(words: Sequence[Word], pronouns: Iterable[int]) -> dict[int, int]:
    """For those of some English pronouns that are an object of a verb, the head word of its subject."""
    found = {}
    for number in pronouns:
        word = words[number]
        if word.head is None or word.head < 0 or word.deprel not in ("obj", "iobj", "obl"):
            continue
        subject, verb_has_object = _subject(words, word.head, number)
        marker = words[number - 1].text.lower()
        is_argument = marker in _OF_ARGUMENTS or (marker in _OF_COMPANY and not verb_has_object)
        if subject != NONE and (word.deprel != "obl" or is_argument):
            found[number] = subject
    return found


def _subject(words: Sequence[Word], verb: int, pronoun: int) -> tuple[int, bool]:
    """A verb's subject before the pronoun, its own or shared, and whether the verb has an object there."""
    before = {(words[n].head, words[n].deprel): n for n in range(max(pronoun - 40, 0), pronoun)}
    has_object = (verb, "obj") in before
    for _ in range(_DEEPEST):
        own = before.get((verb, "nsubj"), before.get((verb, "nsubj:pass")))
        if own is not None:
            return own, has_object
        relation, above = words[verb].deprel, words[verb].head
        if (verb, "expl") in before or relation not in ("conj", "xcomp") or above is None or above < 0:
            break
        # In "she asked Ben to help her" it is the object who helps.
        controller = before.get((above, "obj"), before.get((above, "iobj")))
        if relation == "xcomp" and controller is not None:
            return controller, has_object
        verb = above
    return NONE, has_object
