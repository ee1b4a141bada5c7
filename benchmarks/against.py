"""Speed beside an earlier commit, taking turns in one run: one thread, from raw text to described chains.

    python benchmarks/against.py d0760a5 corpora/gum/dev

The commit's source is unpacked from git and runs in this environment. Short texts are the corpus's own
sentences, one to three at a time.
"""

import argparse
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from contextlib import ExitStack
from pathlib import Path

from anaphora import formats

ROOT = Path(__file__).parents[1]
WORKER = """
import json, sys, time, anaphora
resolver = anaphora.load(sys.argv[1], threads=1)
resolver('"I sold my bicycle," said Marta.')
for line in sys.stdin:
    texts, start = json.loads(line), time.process_time()
    for text in texts:
        resolver(text)
    print(time.process_time() - start, flush=True)
"""


def seconds(sources: list[Path], model: str, batches: list[list[str]]) -> list[float]:
    spent = [0.0] * len(sources)
    with ExitStack() as stack:
        workers = []
        for source in sources:
            env = os.environ | {
                "PYTHONPATH": str(source),
                "OMP_NUM_THREADS": "1",
                "OPENBLAS_NUM_THREADS": "1",
            }
            line, pipe = [sys.executable, "-W", "ignore", "-c", WORKER, model], subprocess.PIPE
            workers.append(
                stack.enter_context(subprocess.Popen(line, stdin=pipe, stdout=pipe, text=True, env=env))
            )
        for batch in batches:
            for place, worker in enumerate(workers):
                assert worker.stdin and worker.stdout
                print(json.dumps(batch), file=worker.stdin, flush=True)
                spent[place] += float(worker.stdout.readline())
    return spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("commit")
    parser.add_argument("corpus")
    parser.add_argument("--models", nargs="+", default=["tiny", "fast"])
    args = parser.parse_args()
    docs = list(formats.read(args.corpus))
    short = []
    for doc in docs:
        runs = (doc.sentences[3 * n : 3 * n + 1 + n % 3] for n in range(12))
        short.append([doc.mention_of_words(run[0].first_word, run[-1].end_word).text for run in runs if run])
    print(
        "| Model | Texts | Words a CPU-second | At that commit | Times |\n| --- | --- | ---: | ---: | ---: |"
    )
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["git", "archive", "-o", f"{folder}/src.tar", args.commit, "src"], cwd=ROOT, check=True
        )
        with tarfile.open(f"{folder}/src.tar") as archive:
            archive.extractall(folder, filter="data")
        for model in args.models:
            for name, batches in (("documents", [[doc.text] for doc in docs]), ("short", short)):
                words = sum(len(text.split()) for batch in batches for text in batch)
                now, then = seconds([ROOT / "src", Path(folder, "src")], model, batches)
                print(f"| `{model}` | {name} | {words / now:,.0f} | {words / then:,.0f} | {then / now:.2f} |")


if __name__ == "__main__":
    main()
