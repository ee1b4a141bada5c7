import json
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings, strategies as st

import anaphora
from anaphora import Document, InputError, Mention, ModelError
from anaphora._resolver import model_folder
from anaphora.document import MAX_CHARACTERS, ROOT

STORY = (
    "Marta Quill sold her bicycle to a neighbour. He paid for it on Monday.\n\n"
    '"I shall miss the old thing," Marta said. It was raining when she walked home.'
)


def groups(doc):
    return [[mention.text for mention in chain.mentions] for chain in doc.chains if len(chain.mentions) > 1]


def check(doc):
    """What holds of every result."""
    spans = [(mention.start, mention.end) for mention in doc.mentions]
    assert len(spans) == len(set(spans))
    for mention in doc.mentions:
        assert doc.text[mention.start : mention.end] == mention.text
        assert 0 <= mention.confidence <= 1
    for sentence in doc.sentences:
        heads = [word.head for word in doc.words[sentence.first_word : sentence.end_word]]
        assert heads.count(ROOT) == 1
        assert all(head == ROOT or sentence.first_word <= head < sentence.end_word for head in heads)


def test_the_first_example():
    doc = anaphora.resolve("Marta sold her bicycle.")
    mention = doc.chains[0].mentions[1]
    assert (doc.chains[0].name, mention.start, mention.end, mention.text) == ("Marta", 11, 14, "her")


def test_schemes_differ_in_what_they_report(resolver):
    assert resolver.schemes == ("default", "gum", "ontonotes", "litbank")
    text = "The farmer bought a lamp, and she thanked the clerk."
    found = {
        scheme: {mention.text for mention in resolver(text, scheme).mentions} for scheme in resolver.schemes
    }
    assert found["ontonotes"] == {"The farmer", "she"}
    assert found["litbank"] == {"The farmer", "she", "the clerk"}
    assert found["gum"] == found["default"] == {"The farmer", "a lamp", "she", "the clerk"}
    with pytest.raises(InputError, match="choose from default, gum"):
        resolver(text, "tne")


@pytest.mark.parametrize(
    "text", ["", " \n\t", "🎉", "**", ".", "Ana:\nBen:\nAna:", "x" * 5000, "word " * 2000]
)
def test_odd_texts(resolver, text):
    doc = resolver(text)
    check(doc)
    assert doc.text == text
    assert "".join(word.text for word in doc.words) == "".join(text.split())


@settings(max_examples=25)
@given(
    st.lists(
        st.sampled_from([*STORY.split(" "), "Ana:", "\nBen: ", "\n", "*", "“", "'s", "\ud800", "é", "日本"])
    )
)
def test_offsets_always_hold(resolver, pieces):
    check(resolver(" ".join(pieces)))


def test_the_end_of_a_long_text_is_read_and_a_name_is_remembered(resolver):
    filler = " ".join(f"The {n}th barge carried coal from the quay to the mill." for n in range(4, 240))
    doc = resolver(f"Orla Finch kept the lock. {filler} At last Orla Finch closed her book.")
    check(doc)
    assert groups(doc)[0] == ["Orla Finch", "Orla Finch", "her"]


def test_given_words_and_speakers(resolver):
    sentences = [["I", "found", "a", "key", "."], ["I", "lost", "my", "hat", "."], ["I", "know", "."]]
    given = Document.from_words(sentences, speakers=["Ana", "Ben", "Ana"])
    doc = resolver(given)
    assert [[m.first_word for m in chain.mentions] for chain in doc.chains if len(chain.mentions) > 1] == [
        [0, 10],
        [5, 7],
    ]
    assert not given.chains
    assert given.words[0].head is None


def test_given_mentions_all_come_back_and_no_others(resolver):
    words = [["Marta", "sold", "her", "bicycle", "."], ["It", "rained", "**", "."]]
    spans = [(0, 1), (1, 2), (2, 3), (3, 7), (5, 6), (7, 8)]
    doc = resolver(Document.from_words(words, mentions=spans))
    assert [mention.word_spans[0] for mention in doc.mentions] == spans
    assert groups(doc)[0] == ["Marta", "her"]


def test_given_mentions_by_character_offsets(resolver):
    doc = resolver(
        Document("Marta sold her bicycle.", given_mentions=[Mention(0, 5, "Marta"), Mention(11, 14, "her")])
    )
    assert [[mention.text for mention in chain.mentions] for chain in doc.chains] == [["Marta", "her"]]


