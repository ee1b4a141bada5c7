"""Whatever a format can hold comes back from it."""

import io
import tempfile
from dataclasses import replace

import pytest
from hypothesis import given, strategies as st

from anaphora import Chain, Document, Mention, formats
from anaphora.document import EmptyNode, Sentence, Word

pytestmark = pytest.mark.filterwarnings("ignore:.*cannot hold everything")

WORDS = st.one_of(
    st.sampled_from(
        ["Ann", "it", "#", "(", ")", "|", "-", "_", "1", "(3)", "=", '"', "é", "他", "😀", "a#b"]
    ),
    st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=4),
)
GAPS = st.sampled_from([" ", " ", "", "\n", "\n\n", "  ", "\t", "\r\n", "\u00a0"])


@st.composite
def documents(draw, gaps=False):
    """Documents with any spacing and crossing mentions; with `gaps`, discontinuous and zero ones too."""
    doc = Document(draw(st.sampled_from(["", " ", "\n"])), draw(st.sampled_from(["a", "nw/b_3", "c d"])))
    for words in draw(st.lists(st.lists(WORDS, min_size=1, max_size=6), min_size=1, max_size=3)):
        first = len(doc.words)
        for word in words:
            doc.words.append(Word(len(doc.text), len(doc.text) + len(word), word))
            doc.text += word + draw(GAPS)
        doc.sentences.append(Sentence(first, len(doc.words), draw(st.sampled_from([None, "Ann", "Bo"]))))
    for number in range(draw(st.integers(0, 4))):
        borders = sorted(draw(st.sets(st.integers(0, len(doc.words)), min_size=2, max_size=7)))
        spans = list(zip(borders[::2], borders[1::2], strict=False))
        mentions = [doc.mention_of_words(*span) for span in spans]
        if len(spans) > 1 and draw(st.booleans()):
            whole = doc.mention_of_words(spans[0][0], spans[-1][1])
            mentions = [replace(whole, word_spans=tuple(spans))] if gaps else [whole, *mentions]
        for mention in mentions:
            mention.head = draw(st.sampled_from(mention.words))
            mention.status = draw(st.sampled_from([None, "old", "brand-new"]))
            mention.attributes = draw(st.dictionaries(st.just("note"), WORDS))
        doc.chains.append(Chain(number, mentions, "name"))
    if gaps and draw(st.booleans()):
        doc.empty_nodes.append(EmptyNode(0, "0.1", "1:nsubj"))
        zero = Mention(doc.words[0].start, doc.words[0].start, "", empty_nodes=(0,), empty_head=0)
        doc.chains.append(Chain(len(doc.chains), [zero], "name"))
    return doc


def through(docs, format):
    stream = io.BytesIO()
    formats.write(docs, stream, format)
    return list(formats.read(io.BytesIO(stream.getvalue())))


def groups(doc, describe):
    return sorted(sorted(repr(describe(mention)) for mention in chain.mentions) for chain in doc.chains)


@given(st.lists(documents(gaps=True), min_size=1, max_size=2), st.sampled_from(["json", "jsonl"]))
def test_json_holds_everything(docs, format):
    assert through(docs, format) == docs


@given(st.lists(documents() | documents(gaps=True), min_size=1, max_size=2))
def test_conllu(docs):
    for doc, again in zip(docs, through(docs, "conllu"), strict=True):
        assert replace(again, chains=[], source={}) == replace(doc, chains=[])
        assert groups(again, vars_of) == groups(doc, vars_of)


def vars_of(mention):
    return [getattr(mention, name) for name in Mention.__slots__]


@given(st.lists(documents(), min_size=1, max_size=2), st.sampled_from(["conll", "e2e"]))
def test_formats_of_words(docs, format):
    for doc, again in zip(docs, through(docs, format), strict=True):
        assert (again.id, again.sentences) == (doc.id, doc.sentences)
        assert [word.text for word in again.words] == [word.text for word in doc.words]
        assert groups(again, lambda m: m.word_spans) == groups(doc, lambda m: m.word_spans)


@given(documents())
def test_brat(doc):
    with tempfile.TemporaryDirectory() as folder:
        formats.write(doc, folder, "brat")
        (again,) = formats.read(folder)
    assert again.text.split() == doc.text.split()
    assert groups(again, lambda m: m.text.split()) == groups(doc, lambda m: m.text.split())


@given(
    st.text(st.characters(categories=["L", "P", "S", "Z"]) | st.sampled_from("\n\t|\\"), min_size=1).filter(
        str.strip
    )
)
def test_conllu_keeps_any_raw_text_exactly(text):
    assert through([Document(text, "a")], "conllu")[0].text == text
