"""What rewriting makes of tags and trees, wrong ones included."""

import pytest
from marked_text import marked

from anaphora import rewrite

EXAMPLES = {
    "her as indirect object": (
        "{1 Marta} asked. I gave {1 her} flowers",
        "NNP:2:nsubj VBD:0:root .:2:punct PRP:5:nsubj VBD:0:root PRP:5:iobj NNS:5:obj",
        "Marta asked. I gave Marta flowers",
    ),
    "her mistagged before a full stop": (
        "{1 Marta} asked. I told {1 her}.",
        "NNP:2:nsubj VBD:0:root .:2:punct PRP:5:nsubj VBD:0:root PRP$:5:nmod:poss .:5:punct",
        "Marta asked. I told Marta.",
    ),
    "perfect": (
        "{1 Ana} rang. {1 She}'s moved",
        "NNP:2:nsubj VBD:0:root .:2:punct PRP:6:nsubj VBZ:6:aux VBN:0:root",
        "Ana rang. Ana has moved",
    ),
    "passive": (
        "{1 Ana} rang. {1 She}'s moved",
        "NNP:2:nsubj VBD:0:root .:2:punct PRP:6:nsubj:pass VBZ:6:aux:pass VBN:0:root",
        "Ana rang. Ana is moved",
    ),
    "coordinated verbs with objects": (
        "{1 Ilo} says {1 they} teach maths and study law",
        "NNP:2:nsubj VBZ:0:root PRP:4:nsubj VBP:2:ccomp NN:4:obj CC:7:cc VBP:4:conj NN:7:obj",
        "Ilo says Ilo teaches maths and studies law",
    ),
    "a conjunct with its own subject": (
        "{1 Ilo} says {1 they} teach and we learn",
        "NNP:2:nsubj VBZ:0:root PRP:4:nsubj VBP:2:ccomp CC:7:cc PRP:7:nsubj VBP:4:conj",
        "Ilo says Ilo teaches and we learn",
    ),
    "a name taken for a plural noun": (
        "{1 Tavius} slept and missed {1 his} ferry",
        "NNS:2:nsubj VBD:0:root CC:4:cc VBD:2:conj PRP$:6:nmod:poss NN:4:obj",
        "Tavius slept and missed Tavius's ferry",
    ),
    "particular apples": (
        "Ana bought {1 apples} and ate {1 them}",
        "NNP:2:nsubj VBD:0:root NNS:2:obj CC:5:cc VBD:2:conj PRP:5:obj",
        "Ana bought apples and ate the apples",
    ),
    "apples as a kind": (
        "Ana likes {1 apples} and grows {1 them}",
        "NNP:2:nsubj VBZ:0:root NNS:2:obj CC:5:cc VBZ:2:conj PRP:5:obj",
        "Ana likes apples and grows apples",
    ),
    "a relative clause with no marker": (
        "{1 The boat Ana built} sank. Raise {1 it}",
        "DT:2:det NN:5:nsubj NNP:4:nsubj VBD:2:acl:relcl VBD:0:root .:5:punct VB:0:root PRP:7:obj",
        "The boat Ana built sank. Raise the boat",
    ),
    "a name in apposition": (
        "{1 My brother Tom} says {1 he} won",
        "PRP$:2:nmod:poss NN:4:nsubj NNP:2:appos VBZ:0:root PRP:6:nsubj VBD:4:ccomp",
        "My brother Tom says Tom won",
    ),
    "an apposition in a coordination": (
        "{1 Ana, a pilot, and Ben} say {1 they} won",
        "NNP:8:nsubj ,:4:punct DT:4:det NN:1:appos ,:7:punct CC:7:cc NNP:1:conj VBP:0:root PRP:10:nsubj "
        "VBD:8:ccomp",
        "Ana, a pilot, and Ben say Ana and Ben won",
    ),
    "a clause": (
        "{1 Ana resigned}. {1 It} hurt",
        "NNP:2:nsubj VBD:0:root .:2:punct PRP:5:nsubj VBD:0:root",
        "Ana resigned. It hurt",
    ),
    "a cycle in the tree": (
        "{1 The cat} washed {1 its} paw",
        "DT:2:det NN:1:nsubj VBD:3:root PRP$:5:nmod:poss NN:4:obj",
        "The cat washed the cat's paw",
    ),
}


@pytest.mark.parametrize(("source", "syntax", "expected"), EXAMPLES.values(), ids=EXAMPLES)
def test_with_syntax(source, syntax, expected):
    assert rewrite(marked(source, syntax)).text == expected
