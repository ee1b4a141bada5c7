import gc
import math
import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from toy_encoder import HEADS, LAYERS, write_base

import anaphora
from anaphora import ModelError
from anaphora._resolver import model_folder
from anaphora.cli import main
from anaphora.encoder import Encoder, EncoderSpec, _build as build, prepare


def reference(weights, ids):
    """RoBERTa in float64."""

    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": ids, "position": np.arange(len(ids)) + 2, "token_type": 0}
    x = norm(
        sum(weights[f"embeddings.{name}_embeddings.weight"][row] for name, row in rows.items()), "embeddings"
    )
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        q, k, v = (
            linear(x, f"{layer}.attention.self.{part}").reshape(len(ids), HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        attention = np.exp(q @ k.swapaxes(1, 2) / math.sqrt(q.shape[2]))
        mixed = (attention / attention.sum(2, keepdims=True) @ v).swapaxes(0, 1).reshape(x.shape)
        x = norm(x + linear(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        wide = linear(x, f"{layer}.intermediate.dense")
        wide = wide * (1 + np.vectorize(math.erf)(wide / math.sqrt(2))) / 2
        x = norm(x + linear(wide, f"{layer}.output.dense"), f"{layer}.output")
    return x


def test_the_int8_encoder_agrees_with_the_float_model(tmp_path, cache):
    weights = write_base(tmp_path / "other", seed=3)
    encoder = Encoder(prepare(EncoderSpec("toy/other", LAYERS), tmp_path / "other"), threads=1)
    words = [encoder.subwords(" red"), encoder.subwords(" hen")]
    exact = reference(weights, [0, *words[0], *words[1], 2])
    assert np.abs(encoder(words).states - [(exact[1] + exact[4]) / 2, (exact[5] + exact[8]) / 2]).max() < 0.08


def test_special_tokens_and_lone_surrogates_are_spelt_out(spec, base):
    encoder = Encoder(prepare(spec, base), threads=1)
    assert len(encoder.subwords("</s>")) == 4
    assert encoder.subwords("\ud800")


def test_a_wrong_checksum_is_an_error(spec, tmp_path):
    write_base(tmp_path / "other", seed=1)
    with pytest.raises(ModelError, match=r"model\.safetensors: the checksum"):
        prepare(spec, tmp_path / "other", tmp_path / "into")


def test_a_wrong_answer_is_an_error_and_is_not_cached(spec, base, tmp_path):
    with pytest.raises(ModelError, match="known-answer"):
        prepare(replace(spec, known_answer=spec.known_answer[::-1]), base, tmp_path / "into")
    assert not list((tmp_path / "into").iterdir())


def test_an_interrupted_build_leaves_nothing(spec, base, tmp_path, monkeypatch):
    def interrupted(base, spec, folder, *_, **__):
        (folder / "encoder.json").write_text("{}")
        raise KeyboardInterrupt

    monkeypatch.setattr(build, "build", interrupted)
    with pytest.raises(KeyboardInterrupt):
        prepare(spec, base, tmp_path / "into")
    assert not list((tmp_path / "into").iterdir())


def test_concurrent_first_runs_share_one_result(spec, base, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        folders = set(pool.map(lambda _: prepare(spec, base, tmp_path / "into"), range(4)))
    assert folders == set((tmp_path / "into").iterdir())
    assert np.allclose(Encoder(folders.pop()).probe(), spec.known_answer, atol=0.01)


def test_a_prepared_folder_serves_without_the_base(spec, base, tmp_path):
    built = prepare(spec, base, tmp_path / "offline")
    assert prepare(spec, tmp_path / "offline") == built
    with pytest.raises(ModelError, match="holds neither"):
        prepare(spec, tmp_path / "nowhere")


def test_a_damaged_cache_says_what_to_do(spec, base):
    folder = prepare(spec, base)
    (folder / "encoder.onnx").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="delete this folder"):
        Encoder(folder)


def zero_the_middle(path, count):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(bytes(count))


@pytest.mark.parametrize("name", ["embeddings.npy", "encoder.onnx", "tokenizer.json", "checksums.json"])
def test_a_partly_zeroed_file_is_refused(spec, base, name):
    folder = prepare(spec, base)
    zero_the_middle(folder / name, 8)
    with pytest.raises(ModelError, match=f"{name}: the file is damaged"):
        Encoder(folder)


def test_a_folder_without_checksums_loads_unless_it_has_a_hole(spec, base):
    folder = prepare(spec, base)
    (folder / "checksums.json").unlink()
    assert np.allclose(Encoder(folder).probe(), spec.known_answer, atol=0.01)
    zero_the_middle(folder / "embeddings.npy", 4096)
    with pytest.raises(ModelError, match=r"embeddings\.npy: the file is damaged"):
        Encoder(folder)


def test_a_damaged_copy_of_a_model_is_refused(tmp_path):
    folder = shutil.copytree(model_folder("tiny"), tmp_path / "tiny")
    zero_the_middle(folder / "encoder" / "embeddings.npy", 256)
    with pytest.raises(ModelError, match="damaged; copy or install it again"):
        anaphora.load(folder, threads=1)


@pytest.fixture
def windows(monkeypatch):
    """Refuse, as Windows does, to move or delete what is mapped, or to rename over what exists."""
    maps = Path("/proc/self/maps")
    if not maps.exists():
        pytest.skip("needs Linux, to see which files are mapped")

    def strict(act):
        def checked(path, *target):
            if os.fspath(path) in maps.read_text():
                raise PermissionError(13, "Access is denied")
            if target and os.path.exists(*target):
                raise FileExistsError(17, "Cannot create a file when that file already exists")
            return act(path, *target)

        return checked

    remove = shutil.rmtree
    monkeypatch.setattr(Path, "rename", strict(Path.rename))
    monkeypatch.setattr(shutil, "rmtree", lambda path, **how: strict(lambda p: remove(p, **how))(path))
    monkeypatch.setattr("anaphora.encoder._store._WAITS", (0, 0))
    gc.disable()
    yield
    gc.enable()


def test_the_first_run_under_windows_rules(spec, base, tmp_path, windows):
    into = tmp_path / "into"
    with pytest.raises(ModelError, match="known-answer"):
        prepare(replace(spec, known_answer=spec.known_answer[::-1]), base, into)
    (into / spec.folder_name).mkdir()  # As a half-deleted cache leaves it.
    assert [prepare(spec, base, into)] == list(into.iterdir())
    Encoder(into / spec.folder_name)
    shutil.rmtree(into)


def test_a_virus_scanner_is_waited_for(spec, base, tmp_path, monkeypatch):
    rename = Path.rename

    def held(*_):
        monkeypatch.setattr(Path, "rename", rename)
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "rename", held)
    assert (prepare(spec, base, tmp_path / "into") / "encoder.json").is_file()


def test_without_network_or_cache_the_error_says_what_to_do(tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        homes = dict.fromkeys(("ANAPHORA_CACHE", "HF_HOME", "HF_HUB_CACHE"), str(tmp_path))
        endpoint = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        environment = {**os.environ, **homes, "HF_ENDPOINT": endpoint, "HF_HUB_OFFLINE": "1"}
        command = [sys.executable, "-m", "anaphora", "resolve"]
        done = subprocess.run(command, input="She left.", env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert "anaphora download --to" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


def test_tiny_needs_no_network_or_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ANAPHORA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("anaphora.encoder._store.download", None)
    doc = anaphora.load("tiny", threads=1)("Marta sold her bicycle.")
    assert [mention.text for mention in doc.chains[0].mentions] == ["Marta", "her"]
    assert not list(tmp_path.iterdir())
    assert sum(path.stat().st_size for path in model_folder("tiny").rglob("*")) < 25e6


def test_download_writes_a_folder_that_serves_offline(resolver, tmp_path, monkeypatch, capsys):
    assert main(["download", "--to", str(tmp_path)]) == 0
    assert capsys.readouterr().out.startswith(str(tmp_path))
    monkeypatch.setenv("ANAPHORA_CACHE", str(tmp_path))
    monkeypatch.setattr("anaphora.encoder._store.download", None)
    assert anaphora.load(threads=1)("Marta sold her bicycle.").chains[0].name == "Marta"
