"""`model.json`: everything about a trained model but its weights."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from anaphora._description import description
from anaphora._files import atomic_write
from anaphora.decoding import FIRST_WEIGHTS, Policy, Thresholds
from anaphora.encoder import EncoderSpec
from anaphora.neural._layout import Layout, Speller
from anaphora.text import ANY_LANGUAGE

FORMAT = 1
CONFIG = "model.json"
WEIGHTS = "weights.safetensors"
ADAPTERS = "adapters.safetensors"
BUNDLED = "encoder"
"""The folder of an encoder that comes with its model."""


@dataclass
class Shape:
    """The sizes of the networks, and which link scorer they have.

    `width` is that of a word's vector, and of a mention's unless `mention` is given.
    """

    width: int = 384
    recurrent_layers: int = 2
    arc: int = 128
    span: int = 64
    pair: int = 128
    scorer: str = "factored"
    mention: int | None = None


@dataclass
class ModelConfig:
    """`schemes` are in the order of the network's outputs, and the first serves `default`.

    `auxiliary` schemes were trained on and are not offered. `lexicon` gives the `WordKind` of
    pronouns and gendered nouns, and may be empty. A word is an expletive where that is
    `expletive` times as likely as its being a mention. `cues`, `inferable` and `aggregate` are those of the
    decoder's `Policy`. `origin` records how the model was made.
    """

    encoder: EncoderSpec
    language: str
    schemes: dict[str, Thresholds]
    auxiliary: list[str] = field(default_factory=list)
    shape: Shape = field(default_factory=Shape)
    window: int = 320
    longest_mention: int = 40
    antecedents: int = 32
    inferable: float = 0.35
    aggregate: float = 0.35
    expletive: float = 1.0
    tags: list[str] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    entity_types: list[str] = field(default_factory=list)
    has_status: bool = False
    lexicon: dict[str, list[int]] = field(default_factory=dict)
    cues: dict[str, float] = field(default_factory=FIRST_WEIGHTS.copy)
    origin: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def tag_pairs(self) -> list[tuple[str, str | None]]:
        """Each tag as a universal one and the language's own."""
        return [(upos, xpos or None) for upos, _, xpos in (tag.partition(" ") for tag in self.tags)]

    def layout(self, speller: Speller, window: int) -> Layout:
        return Layout(speller, window, 1.5) if self.language == ANY_LANGUAGE else Layout(speller, window)

    def policy(self, scheme: str) -> Policy:
        return Policy(
            self.schemes[scheme], self.cues, self.language, inferable=self.inferable, aggregate=self.aggregate
        )

    def scheme_number(self, scheme: str) -> int:
        return list(self.schemes).index(scheme)

    def save(self, folder: Path) -> None:
        fields = {"format": FORMAT, "architecture": "neural", **asdict(self)}
        lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items())
        with atomic_write(folder / CONFIG) as file:
            file.write("{\n" + ",\n".join(lines) + "\n}\n")

    @classmethod
    def load(cls, folder: Path) -> ModelConfig:
        with description(folder / CONFIG, FORMAT) as fields:
            del fields["architecture"]
            fields["encoder"] = EncoderSpec(**fields["encoder"])
            fields["shape"] = Shape(**fields["shape"])
            fields["schemes"] = {name: Thresholds(**values) for name, values in fields["schemes"].items()}
            return cls(**fields)
