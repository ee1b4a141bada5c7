"""The options of `rewrite`, and its result."""

import copy
import json

import pytest
from hypothesis import given, strategies as st
from marked_text import marked

from anaphora import Chain, Document, InputError, rewrite
from anaphora.document import NonReferring
from anaphora.english._naming import name_chains

STORY = "{1 Marta Voll} sold {1 her} bicycle. {1 She}'s sad, and {1 her} son is too."


def test_threshold_leaves_doubtful_pronouns():
    doc = marked("{1 Marta} sold {1@0.95 her} bicycle. {2 Ben} lost {2@0.2 his}.")
    assert rewrite(doc).text == "Marta sold Marta's bicycle. Ben lost his."
    assert rewrite(doc, threshold=0).text == "Marta sold Marta's bicycle. Ben lost Ben's."
    assert rewrite(doc, threshold=1).text == doc.text


def test_unnamed_only_names_an_entity_once_a_sentence():
    text = rewrite(marked(STORY), unnamed_only=True).text
    assert text == "Marta Voll sold her bicycle. Marta Voll is sad, and her son is too."


def test_annotate_keeps_the_pronouns():
    text = rewrite(marked(STORY), annotate=True).text
    assert text == (
        "Marta Voll sold her [Marta Voll] bicycle. She's [Marta Voll] sad, and her [Marta Voll] son is too."
    )


def test_nominals():
    doc = marked(
        "{1 Kestrow Freight Group} ({1 KFG}), {1 a haulier}, grew. {1 The firm} is {1 a giant}. "
        "{1 KFG}'s rival is {2 Imrie Voll}, and {2 Voll} says so."
    )
    assert rewrite(doc).text == doc.text
    assert rewrite(doc, nominals=True).text == (
        "Kestrow Freight Group (KFG), a haulier, grew. Kestrow Freight Group is a giant. "
        "Kestrow Freight Group's rival is Imrie Voll, and Imrie Voll says so."
    )


def test_a_description_is_not_replaced_by_another():
    doc = marked("We bought {1 an old piano}. {1 The instrument} is flat.")
    assert rewrite(doc, nominals=True).text == doc.text


def test_speakers():
    doc = marked(
        "{1 Tamsel}: {1 I}'m done and {1 I} have hurt {1 myself}. Do {2 you} like {1 my} fix?\n"
        "{2 Ravik}: Thank {1 you}. {1 You} were quick, {1 you} know."
    )
    doc.chains[0].gender = "feminine"
    assert rewrite(doc).text == doc.text
    assert rewrite(doc, speakers=True).text == (
        "Tamsel: Tamsel is done and Tamsel has hurt herself. Does Ravik like Tamsel's fix?\n"
        "Ravik: Thank you. Tamsel was quick, you know."
    )


def test_a_speaker_with_no_mention_is_still_named():
    doc = Document.from_words([["I", "agree", "."]], speakers=["Ana"])
    doc.chains = [Chain(0, [doc.mention_of_words(0, 1)])]
    assert rewrite(doc, speakers=True).text == "Ana agrees ."


def test_my_is_not_carried_into_another_speakers_turn():
    doc = marked("{1 Ana}: {2 {1 My} boat} leaks, so {2 it} stays.\nBen: Sell {2 it}.\nAna: No.")
    assert rewrite(doc).text == "Ana: My boat leaks, so my boat stays.\nBen: Sell Ana's boat.\nAna: No."


@pytest.mark.parametrize("names", [{1: "Dr. V"}, {"Marta Voll": "Dr. V"}, lambda chain: "Dr. V"])
def test_the_users_own_name(names):
    text = rewrite(marked(STORY), names=names).text
    assert text == "Marta Voll sold Dr. V's bicycle. Dr. V is sad, and Dr. V's son is too."


def test_a_chain_with_no_name_can_be_given_one():
    doc = marked("{1 She} untied {1 her} boots.")
    assert rewrite(doc, names={1: "the guide"}).text == "The guide untied the guide's boots."
    assert rewrite(doc, names=lambda chain: None).text == doc.text
    doc.chains[0].name = "Ysolde"
    assert rewrite(doc).text == "Ysolde untied Ysolde's boots."


def test_split_antecedents_are_listed():
    doc = marked("{1 Ana} met {2 the pilot}. {3 They} are in {3 their} car.")
    doc.chains[2].members = [1, 2]
    result = rewrite(doc)
    assert result.text == "Ana met the pilot. Ana and the pilot are in Ana and the pilot's car."
    assert result.edits[0].name_spans == ((0, 3), (8, 17))


def test_an_expletive_stays_even_if_a_chain_holds_it():
    doc = marked("{1 The parcel} came. {1 It} rained.")
    doc.non_referring.append(NonReferring(17, 19, "It", "expletive"))
    assert rewrite(doc).text == doc.text


def test_edits_map_offsets_both_ways():
    doc = marked(STORY)
    result = rewrite(doc)
    assert [(edit.old, edit.new, edit.kind) for edit in result.edits[:3]] == [
        ("her", "Marta Voll's", "pronoun"),
        ("She", "Marta Voll", "pronoun"),
        ("'s", " is", "grammar"),
    ]
    for word in ("sold", "bicycle", "sad", "too."):
        old, new = doc.text.index(word), result.text.index(word)
        assert (result.to_rewritten(old), result.to_original(new)) == (new, old)
        assert result.span_to_original(new, new + len(word)) == (old, old + len(word))
    assert result.span_to_original(17, 20) == (16, 19)
    assert result.span_to_rewritten(16, 19) == (16, 28)
    assert result.to_original(len(result.text)) == len(doc.text)
    assert json.loads(json.dumps(result.to_dict()))["edits"][0]["new_end"] == 28
    with pytest.raises(InputError, match="not within the text"):
        result.to_original(-1)


