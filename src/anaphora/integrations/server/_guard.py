"""What a request must pass before its body is parsed, and the one place that logs."""

from __future__ import annotations

import asyncio
import base64
import hmac
import json
import logging
import re
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_log = logging.getLogger("anaphora.server")
_BODY_SECONDS = 60.0
# Parsed, the three bytes of `[],` take eighty. A body may have one list or object for this many of its limit.
_BYTES_A_CONTAINER = 16
_STRING = re.compile(rb'"[^"]*"?')

FAULT = "a fault in anaphora; the server's log says where"


def refusal_of(message: str, field: str | None = None) -> str:
    return json.dumps({"error": f"{field}: {message}", "field": field} if field else {"error": message})


def problem(
    status: int, message: str, field: str | None = None, headers: dict[str, str] | None = None
) -> Response:
    return Response(refusal_of(message, field), status, headers, "application/json")


@dataclass
class Load:
    """The requests that are accepted and not yet answered. Only the event loop touches this."""

    capacity: int
    requests: int = 0


class Guard:
    """Checks each POST for its key, its size and a place in the queue. Other routes do no work."""

    def __init__(self, app: ASGIApp, *, api_key: str | None, max_body: int, load: Load) -> None:
        self._app, self._max_body, self._load = app, max_body, load
        self._key = None if api_key is None else api_key.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.monotonic(), None

        async def watched(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        is_work = scope["method"] == "POST" and not scope["path"].endswith("/health")
        try:
            await (self._admit if is_work else self._app)(scope, receive, watched)
        except Exception as error:
            # The message of an exception may quote the text, so only its type and place are logged.
            frames = "".join(traceback.format_tb(error.__traceback__))
            _log.error("%s in a request:\n%s", type(error).__name__, frames.rstrip())
            if status is None:
                await problem(500, FAULT)(scope, receive, watched)
        # So may an address, so only the names of our own routes are.
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        is_ours = any(path == getattr(route, "path", None) for route in scope["app"].routes)
        if path != "/health":
            _log.info("%s %s %.0f ms", path if is_ours else "-", status, 1000 * (time.monotonic() - started))

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        if refusal := self._refusal(Headers(scope=scope)):
            return await refusal(scope, receive, send)
        self._load.requests += 1
        try:
            body = await self._body(receive)
            if isinstance(body, Response):
                return await body(scope, receive, send)
            unread: list[Message] = [{"type": "http.request", "body": body}]

            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            await self._app(scope, replay, send)
        finally:
            self._load.requests -= 1

    def _refusal(self, headers: Headers) -> Response | None:
        if self._key is not None and not any(hmac.compare_digest(self._key, key) for key in _keys(headers)):
            message = "give the API key in the header `Authorization: Bearer KEY`"
            return problem(401, message, headers={"WWW-Authenticate": "Bearer"})
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length[:30]) > self._max_body:
            return self._too_large()
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        if kind != "application/json" and not (kind.startswith("application/") and kind.endswith("+json")):
            return problem(415, "must be application/json", "Content-Type")
        if headers.get("content-encoding", "identity").lower() != "identity":
            return problem(415, "the body must not be compressed", "Content-Encoding")
        if self._load.requests >= self._load.capacity:
            return problem(503, "the queue is full; try again soon", headers={"Retry-After": "1"})
        return None

    def _too_large(self) -> Response:
        return problem(413, f"over the limit of {self._max_body:,} bytes; send less at once", "body")

    def _too_intricate(self, body: bytearray) -> Response | None:
        most = max(self._max_body // _BYTES_A_CONTAINER, 10_000)
        if body.count(b"[") + body.count(b"{") > most:
            bare = _STRING.sub(b"", body.replace(b"\\\\", b"").replace(b'\\"', b""))
            if bare.count(b"[") + bare.count(b"{") > most:
                return problem(
                    413, f"over the limit of {most:,} lists and objects; send less at once", "body"
                )
        return None

    async def _body(self, receive: Receive) -> bytes | Response:
        """The body, read no further than the limit, and waited for no longer than is fair to the queue."""
        body = bytearray()
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                while (message := await receive())["type"] == "http.request":
                    body += message.get("body", b"")
                    if len(body) > self._max_body:
                        return self._too_large()
                    if not message.get("more_body"):
                        return self._too_intricate(body) or bytes(body)
        except TimeoutError:
            late = f"did not arrive within {_BODY_SECONDS:.0f} seconds"
            return problem(408, late, "body", {"Connection": "close"})
        return problem(400, "cut short", "body")


def _keys(headers: Headers) -> list[bytes]:
    """The keys that a request offers."""
    scheme, _, given = headers.get("authorization", "").partition(" ")
    keys = [headers.get("x-api-key", "").encode("latin-1")]
    if scheme.lower() == "bearer":
        keys.append(given.strip().encode("latin-1"))
    elif scheme.lower() == "basic":
        with suppress(ValueError):
            keys.append(base64.b64decode(given).partition(b":")[2])
    return keys
