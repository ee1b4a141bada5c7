"""A worker in a child process, spoken to over its standard input and output.

`multiprocessing` would import the user's main module again, and its workers outlive a parent that is killed.
"""

from __future__ import annotations

import logging
import os
import pickle
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from anaphora.batch._pool import Session, WorkerLost

_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "RAYON_NUM_THREADS")
# Ctrl-C reaches the whole process group, and is for the parent to handle.
_PROGRAM = f"import signal; signal.signal(2, signal.SIG_IGN); from {__name__} import serve; serve()"


class ProcessWorker:
    def __init__(self) -> None:
        path = os.pathsep.join(folder or os.curdir for folder in sys.path)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **dict.fromkeys(_ONE_THREAD, "1"), "PYTHONPATH": path},
        )
        self._talking = threading.Lock()

    def call(self, request: str, argument: Any = None) -> Any:
        message = pickle.dumps((request, argument))
        process = self._process
        assert process.stdin and process.stdout
        with self._talking:
            try:
                process.stdin.write(message)
                process.stdin.flush()
                return pickle.load(process.stdout)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                raise WorkerLost from None

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        with self._talking:
            for pipe in filter(None, (self._process.stdin, self._process.stdout)):
                with suppress(OSError):
                    pipe.close()


def _listen(requests: IO[bytes], inbox: queue.SimpleQueue[tuple[str, Any]]) -> None:
    """Pass requests on, and end the process the moment that the parent is gone, even in mid-book."""
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)


def take_standard_input(buffering: int = -1) -> IO[bytes]:
    """Standard input under another descriptor, for a thread to wait on.

    On Windows a library that is being loaded, such as NumPy's, looks at descriptor 0, and hangs for as long
    as a thread is reading that.
    """
    stream = os.fdopen(os.dup(0), "rb", buffering)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    import numpy  # noqa: F401

    return stream


def serve() -> None:
    """The child's main function."""
    requests, answers = take_standard_input(), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints stays out of the answers.
    logger = logging.getLogger("anaphora")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    inbox: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    session = Session()
    while True:
        answer = pickle.dumps(session.answer(*inbox.get()))
        try:
            answers.write(answer)
            answers.flush()
        except OSError:
            os._exit(0)
