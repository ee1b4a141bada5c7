import pytest
from toy_encoder import LAYERS, write_base

from anaphora.encoder import EncoderSpec, pin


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
