"""What keeps answers from depending on gender: the second reading, and how neopronouns are read."""

import numpy as np
import pytest

import anaphora
from anaphora.encoder._blends import blend, halves
from anaphora.neural._layout import Layout
from anaphora.neural._mirror import mirrored
from anaphora.text import segment


def window_of(resolver, doc):
    return next(Layout(resolver._model.speller, 320).windows(doc))


def antecedent(doc, pronoun):
    chain = doc.chain_of(next(mention for mention in doc.mentions if mention.text == pronoun))
    return chain.mentions[0].text


def test_the_mirrored_window_is_that_of_the_text_with_the_other_pronouns(resolver):
    doc = resolver('"He gave her his key," it says. She kept her own, and HIS is not hers.')
    other = segment('"She gave him her key," it says. He kept his own, and HERS is not his.')
    window = window_of(resolver, doc)
    swapped, wanted = mirrored(window, doc.words, resolver._model.speller), window_of(resolver, other)
    assert swapped.subwords == wanted.subwords
    assert swapped.tokens.tolist() == wanted.tokens.tolist()
    assert window.tokens.tolist() == window_of(resolver, doc).tokens.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "The midwife rang the plumber at noon, as {} was running late.",
        "The babysitter waited for the pilot, and {} seemed tired.",
        "The welder and the florist had a quarrel. Later {} apologised.",
        "A soldier stood beside a dancer while {} read the notice.",
    ],
)
def test_two_people_of_no_stated_gender_are_told_apart_without_it(resolver, text):
    he, she = (antecedent(resolver(text.format(pronoun)), pronoun) for pronoun in ("he", "she"))
    assert he == she != "he"


def test_a_stated_gender_still_decides(resolver):
    text = "The woman waited for the boy, and {} seemed tired."
    assert [antecedent(resolver(text.format(p)), p) for p in ("he", "she")] == ["the boy", "The woman"]


def test_a_window_is_read_again_only_where_that_could_matter(monkeypatch):
    resolver, reads = anaphora.load("tiny", threads=1), []
    encode = resolver._model.encode
    monkeypatch.setattr(resolver._model, "encode", lambda words: reads.append(words) or encode(words))
    resolver("Marta sold her bicycle. The driver lost his way.")
    assert len(reads) == 1
    resolver("The midwife rang the plumber, as she was late. A pilot met a baker before he left.")
    assert len(reads) == 3


def test_a_neopronoun_is_read_halfway_between_he_and_she_and_xenon_is_not(resolver):
    texts = (
        "{} lost {} tank of Xe.".format(*forms) for forms in (("Xe", "xyr"), ("He", "his"), ("She", "her"))
    )
    xe, he, she = (np.concatenate(window_of(resolver, segment(text)).subwords) for text in texts)
    assert [half.tolist() for half in halves(xe)] == [he.tolist(), she.tolist()]


def test_a_blend_of_a_subword_with_itself_is_that_subword(resolver):
    encode = resolver._model.encode
    assert (encode([[500], [blend(600, 600)]]).states == encode([[500], [600]]).states).all()
    assert not np.allclose(encode([[500], [blend(600, 700)]]).states, encode([[500], [600]]).states)
