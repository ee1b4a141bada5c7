"""Find a built encoder, or fetch its base, check it, build it and cache it."""

from __future__ import annotations

import logging
import os
import re
import shutil
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from anaphora.encoder._hub import checksum, download, is_right
from anaphora.encoder._runtime import Encoder
from anaphora.encoder._spec import BASE_FILES, MANIFEST, EncoderSpec
from anaphora.encoder._sums import seal
from anaphora.errors import ModelError

_log = logging.getLogger("anaphora")

# Rounding differs between processors and grows through the quantised layers; wrong weights give about 0.
_LEAST_CORRELATION = 0.9
# Seconds. On Windows, a virus scanner or the search indexer holds new files open for a moment.
_WAITS = (0.1, 0.5, 2.0, 5.0)


def cache_folder() -> Path:
    """Where built encoders are kept."""
    if named := os.environ.get("ANAPHORA_CACHE"):
        return Path(named).expanduser()
    system = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    return Path(system or Path.home() / ".cache") / "anaphora"


def prepare(
    spec: EncoderSpec,
    source: Path | None = None,
    into: Path | None = None,
    *,
    adapters: Path | None = None,
    quantise: bool = True,
) -> Path:
    """The folder of the built encoder, which is built first if need be.

    `source` stands in for the hub: a folder that `anaphora download --to` wrote, or one with the base
    model's own files. `into` stands in for the cache. `adapters` is the file that `spec.adapters` is the
    checksum of. A GPU has no 8-bit kernels in ONNX Runtime, and so needs a build that is not quantised.
    """
    name = spec.folder_name + ("" if quantise else "-float")
    target = (into or cache_folder()) / name
    offered = source and source / name
    if offered and (offered / MANIFEST).is_file() and into is None:
        return offered
    if source is not None and not (source / BASE_FILES[-1]).is_file():
        raise ModelError(
            f"{source}: holds neither {name}, which `anaphora download --to` writes, "
            f"nor the {BASE_FILES[-1]} of {spec.repository}"
        )
    if not (target / MANIFEST).is_file():
        if not spec.adapters:
            adapters = None
        elif adapters is None or not adapters.is_file() or checksum(adapters) != spec.adapters:
            raise ModelError(
                f"{adapters}: the model's adapters are missing, or not those it was trained with"
            )
        _build_atomically(spec, _base(spec, source), target, adapters, quantise)
    return target


def pin(spec: EncoderSpec, source: Path | None = None, adapters: Path | None = None) -> EncoderSpec:
    """`spec` with the revision, checksums, size and known answer that later builds are held to."""
    base = _base(spec, source)
    spec = replace(
        spec,
        # The hub's cache names a folder for its commit.
        revision=base.name if re.fullmatch("[0-9a-f]{40}", base.name) else spec.revision,
        megabytes=round(sum((base / name).stat().st_size for name in BASE_FILES) / 1e6),
        sha256=spec.sha256 or {name: checksum(base / name) for name in BASE_FILES},
        known_answer=[],
        adapters=checksum(adapters) if adapters else None,
    )
    probe = _probe(prepare(spec, base, adapters=adapters))
    return replace(spec, known_answer=[round(float(value), 3) for value in probe])


def _base(spec: EncoderSpec, source: Path | None) -> Path:
    """The folder of the base model's files, which are those that `spec` asks for."""
    if source is None:
        return download(spec)
    for name in BASE_FILES:
        if not (source / name).is_file():
            raise ModelError(f"{source}: the base encoder's {name} is missing")
        if not is_right(spec, source / name):
            raise ModelError(
                f"{source / name}: the checksum is not that of the {spec.repository} file which this model "
                "was trained on; replace the file, or name no encoder folder to have it downloaded"
            )
    return source


def _build_atomically(
    spec: EncoderSpec, base: Path, target: Path, adapters: Path | None, quantise: bool
) -> None:
    """Build beside `target` and rename, so that an interrupted or concurrent run leaves no half."""
    from anaphora.encoder._build import build

    _log.info("Building the encoder in %s", target)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory("", ".building-", target.parent, ignore_cleanup_errors=True) as scratch:
            # A folder of its own, as the temporary one is readable by its owner alone.
            folder = Path(scratch) / target.name
            folder.mkdir()
            build(base, spec, folder, adapters, quantise=quantise)
            seal(folder)
            _check_answer(spec, folder)
            _publish(folder, target)
    except OSError as error:
        raise ModelError(
            f"{target.parent}: cannot write the built encoder ({error.strerror or error}); "
            "set ANAPHORA_CACHE to a folder with 500 MB free that you may write to"
        ) from error


def _probe(folder: Path) -> np.ndarray:
    with closing(Encoder(folder, threads=1)) as encoder:
        return encoder.probe()


def _check_answer(spec: EncoderSpec, folder: Path) -> None:
    if spec.known_answer:
        correlation = np.corrcoef(_probe(folder), spec.known_answer)[0, 1]
        if not correlation >= _LEAST_CORRELATION:
            raise ModelError(
                f"the encoder built from {spec.repository} fails its known-answer check (correlation "
                f"{correlation:.2f}); try other versions of onnxruntime and tokenizers, and report this"
            )


def _publish(folder: Path, target: Path) -> None:
    for wait in _WAITS:
        try:
            folder.rename(target)
            return
        except OSError:
            if (target / MANIFEST).is_file():  # Another process got there first.
                return
            shutil.rmtree(target, ignore_errors=True)
            time.sleep(wait)
    folder.rename(target)
