"""What every reader gets: the lines of one file or stream, and somewhere to report a bad record."""

from __future__ import annotations

import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from anaphora._files import TextReader, check_length, open_input
from anaphora.document import MAX_CHARACTERS
from anaphora.errors import AnaphoraWarning, InputError

Line = tuple[int, str]
"""A line's number, from 1, and its text without the line end."""

# A result with words and syntax takes some thirty times the room of its text.
_LONGEST_LINE = 40 * MAX_CHARACTERS


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `formats.read`."""

    on_error: Callable[[InputError], object] | None = None
    text_column: str | None = None
    id_column: str | None = None
    ontonotes: Path | None = None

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
        self.stem = Path(plain_name(path)).stem if path else name.strip("<>")
        # What the ids of texts are made of. In a folder it has the subfolders too, which keeps ids distinct.
        self.label = self.stem
        self._reader = TextReader(stream, name)
        self._ahead: deque[str] = deque()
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

    @contextmanager
    def other(self, path: Path) -> Iterator[Source]:
        """Another file of the same document. An error in it is raised, as it spoils the document."""
        with open_input(path) as stream:
            yield Source(stream, str(path), path, Options())

    def head(self) -> Iterator[str]:
        """The first lines that are not blank, for telling the format. They can be read again."""
        size = 0
        for number in range(1000):
            if number == len(self._ahead):
                raw = self._reader.readline(MAX_CHARACTERS + 1)
                if not raw:
                    return
                self._ahead.append(raw)
            size += len(self._ahead[number])
            if line := self._ahead[number].lstrip("\ufeff").strip():
                yield line
            if size > MAX_CHARACTERS:
                return

    def text(self, *, is_document: bool = False) -> str:
        """All the text. Of a document, no more is read than the limit on its size allows."""
        limit = MAX_CHARACTERS if is_document else _LONGEST_LINE
        raw = "".join(self._ahead) + self._reader.read(limit + 2)
        text = self._reader.decode(raw)
        if len(text) > limit:
            check_length(text, self.name)
        return text

    def _raw_line(self) -> str:
        raw = self._ahead.popleft() if self._ahead else ""
        if not raw.endswith("\n"):
            raw += self._ahead.popleft() if self._ahead else self._reader.readline(_LONGEST_LINE)
        if len(raw) >= _LONGEST_LINE:
            check_length(raw, self.name)
        return raw

    def lines(self, *, are_records: bool = False) -> Iterator[Line]:
        """The lines. If each is a record, one that cannot be decoded is reported and the rest go on."""
        for number, raw in enumerate(iter(self._raw_line, ""), 1):
            try:
                text = raw if raw.isascii() and "\0" not in raw else self._reader.decode(raw, number)
            except InputError as error:
                if not are_records:
                    raise
                self.options.report(error)
            else:
                yield number, text.rstrip("\r\n")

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
