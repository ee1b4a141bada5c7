"""One training run, from a recipe and a corpus folder to a model folder."""

from __future__ import annotations

import hashlib
import logging
import shutil
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.torch import load_file
from tqdm import tqdm

from anaphora._files import atomic_write
from anaphora.document import Document
from anaphora.encoder import Encoder, prepare
from anaphora.encoder.store import pin
from anaphora.errors import InputError
from anaphora.neural.config import CONFIG, WEIGHTS, Decoding, ModelConfig
from anaphora.resolver import model_folder
from anaphora.training import corpora
from anaphora.training.batches import Variants, schedule
from anaphora.training.examples import Example, Preparer, tag_of
from anaphora.training.export import export
from anaphora.training.lexicon import lexicon
from anaphora.training.loop import Trainer
from anaphora.training.network import Network
from anaphora.training.recipe import Corpus, Recipe
from anaphora.training.tuning import tune

_log = logging.getLogger("anaphora")
_RAREST_LABEL = 3
_AUXILIARY_SHARE = 0.75  # of the run, so that its end belongs to the schemes that users get


def train(
    recipe: Recipe,
    data: Path,
    output: Path,
    work: Path,
    *,
    threads: int | None = None,
    encoder_source: Path | None = None,
    progress: bool = False,
) -> dict[str, float]:
    """Train, export and tune a model. Returns each scheme's CoNLL F1 on its dev set.

    `work` keeps the encoder's output and the checkpoint, from which the same call resumes.
    """
    if output.exists() and not (output / CONFIG).is_file() and (output.is_file() or any(output.iterdir())):
        raise InputError("exists and is not a model folder; name a new folder", output)
    main = [corpus for corpus in recipe.corpus if corpus.same_text_as is None]
    documents = [corpora.read_training(corpus, recipe.corpus, data) for corpus in main]
    dev = {c.scheme: corpora.read(data / c.dev) for c in recipe.corpus if c.dev and not c.partial}
    config = _configure(recipe, main, documents, encoder_source)
    encoder = Encoder(prepare(config.encoder, encoder_source), threads)

    preparer = Preparer(config, encoder, work / "states")
    prepared = [
        (
            _prepare(recipe, corpus, docs, preparer, progress),
            corpus.epochs,
            _AUXILIARY_SHARE if corpus.auxiliary else 1,
        )
        for corpus, docs in zip(main, documents, strict=True)
    ]
    del documents
    steps = schedule(prepared, recipe.words_per_step, Random(recipe.seed))
    _log.info(
        "Training on %s words in %s steps", f"{sum(len(e) for s in steps for e in s):,}", f"{len(steps):,}"
    )

    # A checkpoint belongs to one recipe on one set of texts and labels.
    digest = hashlib.sha256(repr((recipe, config.tags, config.relations, config.entity_types)).encode())
    for example in (example for step in steps for example in step):
        digest.update(
            example.states.name.encode() + b"".join(x.mentions.tobytes() for x in example.labels.values())
        )
    run = work / f"run-{digest.hexdigest()[:10]}"
    run.mkdir(exist_ok=True)
    torch.set_flush_denormal(True)  # a third faster: most probabilities here are next to nothing
    if threads:
        torch.set_num_threads(threads)
    network = _network(recipe, config, encoder.width, steps).to(
        "cuda" if torch.cuda.is_available() else "cpu"
    )
    trainer = Trainer(network, config, recipe, run / "checkpoint.safetensors")
    trainer.run(steps, progress=progress)

    export(trainer.averaged, config, run / "model")
    scores = tune(run / "model", encoder, dev, threads)
    output.mkdir(parents=True, exist_ok=True)
    for path in sorted((run / "model").iterdir(), key=lambda path: path.name == CONFIG):
        with path.open("rb") as source, atomic_write(output / path.name, binary=True) as target:
            shutil.copyfileobj(source, target)
    return scores


def _common(labels: Iterable[str | None]) -> list[str]:
    return sorted(label for label, count in Counter(labels).items() if label and count >= _RAREST_LABEL)


