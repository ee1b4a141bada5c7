"""What `anaphora characters` costs beside plain resolving, taking turns.

python benchmarks/characters.py BOOK.txt [--model fast] [--rounds 2]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def cost(*arguments: object) -> tuple[float, float]:
    """A command's CPU seconds and peak megabytes."""
    line = [sys.executable, "-m", "anaphora", *map(str, arguments), "--threads", "1"]
    _, status, usage = os.wait4(subprocess.Popen(line).pid, 0)
    if status:
        raise SystemExit(f"anaphora {arguments[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--rounds", type=int, default=2)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(args.rounds):
            plain = cost("resolve", args.book, "--model", args.model, "-o", Path(folder, "book.jsonl"))
            tables = cost("characters", args.book, "--model", args.model, "-o", Path(folder, "book"))
            for name, (seconds, megabytes) in (("resolve", plain), ("characters", tables)):
                print(f"{name:<11}{seconds:6.1f} CPU s {seconds / plain[0]:5.2f} times {megabytes:5.0f} MB")


if __name__ == "__main__":
    main()
