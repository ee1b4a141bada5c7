"""`--resume`, after a real kill and after interruptions at chosen places."""

import gzip
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from batch_tools import chained_lines
from marked_text import marked

import anaphora
from anaphora import Chain, formats
from anaphora._serial import to_dict
from anaphora.batch import _journal as journal
from anaphora.batch._job import rewritten_line
from anaphora.text import align

LINES = chained_lines(400)


@pytest.fixture
def interrupt(run, monkeypatch):
    """Start a run on `in.jsonl` and press Ctrl-C at a document."""
    Path("in.jsonl").write_text("".join(LINES[:12]))
    monkeypatch.setattr(journal, "_INTERVAL", 0)

    def interrupt(output, at, *options, source="in.jsonl"):
        def step(doc, **options):
            if doc.id == str(at):
                raise KeyboardInterrupt
            return rewritten_line(doc, **options)

        with monkeypatch.context() as patch:
            patch.setattr("anaphora.cli._rewrite.rewritten_line", step)
            status, _, err = run("rewrite", source, "-o", output, *options)
        assert status == 130 and "--resume goes on" in err and not Path(output).exists()

    return interrupt


def test_after_a_kill_nothing_is_lost_or_doubled(run):
    Path("in.jsonl").write_text("".join(LINES))
    expected = run("rewrite", "in.jsonl", "--threads", "1")[1]
    line = [sys.executable, "-m", "anaphora", "rewrite", "-o", "out.jsonl", "--threads", "2"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            print(*LINES[:350], sep="", file=process.stdin, flush=True)
            for record in LINES[350:-1]:
                print(record, file=process.stdin, flush=True)
                time.sleep(0.3)
                if Path(".out.jsonl.partial/state.json").exists():
                    break
            assert "another run is writing" in run("rewrite", "in.jsonl", "-o", "out.jsonl")[2]
        finally:
            process.kill()
        assert process.stderr.read() == ""  # It ends only when the workers, which share it, have gone too.
    assert not Path("out.jsonl").exists()
    with Path(".out.jsonl.partial/results").open("a") as results:
        results.write('{"format": 1, "id": "torn')

    status, _, err = run("rewrite", "in.jsonl", "-o", "out.jsonl", "--resume", "--threads", "1")
    assert (status, Path("out.jsonl").read_text()) == (0, expected) and "resuming after" in err
    assert sorted(path.name for path in Path().iterdir()) == ["in.jsonl", "out.jsonl"]


def test_gzip_twice_interrupted_does_no_work_twice(run, interrupt, monkeypatch):
    expected = run("rewrite", "in.jsonl")[1]
    interrupt("out.jsonl.gz", 3)
    interrupt("out.jsonl.gz", 9, "--resume")
    seen = []
    monkeypatch.setattr(
        "anaphora.cli._rewrite.rewritten_line", lambda doc, **_: seen.append(doc.id) or rewritten_line(doc)
    )
    assert run("rewrite", "in.jsonl", "-o", "out.jsonl.gz", "--resume")[0] == 0
    assert gzip.decompress(Path("out.jsonl.gz").read_bytes()).decode() == expected
    assert seen == ["9", "10", "11"]


def test_parquet(run, interrupt):
    pq = pytest.importorskip("pyarrow.parquet")
    interrupt("out.parquet", 5)
    assert run("rewrite", "in.jsonl", "-o", "out.parquet", "--resume")[0] == 0
    assert run("rewrite", "in.jsonl", "-o", "whole.parquet")[0] == 0
    table = pq.read_table("out.parquet")
    assert table == pq.read_table("whole.parquet") and table["id"].to_pylist() == list(range(12))


@pytest.mark.parametrize(
    "lines", [LINES[1:12], LINES[:3], [LINES[0].replace('"shelf": 0', '"a": 1'), *LINES[1:]]]
)
def test_another_input_is_refused_and_the_work_is_kept(run, interrupt, lines):
    interrupt("out.jsonl", 5)
    Path("other.jsonl").write_text("".join(lines))
    status, _, err = run("rewrite", "other.jsonl", "-o", "out.jsonl", "--resume")
    assert status == 1 and "not that of the unfinished run" in err
    assert "resuming after document 5" in run("rewrite", "in.jsonl", "-o", "out.jsonl", "--resume")[2]


def test_other_options_and_a_damaged_state_are_refused(run, interrupt):
    interrupt("out.jsonl", 5)
    assert "had annotate false" in run("rewrite", "in.jsonl", "-o", "out.jsonl", "--resume", "--annotate")[2]
    Path(".out.jsonl.partial/state.json").write_text("[")
    assert "damaged" in run("rewrite", "in.jsonl", "-o", "out.jsonl", "--resume")[2]
    status, _, err = run("rewrite", "in.jsonl", "-o", "out.jsonl")
    assert (status, Path("out.jsonl").read_text().count("\n")) == (0, 12) and "starting again" in err


def test_a_bad_record_before_the_interruption_still_fails_the_run(run, interrupt):
    Path("in.jsonl").write_text("".join([LINES[0], "{oops\n", *LINES[1:8]]))
    interrupt("out.jsonl", 5)
    status, _, err = run("rewrite", "in.jsonl", "-o", "out.jsonl", "--resume")
    assert (status, Path("out.jsonl").read_text().count("\n")) == (1, 8) and "line 2" in err


def test_with_nothing_to_resume_the_run_starts_at_the_beginning(run, interrupt):
    for _ in range(2):
        assert run("rewrite", "in.jsonl", "-o", "out.jsonl", "--resume") == (0, "", "")
        assert Path("out.jsonl").read_text().count("\n") == 12
    assert "--resume needs -o" in run("rewrite", "in.jsonl", "--resume")[2]


@pytest.mark.parametrize("mistake", [["typo.jsonl"], ["in.jsonl", "--model", "typo"]])
def test_a_mistyped_command_deletes_nothing(run, interrupt, mistake):
    interrupt("out.jsonl", 5)
    assert run("rewrite", *mistake, "-o", "out.jsonl")[0] == 1
    assert "resuming after document 5" in run("rewrite", "in.jsonl", "-o", "out.jsonl", "--resume")[2]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("mine/words.onnx", "new weights", "the model's files have changed"),
        ("cast.csv", "name\nBo", "--cast is not that"),
        ("fixes.json", '{"document": 9, "new": [[0, 5]]}', "--corrections are not those"),
    ],
)
def test_files_that_have_changed_are_refused(run, interrupt, monkeypatch, name, content, message):
    monkeypatch.setitem(vars(anaphora), "load", lambda *_, **__: lambda doc, **_: doc)
    Path("mine").mkdir()
    files = {
        "mine/model.json": "{}",
        "mine/words.onnx": "",
        "cast.csv": "name\nAda",
        "fixes.json": '{"document": 9}',
    }
    for path, text in files.items():
        Path(path).write_text(text)
    options = ["--model", "mine", "--cast", "cast.csv", "--corrections", "fixes.json", "--resume"]
    interrupt("out.jsonl", 5, *options)
    Path(name).write_text(content)
    assert message in run("rewrite", "in.jsonl", "-o", "out.jsonl", *options)[2]
    Path(name).write_text(files[name])
    assert run("rewrite", "in.jsonl", "-o", "out.jsonl", *options)[0] == 0


