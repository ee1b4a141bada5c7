"""Fetch the train and dev splits of public corpora from their publishers, at fixed commits."""

from __future__ import annotations

import gzip
import hashlib
import time
import warnings
import zlib
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from anaphora._files import PathLike, staging
from anaphora.errors import AnaphoraError, AnaphoraWarning, InputError
from anaphora.evaluation._catalogue import CORPORA, Corpus

__all__ = ["CORPORA", "Corpus", "download"]

PUBLISHER = "https://raw.githubusercontent.com"

_LARGEST_FILE = 64 * 2**20
_TIMEOUT = 30.0
_WAITS = (1.0, 4.0, 15.0)
_PASSING_STATUSES = (429, 500, 502, 503, 504)


def _get(url: str) -> bytes | None:
    """The file at an address, or None if the server has none. A failure that may pass is tried again."""
    waits = list(_WAITS)
    while True:
        try:
            with urlopen(Request(url, headers={"User-Agent": "anaphora"}), timeout=_TIMEOUT) as response:
                data: bytes = response.read(_LARGEST_FILE + 1)
                if len(data) > _LARGEST_FILE:
                    raise AnaphoraError(f"{url} is far larger than any file of this corpus")
                if response.headers.get_content_type() == "text/html":
                    raise AnaphoraError(f"{url} gave a web page; does this network want you to log in?")
                if not response.length:
                    return data
            cause, may_pass = "the transfer was cut short", True
        except HTTPError as error:
            error.close()
            if error.code == 404:
                return None
            cause, may_pass = f"HTTP {error.code}", error.code in _PASSING_STATUSES
        except (OSError, HTTPException, ValueError) as error:
            cause = f"{getattr(error, 'reason', error)}; check the network, or name a mirror"
            may_pass = isinstance(error, (TimeoutError, ConnectionResetError))
        if not (may_pass and waits):
            raise AnaphoraError(f"cannot download {url}: {cause}")
        time.sleep(waits.pop(0))


def _digest(folder: Path, corpus: Corpus) -> str | None:
    """Of the files' content once unpacked, as two copies of gzip may pack it differently."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()):
        if name.startswith(corpus.checked):
            try:
                with (gzip.open if name.endswith(".gz") else open)(folder / name, "rb") as file:
                    digest.update(name.encode() + hashlib.file_digest(file, "sha256").digest())
            except (OSError, EOFError, zlib.error):
                return None
    return digest.hexdigest()[:32]


def download(
    name: str,
    root: PathLike = "corpora",
    *,
    mirror: str = PUBLISHER,
    progress: Callable[[int, int], object] | None = None,
) -> Path:
    """Put a corpus of `CORPORA` in a folder of its name under `root`, whole or not at all, and return it.

    `mirror` serves `OWNER/REPOSITORY/COMMIT/PATH` as GitHub does. `progress` gets the number of files
    done and their total. A corpus that is already there and unchanged is not fetched again.
    """
    if name not in CORPORA:
        raise InputError(f"there is no corpus called {name!r} to download; choose from {', '.join(CORPORA)}")
    if not mirror.startswith(("https://", "http://")):
        raise InputError(f"a mirror is an http or https address, not {mirror!r}")
    corpus, folder = CORPORA[name], Path(root, CORPORA[name].parent, name)
    has_splits = all(any(folder.glob(f"{split}*")) for split in corpus.unchecked)
    if has_splits and _digest(folder, corpus) == corpus.digest:
        return folder

    def url(path: str) -> str:
        return f"{mirror.rstrip('/')}/{quote(path)}"

    def fetch(path: str) -> bytes:
        data = _get(url(path))
        if data is None:
            raise AnaphoraError(f"cannot download {url(path)}: there is no such file (HTTP 404)")
        return data

    files = list(corpus.files(fetch))
    with staging(folder) as staged:
        for done, (theirs, ours) in enumerate(files, 1):
            data = fetch(theirs) if ours.startswith(corpus.checked + corpus.unchecked) else _get(url(theirs))
            if data is None:
                warnings.warn(f"{name}: {url(theirs)} is missing; going on without it", AnaphoraWarning, 2)
            else:
                (staged / ours).parent.mkdir(parents=True, exist_ok=True)
                packs = ours.endswith(".gz") and not theirs.endswith(".gz")
                (staged / ours).write_bytes(gzip.compress(data, 6, mtime=0) if packs else data)
            if progress:
                progress(done, len(files))
        if _digest(staged, corpus) != corpus.digest:
            message = f"the files of {name} from {mirror} are not the ones that anaphora was measured on"
            warnings.warn(message, AnaphoraWarning, stacklevel=2)
    return folder