def test_a_result_depends_on_no_other_text_or_thread(resolver):
    texts = [STORY, "The kettle boiled, so I took it off.", STORY * 8]
    texts.append(STORY * (1 + 700 // len(STORY.split())))  # several windows, so that one is read ahead
    alone = [resolver(text) for text in texts]
    assert list(resolver.pipe(texts[::-1])) == alone[::-1]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(resolver, texts * 2)) == alone * 2
    assert list(anaphora.load(threads=2).pipe(texts)) == alone


def test_a_book_is_the_same_when_threads_take_whole_windows(tmp_path, monkeypatch):
    monkeypatch.setattr("anaphora.neural._reading._LONG", 500)
    book = "\n\n".join(STORY.replace("Monday", f"day {day}") for day in range(60))
    folder = shutil.copytree(model_folder("tiny"), tmp_path / "model")
    threaded = anaphora.load(folder, threads=3)
    assert threaded(book) == anaphora.load("tiny", threads=1)(book)
    assert threaded(STORY) == anaphora.load("tiny", threads=1)(STORY)
    (folder / "encoder/encoder.onnx").unlink()
    with pytest.raises(ModelError, match="load the model again"):
        threaded(book)


def test_pipe_is_lazy(resolver):
    def texts():
        yield STORY
        raise AssertionError("read too far")

    assert next(resolver.pipe(texts())).text == STORY


def test_results_survive_pickle(resolver):
    doc = resolver(STORY)
    assert pickle.loads(pickle.dumps(doc)) == doc


def test_bad_input_is_refused(resolver):
    with pytest.raises(InputError, match="cannot resolve a bytes"):
        resolver(b"text")
    with pytest.raises(InputError, match="the limit is"):
        resolver("a" * (MAX_CHARACTERS + 1))
    with pytest.raises(ModelError, match="no model 'fats'"):
        anaphora.load("fats")


@pytest.mark.parametrize(
    ("texts", "message"),
    [({"text": ["Hi"]}, "give a column"), ([float("nan")], "the text is missing"), (3, "not a int")],
)
def test_pipe_refuses_tables_and_missing_texts(resolver, texts, message):
    with pytest.raises(InputError, match=message):
        list(resolver.pipe(texts))


def test_pipe_refuses_a_data_frame(resolver):
    with pytest.raises(InputError, match="a DataFrame is a table"):
        resolver.pipe(pytest.importorskip("pandas").DataFrame({"text": ["Hi"]}))


@pytest.mark.parametrize("threads", [1.0, "2", 0])
def test_threads_are_a_whole_number(threads):
    with pytest.raises(InputError, match="threads must be a whole number"):
        anaphora.load("tiny", threads=threads)


def test_a_newer_or_damaged_model_folder_is_refused(tmp_path):
    folder = shutil.copytree(model_folder("fast"), tmp_path / "model")
    (folder / "links.onnx").write_bytes(b"cut")
    with pytest.raises(ModelError, match=r"links\.onnx"):
        anaphora.load(folder)
    (folder / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(ModelError, match="format 99"):
        anaphora.load(folder)


def test_a_conversation_keeps_its_ids(resolver):
    conversation = resolver.conversation()
    turns = [
        ("Ana", "I bought a kettle yesterday."),
        ("Ben", "Does it work?"),
        ("Ana", ""),
        ("Ana", "Yes, and my sister Lio loves it. She drinks tea all day."),
    ]
    ids = {}
    assert not conversation.document().chains
    for turn in turns:
        conversation.add(*turn)
        doc = conversation.document()
        check(doc)
        for chain in doc.chains:
            assert all(ids.setdefault((m.start, m.end), chain.id) == chain.id for m in chain.mentions)
    assert ["a kettle", "it", "it"] in groups(doc)
    assert ["Ana", "I", "Ana", "Ana", "my"] in groups(doc)
    assert [doc.text[turn["start"] : turn["end"]] for turn in doc.meta["turns"]] == [
        text for _, text in turns
    ]


def test_the_library_prints_nothing_and_leaves_global_state(resolver):
    script = """
import logging, os, random, sys
before = dict(os.environ), random.getstate()
import anaphora
anaphora.resolve("Marta sold her bicycle.")
assert before == (dict(os.environ), random.getstate())
assert not logging.root.handlers and "torch" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
