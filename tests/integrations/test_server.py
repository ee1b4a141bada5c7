"""The HTTP service on a loopback port. Its model is a stand-in that can be held up, except at the end."""

import base64
import gzip
import http.client
import inspect
import json
import logging
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import pytest
from hypothesis import given, strategies as st
from marked_text import marked

from anaphora import Document, chunk, rewrite
from anaphora._serial import to_dict
from anaphora.cli import main

pytest.importorskip("fastapi")
pytest.importorskip("uvicorn")
from anaphora.integrations.server import Server, create_app

KEY = {"Authorization": "Bearer sesame"}
JSON = {"Content-Type": "application/json"}
LINES = KEY | {"Accept": "application/x-ndjson"}
STORY = "{1 Marta} sold {1 her} bicycle.\n\n{1 She} walks."


class Marked:
    """Reads the chains from marks in the text."""

    schemes = ("default", "gum")

    def __init__(self):
        self.go, self.seen = threading.Event(), []

    def __call__(self, doc, scheme, progress=None):
        self.seen.append(doc.text)
        while doc.text == "endless" and not self.go.wait(0.01):
            progress(5, 10)
        if doc.text == "hold":
            assert self.go.wait(60)
        if doc.text.startswith("crash"):
            raise KeyError(doc.text)
        return replace(marked(doc.text), id=doc.id, meta=doc.meta, source=doc.source, scheme=scheme)


class Client:
    def __init__(self, port):
        self.port = port

    def open(self, path, body=None, headers=KEY):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        data = json.dumps(body).encode() if isinstance(body, dict | list) else body
        connection.request("GET" if body is None else "POST", path, data, JSON | headers)
        return connection

    def __call__(self, *arguments, **options):
        return self.answer(self.open(*arguments, **options))

    def answer(self, connection):
        response = connection.getresponse()
        self.headers, text = response.headers, response.read().decode()
        connection.close()
        is_json = response.headers["Content-Type"] == "application/json"
        return response.status, json.loads(text) if is_json else text

    def await_requests(self, count):
        deadline = time.monotonic() + 60
        while self("/health", headers={})[1]["requests"] != count:
            assert time.monotonic() < deadline
            time.sleep(0.01)


@contextmanager
def serving(model, **options):
    server = Server(create_app(model, api_key="sesame", workers=1, **options))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield Client(listener.getsockname()[1])
        finally:
            server.should_exit = True
            thread.join(60)
        assert not thread.is_alive()


@pytest.fixture(scope="module")
def service():
    model = Marked()
    with serving(model, queue=1, max_body=10_000) as client:
        yield client, model


@pytest.fixture(scope="module")
def real(resolver):
    """A client of the service with its real model and limits."""
    with serving(resolver) as client:
        yield client


@pytest.fixture(scope="module")
def description(real):
    return real("/openapi.json")[1]


def upload(name, data):
    return {"file": {"name": name, "base64": base64.b64encode(data).decode()}}


@pytest.fixture
def client(service):
    return service[0]


@pytest.fixture
def model(service):
    client, model = service
    model.go.clear()
    model.seen.clear()
    yield model
    model.go.set()
    client.await_requests(0)


def test_resolve(client):
    status, doc = client("/resolve", {"text": STORY, "id": 7, "meta": {"a": "\ud800"}, "scheme": "gum"})
    assert (status, doc["id"], doc["meta"], doc["scheme"]) == (200, 7, {"a": "\ud800"}, "gum")
    assert [mention["text"] for mention in doc["chains"][0]["mentions"]] == ["Marta", "her", "She"]
    assert client("/resolve", {"messages": [{"role": "Ana", "content": "Hi"}]})[1]["text"] == "Ana: Hi"


def test_rewrite_and_chunk(client):
    body = {"text": STORY, "unnamed_only": True, "names": {"Marta": "Ms. Voll"}}
    assert client("/rewrite", body)[1]["text"] == "Marta sold her bicycle.\n\nMs. Voll walks."
    for cuts in ({"size": 25}, {"size": 4, "unit": "words"}, {"boundaries": [25]}):
        assert client("/chunk", {"text": STORY} | cuts)[1]["chunks"][1]["text"] == "Marta walks."


