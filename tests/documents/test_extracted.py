"""Mail, PDF, Word and EPUB, whose text is extracted.

pandoc wrote `files/ferry.docx` and `ferry.epub`, and LibreOffice the PDFs, which have two small pages with a
running head, page numbers and hyphenation.
"""

import io
import mailbox
import sys
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pytest

from anaphora import AnaphoraError, AnaphoraWarning, InputError, formats
from anaphora.formats.documents import _archives
from anaphora.text import segment

FILES = Path(__file__).with_name("files")
NEEDS = {"pdf": "pypdfium2", "docx": "mammoth", "epub": "zipfile"}


def sample(name):
    pytest.importorskip(NEEDS[name.rpartition(".")[2]], reason="needs the documents extra")
    return (FILES / name).read_bytes()


def read(data, format):
    (doc,) = formats.read(io.BytesIO(data), format)
    return segment(doc)


def mail(body="I sold the café.", **options):
    message = EmailMessage()
    message["From"], message["To"] = "Zoë Oke <zoe@example.org>", "Dov Kestrel <dov@example.org>"
    message["Subject"] = "The café"
    message.set_content(body, **options)
    return message


@pytest.mark.parametrize(
    "options",
    [
        {"cte": "8bit"},
        {"cte": "base64"},
        {"cte": "quoted-printable", "charset": "cp1252"},
        {"subtype": "html"},
    ],
)
def test_mail_in_any_encoding(options):
    message = mail(**options)
    message.add_attachment("She is attached.", filename="note.txt")
    data = message.as_bytes().replace(b"\n", b"\r\n")
    for doc in read(data, "eml"), segment(formats.parse(data.decode(), "eml")):
        assert doc.text.rstrip() == (
            "From: Zoë Oke <zoe@example.org>\nTo: Dov Kestrel <dov@example.org>\n"
            "Subject: The café\n\nI sold the café."
        )
        assert (doc.title, doc.sentences[-1].speaker, doc.sentences[-1].addressee) == (
            "The café",
            "Zoë Oke",
            "Dov Kestrel",
        )


def test_a_reply_in_html_belongs_to_its_writer():
    body = "<p>I agree.</p><div>On 5 May 2031, Ana Roe wrote:</div><blockquote><p>I object.</p></blockquote>"
    doc = read(mail(body, subtype="html").as_bytes(), "eml")
    assert [s.speaker for s in doc.sentences[-3:]] == ["Zoë Oke", "Ana Roe", "Ana Roe"]


@pytest.mark.parametrize("sender", [b"Zo\xc3\xab <z@example.org>", b'"', b"a@[", b"<>,;:"])
def test_mail_with_a_raw_or_bad_header_and_an_unknown_charset(sender):
    data = b"From: " + sender + b"\nContent-Type: text/plain; charset=odd\n\nI sold the caf\xc3\xa9."
    assert read(data, "eml").text.endswith("\n\nI sold the café.")


def test_a_mailbox_goes_on_after_a_bad_message(tmp_path):
    box = mailbox.mbox(tmp_path / "in.mbox")
    for message in mail("One.\nFrom here on it is mine."), "\nNo header.", mail("Three."):
        box.add(message)
    box.close()
    errors = []
    first, third = formats.read(tmp_path / "in.mbox", on_error=errors.append)
    assert (first.id, third.id) == ("in-1", "in-3")
    assert first.text.endswith("One.\nFrom here on it is mine.")
    assert ["no mail" in error.cause and error.line > 1 for error in errors] == [True]


@pytest.mark.parametrize("format", ["docx", "epub"])
def test_word_and_epub(format):
    doc = read(sample(f"ferry.{format}"), format)
    assert doc.title == "The Ferry"
    assert doc.text.endswith(
        "The crossing\n\nMarta Oke sold her bicycle to Tarnix. She misses the café.\n\nCrew\n\n"
        "Name | Role\nRuna Pell | She steers.\n\nBring a coat.\n\nshe = 1"
    )
    kinds = [(block.kind, block.level) for block in doc.blocks[-9:]]
    assert kinds == [
        ("heading", 1),
        ("paragraph", 0),
        ("heading", 2),
        *4 * [("cell", 0)],
        ("item", 1),
        ("code", 0),
    ]


def test_pdf():
    doc = read(sample("ferry.pdf"), "pdf")
    assert [(b.kind, b.page, b.continues) for b in doc.blocks] == [
        ("heading", 1, False),
        *2 * [("paragraph", 1, False)],
        ("paragraph", 2, True),
        ("paragraph", 2, False),
    ]
    assert "his indefatigable clerks.\n\nThe passengers" in doc.text
    assert "why the boat\nwas late" in doc.text
    assert "Harbour Notes" not in doc.text
    assert not any(map(str.isdigit, doc.text))
    assert len(doc.sentences) == 4


def test_a_scan_and_an_encrypted_pdf_are_refused():
    scan, data = pytest.importorskip("pypdfium2").PdfDocument.new(), io.BytesIO()
    scan.new_page(200, 200)
    scan.save(data)
    with pytest.raises(InputError, match=r"no text.*OCR"):
        read(data.getvalue(), "pdf")
    with pytest.raises(InputError, match="encrypted"):
        read(sample("locked.pdf"), "pdf")


def test_scanned_pages_among_others_are_reported():
    pdf, data = pytest.importorskip("pypdfium2").PdfDocument(sample("ferry.pdf")), io.BytesIO()
    for _ in range(2):
        pdf.new_page(200, 200)
    pdf.save(data)
    with pytest.warns(AnaphoraWarning, match="2 of the 4 pages have no text"):
        assert "Marta" in read(data.getvalue(), "pdf").text


def test_damaged_files_do_not_stop_a_folder(tmp_path):
    for format in NEEDS:
        (tmp_path / f"cut.{format}").write_bytes(sample(f"ferry.{format}")[:3000])
    (tmp_path / "whole.pdf").write_bytes(sample("ferry.pdf"))
    errors = []
    assert [doc.id for doc in formats.read(tmp_path, on_error=errors.append)] == ["whole"]
    assert [("cut." in error.source, "damaged" in error.cause) for error in errors] == 3 * [(True, True)]


def with_member(data, name, content):
    stream = io.BytesIO(data)
    with zipfile.ZipFile(stream, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize("format", ["docx", "epub"])
def test_an_archive_that_unpacks_past_the_limit(format, monkeypatch):
    monkeypatch.setattr(_archives, "MAX_UNPACKED", 1_000_000)
    with pytest.raises(InputError, match="limit is 1,000,000"):
        read(with_member(sample(f"ferry.{format}"), "more.xml", bytes(1_000_000)), format)


def test_encrypted_archives():
    listed = '<encryption><CipherReference URI="EPUB/text/ch001.xhtml"/></encryption>'
    with pytest.raises(InputError, match="DRM"):
        read(with_member(sample("ferry.epub"), "META-INF/encryption.xml", listed), "epub")
    with pytest.raises(InputError, match="encrypted"):
        read(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + sample("ferry.docx"), "docx")


@pytest.mark.parametrize("format", ["pdf", "docx"])
def test_the_missing_extra_is_named(format, monkeypatch):
    monkeypatch.setitem(sys.modules, NEEDS[format], None)
    with pytest.raises(AnaphoraError, match=r"\[documents\]"):
        next(formats.read(FILES / f"ferry.{format}"))
