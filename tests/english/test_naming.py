import pytest
from discourse.notation import described

from anaphora.document import Chain, Document, Mention
from anaphora.english import best_name, parse_name
from anaphora.english._naming import best_mention, name_chains
from anaphora.text import segment


def name_of(*texts):
    doc = Document(" | ".join(texts), chains=[Chain(0, [])])
    start = 0
    for text in texts:
        doc.chains[0].mentions.append(Mention(start, start + len(text), text))
        start += len(text) + 3
    name_chains(doc)
    assert best_mention(doc, doc.chains[0]) in doc.chains[0].mentions
    return doc.chains[0].name


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["she", "a pilot", "Oru", "Tavi Oru"], "Tavi Oru"),
        (["it", "a red kite", "the kite"], "a red kite"),
        (["his", "he"], "he"),
        (["Oru’s", "her"], "Oru"),
        (["the bakers'", "they"], "the bakers"),
        (["Tavi Oru, who flew the plane", "she"], "Tavi Oru"),
        (["Ana, Ben and Tavi", "they"], "Ana, Ben and Tavi"),
        (["HSB", "HSB", "the Harbour Safety Board"], "the Harbour Safety Board"),
        (["TAVI ORU", "Tavi\nOru"], "Tavi Oru"),
    ],
)
def test_the_most_informative_mention_names_the_chain(texts, expected):
    assert name_of(*texts) == expected


def test_a_stray_mention_does_not_rename_a_long_chain():
    assert name_of("Lord Ezra Quill Vane", *["Tavi"] * 9, "Tavi Oru") == "Tavi Oru"
    assert name_of("Ezra Oru", *["Oru"] * 80, "Tavi Oru", "Tavi Oru") == "Tavi Oru"


def test_tags_tell_a_name_from_a_capital_and_find_one_in_lower_case():
    doc = Document.from_words([["Pilots", "met", "tavi"]])
    mentions = [doc.mention_of_words(0, 1), doc.mention_of_words(2, 3)]
    for mention, tag in zip(mentions, ("NOUN", "PROPN"), strict=True):
        mention.head = mention.first_word
        doc.words[mention.head].upos = tag
    assert best_mention(doc, Chain(0, mentions)).text == "tavi"


@pytest.mark.parametrize("words", ["Poor Lucy", "my dear Lucy", "Oh , dearest Lucy", "O Lucy"])
def test_an_endearment_is_no_part_of_a_name(words):
    assert parse_name(words.split()) == parse_name(["Lucy"])


def test_a_person_is_named_without_endearment_or_article():
    doc = described(
        "[a Poor/NNP/amod>Lucy Lucy/NNP/nsubj>met ] met/VBD "
        "[b a/DT/det>Oke Mr./NNP/nmod:desc>Oke Oke/NNP/obj>met ]",
        "[c Little/NNP/amod>Nell Nell/NNP/nsubj>joined ] joined/VBD "
        "[d:organization Poor/NNP/amod>Clares Clares/NNP/obj>joined ]",
        "[a LUCY/NNP/nsubj>left ] left/VBD",
    )
    assert [chain.name for chain in doc.chains] == ["Lucy", "Mr. Oke", "Little Nell", "Poor Clares"]
    assert doc.chains[0].aliases == ["Lucy"]


def test_a_name_is_read_without_its_markup():
    doc = segment("We met Ana **de Souza** there.")
    doc.chains = [Chain(0, [doc.mention_of_words(2, 5)])]
    assert best_name(doc, doc.chains[0]) == "Ana de Souza"
