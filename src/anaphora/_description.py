"""Read the versioned JSON file that describes a model folder."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from anaphora.errors import ModelError


@contextmanager
def description(
    path: Path, version: int, kind: str = "model", remedy: str = "upgrade anaphora"
) -> Iterator[dict[str, Any]]:
    """The file's fields but `format`. A field that the block finds missing or wrong is a `ModelError` too."""
    try:
        fields = json.loads(path.read_text("utf-8"))
        if (found := fields.pop("format")) != version:
            raise ModelError(f"{path}: {kind} format {found}, and this release reads {version}; {remedy}")
        yield fields
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"{path}: not a readable {kind} description ({error!r})") from error
