"""A recipe: the TOML file that says what to train on, and how."""

from __future__ import annotations

import tomllib
import typing
from dataclasses import dataclass, field, is_dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

from anaphora._files import read_text
from anaphora.encoder import EncoderSpec
from anaphora.errors import InputError
from anaphora.neural import Shape

RECIPES = Path(__file__).with_name("recipes")
STAGES = RECIPES / "stages"
Objective = Literal["latent", "ranking", "pair", "entity"]
_T = TypeVar("_T")


@dataclass
class Corpus:
    """One labelled corpus. Paths are relative to the corpus folder.

    Each epoch reads one of a document's `variants`: transforms joined by `+`, or `""` for the text as it
    is. `exclude` holds patterns of document ids. A corpus with `same_text_as` labels the words of the
    corpus with that scheme, and shares its passes. A `partial` one labels only some mentions, and an
    `auxiliary` one's scheme is not offered to users. `epochs` are over the frozen encoder, and
    `adapting_epochs` follow them, with `adapting_variants` if there are any.
    """

    scheme: str
    train: str
    dev: str | None = None
    epochs: float = 10
    adapting_epochs: float = 0
    variants: list[str] = field(default_factory=lambda: [""])
    adapting_variants: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    same_text_as: str | None = None
    partial: bool = False
    auxiliary: bool = False


@dataclass
class Adapt:
    """The second stage, in which the encoder learns too: by adapters of `rank` above the `frozen` layers.

    `layers` and `outputs` replace those of the encoder that training starts from. Before the stage,
    its feed-forward layers are pruned to this share of their `neurons`.
    """

    rank: int = 16
    frozen: int = 0
    layers: int | None = None
    outputs: list[int] = field(default_factory=list)
    neurons: float = 1.0
    learning_rate: float = 1e-3
    head_learning_rate: float = 6e-4
    dropout: float = 0.2


@dataclass
class Distil:
    """Replaces the encoder of `start_from`, the teacher, by a student of this `width` and these `layers`.

    It has `recurrent_layers` above it, whose vectors are as wide as the teacher's, or `word_width`. For
    `epochs`, these imitate the teacher's on `words` words of `text`. In the second stage the model learns
    whole, from the teacher's labels of that text and from the corpora. It scores so many `antecedents`.
    """

    text: str
    exclude: list[str] = field(default_factory=list)
    words: int = 1_000_000
    epochs: int = 4
    width: int = 256
    layers: int = 4
    recurrent_layers: int = 1
    word_width: int | None = None
    antecedents: int = 16


@dataclass
class Recipe:
    """`start_from` names a model whose encoder, shape and weights the new one begins with.

    It may be a recipe in `STAGES`, which is then run first. `heads` replace those of that model's encoder,
    which is deepened to reach them. Of the change that its adapters make, `adapters_share` is kept.
    """

    corpus: list[Corpus]
    encoder: EncoderSpec | None = None
    start_from: str | None = None
    language: str = "en"
    shape: Shape = field(default_factory=Shape)
    adapt: Adapt = field(default_factory=Adapt)
    distil: Distil | None = None
    objective: Objective = "latent"
    window: int = 320
    seed: int = 1
    learning_rate: float = 1.5e-3
    dropout: float = 0.25
    words_per_step: int = 600
    heads: list[list[int]] = field(default_factory=list)
    adapters_share: float = 1.0

    @classmethod
    def load(cls, name: str | Path) -> Recipe:
        """Read a shipped recipe by name, or a file."""
        path = RECIPES / f"{name}.toml" if (RECIPES / f"{name}.toml").is_file() else Path(name)
        try:
            recipe = _checked(cls, tomllib.loads(read_text(path)), "")
            if not recipe.corpus:
                raise ValueError("names no [[corpus]]")
            if (recipe.encoder is None) == (recipe.start_from is None):
                raise ValueError("needs either [encoder] or start_from")
            if any(len(head) != 2 for head in recipe.heads):
                raise ValueError("each of heads must be a layer and a head, such as [5, 4]")
            if recipe.heads and not recipe.start_from:
                raise ValueError("heads needs start_from; with [encoder], name them there")
            if recipe.distil and (
                not recipe.start_from or any(c.epochs for c in recipe.corpus if not c.same_text_as)
            ):
                raise ValueError("[distil] needs start_from, and corpora with epochs = 0 and adapting_epochs")
            if not 32 <= recipe.window <= 400:
                raise ValueError("window must be from 32 to 400 subwords")
            if not (0 <= recipe.dropout < 1 and 0 <= recipe.adapt.dropout < 1):
                raise ValueError("dropout must be from 0 to below 1")
            if not (0 < recipe.adapt.neurons <= 1 and 0 < recipe.adapters_share <= 1):
                raise ValueError("adapt.neurons and adapters_share must be shares, above 0 and up to 1")
            for number, corpus in enumerate(recipe.corpus, 1):
                epochs = corpus.epochs, corpus.adapting_epochs
                if min(epochs) < 0 or not any(epochs):
                    raise ValueError(
                        f"corpus[{number}] needs epochs or adapting_epochs above 0, and none below"
                    )
        except InputError:
            raise
        except ValueError as error:
            raise InputError(str(error), path) from error
        return recipe


def _checked(kind: type[_T], value: Any, place: str) -> _T:
    """`value` as the annotated `kind`, or a ValueError that names the setting."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is Literal:
        if value not in arguments:
            raise ValueError(f"{place} must be one of {', '.join(arguments)}")
    elif type(None) in arguments:
        value = _checked(arguments[0], value, place)
    elif origin is list and isinstance(value, list):
        value = [_checked(arguments[0], item, f"{place}[{n}]") for n, item in enumerate(value, 1)]
    elif is_dataclass(kind) and isinstance(value, dict):
        hints, prefix = typing.get_type_hints(kind), f"{place}." if place else ""
        if unknown := sorted(set(value) - set(hints)):
            raise ValueError(f"unknown setting {prefix}{unknown[0]}; known are {', '.join(hints)}")
        settings = {name: _checked(hints[name], item, prefix + name) for name, item in value.items()}
        try:
            value = kind(**settings)
        except TypeError as error:
            raise ValueError(f"{place or 'the recipe'} lacks {str(error).rpartition(': ')[2]}") from error
    elif not isinstance(value, (int, float) if kind is float else origin or kind):
        raise ValueError(f"{place} must be of type {(origin or kind).__name__}, not {value!r}")
    return typing.cast(_T, value)
