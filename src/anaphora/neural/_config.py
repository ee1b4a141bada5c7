"""`model.json`: everything about a trained model but its weights."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from anaphora._description import description
from anaphora._files import atomic_write
from anaphora.encoder import EncoderSpec

FORMAT = 1
CONFIG = "model.json"
WEIGHTS = "weights.safetensors"
ADAPTERS = "adapters.safetensors"
BUNDLED = "encoder"
"""The folder of an encoder that comes with its model."""

STATUSES = ("new", "common", "inferable", "aggregate")
"""What the network tells apart among first mentions: GUM's new, acc:com, acc:inf and acc:aggr."""


@dataclass
class Decoding:
    """How one scheme's scores become chains. Training tunes these on the dev set.

    A span is a candidate above the probability `mention`, and is kept without a link above `singleton`.
    `new_entity` is added to the dummy antecedent's score. `pair_weight` is the say that an entity's other
    mentions have beside the ranking. `linked` and `first` are logistic weights over `output.evidence` that
    calibrate the confidence of mentions with and without an antecedent.
    """

    singletons: bool = True
    mention: float = 0.35
    singleton: float = 0.45
    new_entity: float = 0.0
    pair_weight: float = 0.6
    linked: list[float] = field(default_factory=list)
    first: list[float] = field(default_factory=list)


@dataclass
class Shape:
    """The sizes of the networks, and which link scorer they have."""

    width: int = 384
    recurrent_layers: int = 2
    arc: int = 128
    span: int = 64
    pair: int = 128
    scorer: str = "factored"


@dataclass
class ModelConfig:
    """`schemes` are in the order of the network's outputs, and the first serves `default`.

    `auxiliary` schemes were trained on and are not offered. `lexicon` gives `layout.WordKind` for the words
    of the model's language, so that the code needs to know none. `inferable` and `aggregate` are the
    probabilities above which a first mention has that status. A word is an expletive where that is
    `expletive` times as likely as its being a mention.
    """

    encoder: EncoderSpec
    language: str
    schemes: dict[str, Decoding]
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
            fields["schemes"] = {name: Decoding(**values) for name, values in fields["schemes"].items()}
            return cls(**fields)
