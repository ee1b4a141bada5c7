"""Terminals, closed streams and signals, and the rules of Windows, which are simulated."""

import errno
import io
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from batch_tools import chained_lines

from anaphora import Document, formats
from anaphora.cli import main

COMMAND = [sys.executable, "-m", "anaphora"]
ESCAPE = "\x1b]0;title\x07\x9b"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and descriptors")


class Screen(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.jsonl").write_text("".join(chained_lines(3)))


@pytest.mark.parametrize(
    "line", ["convert --to csv", "convert --to conllu", "graph", "graph --to graphml", "rewrite"]
)
def test_no_input_steers_a_terminal(monkeypatch, capsys, line):
    def record(name):
        chains = [{"id": 0, "mentions": [{"start": 0, "end": len(name), "text": name}]}]
        return {"format": 1, "id": name, "text": f"{name} left.", "chains": chains}

    lines = [json.dumps(record(f"Anna{ESCAPE}")), json.dumps(record("Zoë"), ensure_ascii=False), "{oops"]
    stdin = io.BytesIO("\n".join(lines).encode("cp1252"))
    stdin.name = f"a{ESCAPE}"
    monkeypatch.setattr(sys, "stdin", stdin)
    monkeypatch.setattr(sys, "stdout", screen := Screen(io.BytesIO()))
    assert main(line.split()) == 1
    out, err = screen.buffer.getvalue().decode(), capsys.readouterr().err
    assert "Anna" in out and "a\\x1b]0;title\\x07\\x9b is not UTF-8" in err
    assert not set("\x1b\x07\x9b") & set(out + err)


def test_our_own_colours_reach_the_terminal(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stdout", screen := Screen(io.BytesIO()))
    assert main(["resolve", "in.jsonl", "--keep-chains"]) == 0 and b"\x1b[0m" in screen.buffer.getvalue()


def test_closed_streams(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdout", None)
    assert main(["rewrite", "in.jsonl"]) == main(["corpus", "list"]) == 1
    assert capsys.readouterr().err.count("standard output is closed") == 2
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["convert", "in.jsonl", "-o", "out.conllu"]) == 0 and Path("out.conllu").exists()


@posix
def test_sigterm_leaves_nothing_behind():
    with subprocess.Popen([*COMMAND, "convert", "-o", "out.conllu"], stdin=subprocess.PIPE) as process:
        while process.poll() is None and not list(Path().glob(".*.tmp")):
            time.sleep(0.05)
        time.sleep(0.1)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 143
    assert os.listdir() == ["in.jsonl"]  # noqa: PTH208


def test_no_thread_of_a_worker_waits_on_descriptor_0():
    program = """import os, sys, threading
from anaphora.batch import _process
def start(thread):
    sys.exit(not ("numpy" in sys.modules and os.read(0, 1) == b""))
threading.Thread.start = start
_process.serve()"""
    assert subprocess.run([sys.executable, "-c", program], input=b"a request").returncode == 0


@pytest.fixture
def windows(monkeypatch):
    main(["rewrite", "in.jsonl", "-o", os.devnull, "--to", "text"])  # Libraries are imported as they are.
    monkeypatch.setattr(sys, "platform", "win32")


def test_windows_ends_input_with_ctrl_z(windows, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", Screen(io.BytesIO(Path("in.jsonl").read_bytes())))
    assert main(["rewrite"]) == 0 and "Ctrl-Z" in capsys.readouterr().err


def test_windows_leaves_wildcards_to_us(windows, capsys):
    for name in ("[1] b.txt", "[1] a.txt"):
        Path(name).write_text("Hi.")
    assert main(["convert", "[1]*.txt"]) == 0
    assert [json.loads(line)["id"] for line in capsys.readouterr().out.splitlines()] == ["[1] a", "[1] b"]


def test_windows_has_its_own_error_for_a_closed_pipe(windows, monkeypatch):
    class Gone(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", Gone())
    assert main(["rewrite", "in.jsonl"]) == 141


@pytest.mark.parametrize("line", ["convert in.jsonl -o out.csv", "rewrite in.jsonl -o out.jsonl --resume"])
def test_windows_replaces_no_file_that_is_open(windows, monkeypatch, capsys, line):
    output, replace = Path(line.split()[3]), Path.replace
    output.write_text("old")

    def refuse(path, target):
        if target.name == output.name:
            raise PermissionError(errno.EACCES, "Access is denied", path)
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", refuse)
        assert main(line.split()) == 1 and output.read_text() == "old"
    assert "open in another program" in capsys.readouterr().err
    assert main(line.split()) == 0 and "Marta" in output.read_text()
    assert ("resuming after document 3" in capsys.readouterr().err) == ("--resume" in line)


def test_windows_keeps_some_names_for_devices():
    formats.write([Document("Hi.", name) for name in ("CON", "aux.1", "contract")], "out", "brat")
    assert sorted(path.stem for path in Path("out").glob("*.txt")) == ["_CON", "_aux.1", "contract"]
