"""A loaded feature model: a parser, a mention stage and a linker."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from anaphora.classic import _output as output, _rules as rules, _weights as weights
from anaphora.classic._config import ClassicConfig
from anaphora.classic._detection import Detector, detect
from anaphora.classic._forest import Forest
from anaphora.classic._linking import Linker, Scorer
from anaphora.classic._parser import Parser
from anaphora.classic._passage import Passage
from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.neural import Model

_LENDER = "mention-rank"  # of its classifiers, to `rules`


@dataclass(frozen=True)
class ClassicModel:
    """Holds nothing about any text, and so is safe to share between threads."""

    config: ClassicConfig
    parser: Parser
    detector: Detector | None
    links: Forest | None

    def annotate(self, doc: Document) -> None:
        """Set the chains and expletives of a document that has syntax."""
        config, passage = self.config, Passage(doc)
        options = config.options
        phrases = detect(
            passage, self.detector, by_rule=options.mentions == "rules", threshold=options.referential
        )
        scorers: list[Scorer] = (
            [rules.rules()] if self.links is None else [self.links, rules.priors(config.architecture)]
        )
        linker = Linker(config.architecture, scorers, options)
        output.annotate(passage, phrases, linker, singletons=config.singletons)


def open_classic(
    folder: Path,
    options: Mapping[str, str],
    find: Callable[[str], Path],
    open_neural: Callable[[Path], Model],
) -> ClassicModel:
    """Load the model in `folder`. `find` gives the folder of another model that it names."""
    config = ClassicConfig.load(folder)
    config = replace(config, options=config.options.changed(options, config.architecture))
    parser = Parser(lambda: open_neural(find(config.parser)), config.language)
    if config.architecture != "rules":
        return ClassicModel(
            config, parser, weights.load_detector(folder, config), weights.load_links(folder, config)
        )
    if config.options.mentions == "classifier":
        lender = find(_LENDER)
        return ClassicModel(config, parser, weights.load_detector(lender, ClassicConfig.load(lender)), None)
    for name in options:
        if name not in ("mentions", "link", "clustering"):
            raise InputError(f"the option {name} is a threshold of a classifier; add mentions=classifier")
    return ClassicModel(config, parser, None, None)
