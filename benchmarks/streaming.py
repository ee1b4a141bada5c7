"""The peak memory of reading and writing, on an input and on one four times as long.

    python benchmarks/streaming.py [--records 2000]

Each record has its chains already and 20 kB in another field, so that no model runs and the files are large.
The memory is that of the process which reads and writes; workers hold one task each. Needs the parquet extra.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

MENTIONS = [{"start": 0, "end": 5, "text": "Marta"}, {"start": 11, "end": 14, "text": "her"}]
RECORD = {"format": 1, "text": "Marta sold her bicycle.", "chains": [{"id": 0, "mentions": MENTIONS}]}


def peak_megabytes(source: Path, target: Path) -> float:
    line = [sys.executable, "-m", "anaphora", "rewrite", str(source), "-o", str(target), "--threads", "2"]
    _, status, usage = os.wait4(subprocess.Popen(line).pid, 0)
    if status:
        raise SystemExit("anaphora rewrite failed")
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--records", type=int, default=2000)
    records = parser.parse_args().records
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as name:
        source = Path(name, "in.jsonl")
        for count in (records, 4 * records):
            with source.open("w") as stream:
                for number in range(count):
                    print(
                        json.dumps(RECORD | {"id": number, "page": chance.randbytes(10_000).hex()}),
                        file=stream,
                    )
            peaks = [
                f"{peak_megabytes(source, Path(name, out)):.0f} MB" for out in ("out.jsonl", "out.parquet")
            ]
            print(f"{source.stat().st_size / 1e6:.0f} MB in: to JSON Lines {peaks[0]}, to Parquet {peaks[1]}")


if __name__ == "__main__":
    main()
