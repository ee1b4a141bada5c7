import itertools
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from toy_encoder import LAYERS, WIDTH, write_base

import anaphora
from anaphora import Chain, Document, InputError, formats
from anaphora.cli import main
from anaphora.encoder import KEPT_NEURONS, Encoder, EncoderSpec, prepare
from anaphora.encoder._blends import blend
from anaphora.training._recipe import Adapt, Recipe

torch = pytest.importorskip("torch", reason="needs the train extra")

from safetensors.torch import load_file

from anaphora._resolver import model_folder
from anaphora.neural._config import ADAPTERS, WEIGHTS, ModelConfig
from anaphora.neural._features import MENTION
from anaphora.neural._model import Graph
from anaphora.training import _loop as loop
from anaphora.training._adapters import Adapted
from anaphora.training._examples import LABEL, NEAREST
from anaphora.training._export import export
from anaphora.training._losses import _known
from anaphora.training._network import Network
from anaphora.training._run import train
from anaphora.training._weights import load_weights

RECIPE = f"""
learning_rate = 0.01
words_per_step = 40
dropout = 0.05
[encoder]
repository = "toy/base"
layers = {LAYERS}
[shape]
width = 32
recurrent_layers = 1
arc = 16
span = 16
pair = 16
[[corpus]]
scheme = "toy"
train = "train.jsonl"
dev = "dev.jsonl"
epochs = 16
"""


def story(woman, man, pronoun):
    doc = Document.from_words([[woman, "met", man, "."], ["Then", pronoun, "left", "."]])
    spans = [[0, 5], [2]] if pronoun == "she" else [[0], [2, 5]]
    doc.chains = [
        Chain(n, [doc.mention_of_words(at, at + 1) for at in places]) for n, places in enumerate(spans)
    ]
    return doc


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ANAPHORA_CACHE", str(tmp_path / "cache"))
    write_base(tmp_path / "base")
    stories = [
        story(*parts)
        for parts in itertools.product(["Ada", "Eva", "Ina", "Uma"], ["Bo", "Cy", "Jo"], ["she", "he"])
    ]
    formats.write(stories[:18], tmp_path / "train.jsonl")
    formats.write(stories[18:], tmp_path / "dev.jsonl")
    (tmp_path / "recipe.toml").write_text(RECIPE)
    return tmp_path


def run(folder, name, recipe=None):
    recipe = recipe or Recipe.load(folder / "recipe.toml")
    return train(
        recipe, folder, folder / name, folder / f"{name}-work", threads=1, encoder_source=folder / "base"
    )


def test_the_command_trains_a_model_that_load_opens(folder, capsys):
    options = {
        "--data": folder,
        "-o": folder / "out",
        "--work": folder / "work",
        "--encoder": folder / "base",
    }
    assert main(["train", str(folder / "recipe.toml"), *map(str, itertools.chain(*options.items()))]) == 0
    assert float(re.fullmatch(r"toy dev: CoNLL F1 (.*)\n", capsys.readouterr().out)[1]) > 90
    doc = anaphora.load(folder / "out")("Uma met Jo. Then he left.")
    assert [[mention.text for mention in chain.mentions] for chain in doc.chains] == [["Uma"], ["Jo", "he"]]


def test_a_resumed_run_gives_the_same_weights(folder, monkeypatch):
    recipe = Recipe.load(folder / "recipe.toml")
    recipe.corpus[0].epochs, recipe.corpus[0].dev = 3, None
    run(folder, "whole", recipe)
    step, steps = loop.Trainer._step, []

    def interrupted(self, *arguments):
        steps.append(self.done)
        if steps == list(range(6)):
            raise KeyboardInterrupt
        return step(self, *arguments)

    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(loop.Trainer, "_step", interrupted)
    with pytest.raises(KeyboardInterrupt):
        run(folder, "resumed", recipe)
    run(folder, "resumed", recipe)
    assert steps[5:7] == [5, 5]
    resumed, whole = (load_weights(folder / name) for name in ("resumed", "whole"))
    assert all(torch.equal(resumed[name], whole[name]) for name in whole)
    made = ModelConfig.load(folder / "whole").origin
    assert made["recipe"]["seed"] == recipe.seed and len(made["data"]["train.jsonl"]["sha256"]) == 64


