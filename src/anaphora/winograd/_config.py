"""`solver.json`: everything about a solver but its weights."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from anaphora._description import description
from anaphora.encoder import EncoderSpec

FORMAT = 1
CONFIG, ADAPTERS, HEAD = "solver.json", "adapters.safetensors", "head.safetensors"
SHIPPED = Path(__file__).with_name("data")
LANGUAGE_MODEL = "language model"


@dataclass(frozen=True)
class SolverConfig:
    """`weights` turn each part's scores into log-odds. Those of parts that the solver lacks are ignored."""

    encoder: EncoderSpec
    weights: dict[str, float]

    def save(self, folder: Path) -> None:
        (folder / CONFIG).write_text(json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n", "utf-8")

    @classmethod
    def load(cls, folder: Path) -> SolverConfig:
        with description(folder / CONFIG, FORMAT, "solver") as fields:
            weights = {part: float(weight) for part, weight in fields["weights"].items()}
            return cls(EncoderSpec(**fields["encoder"]), weights)
