"""The HTTP service on a loopback port. Its model is a stand-in that can be held up, except at the end."""

import base64
import http.client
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
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from marked_text import marked

from anaphora import Document
from anaphora._serial import to_dict
from anaphora.cli import main

pytest.importorskip("fastapi")
uvicorn = pytest.importorskip("uvicorn")
from anaphora.integrations.server import create_app

KEY = {"Authorization": "Bearer sesame"}
JSON = {"Content-Type": "application/json"}
STORY = "{1 Marta} sold {1 her} bicycle.\n\n{1 She} walks."


class Marked:
    """Reads the chains from marks in the text."""

    schemes = ("default", "gum")

    def __init__(self):
        self.go, self.seen = threading.Event(), []

    def __call__(self, doc, scheme):
        self.seen.append(doc.text)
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
        return response.status, json.loads(text) if "json" in response.headers["Content-Type"] else text

    def await_requests(self, count):
        deadline = time.monotonic() + 60
        while self("/health", headers={})[1]["requests"] != count:
            assert time.monotonic() < deadline
            time.sleep(0.01)


@pytest.fixture(scope="module")
def service():
    model = Marked()
    app = create_app(model, api_key="sesame", workers=1, queue=1, max_body=10_000)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield Client(listener.getsockname()[1]), model
        server.should_exit = True
        thread.join()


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


def test_the_key(client):
    basic = "Basic " + base64.b64encode(b"anyone:sesame").decode()
    for headers in ({"X-API-Key": "sesame"}, {"Authorization": basic}):
        assert client("/resolve", {"text": "a"}, headers)[0] == 200
    for value in ("", "Bearer", "Bearer sesam", "Bearer sésame", "Basic !é", "sesame"):
        assert client("/resolve", {"text": "a"}, {"Authorization": value})[0] == 401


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
        ("/rewrite", {"text": "a", "threshold": 90}, 422, "threshold"),
        ("/chunk", {"text": "a", "size": 10, "overlap": 9}, 422, "overlap"),
        ("/chunk", {"text": "a", "boundaries": [5]}, 422, "boundaries"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_request_names_the_field(client, route, body, status, field):
    found, answer = client(route, body)
    assert (found, answer["field"]) == (status, field)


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