@pytest.mark.parametrize("route", ["/resolve", "/rewrite", "/chunk"])
def test_a_batch_is_its_single_answers_in_order(client, route):
    singles = [client(route, {"text": STORY})[1], client(route, {"id": "b", "text": "Go."})[1]]
    batch = client(f"{route}/batch", {"documents": [STORY, {"id": "b", "text": "Go."}]})
    assert batch == (200, {"results": singles})


def test_pages_and_openapi(client):
    assert "<textarea" in client("/", headers={})[1] and client("/docs", headers={})[0] == 200
    status, page = client("/view", {"text": "{1 Ana} <img src=x> {1 she}"})
    assert status == 200 and "Ana" in page and "<img src=x>" not in page
    description = client("/openapi.json", headers={})[1]
    assert description["paths"]["/chunk/batch"]["post"]["security"]
    assert "chains" in description["components"]["schemas"]["Resolved"]["properties"]
    assert {"type": "integer"} in description["components"]["schemas"]["Resolved"]["properties"]["id"][
        "anyOf"
    ]
    assert list(description["paths"]["/view"]["post"]["responses"]["422"]["content"]) == ["application/json"]
    assert client("/health", b"", {"Content-Type": ""})[0] == 405


def test_the_key(client):
    basic = "Basic " + base64.b64encode(b"anyone:sesame").decode()
    for headers in ({"X-API-Key": "sesame"}, {"Authorization": basic}):
        assert client("/resolve", {"text": "a"}, headers)[0] == 200
    for value in ("", "Bearer", "Bearer sesam", "Bearer sésame", "Basic !é", "sesame"):
        assert client("/resolve", {"text": "a"}, {"Authorization": value})[0] == 401
    assert client("/health", headers={})[1]["needs_key"]


@pytest.mark.parametrize(
    ("route", "body", "status", "field"),
    [
        ("/resolve", b'{"text": "a', 400, "body"),
        ("/resolve", b'{"text": "\xff"}', 400, "body"),
        ("/resolve", b"[" * 9000, 400, "body"),
        ("/resolve", b"", 422, "body"),
        ("/resolve", ["a"], 422, "body"),
        ("/resolve", {}, 422, "text"),
        ("/resolve", {"text": 3}, 422, "text"),
        ("/resolve", {"txet": "a"}, 422, "txet"),
        ("/resolve", {"text": "a", "id": []}, 422, "id"),
        ("/resolve", b'{"text": "a", "meta": {"x": NaN}}', 422, "meta"),
        ("/resolve", {"text": "a", "scheme": "x"}, 422, "scheme"),
        ("/resolve", {"messages": [{"role": "a"}]}, 422, "messages"),
        ("/resolve/batch", {"documents": ["a", {"text": 1}]}, 422, "documents[1].text"),
        ("/resolve/batch", {"documents": ["a", {"id": "b"}]}, 422, "documents[1].text"),
        ("/resolve/batch", {"documents": ["a"] * 257}, 422, "documents"),
        ("/resolve", {"text": "a", "format": "pdf"}, 422, "format"),
        ("/resolve", {"messages": [], "format": "html"}, 422, "format"),
        ("/resolve", {"text": "a", "cast": "cast.json"}, 422, "cast"),
        ("/resolve", {"text": "a", "corrections": []}, 422, "corrections"),
        ("/resolve", dict.fromkeys(["text", *"abcdefghijklmnopqrstuvwxyz"], "a"), 422, "a"),
        ("/view", {"text": "a"} | upload("a.txt", b"a"), 422, "file"),
        ("/view", {"file": {"name": "a.txt", "base64": "é"}}, 422, "file.base64"),
        ("/view", upload("a.png", b"\x89PNG\0\0"), 422, "file"),
        ("/view", upload("a.txt.gz", gzip.compress(b"a" * 100_001)), 422, "file"),
        ("/view", upload("a.jsonl", b'{"text": "a"}\n' * 257), 422, "file"),
        ("/view", upload("a.txt", b"a") | {"document": 1}, 422, "document"),
        ("/view", upload("a.csv", b"text\na\nb\n") | {"corrections": {}}, 422, "document"),
        ("/rewrite", {"text": "a", "threshold": 90}, 422, "threshold"),
        ("/chunk", {"text": "a", "size": 10, "overlap": 9}, 422, "overlap"),
        ("/chunk", {"text": "a", "boundaries": [5]}, 422, "boundaries"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_request_names_the_field(client, route, body, status, field):
    found, answer = client(route, body)
    assert (found, answer["field"]) == (status, field)


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("/resolve", {"messages": [1] * 200_000}, 422),
        ("/resolve", {"messages": [{}] * 400_000}, 413),
        ("/resolve", {"text": "", "cast": [1] * 200_000}, 422),
        ("/resolve", dict.fromkeys(range(50_000), 1), 422),
        ("/resolve/batch", {"documents": [{"messages": [1] * 200_000}]}, 422),
        ("/rewrite", {"text": "", "names": dict.fromkeys(range(50_000), 1)}, 422),
        ("/chunk", {"text": "", "boundaries": [None] * 200_000}, 422),
        ("/resolve", {"text": "", "meta": {"in strings": '\\"[' * 400_000}}, 200),
    ],
    ids=range(8),
)
def test_a_body_of_many_faults_takes_little_memory(real, route, body, status):
    data = json.dumps(body).encode()
    real("/health")
    tracemalloc.start()
    try:
        assert real(route, data)[0] == status
        assert tracemalloc.get_traced_memory()[1] < 15e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("markdown", "---\nnote: her\n---\n\nMarta sold {} [bicycle](her.html).\n"),
        ("html", '<script>her()</script><p title="her">Marta sold {} <b>bicycle</b>.</p>'),
        ("vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nMarta sold\n\n00:02.000 --> 00:03.000\n{} bicycle.\n"),
        ("srt", "1\r\n00:00:01,000 --> 00:00:02,000\r\nMarta sold {} bicycle.\r\n"),
    ],
)
def test_a_text_form_comes_back_with_only_its_edits(real, form, text):
    answer = real("/rewrite/batch", {"documents": [{"text": text.format("her"), "format": form}]})[1]
    assert answer["results"][0]["text"].replace("&#x27;", "'") == text.format("Marta's")


