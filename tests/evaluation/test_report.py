"""The sections of a report, on documents small enough to count by eye."""

from copy import deepcopy

import pytest
from marked_text import marked

from anaphora import AnaphoraWarning, Document, InputError
from anaphora.document import NonReferring
from anaphora.evaluation import evaluate
from anaphora.evaluation._calibration import calibration, link_outcomes

GOLD = "{1 Ana} met {2 Ben} in {3 a shop}. {1 She} paid {2 him} and {1 she} left {3 it}."
RESPONSE = "{1 Ana} met {2 Ben} in a {3 shop}. {2 She} paid {2 him} and {1 she} left {3 it}."


def test_mistakes_are_counted_and_shown():
    mistakes = evaluate(marked(GOLD), marked(RESPONSE))["mistakes"]
    assert [kind["count"] for kind in mistakes.values()] == [1, 1, 1, 1]
    (missing,), (extra,), (split,), (merged,) = (kind["examples"] for kind in mistakes.values())
    assert (missing["before"], missing["text"], extra["text"]) == ("Ana met Ben in ", "a shop", "shop")
    assert [part["texts"] for part in split["parts"]] == [["Ana", "she"], ["She"]]
    assert [part["texts"] for part in merged["parts"]] == [["Ben", "him"], ["She"]]
    assert evaluate(marked(GOLD), marked(RESPONSE), examples=0)["mistakes"]["split_chains"]["examples"] == []


def test_forms_have_mention_and_link_scores():
    forms = evaluate(marked(GOLD), marked(RESPONSE))["forms"]
    assert (forms["name"]["mentions"]["f1"], forms["indefinite"]["mentions"]["f1"]) == (1, 0)
    assert [forms["pronoun"]["links"][count] for count in ("gold", "predicted", "right")] == [4, 4, 1]


def test_genres_come_from_meta_or_from_gum_ids():
    gold = [marked(GOLD), marked(GOLD)]
    gold[0].meta["genre"], gold[1].id = "news", "GUM_bio_ana"
    report = evaluate(gold, [marked(GOLD), marked(RESPONSE)])
    assert report["genres"]["news"]["conll_f1"] == 1
    assert report["genres"]["bio"]["conll_f1"] == report["documents"][1]["conll_f1"] < 1
    assert report["intervals"]["conll_f1"]["high"] == 1


def test_sections_without_labels_are_left_out():
    report = evaluate(marked(GOLD), marked(GOLD))
    assert not report.keys() & {"genres", "syntax", "entity_types", "anchors", "expletives", "calibration"}


def test_links_are_judged_by_the_nearest_mention_that_is_not_spurious():
    outcomes = {m.text: right for m, right in link_outcomes(marked(GOLD), marked(RESPONSE))}
    assert outcomes == {
        "Ana": True,
        "she": True,
        "Ben": True,
        "She": False,
        "him": False,
        "shop": False,
        "it": False,
    }
    skipping = link_outcomes([marked("{1 Ana} ran; {1 she} won")], [marked("{1 Ana} {1 ran}; {1 she} won")])
    assert [right for _, right in skipping] == [True, False, True]


def test_calibration_error_weighs_bins_by_their_mentions():
    result = calibration([(1.0, True), (0.9, True), (0.95, False), (0.2, False)])
    assert result["expected_calibration_error"] == pytest.approx(0.75 * (0.95 - 2 / 3) + 0.25 * 0.2)
    assert [row["mentions"] for row in result["bins"]] == [1, 3]
    report = evaluate(marked("{1 Ana} ran; {1 she} won"), marked("{1@1 Ana} ran; {1@0.5 she} won"))
    assert report["calibration"]["expected_calibration_error"] == pytest.approx(0.25)


def labelled(source, field, values):
    doc = marked(source)
    for mention, value in zip(doc.mentions, values, strict=True):
        setattr(mention, field, value)
    return doc


def test_types_are_scored_on_found_mentions_singletons_included():
    gold = labelled("{1 Ana} saw {2 Rome} and {3 a cat}", "entity_type", ["person", "place", "animal"])
    predicted = labelled("{1 Ana} saw {2 Rome} and a {3 cat}", "entity_type", ["person"] * 3)
    assert evaluate(gold, predicted, singletons=False)["entity_types"] == {"mentions": 2, "accuracy": 0.5}


