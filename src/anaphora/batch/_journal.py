"""Results kept in a hidden folder beside the output until it is whole, so that a killed run can go on.

`results` grows by appending. About once a second it is synced, and then `state.json` is replaced by one that
says how many of its bytes count, how many documents were read for them, and the digest of those documents.
"""

from __future__ import annotations

import gzip
import hashlib
import json
import os
import shutil
import sys
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import IO, Any

from anaphora._files import replace_file
from anaphora._serial import to_dict
from anaphora.batch._feed import Producer, Put, Record
from anaphora.document import Document
from anaphora.errors import AnaphoraWarning, InputError

FORMAT = 1
MODEL_FILES = "model_files"
"""The setting with the digest of a user's model."""

# Fields that a document's text decides, and that the first version's digests do not have.
_DERIVED = ("blocks", "markup", "title")
_CHANGED = {
    MODEL_FILES: "the model's files have changed since the unfinished run",
    "cast": "--cast is not that of the unfinished run",
    "corrections": "--corrections are not those of the unfinished run",
}
_INTERVAL = 1.0
_MOST_BUFFERED = 1 << 22
_START_AGAIN = "run without --resume to start again"


@dataclass(frozen=True)
class State:
    settings: dict[str, Any]
    documents: int = 0
    digest: str = ""
    bytes: int = 0
    has_failures: bool = False
    format: int = FORMAT


