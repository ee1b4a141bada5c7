"""What surrounds every command: its standard streams, its warnings, and the signals that end it."""

from __future__ import annotations

import errno
import io
import logging
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import IO, Any, cast

from anaphora.cli._progress import say
from anaphora.errors import InputError
from anaphora.view import printable


class Terminated(KeyboardInterrupt):
    """A signal asked the process to end. It unwinds as Ctrl-C does, so nothing is left half-written."""


class Terminal(io.TextIOBase):
    """Standard output on a terminal, which no text can steer. `raw` is for our own colours."""

    def __init__(self, raw: IO[str]) -> None:
        self.raw = raw

    def write(self, text: str) -> int:
        self.raw.write(printable(text))
        return len(text)

    def flush(self) -> None:
        if not self.raw.closed:
            self.raw.flush()

    def fileno(self) -> int:
        return self.raw.fileno()

    def isatty(self) -> bool:
        return True


class _Closed(io.TextIOBase):
    def write(self, text: str) -> int:
        raise InputError("standard output is closed; name a file to write with -o")


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))


def complain(kind: str, message: object) -> None:
    """Print an error or a warning."""
    say(f"anaphora: {kind}: {message}")


def has_reader_gone(error: OSError) -> bool:
    """Whether the other end of the output has closed, as `| head` does. Windows has its own code for that."""
    is_invalid = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return is_invalid or isinstance(error, BrokenPipeError)


def _terminate(number: int, _: object) -> None:
    raise Terminated(number)


def _settle_output(stream: IO[Any]) -> None:
    """Python flushes again at exit, so an output that fails is given somewhere else to go."""
    try:
        stream.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def console() -> Iterator[None]:
    """Set the process up for a command, and put it back afterwards."""
    with ExitStack() as stack:
        if sys.stderr is None:
            stack.enter_context(redirect_stderr(io.StringIO()))
        if sys.stdout is None:
            stack.enter_context(redirect_stdout(cast("IO[str]", _Closed())))
        stack.callback(_settle_output, sys.stdout)
        if isinstance(sys.stdout, io.TextIOWrapper):  # Windows would write to a pipe in its old code page.
            sys.stdout.reconfigure(
                encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace"
            )
        if sys.stdout.isatty():
            stack.enter_context(redirect_stdout(cast("IO[str]", Terminal(sys.stdout))))

        for name in ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ():
            if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
                stack.callback(signal.signal, number, signal.signal(number, _terminate))

        logger, handler = logging.getLogger("anaphora"), _Notices()
        stack.callback(logger.setLevel, logger.level)
        stack.callback(logger.removeHandler, handler)
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        stack.enter_context(warnings.catch_warnings())
        warnings.showwarning = lambda message, *_, **__: complain("warning", message)
        yield