@pytest.mark.parametrize(("function", "body"), [(rewrite, "RewriteOne"), (chunk, "ChunkMany")])
def test_every_option_is_a_field_with_the_same_default(description, function, body):
    fields = description["components"]["schemas"][body]["properties"]
    for name, parameter in inspect.signature(function).parameters.items():
        if name not in ("doc", "length", "names"):
            assert fields[name].get("default") == parameter.default


def test_passages_have_their_context_as_described(real, description):
    body = {"text": "# Shops\n\nMarta repairs bicycles.\n\nShe is old.", "format": "markdown", "size": 35}
    last = real("/chunk", body | {"keywords": False})[1]["chunks"][-1]
    assert last["contextualized"].split() == ["Shops", "Marta", "is", "old."]
    assert set(last) == {"format", *description["components"]["schemas"]["Chunk"]["properties"]}
    assert real("/chunk", body | {"pronouns": False})[1]["chunks"][-1]["text"] == "She is old."


def test_the_last_turn_alone(real):
    messages = [{"role": "user", "content": text} for text in ("What is tempeh?", "How is it cooked?")]
    body = {"messages": messages, "standalone": True}
    assert real("/rewrite", body | {"nominals": False})[1]["text"] == "How is tempeh cooked?"
    batch = real(
        "/rewrite/batch", {"documents": [{"messages": messages}], "standalone": True, "threshold": 1}
    )
    assert batch[1]["results"][0]["text"] == "How is it cooked?"
    for wrong in ({"annotate": True}, {"corrections": {"new": [[6, 10]]}}):
        assert real("/rewrite", body | wrong)[1]["field"] == "standalone"
    assert real("/rewrite", body | {"messages": []})[1]["field"] == "messages"


def test_a_mail_is_read_as_one(real):
    mail = "From: Marta Voll <m@example.org>\nTo: ben@example.org\nX-Junk: yes\n\nI sold a bicycle.\n"
    doc = real("/resolve", {"text": mail, "format": "eml"})[1]
    assert "X-Junk" not in doc["text"] and doc["sentences"][-1]["speaker"] == "Marta Voll"


