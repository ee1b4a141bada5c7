"""What a mention's own words say of its form, number, person and gender, and whether two mentions agree."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from anaphora.document import Document, Form, Gender, Mention, Number
from anaphora.english._gender import gender_of_word
from anaphora.english._naming import name_of
from anaphora.english._pronouns import DEMONSTRATIVES, pronoun
from anaphora.english._syntax import Tree

_DEFINITE = DEMONSTRATIVES | {"the", "both", "each", "every"}
_INDEFINITE = frozenset({"a", "an", "another", "some", "any", "no"})
_POSSESSIVE_DETERMINERS = frozenset("my our your his her its their".split())
_DEICTIC = frozenset({"here", "there", "now", "then", "today", "tonight", "tomorrow", "yesterday"})
_PLURAL_WORDS = frozenset({"these", "those", "both", "many", "several", "few", "people", "others"})
_SINGULAR_WORDS = frozenset({"this", "that", "one", "1", "each", "another", "either"})
_ADJECTIVES: dict[str, Gender] = {
    "female": "feminine",
    "male": "masculine",
    "nonbinary": "nonbinary",
    "non-binary": "nonbinary",
}
_ORDINALS = {1: "first", 2: "second", 3: "third"}
_ANIMATE = (None, "person", "animal")
_COLLECTIVES = frozenset(
    """audience army band board cabinet class club committee company council couple crew crowd family firm
    gang government group jury majority management pair panel party police public staff team""".split()
)


class Features(NamedTuple):
    """What the words of one mention say, before its chain is consulted."""

    form: Form
    number: Number
    person: int
    gender: Gender


class Verdict(NamedTuple):
    """Whether a test allows two mentions to corefer (None: it cannot tell), and why."""

    allows: bool | None
    reason: str


def features(doc: Document, tree: Tree, mention: Mention) -> Features:
    """Read an English mention's features from its words. Tags and a tree help, and are not needed."""
    if len(mention.text) <= 10 and (known := _of_pronoun(mention.text)):
        return known
    head = tree.head(mention)
    if head is None or doc.words[head].upos is None:
        return _untagged(doc, mention)
    form = _form(tree, mention, head)
    if is_coordination(tree, mention) and not (form == "name" and mention.entity_type == "organization"):
        return Features(form, "plural", 3, "unknown")
    return Features(form, _number(tree, mention, head), 3, _gender(doc, tree, mention, head))


@lru_cache(maxsize=4096)
def _of_pronoun(text: str) -> Features | None:
    if found := pronoun(text):
        number = _pronoun_number(text, found.paradigm.number)
        return Features("pronoun", number, found.paradigm.person, found.paradigm.gender)
    lower = text.lower()
    if lower in DEMONSTRATIVES:
        return Features("pronoun", "plural" if lower in _PLURAL_WORDS else "singular", 3, "unknown")
    return Features("pronoun", "plural", 1, "unknown") if lower in ("'s", "’s") else None  # let's


def _pronoun_number(text: str, number: Number) -> Number:
    lower = text.lower()
    if lower.endswith("self"):
        return "singular"
    return "plural" if lower.endswith(("selves", "all")) else number


def _untagged(doc: Document, mention: Mention) -> Features:
    words = mention.text.lower().split() or [""]
    name = name_of(doc, mention, whole=True) if mention.text and words[0] not in _INDEFINITE else None
    if name:
        return Features("name", "unknown", 3, name.gender)
    possessive = pronoun(words[0])
    definite = words[0] in _DEFINITE or (possessive is not None and "determiner" in possessive.cases)
    gender = gender_of_word(words[-1]) if len(words) <= 2 else "unknown"
    number: Number = "singular" if words[0] in ("a", "an", "this", "that") else "unknown"
    return Features("definite" if definite else "indefinite", number, 3, gender)


def is_coordination(tree: Tree, mention: Mention) -> bool:
    """Whether the mention joins two referents with *and*. *A writer and critic* is one."""
    head = mention.head
    if head is None or not mention.word_spans or mention.end_word - head < 3:
        return False
    conjuncts = [word for word in tree.children(head, "conj") if word < mention.end_word]
    if not conjuncts:
        return False
    last = conjuncts[-1]
    if not any(tree.lower(word) in ("and", "&") for word in tree.children(last, "cc")):
        return False
    shares_determiner = bool(tree.children(head, "det")) and not tree.children(last, "det", "nmod:poss")
    return not (shares_determiner and tree.words[last].xpos == "NN" and mention.entity_type == "person")


def _form(tree: Tree, mention: Mention, head: int) -> Form:
    word = tree.words[head]
    opening = tree.lower(mention.first_word) if mention.word_spans else ""
    if opening in _INDEFINITE and (word.upos != "PROPN" or tree.words[mention.first_word].upos == "DET"):
        return "indefinite"
    if word.upos == "PROPN":
        # *My Uber* is no name of the car, while *my Ana* is still Ana.
        is_owned = opening in _POSSESSIVE_DETERMINERS and mention.entity_type not in _ANIMATE
        return "definite" if is_owned and tree.parent(mention.first_word) == head else "name"
    if opening in _DEFINITE or word.text.lower() in _DEICTIC or is_date(tree, mention):
        return "definite"
    for child in tree.children(head):
        if child < head and (tree.words[child].deprel == "nmod:poss" or tree.lower(child) in _DEFINITE):
            return "definite"
    if word.upos == "PRON" and pronoun(word.text):  # you guys, we all
        return "definite"
    return "indefinite"


