"""What every shipped model promises, whatever its architecture."""

import copy
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import anaphora
from anaphora import AnaphoraWarning, Document, InputError, formats
from anaphora._resolver import SHIPPED
from anaphora._serial import from_dict, to_dict
from anaphora.document import ROOT

MODELS = sorted(path.parent.name for path in SHIPPED.glob("*/model.json"))
ENGLISH = [name for name in MODELS if name != "multilingual"]
STORY = (
    "Marta Quill sold her bicycle to a neighbour 🚲. He paid for it on Monday.\r\n\r\n"
    '"I shall miss the old thing," Marta said. It was raining when she walked home.'
)
WORDS = [["Marta", "sold", "her", "bicycle", "."], ["She", "missed", "it", "."]]


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    if request.param == "fast":
        return request.getfixturevalue("resolver")
    return anaphora.load(request.param, threads=1)


def groups(doc):
    return [[mention.text for mention in chain.mentions] for chain in doc.chains if len(chain.mentions) > 1]


def check(doc):
    spans = [(mention.start, mention.end) for mention in doc.mentions]
    assert len(spans) == len(set(spans))
    assert [chain.id for chain in doc.chains] == list(range(len(doc.chains)))
    for chain in doc.chains:
        assert chain.name
        assert [m.start for m in chain.mentions] == sorted(m.start for m in chain.mentions)
        assert all(mention.status == "old" for mention in chain.mentions[1:])
    for mention in doc.mentions:
        assert doc.text[mention.start : mention.end] == mention.text
        assert 0 <= mention.confidence <= 1
        assert mention.first_word <= mention.head < mention.end_word
        assert all((c.start, c.end) in spans and 0 <= c.probability <= 1 for c in mention.candidates)
    for sentence in doc.sentences:
        assert [word.head for word in doc.words[sentence.first_word : sentence.end_word]].count(ROOT) == 1
    assert from_dict(json.loads(json.dumps(to_dict(doc), allow_nan=False))) == doc


def test_every_architecture_ships():
    assert {"fast", "rules", "mention-pair", "mention-rank", "entity"} <= set(MODELS)


@pytest.mark.parametrize(
    ("model", "verb"), [*((name, "sold") for name in ENGLISH), ("multilingual", "lost")], indirect=["model"]
)
def test_a_plain_pronoun_is_resolved_and_rewritten(model, verb):
    """With *sold*, `multilingual` is too unsure of the link to rewrite it."""
    doc = model(f"Marta {verb} her bicycle.")
    assert groups(doc) == [["Marta", "her"]]
    assert anaphora.rewrite(doc).text == f"Marta {verb} Marta's bicycle."


def test_results_are_well_formed_in_every_scheme(model):
    assert model.schemes[0] == "default"
    for scheme in model.schemes:
        doc = model(STORY, scheme)
        check(doc)
        assert (doc.text, doc.scheme) == (STORY, scheme)
        assert groups(doc)
    with pytest.raises(InputError, match="no scheme"):
        model(STORY, "unheard-of")


@pytest.mark.parametrize("text", ["", " \n\t", "🎉", ".", "it", "Ana:\nBen:\nAna:", '"((', "she and " * 60])
def test_odd_texts_give_well_formed_results(model, text):
    check(model(text))


def test_given_words_are_kept_and_the_input_is_not_changed(model):
    given = Document.from_words(WORDS, speakers=["Ana", "Ben"], id="a")
    before = copy.deepcopy(given)
    doc = model(given)
    check(doc)
    assert given == before
    assert (doc.id, [word.text for word in doc.words]) == ("a", WORDS[0] + WORDS[1])
    assert [sentence.speaker for sentence in doc.sentences] == ["Ana", "Ben"]


def test_given_mentions_are_all_kept_and_none_is_added(model):
    spans = [(0, 1), (1, 2), (2, 3), (5, 6)]
    doc = model(Document.from_words(WORDS, mentions=spans))
    assert [mention.word_spans[0] for mention in doc.mentions] == spans
    assert groups(doc) == [["Marta", "her", "She"]]
    assert model(Document.from_words(WORDS, mentions=[])).chains == []


def test_given_syntax_is_kept(model, tmp_path):
    formats.write([model(STORY).unlabelled()], tmp_path / "story.conllu")
    (given,) = formats.read(tmp_path / "story.conllu")
    given.words[1].deprel = "flat:name"
    assert model(given).words == given.words


def test_a_result_depends_on_nothing_but_its_text(model):
    texts = [STORY, "Ben lost his keys.", STORY]
    alone = [model(text) for text in texts]
    assert alone[0] == alone[2]
    assert list(model.pipe(iter(texts))) == alone
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(model, texts)) == alone


def test_progress_ends_at_the_last_word(model):
    calls = []
    doc = model(STORY, progress=lambda done, total: calls.append((done, total)))
    assert calls[-1] == (len(doc.words), len(doc.words))


def test_a_conversation_follows_its_speakers(model):
    conversation = model.conversation()
    conversation.add("Ana", "I bought a kettle.")
    ana = conversation.document().chains[0].id
    conversation.add("Ben", "I bought a lamp.")
    conversation.add("Ana", "I like my kettle.")
    chain = next(chain for chain in conversation.document().chains if chain.id == ana)
    assert [mention.text for mention in chain.mentions] == ["Ana", "I", "Ana", "I", "my"]


def test_a_link_can_be_explained(model):
    doc = model("Marta sold her bicycle.")
    best = anaphora.explain(doc, (11, 14)).candidates[0]
    assert (best.mention.text, best.chosen) == ("Marta", True)


def test_wrong_input_is_refused(model):
    with pytest.raises(InputError, match="cannot resolve a bytes"):
        model(b"Marta")


@pytest.mark.parametrize("model", ENGLISH, indirect=True)
def test_an_english_model_names_the_one_for_other_languages(model):
    with pytest.warns(AnaphoraWarning, match="the model is for English.*multilingual"):
        model.conversation().add("Ana", "Марта продала свой велосипед, потому что никогда на нём не ездила.")
    with pytest.warns(AnaphoraWarning, match="the model is for English.*multilingual"):
        model("Марта продала свой велосипед, потому что она никогда на нём не ездила по городу.")


def test_what_the_user_knows_holds(model):
    text = "Marta met Bea. She smiled."
    for name, span in (("Marta Oke", [0, 5]), ("Bea Lind", [10, 13])):
        cast = [{"name": "Marta Oke"}, {"name": "Bea Lind"}]
        doc = model(text, cast=cast, corrections={"same": [[span, [15, 18]]]})
        assert doc.chain_of(doc.mentions[-1]).name == name


def test_a_follow_up_question_stands_alone(model):
    conversation = model.conversation()
    conversation.add("user", "What is tempeh?")
    conversation.add("user", "How is it cooked?")
    assert conversation.standalone().text == "How is tempeh cooked?"
