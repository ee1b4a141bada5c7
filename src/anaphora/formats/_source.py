"""What every reader gets: the lines of one file or stream, and somewhere to report a bad record."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from anaphora._files import MOST_BYTES, Reader, open_input, read_text
from anaphora.document import MAX_CHARACTERS, check_size
from anaphora.errors import AnaphoraWarning, InputError

Line = tuple[int, str]
"""A line's number, from 1, and its text without the line end."""

# A result with words and syntax takes some thirty times the room of its text.
_LONGEST_RESULT = 40 * MAX_CHARACTERS
_RESULT = re.compile(rb'"format"\s*:\s*\d|"chains"\s*:\s*\[')


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `formats.read`."""

    on_error: Callable[[InputError], object] | None = None
    text_column: str | None = None
    id_column: str | None = None
    ontonotes: Path | None = None
    encoding: str | None = None

    def report(self, error: InputError) -> None:
        if self.on_error is None:
            raise error from None
        self.on_error(error)


def plain_name(path: Path) -> str:
    """A file's name without `.gz`."""
    return path.name[:-3] if path.suffix.lower() == ".gz" else path.name


def sibling(path: Path, name: str) -> Path | None:
    """The file of this name beside `path`, which may be gzipped or have its extension in capitals."""
    stem, dot, suffix = name.rpartition(".")
    for spelling in (name, stem + dot + suffix.upper(), stem + dot + suffix.title(), name + ".gz"):
        if (found := path.parent / spelling).is_file():
            return found
    return None


class Source:
    """One input, which can be looked into before it is read."""

    def __init__(self, stream: IO[Any], name: str, path: Path | None, options: Options) -> None:
        self.name = name
        self.path = path
        self.options = options
        plain = Path(plain_name(Path(name)))
        self.stem, self.ending = plain.stem if path else plain.stem.strip("<>"), plain.suffix.lower()
        # What the ids of texts are made of. In a folder it has the subfolders too, which keeps ids distinct.
        self.label = self.stem
        self._reader = Reader(stream, name, options.encoding)
        self.in_folder = False

    def default_id(self, count: int) -> str | None:
        """The id of a corpus file's nameless document.

        Alone it has none, so that a key and a response pair up whatever their files are called.
        """
        if not self.in_folder:
            return None
        return self.stem if count == 1 else f"{self.stem}-{count}"

    def beside(self, extension: str) -> Path:
        """The file that goes with this one, such as the text of standoff annotation."""
        if self.path is None:
            raise InputError(
                f"this format cannot be read from a stream: it needs the {extension} file beside it"
            )
        found = sibling(self.path, self.stem + extension)
        if found is None:
            raise InputError(f"found no {self.stem}{extension} beside it")
        return found

    def text_of(self, path: Path, *, keep_newlines: bool = False) -> str:
        """The text of another file of the same document."""
        return read_text(path, keep_newlines=keep_newlines, encoding=self.options.encoding)

    @contextmanager
    def other(self, path: Path) -> Iterator[Source]:
        """Another file of the same document. An error in it is raised, as it spoils the document."""
        with open_input(path) as stream:
            yield Source(stream, str(path), path, Options(encoding=self.options.encoding))

    def start(self) -> bytes:
        """The first bytes. They can be read again."""
        return self._reader.start()

    def head(self) -> Iterator[str]:
        """The first lines that are not blank, for telling the format by its ASCII. They can be read again."""
        return self._reader.head()

    def data(self) -> bytes:
        """All the bytes."""
        data = self._reader.data()
        if data is None:
            raise self._reader.too_long(MOST_BYTES)
        return data

    def raw_lines(self) -> Iterator[bytes]:
        """The lines as bytes, with their ends."""
        stream = self._reader.open()
        with self._reader.reading():
            for number, line in enumerate(iter(lambda: stream.readline(MOST_BYTES + 1), b""), 1):
                if len(line) > MOST_BYTES:
                    raise self._reader.too_long(MOST_BYTES, number)
                yield line

    def text(self, *, is_document: bool = False, keep_newlines: bool = False) -> str:
        """All the text. Of a document, no more is read than the limit on its size allows."""
        limit = 4 * MAX_CHARACTERS + 4 if is_document else _LONGEST_RESULT
        text = self._reader.text(limit, keep_newlines=keep_newlines)
        if is_document:
            check_size(len(text), self.name)
        return text

    def lines(self, *, are_records: bool = False) -> Iterator[Line]:
        """The lines. If each is a record, one that cannot be read is reported and the rest go on."""
        is_result = _RESULT.search(self.start().replace(b"\0", b""))
        for number, line in self._reader.lines(_LONGEST_RESULT if is_result else MOST_BYTES):
            if isinstance(line, str):
                yield number, line
            elif are_records:
                self.options.report(line)
            else:
                raise line

    @contextmanager
    def record(self, line: int | None) -> Iterator[None]:
        """Report an `InputError` in the block as one bad record, with this file's name and the line."""
        try:
            yield
        except InputError as error:
            if error.source is None:
                error = InputError(error.cause, self.name, error.line or line)
            self.options.report(error)

    def warn(self, message: str, line: int | None = None) -> None:
        warnings.warn(str(InputError(message, self.name, line)), AnaphoraWarning, stacklevel=2)
