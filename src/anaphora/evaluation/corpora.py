"""Fetch the train and dev splits of public corpora from their publishers, at fixed commits."""

from __future__ import annotations

import hashlib
import re
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from anaphora._files import PathLike, staging
from anaphora.errors import AnaphoraError, AnaphoraWarning, InputError

__all__ = ["CORPORA", "Corpus", "download"]

PUBLISHER = "https://raw.githubusercontent.com"

_GUM = "amir-zeldes/gum/72ce5ac"
_LITBANK = "dbamman/litbank/3e50db0"
_LITBANK_FOLD = "dbamman/lrec2020-coref/e30de53/data/litbank_tenfold_splits/0"
_GAP = "google-research-datasets/gap-coreference/83135f2"
_WINOBIAS = "uclanlp/corefBias/0bce984"

_SPLITS = ("train", "dev")
_DOCUMENT_NAME = re.compile(r"\w[\w-]*")
_LARGEST_FILE = 64 * 2**20
_TIMEOUT = 30.0
_WAITS = (1.0, 4.0, 15.0)
_PASSING_STATUSES = (429, 500, 502, 503, 504)

_Fetch = Callable[[str], bytes]
_Files = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class Corpus:
    """A corpus that can be downloaded.

    `files` gives the publisher's path and ours for each file, and may fetch the lists of the splits.
    `digest` is that of the files under `train` and `dev`.
    """

    summary: str
    licence: str
    credit: str
    files: Callable[[_Fetch], _Files]
    digest: str


def _checked(names: list[str], path: str) -> list[str]:
    """The names in a list of documents, which become file names here."""
    if not names or not all(map(_DOCUMENT_NAME.fullmatch, names)):
        raise AnaphoraError(f"{path} is not the list of documents that was expected")
    return names


def _gum_documents(fetch: _Fetch) -> _Files:
    """Each split's documents, but for those from Reddit, whose text GUM may not publish."""
    path = f"{_GUM}/splits.md"
    sections = re.split(r"(?m)^#+ *(\S+)\s*$", fetch(path).decode("utf-8", "replace"))
    lists = dict(zip(sections[1::2], sections[2::2], strict=True))
    for split in _SPLITS:
        names = _checked(re.findall(r"(?m)^\s*\* *(\S+)", lists.get(split, "")), path)
        yield from ((split, name) for name in names if "_reddit_" not in name)


def _gum(fetch: _Fetch) -> _Files:
    yield f"{_GUM}/LICENSE.txt", "LICENSE.txt"
    yield f"{_GUM}/coref/wiki_map.tab", "wiki_map.tab"
    for split, name in _gum_documents(fetch):
        yield f"{_GUM}/dep/{name}.conllu", f"{split}/{name}.conllu"


def _ontogum(fetch: _Fetch) -> _Files:
    yield f"{_GUM}/LICENSE.txt", "LICENSE.txt"
    for split, name in _gum_documents(fetch):
        for kind in ("conll", "conllu"):
            yield f"{_GUM}/coref/ontogum/{kind}/{name}.{kind}", f"{split}/{kind}/{name}.{kind}"


def _litbank(fetch: _Fetch) -> _Files:
    for split in _SPLITS:
        path = f"{_LITBANK_FOLD}/{split}.ids"
        listed = fetch(path).decode("utf-8", "replace").split()
        for name in _checked([name.removesuffix(".tsv") for name in listed], path):
            yield f"{_LITBANK}/coref/conll/{name}.conll", f"{split}/conll/{name}.conll"
            for file in (f"{name}.ann", f"{name}.txt"):
                yield f"{_LITBANK}/coref/tsv/{file}", f"{split}/tsv/{file}"
                yield f"{_LITBANK}/quotations/tsv/{file}", f"{split}/quotations/{file}"


def _gap(_: _Fetch) -> _Files:
    yield f"{_GAP}/LICENSE", "LICENSE"
    yield f"{_GAP}/gap-development.tsv", "train/gap-development.tsv"
    yield f"{_GAP}/gap-validation.tsv", "dev/gap-validation.tsv"


