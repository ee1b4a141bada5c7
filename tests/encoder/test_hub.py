"""The hub's own client, against a stand-in for the hub on a loopback port."""

import hashlib
import re
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants
from toy_encoder import LAYERS, write_base

from anaphora import ModelError
from anaphora.encoder import EncoderSpec, download, pin, prepare

OLD, NEW = "a" * 40, "b" * 40


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        asked = re.fullmatch(r"/toy/base/resolve/(\w+)/([\w.]+)", self.path)
        commit, folder = self.server.revisions.get(asked and asked[1], (None, None))
        data = (folder / asked[2]).read_bytes() if folder else b""
        self.send_response(200 if folder else 404)
        self.send_header("Content-Length", len(data))
        if folder:
            self.send_header("X-Repo-Commit", commit)
            self.send_header("ETag", f'"{hashlib.sha256(data).hexdigest()}"')
        else:
            self.send_header("X-Error-Code", "RevisionNotFound")
        self.end_headers()
        return data

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def revisions(base, tmp_path, monkeypatch):
    """What the hub serves: for each revision, its commit and its files."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.revisions = dict.fromkeys(("main", OLD), (OLD, base))
        endpoint = f"http://127.0.0.1:{server.server_port}"
        template = endpoint + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server.revisions
        server.shutdown()


def test_a_model_keeps_its_revision_when_the_main_branch_moves(revisions, cache, tmp_path, monkeypatch):
    spec = pin(EncoderSpec("toy/base", LAYERS))
    assert spec.revision == OLD and spec.folder_name == replace(spec, revision="main").folder_name
    write_base(tmp_path / "later", seed=1)
    revisions["main"] = NEW, tmp_path / "later"
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "new-user"))
    assert prepare(spec, into=tmp_path / "into").is_dir()
    with pytest.raises(ModelError, match=r"model\.safetensors .* is not the file .* --encoder"):
        download(replace(spec, revision="main"))


def test_a_mirror_of_the_main_branch_will_do(revisions, spec):
    del revisions[OLD]
    assert download(replace(spec, revision=OLD)).name == OLD
    with pytest.raises(ModelError, match="cannot download"):
        download(EncoderSpec("toy/base", LAYERS, revision=NEW))


def test_a_damaged_download_is_fetched_again(revisions, spec, base, tmp_path):
    weights = download(spec) / "model.safetensors"
    weights.write_bytes(b"cut short")
    assert (download(spec) / weights.name).read_bytes() == (base / weights.name).read_bytes()
    weights.write_bytes(b"cut short")
    revisions.clear()
    with pytest.raises(ModelError, match=f"no sound copy in {re.escape(str(tmp_path / 'hub'))}"):
        download(spec)


def test_a_cache_that_cannot_be_written_is_named(revisions, spec, tmp_path):
    (tmp_path / "hub").write_text("a file in the way")
    with pytest.raises(ModelError, match=f"cannot write .* {re.escape(str(tmp_path / 'hub'))}"):
        download(spec)
