"""Read documents from a file, a folder or a stream."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from anaphora._files import PathLike, check_encoding, open_input
from anaphora.document import Document
from anaphora.english import name_chains
from anaphora.errors import AnaphoraError, AnaphoraWarning, InputError, MissingExtraError
from anaphora.formats import _mmax as mmax
from anaphora.formats._registry import FORMATS, by_content, by_name, canonical, detect
from anaphora.formats._source import Options, Source, plain_name, sibling


def read(
    source: PathLike | IO[Any],
    format: str | None = None,
    *,
    on_error: Callable[[InputError], object] | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    ontonotes: PathLike | None = None,
    encoding: str | None = None,
    name: str | None = None,
) -> Iterator[Document]:
    """The documents in a file, in a folder and those below it, or in a binary or text stream.

    Documents are read as they are asked for. Files may be gzipped. Without `format`, that of each file
    is told from its content, else from its name.

    A bad record or file raises `InputError`, or is passed to `on_error` while the rest go on.
    `text_column` and `id_column` name the columns of a table or the fields of JSON records.
    `ontonotes` is the user's copy of OntoNotes as CoNLL-2012 files, which ISNotes needs for its words.
    `encoding` is needed for text that is not in UTF-8, UTF-16, UTF-32 or Windows-1252. `name` is
    a stream's file name, such as an upload's: it tells the format and the id, and no such file is looked for.
    """
    format = None if format is None else canonical(format)
    check_encoding(encoding)
    options = Options(on_error, text_column, id_column, Path(ontonotes) if ontonotes else None, encoding)
    if isinstance(source, (str, os.PathLike)):
        return _read_path(Path(source), format, options)
    if not hasattr(source, "read"):
        raise InputError(f"cannot read a {type(source).__name__}: give a path or an open file")
    return _read_stream(source, name, format, options)


def _documents(source: Source, format: str | None) -> Iterator[Document]:
    """The documents of one file. Whatever goes wrong with it is an `InputError` that names it."""
    format = format or detect(source)
    try:
        for doc in FORMATS[format].read(source):
            if not any(chain.name for chain in doc.chains):
                name_chains(doc)
            yield doc
    except InputError as error:
        raise InputError(error.cause, error.source or source.name, error.line) from None
    except MissingExtraError as error:
        if source.options.on_error is None:
            raise
        raise InputError(str(error), source.name) from None
    except MemoryError:
        raise InputError("there is not enough memory to read it", source.name) from None
    except Exception as error:  # Other people's parsers raise what they like at a damaged file.
        if not FORMATS[format].is_prose or isinstance(error, AnaphoraError | Warning):
            raise
        raise InputError(f"cannot be read as {format}: {error!r:.200}", source.name) from error


def _read_stream(
    stream: IO[Any], name: str | None, format: str | None, options: Options
) -> Iterator[Document]:
    own = getattr(stream, "name", None)
    own = own if isinstance(own, str) else "<stream>"
    path = Path(own) if not name and os.path.isfile(own) else None  # noqa: PTH113
    try:
        yield from _documents(Source(stream, name or own, path, options), format)
    except InputError as error:
        options.report(error)


def _paths(root: Path, format: str | None, options: Options) -> Iterator[Path]:
    if root.is_dir():
        try:
            yield from _in_folder(root, format)
        except InputError as error:
            options.report(error)
    elif format == "brat" and root.suffix.lower() == ".txt":
        yield sibling(root, root.stem + ".ann") or root.with_suffix(".ann")
    else:
        yield root


def _read_path(root: Path, format: str | None, options: Options) -> Iterator[Document]:
    for path in _paths(root, format, options):
        try:
            with open_input(path) as stream:
                source = Source(stream, str(path), path, options)
                if root.is_dir():
                    source.in_folder = True
                    source.label = path.relative_to(root).with_name(source.stem).as_posix()
                yield from _documents(source, format)
        except InputError as error:
            options.report(error)


def _shown_format(path: Path) -> str | None:
    """The format of a file whose name does not tell."""
    try:
        with open_input(path) as stream:
            return by_content(Source(stream, str(path), path, Options()))
    except InputError:
        return None


def walk(root: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for name in sorted(names):
            is_hidden = name.startswith((".", "~$")) or name.lower() in ("thumbs.db", "desktop.ini")
            if not is_hidden and Path(folder, name).is_file():
                yield Path(folder, name)


def _is_companion(path: Path) -> bool:
    """Whether a file in a folder is no document: it is part of another's, or the corpus's licence."""
    name = plain_name(path)
    stem = Path(name).stem
    if name.lower().endswith((".txt", ".copyright")):
        knowtator = sibling(path, stem + ".xml")
        if sibling(path, stem + ".ann") or (knowtator and _shown_format(knowtator) == "craft"):
            return True
    return stem in ("LICENSE", "LICENCE") or name.endswith(".conf") or mmax.is_companion(path)


def _in_folder(root: Path, format: str | None) -> Iterator[Path]:
    """The files to read, found one at a time, as there may be millions."""
    found = False
    skipped: list[str] = []
    for file in walk(root):
        if format != "text" and _is_companion(file):
            continue
        if format is None:
            fits = bool(by_name(file) or _shown_format(file))
        else:
            endings = FORMATS[format].endings + (FORMATS["markdown"].endings if format == "text" else ())
            fits = plain_name(file).lower().endswith(endings) or _shown_format(file) == format
        if fits:
            found = True
            yield file
        elif len(skipped) < 4:
            skipped.append(file.name if len(skipped) < 3 else "...")
    if not found:
        wanted = f"{format} files" if format else "files in a known format"
        raise InputError(f"the folder has no {wanted}", root)
    if skipped and format is None:
        message = f"{root}: skipping files of no known format: {', '.join(skipped)}"
        warnings.warn(message, AnaphoraWarning, stacklevel=2)


def files(path: PathLike, format: str | None = None) -> list[Path]:
    """The files that `read` takes documents from: the file itself, or those in a folder, in order."""
    root = Path(path)
    return list(_in_folder(root, format and canonical(format))) if root.is_dir() else [root]