@pytest.mark.parametrize(
    ("command", "output"), [("resolve", "resolved.jsonl"), ("rewrite", "rewritten.jsonl.gz")]
)
def test_a_run_that_the_first_release_left_unfinished(run, command, output):
    shutil.copytree(Path(__file__).parent / "data" / "release-1", ".", dirs_exist_ok=True)
    saved = Path(f".{output}.partial/results").read_bytes()
    status, _, err = run(command, "inputs", "-o", output, "--model", "tiny", "--threads", "1", "--resume")
    assert status == 0 and "resuming after document 5" in err and Path(output).read_bytes().startswith(saved)
    assert [doc.id for doc in formats.read(output)] == ["a", "b", "c1", "7", "d2", "last"]


@pytest.mark.parametrize(("output", "threads"), [("-", "1"), ("out.jsonl.gz", "1"), ("out.parquet", "2")])
def test_a_book_is_written_in_pieces_as_it_would_be_whole(run, monkeypatch, output, threads):
    if "parquet" in output:
        pytest.importorskip("pyarrow")
    monkeypatch.setattr(journal, "_MOST_BUFFERED", 50_000)
    rest = f"{'very ' * 99}{'old' * 600} bicycle. "
    book = align(marked("".join(f"{{{n % 9} Zoë}} sold {{{n % 9} her}} {rest}" for n in range(55))))
    book.chains = [Chain(number, [mention], mention.text) for number, mention in enumerate(book.mentions)]
    book.id = "book"
    line = formats.dumps(to_dict(book)) + "\n"
    Path("in.jsonl").write_text(line * 2, "utf-8")
    status, out, _ = run(
        "resolve",
        "in.jsonl",
        "--keep-chains",
        "--to",
        "parquet" if "parquet" in output else "jsonl",
        "-o",
        output,
        "--threads",
        threads,
    )
    if output != "-":
        out = run("resolve", output, "--keep-chains", "--to", "jsonl", "--threads", "1")[1]
    assert status == 0 and out == line * 2
