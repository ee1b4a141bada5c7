"""The threads that resolve texts while the event loop stays free."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial

from fastapi import FastAPI, Request
from starlette.exceptions import HTTPException

from anaphora.integrations.server._guard import FAULT, refusal_of
from anaphora.integrations.server._schema import BadField

_REPORT_SECONDS = 0.2


class Watch:
    """What a thread tells a waiting request, and by which the request stops the thread."""

    def __init__(self) -> None:
        self.latest: dict[str, int] | None = None
        self.is_cancelled = False

    def report(self, document: int, documents: int, read: int, words: int) -> None:
        if self.is_cancelled:
            raise CancelledError
        self.latest = {"read": read, "words": words, "document": document, "documents": documents}


class Work:
    """Runs jobs in order of arrival. A batch takes a new turn for each text, and so holds nobody up."""

    def __init__(self, workers: int) -> None:
        self._turns = asyncio.Semaphore(workers)
        self._threads = ThreadPoolExecutor(workers, "anaphora")

    @asynccontextmanager
    async def lifespan(self, _: FastAPI) -> AsyncIterator[None]:
        with self._threads:
            yield

    async def run(self, request: Request, job: Callable[[], str]) -> str:
        async with self._turns:
            if await request.is_disconnected():
                raise HTTPException(499, "the client has gone")
            return await asyncio.wrap_future(self._threads.submit(job))

    async def lines(self, request: Request, job: Callable[[Watch], str]) -> AsyncIterator[str]:
        """JSON Lines: the job's progress, and then its answer or refusal. It stops if the client goes."""
        watch, sent = Watch(), None
        running = asyncio.ensure_future(self.run(request, partial(job, watch)))
        try:
            while not running.done():
                await asyncio.wait([running], timeout=_REPORT_SECONDS)
                if await request.is_disconnected():
                    return
                if watch.latest != sent:
                    yield json.dumps(sent := watch.latest) + "\n"
            yield running.result() + "\n"
        except BadField as error:
            yield refusal_of(error.message, error.field) + "\n"
        except Exception:
            yield refusal_of(FAULT) + "\n"
            raise
        finally:
            watch.is_cancelled = True
            if not running.cancel():
                running.exception()  # Else asyncio would log it, and its message may quote a text.
