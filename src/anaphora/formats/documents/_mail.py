"""Mail: one message, or a mailbox of them. The text is the header's main lines and then the body."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from anaphora._files import decode
from anaphora.document import Document, check_size
from anaphora.errors import InputError
from anaphora.formats.documents._extracted import html_parts
from anaphora.formats.documents._html import html_blocks
from anaphora.text import find_blocks

if TYPE_CHECKING:
    from email.message import EmailMessage

    from anaphora.formats._source import Source

_FIELDS = ("From", "To", "Cc", "Date", "Subject")
_SEPARATOR = re.compile(rb"From \S+ .*\d:\d\d|From - |From\s*$")
_ESCAPED = re.compile(rb"\A>(?=>*From )")
_LONGEST_FIELD = 2000


def from_mail(data: bytes | str) -> Document:
    """A message's plain body, or else the text of its HTML. Attachments are passed over."""
    import email
    import email.policy

    raw = data.encode("utf-8", "replace") if isinstance(data, str) else data
    message = email.message_from_bytes(
        raw.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default
    )
    fields = {name: value for name in _FIELDS if (value := _field(message, name))}
    if not fields:
        raise InputError("this is no mail: it has no From, To, Date or Subject line at the top")
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime"):
        raise InputError("the mail is encrypted; save a decrypted copy")
    header = "".join(
        f"{name}: {value}".rstrip() + "\n"
        for name, value in (fields | {"Subject": fields.get("Subject", "")}).items()
    )
    text = f"{header}\n{_body(message, is_decoded=isinstance(data, str))}"
    check_size(len(text))
    doc = Document(text, title=fields.get("Subject"))
    find_blocks(doc)
    return doc


def _field(message: EmailMessage, name: str) -> str:
    """A field on one line. A long one is cut, as the library takes quadratic time over addresses."""
    written = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    written = decode(written[:_LONGEST_FIELD].encode("ascii", "surrogateescape"), name)
    try:
        value = written if name == "Date" else str(message.policy.header_fetch_parse(name, written))
    except (ValueError, IndexError, AttributeError, TypeError):  # Its parser fails on some bad addresses.
        value = written
    return " ".join(value.split()) if written.strip() else ""


def _body(message: EmailMessage, *, is_decoded: bool) -> str:
    for kind in "plain", "html":
        part: Any = message.get_body((kind,))
        if part is None:
            continue
        data = part.get_payload(decode=True) or b""
        is_literal = part.get("Content-Transfer-Encoding", "").lower() not in ("base64", "quoted-printable")
        try:
            text = data.decode("utf-8" if is_decoded and is_literal else part.get_content_charset("utf-8"))
        except (LookupError, ValueError):  # The charset that it names is unknown or untrue.
            text = decode(data, "the body")
        text = text.replace("\r\n", "\n")
        if text.strip():
            return text if kind == "plain" else "".join(_as_plain(text))
    return ""


def _as_plain(page: str) -> Iterator[str]:
    """An HTML body as it would be in a plain mail, with `>` before what it quotes."""
    for block, text in html_parts(html_blocks(page, 0, len(page))):
        text = f"```\n{text}\n```" if block.kind == "code" and not block.quoted else text
        yield "".join(f"{'> ' * block.quoted}{line}\n" for line in text.split("\n")) + "\n"


def read_mbox(source: Source) -> Iterator[Document]:
    """The messages of a mailbox, one at a time. The library's `mailbox` cannot read a stream."""
    for number, (line, data) in enumerate(_messages(source), 1):
        with source.record(line):
            doc = from_mail(data)
            doc.id = f"{source.label}-{number}"
            yield doc


def _messages(source: Source) -> Iterator[tuple[int, bytes]]:
    held: list[bytes] = []
    first = 1
    for number, line in enumerate(source.raw_lines(), 1):
        if not _SEPARATOR.match(line.removeprefix(b"\xef\xbb\xbf")):
            held.append(_ESCAPED.sub(b"", line))
            continue
        if data := b"".join(held).strip():
            yield first, data
        held, first = [], number
    if data := b"".join(held).strip():
        yield first, data
