"""A feature model's trained parts, as safetensors files in its folder."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from anaphora.classic import _span_features as span_features
from anaphora.classic._config import ClassicConfig
from anaphora.classic._detection import CLASSIFIERS, Classifier, Detector
from anaphora.classic._forest import Forest
from anaphora.classic._linear import Linear
from anaphora.classic._linking import features_of
from anaphora.errors import ModelError

MENTIONS = "mentions.safetensors"
LINKS = "links.safetensors"


def save_detector(detector: Detector, folder: Path) -> None:
    parts: dict[str, Linear | Forest] = {} if detector.types is None else {"types": detector.types}
    for name in CLASSIFIERS:
        parts |= {
            f"{name}.words": getattr(detector, name).words,
            f"{name}.trees": getattr(detector, name).trees,
        }
    arrays = {f"{name}.{key}": array for name, part in parts.items() for key, array in part.arrays.items()}
    (folder / MENTIONS).write_bytes(save({name: np.ascontiguousarray(each) for name, each in arrays.items()}))


def save_links(forest: Forest, folder: Path) -> None:
    (folder / LINKS).write_bytes(save(forest.arrays))


def load_detector(folder: Path, config: ClassicConfig) -> Detector:
    with _reading(folder / MENTIONS) as arrays:
        referential, anaphoric, discourse_new = (
            Classifier(
                Linear.from_arrays(_under(arrays, f"{name}.words.")),
                Forest(_under(arrays, f"{name}.trees."), span_features.FEATURES),
            )
            for name in CLASSIFIERS
        )
        types = Linear.from_arrays(_under(arrays, "types.")) if config.entity_types else None
        if types and types.outputs != len(config.entity_types):
            raise ValueError("they are for other entity types than the model's")
        return Detector(referential, anaphoric, discourse_new, types, config.entity_types)


def load_links(folder: Path, config: ClassicConfig) -> Forest:
    with _reading(folder / LINKS) as arrays:
        return Forest(arrays, features_of(config.architecture))


def _under(arrays: Mapping[str, np.ndarray], prefix: str) -> dict[str, np.ndarray]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


@contextmanager
def _reading(path: Path) -> Iterator[dict[str, np.ndarray]]:
    try:
        yield load_file(path)
    except (OSError, SafetensorError, zlib.error, KeyError, ValueError, TypeError) as error:
        raise ModelError(f"{path}: not readable weights ({error!r})") from error
