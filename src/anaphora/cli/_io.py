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
import glob
import gzip
import io
import math
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from anaphora import formats
from anaphora._cores import usable_cores
from anaphora._files import atomic_write, check_encoding, check_not_input
from anaphora.batch import (
    PARQUET,
    Feed,
    Inputs,
    Job,
    ProcessWorker,
    Producer,
    Put,
    Record,
    Results,
    Runner,
    here,
    spread,
    take_standard_input,
)
from anaphora.cli import _known
from anaphora.cli._console import Terminal, complain
from anaphora.cli._progress import progress_bar, say
from anaphora.document import Document
from anaphora.errors import InputError

if TYPE_CHECKING:
    from anaphora._resolver import Resolver
    from anaphora.batch import Journal

_STANDARD = "-"


def positive(value: str) -> int:
    """The type of an option that takes a whole number from 1 up."""
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number from 1 up")
    return int(value)


def share(value: str) -> float:
    """The type of an option that takes a number from 0 to 1."""
    try:
        number = float(value)
    except ValueError:
        number = math.nan
    if not 0 <= number <= 1:
        raise argparse.ArgumentTypeError(f"{value!r} is not a number from 0 to 1")
    return number


def _encoding(value: str) -> str:
    try:
        check_encoding(value)
    except InputError as error:
        raise argparse.ArgumentTypeError(error.cause) from None
    return value


class _Wildcards(argparse.Action):
    """Expands `*.txt`, which the shells of Windows leave to the program."""

    def __call__(self, _: Any, args: argparse.Namespace, names: Any, __: Any = None) -> None:
        def expanded(name: str) -> list[str]:
            is_pattern = sys.platform == "win32" and ("*" in name or "?" in name)
            return (is_pattern and sorted(glob.glob(name.replace("[", "[[]")))) or [name]  # noqa: PTH207

        setattr(args, self.dest, [each for name in names for each in expanded(name)])


def add_encoding_option(parser: argparse._ActionsContainer) -> None:
    """Add `--encoding`."""
    parser.add_argument(
        "--encoding",
        type=_encoding,
        metavar="NAME",
        help="the input's encoding, such as cp1251 (default: UTF-8, UTF-16, UTF-32 or Windows-1252)",
    )


def add_inputs(parser: argparse.ArgumentParser) -> None:
    """Add `INPUT...`."""
    parser.add_argument(
        "inputs",
        nargs="*",
        action=_Wildcards,
        metavar="INPUT",
        help="files or folders; none, or -, for standard input",
    )


def add_input_options(parser: argparse.ArgumentParser) -> None:
    """Add `INPUT...`, `--from`, `--encoding`, `--text-column`, `--id-column` and `--example`."""
    add_inputs(parser)
    group = parser.add_argument_group("input")
    group.add_argument(
        "--from",
        dest="input_format",
        metavar="FORMAT",
        help=f"{', '.join(formats.READABLE)}, {PARQUET} (default: told from each input)",
    )
    add_encoding_option(group)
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


