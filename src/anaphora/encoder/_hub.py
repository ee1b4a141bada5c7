"""Fetch a base model's files from the Hugging Face hub, and check them."""

from __future__ import annotations

import hashlib
import logging
from pathlib import Path

from anaphora.encoder._spec import BASE_FILES, EncoderSpec
from anaphora.errors import ModelError

_log = logging.getLogger("anaphora")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_right(spec: EncoderSpec, path: Path) -> bool:
    """Whether a base file is the one that the model was trained on, as far as the model says."""
    return path.name not in spec.sha256 or checksum(path) == spec.sha256[path.name]


def download(spec: EncoderSpec) -> Path:
    """The folder of the base model's files in the Hugging Face cache. A damaged one is fetched again."""
    from huggingface_hub import constants, try_to_load_from_cache

    # A mirror may serve only the main branch, which will do if the checksums say so.
    revisions = dict.fromkeys([spec.revision, "main"] if spec.sha256 else [spec.revision])
    for revision in revisions:
        cached = [try_to_load_from_cache(spec.repository, name, revision=revision) for name in BASE_FILES]
        if all(isinstance(path, str) and is_right(spec, Path(path)) for path in cached):
            return Path(str(cached[0])).parent
    size = f" ({spec.megabytes} MB)" if spec.megabytes else ""
    # A warning, so that a program which has not set up logging still says why it is waiting.
    _log.warning(
        "Downloading the base encoder %s%s from Hugging Face. This happens once.", spec.repository, size
    )
    for revision in revisions:
        try:
            return [_fetch(spec, name, revision) for name in BASE_FILES][-1].parent
        except ModelError:
            raise
        except Exception as error:  # the hub's errors come from whichever HTTP client it uses
            failure = error
    if isinstance(failure, OSError) and failure.filename:
        raise ModelError(
            f"cannot write to the Hugging Face cache, {constants.HF_HUB_CACHE} ({failure.strerror}); "
            "set HF_HUB_CACHE to a folder with room that you may write to"
        ) from failure
    raise ModelError(
        f"cannot download {spec.repository} from Hugging Face ({type(failure).__name__}), and there is no "
        f"sound copy in {constants.HF_HUB_CACHE}. Connect and try again; or run `anaphora download --to DIR` "
        "on a connected machine, copy DIR here and set ANAPHORA_CACHE=DIR"
    ) from failure


def _fetch(spec: EncoderSpec, name: str, revision: str) -> Path:
    from huggingface_hub import hf_hub_download

    # Deleting the file would not do: it is a link, and the client would make it again to the same bytes.
    for force in (False, True):
        path = Path(hf_hub_download(spec.repository, name, revision=revision, force_download=force))
        if is_right(spec, path):
            return path
    raise ModelError(
        f"{name} of {spec.repository}, at the revision {revision} on Hugging Face, is not the file that this "
        "model was trained on; name a folder with the right files by --encoder"
    )
