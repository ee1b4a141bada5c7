"""Workers that each hold a model, and whose work is done again if they die."""

from __future__ import annotations

import heapq
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from anaphora.batch._job import Job, Outcome, Runner, with_warnings
from anaphora.document import Document
from anaphora.errors import AnaphoraError, InputError

_TRIES = 3


class WorkerLost(Exception):
    """The worker's process has gone."""


class Worker(Protocol):
    """The near end of a `Session` in another process."""

    def call(self, request: str, argument: Any = None) -> Any:
        """What `Session.answer` returns there. Raises `WorkerLost`."""

    def stop(self) -> None:
        """End the process. Any thread may call this, at any time."""


class Session:
    """The far end of a `Worker`."""

    _runner: Runner

    def answer(self, request: str, argument: Any) -> list[Outcome] | AnaphoraError:
        """`begin` a job, `load` its model, or `run` documents. An error that ends the job is returned."""
        try:
            if request == "begin":
                self._runner = Runner(argument, threads=1)
            elif request == "load":
                _ = self._runner.resolver
            else:
                return [with_warnings(self._runner, doc) for doc in argument]
        except AnaphoraError as error:
            return error
        return []


@dataclass(order=True)
class Task:
    """Documents that go to a worker together. Tasks are handed out by rising `number`."""

    number: int
    docs: list[Document] = field(compare=False)
    results: list[Outcome] = field(default_factory=list, compare=False)
    is_suspect: bool = field(default=False, compare=False)
    deaths: int = field(default=0, compare=False)

    @property
    def is_done(self) -> bool:
        return len(self.results) == len(self.docs)


class Pool:
    """Up to `size` workers, started as the backlog grows, each served by a thread.

    With `preload`, a worker takes no task until its model is loaded.
    """

    def __init__(self, start: Callable[[], Worker], size: int, job: Job, *, preload: bool) -> None:
        self._start, self._size, self._job, self._preload = start, size, job, preload
        self._changed = threading.Condition()
        self._waiting: list[Task] = []
        self._submitted = 0
        self._threads: list[threading.Thread] = []
        self._workers: set[Worker] = set()
        self._closed = False
        self._failure: BaseException | None = None
        self._first_load = threading.Lock()
        self._has_loaded = False

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            workers = list(self._workers)
        for worker in workers:
            worker.stop()
        for thread in self._threads:
            thread.join()

    def submit(self, docs: list[Document]) -> Task:
        self._submitted += 1
        task = Task(self._submitted, docs)
        if docs:
            self._queue(task)
            if len(self._threads) < self._size:
                self._threads.append(threading.Thread(target=self._serve, name="anaphora-pool", daemon=True))
                self._threads[-1].start()
        return task

    def wait(self, task: Task, seconds: float) -> bool:
        """Whether the task is done within the time. Raises what stopped the pool, if anything has."""
        with self._changed:
            self._changed.wait_for(lambda: task.is_done or self._failure, seconds)
            if self._failure and not task.is_done:
                raise self._failure
            return task.is_done

    def _queue(self, task: Task) -> None:
        with self._changed:
            if not task.is_done:
                heapq.heappush(self._waiting, task)
            self._changed.notify_all()

    def _next(self) -> Task | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            return None if self._closed else heapq.heappop(self._waiting)

    def _serve(self) -> None:
        try:
            false_starts = 0
            while not self._closed:
                false_starts = 0 if self._use(self._start()) else false_starts + 1
                if false_starts == _TRIES:
                    raise AnaphoraError(
                        "workers keep dying as they start; if memory is short, use fewer with --threads"
                    )
        except BaseException as error:
            with self._changed:
                self._failure = self._failure or error
                self._changed.notify_all()

    def _use(self, worker: Worker) -> bool:
        """Give a worker tasks until it dies or the pool closes. Returns whether it became ready."""
        is_ready = False
        try:
            with self._changed:
                if self._closed:
                    return True
                self._workers.add(worker)
            self._prepare(worker)
            is_ready = True
            while task := self._next():
                self._run(worker, task)
        except WorkerLost:
            pass
        finally:
            worker.stop()
            with self._changed:
                self._workers.discard(worker)
        return is_ready

    def _prepare(self, worker: Worker) -> None:
        _ask(worker, "begin", self._job)
        if not self._preload:
            return
        # One worker goes first, since the first use of a model downloads and builds its encoder.
        with self._first_load:
            if not self._has_loaded:
                _ask(worker, "load")
                self._has_loaded = True
                return
        _ask(worker, "load")

    def _run(self, worker: Worker, task: Task) -> None:
        """After a death, a task's documents go one by one, so that only the one to blame is given up."""
        todo = task.docs[len(task.results) :][: 1 if task.is_suspect else None]
        try:
            task.results += _ask(worker, "run", todo)
            task.deaths = 0
        except WorkerLost:
            task.is_suspect = True
            task.deaths += len(todo) == 1
            if task.deaths == _TRIES:
                task.deaths = 0
                cause = f"{_TRIES} workers died on it, perhaps for lack of memory"
                task.results.append((InputError(cause), []))
            self._queue(task)
            raise
        self._queue(task)


def _ask(worker: Worker, request: str, argument: Any = None) -> Any:
    result = worker.call(request, argument)
    if isinstance(result, AnaphoraError):
        raise result
    return result
