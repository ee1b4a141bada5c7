"""The discourse model on raw text, with the shipped model."""

import pytest

import anaphora

TARN = (
    "The University of Tarn at Millbrook is a fine place to study marine biology. UTM has many researchers "
    "in the field, among them Ines Varga and Omar Diallo. The school lies in central Millbrook, and it will "
    "open a new library in 2031."
)


def by_first_mention(doc):
    return {chain.mentions[0].text: chain for chain in doc.chains}


def test_the_tarn_passage(resolver):
    doc = resolver(TARN)
    chains = [[mention.text for mention in chain.mentions] for chain in doc.chains]
    assert ["The University of Tarn at Millbrook", "UTM", "The school", "it"] in chains
    assert ["marine biology", "the field"] in chains
    assert all([text] in chains for text in ("Ines Varga", "Omar Diallo", "a new library"))
    university = doc.chains[0]
    assert university.descriptions == ["a fine place to study marine biology"]
    assert (university.entity_type, university.aliases[-1]) == ("organization", "UTM")
    assert not any(mention.text.startswith("a fine place") for mention in doc.mentions)


def test_descriptions_attach_to_the_name(resolver):
    (ines,) = resolver("Ines Varga, a chemist, is the dean.").chains
    assert (ines.name, ines.descriptions, ines.gender) == ("Ines Varga", ["a chemist", "the dean"], "unknown")
    tom = by_first_mention(resolver("Ben phoned his brother, Tom."))["Tom"]
    assert (tom.descriptions, tom.gender) == (["his brother"], "masculine")


def test_the_four_statuses(resolver):
    doc = resolver("I took an Uber to Chicago. The driver was late, but she apologised.")
    chains = by_first_mention(doc)
    statuses = {mention.text: mention.status for mention in doc.mentions}
    wanted = {"an Uber": "brand-new", "Chicago": "unused", "The driver": "inferable", "she": "old"}
    assert wanted.items() <= statuses.items()
    assert chains["The driver"].mentions[0].anchor == chains["an Uber"].id
    assert 'inferred from "an Uber"' in str(anaphora.explain(doc, chains["The driver"].mentions[0]))


def test_split_antecedents(resolver):
    doc = resolver("Ana met Ben. They went to a café.")
    assert [doc.chains[member].name for member in by_first_mention(doc)["They"].members] == ["Ana", "Ben"]


def test_what_does_not_refer(resolver):
    doc = resolver("It is hard to find a plumber. You never know what you will get.")
    listed = [(phrase.text, phrase.reason) for phrase in doc.non_referring]
    assert listed == [("It", "expletive"), ("You", "generic"), ("you", "generic")]
    assert not any(mention.form == "pronoun" for mention in doc.mentions)


@pytest.mark.parametrize(
    ("text", "phrase", "statuses"),
    [
        ("I went to a wedding on Saturday. The bride was late.", "The bride", {"inferable"}),
        ("Have you seen the Rothko exhibition?", "the Rothko exhibition", {"unused", "inferable"}),
    ],
)
def test_a_definite_first_mention_is_not_brand_new(resolver, text, phrase, statuses):
    assert {mention.text: mention.status for mention in resolver(text).mentions}[phrase] in statuses
