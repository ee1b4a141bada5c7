"""`anaphora resolve`. Most tests replace the model by one that links repeated capitalised words."""

import gzip
import io
import json
import subprocess
import sys

import pytest

import anaphora
from anaphora import Chain, InputError
from anaphora.cli import main
from anaphora.text import align


def link_repeats(doc, progress):
    if "refuse" in doc.text:
        raise InputError("the model refuses this")
    align(doc)
    names = [doc.mention_of_words(n, n + 1) for n, word in enumerate(doc.words) if word.text.istitle()]
    groups = {}
    for mention in doc.given_mentions or names:
        groups.setdefault(mention.text, []).append(mention)
    doc.chains = [Chain(number, mentions, name) for number, (name, mentions) in enumerate(groups.items())]
    progress(len(doc.words), len(doc.words))
    return doc


@pytest.fixture
def loads(monkeypatch):
    """The arguments of each call of `load`."""
    calls = []

    def load(name, **options):
        calls.append({"name": name} | options)
        return link_repeats

    monkeypatch.setitem(vars(anaphora), "load", load)
    return calls


@pytest.fixture
def run(loads, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        return main(["resolve", *arguments]), *capsys.readouterr()

    return run


def records(lines):
    return [json.loads(line) for line in lines.splitlines()]


def test_standard_input_is_shown_with_plain_brackets(run):
    assert run(stdin="Ana met Ben and Ana left.") == (
        0,
        "[Ana]₁ met Ben and [Ana]₁ left.\n\n1  Ana: Ana ×2\n",
        "",
    )
    assert "[Ben]₂" in run("-", "--singletons", stdin="Ana met Ben and Ana left.")[1]


def test_empty_text_gives_an_empty_document(run):
    status, out, _ = run("--to", "jsonl")
    assert (status, [(r["text"], r["chains"]) for r in records(out)]) == (0, [("", [])])


def test_documents_of_a_folder_have_headings(run, tmp_path):
    (tmp_path / "a.txt").write_text("one")
    (tmp_path / "b.txt").write_text("two")
    assert run(".")[1] == "== a ==\none\n\n== b ==\ntwo\n"


def test_model_options_reach_the_model_which_is_loaded_once(run, loads):
    lines = '{"text": "a"}\n{"text": "b"}\n'
    run("--model", "m", "--scheme", "gum", "--threads", "2", "--encoder", "e", stdin=lines)
    assert loads == [{"name": "m", "scheme": "gum", "threads": 2, "encoder": "e"}]


@pytest.mark.parametrize(("content", "cause"), [(None, "no such file"), (b"\0\1\2\3\xff" * 9, "binary")])
def test_an_unreadable_file_gives_one_line_and_keeps_the_old_output(run, loads, tmp_path, content, cause):
    if content:
        (tmp_path / "in.txt").write_bytes(content)
    (tmp_path / "out.jsonl").write_text("old")
    status, out, err = run("in.txt", "-o", "out.jsonl")
    assert (status, out, err.count("\n"), loads) == (1, "", 1, [])
    assert err.startswith("anaphora: error: in.txt: ") and cause in err
    assert (tmp_path / "out.jsonl").read_text() == "old"


def test_bad_records_are_reported_and_the_rest_go_on(run, tmp_path):
    lines = ['{"id": "x"}', '{"id": "a", "text": "A"}', "{oops", '{"id": "r", "text": "refuse"}']
    (tmp_path / "in.jsonl").write_text("\n".join([*lines, '{"id": "b", "text": "B"}']))
    status, _, err = run("in.jsonl", "-o", "out.jsonl")
    assert status == 1
    assert [line.split(": ")[2] for line in err.splitlines()] == [
        "in.jsonl, line 1",
        "in.jsonl, line 3",
        "document r",
    ]
    assert [record["id"] for record in records((tmp_path / "out.jsonl").read_text())] == ["a", "b"]


@pytest.mark.parametrize("to", ["text", "jsonl"])
def test_an_input_is_never_replaced(run, tmp_path, to):
    (tmp_path / "in.txt").write_text("Ana")
    status, _, err = run("in.txt", "-o", "./in.txt", "--to", to)
    assert (status, (tmp_path / "in.txt").read_text()) == (1, "Ana")
    assert "replace an input" in err


def test_a_record_may_have_messages(run):
    record = {"id": "c", "messages": [{"role": "user", "name": "Ana", "content": "Hi."}]}
    (result,) = records(run("--to", "jsonl", stdin=json.dumps(record))[1])
    assert (result["id"], result["text"]) == ("c", "Ana: Hi.")


def test_given_mentions(run):
    mentions = [{"start": 0, "end": 2, "text": "it"}, {"start": 11, "end": 13, "text": "it"}]
    chains = [{"id": number, "mentions": [mention]} for number, mention in enumerate(mentions)]
    record = json.dumps({"format": 1, "text": "it saw Ana it", "chains": chains})
    assert run("--given-mentions", stdin=record)[1].splitlines()[0] == "[it]₁ saw Ana [it]₁"
    status, _, err = run("--given-mentions", stdin="Plain text.")
    assert status == 1 and "needs an input with mentions" in err


def test_an_unknown_format_is_refused_before_the_model_loads(run, loads):
    status, _, err = run("--example", "--to", "pdf")
    assert (status, loads) == (1, []) and "pdf" in err


def test_the_device_reaches_the_model(run, loads):
    assert run("--example", "--device", "cuda")[0] == 0 and loads[0]["device"] == "cuda"


def test_html_by_name_and_by_option(run, tmp_path):
    assert run("-o", "page.HTML", stdin="Ana met Ana.")[0] == 0
    page = (tmp_path / "page.HTML").read_text("utf-8")
    assert page.lower().startswith("<!doctype html") and page == run("--to", "html", stdin="Ana met Ana.")[1]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n\r\n").rstrip().encode(),
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace('"text"', '"Text"').encode(),
    ],
)
def test_records_as_people_save_them(run, tmp_path, saved):
    text = '{"id": 1, "text": "Zoë’s café", "city": "Köln"}\n{"id": 2, "text": "Zoë left."}\n'
    (tmp_path / "IN.JSONL").write_bytes(saved(text))
    assert run("IN.JSONL", "--to", "jsonl")[:2] == run("--to", "jsonl", stdin=text)[:2]


