"""`anaphora evaluate`, mostly with a stand-in model that records what it is shown."""

import json
import re
import shutil
from pathlib import Path

import pytest
from marked_text import marked

import anaphora
from anaphora import Chain, Document, InputError, Mention, formats
from anaphora.cli import main
from anaphora.evaluation._predicting import guess_scheme

SYNTAX = "NNP:2:nsubj VBD:0:root PRP$:4:nmod:poss NN:2:obj .:2:punct"
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    "g-1\tAna gave Eva her key.\ther\t13\tAna\t0\tTRUE\tEva\t9\tFALSE\t\n"
)


class Recorder:
    """Links every *Ana* and *her*."""

    schemes = ("default", "gum", "ontonotes")

    def __init__(self):
        self.shown = []

    def pipe(self, docs, scheme):
        for doc in docs:
            self.shown.append(doc)
            self.scheme = scheme
            mentions = [Mention(*m.span(), m[0], confidence=0.9) for m in re.finditer("Ana|her", doc.text)]
            yield Document(doc.text, doc.id, [Chain(0, mentions, "Ana")])


@pytest.fixture
def model(monkeypatch):
    recorder = Recorder()
    monkeypatch.setattr(anaphora, "load", lambda *args, **options: recorder)
    return recorder


@pytest.fixture
def corpus(tmp_path):
    doc = marked("{1 Ana} lost {2 {1 her} key}.", SYNTAX)
    doc.id, doc.sentences[0].speaker, doc.meta["genre"] = "story", "Ben", "fiction"
    formats.write(doc, tmp_path / "gold.conllu")
    return str(tmp_path / "gold.conllu")


def report(capsys, *arguments):
    assert main(["evaluate", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_from_raw_text_the_model_sees_only_the_text(model, corpus, capsys):
    assert report(capsys, corpus, "--input", "text")["muc"]["f1"] == 1
    assert model.shown == [Document("Ana lost her key.", "story")]


def test_given_words_bring_speakers_and_no_labels(model, corpus, capsys):
    assert report(capsys, corpus)["input"] == "words"
    (doc,) = model.shown
    assert (len(doc.words), doc.sentences[0].speaker) == (5, "Ben")
    assert {(word.upos, word.xpos, word.head, word.deprel) for word in doc.words} == {(None,) * 4}
    assert (doc.chains, doc.given_mentions, doc.source, doc.meta) == ([], None, {}, {})


def test_given_mentions_are_bare_spans_and_syntax_comes_on_request(model, corpus, capsys):
    report(capsys, corpus, "--input", "mentions", "--gold-syntax")
    (doc,) = model.shown
    assert [(m.text, m.head) for m in doc.given_mentions] == [("Ana", None), ("her key", None), ("her", None)]
    assert doc.words[0].deprel == "nsubj"


def test_the_text_report_says_how_it_was_made(model, corpus, capsys):
    assert main(["evaluate", corpus, "--per-document"]) == 0
    out, err = capsys.readouterr()
    assert "using the scheme gum, as the corpus has singletons" in err
    assert "fast, scheme gum, from given words" in out
    assert "Missing mentions: 1\n  story: Ana lost [her key]." in out
    assert "expected calibration error: 10.00" in out


def test_saved_predictions_score_the_same(model, corpus, tmp_path, capsys):
    run = report(capsys, corpus, "--input", "text", "--save", tmp_path / "saved.jsonl")
    saved = report(capsys, corpus, "--predictions", tmp_path / "saved.jsonl")
    assert saved.pop("predictions").endswith("saved.jsonl")
    assert saved.items() <= run.items()
    assert "calibration" in saved


def test_the_page_shows_both_sides(model, corpus, tmp_path, capsys):
    report(capsys, corpus, "--input", "text", "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "<html" in page and "Ana lost her key." in page


def test_a_corpus_in_two_formats_is_not_counted_twice(model, corpus, tmp_path, capsys):
    formats.write(formats.read(corpus), tmp_path / "gold.jsonl")
    assert main(["evaluate", str(tmp_path)]) == 1
    assert "2 documents are called 'story'" in capsys.readouterr().err


def test_answers_to_other_examples_of_gap_are_refused(tmp_path, capsys):
    (tmp_path / "gap.tsv").write_text(GAP)
    (tmp_path / "answers.tsv").write_text("other-1\tTRUE\tFALSE\n")
    assert main(["evaluate", str(tmp_path / "gap.tsv"), "--predictions", str(tmp_path / "answers.tsv")]) == 1
    assert "such as 'g-1'" in capsys.readouterr().err


def test_further_measures_join_the_report(model, corpus, capsys):
    assert "precision" in report(capsys, corpus, "--input", "text", "--also", "rewriting")["rewriting"]


def test_gap_is_run_from_raw_text_and_saved_for_its_own_scorer(model, tmp_path, capsys):
    gold, answers = tmp_path / "gap.tsv", tmp_path / "answers.tsv"
    gold.write_text(GAP, encoding="utf-8")
    run = report(capsys, gold, "--save", answers)
    assert model.shown == [Document("Ana gave Eva her key.", "g-1")]
    assert answers.read_text("utf-8") == "g-1\tTRUE\tFALSE\n"
    assert run["gap"] == report(capsys, gold, "--predictions", answers)["gap"]
    assert main(["evaluate", str(gold), "--input", "mentions"]) == 1
    assert "must find the candidates itself" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--predictions", "{corpus}", "--model", "fast"], "--model is for running a model"),
        (["--input", "text", "--gold-syntax"], "cannot be given with raw text"),
        (["--save", "{corpus}"], "input"),
        (["--html", "{corpus}"], "input"),
        (["--html", "{corpus}.jsonl", "--save", "{corpus}.jsonl"], "the same file"),
        (["--also", "quotations"], "gold.conllu: this corpus has no quotation labels"),
        (["--kb", "base.sqlite"], "--kb is for --also linking"),
    ],
)
def test_contradictions_are_refused(options, message, model, corpus, capsys):
    assert main(["evaluate", corpus, *(option.format(corpus=corpus) for option in options)]) == 1
    assert message in capsys.readouterr().err


def test_the_scheme_is_guessed_from_the_corpus():
    linked, offered = marked("{1 Ana} lost {1 her} key"), Recorder.schemes
    assert guess_scheme([linked], offered) == ("ontonotes", "the corpus has no singletons")
    assert guess_scheme([Document("", scheme="gum")], offered)[0] == "gum"
    assert guess_scheme([Document("", scheme="litbank")], offered)[0] == "default"
    with pytest.raises(InputError, match="mixes the schemes gum, litbank"):
        guess_scheme([Document("", scheme="gum"), Document("", scheme="litbank")], offered)


@pytest.mark.parametrize("given", ["text", "words", "mentions"])
def test_the_real_model_is_measured(given, resolver, corpus, monkeypatch, capsys):
    monkeypatch.setattr(anaphora, "load", lambda *args, **options: resolver)
    result = report(capsys, corpus, "--input", given)
    assert result["muc"]["f1"] == 1
    assert result.keys() >= {"syntax", "calibration", "forms"}


def test_a_model_that_cannot_parse_is_offered_the_trees_of_the_corpus(corpus, tmp_path, capsys):
    folder = shutil.copytree(Path(anaphora.__file__).with_name("models") / "rules", tmp_path / "model")
    config = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(config | {"language": "eo"}))
    command = ["evaluate", corpus, "--model", str(folder), "--threads", "1"]
    assert main(command) != 0
    assert "no parser for the language 'eo'; add --gold-syntax" in capsys.readouterr().err
    assert main([*command, "--gold-syntax"]) == 0