def _winobias(_: _Fetch) -> _Files:
    root = f"{_WINOBIAS}/WinoBias/wino"
    yield f"{_WINOBIAS}/LICENSE", "LICENSE"
    for side in ("pro", "anti"):
        for kind in ("type1", "type2"):
            text, columns = (
                f"{side}_stereotyped_{kind}.txt.dev",
                f"dev_{kind}_{side}_stereotype.v4_auto_conll",
            )
            yield f"{root}/data/{text}", f"dev/{text}"
            yield f"{root}/data/conll_format/{columns}", f"dev/{columns}"
    for name in (
        "data/female_occupations",
        "data/male_occupations",
        "generalized_swaps",
        "extra_gendered_words",
    ):
        yield f"{root}/{name}.txt", f"lists/{name.removeprefix('data/')}.txt"


_GUM_LICENCE = (
    "Labels: CC BY 4.0. Text by genre: CC BY (academic, conversation, court, interview, news, textbook, "
    "vlog), CC BY-SA (bio, voyage), public domain (speech), and CC BY-NC-SA, which forbids commercial use "
    "(essay, fiction, letter, podcast, whow)."
)

CORPORA = {
    "gum": Corpus(
        "English in 15 genres, with singletons, bridging and syntax",
        _GUM_LICENCE,
        "Zeldes (2017) and the annotators named in LICENSE.txt",
        _gum,
        "9ac1c95b44cdca7046d8c30010324fba",
    ),
    "ontogum": Corpus(
        "GUM's texts, converted to the OntoNotes scheme",
        _GUM_LICENCE,
        "Zhu, Pradhan and Zeldes (2021), and GUM's annotators",
        _ontogum,
        "0f87210b8f330c4c8b8063882c6c2768",
    ),
    "litbank": Corpus(
        "the openings of English novels, with quotations (fold 0)",
        "CC BY 4.0.",
        "Bamman, Lewke and Mansoor (2020); quotations by Sims and Bamman (2020)",
        _litbank,
        "7527ed041620b7efad28f61b43b174de",
    ),
    "gap": Corpus(
        "ambiguous pronouns in Wikipedia, balanced by gender",
        "Apache 2.0. The text is from Wikipedia (CC BY-SA).",
        "Webster, Recasens, Axelrod and Baldridge (2018)",
        _gap,
        "066becba0c10b91c119cb67e1b9dffb6",
    ),
    "winobias": Corpus(
        "sentences that test for gender bias about occupations",
        "MIT.",
        "Zhao, Wang, Yatskar, Ordonez and Chang (2018)",
        _winobias,
        "8adf09b088852f9c9ba84c22ace97291",
    ),
}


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


def _is_data(path: str) -> bool:
    return path.partition("/")[0] in _SPLITS


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()):
        if _is_data(name):
            digest.update(name.encode() + hashlib.sha256((folder / name).read_bytes()).digest())
    return digest.hexdigest()[:32]


def download(
    name: str,
    root: PathLike = "corpora",
    *,
    mirror: str = PUBLISHER,
    progress: Callable[[int, int], object] | None = None,
) -> Path:
    """Put a corpus of `CORPORA` in `root/name`, whole or not at all, and return that folder.

    `mirror` serves `OWNER/REPOSITORY/COMMIT/PATH` as GitHub does. `progress` gets the number of files
    done and their total. A corpus that is already there and unchanged is not fetched again.
    """
    if name not in CORPORA:
        raise InputError(f"there is no corpus called {name!r} to download; choose from {', '.join(CORPORA)}")
    if not mirror.startswith(("https://", "http://")):
        raise InputError(f"a mirror is an http or https address, not {mirror!r}")
    corpus, folder = CORPORA[name], Path(root, name)
    if folder.is_dir() and _digest(folder) == corpus.digest:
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
            data = fetch(theirs) if _is_data(ours) else _get(url(theirs))
            if data is None:
                warnings.warn(f"{name}: {url(theirs)} is missing; going on without it", AnaphoraWarning, 2)
            else:
                (staged / ours).parent.mkdir(parents=True, exist_ok=True)
                (staged / ours).write_bytes(data)
            if progress:
                progress(done, len(files))
        if _digest(staged) != corpus.digest:
            message = f"the files of {name} from {mirror} are not the ones that anaphora was measured on"
            warnings.warn(message, AnaphoraWarning, stacklevel=2)
    return folder
