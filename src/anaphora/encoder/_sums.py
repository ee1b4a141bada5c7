"""Notice files that a crash or a broken copy has damaged. Zeroed weights still load, and give nonsense."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator
from functools import partial, reduce
from pathlib import Path

from anaphora.encoder._spec import EMBEDDINGS, TOKENIZER
from anaphora.errors import ModelError

SUMS = "checksums.json"
_FORMAT = 1
# A disk's block, and more than one row of embeddings: the row for padding may rightly be zero.
_HOLE = bytes(4096)


def seal(folder: Path) -> None:
    """Record the checksums of the networks, embeddings and tokenizer in a folder."""
    files = sorted(p for p in folder.iterdir() if p.suffix == ".onnx" or p.name in (EMBEDDINGS, TOKENIZER))
    record = {"format": _FORMAT, "crc32": {path.name: _crc(path) for path in files}}
    (folder / SUMS).write_text(json.dumps(record) + "\n", "utf-8")


def verify(folder: Path) -> None:
    """Refuse a folder that has changed since `seal`. Without that record, only holes can be seen."""
    try:
        if (folder / SUMS).is_file():
            sums = json.loads((folder / SUMS).read_bytes())["crc32"]
            damaged = [name for name, crc in sums.items() if _crc(folder / name) != crc]
        else:
            damaged = [path.name for path in folder.glob(EMBEDDINGS) if _has_hole(path)]
    except OSError as error:
        raise ModelError(f"{error.filename}: {error.strerror}") from error
    except (ValueError, LookupError, TypeError, AttributeError):
        damaged = [SUMS]
    if damaged:
        raise ModelError(f"{folder / damaged[0]}: the file is damaged")


def _has_hole(path: Path) -> bool:
    return any(_HOLE in piece for piece in _pieces(path))


def _pieces(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, 1 << 20), b"")


def _crc(path: Path) -> int:
    return reduce(lambda crc, piece: zlib.crc32(piece, crc), _pieces(path), 0)
