"""Words for mentions that have only character offsets."""

import pytest

from anaphora import Chain, Document, InputError, Mention
from anaphora.text import align


def mention(text, part):
    return Mention(text.index(part), text.index(part) + len(part), part)


def test_a_word_is_split_at_a_mentions_border():
    text = "Ana: I am pro-Beijing.\nBen: You are?"
    doc = align(Document(text, chains=[Chain(0, [mention(text, "Beijing")])]))
    assert [word.text for word in doc.words[4:7]] == ["pro-", "Beijing", "."]
    assert doc.mentions[0].word_spans == ((5, 6),)
    assert (doc.sentences[1].first_word, doc.sentences[1].label_name) == (7, (7, 8))


def test_sentences_that_a_given_mention_crosses_are_joined():
    text = "She read Help! The Story twice. It was short."
    doc = align(Document(text, given_mentions=[mention(text, "Help! The Story ")]))
    assert doc.given_mentions[0].word_spans == ((2, 6),)
    assert [sentence.first_word for sentence in doc.sentences] == [0, 8]


def test_given_words_are_kept():
    doc = Document.from_words([["a", "pro-Beijing", "party"]])
    doc.given_mentions = [mention(doc.text, "Beijing")]
    assert align(doc).given_mentions[0].word_spans == ((1, 2),)
    assert len(doc.words) == 3


def test_a_mention_outside_the_text_is_refused():
    with pytest.raises(InputError, match="2 to 9"):
        align(Document("Ana", given_mentions=[Mention(2, 9, "a")]))
