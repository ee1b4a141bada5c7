"""Decide where each record is worked on, and give the results in the order of the input."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from anaphora.batch._feed import Feed, Record
from anaphora.batch._job import Job, with_warnings
from anaphora.batch._pool import Pool, Task, Worker
from anaphora.document import Document

# Sizes are in characters.
_WORTH_WORKERS = 20_000
_TASK = 2_000
_WINDOW_PER_WORKER = 250_000
_PREVIEW = 256  # records

Results = Iterator[tuple[Record, Any]]
"""Each record with its result, which is an `InputError` if it has none."""


def here(feed: Feed, run: Callable[[Document], Any], *, until_long: bool) -> Results:
    """Work in this process: to the end, or with `until_long` until workers would pay for their start."""
    done = 0

    def is_long(ahead: list[Record]) -> bool:
        # The largest does not count: a lone book is better served by threads.
        sizes = sorted(record.size for record in ahead if isinstance(record.content, Document))
        return len(sizes) > 1 and done + sum(sizes[:-1]) >= _WORTH_WORKERS

    while first := feed.preview(1):
        record = first[0]
        if isinstance(record.content, Document):
            if until_long and is_long(feed.preview(_PREVIEW, is_long, 0 if done else 0.1)):
                return
            done += record.size
        feed.take()
        result = record.content
        if isinstance(result, Document):
            result, record.warnings = with_warnings(run, result)
        yield record, result


def spread(feed: Feed, job: Job, start: Callable[[], Worker], size: int, tick: Callable[[], None]) -> Results:
    """Work in up to `size` workers. `tick` is called now and then while there is nothing to give."""
    preload = any(
        isinstance(record.content, Document) and job.needs_model(record.content)
        for record in feed.preview(_PREVIEW)
    )
    pending: deque[tuple[list[Record], Task]] = deque()
    load = 0
    with Pool(start, size, job, preload=preload) as pool:
        while True:
            # The window lets the other workers go on while one has a long text, and bounds the memory.
            while len(pending) < 2 * size or load < _WINDOW_PER_WORKER * size:
                if not (records := feed.take(_TASK, wait=not pending)):
                    break
                docs = [record.content for record in records if isinstance(record.content, Document)]
                pending.append((records, pool.submit(docs)))
                load += sum(record.size for record in records)
            if not pending:
                return
            if not pool.wait(pending[0][1], 0.05):
                tick()
                continue
            records, task = pending.popleft()
            load -= sum(record.size for record in records)
            outcomes = iter(task.results)
            for record in records:
                result = record.content
                if isinstance(result, Document):
                    result, record.warnings = next(outcomes)
                yield record, result
