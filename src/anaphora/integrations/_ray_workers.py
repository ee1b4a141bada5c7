"""Workers on a Ray cluster, for `--ray`. The command reads and writes, so nodes need no shared files."""

from __future__ import annotations

import logging
import os
import secrets
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import ModuleType
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from anaphora._cores import usable_cores
from anaphora.batch import Session, Worker, WorkerLost
from anaphora.errors import AnaphoraError, MissingExtraError

_QUIET: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
# Despite its name, the second makes Ray use the loopback address on every system.
_PRIVATE = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def import_ray() -> ModuleType:
    try:
        import ray
    except ImportError as error:
        raise MissingExtraError.of("ray", "Ray") from error
    return ray


@contextmanager
def local_ray(cpus: int, **options: Any) -> Iterator[ModuleType]:
    """A Ray for this process alone, which listens on loopback and contacts no other host."""
    # With a token of its own, Ray does not leave one in the user's home folder.
    with patch.dict(os.environ, _PRIVATE, RAY_AUTH_TOKEN=secrets.token_hex(32)):
        ray = import_ray()
        # Without a dashboard, all that the API server does is gather usage statistics. It asks the clouds'
        # metadata addresses where it is running even when they are off, and no option prevents that.
        with (
            patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
            patch("ray._private.node.Node.start_api_server"),
        ):
            try:
                ray.init("local", num_cpus=cpus, include_dashboard=False, **_QUIET, **options)
            except Exception as error:  # Ray raises bare Exceptions
                raise AnaphoraError(f"Ray did not start: {' '.join(str(error).split())}") from None
        try:
            yield ray
        finally:
            ray.shutdown()


@contextmanager
def _joined(address: str) -> Iterator[ModuleType]:
    ray = import_ray()
    try:
        if address != "auto":
            # Ray itself retries a wrong address for minutes.
            place = urlsplit(address if "://" in address else f"//{address}")
            if not place.hostname or not place.port:
                raise ValueError("give HOST:PORT, ray://HOST:PORT or auto")
            socket.create_connection((place.hostname, place.port), timeout=10).close()
        ray.init(address, **_QUIET)
    except (OSError, ValueError, RuntimeError) as error:
        raise AnaphoraError(f"cannot join Ray at {address}: {' '.join(str(error).split())}") from None
    try:
        yield ray
    finally:
        ray.shutdown()


@contextmanager
def cluster(address: str, workers: int | None, *, gpu: bool) -> Iterator[tuple[Callable[[], Worker], int]]:
    """Give a function that starts a worker, and how many to start: by default one for each CPU or GPU."""
    address = address or os.environ.get("RAY_ADDRESS", "") or "local"
    with ExitStack() as stack:
        ray = import_ray() if "ray" in sys.modules else None
        if ray is None or not ray.is_initialized():
            is_local = address == "local"
            ray = stack.enter_context(local_ray(workers or usable_cores()) if is_local else _joined(address))
        resource = "GPU" if gpu else "CPU"
        size = workers or int(ray.cluster_resources().get(resource, 0))
        if not size:
            raise AnaphoraError(f"the cluster has no {resource}; if it grows on demand, ask with --threads N")
        remote = ray.remote(num_cpus=1, num_gpus=int(gpu))(Session)
        yield lambda: _Actor(ray, remote.remote()), size


class _Actor:
    def __init__(self, ray: ModuleType, handle: Any) -> None:
        self._ray, self._handle = ray, handle
        self._stopped = threading.Event()

    def call(self, request: str, argument: Any = None) -> Any:
        errors = self._ray.exceptions
        answer = self._handle.answer.remote(request, argument)
        while not self._stopped.is_set():
            try:
                return self._ray.get(answer, timeout=0.5)
            except errors.GetTimeoutError:
                continue
            except errors.RayError as error:
                is_failed_start = getattr(error, "actor_init_failed", False)
                if is_failed_start or isinstance(error, errors.RayTaskError):
                    cause = str(error).strip().splitlines()[-1]
                    hint = "every node needs this version of anaphora"
                    raise AnaphoraError(f"a Ray worker failed ({cause}); {hint}") from None
                break
        raise WorkerLost

    def stop(self) -> None:
        if not self._stopped.is_set():
            self._stopped.set()
            self._ray.kill(self._handle)
