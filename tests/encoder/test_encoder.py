import math
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from toy_encoder import HEADS, LAYERS, write_base

import anaphora
from anaphora import ModelError
from anaphora._resolver import model_folder
from anaphora.cli import main
from anaphora.encoder import Encoder, EncoderSpec, _build as build, prepare
from anaphora.encoder._runtime import import_onnxruntime
from anaphora.encoder._store import pin


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ANAPHORA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def base(tmp_path):
    write_base(tmp_path / "base")
    return tmp_path / "base"


@pytest.fixture
def spec(base, cache):
    return pin(EncoderSpec("toy/base", LAYERS), base)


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
    assert np.abs(encoder(words) - [(exact[1] + exact[4]) / 2, (exact[5] + exact[8]) / 2]).max() < 0.08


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


def test_a_gpu_that_is_not_there_is_a_clear_error():
    if "CUDAExecutionProvider" in import_onnxruntime().get_available_providers():
        pytest.skip("needs the CPU build of ONNX Runtime")
    with pytest.raises(ModelError, match="onnxruntime-gpu"):
        anaphora.load("fast", device="cuda")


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
