"""`model.json` of a feature model, and the options that may follow its name."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from anaphora._description import description
from anaphora.errors import InputError
from anaphora.neural import CONFIG

FORMAT = 1
"""Rises with any change to a feature or its values, as the trees hold them by number."""

ARCHITECTURES = ("rules", "mention-pair", "mention-rank", "entity")
_CHOICES = {"mentions": ("rules", "classifier"), "clustering": ("best", "closest")}


@dataclass(frozen=True)
class Options:
    """How scores become chains.

    `mentions` are found by `rules` or by the `classifier`. The classifier drops a span below `referential`,
    and keeps one without a link only from `singleton`. A mention below `anaphoric` looks for no antecedent,
    and one without an antecedent and below `discourse_new` is offered as none. A link needs a probability
    above `link`, against the dummy alone. `clustering` takes the `best` or the `closest` candidate above it.
    """

    mentions: str = "classifier"
    referential: float = 0.25
    singleton: float = 0.45
    anaphoric: float = 0.0
    discourse_new: float = 0.0
    link: float = 0.5
    clustering: str = "best"

    def changed(self, values: Mapping[str, Any], architecture: str) -> Options:
        """These options with other values, which may be strings as on a command line."""
        known = [each.name.replace("_", "-") for each in fields(self)]
        changes = {}
        for given, value in values.items():
            name = given.replace("_", "-")
            if name not in known:
                raise InputError(f"no model option {given!r}; choose from {', '.join(known)}")
            changes[name.replace("-", "_")] = _checked(name, value)
        if changes.get("clustering") == "closest" and architecture != "mention-pair":
            raise InputError(f"clustering=closest is for mention-pair models, and this is {architecture}")
        return replace(self, **changes)


def _checked(name: str, value: Any) -> Any:
    if name in _CHOICES:
        if value not in _CHOICES[name]:
            raise InputError(f"the option {name} must be {' or '.join(_CHOICES[name])}, not {value!r}")
        return value
    try:
        chance = float(value)
    except (TypeError, ValueError):
        chance = math.nan
    if not 0 <= chance <= 1:
        raise InputError(f"the option {name} must be a probability from 0 to 1, not {value!r}")
    return chance


@dataclass(frozen=True)
class ClassicConfig:
    """`parser` names the neural model that gives syntax to input without it.

    `detector` names the feature model whose mention stage this one shares. `origin` records how it was made.
    """

    architecture: str
    language: str = "en"
    scheme: str = "gum"
    singletons: bool = True
    parser: str = "fast"
    entity_types: list[str] = field(default_factory=list)
    options: Options = field(default_factory=Options)
    detector: str | None = None
    origin: dict[str, Any] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        (folder / CONFIG).write_text(json.dumps({"format": FORMAT, **asdict(self)}, indent=2) + "\n", "utf-8")

    @classmethod
    def load(cls, folder: Path) -> ClassicConfig:
        with description(
            folder / CONFIG, FORMAT, remedy="upgrade anaphora, or train the model again"
        ) as stored:
            options = Options().changed(stored.pop("options", {}), stored["architecture"])
            config = cls(**stored, options=options)
            if config.architecture not in ARCHITECTURES:
                raise ValueError(f"unknown architecture {config.architecture!r}")
            if not all(
                isinstance(name, str)
                for name in (config.scheme, config.parser, config.detector or "", *config.entity_types)
            ):
                raise TypeError("scheme, parser, detector and entity_types must be strings")
            return config
