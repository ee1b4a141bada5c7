"""The recipe of a feature model: a TOML file that names an `architecture`."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from anaphora._files import read_text
from anaphora.classic import Options
from anaphora.errors import InputError
from anaphora.training._recipe import _checked

CLASSIC_RECIPES = Path(__file__).with_name("recipes")
Architecture = Literal["mention-pair", "mention-rank", "entity"]


@dataclass
class ClassicRecipe:
    """`train` and `dev` are relative to the corpus folder, and `exclude` holds patterns of document ids.

    A model that has `start_from` keeps that model's trees and adds its own. `parser` gives syntax where the
    corpus has none. `objective` says which antecedents are right for `mention-rank`: any of the `latent`
    ones, or the `closest`. `options` are as in `classic.config.Options`.
    """

    architecture: Architecture
    train: str
    dev: str | None = None
    exclude: list[str] = field(default_factory=list)
    scheme: str = "gum"
    language: str = "en"
    start_from: str | None = None
    parser: str = "fast"
    objective: Literal["latent", "closest"] = "latent"
    trees: int = 300
    seed: int = 1
    options: dict[str, str | float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.trees < 1:
            raise InputError("trees must be at least 1")
        Options().changed(self.options, self.architecture)

    @classmethod
    def find(cls, name: str) -> ClassicRecipe | None:
        """Read a shipped recipe by name, or a file. None if it is not that of a feature model."""
        path = (
            CLASSIC_RECIPES / f"{name}.toml" if (CLASSIC_RECIPES / f"{name}.toml").is_file() else Path(name)
        )
        if not path.is_file():
            return None
        try:
            settings = tomllib.loads(read_text(path))
            return _checked(cls, settings, "") if "architecture" in settings else None
        except InputError as error:
            raise InputError(error.cause, path, error.line) from error
        except ValueError as error:
            raise InputError(str(error), path) from error