def _configure(
    recipe: Recipe, main: list[Corpus], documents: list[list[Document]], source: Path | None
) -> ModelConfig:
    """The new model's description, with the labels that its corpora have."""
    sizes: dict[str, Counter[bool]] = {corpus.scheme: Counter() for corpus in recipe.corpus}
    for corpus, docs in zip(main, documents, strict=True):
        for chain in (chain for doc in docs for chain in doc.chains if not corpus.partial):
            sizes[chain.attributes.get(corpora.SCHEME, corpus.scheme)][len(chain.mentions) == 1] += 1
    schemes = {}
    for scheme, counts in sizes.items():
        if not counts and not recipe.start_from:
            raise InputError(f"the recipe has no fully labelled corpus for the scheme {scheme!r}")
        # A stray singleton in a corpus that does not mark them is a slip.
        marked = counts[True] >= counts.total() / 10
        schemes[scheme] = Decoding() if marked else Decoding(singletons=False, mention=0.2)
    auxiliary = [corpus.scheme for corpus in recipe.corpus if corpus.auxiliary and not corpus.partial]
    if recipe.start_from:
        # Schemes that are not trained on drift, so they are kept for their weights and no longer offered.
        old = ModelConfig.load(model_folder(recipe.start_from))
        retired = [scheme for scheme in old.schemes if scheme not in schemes]
        schemes |= {scheme: old.schemes[scheme] for scheme in retired}
        return replace(old, schemes=schemes, auxiliary=auxiliary + retired, window=recipe.window)
    assert recipe.encoder is not None
    every = [doc for docs in documents for doc in docs]
    words = [word for doc in every for word in doc.words if word.head is not None and word.deprel]
    mentions = [mention for doc in documents[0] for chain in doc.chains for mention in chain.mentions]
    return ModelConfig(
        encoder=pin(recipe.encoder, source),
        language=recipe.language,
        schemes=schemes,
        auxiliary=auxiliary,
        shape=recipe.shape,
        window=recipe.window,
        tags=_common(tag_of(word.upos, word.xpos) for word in words if word.upos),
        relations=_common(word.deprel for word in words),
        entity_types=_common(mention.entity_type for mention in mentions),
        has_status=any(mention.status for mention in mentions),
        lexicon=lexicon(recipe.language),
    )


def _prepare(
    recipe: Recipe, corpus: Corpus, docs: list[Document], preparer: Preparer, progress: bool
) -> list[Variants]:
    """Encode every variant of every document. All but the first variant get windows of another size."""
    _log.info("Encoding %s: %d documents, %d variants", corpus.train, len(docs), len(corpus.variants))
    laid_over = [other.scheme for other in recipe.corpus if other.same_text_as == corpus.scheme]
    schemes = [corpus.scheme, *([] if corpus.partial else laid_over)]
    prepared = []
    for place, doc in enumerate(tqdm(docs, corpus.scheme, disable=None if progress else True)):
        variants: Variants = []
        for number, names in enumerate(corpus.variants):
            rng = Random(f"{doc.id} {number} {names}")
            window = min(400, round(recipe.window * rng.uniform(0.7, 1.25))) if number else recipe.window
            is_read = (number - place) % len(corpus.variants) < corpus.epochs
            made = corpora.variant(doc, names, rng) if is_read else []
            variants.append([e for each in made if (e := preparer(each, corpus, window, schemes))])
        prepared.append(variants)
    return prepared


def _network(recipe: Recipe, config: ModelConfig, encoder_width: int, steps: list[list[Example]]) -> Network:
    torch.manual_seed(recipe.seed)
    network = Network(config, encoder_width, recipe.dropout)
    if recipe.start_from:
        folder = model_folder(recipe.start_from)
        old = list(ModelConfig.load(folder).schemes)
        # A new scheme starts as a copy of the old default.
        order = [old.index(scheme) if scheme in old else 0 for scheme in config.schemes]
        weights = load_file(folder / WEIGHTS)
        network.load_state_dict({n: w[order] if n in Network.BY_SCHEME else w for n, w in weights.items()})
    else:
        sample = np.concatenate([np.load(e.states) for step in steps[:40] for e in step]).astype(np.float32)
        network.words.mean.copy_(torch.from_numpy(sample.mean(axis=0)))
        network.words.spread.copy_(torch.from_numpy(sample.std(axis=0) + 1e-3))
    return network
