"""Downloading corpora, from a server on the loopback interface."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from anaphora import AnaphoraError, AnaphoraWarning
from anaphora.cli import main
from anaphora.evaluation import _corpora as corpora

GUM = "/amir-zeldes/gum/72ce5ac"
FOLD = "/dbamman/lrec2020-coref/e30de53/data/litbank_tenfold_splits/0"
GAP = "/google-research-datasets/gap-coreference/83135f2"
CRAFT = "/UCDenver-ccp/CRAFT/2abe82b"
NARC = "/tollefj/UD-NARC/53be685/output/narc"
SPLITS = (
    "# Splits\n\n## dev\n\n  * GUM_a\n  * GUM_reddit_b\n\n## test\n\n  * GUM_c\n\n## train\n\n  * GUM_d\n"
)


class Publisher(BaseHTTPRequestHandler):
    """Answers with the path itself, unless `server.answers` has bytes, or failures to give first."""

    def do_GET(self):
        self.server.asked.append(self.path)
        answer = self.server.answers.get(self.path, self.path.encode())
        if isinstance(answer, list):
            answer = answer.pop() if answer else self.path.encode()
        body = answer if isinstance(answer, bytes) else b"part"
        self.send_response(answer if isinstance(answer, int) else 200)
        self.send_header("Content-Type", "text/html" if answer == "page" else "text/plain")
        self.send_header("Content-Length", str(len(body) + (answer == "cut")))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(corpora, "_WAITS", (0, 0))
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.url, server.asked = f"http://127.0.0.1:{server.server_port}", []
        server.answers = {
            f"{GUM}/splits.md": SPLITS.encode(),
            f"{FOLD}/train.ids": b"1_a.tsv\n",
            f"{FOLD}/dev.ids": b"2_b.tsv",
            f"{CRAFT}/articles/ids/craft-ids-train.txt": b"101\n11597317\n",
            f"{CRAFT}/articles/ids/craft-ids-dev.txt": b"102\n",
            f"{NARC}/UD_SPLITS_bokmaal/train.txt": b"avis_1",
            f"{NARC}/UD_SPLITS_bokmaal/dev.txt": b"avis~2",
        }
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def listing(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "count", "ours", "theirs"),
    [
        ("gum", 4, "dev/GUM_a.conllu", f"{GUM}/dep/GUM_a.conllu"),
        ("ontogum", 5, "train/conllu/GUM_d.conllu", f"{GUM}/coref/ontogum/conllu/GUM_d.conllu"),
        ("litbank", 10, "dev/quotations/2_b.ann", "/dbamman/litbank/3e50db0/quotations/tsv/2_b.ann"),
        ("tne", 3, "train/train.jsonl.gz", "/yanaiela/TNE/cf4a605/data/train-v1.1.jsonl.gz"),
        ("craft", 7, "dev/102.txt", f"{CRAFT}/articles/txt/102.txt"),
        ("gap", 3, "train/gap-development.tsv", f"{GAP}/gap-development.tsv"),
        (
            "winobias",
            13,
            "lists/male_occupations.txt",
            "/uclanlp/corefBias/0bce984/WinoBias/wino/data/male_occupations.txt",
        ),
    ],
)
def test_layout_without_test_splits(server, tmp_path, name, count, ours, theirs):
    with pytest.warns(AnaphoraWarning, match="not the ones"):
        folder = corpora.download(name, tmp_path, mirror=server.url)
    assert len(listing(folder)) == count and (tmp_path / name / ours).read_text() == theirs
    assert not [path for path in server.asked if "test" in path or "GUM_c" in path or "reddit" in path]


@pytest.mark.filterwarnings("ignore:.*not the ones")
def test_large_files_are_stored_packed(server, tmp_path):
    packed = corpora.download("no_narc", tmp_path, mirror=server.url) / "dev/avis~2.conllu.gz"
    assert gzip.decompress(packed.read_bytes()).decode() == f"{NARC}/UD_NARC_MERGED_bokmaal/dev/avis~2.conllu"
    assert corpora.download("namenet", tmp_path, mirror=server.url) == tmp_path / "lexicons/namenet"


def test_the_command_shows_the_licence(server, tmp_path, capsys):
    assert main(["corpus", "download", "GUM", "--to", str(tmp_path), "--mirror", server.url]) == 0
    assert "CC BY-NC-SA" in " ".join(capsys.readouterr().out.split())
    assert main(["corpus", "list"]) == 0
    assert capsys.readouterr().out.count("Licence:") == len(corpora.CORPORA)


@pytest.mark.filterwarnings("ignore:.*not the ones")
def test_passing_failures_are_tried_again(server, tmp_path):
    server.answers[f"{GAP}/gap-validation.tsv"] = [503, "cut"]
    folder = corpora.download("gap", tmp_path, mirror=server.url)
    assert (folder / "dev/gap-validation.tsv").read_text() == f"{GAP}/gap-validation.tsv"


@pytest.mark.parametrize(
    ("answer", "cause"), [(404, "404"), (503, "503"), ("cut", "cut short"), ("page", "log in")]
)
def test_a_failure_leaves_nothing(server, tmp_path, answer, cause):
    server.answers[f"{GAP}/gap-validation.tsv"] = answer
    with pytest.raises(AnaphoraError, match=cause):
        corpora.download("gap", tmp_path, mirror=server.url)
    assert not list(tmp_path.iterdir())


def test_a_list_of_documents_cannot_name_paths(server, tmp_path):
    server.answers[f"{FOLD}/dev.ids"] = b"../../outside.tsv"
    with pytest.raises(AnaphoraError, match="not the list"):
        corpora.download("litbank", tmp_path, mirror=server.url)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", corpora.CORPORA)
def test_the_real_files_come_out_as_training_expects(shared, server, tmp_path, name):
    data = shared / "data"
    splits = {
        split: sorted(path.stem for path in (data / "gum" / split).iterdir()) for split in ("train", "dev")
    }
    server.answers[f"{GUM}/splits.md"] = "".join(
        f"## {s}\n* " + "\n* ".join(n) + "\n" for s, n in splits.items()
    ).encode()
    for split in splits:
        names = [path.stem + ".tsv" for path in (data / "litbank" / split / "conll").iterdir()]
        server.answers[f"{FOLD}/{split}.ids"] = "\n".join(names).encode()
        for corpus, listed in (
            ("craft", f"{CRAFT}/articles/ids/craft-ids-{split}.txt"),
            ("no_narc", f"{NARC}/UD_SPLITS_bokmaal/{split}.txt"),
        ):
            names = [path.name.split(".")[0] for path in (data / corpus / split).glob("*.gz")]
            server.answers[listed] = "\n".join(names).encode()
    folder = data / corpora.CORPORA[name].parent / name
    for theirs, ours in corpora.CORPORA[name].files(lambda path: server.answers[f"/{path}"]):
        if (folder / ours).exists():
            content = (folder / ours).read_bytes()
            was_packed = ours.endswith(".gz") and not theirs.endswith(".gz")
            server.answers[f"/{theirs}"] = gzip.decompress(content) if was_packed else content
    assert listing(corpora.download(name, tmp_path, mirror=server.url)) >= listing(folder)
    server.asked.clear()
    corpora.download(name, tmp_path, mirror=server.url)
    assert server.asked == []