def test_the_document_is_not_changed():
    doc = marked(STORY)
    before = copy.deepcopy(doc)
    rewrite(doc, nominals=True)
    assert doc == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 90}, "from 0 to 1"),
        ({"threshold": float("nan")}, "from 0 to 1"),
        ({"names": "Marta"}, "mapping or a function"),
        ({"names": {1: ""}}, "must be some text"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        rewrite(marked(STORY), **options)


def test_a_string_is_refused_with_advice():
    with pytest.raises(InputError, match=r"anaphora\.resolve"):
        rewrite("Marta sold her bicycle.")


WORDS = "Ana The a cats her they They it I you myself 's 're are and , ( ) \" ` - of all both own who run . ?"


@st.composite
def scrambled(draw):
    """Any words, with any chains and any syntax."""
    words = draw(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=14))
    doc = Document.from_words([words])
    if draw(st.booleans()):
        for word in doc.words:
            word.head = draw(st.integers(-1, len(words) - 1))
            word.deprel = draw(st.sampled_from(["nsubj", "conj", "appos", "acl", "aux", "obj", "det"]))
            word.upos, word.xpos = draw(st.sampled_from([("NOUN", "NNS"), ("PROPN", "NNP"), ("VERB", "VBP")]))
    doc.chains = [Chain(number, []) for number in range(3)]
    for first in range(len(words)):
        for width in draw(st.sets(st.sampled_from([1, 2, 4, 7]), max_size=2)):
            if first + width <= len(words):
                draw(st.sampled_from(doc.chains)).mentions.append(doc.mention_of_words(first, first + width))
    doc.chains[2].members = draw(st.sampled_from([[], [0, 1], [2, 9]]))
    name_chains(doc)
    return doc


@given(scrambled(), st.booleans(), st.booleans())
def test_only_the_edits_change_the_text(doc, everything, annotate):
    result = rewrite(doc, nominals=everything, speakers=everything, annotate=annotate)
    restored = result.text
    for edit in reversed(result.edits):
        assert doc.text[edit.start : edit.end] == edit.old
        assert result.text[edit.new_start : edit.new_end] == edit.new
        assert result.span_to_original(edit.new_start, edit.new_end) == (edit.start, edit.end)
        restored = restored[: edit.new_start] + edit.old + restored[edit.new_end :]
    assert restored == doc.text


def test_a_sure_link_to_a_doubtful_pronoun_is_doubtful():
    doc = marked("{1 Ana} met {2 Bea}. {1@0.4 She} took {1@0.99 her} hat. {1@0.4 Ana} lost {1@0.99 her} way.")
    assert rewrite(doc).text == "Ana met Bea. She took her hat. Ana lost Ana's way."


def test_a_pronoun_takes_its_own_antecedent_where_the_name_is_in_doubt():
    source = "{1 Ana} came. {1@%s The pilot} took {1@0.99 her} hat."
    assert rewrite(marked(source % 0.9)).text.endswith("took Ana's hat.")
    assert rewrite(marked(source % 0.4)).text.endswith("took the pilot's hat.")


def test_they_does_not_become_a_person_who_is_he():
    assert rewrite(marked("{1 Ben} said {1 he} liked what {1 they} found.")).text.endswith("they found.")


def test_a_well_known_person_goes_by_the_usual_name():
    for uses, name in ((2, "Ana Oke"), (60, "Ana")):
        doc = marked("{1 Ana Oke} came. " * 2 + "{1 Ana} sat. " * uses + "{1 She} left.")
        assert rewrite(doc).text.endswith(f"sat. {name} left.")


@pytest.mark.parametrize(
    ("naming", "names"),
    [("full", ["Ana Oke", "Ana Oke"]), ("once", ["Ana Oke", "Oke"]), ("short", ["Oke", "Oke"])],
)
def test_naming(naming, names):
    doc = marked("When {1 she} woke, {1 Ana Oke} ran. {1 Oke} sat. {1 She} left.")
    assert [edit.new for edit in rewrite(doc, naming=naming).edits] == names


def test_a_short_name_that_two_people_have_is_not_used():
    doc = marked("{1 Ana Oke} met {2 Ben Oke}. {1 Oke} sat. {1 She} left.")
    assert rewrite(doc, naming="short").text.endswith("Ana Oke left.")


def test_we_can_be_named():
    doc = marked('{1 We} keep {1 our} logs. A user wrote, "{2 We} agree."')
    assert rewrite(doc, we="Tarnix").text == 'Tarnix keeps Tarnix\'s logs. A user wrote, "We agree."'


def test_quotations_can_be_left():
    doc = marked('{1 Ana} left. "{1 She} is ill," Ben told {1 her} aunt.')
    assert rewrite(doc, quotations=False).text == 'Ana left. "She is ill," Ben told Ana\'s aunt.'


def test_the_confidence_in_the_name_overrules_the_links():
    doc = marked("{1 Ana} sat. {1@0.95 She} read. {1@0.7 She} left.")
    _, first, second = doc.chains[0].mentions
    first.name_confidence, second.name_confidence = 0.4, 0.8
    assert rewrite(doc).text == "Ana sat. She read. Ana left."


def test_a_name_from_the_cast_wins():
    doc = marked("{1 Dr. Ana Oke} sat. {1 She} read.")
    doc.chains[0].name, doc.chains[0].attributes["name"] = "Ana", "given"
    assert rewrite(doc).text.endswith("Ana read.")


def test_it_is_doubted_far_from_its_name():
    near, far = (marked("{1 The lamp} fell. " + "Ana sat. " * gap + "{1@0.8 It} broke.") for gap in (0, 2))
    assert (len(rewrite(near).edits), len(rewrite(far).edits)) == (1, 0)
