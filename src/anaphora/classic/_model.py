"""A loaded feature model: a parser, a mention stage and a linker."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from anaphora.classic import _rules as rules, _weights as weights
from anaphora.classic._config import ClassicConfig
from anaphora.classic._detection import Detector, detect
from anaphora.classic._forest import Forest
from anaphora.classic._linking import Clusterer, Scorer
from anaphora.classic._parser import Parser, complete_syntax
from anaphora.classic._passage import Passage
from anaphora.classic._scoring import score
from anaphora.decoding import DEFAULT, Policy, Progress, Scores, Thresholds, Wishes
from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.neural import NeuralModel
from anaphora.text import WordFinder, find_words

_LENDER = "mention-rank"  # of its classifiers, to `rules`


@dataclass(frozen=True)
class ClassicModel:
    """A `decoding.Model`."""

    config: ClassicConfig
    parser: Parser
    detector: Detector | None
    links: Forest | None

    @property
    def language(self) -> str:
        return self.config.language

    @property
    def find_words(self) -> WordFinder:
        return find_words

    @property
    def policies(self) -> dict[str, Policy]:
        """No cues, as its features have their say. Without singletons, only given mentions stand alone."""
        config = self.config
        thresholds = Thresholds(singleton=(config.options.singleton if config.singletons else 1) - 1e-5)
        policy = Policy(thresholds, {}, self.language, frozenset({"definitions", "speech"}))
        return dict.fromkeys((DEFAULT, config.scheme), policy)

    def reading(self, scheme: str, wishes: Wishes) -> _ClassicReading:
        return _ClassicReading(self, wishes)


class _ClassicReading:
    def __init__(self, model: ClassicModel, wishes: Wishes) -> None:
        self._model, self._wishes = model, wishes
        self._parsing = cache(model.parser.reading)

    def read(self, part: Document, progress: Progress | None = None) -> None:
        complete_syntax(part, self._parsing, progress)

    def scores(self, doc: Document) -> Scores:
        model, passage = self._model, Passage(doc)
        architecture, options = model.config.architecture, model.config.options
        by_rule = options.mentions == "rules"
        phrases = detect(
            passage, model.detector, by_rule=by_rule, threshold=options.referential, wishes=self._wishes
        )
        scorers: list[Scorer] = (
            [rules.rules()] if model.links is None else [model.links, rules.priors(architecture)]
        )
        return score(passage, phrases, Clusterer(architecture, scorers, options))


def open_classic(
    folder: Path,
    options: Mapping[str, str],
    find: Callable[[str], Path],
    open_neural: Callable[[Path], NeuralModel],
) -> ClassicModel:
    """Load the model in `folder`. `find` gives the folder of another model that it names."""
    config = ClassicConfig.load(folder)
    config = replace(config, options=config.options.changed(options, config.architecture))
    parser = Parser(lambda: open_neural(find(config.parser)), config.language)
    if config.architecture != "rules":
        detector = weights.load_detector(find(config.detector) if config.detector else folder, config)
        return ClassicModel(config, parser, detector, weights.load_links(folder, config))
    if config.options.mentions == "classifier":
        lender = find(_LENDER)
        return ClassicModel(config, parser, weights.load_detector(lender, ClassicConfig.load(lender)), None)
    for name in options:
        if name not in ("mentions", "link", "clustering"):
            raise InputError(f"the option {name} is a threshold of a classifier; add mentions=classifier")
    return ClassicModel(config, parser, None, None)
