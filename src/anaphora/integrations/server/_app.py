"""The routes."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, Response, StreamingResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from anaphora._cores import usable_cores
from anaphora._serial import FORMAT, to_dict
from anaphora.batch import record_of
from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.followup import standalone, turns_of
from anaphora.formats import dumps
from anaphora.integrations.server import _schema as schema
from anaphora.integrations.server._guard import Guard, Load, problem
from anaphora.integrations.server._schema import BadField, blaming
from anaphora.integrations.server._upload import documents_of
from anaphora.integrations.server._work import Watch, Work
from anaphora.rewriting import SIZE, chunk, rewrite

if TYPE_CHECKING:
    from anaphora._resolver import Resolver

_Resolve = Callable[[Document], Document]
_Finish = Callable[[Document, _Resolve], str]
_LINES = "application/x-ndjson"
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": schema.Problem, "description": description}
    for status, description in {
        400: "The body is not JSON.",
        401: "The service has an API key, and the request does not give it.",
        413: "The body is over the limit.",
        415: "The body is compressed, or not declared to be JSON.",
        422: "A field is missing or wrong.",
        503: "The queue is full. `Retry-After` says how many seconds to wait.",
    }.items()
}


def create_app(
    resolver: Resolver,
    *,
    name: str = "",
    api_key: str | None = None,
    workers: int | None = None,
    queue: int = 64,
    max_body: int = 5_000_000,
) -> FastAPI:
    """The service as an ASGI application.

    `workers` texts run at once, by default one a core, and `queue` more requests may wait. `max_body` is in
    bytes. `name` is the model's, for the health route.
    """
    workers = usable_cores() if workers is None else workers
    if workers < 1 or queue < 0 or max_body < 1:
        raise InputError("workers and max_body must be at least 1, and queue at least 0")
    if api_key is not None and not api_key.strip():
        raise InputError("the API key is empty")
    work, load = Work(workers), Load(workers + queue)
    # FastAPI's own telemetry would record the messages of exceptions, which may quote a text.
    private: dict[str, Any] = {"telemetry": {"logs": False, "tracing": False, "auto_configure": False}}
    app = FastAPI(
        title="anaphora",
        summary="Coreference resolution: find the chains in texts, rewrite their pronouns, or chunk them.",
        version=version("anaphora"),
        redoc_url=None,
        lifespan=work.lifespan,
        **private,
    )
    app.add_middleware(Guard, api_key=api_key, max_body=max_body, load=load)
    for kind in (RequestValidationError, BadField, HTTPException):
        app.add_exception_handler(kind, _refuse)
    _add_work_routes(app, _Answers(resolver, work, max_body), has_key=api_key is not None)

    @app.head("/health", include_in_schema=False)
    @app.get("/health")
    async def health() -> schema.Health:
        """Answers at once, however busy the service is, and needs no key."""
        return schema.Health(
            status="ok",
            model=name,
            version=app.version,
            requests=load.requests,
            capacity=load.capacity,
            needs_key=api_key is not None,
            max_body=max_body,
        )

    @app.get("/", include_in_schema=False)
    async def front() -> Response:
        from anaphora.view.html import front_page

        return HTMLResponse(front_page())

    return app


def _add_work_routes(app: FastAPI, answers: _Answers, *, has_key: bool) -> None:
    # The guard checks the key. This only tells the OpenAPI page to ask for it.
    security = [Depends(HTTPBearer(auto_error=False))] if has_key else []

    def post(path: str, answer: type) -> Callable[[Any], Any]:
        return app.post(path, response_model=answer, responses=_REFUSALS, dependencies=security)

    @post("/resolve", schema.Resolved)
    async def resolve_one(body: schema.ResolveOne, request: Request) -> Response:
        """Find the chains in a text."""
        return await answers.one(request, body, _resolved)

    @post("/resolve/batch", schema.ResolvedMany)
    async def resolve_many(body: schema.ResolveMany, request: Request) -> Response:
        """Find the chains in each of several texts."""
        return await answers.many(request, body, _resolved)

    @post("/rewrite", schema.Rewritten)
    async def rewrite_one(body: schema.RewriteOne, request: Request) -> Response:
        """Replace pronouns by the names of what they refer to."""
        return await answers.one(request, body, _rewriting(body))

    @post("/rewrite/batch", schema.RewrittenMany)
    async def rewrite_many(body: schema.RewriteMany, request: Request) -> Response:
        """Replace the pronouns in each of several texts."""
        return await answers.many(request, body, _rewriting(body))

    @post("/chunk", schema.Chunked)
    async def chunk_one(body: schema.ChunkOne, request: Request) -> Response:
        """Cut a text into passages that stand alone."""
        return await answers.one(request, body, _chunking(body))

    @post("/chunk/batch", schema.ChunkedMany)
    async def chunk_many(body: schema.ChunkMany, request: Request) -> Response:
        """Cut each of several texts into passages."""
        return await answers.many(request, body, _chunking(body))

    pages: dict[Any, Any] = _REFUSALS | {200: {"content": {"text/html": {}, _LINES: {}}}}

    @app.post("/view", response_class=Response, responses=pages, dependencies=security)
    async def view(body: schema.View, request: Request) -> Response:
        """Show the chains of a text or a file as a web page.

        With `Accept: application/x-ndjson`, lines of progress come first, and then `page` or `error`.
        """
        return await answers.view(request, body)


class _Answers:
    """Checks at once what is quick to check. All that grows with a text waits for its turn on a thread."""

    def __init__(self, resolver: Resolver, work: Work, max_body: int) -> None:
        self._resolver, self._work, self._max_body = resolver, work, max_body

    async def one(self, request: Request, body: Any, finish: _Finish) -> Response:
        self._check(body, {"": body})
        return _response(await self._work.run(request, partial(self._answer, body, body, finish, "")))

    async def many(self, request: Request, body: Any, finish: _Finish) -> Response:
        texts = {f"documents[{number}].": text for number, text in enumerate(body.documents)}
        self._check(body, texts)
        answers = [
            await self._work.run(request, partial(self._answer, body, text, finish, place))
            for place, text in texts.items()
        ]
        return _response(f'{{"results": [{", ".join(answers)}]}}')

    async def view(self, request: Request, body: schema.View) -> Response:
        self._check(body, {"": body})
        if _LINES not in request.headers.get("accept", ""):
            return _response(await self._work.run(request, partial(self._page, body)), "text/html")
        lines = self._work.lines(request, lambda watch: json.dumps({"page": self._page(body, watch)}))
        # The header keeps nginx from holding the lines back.
        return StreamingResponse(lines, media_type=_LINES, headers={"X-Accel-Buffering": "no"})

    def _check(self, body: schema.Resolving, texts: dict[str, schema.Text]) -> None:
        if body.scheme is not None and body.scheme not in self._resolver.schemes:
            raise BadField("scheme", f"choose from {', '.join(self._resolver.schemes)}")
        for place, text in texts.items():
            text.check(place)

    def _answer(self, body: Any, text: schema.Text, finish: _Finish, place: str) -> str:
        known = ({} if body.cast is None else {"cast": body.cast}) | text.known()
        with blaming(text.source, place, shared=() if text.cast is not None else ("cast",)):
            return finish(text.document(place), lambda doc: self._resolver(doc, body.scheme, **known))

    def _page(self, body: schema.View, watch: Watch | None = None) -> str:
        from anaphora.view.html import page

        docs = [body.document()] if body.file is None else documents_of(body, self._max_body)
        options = body.known()
        keeps_chains = not (options or body.scheme)
        with blaming(body.source if body.file is None else "file"):
            for number, doc in enumerate(docs):
                if watch:
                    options["progress"] = partial(watch.report, number, len(docs))
                if not (keeps_chains and doc.chains):
                    docs[number] = self._resolver(doc, body.scheme, **options)
            return page(docs)


def _response(answer: str, kind: str = "application/json") -> Response:
    return Response(answer.encode("utf-8", "replace"), media_type=kind)


def _resolved(doc: Document, resolve: _Resolve) -> str:
    return dumps(to_dict(resolve(doc)))


def _options(body: BaseModel, kind: type[BaseModel], *without: str) -> dict[str, Any]:
    """The fields of `kind` that the request gives, as arguments. The function has the defaults."""
    given = body.model_fields_set.difference(["scheme", *without])
    return {name: getattr(body, name) for name in kind.model_fields if name in given}


def _rewriting(body: schema.RewriteOne | schema.RewriteMany) -> _Finish:
    options = _options(body, schema.Rewriting, "standalone")
    if not body.standalone:
        return lambda doc, resolve: dumps(record_of(doc, rewrite(resolve(doc), **options).to_dict()))
    threshold = {"threshold": options.pop("threshold")} if "threshold" in options else {}
    texts = body.documents if isinstance(body, schema.Texts) else [body]
    unused = [name for name, value in options.items() if value != schema.Rewriting.model_fields[name].default]
    if unused := unused + ["corrections" for text in texts if text.corrections]:
        raise BadField("standalone", f"does not go with {unused[0]}")
    return lambda doc, resolve: dumps(
        record_of(doc, standalone(turns_of(doc), resolve, **threshold).to_dict())
    )


def _chunking(body: schema.Chunking) -> _Finish:
    if body.boundaries is not None and (body.size or body.overlap):
        raise BadField("boundaries", "give either these, or a size and an overlap")
    # With more overlap, the answer would be many times the size of the request.
    if 2 * body.overlap > (body.size or SIZE):
        raise BadField("overlap", "must be at most half of the size")

    options = _options(body, schema.Chunking, "unit")
    if body.unit == "words":
        options["length"] = lambda text: len(text.split())

    def finish(doc: Document, resolve: _Resolve) -> str:
        if not all(0 <= offset <= len(doc.text) for offset in body.boundaries or ()):
            raise BadField("boundaries", f"must lie within the text's {len(doc.text)} characters")
        chunks = chunk(resolve(doc), **options)
        return dumps(record_of(doc, {"format": FORMAT, "chunks": [each.to_dict() for each in chunks]}))

    return finish


async def _refuse(_: Request, error: Exception) -> Response:
    """One shape for every refusal. FastAPI's own would send the whole text back."""
    if isinstance(error, BadField):
        return problem(422, error.message, error.field)
    if isinstance(error, HTTPException):
        if error.status_code == 400:
            return problem(400, "not JSON in UTF-8, or nested too deeply", "body")
        return problem(error.status_code, error.detail, headers=dict(error.headers or {}))
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return problem(400, f"not valid JSON: {first['ctx']['error']} (character {first['loc'][1]})", "body")
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:80]}" for step in first["loc"][1:])
    message = {
        "extra_forbidden": "there is no such field",
        "model_type": "must be a JSON object",
        "model_attributes_type": "must be a JSON object",
    }.get(first["type"], first["msg"].removeprefix("Value error, "))
    return problem(422, message[:1].lower() + message[1:], "".join(steps).removeprefix(".") or "body")
