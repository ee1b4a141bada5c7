"""Choices about whole entities, on scores that are written by hand."""

import pytest
from scored import decoded, ids, scored

import anaphora
from anaphora._resolver import conclude
from anaphora.decoding import CUES, FIRST_WEIGHTS, Scores, Wishes
from anaphora.text import segment


def test_an_entity_sums_the_probabilities_of_its_mentions():
    assert ids("[a] [b 0:5] [c 0:-5] [d 0:1 1:1 2:1.3]") == [0, 0, 1, 0]


def test_without_weights_the_scores_alone_decide():
    source = "[she] [her 0:5] [she 1:5] [it] [he 2:3 3:1]"
    assert ids(source) == [0, 0, 0, 1, 1]
    assert ids(source, cues={}) == [0, 0, 0, 1, 0]


def test_every_first_weight_has_its_cue():
    assert FIRST_WEIGHTS.keys() <= CUES.keys()


@pytest.mark.parametrize(("first", "second"), [("Mr. Oke", "Mrs. Oke"), ("Ada Oke", "Ben Oke")])
def test_clashing_names_stay_apart(first, second):
    assert ids(f"[{first}] met [{second} 0:2]") == [0, 1]


def test_one_bad_link_does_not_fuse_two_named_people():
    assert ids("[Oke] [Lind 0:-4] [Lind 0:6 1:-4]") == [0, 1, 1]


def test_i_is_the_speaker_and_two_speakers_are_two():
    assert ids("|0 [Ana] |1 [Ben 0:3] [I 0:3 1:-3]") == [0, 1, 1]


@pytest.mark.parametrize(
    ("text", "syntax", "chain"),
    [
        (
            "[Bea] [Ana] sat and thanked [her 0:0 1:6]",
            "NNP:3:dep NNP:3:nsubj VBD:0:root CC:5:cc VBD:3:conj PRP:5:obj",
            0,
        ),
        ("[Ana] made [Bea] thank [her 0:0 1:6]", "NNP:2:nsubj VBD:0:root NNP:2:obj VB:2:xcomp PRP:4:obj", 0),
        ("[Bea] [Ana] thanked [herself 0:0 1:6]", "NNP:3:dep NNP:3:nsubj VBD:0:root PRP:3:obj", 1),
        (
            "[Bea] [Ana] took tea with [her 0:0 1:6]",
            "NNP:3:dep NNP:3:nsubj VBD:0:root NN:3:obj IN:6:case PRP:3:obl",
            1,
        ),
        ("[Bea] [Ana] argued with [her 0:0 1:6]", "NNP:3:dep NNP:3:nsubj VBD:0:root IN:5:case PRP:3:obl", 0),
    ],
)
def test_an_object_is_not_its_subject_unless_reflexive(text, syntax, chain):
    assert ids(text, syntax)[-1] == chain


@pytest.mark.parametrize(("pronoun", "chain"), [("xe", 1), ("they", 1), ("she", 0)])
def test_they_and_xe_keep_off_someone_who_is_he_or_she(pronoun, chain):
    assert ids(f"[mother] [guest] [{pronoun} 0:3 1:2]")[-1] == chain


def test_they_suits_a_plural_noun_of_one_gender():
    assert ids("[girls] [guest] [girls 0:9] [they 0:3 1:2]") == [0, 1, 0, 0]


def test_a_link_to_an_unlikely_span_needs_more():
    assert [len(decoded(f"[span ?-4] [other 0:{rank}]").mentions) for rank in (0.5, 3)] == [1, 2]


@pytest.mark.parametrize(
    ("pair", "name", "clause", "chains"),
    [
        (3, "Okoro", 6, [0, 1, 1]),
        (2, "Okoro", 6, [0, 0, 1]),
        (3, "mother", 6, [0, 0, 1]),
        (3, "Okoro", 0, [0, 0, 1]),
    ],
)
def test_a_subject_claims_the_pronoun_of_its_opening_phrase(pair, name, clause, chains):
    syntax = f"NNP:0:root IN:4:mark PRP:4:nsubj VBD:{clause}:advcl NN:6:nsubj VBD:0:root"
    assert ids(f"[Ben] when [he 0:3:2.5] came [{name} 1:-3:{pair}] left", syntax) == chains


def test_doubts_multiply_on_the_way_to_a_name():
    ana, she, her = decoded("[Ana] [Bea] [she 0:4 1:3.5] [her 2:9]").chains[0].mentions
    assert her.confidence > 0.95 and ana.name_confidence > 0.99
    assert 0.5 < her.name_confidence <= she.name_confidence < 0.7


def test_decoding_changes_no_score():
    scores = scored("[Ana] [she 0:4]")
    before = scores.links.copy(), scores.mentions.copy()
    conclude(scores, "gum", anaphora.load("tiny")._model.policies["gum"])
    assert (scores.links == before[0]).all() and (scores.mentions == before[1]).all()


def test_saved_scores_replay_to_the_same_result(resolver, tmp_path):
    text = 'Marta Quill sold her bicycle. "I shall miss it," she told Ben. They walked to the station.'
    doc, reading = segment(text), resolver._model.reading("default", Wishes())
    reading.read(doc)
    assert doc.chains == []
    reading.scores(doc).save(tmp_path / "scores.npz")
    replayed = conclude(Scores.load(tmp_path / "scores.npz"), "default", resolver._model.policies["default"])
    assert replayed == resolver(text)


def test_a_phrase_is_never_its_own_possessor():
    assert ids("[Orlen] [[his 0:9] companion 0:20]", "NNP:0:root PRP$:3:nmod:poss NN:1:obj") == [0, 1, 0]


@pytest.mark.parametrize(
    ("text", "group"),
    [
        (
            "| Name | Job |\n| - | - |\n| Ada Oke | She bakes. |\n| Eve Lind | She drives. |\n",
            ["Eve Lind", "She"],
        ),
        (
            'Eve Lind ("Buyer") takes the boat of Ada Oke. Buyer pays in May.',
            ["Eve Lind", "Buyer", "Buyer"],
        ),
    ],
)
def test_what_the_layout_and_the_definitions_say_is_followed(resolver, text, group):
    assert group in [[mention.text for mention in chain.mentions] for chain in resolver(text).chains]


def test_they_after_two_names_is_both(resolver):
    doc = resolver("Ana met Ben. They took their keys and left.")
    assert [[m.text for m in chain.mentions] for chain in doc.chains[:3]] == [
        ["Ana"],
        ["Ben"],
        ["They", "their"],
    ]
    assert doc.chains[2].members == [0, 1]


def test_speech_is_attributed_with_the_candidates_of_he_and_she(monkeypatch):
    seen = []

    def attribute(doc, *_):
        seen.extend(doc.text[each.start : each.end] for each in doc.mentions[-1].candidates)
        return [], []

    monkeypatch.setattr("anaphora.speakers.attribute", attribute)
    decoded('[Ana] met [Bea] . " [She 0:2 1:3] left . "')
    assert seen == ["Bea", "Ana"]
