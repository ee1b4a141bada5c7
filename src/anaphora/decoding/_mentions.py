"""A mention and an entity as the decoder sees them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from anaphora._sharing import shared
from anaphora.decoding._scores import GENDER_CODES, NONE, SECOND, Scores
from anaphora.document import Document, Mention
from anaphora.english import PARADIGMS, Name, Tree, parse_name, without_clause

if TYPE_CHECKING:
    from anaphora.decoding._bonds import Bond

Kind = Literal["third", "you", "I or we", "name", "noun"]
"""`third` is any pronoun in the third person, *that* too."""

SETTLED = 3
"""How many mentions make a fact of a name or a gender."""

FEMININE, MASCULINE, NONBINARY = (GENDER_CODES[name] for name in ("feminine", "masculine", "nonbinary"))
OPPOSITE = {FEMININE: MASCULINE, MASCULINE: FEMININE}

_THEY = PARADIGMS["they"].forms
# Under other prepositions a plain pronoun may be the subject: "She keeps a dog with her".
_OF_ARGUMENTS = frozenset("to at for from of".split())
_OF_COMPANY = frozenset("with on".split())
_NOTHING: Mapping[Any, int] = {}  # Most entities have no gender or name, and share this.
_AT_ONCE = 1000  # rows
_TOGETHER = 6  # words


@dataclass(slots=True, eq=False)
class Found:
    """A row of `Scores.mentions`, with what its words and its place say of it, and then its entity.

    `subject` is that of the verb whose object this plain pronoun is. `people` are those of the cast whom its
    words can name. `chance` is the probability of the entity that it joined, or of starting one, and
    `candidates` have each entity's best mention with that entity's probability.
    """

    number: int
    first: int
    end: int
    head: int
    score: float
    pronoun: bool
    is_label: bool
    person: int
    gender: int
    speaker: int
    addressee: int
    is_human: bool
    kind: Kind = "noun"
    name: Name | None = None
    is_they: bool = False
    is_plural: bool = False  # of a noun
    is_reflexive: bool = False
    opens_sentence: bool = False  # of *they*
    row: tuple[int | None, int | None] | None = None  # a table and its row
    heading: str = ""  # its words, if it is in one
    inner_names: frozenset[str] = frozenset()
    has_company: bool = False  # of a name: "Ann met Bob"
    subject: Found | None = None
    possessor: Found | None = None
    people: frozenset[int] = frozenset()
    bond: Bond | None = None
    is_kept: bool = False  # a correction speaks of it
    is_corrected: bool = False  # one says which entity it is
    entity: DiscourseEntity | None = None
    antecedent: Found | None = None
    chance: float = 1.0
    candidates: tuple[tuple[Found, float], ...] = ()
    mention: Mention | None = None
    is_bonded: bool = False  # its entity was known
    is_shown: bool = False
    is_voiced: bool = False

    @property
    def is_written(self) -> bool:
        return self.first != NONE


@dataclass(slots=True, eq=False)
class DiscourseEntity:
    """What the mentions so far say of one thing. `bond` has all that they were known to be."""

    first: Found
    bond: Bond | None = None
    size: int = 0
    row: tuple[int | None, int | None] | None = None  # of its latest mention
    genders: Mapping[int, int] = field(default_factory=lambda: _NOTHING)
    names: Mapping[Name, int] = field(default_factory=lambda: _NOTHING)  # of a person
    plurals: int = 0  # how many of its mentions are *they* or a plural noun

    @property
    def speaker(self) -> int:
        return self.bond.speaker if self.bond else NONE

    @property
    def gender(self) -> int:
        return (self.bond and self.bond.gender) or settled_gender(self.genders)

    def count(self, mention: Found, change: int = 1) -> None:
        self.size, self.row = self.size + change, mention.row
        self.plurals += change * (mention.is_they or mention.is_plural)
        if mention.gender:
            self.genders = {**self.genders, mention.gender: self.genders.get(mention.gender, 0) + change}
        if mention.name and mention.is_human:
            self.names = {**self.names, mention.name: self.names.get(mention.name, 0) + change}


def settled_gender(genders: Mapping[int, int]) -> int:
    """The gender that several mentions have settled, or 0. One may be a slip, or a surname like *King*."""
    feminine, masculine = genders.get(FEMININE, 0), genders.get(MASCULINE, 0)
    if max(feminine, masculine) < max(SETTLED, 2 * min(feminine, masculine)):
        return 0
    return FEMININE if feminine > masculine else MASCULINE


def mentions_of(scores: Scores, tree: Tree, *, english: bool) -> list[Found]:
    """The scored mentions. Outside English, only names are read from their words."""
    is_human = scores.mentions["label"]
    if "person" in scores.entity_types:
        chances = scores.types[:, scores.entity_types.index("person")]
        is_human = is_human | (chances >= scores.types.max(axis=1))
    table, found = scores.mentions[list(_COLUMNS)], list[Found]()
    for at in range(0, len(table), _AT_ONCE):
        rows = zip(table[at : at + _AT_ONCE].tolist(), is_human[at : at + _AT_ONCE].tolist(), strict=True)
        for (first, end, head, *rest), human in rows:
            found.append(Found(len(found), shared(first), shared(end), shared(head), *(*rest, human)))
    for number in np.flatnonzero(scores.mentions["pronoun"]).tolist():
        person = found[number].person
        found[number].kind = "you" if person == SECOND else "I or we" if person else "third"
    written = [mention for mention in found if mention.is_written]
    _read_layout(written, scores.doc)
    if english:
        _read_words(written, tree)
    else:
        _read_names(written, tree)
    return found


_COLUMNS = ("first", "end", "head", "score", "pronoun", "label", "person", "gender", "speaker", "addressee")


def _read_layout(written: list[Found], doc: Document) -> None:
    blocks = [block for block in doc.blocks if block.kind in ("cell", "heading")]
    starts = [block.start for block in blocks]
    for mention in written if blocks else ():
        start = doc.words[mention.head].start
        block = blocks[bisect_right(starts, start) - 1]
        if block.start <= start < block.end and block.kind == "cell":
            mention.row = block.table, block.row
        elif block.start <= start < block.end and not mention.pronoun:
            mention.heading = " ".join(word.text for word in doc.words[mention.first : mention.end]).lower()


def _read_names(written: list[Found], tree: Tree) -> None:
    """Their kind stays `noun`, as the cues about names would take an inflected one for another."""
    for mention in written:
        if not mention.pronoun and (mention.is_label or tree.words[mention.head].upos == "PROPN"):
            mention.name = parse_name(without_clause(tree.words, mention.first, mention.end), proper=True)


def _read_words(written: list[Found], tree: Tree) -> None:
    words, headed, named = tree.words, dict[int, Found](), None
    for mention in written:
        word = words[mention.head]
        if mention.kind == "third":
            lower = word.text.lower()
            mention.is_they, mention.is_reflexive = lower in _THEY, lower.endswith(("self", "selves"))
            mention.opens_sentence = mention.is_they and word.text[0].isupper()
            if mention.end - mention.first == 1 and not mention.is_reflexive:
                mention.subject = headed.get(_governing_subject(tree, mention.head))
        elif mention.is_label or word.upos == "PROPN":
            own = without_clause(words, mention.first, mention.end)
            if name := parse_name(own, proper=not word.text[:1].isupper()):
                mention.name, mention.kind = name, "name"
            if name and mention.is_human:
                if named and mention.head - named.head <= _TOGETHER and named.name != name:
                    named.has_company = mention.has_company = True
                named = mention
        elif inner := [w.text for w in words[mention.first : mention.head] if w.upos == "PROPN"]:
            mention.inner_names = frozenset(inner)
        mention.is_plural = word.xpos in ("NNS", "NNPS")
        headed.setdefault(mention.head, mention)
    for mention in written:
        word = words[mention.head]
        owned = headed.get(word.head) if word.deprel == "nmod:poss" and word.head is not None else None
        if owned and owned.first <= mention.first and mention.end <= owned.head:
            owned.possessor = owned.possessor or mention


def _governing_subject(tree: Tree, word: int) -> int:
    """The subject of the verb whose object a pronoun is, or `NONE`."""
    relation, verb = tree.words[word].deprel, tree.parent(word)
    if verb is None or relation not in ("obj", "iobj", "obl"):
        return NONE
    marker, subject = tree.lower(word - 1), tree.subject(verb)
    is_argument = marker in _OF_ARGUMENTS or (marker in _OF_COMPANY and not tree.children(verb, "obj"))
    return subject if subject is not None and (relation != "obl" or is_argument) else NONE