@pytest.mark.parametrize(("quantise", "tolerance"), [(False, 1e-4), (True, 0.08)])
def test_the_exported_graphs_agree_with_pytorch(resolver, tmp_path, monkeypatch, quantise, tolerance):
    """Every graph gets what it gets on a real text, with the shipped weights and two attention heads."""
    config = ModelConfig.load(model_folder("fast"))
    config.encoder = replace(config.encoder, heads=[[5, 0], [6, 1]])
    weights = load_weights(model_folder("fast"))
    network = Network(config, len(weights["words.mean"]))
    network.load_state_dict(
        weights
        | {f"links.{n}": torch.full_like(getattr(network.links, n), 0.02) for n in ("attention", "attended")}
    )
    export(network, config, tmp_path, quantise=quantise)
    shutil.copy(model_folder("fast") / ADAPTERS, tmp_path)
    exported = anaphora.load(tmp_path, threads=1)
    names = {id(getattr(exported._model, name)): name for name, _ in network.named_children()}
    call, compared = Graph.__call__, set()

    def comparing(graph, **inputs):
        outputs = call(graph, **inputs)
        with torch.no_grad():
            expected = getattr(network, names[id(graph)])(**{k: torch.tensor(v) for k, v in inputs.items()})
        for got, wanted in zip(outputs, expected if isinstance(expected, tuple) else [expected], strict=True):
            assert np.linalg.norm(got - wanted.numpy()) <= tolerance * np.linalg.norm(wanted.numpy())
        compared.add(names[id(graph)])
        return outputs

    monkeypatch.setattr(Graph, "__call__", comparing)
    exported("The harbour master sold her boat to two brothers. They painted it, and she was glad.")
    assert compared == set(names.values())


def test_each_weight_is_stored_once_and_comes_back(tmp_path):
    config = ModelConfig.load(model_folder("tiny"))
    config.encoder = replace(config.encoder, heads=[[0, 0]])
    network = Network(config, 32)
    torch.nn.init.normal_(network.links.attention)
    export(network, config, tmp_path)
    weights, stored = network.state_dict(), load_weights(tmp_path)
    assert stored.keys() == weights.keys()
    assert all((stored[name] - value).norm() <= 0.03 * value.norm() for name, value in weights.items())
    assert (
        sum(map(torch.numel, load_file(tmp_path / WEIGHTS).values()))
        < sum(map(torch.numel, weights.values())) / 20
    )


def test_training_can_start_from_a_model(folder):
    run(folder, "first")
    (folder / "more.toml").write_text(
        f"start_from = '{folder / 'first'}'\nlearning_rate = 1e-5\n"
        "[[corpus]]\nscheme = 'mine'\ntrain = 'train.jsonl'\ndev = 'dev.jsonl'\nepochs = 1\n"
    )
    assert run(folder, "second", Recipe.load(folder / "more.toml"))["mine"] > 0.9
    assert anaphora.load(folder / "second").schemes == ("default", "mine")
    assert len(load_weights(folder / "second")["words.mean"]) == WIDTH


def chains(model, text):
    return [[mention.text for mention in chain.mentions] for chain in anaphora.load(model)(text).chains]


