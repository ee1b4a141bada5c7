"""Read text as people save it, and write files that appear whole or not at all."""

from __future__ import annotations

import codecs
import gzip
import io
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

from anaphora.document import MAX_CHARACTERS
from anaphora.errors import AnaphoraWarning, InputError

PathLike = str | os.PathLike[str]

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a ZIP archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
# Control characters that text does not have. Tab to carriage return, escape and end-of-file do occur.
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_UNDECODED = re.compile("[\udc80-\udcff]")
_DECODED = re.compile("[\x80-\udc7f\udd00-\U0010ffff]")
# Western languages have accented letters one or two at a time; other alphabets have whole words of them.
_OTHER_ALPHABET = re.compile(rb"[\xc0-\xfe][\x80-\xfe]{4}")
_READ_ERRORS = (gzip.BadGzipFile, EOFError, zlib.error, UnicodeError)


class _Rewound(io.RawIOBase):
    """A stream with the bytes already taken from it put back, so that a pipe can be inspected."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head = head
        self._read = getattr(rest, "read1", rest.read)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head[: len(buffer)] or self._read(len(buffer))
        self._head = self._head[len(data) :]
        buffer[: len(data)] = data
        return len(data)


def _peek(stream: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    """The first bytes of a stream, without waiting for more than a few, and the whole stream."""
    read = getattr(stream, "read1", stream.read)
    head = b""
    while len(head) < 4 and (more := read(4096)):
        head += more
    return head, io.BufferedReader(_Rewound(head, stream))


def _wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, told by its mark or by a zero byte beside most letters."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    for letters, zeros, encoding in ((0, 1, "utf-16-le"), (1, 0, "utf-16-be")):
        if head[zeros::2].count(0) > len(head) // 3:
            text = head.decode(encoding, "ignore").encode()
            if not _CONTROL_BYTES.search(text) and head[letters::2].count(0) < len(head) / 20:
                return encoding
    return None


def _refuse_binary(head: bytes, name: str) -> None:
    for signature, kind in _SIGNATURES.items():
        if head.startswith(signature):
            raise InputError(f"this is {kind}, a binary file; save it as plain text first", name)
    if b"\0" in head or len(_CONTROL_BYTES.findall(head)) > max(2, len(head) // 20):
        raise InputError("this is a binary file, not text", name)


class TextReader:
    """The text of a stream, whole or by line, without its byte-order mark.

    The stream may be gzipped, and in UTF-8, UTF-16, UTF-32 or Windows-1252. Line ends become `\\n`,
    as they do with `open`, unless `keep_newlines` is set.
    """

    def __init__(self, stream: IO[Any], name: str, *, keep_newlines: bool = False) -> None:
        self.name = name
        self._is_legacy = False
        self._stream: IO[str] = stream
        if isinstance(stream.read(0), bytes):
            with self._reading():
                head, stream = _peek(stream)
                if head.startswith(b"\x1f\x8b"):
                    head, stream = _peek(cast("IO[bytes]", gzip.GzipFile(fileobj=stream, mode="rb")))
            wide = _wide_encoding(head)
            if not wide:
                _refuse_binary(head, name)
            self._stream = io.TextIOWrapper(
                stream,
                wide or "utf-8",
                "strict" if wide else "surrogateescape",
                "" if keep_newlines else None,
            )

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _READ_ERRORS as error:
            raise InputError(f"the file is damaged or cut short ({error})", self.name) from None

    def read(self, limit: int | None = None) -> str:
        """The rest of the text, undecodable bytes and all; at most `limit` characters of it."""
        with self._reading():
            return self._stream.read(-1 if limit is None else limit)

    def readline(self, limit: int) -> str:
        """The next line, undecodable bytes and all; at most `limit` characters of it."""
        try:
            return self._stream.readline(limit)
        except _READ_ERRORS:
            with self._reading():
                raise

    def decode(self, raw: str, line: int = 1) -> str:
        """Finish decoding what `read` or `readline` gave, which began on the given line."""
        if "\0" in raw:
            line += raw.count("\n", 0, raw.index("\0"))
            raise InputError("a zero byte: this is binary data, not text", self.name, line)
        if raw.isascii():
            return raw
        # Files joined with `cat` have a mark at the start of each.
        raw = raw.removeprefix("\ufeff")
        bad = _UNDECODED.search(raw)
        if not bad:
            return raw
        line += raw.count("\n", 0, bad.start())
        data = raw.encode("utf-8", "surrogateescape")
        undecoded = len(_UNDECODED.findall(raw))
        if len(_DECODED.findall(raw)) >= undecoded:
            cause = "UTF-8 text with bytes that are not UTF-8: it is damaged or mixes two encodings"
            raise InputError(cause, self.name, line)
        text = data.decode("cp1252", "replace")
        if "\ufffd" in text or len(_OTHER_ALPHABET.findall(data)) * 20 > undecoded:
            cause = "the encoding is not UTF-8, UTF-16 or Windows-1252; save the file as UTF-8"
            raise InputError(cause, self.name, line)
        if not self._is_legacy:
            self._is_legacy = True
            warnings.warn(f"{self.name} is not UTF-8; reading it as Windows-1252", AnaphoraWarning, 2)
        return text


def check_length(text: str, name: str) -> None:
    """Refuse a text that was read up to just past the limit, and whose full length is thus unknown."""
    if len(text) > MAX_CHARACTERS:
        cause = f"the text is over the limit of {MAX_CHARACTERS:,} characters; split it into parts"
        raise InputError(cause, name)


def open_input(path: PathLike) -> IO[bytes]:
    """Open a file for reading, or say in an `InputError` why not."""
    try:
        return Path(path).open("rb")
    except FileNotFoundError:
        raise InputError("no such file or folder", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None


def read_text(path: PathLike, *, keep_newlines: bool = False) -> str:
    """The text of a file in any encoding that `TextReader` knows. A binary file is refused."""
    with open_input(path) as stream:
        reader = TextReader(stream, str(path), keep_newlines=keep_newlines)
        return reader.decode(reader.read())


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
        temporary.replace(target)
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
            file.replace(final)
    finally:
        shutil.rmtree(staged, ignore_errors=True)