class Journal:
    """The results for `target` so far. `settings` are the options that a resumed run must share."""

    def __init__(self, target: str, settings: dict[str, Any], *, resume: bool, gzipped: bool) -> None:
        self._name, self._gzipped = target, gzipped
        self._target = Path(target).resolve()
        stem = self._target.name
        if len(os.fsencode(stem)) > 200:
            stem = hashlib.sha256(os.fsencode(stem)).hexdigest()
        self.folder = self._target.with_name(f".{stem}.partial")
        self._results, self._state_file = self.folder / "results", self.folder / "state.json"
        self._buffer = bytearray()
        self._saved_at = time.monotonic()
        # An earlier run's work is given up only when this one has something to put in its place.
        self._has_earlier = False
        self._stream = self._open()
        try:
            self.saved = self._state = self._recover(State(json.loads(json.dumps(settings))), resume)
            if not self._has_earlier:
                self._stream.truncate(self.saved.bytes)
        except BaseException:
            self._stream.close()
            raise

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # A full disk fails again.
            self._stream.close()
        if not self.saved.documents and not self._has_earlier:
            shutil.rmtree(self.folder, ignore_errors=True)

    def _open(self) -> IO[bytes]:
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            stream = self._results.open("ab")
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}", self._name) from None
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                stream.close()
                raise InputError("another run is writing this file", self._name) from None
            except OSError:
                pass  # Some network file systems have no locks.
        return stream

    def _recover(self, fresh: State, resume: bool) -> State:
        size = self._results.stat().st_size
        if not size or not self._state_file.exists():
            self._state_file.unlink(missing_ok=True)
            return fresh
        if not resume:
            self._has_earlier = True
            return fresh
        try:
            state = State(**json.loads(self._state_file.read_bytes()))
            is_sound = state.format == FORMAT and 0 < state.bytes <= size and state.documents > 0
            changed = [key for key, value in fresh.settings.items() if _differs(state.settings, key, value)]
        except (ValueError, TypeError, AttributeError):
            is_sound = False
        if not is_sound:
            raise InputError(f"damaged, or left by another version; {_START_AGAIN}", self.folder)
        if changed and changed[0] in _CHANGED:
            raise InputError(f"{_CHANGED[changed[0]]}; {_START_AGAIN}", self._name)
        if changed:
            before = ", ".join(f"{key} {json.dumps(state.settings.get(key))}" for key in changed)
            raise InputError(f"the unfinished run had {before}; give the same, or {_START_AGAIN}", self._name)
        return state

    def remaining(self, produce: Producer) -> Producer:
        """The records that have no result yet, marked for `add`. Those before them must be as they were."""
        saved = self.saved
        differs = InputError(f"the input is not that of the unfinished run; {_START_AGAIN}", self._name)

        def produce_remaining(put: Put) -> None:
            digest, count = hashlib.sha256(), 0

            def sift(record: Record) -> None:
                nonlocal count
                if not isinstance(record.content, Document):
                    return put(record)
                count += 1
                digest.update(repr((record.row, _as_read(record.content))).encode())
                record.mark = count, digest.hexdigest()
                if count > saved.documents:
                    put(record)
                elif count == saved.documents and record.mark[1] != saved.digest:
                    raise _Differs

            try:
                produce(sift)
            except _Differs:
                raise differs from None
            if count < saved.documents:
                raise differs

        return produce_remaining

    def add(self, record: Record, line: Iterable[str], *, has_failures: bool) -> None:
        assert record.mark
        for piece in line:
            if len(self._buffer) > _MOST_BUFFERED:
                self._flush()  # It does not count until the state says so.
            self._buffer += piece.encode()
        documents, digest = record.mark
        has_failures = has_failures or self._state.has_failures
        self._state = replace(self._state, documents=documents, digest=digest, has_failures=has_failures)
        self.save_if_due()

    def save_if_due(self) -> None:
        if time.monotonic() - self._saved_at >= _INTERVAL or len(self._buffer) > _MOST_BUFFERED:
            self.save()

    def save(self) -> None:
        if not self._buffer:
            return
        self._flush()
        temporary = self._state_file.with_suffix(".new")
        with temporary.open("w", encoding="utf-8") as stream:
            json.dump(asdict(self._state), stream)
            stream.flush()
            os.fsync(stream.fileno())
        temporary.replace(self._state_file)
        self.saved, self._saved_at = self._state, time.monotonic()

    def _flush(self) -> None:
        if self._has_earlier:
            message = f"{self._name}: starting again; --resume would have gone on with the unfinished run"
            warnings.warn(message, AnaphoraWarning, stacklevel=1)
            self._state_file.unlink()
            self._stream.truncate(0)
            self._has_earlier = False
        # Members of a gzip file may follow one another, so each save is one, and the file can be cut there.
        data = gzip.compress(self._buffer, 6, mtime=0) if self._gzipped else self._buffer
        self._stream.write(data)
        self._stream.flush()
        os.fsync(self._stream.fileno())
        self._state = replace(self._state, bytes=self._state.bytes + len(data))
        self._buffer.clear()

    def lines(self) -> Iterator[bytes]:
        """The results that have been saved."""
        with self._results.open("rb") as stream:
            yield from gzip.GzipFile(fileobj=stream) if self._gzipped else stream

    def publish(self) -> None:
        """Make the results the output file. If that cannot be replaced, they stay for `--resume`."""
        self.save()
        if not self._state.bytes:
            self._flush()
        self._finish(self._results)

    @contextmanager
    def converting(self) -> Iterator[IO[bytes]]:
        """Give a stream for `lines` in another format, which becomes the output file."""
        self.save()
        if self._has_earlier:
            self._flush()
        converted = self.folder / "converted"
        with converted.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        self._finish(converted)

    def _finish(self, output: Path) -> None:
        if self._target.exists():
            shutil.copymode(self._target, output)
        if sys.platform == "win32":
            self._stream.close()
        # A kill between these steps leaves a state without results, which `_recover` passes over.
        replace_file(output, self._target)
        self.saved = State({})


def _differs(settings: dict[str, Any], key: str, value: Any) -> bool:
    """An option that the journal's version did not have was not given."""
    return settings[key] != value if key in settings else bool(value) and key != MODEL_FILES


def _as_read(doc: Document) -> dict[str, Any]:
    data = {key: value for key, value in to_dict(doc).items() if key not in _DERIVED}
    return data | {"text": doc.text.replace("\r\n", "\n")} if doc.markup else data


class _Differs(Exception):
    """Not an `InputError`, which a reader would take for one bad record."""