@pytest.mark.parametrize("neurons", [1, 0.5])
def test_adapters_are_merged_into_the_encoder_that_runs(folder, monkeypatch, neurons):
    recipe = Recipe.load(folder / "recipe.toml")
    recipe.corpus[0].epochs, recipe.corpus[0].adapting_epochs = 8, 8
    recipe.adapt = Adapt(rank=4, outputs=[1, 2], learning_rate=0.01, head_learning_rate=0.01, dropout=0.05)
    recipe.adapt.neurons, recipe.encoder = neurons, replace(recipe.encoder, heads=[[1, 0]])
    monkeypatch.setattr("anaphora.training._pruning._BLOCK", 8)
    assert run(folder, "adapted", recipe)["toy"] > 0.9
    config, words = ModelConfig.load(folder / "adapted"), [[40], [50, 51], [60], [70, 71, 72]]
    ids = [[subword for word in words for subword in word]]
    trained = Adapted(folder / "base", config.encoder, rank=4, start=folder / "adapted" / ADAPTERS)(ids)
    plain = Adapted(folder / "base", config.encoder, rank=4)(ids)
    stored = load_file(folder / "adapted" / ADAPTERS)
    kept = sum(len(value) for name, value in stored.items() if name.endswith(KEPT_NEURONS))
    assert kept == pytest.approx(neurons % 1 * LAYERS * 2 * WIDTH, abs=8)
    for quantise in (True, False):
        built = prepare(
            config.encoder, folder / "base", adapters=folder / "adapted" / ADAPTERS, quantise=quantise
        )
        for got, wanted, other in zip(
            map(torch.tensor, Encoder(built).outputs(words)), trained, plain, strict=True
        ):
            assert (got - wanted).norm() < (got - other).norm() / 2


def test_a_stage_is_trained_first_and_then_given_heads(folder, monkeypatch):
    (folder / "stages").mkdir()
    (folder / "stages/first.toml").write_text(RECIPE.replace(f"layers = {LAYERS}", "layers = 1"))
    monkeypatch.setattr("anaphora.training._run.STAGES", folder / "stages")
    (folder / "more.toml").write_text(
        "start_from = 'first'\nheads = [[0, 1], [1, 0]]\n"
        "[[corpus]]\nscheme = 'toy'\ntrain = 'train.jsonl'\nepochs = 2\n"
    )
    run(folder, "second", Recipe.load(folder / "more.toml"))
    assert ModelConfig.load(folder / "second-work/first").encoder.heads == []
    assert ModelConfig.load(folder / "second").encoder.layers == 1
    assert load_weights(folder / "second")["links.attention"].any(dim=1).all()
    assert chains(folder / "second", "Eva met Jo. Then she left.") == [["Eva", "she"], ["Jo"]]


def test_a_model_keeps_a_share_of_the_adapters_that_it_starts_from(folder):
    recipe = Recipe.load(folder / "recipe.toml")
    recipe.corpus[0].epochs, recipe.corpus[0].adapting_epochs = 1, 1
    run(folder, "first", recipe)
    recipe.corpus[0].adapting_epochs = 0
    run(folder, "second", replace(recipe, encoder=None, start_from=str(folder / "first"), adapters_share=0.5))
    whole, kept = (load_file(folder / name / ADAPTERS) for name in ("first", "second"))
    for name in (name.removesuffix("up") for name in whole if name.endswith(".up")):
        change, part = (each[f"{name}up"].float() @ each[f"{name}down"].float() for each in (whole, kept))
        assert (part - change / 2).norm() < change.norm() / 100
    assert anaphora.load(folder / "second")("Eva left.").words
    with pytest.raises(InputError, match="adapters_share needs start_from"):
        run(folder, "third", replace(recipe, adapters_share=0.5))


def test_a_partial_corpus_teaches_holding_back_only_where_it_gives_the_nearest_antecedent():
    """Of *a pump*, *a valve* (unlabelled), *the pump*, *a hose* (unlabelled), *it* and *the tank*."""
    mentions, table = np.zeros(6, LABEL), np.zeros(6, MENTION)
    mentions["entity"], mentions[NEAREST] = [0, -1, 0, -2, 0, 1], [0, 0, 0, 0, 1, 1]
    table["number"] = heads = np.arange(6)
    earlier = np.tri(6, k=-1, dtype=bool)
    right = earlier & (mentions["entity"][:, None] == mentions["entity"])
    known = [np.flatnonzero(row).tolist() for row in earlier & _known(mentions, table, heads, right)]
    assert known == [[], [], [0], [], [0, 2, 3], [0, 1, 2, 3, 4]]


