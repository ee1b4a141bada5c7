"""The record of how a model was made, which its description keeps."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anaphora.encoder import checksum
from anaphora.evaluation import CORPORA

if TYPE_CHECKING:
    from _typeshed import DataclassInstance


def origin(recipe: DataclassInstance, data: Path, paths: Iterable[str | None]) -> dict[str, Any]:
    """The recipe with its seed, and a checksum of each corpus.

    One in the folder of a public corpus also gets the commit that `anaphora corpus download` fetches there.
    """
    corpora = {}
    for name in filter(None, paths):
        path = data / name
        files = sorted(filter(Path.is_file, path.rglob("*"))) or [path]
        corpora[name] = {"sha256": hashlib.sha256("".join(map(checksum, files)).encode()).hexdigest()}
        if public := CORPORA.get(Path(name).parts[0] if Path(name).parts else ""):
            corpora[name]["commit"] = public.commit
    return {"anaphora": version("anaphora"), "recipe": asdict(recipe), "data": corpora}
