"""What a model says about the encoder that it was trained on."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field

BASE_FILES = ("config.json", "tokenizer.json", "model.safetensors")
GRAPH, EMBEDDINGS, TOKENIZER, MANIFEST = "encoder.onnx", "embeddings.npy", "tokenizer.json", "encoder.json"

BUILD_FORMAT = 1
"""Raised when the built files change, so that an older cache is left alone and built again."""


@dataclass(frozen=True)
class EncoderSpec:
    """The first `layers` layers of a model on the Hugging Face hub.

    `sha256` holds the checksums of the `BASE_FILES`, and `known_answer` the built encoder's `probe`.
    Both are empty only before a new model's first training run.
    """

    repository: str
    layers: int
    revision: str = "main"
    megabytes: int | None = None
    sha256: dict[str, str] = field(default_factory=dict)
    known_answer: list[float] = field(default_factory=list)

    @property
    def folder_name(self) -> str:
        """A name that differs for any two specs whose built files differ."""
        identity = json.dumps([BUILD_FORMAT, self.repository, self.sha256], sort_keys=True)
        digest = hashlib.sha256(identity.encode()).hexdigest()[:10]
        return f"{self.repository.rsplit('/', 1)[-1]}-{self.layers}-{digest}"
