"""`--ray` and the `map_batches` classes, on a real Ray that listens on loopback."""

import json
import os
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from batch_tools import TEXTS, dying, write_texts

import anaphora
from anaphora.batch._job import resolved_line
from anaphora.cli import main
from anaphora.integrations._ray_workers import local_ray

pytest.importorskip("ray")
from anaphora.integrations.ray import Resolve, Rewrite


@pytest.fixture(scope="module")
def ray(resolver):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
        with local_ray(2, object_store_memory=200_000_000) as ray:
            yield ray


@pytest.fixture
def expected(resolver):
    return "".join(resolved_line(resolver(anaphora.Document(text, text[:9]))) for text in TEXTS)


def test_the_local_ray_keeps_to_itself(ray):
    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
    assert "dashboard" not in ray._private.worker._global_node.all_processes


def test_the_command_gives_the_same_results_when_a_worker_is_killed(ray, expected, tmp_path, monkeypatch):
    step = partial(dying, on=TEXTS[3][:9], finish=resolved_line, marker=tmp_path / "died")
    monkeypatch.setattr("anaphora.cli._resolve.resolved_line", step)
    out = tmp_path / "out.jsonl"
    assert main(["resolve", "--ray", write_texts(tmp_path / "in.jsonl"), "-o", str(out)]) == 0
    assert out.read_text("utf-8") == expected and (tmp_path / "died").exists()


def test_the_command_joins_a_cluster_by_its_address(ray, expected, tmp_path):
    line = [sys.executable, "-m", "anaphora", "resolve", write_texts(tmp_path / "in.jsonl"), "--to", "jsonl"]
    done = subprocess.run([*line, "--ray", ray.get_runtime_context().gcs_address], capture_output=True)
    assert (done.returncode, done.stdout.decode()) == (0, expected), done.stderr


def test_an_address_without_a_cluster_is_refused_at_once(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        line = ["resolve", "--example", "--ray", f"127.0.0.1:{closed.getsockname()[1]}"]
        done = subprocess.run([sys.executable, "-m", "anaphora", *line], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "cannot join Ray" in done.stderr


def test_map_batches_loads_once_a_worker_and_survives_a_kill(ray, expected, tmp_path):
    import ray.data

    class Mortal(Resolve):
        def __init__(self):
            super().__init__()
            (tmp_path / f"loaded-{os.getpid()}").touch(exist_ok=False)

        def __call__(self, batch):
            if 3 in batch["n"] and not (tmp_path / "died").exists():
                (tmp_path / "died").touch()
                os.kill(os.getpid(), 9)
            return super().__call__(batch)

    rows = ray.data.from_items([{"n": n, "text": text} for n, text in enumerate(TEXTS)])
    results = rows.map_batches(Mortal, batch_size=2, compute=ray.data.ActorPoolStrategy(size=1)).take_all()

    def links(chains):
        return [[(m["start"], m["end"], m.get("confidence")) for m in chain["mentions"]] for chain in chains]

    found = [links(row["chains"]) for row in sorted(results, key=lambda row: row["n"])]
    assert found == [links(json.loads(line)["chains"]) for line in expected.splitlines()]
    assert len(list(tmp_path.glob("loaded-*"))) == 2


@pytest.mark.parametrize("kind", ["numpy", "pandas", "pyarrow"])
def test_each_batch_format_keeps_its_columns_and_marks_a_bad_row(kind, resolver, monkeypatch):
    import pyarrow as pa

    monkeypatch.setitem(vars(anaphora), "load", lambda *_, **__: resolver)
    table = pa.table({"body": ["Marta sold her bicycle.", None], "edits": [1, 2]})
    arrays = {name: table[name].to_numpy() for name in table.column_names}
    batch = {"numpy": arrays, "pandas": table.to_pandas(), "pyarrow": table}[kind]
    result = Rewrite(text_column="body", annotate=True)(batch)
    assert type(result) is type(batch)
    assert pa.table(result).drop_columns(["body", "anaphora_edits"]).to_pydict() == {
        "edits": [1, 2],
        "rewritten": ["Marta sold her [Marta] bicycle.", None],
        "error": [None, '"body" must be a string, not null'],
    }


@pytest.mark.parametrize("kind", ["numpy", "pandas", "pyarrow"])
def test_messages_beside_a_missing_text_with_a_cast(kind, resolver, monkeypatch):
    import pyarrow as pa

    monkeypatch.setitem(vars(anaphora), "load", lambda *_, **__: resolver)
    chat = [{"role": "user", "content": [{"type": "text", "text": "Marta sold her bicycle."}]}]
    table = pa.table({"text": ["Marta left.", None], "messages": [None, chat]})
    arrays = {name: table[name].to_numpy() for name in table.column_names}
    batch = {"numpy": arrays, "pandas": table.to_pandas(), "pyarrow": table}[kind]
    result = Resolve(cast=[{"name": "Marta Voll", "aliases": ["Marta"]}])(batch)
    assert pa.array(result["anaphora_text"]).to_pylist() == ["Marta left.", "user: Marta sold her bicycle."]
    assert all(
        "Marta Voll" in [c["name"] for c in chains] for chains in pa.array(result["chains"]).to_pylist()
    )
