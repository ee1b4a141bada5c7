"""What the commands that resolve texts share: their options, their input and their output.

A command adds the options in `configure`, and in `run` it does:

    batch = Batch(args)
    with open_output(args) as write:
        for doc in batch.resolved(keep_chains=True):
            write(...)
    return batch.status
"""

from __future__ import annotations

import argparse
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import anaphora
from anaphora import formats
from anaphora._files import atomic_write, check_not_input
from anaphora.cli._progress import progress_bar, say
from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.view.terminal import printable

if TYPE_CHECKING:
    from anaphora.resolver import Resolver

_STANDARD = "-"


def positive(value: str) -> int:
    """The type of an option that takes a whole number from 1 up."""
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number from 1 up")
    return int(value)


def add_input_options(parser: argparse.ArgumentParser) -> None:
    """Add `INPUT...`, `--from`, `--text-column`, `--id-column` and `--example`."""
    parser.add_argument(
        "inputs", nargs="*", metavar="INPUT", help="files or folders; none, or -, for standard input"
    )
    group = parser.add_argument_group("input")
    group.add_argument(
        "--from",
        dest="input_format",
        metavar="FORMAT",
        help=f"{', '.join(formats.READABLE)} (default: told from each input)",
    )
    group.add_argument("--text-column", metavar="NAME", help="the column or JSON field with the text")
    group.add_argument("--id-column", metavar="NAME", help="the column or JSON field with the id")
    group.add_argument("--example", action="store_true", help="take a short bundled text as the input")


def add_output_option(parser: argparse.ArgumentParser) -> None:
    """Add `-o`."""
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        type=lambda name: None if name == _STANDARD else name,
        help="the file to write, which appears whole or not at all (default: standard output)",
    )


def add_model_options(parser: argparse.ArgumentParser) -> None:
    """Add `--model`, `--scheme`, `--threads`, `--encoder` and `--given-mentions`."""
    group = parser.add_argument_group("model")
    group.add_argument("--model", metavar="NAME|DIR", help="a model's name or folder (default: fast)")
    group.add_argument("--scheme", help="what counts as a mention: default, gum, ontonotes or litbank")
    group.add_argument("--threads", type=positive, metavar="N", help="the most CPU threads to use")
    group.add_argument(
        "--encoder", metavar="DIR", help="a folder with the base encoder, as `anaphora download --to` makes"
    )
    group.add_argument(
        "--given-mentions", action="store_true", help="group the input's own mentions and find no others"
    )


def input_paths(args: argparse.Namespace) -> list[Path]:
    """The files and folders that the command reads, with the file behind a redirected standard input."""
    names = args.inputs or [_STANDARD]
    return [Path("/dev/stdin" if name == _STANDARD else name) for name in names]


def standard_output() -> IO[Any]:
    """Standard output, as bytes where it has them, so that results are UTF-8 in any locale."""
    return getattr(sys.stdout, "buffer", sys.stdout)


@contextmanager
def open_output(args: argparse.Namespace) -> Iterator[Callable[[str], object]]:
    """Give a function that writes text to `-o`, which may not be an input, or else to standard output."""
    if args.output is None:
        yield _write_standard
        return
    for path in input_paths(args):
        check_not_input(args.output, path.rglob("*") if path.is_dir() else [path])
    with atomic_write(args.output) as stream:
        yield stream.write


def _write_standard(text: str) -> None:
    stream = standard_output()
    stream.write(text if stream is sys.stdout else text.encode("utf-8", "backslashreplace"))
    stream.flush()


