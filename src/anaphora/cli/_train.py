"""`anaphora train`: a model from a corpus and flags, or from a recipe."""

from __future__ import annotations

import argparse
import warnings
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anaphora.cli._io import positive
from anaphora.errors import AnaphoraWarning, InputError, MissingExtraError

if TYPE_CHECKING:
    from anaphora.document import Document
    from anaphora.training import Recipe
    from anaphora.training.classic import ClassicRecipe

EXAMPLE = "anaphora train corpora/craft/train --dev corpora/craft/dev --start-from fast -o my-model"

_NEURAL = "neural"
_SHARED_FLAGS = ("architecture", "dev", "exclude", "scheme", "language", "start_from", "objective", "seed")
_NEURAL_FLAGS = ("epochs", "adapting_epochs", "base", "layers", "scorer")
_FEATURE_FLAGS = ("trees", "parser")
_OBJECTIVES = {_NEURAL: ("latent", "ranking", "pair", "entity"), "mention-rank": ("latent", "closest")}
_BASES = {True: ("FacebookAI/roberta-base", 6), False: ("FacebookAI/xlm-roberta-base", 8)}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="CORPUS|RECIPE",
        help="a labelled file or folder; or a .toml recipe, or the name of a shipped one",
    )
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="the model folder to write")
    parser.add_argument("--check", action="store_true", help="check the data and stop")
    parser.add_argument("--data", type=Path, default=Path(), metavar="DIR", help="the folder of the corpora")
    parser.add_argument(
        "--work",
        type=Path,
        default=Path(".anaphora-work"),
        metavar="DIR",
        help="keeps encoder output and checkpoints; the same command resumes from it (default: %(default)s)",
    )
    parser.add_argument("--threads", type=positive, metavar="N", help="CPU threads (default: all)")
    parser.add_argument(
        "--encoder", type=Path, metavar="DIR", help="the base encoder's files, instead of the hub"
    )

    add = parser.add_argument_group("with a corpus").add_argument
    add(
        "--architecture",
        choices=[_NEURAL, "mention-pair", "mention-rank", "entity"],
        help="the kind of model (default: that of --start-from, or else neural)",
    )
    add(
        "--dev", metavar="CORPUS", help="held-out documents to score on; a neural model is also tuned on them"
    )
    add(
        "--start-from",
        metavar="NAME|DIR",
        help="a model to go on from (default for English neural ones: fast; for others, try multilingual)",
    )
    add("--language", metavar="CODE", help="the corpus's language (default: en)")
    add(
        "--scheme",
        metavar="NAME",
        help="a name for the corpus's scheme (default: the files', or else custom)",
    )
    add("--exclude", action="append", metavar="PATTERN", help="leave out documents with such ids; repeatable")
    add(
        "--objective",
        metavar="NAME",
        help="latent (default); for neural also ranking, pair or entity, and for mention-rank closest",
    )
    add("--seed", type=positive, metavar="N", help="the seed of the run (default: 1)")

    add = parser.add_argument_group("neural models").add_argument
    add(
        "--epochs", type=positive, metavar="N", help="over the frozen encoder (default: 3, or 8 from nothing)"
    )
    add(
        "--adapting-epochs", type=positive, metavar="N", help="further epochs in which the encoder learns too"
    )
    add("--base", metavar="REPOSITORY", help="start from nothing on this encoder (default: RoBERTa or XLM-R)")
    add("--layers", type=positive, metavar="N", help="of that encoder (default: 6 for English, or else 8)")
    add("--scorer", choices=["factored", "original"], help="start from nothing with this link scorer")

    add = parser.add_argument_group("feature models").add_argument
    add("--trees", type=positive, metavar="N", help="boosted trees that score links (default: 300)")
    add("--parser", metavar="NAME|DIR", help="the neural model that gives syntax (default: fast)")


def run(args: argparse.Namespace) -> int:
    from anaphora.training import Recipe

    if args.output is None and not args.check:
        raise InputError("name the model folder to write with -o, or only check the data with --check")
    recipe = _stored_recipe(args) or _recipe_from_flags(args)
    scores = _train_neural(recipe, args) if isinstance(recipe, Recipe) else _train_classic(recipe, args)
    for scheme, score in scores.items():
        print(f"{scheme} dev: CoNLL F1 {100 * score:.1f}")
    return 0


def _train_neural(recipe: Recipe, args: argparse.Namespace) -> dict[str, float]:
    if not args.check:
        _require("train", "Training a neural model", "torch")
    for corpus in recipe.corpus:
        if not corpus.partial:
            _checked(args.data, corpus.train, corpus.dev, corpus.exclude, recipe.language)
    if args.check:
        return {}
    from anaphora.training import train

    return train(
        recipe,
        args.data,
        args.output,
        args.work,
        threads=args.threads,
        encoder_source=args.encoder,
        progress=True,
    )


def _train_classic(recipe: ClassicRecipe, args: argparse.Namespace) -> dict[str, float]:
    if not args.check:
        _require("train-classic", "Training a feature model", "lightgbm", "sklearn")
    docs, dev = _checked(args.data, recipe.train, recipe.dev, recipe.exclude, recipe.language)
    if args.check:
        return {}
    from anaphora.training import origin
    from anaphora.training.classic import train

    return train(
        recipe,
        docs,
        dev,
        args.output,
        threads=args.threads,
        encoder_source=args.encoder,
        progress=True,
        origin=origin(recipe, args.data, [recipe.train, recipe.dev]),
    )


