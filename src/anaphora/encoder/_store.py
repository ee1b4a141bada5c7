"""Find a built encoder, or fetch its base, check it, build it and cache it."""

from __future__ import annotations

import hashlib
import logging
import os
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from anaphora.encoder._runtime import Encoder
from anaphora.encoder._spec import BASE_FILES, MANIFEST, EncoderSpec
from anaphora.errors import ModelError

_log = logging.getLogger("anaphora")

# Rounding differs between processors and grows through the quantised layers; wrong weights give about 0.
_LEAST_CORRELATION = 0.9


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
        _build_atomically(spec, source or download(spec), target, adapters, quantise)
    return target


def pin(spec: EncoderSpec, source: Path | None = None, adapters: Path | None = None) -> EncoderSpec:
    """`spec` with the checksums, size and known answer that later builds are held to."""
    base = source or download(spec)
    megabytes = round(sum((base / name).stat().st_size for name in BASE_FILES) / 1e6)
    spec = replace(spec, sha256=spec.sha256 or _checksums(base), megabytes=megabytes)
    spec = replace(spec, known_answer=[], adapters=checksum(adapters) if adapters else None)
    probe = Encoder(prepare(spec, base, adapters=adapters), threads=1).probe()
    return replace(spec, known_answer=[round(float(value), 3) for value in probe])


def download(spec: EncoderSpec) -> Path:
    """The folder of the base model's files in the Hugging Face cache."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = [try_to_load_from_cache(spec.repository, name, revision=spec.revision) for name in BASE_FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    size = f" ({spec.megabytes} MB)" if spec.megabytes else ""
    # A warning, so that a program which has not set up logging still says why it is waiting.
    _log.warning(
        "Downloading the base encoder %s%s from Hugging Face. This happens once.", spec.repository, size
    )
    try:
        paths = [hf_hub_download(spec.repository, name, revision=spec.revision) for name in BASE_FILES]
    except Exception as error:  # the hub's errors come from whichever HTTP client it uses
        raise ModelError(
            f"cannot download {spec.repository} from Hugging Face ({type(error).__name__}) and it is not in "
            "the cache. Connect and try again; or run `anaphora download --to DIR` on a connected machine, "
            "copy DIR here and set ANAPHORA_CACHE=DIR"
        ) from error
    return Path(paths[0]).parent


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _checksums(base: Path) -> dict[str, str]:
    sums = {}
    for name in BASE_FILES:
        if not (base / name).is_file():
            raise ModelError(f"{base}: the base encoder's {name} is missing")
        sums[name] = checksum(base / name)
    return sums


def _build_atomically(
    spec: EncoderSpec, base: Path, target: Path, adapters: Path | None, quantise: bool
) -> None:
    """Build beside `target` and rename, so that an interrupted or concurrent run leaves no half."""
    from anaphora.encoder._build import build

    for name, found in _checksums(base).items():
        if spec.sha256.get(name, found) != found:
            raise ModelError(
                f"{base / name}: the checksum is not that of the {spec.repository} file which this model "
                "was trained on; delete the file and download it again"
            )
    _log.info("Building the encoder in %s", target)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".building-", dir=target.parent) as scratch:
            # A folder of its own, as the temporary one is readable by its owner alone.
            folder = Path(scratch) / target.name
            folder.mkdir()
            build(base, spec, folder, adapters, quantise=quantise)
            _check_answer(spec, folder)
            _publish(folder, target)
    except OSError as error:
        raise ModelError(
            f"{target.parent}: cannot write the built encoder ({error.strerror or error}); "
            "set ANAPHORA_CACHE to a folder with 200 MB free that you may write to"
        ) from error


def _check_answer(spec: EncoderSpec, folder: Path) -> None:
    if spec.known_answer:
        correlation = np.corrcoef(Encoder(folder, threads=1).probe(), spec.known_answer)[0, 1]
        if not correlation >= _LEAST_CORRELATION:
            raise ModelError(
                f"the encoder built from {spec.repository} fails its known-answer check (correlation "
                f"{correlation:.2f}); try other versions of onnxruntime and tokenizers, and report this"
            )


def _publish(folder: Path, target: Path) -> None:
    try:
        folder.rename(target)
    except OSError:
        if not (target / MANIFEST).is_file():  # otherwise another process got there first
            shutil.rmtree(target)
            folder.rename(target)