def test_nothing_heavy_is_imported_before_a_model_is_needed(tmp_path):
    program = "import sys; from anaphora.cli import main; main(['resolve', 'none.txt']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=tmp_path)
    heavy = {"numpy", "onnxruntime", "tokenizers", "pyarrow", "ray", "fastapi", "tqdm", "asyncio", "yaml"}
    assert "no such file" in done.stderr and not heavy & set(done.stdout.split())


def test_long_work_has_a_bar_on_a_terminal(run, monkeypatch, tmp_path):
    monkeypatch.setattr("anaphora.cli._progress._DELAY", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    (tmp_path / "in.txt").write_text("Ana left.")
    status, out, err = run("in.txt")
    assert (status, out) == (0, "Ana left.\n") and "words" in err


def test_the_example_with_the_real_model(resolver, monkeypatch, capsys):
    monkeypatch.setitem(vars(anaphora), "load", lambda *_, **__: resolver)
    assert main(["resolve", "--example", "--to", "jsonl"]) == 0
    (doc,) = records(capsys.readouterr().out)
    marta = next(chain for chain in doc["chains"] if chain["name"] == "Marta Okonkwo")
    assert {"she", "Marta"} <= {mention["text"] for mention in marta["mentions"]}


def test_documents_are_read_by_their_ending_and_a_bad_one_stops_no_other(run, tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.7\nnot much of one")
    (tmp_path / "b.docx").write_bytes(b"PK\x03\x04")
    (tmp_path / "c.MD").write_text('{"text": "Ana"}\n')
    (tmp_path / "d.htm").write_text("<p>Ana</p>")
    status, out, err = run(".", "--to", "jsonl")
    assert [(r["id"], r["markup"]) for r in records(out)] == [("c", "markdown"), ("d", "html")]
    assert (status, [line.split(": ")[2] for line in err.splitlines()]) == (1, ["a.pdf", "b.docx"])
    assert "markup" not in run("c.MD", "--from", "text", "--to", "jsonl")[1]
    assert records(run("--to", "jsonl", stdin="<!DOCTYPE html><p>Ana</p>")[1])[0]["markup"] == "html"


def test_an_encoding(run, tmp_path):
    (tmp_path / "a.txt").write_bytes("Марта ушла домой.".encode("cp1251"))
    assert "--encoding" in run("a.txt")[2]
    assert run("a.txt", "--encoding", "cp1251") == (0, "Марта ушла домой.\n", "")
