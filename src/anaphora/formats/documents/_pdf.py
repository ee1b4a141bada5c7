"""The lines of a PDF, with their places and type, from PDFium."""

from __future__ import annotations

import ctypes
import math
import re
import threading
from collections.abc import Callable, Iterator
from typing import Any

from anaphora.document import Document, check_size
from anaphora.errors import InputError, MissingExtraError
from anaphora.formats.documents._extracted import extracted
from anaphora.formats.documents._pages import Line, paragraphs

_LOCK = threading.Lock()
"""PDFium may be used by one thread at a time."""

# PDFium puts a sign of its own, and no line break, for a hyphen at a line's end.
_LINE = re.compile(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?")
_SPELT = {0x2: "-", 0xFFFE: "-", 0x0: None, 0xF0B7: "•", 0xF0A7: "•"} | dict(
    enumerate(["ff", "fi", "fl", "ffi", "ffl", "st", "st"], 0xFB00)
)
_BOLD = re.compile(rb"bold|black|CMBX|-Medi", re.IGNORECASE)
_FIXED = re.compile(rb"mono(?!type)|courier|consol|menlo|CMTT|SFTT", re.IGNORECASE)
_FILE_NAME = re.compile(r"^Microsoft \w+ - |\.\w{3,4}$|^untitled", re.IGNORECASE)


def from_pdf(data: bytes, warn: Callable[[str], None]) -> Document:
    try:
        import pypdfium2
    except ImportError:
        raise MissingExtraError.of("documents", "Reading PDF files") from None
    pages, size = [], 0
    with _LOCK:
        try:
            with pypdfium2.PdfDocument(data) as pdf:
                title = " ".join(pdf.get_metadata_value("Title").split())
                for number in range(len(pdf)):
                    page = pdf[number]
                    pages.append(list(_lines(page, number + 1, pypdfium2.raw)))
                    page.close()
                    size += sum(len(line.text) for line in pages[-1])
                    check_size(size)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
                raise InputError("the PDF is encrypted; save a copy without the password") from None
            raise InputError("the file is damaged, or is no PDF") from None
    doc = extracted(paragraphs(pages), None if _FILE_NAME.search(title) else title or None)
    if not any(map(str.isalpha, doc.text)):
        raise InputError("the PDF has no text; if it is a scan, run it through OCR first")
    if 3 * (empty := pages.count([])) > len(pages):
        warn(f"{empty} of the {len(pages)} pages have no text; if they are scans, run them through OCR")
    return doc


def _lines(page: Any, number: int, raw: Any) -> Iterator[Line]:
    characters, height = page.get_textpage(), page.get_bbox()[3]
    text = characters.get_text_range(errors="replace")
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    name = ctypes.create_string_buffer(200)

    def look(place: int) -> tuple[float, float, float, bytes]:
        """Where a character stands, how large it is, and its font."""
        index = raw.FPDFText_GetCharIndexFromTextIndex(characters, place)
        raw.FPDFText_GetCharOrigin(characters, index, x, y)
        raw.FPDFText_GetMatrix(characters, index, matrix)
        name.value = b""
        raw.FPDFText_GetFontInfo(characters, index, name, len(name), None)
        size = raw.FPDFText_GetFontSize(characters, index) * math.hypot(matrix.c, matrix.d)
        return x.value, height - y.value, round(size, 1), name.value

    done = place = 0
    for match in _LINE.finditer(text):
        written = match[0].rstrip()
        place += _units(text[done : match.start()])
        done, length = match.start(), _units(written)
        first, middle, last = (look(place + step) for step in (0, length // 2, length - 1))
        # Code and footnote marks are a little smaller than their line, and a dropped capital is much larger.
        _, usual, largest = sorted((first, middle, last), key=lambda each: each[2])
        _, top, size, _ = largest if largest[2] < 1.3 * usual[2] else usual
        fonts = [font for *_, font in (first, middle, last) if font]
        bold, fixed = (bool(fonts) and all(map(kind.search, fonts)) for kind in (_BOLD, _FIXED))
        if spelt := written.translate(_SPELT).strip():
            yield Line(
                spelt,
                number,
                first[0],
                last[0],
                top,
                size,
                bold,
                fixed,
                min(top, height - top) / (height or 1),
            )


def _units(text: str) -> int:
    """PDFium counts in UTF-16."""
    return len(text.encode("utf-16-le", "replace")) // 2
