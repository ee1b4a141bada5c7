"""Word and EPUB files: zip archives whose text is read as HTML."""

from __future__ import annotations

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.parsers.expat import ExpatError

from anaphora._files import decode
from anaphora.document import Block, Document
from anaphora.errors import InputError, MissingExtraError
from anaphora.formats.documents._extracted import extracted, html_parts
from anaphora.formats.documents._html import html_blocks

MAX_UNPACKED = 200_000_000
"""How many bytes an archive may unpack to."""

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ExpatError, ElementTree.ParseError, NotImplementedError)
_WORD_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Quotations'] => blockquote > p:fresh
p[style-name='Block Text'] => blockquote > p:fresh
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Number'] => ol > li:fresh
p[style-name='Source Code'] => pre:separator('\\n')
p[style-name='Preformatted Text'] => pre:separator('\\n')
p[style-name='HTML Preformatted'] => pre:separator('\\n')
r[style-name='Verbatim Char'] => code
r[style-name='Source Text'] => code
r[style-name='HTML Code'] => code
"""


@contextmanager
def _archive(data: bytes, kind: str) -> Iterator[zipfile.ZipFile]:
    """Open an archive of a size that can be read. `zipfile` unpacks no more than a member declares."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if any(member.flag_bits & 1 for member in members):
                raise InputError(f"the {kind} file is encrypted; save a copy without the password")
            _check_unpacked(sum(member.file_size for member in members))
            yield archive
    except InputError:
        raise
    except (*_DAMAGE, KeyError, OSError, ValueError) as error:
        cause = error.args[0] if error.args else type(error).__name__
        raise InputError(f"the file is damaged, or is no {kind} file ({cause})") from None


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED:
        raise InputError(f"the file unpacks to {size:,} bytes and the limit is {MAX_UNPACKED:,}")


def _title(root: ElementTree.Element) -> str | None:
    return " ".join(root.findtext(".//{http://purl.org/dc/elements/1.1/}title", "").split()) or None


def from_docx(data: bytes) -> Document:
    """The body of a Word file and its notes, with tracked changes accepted."""
    try:
        import mammoth
    except ImportError:
        raise MissingExtraError.of("documents", "Reading Word files") from None
    if data.startswith(_COMPOUND_FILE):
        raise InputError("the Word file is encrypted or in the old .doc format; save it as a plain .docx")
    with _archive(data, "Word") as archive:
        properties = "docProps/core.xml"
        title = (
            _title(ElementTree.fromstring(archive.read(properties)))
            if properties in archive.namelist()
            else None
        )
        page = mammoth.convert_to_html(
            io.BytesIO(data),
            style_map=_WORD_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
            external_file_access=False,
        ).value.replace(">↑</a>", "></a>")  # The link back from a footnote.
    return extracted(html_parts(html_blocks(page, 0, len(page))), title)


def from_epub(data: bytes) -> Document:
    """The pages of an EPUB in reading order."""
    with _archive(data, "EPUB") as archive:
        container = ElementTree.fromstring(archive.read("META-INF/container.xml"))
        path = next((each.get("full-path", "") for each in container.iterfind(".//{*}rootfile")), "")
        package = ElementTree.fromstring(archive.read(path))
        items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
        spine = (items[each.get("idref")] for each in package.iterfind("{*}spine/{*}itemref"))
        names = dict.fromkeys(
            posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(item.get("href", ""))))
            for item in spine
            if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split()
        )
        if not names.keys().isdisjoint(_encrypted(archive)):
            raise InputError("the EPUB is encrypted (DRM), so its text cannot be read")
        return extracted(_pages(archive, list(names)), _title(package))


def _encrypted(archive: zipfile.ZipFile) -> Iterator[str]:
    """The members that are encrypted. In a book without DRM those are only fonts."""
    if "META-INF/encryption.xml" in archive.namelist():
        root = ElementTree.fromstring(archive.read("META-INF/encryption.xml"))
        yield from (unquote(each.get("URI", "")) for each in root.iterfind(".//{*}CipherReference"))


def _pages(archive: zipfile.ZipFile, names: list[str]) -> Iterator[tuple[Block, str]]:
    done = 0
    for name in names:
        page = decode(archive.read(name), name)
        for block, text in html_parts(html_blocks(page, 0, len(page))):
            yield block if block.table is None else replace(block, table=done + block.table), text
        done += len(page)