def _require(extra: str, purpose: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise MissingExtraError.of(extra, purpose)


def _checked(
    folder: Path, train: str, dev: str | None, exclude: list[str], language: str
) -> tuple[list[Document], list[Document]]:
    from anaphora.text import check_language
    from anaphora.training import check_corpus, read_corpus

    docs, held_out = read_corpus(folder / train, exclude), read_corpus(folder / dev) if dev else []
    check_corpus(docs, folder / train, held_out, folder / dev if dev else None)
    with warnings.catch_warnings(record=True) as doubts:
        warnings.simplefilter("always")
        check_language(max((doc.text for doc in docs), key=len), language)
    if doubts:
        message = f"{folder / train}: the text does not seem to be in the language {language!r}; name its own"
        warnings.warn(f"{message} with --language, or in the recipe", AnaphoraWarning, stacklevel=1)
    return docs, held_out


def _stored_recipe(args: argparse.Namespace) -> Recipe | ClassicRecipe | None:
    from anaphora.training import RECIPES, Recipe
    from anaphora.training.classic import CLASSIC_RECIPES, ClassicRecipe

    source = args.source
    shipped = {path.stem for folder in (RECIPES, CLASSIC_RECIPES) for path in folder.glob("*.toml")}
    flags = (*_SHARED_FLAGS, *_NEURAL_FLAGS, *_FEATURE_FLAGS)
    exists = (args.data / source).exists()
    # `craft` is a recipe, and may also be the user's folder. Flags show which is meant.
    if source.lower().endswith(".toml") or (source in shipped and not (exists and _given(args, flags))):
        _refuse(args, flags, "is for training from a corpus; a recipe has its own settings")
        return ClassicRecipe.find(source) or Recipe.load(source)
    if source == "rules" and not exists:
        raise InputError("the rules model needs no training")
    if not exists:
        raise InputError(f"no such corpus, and the shipped recipes are {', '.join(sorted(shipped))}", source)
    return None


def _recipe_from_flags(args: argparse.Namespace) -> Recipe | ClassicRecipe:
    from anaphora import formats
    from anaphora._resolver import architecture_of, model_folder
    from anaphora.training.classic import ClassicRecipe

    inherited = architecture_of(model_folder(args.start_from)) if args.start_from else None
    architecture = args.architecture or inherited or _NEURAL
    if inherited == "rules":
        raise InputError("the rules model has no weights to start from")
    if inherited not in (None, architecture):
        raise InputError(f"a {architecture} model cannot start from {args.start_from}, which is {inherited}")
    if args.objective not in (None, *_OBJECTIVES.get(architecture, ())):
        known = ", ".join(_OBJECTIVES.get(architecture, ())) or "none to choose"
        raise InputError(f"{architecture} has no objective {args.objective!r}; it has {known}")
    scheme = (
        args.scheme or next((doc.scheme for doc in formats.read(args.data / args.source)), None) or "custom"
    )
    if architecture == _NEURAL:
        _refuse(args, _FEATURE_FLAGS, "is for feature models; choose one with --architecture")
        return _neural_recipe(args, scheme)
    _refuse(args, _NEURAL_FLAGS, "is for neural models")
    settings = _given(args, (*_SHARED_FLAGS, *_FEATURE_FLAGS))
    settings.update(architecture=architecture, train=args.source, scheme=scheme)
    return ClassicRecipe(**settings)


def _neural_recipe(args: argparse.Namespace, scheme: str) -> Recipe:
    from anaphora._resolver import model_folder
    from anaphora.encoder import EncoderSpec
    from anaphora.neural import ModelConfig, Shape
    from anaphora.text import ANY_LANGUAGE
    from anaphora.training import Corpus, Recipe

    anew, language, start = ("base", "layers", "scorer"), args.language or "en", args.start_from
    if start:
        _refuse(args, anew, "cannot change the model that training starts from")
        language = ModelConfig.load(model_folder(start)).language
        if args.language not in (None, language) and language != ANY_LANGUAGE:
            raise InputError(f"{start} is a model of the language {language}; start from multilingual")
    elif language == "en" and not _given(args, anew):
        start = "fast"
    corpus = Corpus(scheme, args.source, epochs=args.epochs or (3 if start else 8))
    for name, value in _given(args, ("dev", "exclude", "adapting_epochs")).items():
        setattr(corpus, name, value)
    settings = _given(args, ("objective", "seed"))
    settings["language"] = language
    if start:
        return Recipe([corpus], start_from=start, learning_rate=1e-3, **settings)
    base, layers = _BASES[language == "en"]
    encoder = EncoderSpec(args.base or base, args.layers or layers)
    return Recipe([corpus], encoder, shape=Shape(**_given(args, ("scorer",))), **settings)


def _given(args: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _refuse(args: argparse.Namespace, names: Iterable[str], reason: str) -> None:
    for name in _given(args, names):
        raise InputError(f"--{name.replace('_', '-')} {reason}")
