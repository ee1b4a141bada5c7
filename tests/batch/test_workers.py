"""Work spread over real worker processes."""

import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from batch_tools import TEXTS, chained_lines, dying, process_id, warning, write_texts
from marked_text import marked

import anaphora
from anaphora import Document, InputError
from anaphora.batch import _feed as feed, _schedule as schedule
from anaphora.batch._feed import Feed, Record
from anaphora.batch._job import Job, Runner, resolved_line, rewritten_line
from anaphora.batch._process import ProcessWorker


@pytest.fixture
def always_spread(monkeypatch):
    monkeypatch.setattr(schedule, "_WORTH_WORKERS", 0)
    monkeypatch.setattr(schedule, "_TASK", 400)


def test_a_result_depends_on_neither_its_batch_nor_the_threads(run, resolver, tmp_path, always_spread):
    docs = [Document(text, text[:9]) for text in TEXTS]
    alone = [resolved_line(resolver(doc)) for doc in docs]
    assert any(len(chain["mentions"]) > 1 for line in alone for chain in json.loads(line)["chains"])

    source = write_texts(tmp_path / "in.jsonl", TEXTS[::-1] + TEXTS)
    assert run("resolve", source, "--to", "jsonl", "--threads", "2") == (0, "".join(alone[::-1] + alone), "")

    threaded = anaphora.load(threads=3)
    assert list(map(resolved_line, threaded.pipe(docs))) == alone
    with ThreadPoolExecutor(4) as threads:
        assert list(map(resolved_line, threads.map(threaded, docs * 2))) == alone * 2


def test_order_fields_and_errors_survive_a_killed_worker(run, tmp_path, monkeypatch, always_spread):
    lines = chained_lines(60)
    (tmp_path / "in.jsonl").write_text("".join([*lines[:20], "{oops\n", *lines[20:]]))
    expected = run("rewrite", "in.jsonl", "--threads", "1")
    results = [json.loads(line) for line in expected[1].splitlines()]
    assert [(each["id"], each["meta"]) for each in results] == [(n, {"shelf": n % 7}) for n in range(60)]
    assert expected[0] == 1 and "line 21" in expected[2]

    step = partial(dying, on="31", finish=rewritten_line, marker=tmp_path / "died")
    monkeypatch.setattr("anaphora.cli._rewrite.rewritten_line", step)
    assert run("rewrite", "in.jsonl", "--threads", "2") == expected
    assert (tmp_path / "died").exists()


def test_only_the_document_that_kills_every_worker_is_given_up(run, tmp_path, monkeypatch, always_spread):
    (tmp_path / "in.jsonl").write_text("".join(chained_lines(6)))
    monkeypatch.setattr("anaphora.cli._rewrite.rewritten_line", partial(dying, on="1", finish=rewritten_line))
    status, out, err = run("rewrite", "in.jsonl", "--threads", "2")
    assert (status, [json.loads(line)["id"] for line in out.splitlines()]) == (1, [0, 2, 3, 4, 5])
    assert "document 1: 3 workers died on it" in err


@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_warning_is_shown_once_with_its_first_document(run, tmp_path, monkeypatch, always_spread, threads):
    (tmp_path / "in.jsonl").write_text("".join(chained_lines(20)))
    monkeypatch.setattr("anaphora.cli._rewrite.rewritten_line", partial(warning, finish=rewritten_line))
    status, _, err = run("rewrite", "in.jsonl", "--threads", threads)
    assert (status, err) == (0, "anaphora: warning: document 3: this looks odd\n")


def test_a_wrong_model_is_one_error_and_no_output(run, tmp_path, always_spread):
    source = write_texts(tmp_path / "in.jsonl")
    status, _, err = run("resolve", source, "-o", "out.jsonl", "--model", "nonesuch", "--threads", "2")
    assert (status, err.count("\n"), len(list(tmp_path.iterdir()))) == (1, 1, 1) and "nonesuch" in err


def test_an_endless_input_is_read_only_so_far_ahead_by_all_workers(monkeypatch):
    monkeypatch.setattr(feed, "_AHEAD", 10_000)
    monkeypatch.setattr(schedule, "_WINDOW_PER_WORKER", 10_000)
    doc, read, stopped = marked("{1 Ana} left."), [], threading.Event()

    def endless(put):
        try:
            while True:
                put(Record(doc))
                read.append(None)
        finally:
            stopped.set()

    workers = set()
    with Feed(endless) as records:
        results = schedule.spread(records, Job(keep_chains=True, finish=process_id), ProcessWorker, 2, int)
        for done, (_, worker) in enumerate(results):
            workers.add(worker)
            assert len(read) - done < 350
            if done > 2000 and len(workers) == 2:
                break
        results.close()
    assert stopped.wait(30) and os.getpid() not in workers


def test_a_fault_costs_one_document_and_says_where():
    result = Runner(Job(keep_chains=True, finish=lambda doc: doc.words[99]), 1)(marked("{1 Ana} left."))
    assert (
        isinstance(result, InputError) and "IndexError" in result.cause and "test_workers.py" in result.cause
    )


def test_a_pipe_gets_each_answer_before_it_sends_the_next():
    line = [sys.executable, "-m", "anaphora", "rewrite", "--to", "jsonl", "--threads", "2"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for number, record in enumerate(chained_lines(200)):  # Enough to go over to workers on the way.
            print(record, end="", file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["id"] == number
    assert process.returncode == 0
