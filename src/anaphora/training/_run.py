"""One training run, from a recipe and a corpus folder to a model folder."""

from __future__ import annotations

import hashlib
import logging
import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import torch
from safetensors.torch import save
from tqdm import tqdm

from anaphora._files import atomic_write
from anaphora._resolver import model_folder
from anaphora.document import Document
from anaphora.encoder import GRAPH, Encoder, EncoderSpec, checksum, download, pin, seal
from anaphora.errors import InputError
from anaphora.neural import ADAPTERS, BUNDLED, CONFIG, WEIGHTS, ModelConfig, NeuralModel, encoder_folder
from anaphora.training import _corpora as corpora
from anaphora.training._adapters import Adapted, shrink
from anaphora.training._batches import Variants, schedule
from anaphora.training._configure import configure, finder_of
from anaphora.training._distil import Imitation
from anaphora.training._encoding import encoded
from anaphora.training._examples import Example, Preparer
from anaphora.training._export import export
from anaphora.training._lessons import by_scheme, lessons
from anaphora.training._loop import Trainer, loss_of
from anaphora.training._network import Network
from anaphora.training._origin import origin
from anaphora.training._pruning import prune
from anaphora.training._recipe import STAGES, Corpus, Distil, Recipe
from anaphora.training._student import Student
from anaphora.training._tuning import dev_sets, tune
from anaphora.training._weights import load_weights

_log = logging.getLogger("anaphora")
_AUXILIARY_SHARE = 0.75  # of a stage, so that its end belongs to the schemes that users get
_TEACHER_SHARE = 0.6
_SAMPLED_STEPS = 40

