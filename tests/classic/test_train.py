import itertools
import json

import numpy as np
import pytest
from classic_tools import groups, parsed

import anaphora
from anaphora import Chain, formats
from anaphora.classic._coding import Feature
from anaphora.cli import main
from anaphora.training._recipe import Corpus
from anaphora.training.classic._recipe import CLASSIC_RECIPES, ClassicRecipe

lightgbm = pytest.importorskip("lightgbm", reason="needs the train-classic extra")
pytest.importorskip("sklearn", reason="needs the train-classic extra")

from anaphora.training.classic import _fitting as fitting

NAMES = ["Ada", "Eva", "Ina", "Uma", "Zia", "Oda", "Ara"]


def story(first, second, *, of_object=True):
    """In this corpus a pronoun means the object, against the rules' liking for subjects."""
    doc = parsed(
        f"{first}/NNP/2/nsubj met/VBD {second}/NNP/2/obj today/NN/2/obl",
        "She/PRP/2/nsubj left/VBD",
        chains=[*([[(0, 1)], [(2, 3), (4, 5)]] if of_object else [[(0, 1), (4, 5)], [(2, 3)]]), [(3, 4)]],
    )
    doc.id = f"{first}-{second}"
    return doc


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stories = [story(*pair) for pair in itertools.permutations(NAMES, 2)]
    formats.write(stories, "train.conllu")
    return tmp_path


def train(*flags, corpus="train.conllu", output="model"):
    return main(["train", corpus, "-o", output, "--threads", "1", *flags])


def resolve(model, doc):
    return groups(anaphora.load(model, encoder="no-encoder-here")(doc))


@pytest.mark.parametrize(
    "flags",
    [["mention-pair"], ["mention-rank"], ["mention-rank", "--objective", "closest"], ["entity"]],
    ids=" ".join,
)
def test_each_architecture_learns_its_corpus(folder, flags):
    assert resolve("rules", story("Ula", "Isa")) == [["Ula", "She"]]
    assert train("--architecture", *flags, "--trees", "40") == 0
    assert resolve("model", story("Ula", "Isa")) == [["Isa", "She"]]


def test_training_is_repeatable_and_can_go_on_from_a_model(folder):
    for output in ("first", "again"):
        assert train("--architecture", "mention-rank", "--trees", "20", output=output) == 0
    for path in (folder / "first").iterdir():
        assert path.read_bytes() == (folder / "again" / path.name).read_bytes()
    formats.write(
        [story(*pair, of_object=False) for pair in itertools.permutations(NAMES, 2)], "other.conllu"
    )
    assert train("--start-from", "first", "--trees", "100", corpus="other.conllu") == 0
    assert resolve("model", story("Ula", "Isa")) == [["Ula", "She"]]


def test_a_recipe_for_another_language_is_scored_and_then_needs_trees(folder, capsys):
    formats.write([story("Ula", "Isa")], "dev.conllu")
    (folder / "r.toml").write_text(
        'architecture = "entity"\ntrain = "train.conllu"\ndev = "dev.conllu"\nscheme = "toy"\n'
        'language = "eo"\ntrees = 40\n[options]\nlink = 0.3'
    )
    assert train(corpus="r.toml") == 0
    assert capsys.readouterr().out == "toy dev: CoNLL F1 100.0\n"
    assert json.loads((folder / "model/model.json").read_text())["options"]["link"] == 0.3
    with pytest.raises(anaphora.InputError, match="no parser for the language 'eo'"):
        anaphora.load("model", threads=1)("Ula venis.")


def test_the_arrays_score_as_lightgbm_does(monkeypatch):
    random = np.random.default_rng(0)
    rows = random.integers(0, 64, (3000, 3)).astype(np.uint8)
    targets = (rows[:, 0] % 5 == 3) ^ (rows[:, 1] > 40)
    features = [Feature(str(n), "", tuple(map(str, range(64))), ordered=n > 0) for n in range(3)]
    boosters, real = [], lightgbm.train
    monkeypatch.setattr(lightgbm, "train", lambda *args: boosters.append(real(*args)) or boosters[0])
    forest = fitting.fit_forest(rows, features, fitting.logistic(targets), fitting.Boosting(20, 1, 1))
    scores = forest.score(rows)
    assert scores == pytest.approx(boosters[0].predict(rows, num_threads=1), abs=1e-5)
    assert np.ptp(scores - forest.contributions(rows).sum(axis=1)) < 1e-4


def test_the_shipped_recipes_leave_out_non_commercial_text():
    for name in ("mention-pair", "mention-rank", "entity"):
        recipe = ClassicRecipe.find(name)
        assert (CLASSIC_RECIPES / f"{name}.toml").is_file() and recipe.architecture == name
        assert {f"GUM_{genre}_*" for genre in "essay fiction letter podcast whow".split()} <= set(
            recipe.exclude
        )


def test_the_check_names_what_is_wrong(folder, capsys):
    twice, bare = story("Ada", "Eva"), story("Ina", "Uma")
    twice.chains.append(Chain(3, [twice.mention_of_words(4, 5), twice.mention_of_words(2, 5)]))
    bare.chains = []
    formats.write([twice, bare], "bad.jsonl")
    assert main(["train", "bad.jsonl", "--check"]) == 0
    said = capsys.readouterr().err
    assert "1 documents have no mention, such as 'Ina-Uma'" in said
    assert "are in two chains, and are learnt in one, such as 'She' at character 18 of 'Ada-Eva'" in said
    assert "cross a sentence border" in said


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train.conllu --dev train.conllu", "also in the training data"),
        ("train.conllu --exclude *", "nothing to learn from"),
        ("nowhere", "no such corpus"),
        ("rules", "needs no training"),
        ("entity --trees 5", "a recipe has its own settings"),
        ("train.conllu --trees 5", "--trees is for feature models"),
        ("train.conllu --architecture entity --epochs 2", "--epochs is for neural models"),
        ("train.conllu --architecture entity --objective closest", "no objective 'closest'"),
        ("train.conllu --architecture entity --start-from fast", "cannot start from fast"),
        ("train.conllu --start-from fast --language nb", "start from multilingual"),
        ("train.conllu --architecture entity -o train.conllu", "not a model folder"),
    ],
)
def test_mistakes_are_named_before_anything_is_written(folder, capsys, arguments, message):
    assert main(["train", "-o", "model", *arguments.split()]) == 1
    assert message in capsys.readouterr().err
    assert [path.name for path in folder.iterdir()] == ["train.conllu"]


def test_flags_make_a_neural_recipe(folder, monkeypatch):
    recipes = []
    monkeypatch.setattr("anaphora.cli._train._train_neural", lambda recipe, _: recipes.append(recipe) or {})
    assert train("--scheme", "mine", "--epochs", "2", "--objective", "pair") == 0
    assert train("--language", "nb") == train("--scorer", "original") == 0
    adapted, foreign, original = recipes
    assert (adapted.start_from, adapted.objective) == ("fast", "pair")
    assert adapted.corpus == [Corpus("mine", "train.conllu", epochs=2)]
    assert (foreign.start_from, foreign.encoder.repository) == (None, "FacebookAI/xlm-roberta-base")
    assert (original.start_from, original.shape.scorer) == (None, "original")
