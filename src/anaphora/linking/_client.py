"""A client for MediaWiki APIs that keeps to Wikimedia's rules on identity and rate.

It sends no `maxlag`. That is for bots: Wikidata counts its query service's delay as lag, and would then
refuse for hours the reads that a user is waiting for.
"""

from __future__ import annotations

import json
import threading
import time
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from importlib.metadata import version
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import Request, build_opener

from anaphora.errors import InputError
from anaphora.linking._entities import ServiceError

INTERVAL = 0.35
"""Seconds between requests, which keeps under Wikimedia's 200 a minute."""

_ATTEMPTS = 4
_LONGEST_WAIT = 60.0
_REST = 60.0
_LARGEST_REPLY = 16 * 2**20
_PASSING_STATUSES = (429, 500, 502, 503, 504)


class _BusyError(ServiceError):
    """A refusal that will pass. `wait` is how many seconds the server asked for."""

    def __init__(self, cause: str, wait: float | None) -> None:
        super().__init__(cause)
        self.wait = wait


class Client:
    """Sends requests one at a time, whichever thread asks.

    After a failure it rests for a minute, or as long as the server asked, and fails at once meanwhile:
    a service that is down must not cost a timeout for every name.
    """

    def __init__(self, contact: str, timeout: float) -> None:
        contact = contact.strip()
        if not (contact.isascii() and contact.isprintable() and ("@" in contact or "://" in contact)):
            raise InputError(
                f"Wikimedia asks for a contact, your own email address or URL in ASCII; got {contact!r}"
            )
        self._agent = f"anaphora/{version('anaphora')} ({contact}) Python-urllib/3"
        self._timeout = timeout
        self._opener = build_opener()
        self._lock = threading.Lock()
        self._next_request = self._resting_until = float("-inf")
        self._failure = ""

    def get(self, url: str, parameters: dict[str, Any]) -> dict[str, Any]:
        """The JSON reply to a query. Raises `ServiceError` if there is none after a few attempts."""
        query = urlencode({**parameters, "format": "json"}, errors="replace")
        with self._lock:
            if time.monotonic() < self._resting_until:
                raise ServiceError(self._failure)
            try:
                return self._persist(f"{url}?{query}")
            except ServiceError as error:
                self._failure = f"{urlsplit(url).hostname}: {error}"
                self._resting_until = max(time.monotonic() + _REST, self._next_request)
                raise ServiceError(self._failure) from None

    def _persist(self, url: str) -> dict[str, Any]:
        attempt = 0
        while True:
            time.sleep(max(0.0, self._next_request - time.monotonic()))
            wait = INTERVAL
            try:
                return self._request(url)
            except _BusyError as error:
                wait = max(wait, 2.0**attempt if error.wait is None else error.wait)
                attempt += 1
                if attempt == _ATTEMPTS or wait > _LONGEST_WAIT:
                    raise
            finally:
                self._next_request = time.monotonic() + wait

    def _request(self, url: str) -> dict[str, Any]:
        request = Request(url, headers={"User-Agent": self._agent})
        try:
            with self._opener.open(request, timeout=self._timeout) as response:
                body, wait = response.read(_LARGEST_REPLY), _seconds(response.headers["Retry-After"])
        except HTTPError as error:
            error.close()
            if error.code in _PASSING_STATUSES:
                raise _BusyError(f"HTTP {error.code}", _seconds(error.headers["Retry-After"])) from None
            raise ServiceError(f"HTTP {error.code}") from None
        except (OSError, HTTPException) as error:
            raise ServiceError(f"no answer ({str(getattr(error, 'reason', error))!r})") from None
        try:
            reply = json.loads(body)
        except (ValueError, RecursionError):
            reply = None
        if not isinstance(reply, dict):
            raise ServiceError("the reply is not a JSON object")
        # The API reports its errors with HTTP 200.
        if "error" in reply:
            code = reply["error"].get("code") if isinstance(reply["error"], dict) else reply["error"]
            if code == "ratelimited":
                raise _BusyError(f"the service is busy ({code})", max(5.0, wait or 0.0))
            raise ServiceError(f"the API refused the request ({code!r:.80})")
        return reply


def _seconds(retry_after: str | None) -> float | None:
    """The wait that a Retry-After header asks for, in seconds or as a date."""
    if retry_after is None:
        return None
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
