"""Small resolved documents and a small base."""

import re

import pytest

from anaphora.document import Chain, Document, Mention
from anaphora.english._naming import name_chains
from anaphora.linking import Entity, SQLiteBase, build_base

ENTITIES = [
    Entity("u1", "University of Tarn at Millbrook", type="university", url="https://example.org/utm"),
    Entity("p1", "Ines Varga", type="PERSON", description="marine biologist"),
    Entity("o1", "Nordvik Labs", type="company"),
    Entity("c1", "marine biology"),
    Entity("c2", "school"),
    Entity("Q90", "Paris", type="place", description="capital of France", popularity=300),
    Entity("Q830149", "Paris", type="place", description="town in Texas", popularity=40),
    Entity("Q167646", "Paris", type="person", description="prince of Troy", popularity=60),
    Entity("Q308", "Mercury (planet)", description="closest planet to the Sun in orbit", popularity=200),
    Entity("Q52162", "Mercury", description="space program that flew astronauts in rockets", popularity=200),
    Entity("Q9640", "Lyndon B. Johnson", ("Johnson",), "person", "president from Texas", popularity=150),
    Entity("Q6279", "Joseph R. Biden", type="person", popularity=150),
    Entity("Q7817", "World Health Organization", type="ORG", description="agency for vaccines and disease"),
    Entity("Q1754", "São Paulo", type="city"),
]


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    path = tmp_path_factory.mktemp("base") / "base.sqlite"
    build_base(ENTITIES, path)
    with SQLiteBase(path) as opened:
        yield opened


@pytest.fixture(scope="session")
def resolved():
    """Makes a document of a text in which `[Ana|person 1]` is a mention of the chain `person 1`."""

    def make(marked, id=None):
        doc, chains = Document("", id), {}
        for plain, text, label in re.findall(r"([^[]*)(?:\[([^|]*)\|([^]]*)\])?", marked):
            doc.text += plain + text
            if text:
                chain = chains.setdefault(label, Chain(len(chains), [], entity_type=label.split()[0]))
                chain.mentions.append(Mention(len(doc.text) - len(text), len(doc.text), text))
        doc.chains = list(chains.values())
        name_chains(doc)
        return doc

    return make
