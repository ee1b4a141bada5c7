import os
import subprocess
import sys

import pytest

import anaphora
from anaphora import ModelError
from anaphora.encoder import Encoder, _session, import_onnxruntime, prepare

_FORK = """
import gc, multiprocessing, os, signal, sys
import anaphora

def names(text="Marta sold her bicycle."):
    return [mention.text for mention in resolver(text).chains[0].mentions]

resolver = anaphora.load("tiny", threads=2)
expected = names()
for way in ("idle", "working", "freeing"):
    if not os.fork():
        signal.alarm(60)
        assert way != "working" or names() == expected
        if way == "freeing":
            del resolver
            gc.collect()
        sys.exit()
    print(os.wait()[1], flush=True)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply(names) == names() == expected)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_works_and_exits():
    done = subprocess.run([sys.executable, "-c", _FORK], capture_output=True, text=True, timeout=300)
    assert done.stdout.split() == ["0", "0", "0", "True"], done.stderr


@pytest.fixture
def cpu_build():
    if "CUDAExecutionProvider" in import_onnxruntime().get_available_providers():
        pytest.skip("needs the CPU build of ONNX Runtime")
    return import_onnxruntime()


def test_a_missing_or_overwritten_gpu_build_is_a_clear_error(cpu_build, monkeypatch):
    with pytest.raises(ModelError, match="GPU build: run `pip uninstall -y onnxruntime onnxruntime-gpu`"):
        anaphora.load("fast", device="cuda")
    monkeypatch.setattr(_session, "distributions", lambda name: [name])
    with pytest.raises(ModelError, match="the CPU build has overwritten"):
        anaphora.load("fast", device="cuda")


def test_half_an_installation_is_a_clear_error(cpu_build, monkeypatch):
    monkeypatch.delattr(cpu_build, "InferenceSession")
    with pytest.raises(ModelError, match=r"cannot start .*pip uninstall"):
        import_onnxruntime.__wrapped__()


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_cudas_libraries_are_loaded_first_and_quietly(cpu_build, spec, base, monkeypatch, capsys):
    monkeypatch.setattr(cpu_build, "preload_dlls", lambda: sys.stdout.write("Failed to load cudnn"), False)
    monkeypatch.setattr(_session, "_load_cuda", _session._load_cuda.__wrapped__)
    with pytest.raises(ModelError, match=r"could not start CUDA.*Failed to load cudnn"):
        Encoder(prepare(spec, base), 1, "cuda")
    assert not capsys.readouterr().out