def add_loading_options(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """Add `--model`, `--device`, `--scheme`, `--threads` and `--encoder`."""
    group = parser.add_argument_group("model")
    group.add_argument("--model", metavar="NAME|DIR", help="a model's name or folder (default: fast)")
    group.add_argument(
        "--device", choices=("cpu", "cuda"), type=str.lower, help="where the model runs (default: cpu)"
    )
    group.add_argument("--scheme", help="what counts as a mention: default, gum, ontonotes or litbank")
    group.add_argument("--threads", type=positive, metavar="N", help="the most CPU threads to use")
    group.add_argument(
        "--encoder", metavar="DIR", help="a folder with the base encoder, as `anaphora download --to` makes"
    )
    return group


def add_model_options(parser: argparse.ArgumentParser) -> None:
    """Add the options for loading a model, `--given-mentions`, `--cast` and `--corrections`."""
    add_loading_options(parser).add_argument(
        "--given-mentions", action="store_true", help="group the input's own mentions and find no others"
    )
    _known.add_options(parser)


def add_scale_options(parser: argparse.ArgumentParser) -> None:
    """Add `--resume` and `--ray`."""
    group = parser.add_argument_group("large inputs")
    group.add_argument(
        "--resume", action="store_true", help="go on with an interrupted run to a JSON Lines or Parquet file"
    )
    group.add_argument(
        "--ray",
        nargs="?",
        const="",
        metavar="ADDRESS",
        help="work on the Ray cluster at ADDRESS, or without one on a Ray started for this run",
    )


def loading_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments of `load`, but for `threads`."""
    device = {"device": args.device} if getattr(args, "device", None) else {}
    return {"scheme": args.scheme or "default", "encoder": args.encoder} | device


def input_paths(args: argparse.Namespace) -> list[Path]:
    """The files and folders that the command reads, with the file behind a redirected standard input."""
    names = [*(args.inputs or [_STANDARD]), *_known.files(args).values()]
    return [Path("/dev/stdin" if name == _STANDARD else name) for name in names]


def standard_output() -> IO[Any]:
    """Standard output, as bytes where it has them, so that results are UTF-8 in any locale."""
    return getattr(sys.stdout, "buffer", sys.stdout)


@contextmanager
def open_output(args: argparse.Namespace, *, is_styled: bool = False) -> Iterator[Callable[[str], object]]:
    """Give a function that writes text to `-o`, which may not be an input, or else to standard output.

    On a terminal, control characters are spelt out, unless the text `is_styled` and has been made safe.
    """
    if args.output is None:
        raw = sys.stdout.raw if is_styled and isinstance(sys.stdout, Terminal) else None
        yield partial(_send, raw or standard_output())
        return
    check_output(args)
    with ExitStack() as stack:
        stream: Any = stack.enter_context(atomic_write(args.output, binary=True))
        if is_gzipped(args.output):
            stream = stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0))
        yield lambda text: stream.write(text.encode("utf-8", "backslashreplace"))


def check_output(args: argparse.Namespace) -> None:
    """Refuse an `-o` that is one of the inputs."""
    for path in input_paths(args):
        check_not_input(args.output, path.rglob("*") if path.is_dir() else [path])


def is_gzipped(name: str) -> bool:
    return Path(name).suffix.lower() == ".gz"


def _send(stream: IO[Any], text: str) -> None:
    is_binary = isinstance(stream, io.RawIOBase | io.BufferedIOBase)
    stream.write(text.encode("utf-8", "backslashreplace") if is_binary else text)
    stream.flush()


class Batch:
    """The documents that a command was given. A bad one is reported, and the rest go on.

    If none is good, the last error is raised instead, so that no output file is written or replaced.
    """

    def __init__(self, args: argparse.Namespace) -> None:
        if getattr(args, "ray", None) and args.ray != "auto" and Path(args.ray).exists():
            args.inputs, args.ray = [args.ray, *args.inputs], ""  # As in `--ray texts.jsonl`.
        if args.example and args.inputs:
            raise InputError("--example takes the place of INPUT; give one or the other")
        self._args = args
        self._known = _known.read(args)
        self._failures = 0
        self._successes = 0
        self._held: InputError | None = None
        self._warned: set[str] = set()

    @property
    def status(self) -> int:
        """The exit status: 1 if anything was reported."""
        return 1 if self._failures else 0

    @cached_property
    def resolver(self) -> Resolver:
        """The model that the options ask for, loaded when it is first needed."""
        return Runner(self.job(), self._args.threads).resolver

    def job(self, finish: Callable[[Document], Any] | None = None, *, keep_chains: bool = False) -> Job:
        """What the options ask to be done with each document, followed by `finish`, which must pickle.

        With `keep_chains`, one that has chains already is left as it is, unless an option asks for a model.
        """
        args = self._args
        keep = keep_chains and not (args.model or args.scheme or args.given_mentions or "cast" in self._known)
        return Job(
            args.model or "fast", loading_options(args), args.given_mentions, keep, finish, **self._known
        )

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
        with Feed(self._producer()) as feed, self._bar() as show:
            for _, doc in self._good(((record, record.content) for record in feed), show):
                yield doc

    def resolved(self, *, keep_chains: bool = False) -> Iterator[Document]:
        """The documents with the model's chains. `keep_chains` is as for `job`."""
        return (doc for _, doc in self.results(self.job(keep_chains=keep_chains)))

    def results(self, job: Job, journal: Journal | None = None) -> Generator[tuple[Record, Any], None, None]:
        """Each good record with its result, in order; with a journal, those that it does not have."""
        produce = self._producer()
        if job.corrections:
            produce = _known.matched(produce, job.corrections, job.files["corrections"])
        if journal:
            produce = journal.remaining(produce)
            self._successes = journal.saved.documents
        with Feed(produce) as feed, self._bar() as show:

            def tick() -> None:
                show()
                if journal:
                    journal.save_if_due()

            with closing(self._worked(feed, job, tick)) as results:
                yield from self._good(results, show)

    def _worked(self, feed: Feed, job: Job, tick: Callable[[], None]) -> Generator[Any, None, None]:
        threads = self._args.threads
        if (address := getattr(self._args, "ray", None)) is not None:
            from anaphora.integrations import cluster

            while (first := feed.preview(1)) and isinstance(first[0].content, InputError):
                yield feed.take()[0], first[0].content  # A wrong name is no reason to start a cluster.
            if first:
                with cluster(address, threads, gpu=job.uses_gpu) as (start, size):
                    yield from spread(feed, job, start, size, tick)
            return
        size = 1 if job.uses_gpu else threads or usable_cores()
        yield from here(feed, partial(_run_with_bar, Runner(job, threads)), until_long=size > 1)
        yield from spread(feed, job, ProcessWorker, size, tick)

    def _release(self) -> None:
        if self._held is not None:
            complain("error", str(self._held).replace("\n", " "))
            self._held = None

    def _warn(self, record: Record) -> None:
        """Print each warning once, with the first document that gave it."""
        for message in record.warnings:
            if message not in self._warned and isinstance(record.content, Document):
                self._warned.add(message)
                place = f"document {record.content.id}: " if record.content.id else ""
                complain("warning", (place + message).replace("\n", " "))

    @contextmanager
    def _bar(self) -> Iterator[Callable[[], None]]:
        # Results that go to the terminal show their own progress.
        has_bar = sys.stderr.isatty() and (getattr(self._args, "output", None) or not sys.stdout.isatty())
        total = _expected(self._args) if has_bar else None
        if not has_bar or total == 1:
            yield lambda: None
            return
        with progress_bar("documents", start=self._successes) as advance:
            yield lambda: advance(self._successes + self._failures, total)

    def _good(self, results: Results, show: Callable[[], None]) -> Results:
        for record, result in results:
            self._warn(record)
            if isinstance(result, InputError):
                self.report(result, record.content if isinstance(record.content, Document) else None)
            else:
                self._release()
                self._successes += 1
                yield record, result
            show()
        if self._held is not None:
            raise InputError(str(self._held).replace("\n", " "))

    def _producer(self) -> Producer:
        args = self._args
        if args.example:
            return _example
        sources = [_standard_input() if n == _STANDARD else Path(n) for n in args.inputs or [_STANDARD]]
        return Inputs(sources, args.input_format, args.text_column, args.id_column, args.encoding)


def _example(put: Put) -> None:
    put(Record(Document(Path(__file__).with_name("example.txt").read_text("utf-8"), "example")))


def _run_with_bar(runner: Runner, doc: Document) -> Any:
    with progress_bar("words", (doc.id or "")[:30]) as advance:
        return runner(doc, advance)


def _standard_input() -> IO[Any]:
    if sys.stdin is None:
        raise InputError("standard input is closed; name a file to read")
    if sys.stdin.isatty():
        keys = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        say(f"anaphora: type a text and end it with {keys}, or try --example")
    elif sys.platform == "win32" and sys.stdin is sys.__stdin__:
        return take_standard_input(buffering=0)
    # Unbuffered, since Python aborts at exit if a thread is still waiting inside the buffer.
    stream: IO[Any] = getattr(sys.stdin, "buffer", sys.stdin)
    return getattr(stream, "raw", stream)


def _expected(args: argparse.Namespace) -> int | None:
    """How many documents there are, if that is quick to tell."""
    return 1 if args.example else Inputs([Path(name) for name in args.inputs], args.input_format).count()
