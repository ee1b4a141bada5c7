"""Read text as people save it, and write files that appear whole or not at all."""

from __future__ import annotations

import gzip
import io
import math
import os
import re
import secrets
import shutil
import warnings
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from charset_normalizer import CharsetMatch, from_bytes

from anaphora.document import MAX_CHARACTERS
from anaphora.errors import AnaphoraWarning, InputError

PathLike = str | os.PathLike[str]

MOST_BYTES = 10 * MAX_CHARACTERS
"""The most that is read in one piece: a line, or a file that is taken whole."""

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# Almost any bytes pass for these, so they are candidates only where every other byte is zero.
_UNMARKED = ["utf_16_le", "utf_16_be"]
# Another alphabet, read as Windows-1252, is a mess of accented letters.
_MOST_MESS = 0.5
# The end of JOSÉ’S or CAFÉ” in Windows-1252 happens to be a phonetic sign in UTF-8.
_ALSO_UTF_8 = re.compile(rb"[\xc8-\xcb](?<=[A-Z]{2}.)[\x85\x91-\x94\x96\x97]")
_UNDECODED = re.compile("[\udc80-\udcff]")
_PIECE = 1 << 20
_SIGNATURES = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a ZIP archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}


def _likeliest(data: bytes) -> CharsetMatch | None:
    """Valid UTF-8 comes first: the library's own choice would read `PPARδ` or `5 μm` as Windows-1252."""
    candidates = _ENCODINGS + (_UNMARKED if data[:4].count(0) == 2 else [])
    if _ALSO_UTF_8.search(data) and _ALSO_UTF_8.sub(b"", data).isascii():
        candidates = ["cp1252"]
    found = from_bytes(data, threshold=math.inf, cp_isolation=candidates, preemptive_behaviour=False)
    usable = (match for match in found if match.encoding != "cp1252" or match.chaos < _MOST_MESS)
    return min(usable, key=lambda match: ("\0" in str(match), match.encoding != "utf_8"), default=None)


def check_encoding(encoding: str | None) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding or "utf-8")
    except (LookupError, ValueError, TypeError):
        raise InputError(f"unknown encoding {encoding!r}; give a name such as utf-8 or cp1251") from None


def decode(data: bytes, name: str, encoding: str | None = None, line: int | None = None) -> str:
    """The text of bytes in `encoding`, or else in UTF-8, UTF-16, UTF-32 or Windows-1252, without its mark."""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            line = (line or 1) + data.count(b"\n", 0, getattr(error, "start", 0))
            raise InputError(f"this is not {encoding}, or it is damaged", name, line) from None
    match = _likeliest(data)
    if match is None:
        cause = "this is binary, cut short, or in another encoding or a mix"
        raise InputError(f"{cause}; give --encoding, or save the file as UTF-8", name, line)
    if match.encoding == "cp1252" and b"\0" not in data:
        message = f"{name} is not UTF-8; reading it as Windows-1252 (--encoding names another)"
        warnings.warn(message, AnaphoraWarning, stacklevel=1)
    return str(match)


def _not_binary(text: str, name: str, line: int = 1) -> str:
    if "\0" in text:
        line += text.count("\n", 0, text.index("\0"))
        raise InputError("a zero byte: this is binary data, not text", name, line)
    return text


class _Replay(io.RawIOBase):
    """A stream from its start, of which `taken` has been read already. With `keep`, that grows."""

    def __init__(self, stream: IO[Any], taken: bytearray, keep: bool) -> None:
        self._taken, self._keep, self._position = taken, keep, 0
        self._read = (
            stream.readline if isinstance(stream.read(0), str) else getattr(stream, "read1", stream.read)
        )

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._position == len(self._taken):
            if not self._keep:
                self._taken, self._position = bytearray(), 0
            more = self._read(len(buffer))
            self._taken += more.encode("utf-8", "surrogatepass") if isinstance(more, str) else more
        data = self._taken[self._position : self._position + len(buffer)]
        self._position += len(data)
        buffer[: len(data)] = data
        return len(data)