def is_date(tree: Tree, mention: Mention) -> bool:
    """Whether the mention is a year or a day of the calendar written in figures."""
    return (
        mention.entity_type == "time" and mention.head is not None and tree.words[mention.head].text.isdigit()
    )


def _number(tree: Tree, mention: Mention, head: int) -> Number:
    word = tree.words[head]
    if word.xpos in ("NNS", "NNPS"):
        return "plural"
    lower = word.text.lower()
    if lower in _PLURAL_WORDS:
        return "plural"
    if word.upos in ("NOUN", "PROPN"):
        if word.xpos is None:
            return (
                "plural" if "Number=Plur" in (word.feats or "") else "singular" if word.feats else "unknown"
            )
        return "singular"
    if lower in _SINGULAR_WORDS or lower.endswith(("one", "body", "thing")) or is_date(tree, mention):
        return "singular"
    return "plural" if word.upos == "NUM" and mention.entity_type in ("person", "animal") else "unknown"


def _gender(doc: Document, tree: Tree, mention: Mention, head: int) -> Gender:
    if mention.entity_type not in _ANIMATE:
        return "unknown"
    word = tree.words[head]
    name = name_of(doc, mention, whole=True) if word.upos == "PROPN" else None
    # *The King* is a man, and *King* may be anyone's surname.
    if name and (name.title or not tree.children(head, "det")):
        return name.gender
    if (stated := gender_of_word(word.text)) != "unknown":
        return stated
    for child in tree.children(head, "amod", "compound", "nmod:desc"):
        if tree.words[child].deprel == "nmod:desc":
            stated = gender_of_word(tree.words[child].text)
        else:
            stated = _ADJECTIVES.get(tree.lower(child), "unknown")
        if stated != "unknown":
            return stated
    return "unknown"


def predicated_gender(tree: Tree, subject: int) -> Gender:
    """The gender that an adjective states of a subject, as in "Ash is nonbinary"."""
    predicate = tree.parent(subject)
    if predicate is None or tree.relation(subject) != "nsubj":
        return "unknown"
    stated = _ADJECTIVES.get(tree.lower(predicate))
    return stated if stated and tree.children(predicate, "cop") and tree.is_asserted(predicate) else "unknown"


def number_agreement(tree: Tree, a: Mention, b: Mention) -> Verdict:
    """Compare `Mention.number`. *They* may be an organisation, a collective or one person."""
    if a.number in (None, "unknown") or b.number in (None, "unknown"):
        return Verdict(None, "the number of one is not known")
    if a.number == b.number:
        return Verdict(True, f"both {a.number}")
    plural, singular = (a, b) if a.number == "plural" else (b, a)
    noun = "" if singular.head is None else tree.lower(singular.head)
    if plural.form == "pronoun" and pronoun(plural.text):
        if singular.entity_type == "organization" or noun in _COLLECTIVES:
            return Verdict(True, "a plural pronoun may stand for an organisation or group")
        if plural.person == 3 and singular.entity_type == "person":
            return Verdict(True, "singular 'they' may stand for one person")
    if plural.form == "name" and plural.entity_type in ("organization", "place"):
        return Verdict(True, "a plural name may stand for one organisation or place")
    return Verdict(False, f"{a.number} against {b.number}")


def person_agreement(a: Mention, b: Mention, *, same_voice: bool = True) -> Verdict:
    """Compare `Mention.person`, which must match only where one voice speaks both mentions."""
    if a.person is None or b.person is None:
        return Verdict(None, "the person of one is not known")
    if a.person == b.person and (same_voice or a.person == 3):
        return Verdict(True, f"both {_ORDINALS[a.person]} person")
    if not same_voice:
        return Verdict(None, "the speaker changes between them")
    if {a.person, b.person} == {2, 3} and "vocative" in (a.role, b.role):
        return Verdict(True, "the one addressed is named")
    return Verdict(False, f"{_ORDINALS[a.person]} against {_ORDINALS[b.person]} person")


def gender_agreement(a: Mention, b: Mention) -> Verdict:
    """Compare `Mention.gender`, and *he*, *she* and *it* with the other mention's entity type."""
    if a.gender not in (None, "unknown") and b.gender not in (None, "unknown"):
        if a.gender == b.gender:
            return Verdict(True, f"both {a.gender}")
        return Verdict(False, f"{a.gender} against {b.gender}")
    for stated, other in ((a, b), (b, a)):
        if stated.gender == "neuter" and other.entity_type is not None:
            if other.entity_type == "person":
                return Verdict(False, "neuter against a person")
            return Verdict(True, "neuter, and the other is no person")
        if stated.gender in ("feminine", "masculine") and other.entity_type not in _ANIMATE:
            return Verdict(False, f"{stated.gender} against the type {other.entity_type}")
    return Verdict(None, "the words of one state no gender")
