"""Write documents to a file that appears whole or not at all, or to a stream."""

from __future__ import annotations

import gzip
import io
import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from anaphora._files import PathLike, atomic_write, check_not_input, read_text, staging
from anaphora.document import Document
from anaphora.errors import AnaphoraWarning, InputError
from anaphora.formats._output import Output
from anaphora.formats._registry import FORMATS, by_name, canonical

# Names that Windows keeps for devices, whatever follows the dot.
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³])($|\.)", re.IGNORECASE)


def output_format(target: PathLike | IO[Any], format: str | None = None) -> str:
    """The format that `write` would use: the one given, else that of the file's name, else `jsonl`."""
    if format is not None:
        return canonical(format, writing=True)
    if not isinstance(target, (str, os.PathLike)):
        return "jsonl"
    name = by_name(Path(target))
    if name is None or FORMATS[name].output is None:
        known = ", ".join(key for key, entry in FORMATS.items() if entry.output)
        raise InputError(f"the name does not tell which format to write; choose from {known}", target)
    return name


def _input_files(inputs: Iterable[PathLike]) -> Iterator[Path]:
    for path in map(Path, inputs):
        yield from path.rglob("*") if path.is_dir() else [path]


@contextmanager
def _to_file(output: Output, target: Any, inputs: Iterable[Path]) -> Iterator[Callable[[Document], None]]:
    with ExitStack() as stack:
        stream = target
        if isinstance(target, (str, os.PathLike)):
            check_not_input(target, inputs)
            stream = stack.enter_context(atomic_write(target, binary=True))
            if Path(target).suffix.lower() == ".gz":
                stream = stack.enter_context(gzip.GzipFile("", "wb", fileobj=stream, mtime=0))
        is_binary = isinstance(stream, (io.RawIOBase, io.BufferedIOBase))

        def send(text: str) -> None:
            stream.write(text.encode("utf-8", "backslashreplace") if is_binary else text)
            if stream is target:
                stream.flush()

        yield lambda doc: send(output.render(doc))
        send(output.finish())


def _file_stem(name: str, used: set[str]) -> str:
    """A name for a document's files that stays in the folder and that no other document has."""
    stem = base = re.sub(r"[^\w.~-]+", "_", name).strip("._~")[:60] or "document"
    if _DEVICE.match(stem):
        stem = base = f"_{stem}"
    number = 1
    while stem.casefold() in used:
        number = max(number, len(used)) + 1
        stem = f"{base}-{number}"
    used.add(stem.casefold())
    return stem


@contextmanager
def _to_folder(output: Output, target: Any, inputs: Iterable[Path]) -> Iterator[Callable[[Document], None]]:
    """Write each document's files into a folder; or, given a file's name, those of one document."""
    path = Path(target)
    is_single = by_name(path) is not None and not path.is_dir()
    folder = path.parent if is_single else path
    protected = {file.resolve() for file in inputs} if folder.exists() else set()
    used: set[str] = set()
    with staging(folder) as staged:

        def send(doc: Document) -> None:
            if is_single and output.count:
                raise InputError("there is more than one document; name a folder for them", path)
            stem = path.stem if is_single else _file_stem(output.name_of(doc), used)
            for extension, text in output.render_files(doc).items():
                final = folder / (stem + extension)
                if final.resolve() in protected and final.exists():
                    if extension == ".txt" and read_text(final, keep_newlines=True) == text:
                        continue  # The annotation goes beside the text that it was made for.
                    check_not_input(final, [final])
                (staged / final.name).write_bytes(text.encode("utf-8", "replace"))

        yield send


@contextmanager
def writer(
    target: PathLike | IO[Any], format: str | None = None, *, inputs: Iterable[PathLike] = ()
) -> Iterator[Callable[[Document], None]]:
    """Give a function that writes one document at a time to a file or a stream.

    A file takes its name when the block ends without an error, and is gzipped if that ends in `.gz`.
    It is an error for it to be one of `inputs`, or a file in one of them. A stream is flushed after
    each document. brat is written into a folder. One warning at the end lists what the format could not hold.
    """
    name = output_format(target, format)
    make = FORMATS[name].output
    assert make
    output = make()
    is_path = isinstance(target, (str, os.PathLike))
    if output.is_folder and not is_path:
        raise InputError(f"{name} is written as files; name a folder for them with -o")
    with (_to_folder if output.is_folder else _to_file)(output, target, _input_files(inputs)) as send:

        def write_one(doc: Document) -> None:
            if not isinstance(doc, Document):
                raise InputError(
                    f"cannot write a {type(doc).__name__}: give a Document, as a resolver returns"
                )
            send(doc)
            output.count += 1

        yield write_one
    if output.dropped:
        message = f"{name} cannot hold everything; left out: {', '.join(output.dropped)}"
        warnings.warn(message, AnaphoraWarning, stacklevel=3)


def write(docs: Document | Iterable[Document], target: PathLike | IO[Any], format: str | None = None) -> None:
    """Write documents to a file or a stream, as `writer` does."""
    with writer(target, format) as write_one:
        for doc in docs if isinstance(docs, Iterable) and not isinstance(docs, str) else [docs]:
            write_one(doc)
