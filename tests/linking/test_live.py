"""The live back end, against a server on the loopback address that answers as Wikimedia's APIs do."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from anaphora.errors import AnaphoraWarning, InputError
from anaphora.linking import Linker, ServiceError, WikipediaBase, _client, _live

ITEMS = {
    f"Q{number}": {
        "type": "item",
        "id": f"Q{number}",
        "labels": {"en": {"value": label}},
        "descriptions": {"en": {"value": description}},
        "sitelinks": {"enwiki": {"title": label}},
    }
    for number, (label, description) in enumerate(
        [("Tarn", "river in France"), ("Tarn Hall", "building"), ("Tarnby", "town"), ("Lake Tarn", "lake")], 1
    )
}
ITEMS["Q5"] = {"id": "Q5", "missing": ""}


def answer(query):
    """Every list comes in pages of two, and the articles are out of order."""
    if query["action"] == "wbgetentities":
        return {"entities": {id: ITEMS[id] for id in query["ids"].split("|")}}
    if query["action"] == "wbsearchentities":
        hits = [{"id": id} for id in ("Q1", "Q2", "Q3", "Q5") if query["search"] == "Tarn"]
        start = int(query.get("continue", 0))
        return {"search": hits[start : start + 2], **({"search-continue": 2} if hits[start + 2 :] else {})}
    if query["gsrsearch"] != '"tarn"':
        return {"batchcomplete": True}
    if "gsroffset" in query:
        pages = [
            {"index": 4, "pageprops": {"wikibase_item": "Q1"}},
            {"index": 3, "pageprops": {"wikibase_item": "Q4"}},
        ]
        return {"query": {"pages": pages}}
    pages = [{"index": 1, "pageprops": {"wikibase_item": "Q9", "disambiguation": ""}}, {"index": 2}]
    return {"continue": {"gsroffset": 2, "continue": "gsroffset||"}, "query": {"pages": pages}}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        self.server.seen.append((query, self.headers["User-Agent"]))
        script = self.server.script
        status, headers, body = script.pop(0) if script else (200, {}, json.dumps(answer(query)))
        if status:
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


class Clock:
    """Stands in for the `time` module, so that no test waits."""

    def __init__(self):
        self.now, self.waits = time.time(), []

    def time(self):
        return self.now

    monotonic = time

    def sleep(self, seconds):
        self.now += seconds
        self.waits.append(round(seconds, 2))


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    for module in (_client, _live):
        monkeypatch.setattr(module, "time", clock)
    return clock


@pytest.fixture
def server(monkeypatch, clock):
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.script = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def connect(server, tmp_path):
    url = f"http://127.0.0.1:{server.server_port}/w/api.php"

    def make(contact="me@example.org", cache=tmp_path / "cache"):
        return WikipediaBase(contact, cache=cache, wikidata_api=url, wikipedia_api=url)

    return make


def found(base, name="Tarn"):
    return [entity.id for entity in base.search(name)]


def test_pages_are_followed_and_both_searches_are_joined(connect):
    assert found(connect()) == ["Q1", "Q2", "Q3", "Q4"]


def test_a_chain_gets_an_id_and_a_url_and_only_names_are_sent(connect, server, resolved):
    doc = Linker(connect())(resolved("[The Tarn|place] has [secret fish|animal]."))
    assert (doc.chains[0].link.id, doc.chains[0].link.url) == ("Q1", "https://en.wikipedia.org/wiki/Tarn")
    assert "secret" not in str(server.seen)


def test_requests_say_who_asks_and_keep_their_distance(connect, server, clock):
    found(connect())
    assert all(agent.startswith("anaphora/") and "(me@example.org)" in agent for _, agent in server.seen)
    assert all("maxlag" not in query and query["format"] == "json" for query, _ in server.seen)
    assert min(clock.waits[1:]) >= 60 / 200


@pytest.mark.parametrize("contact", ["", "me", "me@example.org\r\nX-Other: 1", "mé@example.org"])
def test_a_contact_is_required(connect, contact):
    with pytest.raises(InputError, match="contact"):
        connect(contact)


def test_a_name_stays_text(connect, server):
    name = 'A&action=edit" insource:/x/ #é'
    assert found(connect(), name) == []
    articles, labels = (query for query, _ in server.seen)
    assert articles["gsrsearch"] == '"a and action edit insource x e"'
    assert (labels["action"], labels["search"]) == ("wbsearchentities", name)


def test_answers_are_cached_on_disk_even_when_empty(connect, server):
    first = connect().search("Tarn"), connect().search("Nothing")
    server.seen.clear()
    assert (connect().search("Tarn"), connect().search("Nothing")) == first
    assert server.seen == []


def test_an_old_answer_is_renewed_or_else_reused(connect, server, clock):
    expected = found(connect())
    clock.now += 31 * 86_400
    server.script.append((403, {}, ""))
    assert found(connect()) == expected
    server.seen.clear()
    assert found(connect()) == expected
    assert server.seen


def test_a_damaged_or_unwritable_cache_is_no_obstacle(connect, tmp_path):
    expected = found(connect())
    (path,) = (tmp_path / "cache").iterdir()
    path.write_text('{"format": 1, "ent')
    assert found(connect()) == expected
    with pytest.warns(AnaphoraWarning, match="cannot cache"):
        assert found(connect(cache=path)) == expected


@pytest.mark.parametrize(
    ("script", "waits"),
    [
        ([(429, {"Retry-After": "7"}, "<html>")], [7]),
        ([(429, {}, ""), (503, {"Retry-After": "soon"}, ""), (429, {}, "")], [1, 2, 4]),
        ([(200, {"Retry-After": "9"}, '{"error": {"code": "ratelimited"}}')], [9]),
        ([(200, {}, '{"error": {"code": "ratelimited"}}')], [5]),
    ],
)
def test_a_busy_service_is_waited_for(connect, server, clock, script, waits):
    server.script += script
    assert found(connect())[0] == "Q1"
    assert clock.waits[1 : len(waits) + 1] == waits


def test_retry_after_may_be_a_date(connect, server, clock):
    server.script.append((429, {"Retry-After": formatdate(clock.now + 20, usegmt=True)}, ""))
    found(connect())
    assert 19 <= clock.waits[1] <= 20


def test_a_long_wait_is_obeyed_without_blocking(connect, server, clock):
    server.script.append((429, {"Retry-After": "3600"}, ""))
    base = connect()
    for _ in range(2):
        with pytest.raises(ServiceError, match="429"):
            found(base)
        clock.now += 1801
    assert len(server.seen) == 1
    assert found(base)[0] == "Q1"


@pytest.mark.parametrize(
    "script",
    [
        [(None, {}, "")],
        [(503, {}, "")] * 4,
        [(200, {}, "<html>")],
        [(200, {}, '{"error": {"code": "badvalue"}}')],
        [(200, {}, '{"query": {"pages": [1]}}')] * 2,
    ],
)
def test_if_the_service_fails_the_chains_come_back(connect, server, resolved, tmp_path, script):
    server.script += script
    doc = resolved("[The Tarn|place] passes [Millbrook|place 2].")
    with pytest.warns(AnaphoraWarning, match="not linked") as caught:
        assert Linker(connect())(doc) == doc
    assert len(caught) == 1
    assert len(server.seen) == len(script)
    assert not (tmp_path / "cache").exists()


def test_threads_share_a_base(connect):
    base = connect()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(found, [base] * 8)) == [["Q1", "Q2", "Q3", "Q4"]] * 8
