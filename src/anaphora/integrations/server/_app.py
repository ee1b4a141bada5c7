"""The routes, and the threads that do their work while the event loop stays free."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, Response
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException

from anaphora._serial import FORMAT, to_dict
from anaphora.batch import record_of, usable_cores
from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.formats import dumps
from anaphora.integrations.server import _schema as schema
from anaphora.integrations.server._guard import Guard, Load, problem
from anaphora.integrations.server._schema import BadField
from anaphora.rewriting import SIZE, chunk, rewrite

if TYPE_CHECKING:
    from anaphora._resolver import Resolver

_Finish = Callable[[Document], str]
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": schema.Problem, "description": description}
    for status, description in {
        401: "The service has an API key, and the request does not give it.",
        413: "The body is over the limit.",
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
    work, load = _Work(resolver, workers), Load(workers + queue)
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
    _add_work_routes(app, work, has_key=api_key is not None)

    @app.head("/health", include_in_schema=False)
    @app.get("/health")
    async def health() -> schema.Health:
        """Answers at once, however busy the service is, and needs no key."""
        return schema.Health(
            status="ok", model=name, version=app.version, requests=load.requests, capacity=load.capacity
        )

    @app.get("/", include_in_schema=False)
    async def front() -> Response:
        from anaphora.view.html import front_page

        return HTMLResponse(front_page())

    return app


def _add_work_routes(app: FastAPI, work: _Work, *, has_key: bool) -> None:
    # The guard checks the key. This only tells the OpenAPI page to ask for it.
    security = [Depends(HTTPBearer(auto_error=False))] if has_key else []

    def post(path: str, answer: type) -> Callable[[Any], Any]:
        return app.post(path, response_model=answer, responses=_REFUSALS, dependencies=security)

    @post("/resolve", schema.Resolved)
    async def resolve_one(body: schema.ResolveOne, request: Request) -> Response:
        """Find the chains in a text."""
        return await work.one(request, body, _resolved)

    @post("/resolve/batch", schema.ResolvedMany)
    async def resolve_many(body: schema.ResolveMany, request: Request) -> Response:
        """Find the chains in each of several texts."""
        return await work.many(request, body, _resolved)

    @post("/rewrite", schema.Rewritten)
    async def rewrite_one(body: schema.RewriteOne, request: Request) -> Response:
        """Replace pronouns by the names of what they refer to."""
        return await work.one(request, body, _rewriting(body))

    @post("/rewrite/batch", schema.RewrittenMany)
    async def rewrite_many(body: schema.RewriteMany, request: Request) -> Response:
        """Replace the pronouns in each of several texts."""
        return await work.many(request, body, _rewriting(body))

    @post("/chunk", schema.Chunked)
    async def chunk_one(body: schema.ChunkOne, request: Request) -> Response:
        """Cut a text into passages that stand alone."""
        return await work.one(request, body, _chunking(body))

    @post("/chunk/batch", schema.ChunkedMany)
    async def chunk_many(body: schema.ChunkMany, request: Request) -> Response:
        """Cut each of several texts into passages."""
        return await work.many(request, body, _chunking(body))

    @app.post("/view", response_class=HTMLResponse, responses=_REFUSALS, dependencies=security)
    async def view(body: schema.ResolveOne, request: Request) -> Response:
        """Show the chains of a text as a web page."""
        from anaphora.view.html import page

        return await work.one(request, body, lambda doc: page([doc]), "text/html")


class _Work:
    """Runs texts in order of arrival. A batch takes a new turn for each text, and so holds nobody up."""

    def __init__(self, resolver: Resolver, workers: int) -> None:
        self._resolver = resolver
        self._turns = asyncio.Semaphore(workers)
        self._threads = ThreadPoolExecutor(workers, "anaphora")

    @asynccontextmanager
    async def lifespan(self, _: FastAPI) -> AsyncIterator[None]:
        with self._threads:
            yield

    async def one(
        self, request: Request, body: Any, finish: _Finish, kind: str = "application/json"
    ) -> Response:
        scheme = self._scheme(body)
        doc = await asyncio.to_thread(body.document)
        answer = await self._run(request, doc, scheme, finish, "")
        return Response(answer.encode("utf-8", "replace"), media_type=kind)

    async def many(self, request: Request, body: Any, finish: _Finish) -> Response:
        scheme = self._scheme(body)
        places = [f"documents[{number}]." for number in range(len(body.documents))]
        docs = await asyncio.to_thread(list, map(schema.Text.document, body.documents, places))
        answers = [
            await self._run(request, doc, scheme, finish, place)
            for doc, place in zip(docs, places, strict=True)
        ]
        return Response(f'{{"results": [{", ".join(answers)}]}}', media_type="application/json")

    def _scheme(self, body: schema.Resolving) -> str | None:
        if body.scheme is not None and body.scheme not in self._resolver.schemes:
            raise BadField("scheme", f"choose from {', '.join(self._resolver.schemes)}")
        return body.scheme

    async def _run(
        self, request: Request, doc: Document, scheme: str | None, finish: _Finish, place: str
    ) -> str:
        try:
            dumps(doc.meta)
        except InputError as error:
            raise BadField(f"{place}meta", error.cause) from None
        async with self._turns:
            if await request.is_disconnected():
                raise HTTPException(499, "the client has gone")
            try:
                return await asyncio.wrap_future(
                    self._threads.submit(lambda: finish(self._resolver(doc, scheme)))
                )
            except InputError as error:
                raise BadField(f"{place}text", error.cause) from None


def _resolved(doc: Document) -> str:
    return dumps(to_dict(doc))


def _rewriting(body: schema.Rewriting) -> _Finish:
    options = {name: getattr(body, name) for name in schema.Rewriting.model_fields if name != "scheme"}
    return lambda doc: dumps(record_of(doc, rewrite(doc, **options).to_dict()))


def _chunking(body: schema.Chunking) -> _Finish:
    if body.boundaries is not None and (body.size or body.overlap):
        raise BadField("boundaries", "give either these, or a size and an overlap")
    # With more overlap, the answer would be many times the size of the request.
    if 2 * body.overlap > (body.size or SIZE):
        raise BadField("overlap", "must be at most half of the size")

    def finish(doc: Document) -> str:
        if not all(0 <= offset <= len(doc.text) for offset in body.boundaries or ()):
            raise BadField("boundaries", f"must lie within the text's {len(doc.text)} characters")
        chunks = chunk(
            doc,
            body.size,
            boundaries=body.boundaries,
            overlap=body.overlap,
            length=len if body.unit == "characters" else lambda text: len(text.split()),
            threshold=body.threshold,
            annotate=body.annotate,
            names=body.names,
        )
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
