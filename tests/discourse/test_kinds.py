"""A category noun that refers back to one of its kinds."""

import pytest
from discourse.notation import find, texts, written

from anaphora.discourse import describe
from anaphora.document import Candidate


def resolved(kind, category, probability=0.05, scheme="default"):
    doc = written(
        f"Try/VB [a:abstract {kind}/NN/obj>Try ]",
        f"[b:abstract The/DT/det>{category} {category}/NN/nsubj>grows ] grows/VBZ",
        scheme=scheme,
    )
    earlier = find(doc, kind)
    find(doc, f"The {category}").candidates = (Candidate(earlier.start, earlier.end, probability),)
    describe(doc)
    return doc


@pytest.mark.parametrize("kind, category", [("geology", "field"), ("asthma", "disease"), ("chess", "game")])
def test_a_link_that_the_model_weighed_is_made(kind, category):
    doc = resolved(kind, category)
    assert texts(doc) == [[kind, f"The {category}"]]
    assert doc.chains[0].mentions[1].status == "old"


@pytest.mark.parametrize(
    "arguments", [("malaria", "game"), ("geology", "field", 0.001), ("geology", "field", 0.05, "gum")]
)
def test_it_needs_wordnet_the_model_and_the_default_scheme(arguments):
    assert len(resolved(*arguments).chains) == 2
