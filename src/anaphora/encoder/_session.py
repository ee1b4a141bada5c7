"""Start ONNX Runtime, on a CPU or a GPU, in sessions that survive a fork."""

from __future__ import annotations

import ctypes
import io
import os
from contextlib import redirect_stdout
from functools import cache, partial
from importlib.metadata import distributions
from pathlib import Path
from types import ModuleType
from typing import Any
from weakref import WeakSet

from anaphora._cores import thread_count
from anaphora.errors import InputError, ModelError

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
# The two builds install into one folder: each overwrites the other, and removing one breaks the other.
_BUILDS = ("onnxruntime", "onnxruntime-gpu")
_REINSTALL = f"run `pip uninstall -y {' '.join(_BUILDS)}`, and then `pip install {{}}`"


@cache
def import_onnxruntime() -> ModuleType:
    """Import ONNX Runtime with its usage reports to Microsoft off, unless the user has chosen."""
    chosen = "ORT_DISABLE_TELEMETRY" in os.environ
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        import onnxruntime
        from onnxruntime import InferenceSession  # noqa: F401
    except ImportError as error:
        advice = _REINSTALL.format("onnxruntime")
        raise ModelError(f"ONNX Runtime cannot start ({error}); {advice} (or onnxruntime-gpu)") from error
    finally:
        if not chosen:
            del os.environ["ORT_DISABLE_TELEMETRY"]
    return onnxruntime


def check_device(device: str) -> None:
    if device not in _PROVIDERS:
        raise InputError(f"device must be {' or '.join(_PROVIDERS)}, not {device!r}")
    offered = import_onnxruntime().get_available_providers()
    if _PROVIDERS[device] not in offered:
        cause = "the device cuda needs ONNX Runtime's GPU build"
        if all(any(distributions(name=build)) for build in _BUILDS):
            cause += ", which the CPU build has overwritten, as happens when anaphora is installed after it"
        raise ModelError(f"{cause}: " + _REINSTALL.format('"onnxruntime-gpu[cuda,cudnn]"'))


@cache
def _load_cuda() -> str:
    """Load the CUDA and cuDNN that pip installed, which are on no search path. Gives the complaints."""
    with redirect_stdout(io.StringIO()) as printed:
        if preload := getattr(import_onnxruntime(), "preload_dlls", None):  # From version 1.21.
            preload()
    return " ".join(printed.getvalue().split())


def _start(graph: str | bytes, threads: int | None, device: str) -> Any:
    onnxruntime = import_onnxruntime()
    complaints = _load_cuda() if device == "cuda" else ""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_count(threads)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # every window has another length
    options.log_severity_level = 3
    # The fused add-and-normalise kernel is four times slower than the two that it replaces.
    session = onnxruntime.InferenceSession(
        graph, options, providers=[_PROVIDERS[device]], disabled_optimizers=["SkipLayerNormFusion"]
    )
    # ONNX Runtime falls back to the CPU without a word.
    if _PROVIDERS[device] not in session.get_providers():
        advice = "check the driver, and CUDA's and cuDNN's libraries"
        raise ModelError(f"ONNX Runtime could not start CUDA; {advice}. {complaints}".strip())
    return session


class _Threaded:
    """A session with threads of its own. A forked process has none of them, and so starts another."""

    def __init__(self, start: partial[Any]) -> None:
        self._start = start
        self._session = start()
        _threaded.add(self)

    def __getattr__(self, name: str) -> Any:
        self._session = session = self._session or self._start()
        return getattr(session, name)

    def release(self) -> None:
        """Free the session's memory until it is next used."""
        self._session = None

    def abandon(self) -> None:
        """Never free the parent's session, not even at exit: that would wait for its threads for ever."""
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._session))
        self._session = None


def _after_fork() -> None:
    for session in _threaded:
        session.abandon()


_threaded: WeakSet[_Threaded] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def open_session(graph: Path | bytes, threads: int | None, device: str = "cpu") -> Any:
    """An ONNX Runtime session. `threads=None` uses every core that the process may.

    With several threads, `graph` is kept for the case of a fork, so a path takes less memory than bytes.
    """
    start = partial(_start, graph if isinstance(graph, bytes) else str(graph.absolute()), threads, device)
    return start() if threads == 1 else _Threaded(start)
