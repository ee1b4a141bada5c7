"""Decisions about whole entities: binding, and the undoing of an early mistake with a name."""

import numpy as np
import pytest
from marked_text import marked

from anaphora import Document
from anaphora.document import ROOT
from anaphora.english._names import parse_name
from anaphora.neural._arguments import subjects
from anaphora.neural._cataphora import Cataphors
from anaphora.neural._config import Decoding
from anaphora.neural._entities import Cues, Entities, Found
from anaphora.neural._hints import Hints
from anaphora.neural._layout import GENDER_CODES, NONE
from anaphora.neural._rivals import without_rivals


def add(entities, ranks=(), *, name=None, gender=None, pair=0.0, **more):
    """Add a mention with these scores for the first few, and return it."""
    mention = Found(0, 1, 0, True, 5.0, pronoun=name is None)
    cues = Cues(0, GENDER_CODES.get(gender, 0), NONE, False, name and parse_name(name.split()), True, **more)
    entities.add(mention, cues, list(range(len(ranks))), list(ranks), [pair] * len(ranks))
    return mention


@pytest.fixture
def entities():
    return Entities(Decoding(pair_weight=0))


def test_an_object_is_its_subject_only_if_reflexive(entities):
    ana, bea = add(entities, name="Ana"), add(entities, name="Bea")
    assert add(entities, [6, 0], subject=ana).entity is bea.entity
    assert add(entities, [1, 2], favoured=ana).entity is ana.entity


def test_they_and_xe_keep_off_someone_who_is_he_or_she(entities):
    mother, guest = add(entities, gender="feminine"), add(entities)
    assert add(entities, [3, 2], gender="nonbinary").entity is guest.entity
    assert add(entities, [3, 2], is_they=True).entity is guest.entity
    assert add(entities, [3, 2], gender="feminine").entity is mother.entity


def test_a_link_to_an_unlikely_span_needs_more(entities):
    span = add(entities)
    span.score = -4.0
    assert add(entities, [0.5]).opens
    assert add(entities, [3, -9]).entity is span.entity


def test_they_suits_a_plural_noun_of_one_gender(entities):
    girls, _ = add(entities, gender="feminine", is_plural=True), add(entities)
    add(entities, [9, 0], gender="feminine", is_plural=True)
    assert add(entities, [3, 2], is_they=True).entity is girls.entity


@pytest.mark.parametrize(
    ("pair", "gender", "clause", "is_claimed"),
    [(3, None, 5, True), (2, None, 5, False), (3, "feminine", 5, False), (3, None, ROOT, False)],
)
def test_a_subject_claims_the_pronoun_of_its_opening_phrase(entities, pair, gender, clause, is_claimed):
    words = Document.from_words([["Ben", "When", "he", "came", "Okoro", "left"]]).words
    for word, head in zip(words, [ROOT, 3, 3, clause, 5, ROOT], strict=True):
        word.head = head
    words[4].deprel = "nsubj"
    cataphors, ben = Cataphors(words, entities), add(entities, name="Ben")
    he, okoro = Found(2, 3, 2, True, 5.0, pronoun=True), Found(4, 5, 4, True, 5.0, pronoun=False)
    for mention, own, scored in (
        (he, "masculine", ([0], [3.0], [2.5])),
        (okoro, gender, ([1], [-3.0], [pair])),
    ):
        cues = Cues(0, GENDER_CODES.get(own, 0), NONE, False, None, True)
        entities.add(mention, cues, *scored)
        cataphors.note(mention, cues, scored)
    assert he.entity.mentions == ([he, okoro] if is_claimed else [ben, he])
    assert (he.opens, okoro.opens) == (is_claimed, not is_claimed)
    assert ben.entity.genders[GENDER_CODES["masculine"]] == (not is_claimed)


def test_two_people_fused_by_their_first_link_come_apart(entities):
    ana, bea = add(entities, name="Ana"), add(entities, [9], name="Bea")
    assert ana.entity is bea.entity
    uses = [add(entities, name=name) for _ in range(4) for name in ("Ana", "Bea")]
    assert ana.entity.mentions == [ana, *uses[::2]]
    assert bea.entity.mentions == [bea, *uses[1::2]]


def test_a_full_name_keeps_its_two_halves_together(entities):
    first = add(entities, name="Ana Oke")
    uses = [add(entities, [9], name=name) for _ in range(5) for name in ("Ana", "Oke")]
    assert {mention.entity for mention in uses} == {first.entity}


@pytest.mark.parametrize(("gender", "is_one"), [("masculine", True), ("feminine", False)])
def test_two_forms_of_a_name_that_started_apart_may_join(entities, gender, is_one):
    titled = [add(entities, name="Mr. Oke", gender="masculine") for _ in range(3)]
    bare = [add(entities, [-9], name="Oke", gender=gender, pair=3.0) for _ in range(7)]
    assert (titled[0].entity is bare[0].entity) == is_one
    assert len({mention.entity for mention in bare}) == 1


@pytest.mark.parametrize(
    ("text", "syntax", "subject"),
    [
        ("Ana sat and thanked her", "NNP:2:nsubj VBD:0:root CC:4:cc VBD:2:conj PRP:4:obj", 0),
        ("Ana made Bea thank her", "NNP:2:nsubj VBD:0:root NNP:2:obj VB:2:xcomp PRP:4:obj", 2),
        ("Ana took tea with her", "NNP:2:nsubj VBD:0:root NN:2:obj IN:5:case PRP:2:obl", None),
        ("Ana often argued with her", "NNP:3:nsubj RB:3:advmod VBD:0:root IN:5:case PRP:3:obl", 0),
    ],
)
def test_the_subject_of_a_pronouns_verb(text, syntax, subject):
    assert subjects(marked(text, syntax).words, [4]).get(4) == subject


def test_a_head_has_one_span_and_a_weak_coordination_is_a_candidate():
    # old Ana and Ben left
    parents, conjuncts = np.array([1, 4, 3, 1, 4]), np.array([0, 0, 0, 1, 0], bool)
    firsts, lasts = np.array([(0, 1), (3, 3), (1, 1), (0, 3), (3, 4)]).T
    scores = np.array([2.0, 1.5, 1.0, -2.0, -2.0])
    assert without_rivals([0, 1, 2], firsts, lasts, scores, (parents, conjuncts, np.zeros(5))) == [0, 1, 3]


@pytest.mark.parametrize(
    ("text", "kind", "is_pointed_at"),
    [
        ("Quill Valley Gas grew QVG", "organization", True),
        ("Quill Valley Gas grew QVC", "organization", False),
        ("Quill Valley Gas grew the firm", "organization", True),
        ("Quill Valley Gas grew the town", "organization", False),
        ("Ada Lind Oke uses they / them", "person", True),
        ("Ada Lind Oke says they left early", "person", False),
    ],
)
def test_wordings_that_point_at_a_name(entities, text, kind, is_pointed_at):
    words = Document.from_words([text.split()]).words
    name, hints = add(entities, name="Ana"), Hints(words)
    name.end = 3
    hints.note(name, parse_name(text.split()[:3]), kind)
    later = Found(4, 5 if kind == "person" else len(words), 4, True, 5.0, pronoun=kind == "person")
    assert (hints.pointed_at(later) is name) == is_pointed_at


def test_a_wife_parts_from_her_husbands_bare_name(entities):
    wife, husband = add(entities, name="Mrs. Joe", gender="feminine"), add(entities, [9], name="Joe")
    assert wife.entity is husband.entity
    for name in ("Joe", "Mrs. Joe") * 4:
        add(entities, name=name)
    assert wife.entity is not husband.entity
