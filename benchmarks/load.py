"""Concurrent clients against `anaphora serve` on loopback: every answer is checked, and memory is watched.

    python benchmarks/load.py [--model NAME] [--clients 32] [--seconds 30]

Each request has a text that no other has. Its answer must carry that text and its id, and the chains that the
same text gets from a model in this process, which is checked on a sample. Needs Linux.
"""

import argparse
import http.client
import itertools
import json
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import anaphora

NAMES = "Marta Ingrid Amara Yuki Noor Helen Rosa Priya".split()
SENTENCES = [
    "{name} sold her bicycle to a neighbour for {number} pounds.",
    "He rode it to the harbour, where his brother keeps a boat.",
    "She had never liked the hills, and the bus stops at her door.",
    "The town plans a new cycle path, but it has no money for one.",
]


def request(port: int, path: str, body: object = None) -> tuple[int, Any]:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        data = None if body is None else json.dumps(body).encode()
        connection.request("POST" if data else "GET", path, data, {"Content-Type": "application/json"})
        response = connection.getresponse()
        return response.status, json.load(response)
    finally:
        connection.close()


def source_of(answer: dict[str, Any]) -> str:
    """The text that an answer is for, with its edits undone."""
    text = ""
    for passage in answer.get("chunks", [answer]):
        part = passage["text"]
        for edit in reversed(passage.get("edits", [])):
            part = part[: edit["new_start"]] + edit["old"] + part[edit["new_end"] :]
        text += part
    return text


def client(port: int, seed: int, stop: threading.Event) -> list[tuple[float, bool, dict[str, Any]]]:
    """For each request: its seconds, whether the answer was its own, and the first result."""
    chance, outcomes = random.Random(seed), []
    numbers = itertools.count(seed * 1_000_000)
    while not stop.is_set():
        route, is_batch = chance.choice(["/resolve", "/rewrite", "/chunk"]), chance.random() < 0.2
        docs = []
        for number in itertools.islice(numbers, 3 if is_batch else 1):
            text = " ".join(SENTENCES[: chance.randint(1, 4)]).format(
                name=chance.choice(NAMES), number=number
            )
            docs.append({"id": number, "text": text})
        start = time.perf_counter()
        try:
            status, answer = request(
                port, route + "/batch" * is_batch, {"documents": docs} if is_batch else docs[0]
            )
        except (OSError, http.client.HTTPException):
            status, answer = 0, {}
        results = (answer["results"] if is_batch else [answer]) if status == 200 else []
        is_own = [{"id": each["id"], "text": source_of(each)} for each in results] == docs
        outcomes.append((time.perf_counter() - start, is_own, results[0] if results else {}))
    return outcomes


def megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1e3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=30)
    args = parser.parse_args()

    line = [sys.executable, "-m", "anaphora", "serve", "--port", "0", "--model", args.model]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        stop = threading.Event()
        try:
            ready = next(
                filter(None, (re.search(r"127\.0\.0\.1:(\d+)", said) for said in server.stderr)), None
            )
            if not ready:
                raise SystemExit("anaphora serve did not start")
            port = int(ready[1])
            threading.Thread(target=server.stderr.read, daemon=True).start()
            memory, health = [], []
            with ThreadPoolExecutor(args.clients) as threads:
                start = time.perf_counter()
                clients = [threads.submit(client, port, seed + 1, stop) for seed in range(args.clients)]
                try:
                    for _ in range(30):
                        time.sleep(args.seconds / 30)
                        asked = time.perf_counter()
                        request(port, "/health")
                        health.append(time.perf_counter() - asked)
                        memory.append(megabytes(server.pid))
                finally:
                    stop.set()
                outcomes = [outcome for each in clients for outcome in each.result()]
            seconds = time.perf_counter() - start
        finally:
            server.terminate()

    resolver = anaphora.load(args.model, threads=1)
    resolved = [result for _, _, result in outcomes if "chains" in result]
    sample = random.Random(0).sample(resolved, min(100, len(resolved)))
    differing = sum(
        [[(m["start"], m["end"], m.get("confidence")) for m in c["mentions"]] for c in result["chains"]]
        != [[(m.start, m.end, m.confidence) for m in c.mentions] for c in resolver(result["text"]).chains]
        for result in sample
    )
    wrong = sum(not is_own for _, is_own, _ in outcomes)
    waits = statistics.quantiles([wait for wait, _, _ in outcomes], n=100)
    print(f"{args.clients} clients: {len(outcomes):,} requests, {len(outcomes) / seconds:.0f} a second")
    print(f"lost or mixed up: {wrong}; other chains than when run alone: {differing} of {len(sample)}")
    print(f"wait: median {waits[49]:.2f} s, 99th percentile {waits[98]:.2f} s")
    print(f"slowest health answer: {1000 * max(health):.0f} ms")
    print("memory after each third: " + ", ".join(f"{memory[n]:.0f}" for n in (9, 19, 29)) + " MB")
    if wrong or differing or server.returncode:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
