"""What a model says about the encoder that it was trained on."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field

BASE_FILES = ("config.json", "tokenizer.json", "model.safetensors")
GRAPH, EMBEDDINGS, TOKENIZER, MANIFEST = "encoder.onnx", "embeddings.npy", "tokenizer.json", "encoder.json"

KEPT_NEURONS = "intermediate.kept"
"""In a file of adapters, after a layer's name: the feed-forward neurons that pruning left it."""

BUILD_FORMAT = 1
"""Raised when the built files change, so that an older cache is left alone and built again."""


@dataclass(frozen=True)
class EncoderSpec:
    """The first `layers` layers of a model on the Hugging Face hub.

    `revision` is the commit that it was trained on, and `main` stands in where that is not served.
    `sha256` holds the checksums of the `BASE_FILES`, and `known_answer` the built encoder's `probe`.
    Both are empty only before a new model's first training run. `adapters` is the checksum of the file of
    low-rank changes that are merged into the weights. The output is the mean of the states after the layers
    in `outputs`, or else the last layer's. A `bundled` encoder was distilled from that model, and lies
    ready built in its model's folder. `heads` are the attention heads, as a layer and a head counted from 0,
    whose queries and keys are given too. They may be in the layer above the last, of which nothing else runs.
    With `glued`, a word that follows no space is not marked as if it did, which XLM-R's own tokenizer does.
    """

    repository: str
    layers: int
    revision: str = "main"
    megabytes: int | None = None
    sha256: dict[str, str] = field(default_factory=dict)
    known_answer: list[float] = field(default_factory=list)
    adapters: str | None = None
    outputs: list[int] = field(default_factory=list)
    bundled: bool = False
    heads: list[list[int]] = field(default_factory=list)
    glued: bool = False

    def heads_in(self, layer: int) -> list[int]:
        """The encoder gives its heads layer by layer, and in this order."""
        return [head for own, head in self.heads if own == layer]

    @property
    def folder_name(self) -> str:
        """A name that differs for any two specs whose built files differ."""
        changes = filter(None, [self.adapters, self.outputs, self.heads, self.glued])
        identity = json.dumps([BUILD_FORMAT, self.repository, self.sha256, *changes], sort_keys=True)
        digest = hashlib.sha256(identity.encode()).hexdigest()[:10]
        return f"{self.repository.rsplit('/', 1)[-1]}-{self.layers}-{digest}"
