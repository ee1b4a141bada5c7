"""`anaphora serve`: answer requests over HTTP."""

from __future__ import annotations

import argparse
import ipaddress
import math
import os
import signal
import socket
import warnings
from pathlib import Path

import anaphora
from anaphora._cores import usable_cores
from anaphora.cli import _io
from anaphora.cli._progress import say
from anaphora.errors import AnaphoraWarning, InputError

EXAMPLE = """anaphora serve
  ANAPHORA_API_KEY=secret anaphora serve --host 0.0.0.0 --port 8080"""

_KEY = "ANAPHORA_API_KEY"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=_port, default=8000, help="0 for any free one (default: %(default)s)")
    group = parser.add_argument_group("limits", f"Set {_KEY} to require a key.")
    group.add_argument(
        "--workers", type=_io.positive, metavar="N", help="texts that run at once (default: one a thread)"
    )
    group.add_argument(
        "--queue", type=_count, default=64, metavar="N", help="requests that may wait (default: %(default)s)"
    )
    group.add_argument(
        "--max-body", type=_megabytes, default="5", metavar="MB", help="the largest request (default: 5)"
    )
    _io.add_loading_options(parser)


def _count(value: str) -> int:
    return 0 if value == "0" else _io.positive(value)


def _port(value: str) -> int:
    if not value.isdecimal() or int(value) > 65535:
        raise argparse.ArgumentTypeError(f"{value!r} is not a port from 0 to 65535")
    return int(value)


def _megabytes(value: str) -> int:
    try:
        if 0 < float(value) < 10_000:
            return math.ceil(float(value) * 1e6)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{value!r} is not a number of megabytes, such as 0.5 or 20")


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, _, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"cannot listen on {host} port {port}: {getattr(error, 'strerror', error)}"
        ) from None
    # asyncio sends small answers without delay only on a socket that knows its protocol.
    return socket.socket(family, socket.SOCK_STREAM, protocol, listener.detach())


def run(args: argparse.Namespace) -> int:
    from anaphora.integrations.server import Server, create_app

    key = os.environ.get(_KEY)
    if key is not None and not key.strip():
        raise InputError(f"{_KEY} is empty; give it a key, or unset it to serve without one")
    with _listen(args.host, args.port) as listener:
        host, port = listener.getsockname()[:2]
        if key is None and not ipaddress.ip_address(host).is_loopback:
            say(f"anaphora: warning: anyone who can reach this machine may use the service; set {_KEY}")
        threads = args.threads or usable_cores()
        workers = args.workers or threads
        model = args.model or "fast"
        resolver = anaphora.load(model, threads=max(1, threads // workers), **_io.loading_options(args))
        app = create_app(
            resolver,
            name=Path(model).name,
            api_key=key and key.strip(),
            workers=workers,
            queue=args.queue,
            max_body=args.max_body,
        )
        # A warning may quote a text.
        warnings.simplefilter("ignore", AnaphoraWarning)
        server = Server(app)
        # uvicorn raises the signal again once it has finished the accepted requests. That is a clean end.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, server.handle_exit)
        say(f"anaphora: serving {model} on http://{f'[{host}]' if ':' in host else host}:{port}")
        server.run([listener])
    return 0
