"""`solver.json`: everything about a solver but its weights."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from anaphora.encoder import EncoderSpec
from anaphora.errors import ModelError

FORMAT = 1
CONFIG, ADAPTERS, HEAD = "solver.json", "adapters.safetensors", "head.safetensors"
SHIPPED = Path(__file__).with_name("data")
LANGUAGE_MODEL = "language model"


@dataclass(frozen=True)
class SolverConfig:
    """`weights` turn each part's scores into log-odds."""

    encoder: EncoderSpec
    weights: dict[str, float]

    def save(self, folder: Path) -> None:
        (folder / CONFIG).write_text(json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n", "utf-8")

    @classmethod
    def load(cls, folder: Path) -> SolverConfig:
        path = folder / CONFIG
        try:
            fields = json.loads(path.read_text("utf-8"))
            if fields["format"] != FORMAT:
                raise ModelError(
                    f"{path}: format {fields['format']}, and this release reads {FORMAT}; upgrade anaphora"
                )
            weights = {part: float(weight) for part, weight in fields["weights"].items()}
            return cls(EncoderSpec(**fields["encoder"]), weights)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError(f"{path}: not a readable solver description ({error!r})") from error
