"""What a text says is one."""

import pytest

from anaphora.text import definitions, segment


def found(doc):
    return [
        (doc.mention_of_words(*term).text, doc.mention_of_words(*phrase).text, kind)
        for term, phrase, kind in definitions(doc)
    ]


@pytest.mark.parametrize(
    ("text", "term", "phrase", "kind"),
    [
        ("Many have chronic kidney disease (CKD).", "CKD", "chronic kidney disease", "acronym"),
        ("Many have CKD (chronic kidney disease).", "CKD", "chronic kidney disease", "acronym"),
        ("Ask the Office of Tidal Works (OTW; 1931).", "OTW", "the Office of Tidal Works", "acronym"),
        ("We grew stem cells (SCs).", "SCs", "stem cells", "acronym"),
        ('It is let by Odalys Brennick ("Landlord").', "Landlord", "Odalys Brennick", "term"),
        ("Tovik, Inc., a firm of Leeds (the “Seller”), sells.", "Seller", "Tovik, Inc.", "term"),
        (
            'This Sale and Lease Agreement (the "Agreement") binds.',
            "Agreement",
            "This Sale and Lease Agreement",
            "term",
        ),
        ('It runs from May 3, 2031 (the "Start Date").', "Start Date", "May 3, 2031", "term"),
        ("Tovik Ltd, hereinafter referred to as the Seller, sells.", "Seller", "Tovik Ltd", "term"),
        ('Tovik (UK) Ltd, a firm ("Seller"), sells.', "Seller", "Tovik (UK) Ltd", "term"),
        ('Ada sells a boat to Eve Lind ("Buyer").', "Buyer", "Eve Lind", "term"),
        ("Tovik Ltd (hereinafter the Seller) sells.", "Seller", "Tovik Ltd", "term"),
        ('She left Tarnby, also known as the "Granite City".', "Granite City", "Tarnby", "alias"),
        ("Ida Marrow, alias Mrs. Finch, ran the shop.", "Mrs. Finch", "Ida Marrow", "alias"),
        ("Tovik Ltd d/b/a Kettle World sells them.", "Kettle World", "Tovik Ltd", "alias"),
        ("Everyone called her Poppy.", "Poppy", "her", "alias"),
        ("“Territory” means the north of Spain.", "Territory", "the north of Spain", "meaning"),
    ],
)
def test_definitions(text, term, phrase, kind):
    assert found(segment(text)) == [(term, phrase, kind)]


@pytest.mark.parametrize(
    "text",
    [
        "She flew to Boston (USA) and to the coast (see below).",
        'Call print("Hello") twice.',
        'Ana Oke and Ben Roe (collectively, the "Sellers") agree.',
        'It covers the sale of all goods in Leeds (the "Business").',
        "She called her Aunt May.",
        "Everyone called her Ana's shadow.",
        "It is a type alias for a list.",
    ],
)
def test_what_defines_nothing(text):
    assert found(segment(text)) == []


def test_a_new_name_needs_a_subject_and_must_be_a_fact(resolver):
    assert found(resolver("Hesper Lunn married and became Mrs. Crake.")) == [
        ("Mrs. Crake", "Hesper Lunn", "alias")
    ]
    assert found(resolver("Hesper Lunn never became Mrs. Crake.")) == []
    assert found(resolver("Hesper Lunn became Mrs. Crake's maid.")) == []
