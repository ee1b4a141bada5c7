"""uvicorn, made to hang up on a client that stops reading its answer."""

from __future__ import annotations

import asyncio
import socket
import time
from typing import Any

import uvicorn
from starlette.types import ASGIApp

_STALL_SECONDS = 300.0
_STALL_SECONDS_AT_EXIT = 5.0


class Server(uvicorn.Server):
    """uvicorn's own would keep an unread answer for ever, and wait for it before it exits."""

    def __init__(self, app: ASGIApp) -> None:
        # An address in uvicorn's access log may quote a text.
        super().__init__(uvicorn.Config(app, access_log=False, log_level="warning", ws="none"))

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        watching = asyncio.create_task(self._drop_stalled())
        try:
            await super().serve(sockets)
        finally:
            watching.cancel()

    async def _drop_stalled(self) -> None:
        since: dict[tuple[Any, int], float] = {}
        while True:
            await asyncio.sleep(0.25)
            now = time.monotonic()
            transports = (connection.transport for connection in self.server_state.connections)
            unsent = [(each, size) for each in transports if (size := each.get_write_buffer_size())]
            since = {state: since.get(state, now) for state in unsent}
            for (transport, _), start in since.items():
                if now - start > (_STALL_SECONDS_AT_EXIT if self.should_exit else _STALL_SECONDS):
                    transport.abort()
