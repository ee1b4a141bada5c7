"""The features of mentions and chains."""

import pytest
from discourse.notation import described, find, texts, written

from anaphora.discourse import describe
from anaphora.document import Chain, Document, Mention


def test_form_number_person_and_role():
    doc = described(
        "[i I/PRP/nsubj>gave ] gave/VBD [a Ana/NNP/iobj>gave ] [k:object [a her/PRP$/nmod:poss>keys ] "
        "keys/NNS/obj>gave ] in/IN/case>box [b:object a/DT/det>box box/NN/obl>gave ]"
    )
    assert [(m.form, m.number, m.person, m.role) for m in doc.mentions] == [
        ("pronoun", "singular", 1, "subject"),
        ("name", "singular", 3, "indirect-object"),
        ("definite", "plural", 3, "object"),
        ("pronoun", "singular", 3, "possessor"),
        ("indefinite", "singular", 3, "oblique"),
    ]


@pytest.mark.parametrize(
    "phrase, gender",
    [
        ("The/DT/det>nurse nurse/NN/nsubj>left", "unknown"),
        ("Mary/NNP/nsubj>left", "unknown"),
        ("King/NNP/nsubj>left", "unknown"),
        ("The/DT/det>King King/NNP/nsubj>left", "masculine"),
        ("Mr./NNP/nmod:desc>Osei Osei/NNP/nsubj>left", "masculine"),
        ("My/PRP$/nmod:poss>sister sister/NN/nsubj>left", "feminine"),
        ("A/DT/det>pilot female/JJ/amod>pilot pilot/NN/nsubj>left", "feminine"),
    ],
)
def test_gender_is_only_what_the_words_say(phrase, gender):
    assert described(f"[a {phrase} ] left/VBD").chains[0].gender == gender


def test_gender_is_shared_along_the_chain():
    doc = described("[a The/DT/det>nurse nurse/NN/nsubj>hurt ] hurt/VBD [a himself/PRP/obj>hurt ]")
    assert [mention.gender for mention in doc.mentions] == ["masculine", "masculine"]


def test_singular_they_leaves_the_entity_singular():
    doc = described(
        "[a Ash/NNP/nsubj>nonbinary ] is/VBZ/cop>nonbinary nonbinary/JJ", "[a They/PRP/nsubj>cook ] cook/VBP"
    )
    assert (doc.chains[0].number, doc.chains[0].gender) == ("singular", "nonbinary")
    assert find(doc, "They").number == "plural"


def test_a_coordination_is_plural_and_has_no_gender():
    doc = described("[g Mom/NN/nsubj>left and/CC/cc>Ben Ben/NNP/conj>Mom ] left/VBD")
    assert (doc.chains[0].number, doc.chains[0].gender) == ("plural", "unknown")


def test_names_dates_and_speakers_are_unused_and_the_rest_is_brand_new():
    doc = written(
        "[i I/PRP/nsubj>took ] took/VBD [u:object an/DT/det>Uber Uber/NNP/obj>took ] to/IN/case>Chicago "
        "[c:place Chicago/NNP/obl>took ] in/IN/case>2031 [y:time 2031/CD/obl>took ]",
        "[d The/DT/det>driver driver/NN/nsubj>helped ] helped/VBD [i me/PRP/obj>helped ]",
    )
    find(doc, "The driver").status, find(doc, "The driver").anchor = "inferable", 1
    describe(doc)
    assert [m.status for m in doc.mentions] == ["unused", "brand-new", "unused", "unused", "inferable", "old"]
    assert find(doc, "The driver").anchor == 1


def test_aliases_are_the_distinct_names_and_salience_follows_prominence():
    doc = described(
        "[a Ines/NNP/nsubj>came Varga/NNP/flat>Ines ] came/VBD",
        "[a Varga/NNP/nsubj>sat ] sat/VBD",
        "[a Varga/NNP/nsubj>ate ] ate/VBD [s:object soup/NN/obj>ate ]",
    )
    ines, soup = doc.chains
    assert (ines.name, ines.aliases, soup.aliases) == ("Ines Varga", ["Ines Varga", "Varga"], [])
    assert 0 < soup.salience < 0.5 < ines.salience < 1


def test_english_mentions_need_no_words():
    text = "Mrs. Osei said she came."
    doc = Document(
        text, chains=[Chain(0, [Mention(0, 9, "Mrs. Osei"), Mention(15, 18, "she")])], scheme="default"
    )
    describe(doc)
    assert [(m.form, m.gender, m.role) for m in doc.mentions] == [
        ("name", "feminine", None),
        ("pronoun", "feminine", None),
    ]


def test_another_language_gets_no_english_rules():
    doc = written("[a Kari/NNP/nsubj>lege ] er/VBZ/cop>lege [a lege/NN ]", "[b I/NN ]")
    doc.words[0].feats = "Gender=Fem|Number=Sing"
    describe(doc, english=False)
    assert texts(doc) == [["Kari"], ["I"]]
    kari = doc.chains[0]
    assert kari.descriptions == ["lege"]
    assert (kari.name, kari.number, kari.gender, kari.mentions[0].status) == (
        "Kari",
        "singular",
        "unknown",
        "unused",
    )
    assert find(doc, "I").person == 3


def test_an_empty_document():
    doc = Document("", scheme="default")
    describe(doc)
    assert (doc.chains, doc.non_referring) == ([], [])


def test_an_unresolved_pronoun_is_old_and_a_cataphor_is_not():
    assert described("[a She/PRP/nsubj>left ] left/VBD").mentions[0].status == "old"
    doc = described("[a She/PRP/nsubj>left ] left/VBD", "[a Ana/NNP/nsubj>ran ] ran/VBD")
    assert doc.mentions[0].status == "brand-new"


def test_a_brand_that_someone_owns_is_no_name():
    doc = described("Call/VB [u:object my/PRP$/nmod:poss>Uber Uber/NNP/obj>Call ]")
    assert (doc.mentions[0].form, doc.mentions[0].status) == ("definite", "brand-new")


@pytest.mark.parametrize(
    "phrase, status",
    [
        ("the/DT/det>cake cake/NN/obj>Order", "unused"),
        ("a/DT/det>cake cake/NN/obj>Order", "brand-new"),
        ("the/DT/det>cake cake/NN/obj>Order I/PRP/nsubj>baked baked/VBD/acl:relcl>cake", "brand-new"),
    ],
)
def test_a_plain_definite_is_taken_as_known(phrase, status):
    assert described(f"Order/VB [c:substance {phrase} ]").mentions[0].status == status