def test_unused_counts_as_new_and_unlabelled_mentions_are_skipped():
    source = "{1 Rome}, {2 a bus}, {3 the driver}, {4 the door}, {5 that}"
    gold = labelled(source, "status", ["unused", "brand-new", "inferable", "inferable", None])
    predicted = labelled(source, "status", ["brand-new", "unused", "inferable", "old", "inferable"])
    section = evaluate(gold, predicted)["information_status"]
    assert (section["mentions"], section["accuracy"]) == (4, 0.75)
    assert section["inferable"]["f1"] == pytest.approx(2 / 3)


def test_anchors_are_compared_through_their_entities_not_their_ids():
    gold = labelled("{1 A bus}, {2 the driver}, {3 the door}, {4 the seat}", "anchor", [None, 1, 1, 1])
    predicted = labelled(
        "{7 A bus}, {1 the driver}, {3 the door}, {4 the seat}", "anchor", [None, 7, 1, None]
    )
    section = evaluate(gold, predicted)["anchors"]
    assert [section[name] for name in ("gold", "predicted", "right", "accuracy")] == [3, 2, 1, 0.5]


@pytest.mark.parametrize(("members", "counts"), [([5, 4], [1, 1, 1]), ([4], [1, 1, 0]), ([], [1, 0, 0])])
def test_a_plural_needs_exactly_its_members(members, counts):
    gold, predicted = (
        marked("{1 Ana} met {2 Ben}. {3 They} ate."),
        marked("{4 Ana} met {5 Ben}. {6 They} ate."),
    )
    gold.chains[2].members, predicted.chains[2].members = [1, 2], members
    section = evaluate(gold, predicted)["split_antecedents"]
    assert [section[name] for name in ("gold", "predicted", "right")] == counts


PARSED = "It rained on {1 it}", "PRP:2:expl VBD:0:root IN:4:case PRP:2:obl:on"


def test_expletives_are_scored_against_the_gold_tree():
    gold, predicted = marked(*PARSED), marked(*PARSED)
    predicted.non_referring = [NonReferring(0, 2, "It", "expletive"), NonReferring(13, 15, "it", "expletive")]
    section = evaluate(gold, predicted)["expletives"]
    assert (list(section), section["it"]["recall"], section["it"]["precision"]) == (["it"], 1, 0.5)


def test_attachment_with_and_without_labels():
    predicted = marked(PARSED[0], "PRP:2:nsubj VBN:0:root IN:2:case PRP:2:obl")
    assert evaluate(marked(*PARSED), predicted)["syntax"] == {
        "words": 4,
        "upos": 1,
        "xpos": 0.75,
        "uas": 0.75,
        "las": 0.5,
        "las_with_subtypes": 0.25,
    }


def test_a_word_that_was_tokenised_differently_is_wrong():
    gold = marked(*PARSED)
    predicted = deepcopy(gold)
    predicted.words[1].end -= 2
    report = evaluate(gold, predicted)
    assert (report["mentions"]["f1"], report["syntax"]["upos"], report["syntax"]["uas"]) == (1, 0.75, 0.25)


def test_singletons_against_a_corpus_without_them_get_a_warning():
    with pytest.warns(AnaphoraWarning, match="score without singletons"):
        evaluate(marked("{1 Ana} and {1 her} cat"), marked("{1 Ana} and {2 {1 her} cat}"))


def test_an_unlabelled_corpus_is_refused():
    with pytest.raises(InputError, match="no coreference labels"):
        evaluate(Document("Ana"), Document("Ana"))


def test_litbanks_types_count_as_the_models_own():
    source = "{1 Ana} left {2 the inn} by {3 coach}"
    gold = labelled(source, "entity_type", ["PER", "FAC", "VEH"])
    predicted = labelled(source, "entity_type", ["person", "place", "person"])
    assert evaluate(gold, predicted)["entity_types"]["accuracy"] == pytest.approx(2 / 3)
