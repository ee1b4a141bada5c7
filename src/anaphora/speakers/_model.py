"""The two small networks that score a scene's candidates and moves, and their file."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from anaphora._files import atomic_write
from anaphora.errors import ModelError
from anaphora.speakers._features import Cues, Scene

FORMAT = "1"
_AT_ONCE = 500  # turns
SHIPPED = Path(__file__).with_name("weights.safetensors")


@dataclass
class SpeakerModel:
    """`people` and `turns` name the cues in the order of the weights' rows.

    The last two are tuned, not fitted. `alternation` favours a reply, and one by whoever was just called,
    where a turn has no tag and no narration before it: writers tag the turns that would surprise, so hidden
    tags teach too little of that. `style` weighs the likeness of a turn's words.
    """

    people: list[str]
    turns: list[str]
    weights: dict[str, np.ndarray]
    alternation: float = 1.5
    style: float = 2.5

    def judge(self, scene: Scene) -> tuple[np.ndarray, np.ndarray]:
        """The first two results of `score`. A book's turns go in parts, as their inputs are large."""
        parts = (slice(at, at + _AT_ONCE) for at in range(0, len(scene.candidates), _AT_ONCE))
        roles, moves = zip(*(self.score(*self.inputs(scene, part))[:2] for part in parts), strict=True)
        return np.concatenate(roles), np.concatenate(moves)

    def inputs(self, scene: Scene, turns: slice = slice(None)) -> tuple[np.ndarray, np.ndarray]:
        def stacked(cues: Cues, names: list[str]) -> np.ndarray:
            return np.stack([cues[name][turns] for name in names], -1, dtype=np.float32)

        return stacked(scene.people, self.people), stacked(scene.turns, self.turns)

    def score(self, people: np.ndarray, turns: np.ndarray) -> tuple[np.ndarray, ...]:
        """The scores of each candidate's two roles and of each turn's moves, then the two hidden layers."""
        w = self.weights
        of_people = np.maximum(
            people @ w["people"] + (turns @ w["context"] + w["people bias"])[..., None, :], 0
        )
        of_turns = np.maximum(turns @ w["turns"] + w["turns bias"], 0)
        roles = of_people @ w["roles"] + people @ w["direct roles"]
        moves = of_turns @ w["moves"] + turns @ w["direct moves"] + w["moves bias"]
        return roles, moves, of_people, of_turns

    def save(self, path: Path, recipe: str) -> None:
        head = {"format": FORMAT, "cues": json.dumps([self.people, self.turns]), "recipe": recipe}
        with atomic_write(path, binary=True) as file:
            file.write(save({name: each.astype(np.float32) for name, each in self.weights.items()}, head))


@cache
def load_model(path: Path = SHIPPED) -> SpeakerModel:
    with safe_open(path, "np") as file:
        head = file.metadata()
        if head["format"] != FORMAT:
            raise ModelError(f"{path} has the format {head['format']}, and this release reads {FORMAT}")
        people, turns = json.loads(head["cues"])
        return SpeakerModel(people, turns, {name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
