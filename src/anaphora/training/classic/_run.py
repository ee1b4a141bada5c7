"""One training run of a feature model, from a recipe and a corpus folder to a model folder."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from anaphora import metrics
from anaphora._files import staging
from anaphora._resolver import NEURAL, Resolver, architecture_of, model_folder
from anaphora.classic import (
    ClassicConfig,
    ClassicModel,
    Options,
    Parser,
    Passage,
    complete_syntax,
    has_syntax,
    open_classic,
    save_detector,
    save_links,
)
from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.evaluation import has_singletons, predict
from anaphora.neural import CONFIG, open_model
from anaphora.training.classic._detector import fit_detectors
from anaphora.training.classic._fitting import Boosting
from anaphora.training.classic._linker import fit_links, label
from anaphora.training.classic._recipe import ClassicRecipe

_log = logging.getLogger("anaphora")

# A pair classifier has seen only mentions with an antecedent, so something else must say which those are.
_OPTIONS = {
    "mention-pair": Options(anaphoric=0.45),
    "mention-rank": Options(link=0.4),
    "entity": Options(link=0.4),
}


def train(
    recipe: ClassicRecipe,
    docs: Sequence[Document],
    dev: Sequence[Document],
    output: Path,
    *,
    threads: int | None = None,
    encoder_source: Path | None = None,
    progress: bool = False,
    origin: dict[str, Any] | None = None,
) -> dict[str, float]:
    """Train on `docs`, which get any missing syntax, and write the model. Returns its CoNLL F1 on `dev`."""
    _check_output(output)
    open_neural = partial(open_model, threads=threads, encoder=encoder_source)
    start = None
    if recipe.start_from:
        folder = model_folder(recipe.start_from)
        if (found := architecture_of(folder)) != recipe.architecture:
            raise InputError(
                f"a {recipe.architecture} model cannot start from {recipe.start_from}, which is {found}"
            )
        start = open_classic(folder, {}, model_folder, open_neural)
    parser_folder = model_folder(recipe.parser)
    if architecture_of(parser_folder) != NEURAL:
        raise InputError(f"the parser must be a neural model, and {recipe.parser} is none")
    parser = Parser(partial(open_neural, parser_folder), recipe.language)
    for doc in tqdm(docs, "syntax", disable=None if progress else True):
        complete_syntax(doc, parser.reading)
    with threadpool_limits(threads):
        model = fit(recipe, docs, parser, start, threads)
    with staging(output) as staged:
        save(replace(model, config=replace(model.config, origin=origin or {})), staged)
    if not dev:
        return {}
    _log.info("Scoring on the dev set")
    # Only English has a parser that ships, so other languages are scored with the corpus's own trees.
    own_syntax = recipe.language != "en" and all(has_syntax(word) for doc in dev for word in doc.words)
    predicted = predict(Resolver(model), dev, "words", scheme=recipe.scheme, gold_syntax=own_syntax)
    return {recipe.scheme: metrics.score(dev, list(predicted), singletons=model.config.singletons).conll_f1}


def fit(
    recipe: ClassicRecipe,
    docs: Sequence[Document],
    parser: Parser,
    start: ClassicModel | None,
    threads: int | None,
) -> ClassicModel:
    """The model of documents that have syntax."""
    usual = start.config.options if start else _OPTIONS[recipe.architecture]
    options = usual.changed(recipe.options, recipe.architecture)
    boosting, passages = Boosting(recipe.trees, recipe.seed, threads), [Passage(doc) for doc in docs]
    _log.info("Fitting the mention classifiers")
    detectors = fit_detectors(passages, boosting, start.detector if start else None)
    _log.info("Fitting the links")
    labelled = label(passages, detectors, options)
    links = fit_links(
        labelled, recipe.architecture, recipe.objective, boosting, start.links if start else None
    )
    config = ClassicConfig(recipe.architecture, recipe.language, recipe.scheme, has_singletons(docs))
    # A folder must still be found from wherever the model is loaded.
    parser_name = (
        recipe.parser if model_folder(recipe.parser) != Path(recipe.parser) else Path(recipe.parser).resolve()
    )
    config = replace(
        config, parser=str(parser_name), entity_types=list(detectors[-1].entity_types), options=options
    )
    return ClassicModel(config, parser, detectors[-1], links)


def save(model: ClassicModel, folder: Path) -> None:
    assert model.detector and model.links
    save_detector(model.detector, folder)
    save_links(model.links, folder)
    model.config.save(folder)


def _check_output(output: Path) -> None:
    if (output / CONFIG).is_file():
        if architecture_of(output) == NEURAL:
            raise InputError(
                "holds a neural model, which a feature model does not replace; name a new folder", output
            )
    elif output.exists() and (output.is_file() or any(output.iterdir())):
        raise InputError("exists and is not a model folder; name a new folder", output)
