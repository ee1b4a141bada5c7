"""How much of the machine this process may use."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path


def usable_cores() -> int:
    """The cores that this process may use, within a container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text("ascii").split())
        cores = min(cores, -(-quota // period))
    return cores


def thread_count(wanted: int | None) -> int:
    """By default one a core. Past eight, a window is too small to share out."""
    return wanted or min(usable_cores(), 8)
