import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import anaphora
from anaphora._resolver import model_folder

spacy = pytest.importorskip("spacy", reason="needs the spacy extra")

TEXT = "Marta sold her bicycle."


@pytest.fixture
def loads(monkeypatch, resolver):
    """The models that were asked for. Each is answered by the one that is loaded already."""
    asked = []
    monkeypatch.setattr(anaphora, "load", lambda name, **_: asked.append(name) or resolver, raising=False)
    return asked


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("anaphora", config=config)
    return nlp


def groups(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


def check(doc):
    assert groups(doc) == {"coref_clusters_1": ["Marta", "her"]}
    assert doc.spans["coref_clusters_1"].attrs["name"] == "Marta"
    assert doc._.coref_clusters == [[(0, 5), (11, 14)]]
    assert doc._.resolved_text == "Marta sold Marta's bicycle."


def test_a_blank_pipeline_and_docbin(loads):
    nlp = pipeline()
    doc = nlp(TEXT)
    check(doc)
    stored = spacy.tokens.DocBin(docs=[doc], store_user_data=True).to_bytes()
    check(*spacy.tokens.DocBin(store_user_data=True).from_bytes(stored).get_docs(nlp.vocab))
    assert nlp("")._.coref_clusters == nlp(" \n")._.coref_clusters == []
    assert loads == ["fast"]


def test_options_and_a_second_run(loads):
    doc = pipeline(singletons=True, resolve_text=False)(TEXT)
    assert groups(doc)["coref_clusters_2"] == ["her bicycle"]
    assert doc._.resolved_text == ""
    check(pipeline(resolve_text=False)(doc, component_cfg={"anaphora": {"resolve_text": True}}))
    assert list(pipeline(span_cluster_prefix="c")(TEXT).spans) == ["c_1"]


def test_mentions_are_widened_to_the_pipelines_own_tokens(loads):
    nlp = pipeline()
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "THING", "pattern": "her bicycle"}])
    nlp.add_pipe("merge_entities", before="anaphora")
    doc = nlp(f"😀  {TEXT}")
    assert [doc.char_span(*span).text for span in doc._.coref_clusters[0]] == ["Marta", "her bicycle"]


def test_spans_follow_their_words_when_the_doc_is_retokenised(loads):
    nlp = pipeline()
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": "Marta van der Voll"}])
    nlp.add_pipe("merge_entities")
    doc = nlp("Marta van der Voll sold her bicycle, and she left")
    expected = {"coref_clusters_1": ["Marta van der Voll", "her", "she"]}
    assert len(doc) == 8 and groups(doc) == expected
    with doc.retokenize() as change:
        change.split(doc[1], ["so", "ld"], [doc[0], doc[0]])
    stored = spacy.tokens.DocBin(docs=[doc]).to_bytes()
    for each in (doc, doc.copy(), *spacy.tokens.DocBin().from_bytes(stored).get_docs(nlp.vocab)):
        assert groups(each) == expected
    with doc.retokenize() as change:
        change.merge(doc[3:5])
    assert doc.spans["coref_clusters_1"][-2].text == "her bicycle"


def test_the_threshold(loads, tmp_path):
    pipeline(threshold=1).to_disk(tmp_path)
    doc = spacy.load(tmp_path)(TEXT)
    assert doc._.resolved_text == TEXT and groups(doc) == {"coref_clusters_1": ["Marta", "her"]}
    check(pipeline(threshold=0.1)(TEXT))
    with pytest.raises(ValueError, match="from 0 to 1, not 90"):
        pipeline(threshold=90)


def test_a_pipeline_that_the_first_release_saved(loads, tmp_path):
    spacy.blank("en").to_disk(tmp_path)  # For the tokenizer and vocabulary, which are spaCy's own.
    shutil.copytree(Path(__file__).parent / "data" / "spacy-format-1", tmp_path, dirs_exist_ok=True)
    doc = spacy.load(tmp_path)(TEXT)
    assert (groups(doc), loads) == ({"c_1": ["Marta", "her"]}, ["tiny"])
    assert doc._.resolved_text == "Marta sold Marta's bicycle."


def test_a_model_of_ones_own_is_saved_with_the_pipeline(loads, tmp_path):
    own = shutil.copytree(model_folder("fast"), tmp_path / "own")
    pipeline(model=str(own)).to_disk(tmp_path / "saved")
    shutil.rmtree(own)
    spacy.load(tmp_path / "saved").to_disk(tmp_path / "saved")
    check(spacy.load(tmp_path / "saved")(TEXT))
    assert model_folder(loads[0]).is_relative_to(tmp_path / "saved")


def test_a_used_component_can_be_pickled_for_a_spawned_process(loads):
    nlp = pipeline()
    nlp(TEXT)
    check(pickle.loads(pickle.dumps(nlp.get_pipe("anaphora")))(nlp.make_doc(TEXT)))


_FRESH = f"""
import sys
sys.modules["torch"] = None  # Not needed, and slow to import.
import spacy
nlp = spacy.blank("en")
assert "onnxruntime" not in sys.modules and not spacy.tokens.Doc.has_extension("coref_clusters")
nlp.add_pipe("anaphora", config={{"threads": 2}})
nlp.to_disk("saved")
nlp = spacy.load("saved")
for doc in [nlp({TEXT!r}), *nlp.pipe([{TEXT!r}, "Hello."], n_process=2, batch_size=1)]:
    print(doc._.coref_clusters, list(doc.spans), doc._.resolved_text)
"""


def test_with_no_import_saved_loaded_and_in_two_processes(resolver, tmp_path):
    command = [sys.executable, "-c", _FRESH]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    line = "[[(0, 5), (11, 14)]] ['coref_clusters_1'] Marta sold Marta's bicycle."
    assert result.stdout.splitlines() == [line, line, "[] [] Hello."], result.stderr