Steps = list[list[Example]]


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

    `work` keeps the encoder's output and the checkpoints, from which the same call resumes.
    """
    if output.exists() and not (output / CONFIG).is_file() and (output.is_file() or any(output.iterdir())):
        raise InputError("exists and is not a model folder; name a new folder", output)
    torch.set_flush_denormal(True)  # a third faster: most probabilities here are next to nothing
    if threads:
        torch.set_num_threads(threads)
    dev_sets(recipe, data)  # A bad one should not come to light after the training.
    if (stage := STAGES / f"{recipe.start_from}.toml") in STAGES.iterdir():
        start: Path | None = work / stage.stem
        if not (work / stage.stem / CONFIG).is_file():
            _log.info("Training %s first", stage.stem)
            train(
                Recipe.load(stage),
                data,
                work / stage.stem,
                work,
                threads=threads,
                encoder_source=encoder_source,
                progress=progress,
            )
    else:
        start = model_folder(recipe.start_from) if recipe.start_from else None
    run = _Run(recipe, start, data, work, threads, encoder_source, progress)
    folder = run.model()
    scores = tune(folder, recipe, data, threads=threads, source=encoder_source)
    for path in sorted(filter(Path.is_file, folder.rglob("*")), key=lambda path: path.name == CONFIG):
        target = output / path.relative_to(folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        with path.open("rb") as source, atomic_write(target, binary=True) as file:
            shutil.copyfileobj(source, file)
    return scores


class _Run:
    """Trains the networks over the frozen encoder, and then the encoder along with them."""

    def __init__(
        self,
        recipe: Recipe,
        start: Path | None,
        data: Path,
        work: Path,
        threads: int | None,
        source: Path | None,
        progress: bool,
    ) -> None:
        self.recipe, self.start, self.data, self.work = recipe, start, data, work
        self.threads, self.source, self.progress = threads, source, progress
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        main = [corpus for corpus in recipe.corpus if corpus.same_text_as is None]
        find = finder_of(recipe, self.start, source)
        documents = [corpora.read_training(corpus, recipe.corpus, data, find) for corpus in main]
        self.config = configure(recipe, main, documents, self.start, source)
        if self.config.encoder.bundled and any(corpus.adapting_epochs for corpus in main):
            raise InputError(f"the encoder of {recipe.start_from} takes no adapters; use no adapting_epochs")
        self.adapters = (start or work) / ADAPTERS
        if recipe.adapters_share < 1:
            if not self.config.encoder.adapters:
                raise InputError("adapters_share needs start_from, and a model that has adapters")
            shrunk = work / f"adapters-{self.config.encoder.adapters[:10]}-{recipe.adapters_share}" / ADAPTERS
            shrink(self.adapters, recipe.adapters_share, shrunk)
            self.adapters, self.config.encoder = shrunk, pin(self.config.encoder, source, shrunk)
        self.built = encoder_folder(self.adapters.parent, self.config, source)
        self.preparer = Preparer(self.config, Encoder(self.built, threads), work / "states")
        self.corpora = list(zip(main, documents, strict=True))
        labels = self.config.tags, self.config.relations, self.config.entity_types
        self.digest = hashlib.sha256(repr((self.config.encoder, *labels)).encode())
        self.digest.update((self.start / WEIGHTS).read_bytes() if self.start else b"")
        self.folder = work

    def model(self) -> Path:
        """The folder of the trained and exported model."""
        network = self._network()
        if steps := self._steps(adapting=False):
            examples = {id(example): example for step in steps for example in step}.values()
            for example in tqdm(examples, "encoding", disable=None if self.progress else True):
                self.preparer.encode(example)
            if not self.start:
                _standardise(network, steps)
            network = self._trained(network, steps, None)
        if self.recipe.distil:
            network = self._distilled(network, self.recipe.distil)
        elif steps := self._steps(adapting=True):
            network = self._trained(self._with_encoder(network, steps), steps, self.recipe.adapt)
        folder = self.folder / "model"
        folder.mkdir(exist_ok=True)
        self._write_encoder(network, folder)
        paths = [path for corpus in self.recipe.corpus for path in (corpus.train, corpus.dev)]
        self.config.origin = origin(
            self.recipe, self.data, [*paths, self.recipe.distil.text if self.recipe.distil else None]
        )
        export(network, self.config, folder)
        return folder

    def _examples(
        self, corpus: Corpus, docs: list[Document], names: list[str], epochs: float, seed: str
    ) -> list[Variants]:
        """The variants that `epochs` read of each document. All but the first get windows of another size."""
        _log.info("Reading %s: %d documents, %d variants", corpus.train, len(docs), len(names))
        laid_over = [other.scheme for other in self.recipe.corpus if other.same_text_as == corpus.scheme]
        schemes, usual = [corpus.scheme, *([] if corpus.partial else laid_over)], self.recipe.window
        prepared = []
        for place, doc in enumerate(tqdm(docs, corpus.scheme, disable=None if self.progress else True)):
            variants: Variants = []
            for number, name in enumerate(names):
                rng = Random(f"{seed}{doc.id} {number} {name}")
                window = min(400, round(usual * rng.uniform(0.7, 1.25))) if number else usual
                is_read = (number - place) % len(names) + place / len(docs) < epochs
                made = corpora.variant(doc, name, rng) if is_read else []
                variants.append([e for each in made if (e := self.preparer(each, corpus, window, schemes))])
            prepared.append(variants)
        return prepared

    def _steps(self, *, adapting: bool, taught: Sequence[Example] = ()) -> Steps:
        plan = []
        for corpus, docs in self.corpora:
            if epochs := corpus.adapting_epochs if adapting else corpus.epochs:
                names = (adapting and corpus.adapting_variants) or corpus.variants
                examples = self._examples(corpus, docs, names, epochs, f"{self.recipe.seed} " * adapting)
                plan.append((examples, epochs, _AUXILIARY_SHARE if corpus.auxiliary else 1.0))
        plan += [(own, 1, _TEACHER_SHARE) for own in by_scheme(taught)]
        return schedule(plan, self.recipe.words_per_step, Random(self.recipe.seed + adapting))

    def _trained(self, network: Network, steps: Steps, settings: object) -> Network:
        words = sum(len(example) for step in steps for example in step)
        what = "the networks" if network.encoder is None else "the networks and the encoder"
        _log.info("Training %s on %s words in %s steps", what, f"{words:,}", f"{len(steps):,}")
        # A checkpoint belongs to one set of settings, texts and labels, and to the stages before it.
        shared = {name: value for name, value in vars(self.recipe).items() if name not in ("corpus", "adapt")}
        self.digest.update(repr((shared, settings)).encode())
        for example in (example for step in steps for example in step):
            self.digest.update(example.states.name.encode())
            self.digest.update(b"".join(labels.mentions.tobytes() for labels in example.labels.values()))
        self.folder = self.work / f"run-{self.digest.hexdigest()[:10]}"
        self.folder.mkdir(exist_ok=True)
        trainer = Trainer(
            network.to(self.device), self.config, self.recipe, self.folder / "checkpoint.safetensors"
        )
        trainer.run(steps, progress=self.progress)
        return trainer.averaged

    def _network(self) -> Network:
        torch.manual_seed(self.recipe.seed)
        network = Network(self.config, self.preparer.encoder.width, self.recipe.dropout)
        if self.start:
            before = ModelConfig.load(self.start)
            old = list(before.schemes)
            # A new scheme starts as a copy of the old default.
            order = [old.index(scheme) if scheme in old else 0 for scheme in self.config.schemes]
            weights = load_weights(self.start)
            if before.encoder.heads != self.config.encoder.heads:
                weights |= {
                    f"links.{name}": getattr(network.links, name) for name in ("attention", "attended")
                }
            network.load_state_dict(
                {n: w[order] if n in Network.BY_SCHEME else w for n, w in weights.items()}
            )
        return network

    def _with_encoder(self, head: Network, steps: Steps) -> Network:
        adapt, old = self.recipe.adapt, self.config.encoder
        changes = {name: value for name in ("layers", "outputs") if (value := getattr(adapt, name))}
        self.config.encoder = spec = replace(old, **changes)
        if not adapt.frozen < spec.layers or not all(0 < number <= spec.layers for number in spec.outputs):
            raise InputError(f"adapt.frozen and adapt.outputs do not fit an encoder of {spec.layers} layers")
        torch.manual_seed(self.recipe.seed)
        network = Network(self.config, self.preparer.encoder.width, adapt.dropout)
        network.load_state_dict(head.state_dict())
        network.encoder = encoder = Adapted(
            self.source or download(spec),
            spec,
            rank=adapt.rank,
            frozen=adapt.frozen,
            start=self.adapters if spec.adapters else None,
        )
        network.to(self.device)
        is_same = (spec.outputs or [spec.layers]) == (old.outputs or [old.layers])
        if not is_same or not (self.start or any(corpus.epochs for corpus, _ in self.corpora)):
            _standardise(network, steps)
        if adapt.neurons < 1:
            _log.info("Pruning the encoder")

            def loss(step: list[Example]) -> torch.Tensor:
                return loss_of(network, self.config, self.recipe.objective, step)[0]

            prune(encoder, adapt.neurons, (partial(loss, step) for step in steps[: 2 * _SAMPLED_STEPS]))
        return network

    def _distilled(self, teacher: Network, settings: Distil) -> Network:
        assert self.start is not None
        model = NeuralModel(self.start, ModelConfig.load(self.start), self.preparer.encoder, self.threads)
        _log.info("Labelling %s with %s", settings.text, self.recipe.start_from)
        labelled = lessons(
            model, self.digest.hexdigest() + checksum(self.start / CONFIG), self.preparer, settings, self.data
        )
        examples = list(tqdm(labelled, "labelling", disable=None if self.progress else True))
        self.digest.update(repr((settings, [example.states.name for example in examples])).encode())
        checkpoint = self.work / f"student-{self.digest.hexdigest()[:10]}.safetensors"

        config, shape = self.config, self.config.shape
        config.shape = replace(
            shape,
            width=settings.word_width or shape.width,
            mention=shape.mention or shape.width,
            recurrent_layers=settings.recurrent_layers,
        )
        config.antecedents = settings.antecedents
        config.encoder = EncoderSpec(config.encoder.repository, settings.layers, bundled=True)
        pupil = Network(config, settings.width)
        pupil.encoder = Student(self.built, settings.width, settings.layers)
        imitation = Imitation(pupil, teacher).to(self.device)
        imitation.fit(examples, settings.epochs, checkpoint, self.progress)
        network = Network(config, settings.width, self.recipe.adapt.dropout)
        imitation.hand_over(teacher.to(self.device), network)
        return self._trained(network, self._steps(adapting=True, taught=examples), self.recipe.adapt)

    def _write_encoder(self, network: Network, folder: Path) -> None:
        """Give the model what its encoder has beyond the base, and take the encoder off the network."""
        encoder, network.encoder = network.encoder, None
        if isinstance(encoder, Adapted):
            (folder / ADAPTERS).write_bytes(save(encoder.adapters()))
            self.config.encoder = pin(self.config.encoder, self.source, folder / ADAPTERS)
        elif isinstance(encoder, Student):
            encoder.write(folder / BUNDLED)
            seal(folder / BUNDLED)
            # Its checksum keeps this encoder's cached states apart from another student's.
            self.config.encoder = replace(
                self.config.encoder, sha256={GRAPH: checksum(folder / BUNDLED / GRAPH)}
            )
        elif self.config.encoder.adapters:
            shutil.copyfile(self.adapters, folder / ADAPTERS)
        elif self.start and self.config.encoder.bundled:
            shutil.copytree(self.start / BUNDLED, folder / BUNDLED, dirs_exist_ok=True)


@torch.no_grad()
def _standardise(network: Network, steps: Steps) -> None:
    sample = torch.cat([encoded(network, step).states for step in steps[:_SAMPLED_STEPS]])
    network.words.mean.copy_(sample.mean(0))
    network.words.spread.copy_(sample.std(0) + 1e-3)
