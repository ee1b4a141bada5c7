"""What is done to each document, in whichever process does it."""

from __future__ import annotations

import threading
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anaphora
from anaphora._serial import to_dict
from anaphora.document import Document, Span
from anaphora.errors import AnaphoraError, AnaphoraWarning, InputError
from anaphora.formats import dumps, json_pieces

if TYPE_CHECKING:
    from anaphora._resolver import Resolver

_LONG = 100_000  # characters
# Keys of `Document.source`.
_CORRECTIONS = "corrections"
_CORPORA = {"conll", "conllu", "e2e", "tne"}
_LOST = "edits made by hand are not in the output. `anaphora view` and `resolve --keep-chains` keep them"


@dataclass(frozen=True)
class Job:
    """The arguments of `load`, and what to make of each resolved document.

    `finish` runs beside the model, so that the process which writes has little to do. It must pickle.
    `corrections` are by the id of their document, or under None for any. `files` says where they and the
    `cast` came from.
    """

    model: str = "fast"
    options: Mapping[str, Any] = field(default_factory=dict)
    given_mentions: bool = False
    keep_chains: bool = False
    finish: Callable[[Document], Any] | None = None
    cast: Any = None
    corrections: dict[str | None, Any] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)

    def corrections_for(self, doc: Document) -> Any:
        return self.corrections.get(doc.id, self.corrections.get(None))

    def needs_model(self, doc: Document) -> bool:
        return not (self.keep_chains and doc.chains) or self.corrections_for(doc) is not None

    @property
    def uses_gpu(self) -> bool:
        return self.options.get("device", "cpu") != "cpu"


class Runner:
    """Does a job, with a model that is loaded when it is first needed."""

    def __init__(self, job: Job, threads: int | None) -> None:
        self._job = job
        self._threads = threads

    @cached_property
    def resolver(self) -> Resolver:
        return anaphora.load(self._job.model, threads=self._threads, **self._job.options)

    def __call__(self, doc: Document, progress: Callable[[int, int], None] | None = None) -> Any:
        """The result, or an `InputError` for a document that has none. A model that fails to load raises."""
        job = self._job
        resolver = self.resolver if job.needs_model(doc) else None
        try:
            if resolver is not None:
                doc = self._resolve(resolver, doc, progress)
            return job.finish(doc) if job.finish else doc
        except InputError as error:
            if error.source not in job.files:
                return error
            if error.source == "cast":  # It is the same for every document.
                raise InputError(error.cause, job.files["cast"]) from None
            place = "" if None in job.corrections else f", document {doc.id}"
            return InputError(error.cause, job.files["corrections"] + place)
        except AnaphoraError:
            raise
        except MemoryError:
            return InputError("there is not enough memory for it; split it into parts")
        except Exception as error:  # One odd document must not bar the way to the million after it.
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{Path(frame.filename).name}:{frame.lineno}"
            return InputError(f"a fault in anaphora, worth reporting: {error!r} at {place}")

    def _resolve(
        self, resolver: Resolver, doc: Document, progress: Callable[[int, int], None] | None
    ) -> Document:
        job, stored = self._job, doc.source.get(_CORRECTIONS)
        corrections = _joined(stored, job.corrections_for(doc))
        known = {key: value for key, value in (("cast", job.cast), ("corrections", corrections)) if value}
        if job.given_mentions:
            return resolver(_with_given_mentions(doc), progress=progress, **known)
        before = _groups(doc) if _may_be_edited(doc) else None
        result = resolver(doc, progress=progress, **known)
        if before and before != _groups(result):
            kept = "but for its stored corrections, " if stored else ""
            warnings.warn(f"the model has replaced its chains; {kept}{_LOST}", AnaphoraWarning, stacklevel=1)
        return result


def _joined(stored: Any, given: Any) -> Any:
    """The corrections that a corrected result carries, and then the new ones."""
    if not (isinstance(stored, dict) and given):
        return given or stored
    both = (key for key in given if isinstance(given[key], list) and isinstance(stored.get(key), list))
    return (
        stored
        | given
        | {key: stored[key] + [each for each in given[key] if each not in stored[key]] for key in both}
    )


def _may_be_edited(doc: Document) -> bool:
    """A corpus is resolved in order to be scored against its own chains, which needs no warning."""
    return _CORPORA.isdisjoint(doc.source) or any(m.confidence is not None for m in doc.mentions)


def _groups(doc: Document) -> set[tuple[str, frozenset[Span]]]:
    return {(each.name, frozenset((m.start, m.end) for m in each.mentions)) for each in doc.chains}


Outcome = tuple[Any, list[str]]
"""A result, and the warnings that came with it."""


def with_warnings(work: Callable[..., Any], *arguments: Any) -> Outcome:
    """Keep back what this thread would be warned of, for the command to say which document it concerns.

    `catch_warnings` would take the reading thread's warnings too.
    """
    notes: list[str] = []
    show, thread = warnings.showwarning, threading.get_ident()

    def keep(message: Warning | str, *rest: Any, **more: Any) -> None:
        if threading.get_ident() == thread:
            notes.append(str(message))
        else:
            show(message, *rest, **more)

    warnings.showwarning = keep
    try:
        return work(*arguments), notes
    finally:
        warnings.showwarning = show


def _with_given_mentions(doc: Document) -> Document:
    if doc.given_mentions is not None:
        return doc
    if not doc.chains and not doc.words and doc.text.strip():
        raise InputError("--given-mentions needs an input with mentions, and this is plain text")
    return doc.unlabelled(keep_mentions=True)


def record_of(doc: Document, fields: dict[str, Any]) -> dict[str, Any]:
    """A result that was made from a document, with the id and the other fields of the input record."""
    given_id = to_dict(Document("", doc.id, source=doc.source))["id"]  # A number stays a number.
    return {"format": fields["format"], "id": given_id} | fields | ({"meta": doc.meta} if doc.meta else {})


class _LongLine:
    """A line that is made while it is written. It leaves a worker as a list of its pieces."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = pieces

    def __iter__(self) -> Iterator[str]:
        return self._pieces

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self._pieces),)


def resolved_line(doc: Document) -> str | Iterable[str]:
    """The document's line of JSON; for a book, in pieces."""
    if len(doc.text) < _LONG:
        return dumps(to_dict(doc)) + "\n"
    return _LongLine(chain(json_pieces(doc), "\n"))


def rewritten_text(doc: Document, /, **options: Any) -> str:
    text: str = anaphora.rewrite(doc, **options).text
    return text


def rewritten_line(doc: Document, /, **options: Any) -> str:
    return dumps(record_of(doc, anaphora.rewrite(doc, **options).to_dict())) + "\n"
