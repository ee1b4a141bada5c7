"""Write documents to a file that appears whole or not at all, or to a stream."""

from __future__ import annotations

import gzip
import io
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from anaphora._files import PathLike, atomic_write, check_not_input
from anaphora.document import Document
from anaphora.errors import AnaphoraWarning, InputError
from anaphora.formats._registry import FORMATS, by_name, canonical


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
def writer(
    target: PathLike | IO[Any], format: str | None = None, *, inputs: Iterable[PathLike] = ()
) -> Iterator[Callable[[Document], None]]:
    """Give a function that writes one document at a time to a file or a stream.

    A file takes its name when the block ends without an error, and is gzipped if that ends in `.gz`.
    It is an error for it to be one of `inputs`, or a file in one of them. A stream is flushed after
    each document. One warning at the end lists what the format could not hold.
    """
    name = output_format(target, format)
    make = FORMATS[name].output
    assert make
    output = make()
    with ExitStack() as stack:
        stream: Any = target
        if isinstance(target, (str, os.PathLike)):
            check_not_input(target, _input_files(inputs))
            stream = stack.enter_context(atomic_write(target, binary=True))
            if Path(target).suffix.lower() == ".gz":
                stream = stack.enter_context(gzip.GzipFile("", "wb", fileobj=stream, mtime=0))
        is_binary = isinstance(stream, (io.RawIOBase, io.BufferedIOBase))

        def send(text: str) -> None:
            stream.write(text.encode("utf-8", "backslashreplace") if is_binary else text)
            if stream is target:
                stream.flush()

        def write_one(doc: Document) -> None:
            send(output.render(doc))
            output.count += 1

        yield write_one
        send(output.finish())
    if output.dropped:
        message = f"{name} cannot hold everything; left out: {', '.join(output.dropped)}"
        warnings.warn(message, AnaphoraWarning, stacklevel=3)


def write(docs: Document | Iterable[Document], target: PathLike | IO[Any], format: str | None = None) -> None:
    """Write documents to a file or a stream, as `writer` does."""
    with writer(target, format) as write_one:
        for doc in [docs] if isinstance(docs, Document) else docs:
            write_one(doc)