def test_a_cast_and_corrections(real):
    text = "Marta met Ana. She smiled."

    def she(answer):
        return next(c["name"] for c in answer["chains"] if any(m["text"] == "She" for m in c["mentions"]))

    cast = [{"name": "Marta Voll", "aliases": ["Marta"]}]
    fixes = [{"same": [[span, [15, 18]]]} for span in ([0, 5], [10, 13])]
    documents = [{"text": text, "corrections": each} for each in fixes]
    results = real("/resolve/batch", {"documents": documents, "cast": cast})[1]["results"]
    assert list(map(she, results)) == ["Marta Voll", "Ana"]
    assert real("/rewrite", documents[1])[1]["text"] == "Marta met Ana. Ana smiled."
    assert "Marta Voll" in real("/view", upload("a.txt", text.encode()) | {"cast": cast})[1]
    for body, field in (
        ({"documents": [text], "cast": cast * 2}, "cast"),
        ({"documents": [{"text": text, "cast": [{}]}]}, "documents[0].cast"),
        ({"documents": [text, {"text": "Hi", "corrections": fixes[0]}]}, "documents[1].corrections"),
    ):
        assert real("/resolve/batch", body)[1]["field"] == field


def test_a_file_is_drawn(client, model, tmp_path):
    status, page = client("/view", upload("tale.txt.gz", gzip.compress("Zoë left.".encode("utf-16"))))
    assert status == 200 and 'data-document="tale"' in page
    table = upload("texts.csv", b"text\nOne.\nTwo.\n")
    assert client("/view", table)[1].count("data-document=") >= 2
    client("/view", table | {"document": 1})
    assert model.seen == ["Zoë left.", "One.", "Two.", "Two."]

    stored = json.dumps(to_dict(marked(STORY))).encode()
    assert "Marta" in client("/view", upload("result.json", stored))[1] and len(model.seen) == 4

    (tmp_path / "own.txt").write_text("Private words")
    (tmp_path / "own.ann").write_text("")
    status, answer = client("/view", upload(str(tmp_path / "own.ann"), b"T1\tPER 0 7\tPrivate\n"))
    assert status == 422 and "words" not in str(answer)


def test_progress_comes_before_the_page_or_the_error(client, model):
    connection = client.open("/view", {"text": "endless"}, LINES)
    response = connection.getresponse()
    assert json.loads(response.readline()) == {"read": 5, "words": 10, "document": 0, "documents": 1}
    model.go.set()
    assert "endless" in json.loads(response.readline())["page"]
    connection.close()
    assert json.loads(client("/view", upload("a.png", b"\x89PNG\0\0"), LINES)[1])["field"] == "file"
    assert client("/view", {}, LINES)[0] == 422


def test_hanging_up_cancels_a_page(client, model):
    connection = client.open("/view", {"text": "endless"}, LINES)
    with connection.getresponse() as response:
        response.readline()
    connection.close()
    assert client("/resolve", {"text": "The only worker is free."})[0] == 200


def test_a_client_that_stops_reading_does_not_keep_the_service_alive(monkeypatch):
    monkeypatch.setattr("anaphora.integrations.server._running._STALL_SECONDS_AT_EXIT", 0.1)
    with serving(Marked(), max_body=50_000_000) as client:
        connection = client.open("/resolve", {"text": "a", "meta": {"long": "a" * 20_000_000}})
        response = connection.getresponse()
    with pytest.raises((http.client.IncompleteRead, ConnectionError)):
        response.read()
    connection.close()


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 12) | st.floats() | st.sampled_from(["", "Ana", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["name", "aliases", "same", "add", "role", "content"]), inner, max_size=2
        )
    ),
    max_leaves=6,
)


@given(st.sampled_from(["/resolve", "/rewrite", "/chunk", "/view"]), st.data())
def test_no_value_of_a_field_is_a_fault(real, description, route, data):
    named = description["paths"][route]["post"]["requestBody"]["content"]["application/json"]["schema"][
        "$ref"
    ]
    fields = description["components"]["schemas"][named.rpartition("/")[2]]["properties"]
    body = {"text": "Ana said she left.", data.draw(st.sampled_from(list(fields))): data.draw(_VALUES)}
    status, answer = real(route, body)
    assert status == 200 or (status == 422 and answer["field"])


