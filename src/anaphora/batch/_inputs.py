"""Read files, folders and streams: Parquet here, and the other formats through `formats`."""

from __future__ import annotations

import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from anaphora import formats
from anaphora.batch._feed import Put, Record
from anaphora.errors import AnaphoraError, InputError
from anaphora.formats import walk

PARQUET = "parquet"
_ENDINGS = (".parquet", ".pq")
_ONE_DOCUMENT = ".txt .md .html .htm .vtt .srt .eml .pdf .docx .epub".split()
_COUNTING = 5.0  # seconds


def has_parquet_name(path: str | Path) -> bool:
    return Path(path).suffix.lower() in _ENDINGS


def _has_parquet_marks(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                head = stream.read(4)
                stream.seek(-4, 2)
                return head == stream.read() == b"PAR1"
    return False


@dataclass(frozen=True)
class Inputs:
    """What to read and how. Calling it passes on every record, the bad ones too."""

    sources: Sequence[Path | IO[Any]]
    format: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    encoding: str | None = None

    def __call__(self, put: Put) -> None:
        for source in self.sources:
            for part, is_parquet in self.parts(source):
                if is_parquet:
                    self._read_parquet(part, source, put)
                else:
                    self._read_other(part, put)

    def parts(self, source: Path | IO[Any]) -> Iterator[tuple[Any, bool]]:
        """A source, or its files if it is a folder with Parquet among them; and which are Parquet."""
        forced = (self.format or "").lower() == PARQUET
        if not isinstance(source, Path) or (self.format and not forced):
            yield source, forced
        elif not source.is_dir():
            yield source, forced or has_parquet_name(source) or _has_parquet_marks(source)
        elif not forced and not any(map(has_parquet_name, walk(source))):
            yield source, False
        else:
            tables = [p for p in walk(source) if has_parquet_name(p) or (forced and _has_parquet_marks(p))]
            if not tables:
                raise InputError("the folder has no parquet files", source)
            yield from ((path, True) for path in tables)
            if not forced and _has_other_documents(source):
                yield source, False

    def count(self) -> int | None:
        """How many documents there are, if that is quick to tell."""
        deadline = time.monotonic() + _COUNTING
        total = 0
        try:
            with warnings.catch_warnings(action="ignore"):
                for count in self._counts():
                    if count is None or time.monotonic() > deadline:
                        return None
                    total += count
        except (AnaphoraError, OSError):
            return None  # Reading will meet the same error, and report it.
        return total or None

    def _counts(self) -> Iterator[int | None]:
        """Numbers of documents that add up to all of them, with None for a file that does not tell."""
        for part, is_parquet in (each for source in self.sources for each in self.parts(source)):
            if is_parquet:
                from anaphora.batch._parquet_input import opened

                with opened(part) as file:
                    yield file.metadata.num_rows
                continue
            for path in formats.files(part, self.format):
                if path.suffix.lower() == ".jsonl" and path.is_file():
                    with path.open("rb") as stream:
                        while lines := stream.readlines(1 << 20):
                            yield sum(not line.isspace() for line in lines)
                else:
                    yield 1 if path.suffix.lower() in _ONE_DOCUMENT else None

    def _read_other(self, source: Path | IO[Any], put: Put) -> None:
        for doc in formats.read(
            source,
            self.format,
            on_error=lambda error: put(Record(error)),
            text_column=self.text_column,
            id_column=self.id_column,
            encoding=self.encoding,
        ):
            put(Record(doc))

    def _read_parquet(self, source: Path | IO[Any], root: Any, put: Put) -> None:
        if not isinstance(source, Path):
            raise InputError("Parquet cannot be read from a pipe; name the file")
        from anaphora.batch import _parquet_input as parquet_input

        folders = () if source == root else source.relative_to(root).parent.parts
        try:
            for record in parquet_input.read(source, folders, self.text_column, self.id_column):
                put(record)
        except InputError as error:
            put(Record(error))


def _has_other_documents(folder: Path) -> bool:
    # Spark and Hive leave markers such as _SUCCESS.
    if all(has_parquet_name(path) or path.name.startswith("_") for path in walk(folder)):
        return False
    try:
        return bool(formats.files(folder))
    except InputError:
        return False