class Batch:
    """The documents that a command was given. A bad one is reported, and the rest go on.

    If none is good, the last error is raised instead, so that no output file is written or replaced.
    """

    def __init__(self, args: argparse.Namespace) -> None:
        if args.example and args.inputs:
            raise InputError("--example takes the place of INPUT; give one or the other")
        self._args = args
        self._failures = 0
        self._successes = 0
        self._held: InputError | None = None

    @property
    def status(self) -> int:
        """The exit status: 1 if anything was reported."""
        return 1 if self._failures else 0

    @cached_property
    def resolver(self) -> Resolver:
        """The model that the options ask for, loaded when it is first needed."""
        args = self._args
        scheme = args.scheme or "default"
        return anaphora.load(args.model or "fast", threads=args.threads, scheme=scheme, encoder=args.encoder)

    def report(self, error: InputError, doc: Document | None = None) -> None:
        """Print the error of one record or document, and let the command fail once it has done the rest."""
        if doc is not None and doc.id is not None and error.source is None:
            error = InputError(error.cause, f"document {doc.id}")
        self._failures += 1
        self._release()
        self._held = error
        if self._successes:
            self._release()

    def documents(self) -> Iterator[Document]:
        """The documents as they are read."""
        return self._counted(self._read())

    def resolved(self, *, keep_chains: bool = False) -> Iterator[Document]:
        """The documents with the model's chains.

        With `keep_chains`, one that has chains already is left as it is, unless an option asks for a model.
        """
        args = self._args
        keep = keep_chains and not (args.model or args.scheme or args.given_mentions)
        results = (doc if keep and doc.chains else self._resolve(doc) for doc in self._read())
        return self._counted(doc for doc in results if doc is not None)

    def _release(self) -> None:
        if self._held is not None:
            say(f"anaphora: error: {printable(str(self._held))}".replace("\n", " "))
            self._held = None

    def _counted(self, docs: Iterator[Document]) -> Iterator[Document]:
        # Results that go to the terminal show their own progress.
        has_bar = sys.stderr.isatty() and (getattr(self._args, "output", None) or not sys.stdout.isatty())
        total = _expected(self._args) if has_bar else None
        with progress_bar("documents") as advance:
            for doc in docs:
                self._release()
                self._successes += 1
                yield doc
                if has_bar and total != 1:
                    advance(self._successes + self._failures, total)
        if self._held is not None:
            raise InputError(printable(str(self._held)).replace("\n", " "))

    def _read(self) -> Iterator[Document]:
        args = self._args
        if args.example:
            yield Document(files("anaphora.cli").joinpath("example.txt").read_text("utf-8"), "example")
            return
        for name in args.inputs or [_STANDARD]:
            yield from formats.read(
                _standard_input() if name == _STANDARD else name,
                args.input_format,
                on_error=self.report,
                text_column=args.text_column,
                id_column=args.id_column,
            )

    def _resolve(self, doc: Document) -> Document | None:
        resolver = self.resolver
        try:
            given = _with_given_mentions(doc) if self._args.given_mentions else doc
            with progress_bar("words", printable(doc.id or "")[:30]) as advance:
                return resolver(given, progress=advance)
        except InputError as error:
            self.report(error, doc)
            return None


def _with_given_mentions(doc: Document) -> Document:
    if doc.given_mentions is not None:
        return doc
    if not doc.chains and not doc.words and doc.text.strip():
        raise InputError("--given-mentions needs an input with mentions, and this is plain text")
    return doc.unlabelled(keep_mentions=True)


def _standard_input() -> IO[Any]:
    if sys.stdin is None:
        raise InputError("standard input is closed; name a file to read")
    if sys.stdin.isatty():
        say("anaphora: type a text and end it with Ctrl-D, or try --example")
    return getattr(sys.stdin, "buffer", sys.stdin)


def _expected(args: argparse.Namespace) -> int | None:
    """How many documents there are, if the inputs are all texts or JSON Lines."""
    if args.example:
        return 1
    total = 0
    try:
        with warnings.catch_warnings(action="ignore"):
            paths = [path for name in args.inputs for path in formats.files(name, args.input_format)]
        for path in paths:
            if path.suffix.lower() in (".txt", ".md"):
                total += 1
            elif path.suffix.lower() == ".jsonl" and path.is_file():
                with path.open("rb") as stream:
                    total += sum(not line.isspace() for line in stream)
            else:
                return None
    except (InputError, OSError):
        return None  # Reading will meet the same error, and report it.
    return total or None
