"""The shipped multilingual model, on raw text with no language given."""

import warnings

import pytest

import anaphora
from anaphora import AnaphoraWarning
from anaphora.text import from_messages

GERMAN = "Anna Roth verkaufte ihr Fahrrad. Sie fuhr nie damit."


@pytest.fixture(scope="module")
def model():
    return anaphora.load("multilingual", threads=1)


def groups(doc):
    return [[mention.text for mention in chain.mentions] for chain in doc.chains if len(chain.mentions) > 1]


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        (GERMAN, ["Anna Roth", "ihr", "Sie"]),
        ("Claire a appelé Paul. Il n'a pas répondu.", ["Paul", "Il"]),
        ("Paul a acheté une voiture. Nous l'avons vue hier.", ["une voiture", "l'"]),
        ("Marta vendió su bicicleta ayer por la tarde.", ["Marta", "su"]),
        ("Ольга продала велосипед. Она была рада.", ["Ольга", "Она"]),
        ("李明买了一本书。他很高兴。", ["李明", "他"]),
        ("田中さんは本を買った。彼女はとても喜んだ。", ["田中さん", "彼女"]),
        ("민지는 책을 샀다. 그녀는 기뻤다.", ["민지", "그녀"]),
        ("Ani menjual sepedanya.", ["Ani", "nya"]),
    ],
)
def test_a_pronoun_finds_its_antecedent_without_a_warning(model, text, chain):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        doc = model(text)
    assert chain in groups(doc)
    assert doc.language == "und"


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        ("Der Schrank steht neben der Lampe. Sie ist kaputt.", ["der Lampe", "Sie"]),
        ("Der Schrank steht neben der Lampe. Er ist kaputt.", ["Der Schrank", "Er"]),
        ("Compré un libro y una revista, pero la perdí.", ["una revista", "la"]),
        ("Compré un libro y una revista, pero lo perdí.", ["un libro", "lo"]),
    ],
)
def test_a_pronoun_follows_grammatical_gender(model, text, chain):
    assert groups(model(text)) == [chain]


@pytest.mark.parametrize(
    ("text", "description"),
    [
        ("Anna Roth ist eine Ärztin. Sie wohnt in Bonn.", "eine Ärztin"),
        ("Claire Morel, la directrice, a démissionné. Elle part lundi.", "la directrice"),
    ],
)
def test_a_description_is_no_mention_under_default(model, text, description):
    doc = model(text)
    assert description not in [mention.text for mention in doc.mentions]
    assert doc.chains[0].descriptions == [description]
    assert len(doc.chains[0].mentions) == 2


def test_the_head_is_the_noun_and_not_the_adjective_after_it(model):
    doc = model("Le gouvernement français a retiré hier son projet.")
    assert doc.words[doc.mentions[0].head].text == "gouvernement"


def test_rewriting_annotates_and_says_so(model):
    doc = model(GERMAN)
    with pytest.warns(AnaphoraWarning, match="added in brackets"):
        text = anaphora.rewrite(doc).text
    assert text == "Anna Roth verkaufte ihr [Anna Roth] Fahrrad. Sie [Anna Roth] fuhr nie damit."
    assert anaphora.rewrite(doc, annotate=True, unnamed_only=True, names={"Anna Roth": "A. R."}).text == (
        "Anna Roth verkaufte ihr Fahrrad. Sie [A. R.] fuhr nie damit."
    )


def test_a_note_follows_the_whole_written_word(model):
    assert anaphora.rewrite(model("민지는 책을 샀다. 그녀는 기뻤다."), annotate=True).text.endswith(
        "그녀는 [민지] 기뻤다."
    )


def test_a_passage_names_who_was_named_before_it(model):
    with pytest.warns(AnaphoraWarning, match="added in brackets"):
        _, second = anaphora.chunk(model(GERMAN), boundaries=[GERMAN.index("Sie")])
    assert second.text == "Sie [Anna Roth] fuhr nie damit."
    assert (second.entities[0].name, second.entities[0].proper) == ("Anna Roth", True)


def test_english_in_a_mixed_collection_is_rewritten_as_english(model):
    english, german = model.pipe(["Marta lost her bicycle.", GERMAN])
    assert (english.language, german.language) == (None, "und")
    assert anaphora.rewrite(english).text == "Marta lost Marta's bicycle."


def test_a_cast_and_a_correction_hold(model):
    text = "Anna traf Berta. Sie lachte."
    cast = [{"name": "Anna Roth", "aliases": ["Anna"]}, {"name": "Berta Lind"}]
    for name, span in (("Anna Roth", [0, 4]), ("Berta Lind", [10, 15])):
        doc = model(text, cast=cast, corrections={"same": [[span, [17, 20]]]})
        assert doc.chain_of(doc.mentions[-1]).name == name


def test_messages_without_spaces_get_words(model):
    turns = [("user", "李明是谁？"), ("user", "他住在哪里？")]
    assert ["李明", "他"] in groups(model(from_messages(turns)))
    talk = model.conversation()
    for turn in turns:
        talk.add(*turn)
    assert ["李明", "他"] in groups(talk.document())
    assert talk.standalone().text == "他 [李明]住在哪里？"
