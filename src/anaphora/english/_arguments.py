"""Who does what to whom: the walk from a verb to its arguments."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from anaphora.document import CLOSING_QUOTES, Role
from anaphora.english._lemmas import lemma
from anaphora.english._pronouns import RELATIVES
from anaphora.english._syntax import Tree
from anaphora.english._verbs import SPEECH_VERBS

_OBJECTS: dict[str, Role] = {"obj": "object", "iobj": "indirect-object"}


class Argument(NamedTuple):
    """The head word of a phrase, and its role as the active clause would have it."""

    word: int
    role: Role
    preposition: str = ""


def verb_lemma(tree: Tree, verb: int) -> str:
    """The verb's lemma with its particle: *give up*."""
    return " ".join([lemma(tree.words[verb]), *map(tree.lower, tree.children(verb, "compound:prt"))])


def arguments(tree: Tree, verb: int) -> list[Argument]:
    """The verb's subjects, objects and prepositional (`oblique`) arguments.

    In "Ana was hired by Acme" Acme is the subject and Ana the object. A subject may be shared with another
    verb, a relative pronoun gives way to its noun, and each conjunct of "Ana and Ben" is an argument.
    """
    if tree.lower(verb) in SPEECH_VERBS and tree.lower(verb - 1) in CLOSING_QUOTES:
        # Parsers take the speaker of `"No," said Ana` for an object.
        speaker = tree.child(verb, "nsubj", "obj", "iobj")
        if speaker is not None and speaker > verb and tree.relation(speaker) != "nsubj":
            return list(_meant(tree, verb, Argument(speaker, "subject")))
    is_passive = _is_passive(tree, verb)
    found = []
    if (subject := _subject(tree, verb)) is not None:
        is_recipient = is_passive and tree.children(verb, "obj")  # Ana was given a prize.
        role: Role = "indirect-object" if is_recipient else "object" if is_passive else "subject"
        found.append(Argument(subject, role))
    for child in tree.children(verb):
        if tree.relation(child) in _OBJECTS:
            found.append(Argument(child, _OBJECTS[tree.relation(child)]))
        elif tree.relation(child) == "obl" and (marker := preposition(tree, child)):
            is_agent = is_passive and marker == "by"
            found.append(Argument(child, "subject") if is_agent else Argument(child, "oblique", marker))
    return [each for argument in found for each in _meant(tree, verb, argument)]


def preposition(tree: Tree, word: int) -> str:
    """The preposition before the phrase that the word heads, such as *in* or *because of*; or nothing."""
    markers = [marker for marker in tree.children(word, "case") if tree.words[marker].xpos != "POS"]
    return " ".join(tree.lower(w) for marker in markers for w in (marker, *tree.children(marker, "fixed")))


def _is_passive(tree: Tree, verb: int) -> bool:
    """Whether the verb is a past participle without *have*, whose auxiliary may be its first conjunct's."""
    if tree.children(verb, "aux:pass", "nsubj:pass"):
        return True
    if tree.words[verb].xpos != "VBN" or tree.children(verb, "aux", "nsubj"):
        return False
    above = tree.parent(verb)
    if tree.relation(verb) == "conj" and above is not None:
        return bool(tree.children(above, "aux:pass")) or not tree.children(above, "aux", "nsubj")
    return True


def _subject(tree: Tree, verb: int) -> int | None:
    subject, above = tree.subject(verb), tree.parent(verb)
    is_participle = tree.words[verb].xpos in ("VBG", "VBN") and not tree.children(verb, "mark")
    if subject is None and is_participle and tree.words[verb].deprel == "acl":
        return above  # a town founded by monks
    return subject


def _meant(tree: Tree, verb: int, argument: Argument) -> Iterator[Argument]:
    word = argument.word
    clause = tree.stands_for(tree.parent(word) or verb)
    if tree.lower(word) in RELATIVES | {"that"} and tree.words[clause].deprel == "acl:relcl":
        if (noun := tree.parent(clause)) is not None:
            yield argument._replace(word=noun)
        return
    yield argument
    if tree.parent(verb) != word:
        for other in tree.children(word, "conj"):
            if not tree.is_predicate(other):
                marker = preposition(tree, other) if argument.preposition else ""
                yield Argument(other, argument.role, marker or argument.preposition)
