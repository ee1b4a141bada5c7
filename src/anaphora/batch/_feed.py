"""Records read ahead by a thread, so that a pipe that is waiting for an answer never holds one back."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from anaphora.document import Document
from anaphora.errors import InputError

_AHEAD = 250_000
# What an empty record costs, in characters of text.
_OVERHEAD = 100


@dataclass(slots=True)
class Record:
    """A document as it was read, or why it could not be.

    `row` is its file and row number if it came from Parquet. `mark` tells a journal where the input stood.
    `warnings` are those that its work gave. `size` is its cost in work and memory, in characters of text.
    """

    content: Document | InputError
    row: tuple[str, int] | None = None
    mark: tuple[int, str] | None = None
    warnings: Sequence[str] = ()
    size: int = field(init=False, default=_OVERHEAD)

    def __post_init__(self) -> None:
        if isinstance(doc := self.content, Document):
            # Other fields take no work, but may hold a whole web page or an image.
            self.size += len(doc.text) + len(repr(doc.meta)) // 20


Put = Callable[[Record], None]
Producer = Callable[[Put], None]
"""Reads an input, and passes each record to the function that it is given."""


class _Closed(BaseException):
    """Unwinds the producer when nobody wants more."""


class Feed:
    """A bounded queue that a producer fills. What the producer raises is raised after its last record."""

    def __init__(self, produce: Producer) -> None:
        self._records: deque[Record] = deque()
        self._size = 0
        self._changed = threading.Condition()
        self._ended = self._closed = False
        self._failure: BaseException | None = None
        threading.Thread(target=self._fill, args=(produce,), name="anaphora-reader", daemon=True).start()

    def __enter__(self) -> Feed:
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def __iter__(self) -> Iterator[Record]:
        while records := self.take():
            yield from records

    def take(self, size: int = 0, *, wait: bool = True) -> list[Record]:
        """The next record, and those already read behind it that fit in `size`.

        There are none at the end of the input, or, without `wait`, if none has arrived.
        """
        taken: list[Record] = []
        with self._changed:
            if wait:
                self._await_record()
            while self._records and (not taken or self._records[0].size <= size):
                taken.append(self._records.popleft())
                size -= taken[-1].size
                self._size -= taken[-1].size
            self._changed.notify_all()
        return taken

    def preview(
        self, most: int, is_enough: Callable[[list[Record]], bool] = bool, patience: float = 0
    ) -> list[Record]:
        """Wait for a record, and then up to `patience` seconds for enough. They stay in the queue."""
        with self._changed:
            self._await_record()
            self._changed.wait_for(
                lambda: self._ended or is_enough(list(islice(self._records, most))), patience
            )
            return list(islice(self._records, most))

    def _await_record(self) -> None:
        while not self._changed.wait_for(lambda: self._records or self._ended, 0.5):
            pass  # On Windows, Ctrl-C does not end a wait.
        if not self._records and self._failure:
            raise self._failure

    def _put(self, record: Record) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._size < _AHEAD or len(self._records) < 2)
            if self._closed:
                raise _Closed
            self._records.append(record)
            self._size += record.size
            self._changed.notify_all()

    def _fill(self, produce: Producer) -> None:
        try:
            produce(self._put)
        except BaseException as error:
            self._failure = error
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify_all()
