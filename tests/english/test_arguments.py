"""Lemmas, and the walk from a verb to its arguments."""

import subprocess
import sys

import pytest
from discourse.notation import described

from anaphora.document import Word
from anaphora.english import Tree, arguments, lemma, verb_lemma


@pytest.mark.parametrize(
    "text, upos, xpos, expected",
    [
        ("Saw", "VERB", "VBD", "see"),
        ("saw", "NOUN", "NN", "saw"),
        ("found", "VERB", "VBD", "find"),
        ("found", "VERB", "VB", "found"),
        ("are", "VERB", "VBP", "be"),
        ("lives", "NOUN", "NNS", "life"),
        ("lives", "VERB", "VBZ", "live"),
        ("thinking", "VERB", "VBG", "think"),
        ("happier", "ADJ", "JJR", "happy"),
        ("could", "AUX", "MD", "could"),
        ("wo", "AUX", "MD", "will"),
        ("bludgers", "NOUN", "NNS", "bludger"),
        ("Wells", "PROPN", "NNP", "Wells"),
        ("Ran", None, None, "ran"),
    ],
)
def test_lemma(text, upos, xpos, expected):
    assert lemma(Word(0, len(text), text, upos, xpos)) == expected


def test_a_corpus_keeps_its_own_lemma():
    assert lemma(Word(0, 6, "people", "NOUN", "NNS", lemma="person")) == "person"


def test_a_lemma_does_not_load_spacy():
    code = (
        "import sys; from anaphora.english import lemma; from anaphora.document import Word;"
        "print(lemma(Word(0, 3, 'ran', 'VERB', 'VBD')), 'spacy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["run", "False"]


@pytest.mark.parametrize(
    "sentence, verb, expected",
    [
        (
            "Ana/NNP/nsubj>gave gave/VBD up/RP/compound:prt>gave tea/NN/obj>gave "
            "in/IN/case>May May/NNP/obl>gave",
            "gave",
            "give up: subject Ana, object tea, oblique in May",
        ),
        (
            "Ana/NNP/nsubj:pass>hired was/VBD/aux:pass>hired hired/VBN and/CC/cc>paid paid/VBN/conj>hired "
            "by/IN/case>Acme Acme/NNP/obl:agent>paid",
            "paid",
            "pay: object Ana, subject Acme",
        ),
        (
            "Ana/NNP/nsubj>sang and/CC/cc>Ben Ben/NNP/conj>Ana sang/VBD",
            "sang",
            "sing: subject Ana, subject Ben",
        ),
        ("No/UH/ccomp>said ”/P/punct>No said/VBD Ana/NNP/obj>said", "said", "say: subject Ana"),
        (
            "books/NNS that/WDT/obj>wrote Ana/NNP/nsubj>wrote wrote/VBD/acl:relcl>books",
            "wrote",
            "write: subject Ana, object books",
        ),
        (
            "towns/NNS founded/VBN/acl>towns by/IN/case>monks monks/NNS/obl:agent>founded",
            "founded",
            "found: object towns, subject monks",
        ),
    ],
)
def test_arguments(sentence, verb, expected):
    tree = Tree(described(sentence))
    word = [word.text for word in tree.words].index(verb)
    found = [(a.role, a.preposition, tree.words[a.word].text) for a in arguments(tree, word)]
    assert f"{verb_lemma(tree, word)}: " + ", ".join(" ".join(filter(None, a)) for a in found) == expected