def test_integer_products_give_the_gradient_of_exact_ones(folder, monkeypatch):
    monkeypatch.setattr("anaphora.training._adapters.fast_dtype", lambda: torch.float32)
    gradients = []
    for integers in (False, True):
        monkeypatch.setattr("anaphora.training._adapters.wants_integers", lambda wanted=integers: wanted)
        torch.manual_seed(0)
        encoder = Adapted(folder / "base", EncoderSpec("toy/base", LAYERS), rank=4)
        (states,) = encoder([[40, 50, blend(51, 52), 60], [70, 71]])
        (states * torch.randn_like(states)).sum().backward()
        gradients.append(torch.cat([each.grad.ravel() for each in encoder.parameters()]))
    assert not torch.equal(*gradients)
    assert torch.cosine_similarity(*gradients, dim=0) > 0.99


def test_a_distilled_model_needs_no_base_encoder(folder, monkeypatch):
    run(folder, "teacher")
    (folder / "small.toml").write_text(
        f"start_from = '{folder / 'teacher'}'\nwords_per_step = 40\n"
        "[distil]\ntext = 'train.jsonl'\nwidth = 16\nlayers = 2\nword_width = 24\n"
        "[adapt]\nlearning_rate = 0.01\nhead_learning_rate = 0.01\ndropout = 0.05\n"
        "[[corpus]]\nscheme = 'toy'\ntrain = 'train.jsonl'\nepochs = 0\nadapting_epochs = 20\n"
    )
    run(folder, "student", Recipe.load(folder / "small.toml"))
    # A second run finds the teacher's labels and the checkpoints.
    monkeypatch.setattr("anaphora.training._lessons._teach", None)
    weights = (folder / "student/words.onnx").read_bytes()
    run(folder, "student", Recipe.load(folder / "small.toml"))
    assert (folder / "student/words.onnx").read_bytes() == weights
    monkeypatch.setenv("ANAPHORA_CACHE", str(folder / "empty"))
    assert chains(folder / "student", "Eva met Jo. Then he left.") == [["Eva"], ["Jo", "he"]]
    assert not (folder / "empty").exists()


@pytest.mark.parametrize(
    ("objective", "scorer"), [("pair", "factored"), ("ranking", "original"), ("entity", "factored")]
)
def test_every_objective_and_scorer_learns(folder, objective, scorer):
    recipe = Recipe.load(folder / "recipe.toml")
    recipe.objective, recipe.shape.scorer, recipe.corpus[0].dev = objective, scorer, None
    run(folder, "model", recipe)
    assert chains(folder / "model", "Eva met Jo. Then she left.") == [["Eva", "she"], ["Jo"]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("epochs = 16", "epoch = 16", r"unknown setting corpus\[1\]\.epoch"),
        ("epochs = 16", "epochs = 'many'", r"corpus\[1\]\.epochs must be of type float"),
        ('scheme = "toy"', "", r"corpus\[1\] lacks 'scheme'"),
        ("dropout = 0.05", "dropout 0.05", "line 4"),
    ],
)
def test_a_bad_recipe_names_the_setting(folder, old, new, message):
    (folder / "recipe.toml").write_text(RECIPE.replace(old, new))
    with pytest.raises(InputError, match=rf"recipe\.toml: .*{message}"):
        Recipe.load(folder / "recipe.toml")


def test_a_folder_of_other_files_is_not_overwritten(folder):
    with pytest.raises(InputError, match="not a model folder"):
        run(folder, "base")


@pytest.mark.parametrize(
    "name",
    [
        "fast",
        "accurate",
        "tiny",
        "multilingual",
        "stages/six-layers",
        "stages/ten-layers",
        "stages/eleven-languages",
    ],
)
def test_the_shipped_recipes_leave_out_non_commercial_genres(name):
    excluded = Recipe.load(name).corpus[0].exclude
    assert {f"GUM_{genre}_*" for genre in ("essay", "fiction", "letter", "podcast", "whow")} <= set(excluded)


@pytest.mark.parametrize("name", ["craft", "norwegian"])
def test_the_guides_recipes_have_a_dev_set_to_tune_on(name):
    assert Recipe.load(name).corpus[0].dev