class Reader:
    """A binary or text stream, gunzipped if need be, whose start can be looked at before it is read.

    Nothing waits for more than it needs, so a pipe keeps flowing, and every limit holds while reading.
    """

    def __init__(self, stream: IO[Any], name: str, encoding: str | None = None) -> None:
        self.name = name
        self._is_text = isinstance(stream.read(0), str)
        self._encoding = "utf-8" if self._is_text else encoding
        self._stream, self._taken = stream, bytearray()
        if self.start().startswith(b"\x1f\x8b"):
            self._stream = cast("IO[bytes]", gzip.GzipFile(fileobj=self.open(), mode="rb"))
            self._taken = bytearray()

    def open(self, *, look: bool = False) -> IO[bytes]:
        """The bytes from the start. Unless it is only to `look`, they can be had once."""
        return io.BufferedReader(_Replay(self._stream, self._taken, look))

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeError) as error:
            raise InputError(f"the file is damaged or cut short ({error})", self.name) from None
        except OSError as error:
            raise InputError(f"the file is damaged or cannot be read ({error})", self.name) from None
        except MemoryError:
            raise InputError("there is not enough memory to read it", self.name) from None

    def start(self) -> bytes:
        """The first few thousand bytes, or as few as four if no more have arrived."""
        with self.reading():
            self.open(look=True).read(4)
        return bytes(self._taken[:4096])

    def _refuse_other_kinds(self) -> None:
        for signature, kind in _SIGNATURES.items():
            if self.start().startswith(signature):
                raise InputError(f"this is {kind}, a binary file; save it as plain text first", self.name)

    def data(self, limit: int = MOST_BYTES) -> bytes | None:
        """All the bytes, or None if there are more than `limit`."""
        stream, data = self.open(), io.BytesIO()
        with self.reading():
            while data.tell() <= limit and data.write(stream.read(_PIECE)):
                pass
        return data.getvalue() if data.tell() <= limit else None

    def text(self, limit: int = MOST_BYTES, *, keep_newlines: bool = False) -> str:
        """All the text, from at most `limit` bytes. Line ends become `\\n`, as they do with `open`."""
        self._refuse_other_kinds()
        data = self.data(limit)
        if data is None:
            raise self.too_long(limit)
        with self.reading():
            text = decode(data, self.name, self._encoding)
            if not keep_newlines and not self._is_text:
                text = text.replace("\r\n", "\n").replace("\r", "\n")
        return _not_binary(text, self.name)

    def too_long(self, limit: int, line: int | None = None) -> InputError:
        cause = f"over the limit of {limit // 10**6:,} MB, and a text may have {MAX_CHARACTERS:,} characters"
        return InputError(
            f"the {'line' if line else 'file'} is {cause}; split it into parts", self.name, line
        )

    def _characters(self, *, look: bool) -> tuple[IO[str], bool]:
        """The stream as text, and whether that is decoded. If not, each character stands for one byte."""
        encoding = self._encoding
        if encoding is None and (
            0 in (start := self.start()) or start.startswith((b"\xff\xfe", b"\xfe\xff"))
        ):
            # The lines of UTF-16 and UTF-32 cannot be told apart before they are decoded.
            match = _likeliest(start[: min(len(start) // 4 * 4, 64)]) or _likeliest(start[:4])
            encoding = match.encoding if match and match.encoding.startswith(("utf_16", "utf_32")) else None
        errors = "replace" if look else "surrogateescape"
        return io.TextIOWrapper(self.open(look=look), encoding or "latin-1", errors), bool(encoding)

    def head(self) -> Iterator[str]:
        """The first lines that are not blank, for telling the format. Only their ASCII can be relied on."""
        stream, _ = self._characters(look=True)
        room = MAX_CHARACTERS
        with self.reading():
            for _ in range(1000):
                if not (line := stream.readline(room)):
                    return
                room -= len(line)
                if line := line.removeprefix("\xef\xbb\xbf").lstrip("\ufeff").strip(" \t\n\f\v"):
                    yield line

    def lines(self, limit: int = MOST_BYTES) -> Iterator[tuple[int, str | InputError]]:
        """Each line's number, from 1, and its text without the line end, or why it has none.

        Each is decoded alone, so that a damaged one spoils no other.
        """
        self._refuse_other_kinds()
        stream, is_decoded = self._characters(look=False)
        with self.reading():
            for number, line in enumerate(iter(lambda: stream.readline(_PIECE), ""), 1):
                pieces, size = [line], len(line)
                while size <= limit and len(pieces[-1]) == _PIECE and not pieces[-1].endswith("\n"):
                    pieces.append(stream.readline(_PIECE))
                    size += len(pieces[-1])
                if size > limit:
                    line, pieces = pieces[-1], []
                    yield number, self.too_long(limit, number)
                    while line and not line.endswith("\n"):
                        line = stream.readline(_PIECE)
                else:
                    line, pieces = "".join(pieces).removesuffix("\n"), []
                    yield number, self._decoded(line, number, is_decoded)

    def _decoded(self, line: str, number: int, is_decoded: bool) -> str | InputError:
        try:
            if _not_binary(line, self.name, number).isascii():
                return line
            if not is_decoded:
                return decode(line.encode("latin-1"), self.name, line=number)
        except InputError as error:
            return error
        if _UNDECODED.search(line):
            return InputError(f"this is not {self._encoding or 'text'}, or it is damaged", self.name, number)
        return line.removeprefix("\ufeff")


def open_input(path: PathLike) -> IO[bytes]:
    """Open a file for reading, or say in an `InputError` why not."""
    try:
        return Path(path).open("rb")
    except FileNotFoundError:
        raise InputError("no such file or folder", path) from None
    except OSError as error:
        # Windows calls opening a folder a matter of permission.
        cause = "this is a folder" if os.path.isdir(path) else error.strerror  # noqa: PTH112
        raise InputError(f"cannot be read: {cause}", path) from None


def read_text(path: PathLike, *, keep_newlines: bool = False, encoding: str | None = None) -> str:
    """The text of a file, as `Reader` gives it. A binary file is refused."""
    with open_input(path) as stream:
        return Reader(stream, str(path), encoding).text(keep_newlines=keep_newlines)


def replace_file(new: Path, target: Path) -> None:
    try:
        new.replace(target)
    except PermissionError as error:  # Windows replaces no file that is open, as in a spreadsheet.
        cause = f"cannot be replaced: {error.strerror}; if it is open in another program, close it"
        raise InputError(cause, target) from None


def check_not_input(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """Refuse an output that is one of the input files, under whatever name."""
    if not Path(output).is_file():
        return
    for path in inputs:
        if Path(path).exists() and Path(path).samefile(output):
            raise InputError("the output would replace an input; choose another name", output)


@contextmanager
def atomic_write(path: PathLike, binary: bool = False) -> Iterator[IO[Any]]:
    """Open a file that takes the place of `path` only when the block ends without an error.

    Text is written as UTF-8 with `\\n`. Missing folders are made, and a replaced file keeps its
    permissions. A device or pipe, which cannot be replaced, is written directly.
    """
    options: dict[str, Any] = {}
    if not binary:
        options = {"encoding": "utf-8", "errors": "backslashreplace", "newline": ""}
    given = Path(path)
    if given.is_dir():
        raise InputError("this is a folder; name a file to write", path)
    if given.exists() and not given.is_file():
        with given.open("wb" if binary else "w", **options) as stream:
            yield stream
        return
    target = given.resolve()
    temporary = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        stream = temporary.open("xb" if binary else "x", **options)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None
    try:
        with stream:
            if target.exists():
                shutil.copymode(target, temporary)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        replace_file(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def staging(folder: PathLike) -> Iterator[Path]:
    """Give a hidden folder whose files move into `folder` only when the block ends without an error."""
    target = Path(folder).resolve()
    if target.exists() and not target.is_dir():
        raise InputError("this is a file; name a folder to write into", folder)
    staged = (target if target.exists() else target.parent) / f".anaphora.{secrets.token_hex(4)}.tmp"
    try:
        staged.mkdir(parents=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", folder) from None
    try:
        yield staged
        if not target.exists():
            staged.rename(target)
            return
        for file in [path for path in staged.rglob("*") if path.is_file()]:
            final = target / file.relative_to(staged)
            final.parent.mkdir(parents=True, exist_ok=True)
            replace_file(file, final)
    finally:
        shutil.rmtree(staged, ignore_errors=True)
