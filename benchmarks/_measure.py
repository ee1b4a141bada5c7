"""Run the command on a text, and see what that took."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def command(model: str, text: str, *options: str) -> Cost:
    """The cost of `anaphora resolve`. A child's peak memory starts from its parent's, so keep that small."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "text.txt"
        path.write_text(text, "utf-8")
        start = time.perf_counter()
        line = [sys.executable, "-m", "anaphora", "resolve", str(path), "--model", model, "--to", "jsonl"]
        _, status, usage = os.wait4(subprocess.Popen([*line, *options], stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit("anaphora resolve failed")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


def of_length(text: str, words: int) -> str:
    """The first so many words of `text`, which is repeated as often as that takes."""
    whole = "\n\n".join([text] * (words // len(text.split()) + 1))
    return whole.removesuffix("".join(whole.split(maxsplit=words)[words:]))