def test_a_form_is_told_to_be_json(client):
    status, answer = client("/resolve", b"text=a", KEY | {"Content-Type": "text/plain"})
    assert (status, answer["field"]) == (415, "Content-Type")


def test_a_large_body_is_refused_before_it_has_been_sent(client):
    assert client("/resolve", b"{", KEY | {"Content-Length": "999999999"})[0] == 413
    unfinished = (b"1000\r\n" + b" " * 0x1000 + b"\r\n") * 3
    assert client("/resolve", unfinished, KEY | {"Transfer-Encoding": "chunked"})[0] == 413


def test_a_stalled_body_gives_up_its_place(client, monkeypatch):
    monkeypatch.setattr("anaphora.integrations.server._guard._BODY_SECONDS", 0.05)
    assert client("/resolve", b"{", KEY | {"Content-Length": "99"})[0] == 408
    client.await_requests(0)


def test_health_answers_and_a_full_queue_refuses_while_a_text_runs(client, model):
    accepted = [client.open("/resolve", {"text": "hold", "id": number}) for number in range(2)]
    client.await_requests(2)
    assert client("/resolve", {"text": "a"})[0] == 503 and client.headers["Retry-After"] == "1"
    model.go.set()
    assert [client.answer(each)[1]["id"] for each in accepted] == [0, 1]


def test_no_more_is_done_for_a_client_that_has_gone(client, model):
    connection = client.open("/resolve/batch", {"documents": ["hold", "never"]})
    while not model.seen:
        time.sleep(0.01)
    connection.close()
    client.await_requests(1)
    model.go.set()
    client.await_requests(0)
    assert model.seen == ["hold"]


def test_no_text_reaches_the_log(client, caplog):
    caplog.set_level(logging.DEBUG, "anaphora")
    private = "private"
    status, answer = client(f"/resolve?text={private}", {"text": f"crash {private}"})
    assert status == 500 and private not in str(answer)
    assert client(f"/{private}")[0] == 404
    assert private not in str(client("/resolve", {"text": [private]})[1])
    client("/health")
    assert "KeyError" in caplog.text and "/resolve 500" in caplog.text and private not in caplog.text


def test_a_taken_port_and_an_empty_key_are_one_line(client, capsys, monkeypatch):
    assert main(["serve", "--port", str(client.port)]) == 1
    monkeypatch.setenv("ANAPHORA_API_KEY", "")
    assert main(["serve", "--port", "0"]) == 1
    taken, empty = capsys.readouterr().err.splitlines()
    assert "cannot listen" in taken and "ANAPHORA_API_KEY is empty" in empty


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")
def test_the_command_serves_the_model_and_finishes_what_it_accepted(resolver):
    line = [sys.executable, "-m", "anaphora", "serve", "--port", "0", "--threads", "2"]
    environment = os.environ | {"ANAPHORA_API_KEY": "sesame"}
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            client = Client(int(re.search(r"http://127\.0\.0\.1:(\d+)", process.stderr.readline())[1]))
            assert client("/resolve?text=Marta", {"text": "Marta"}, {})[0] == 401
            texts = [f"Marta sold {number} of her bicycles." for number in range(8)]
            with ThreadPoolExecutor(8) as threads:
                answers = list(threads.map(lambda text: client("/resolve", {"text": text})[1], texts))
            assert answers == [json.loads(json.dumps(to_dict(resolver(Document(text))))) for text in texts]

            accepted = [
                client.open("/rewrite", b'{"text": "Marta', KEY | {"Content-Length": "18"}) for _ in "abc"
            ]
            client.await_requests(3)
            process.send_signal(signal.SIGTERM)
            time.sleep(0.3)
            for connection in accepted:
                connection.send(b'."}')
            assert [client.answer(each)[1]["text"] for each in accepted] == ["Marta."] * 3
            assert process.wait(60) == 0 and "Marta" not in process.stderr.read()
        finally:
            process.kill()
