"""Articles saved in every form: how many pronouns get the same name as in plain text, and what reading costs.

python benchmarks/forms.py corpora/gum/dev
python benchmarks/forms.py novel.txt --book

The files are made by pandoc and LibreOffice, which must be on the path, and by Python's `email`. With
`--book`, a text is read once and ten times over in each form, to show that time and memory are linear.
"""

import argparse
import re
import resource
import subprocess
import tempfile
import textwrap
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from difflib import SequenceMatcher
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path
from zipfile import ZipFile

import pypdfium2

import anaphora
from anaphora import Document, formats, text

GENRES = ("news", "bio", "voyage", "academic", "fiction", "textbook")
FORMS = ("md", "html", "vtt", "srt", "eml", "mbox", "docx", "epub", "pdf")
SCRIPT = "<script>var she = 'Ana'; if (he < 2) { it.push(they); }</script><style>p { margin: 0 }</style>"


def markdown(title: str, paragraphs: list[str]) -> str:
    """Wrapped Markdown with front matter, in which some names are links and some words are stressed."""
    marked = []
    for paragraph in paragraphs:
        paragraph = re.sub(
            r"^(\d+)([.)])", r"\1\\\2", re.sub(r"[\\`*_\[\]<>#$~|&]|^[-+]", r"\\\g<0>", paragraph)
        )
        paragraph = re.sub(
            r"(?<= )[A-Z][a-z]+ [A-Z][a-z]+(?= )", r"[\g<0>](https://example.org/her)", paragraph, count=1
        )
        marked.append(re.sub(r"(?<= )[a-z]{7,}(?= )", r"**\g<0>**", paragraph, count=1))
    heading = re.sub(r"[\\`*_\[\]<>#$~|&]", r"\\\g<0>", title)
    return f"---\nauthor: Runa Pell\nlayout: post\n---\n\n# {heading}\n\n" + "\n\n".join(marked) + "\n"


def captions(paragraphs: list[str], comma: str) -> Iterator[str]:
    """Cues of two short lines. Like real captions they show no paragraphs, though each starts a new cue."""
    number = 0
    for paragraph in paragraphs:
        lines = textwrap.wrap(
            paragraph.replace("<", "&lt;"), 42, break_on_hyphens=False, break_long_words=False
        )
        for first in range(0, len(lines), 2):
            start, end = (
                f"{s // 3600:02}:{s // 60 % 60:02}:{s % 60:02}{comma}000"
                for s in (3 * number, 3 * number + 3)
            )
            number += 1
            yield f"{number}\n{start} --> {end}\n" + "\n".join(lines[first : first + 2]) + "\n\n"


def save(stem: Path, title: str, paragraphs: list[str]) -> None:
    """Write an article in every form but PDF."""

    def put(ending: str, content: str) -> None:
        stem.with_suffix(ending).write_text(content, "utf-8")

    def pandoc(*options: str) -> None:
        subprocess.run(["pandoc", "--quiet", "-f", "gfm+yaml_metadata_block-emoji", *options], check=True)

    source = str(stem.with_suffix(".md"))
    put(".txt", "\n\n".join([title, *paragraphs]))
    put(".md", markdown(title, paragraphs))
    put(".vtt", "WEBVTT\n\n" + "".join(captions([title, *paragraphs], ".")))
    put(".srt", "".join(captions([title, *paragraphs], ",")))
    for ending in ".html", ".docx", ".epub":
        pandoc("-s", "-M", "author=", source, "-o", str(stem.with_suffix(ending)))
    put(".html", stem.with_suffix(".html").read_text("utf-8").replace("</body>", SCRIPT + "</body>"))
    mail = EmailMessage()
    mail["From"], mail["To"] = "Runa Pell <runa@example.org>", "Dov Kestrel <dov@example.org>"
    mail["Subject"], mail["Date"] = title, "Mon, 05 May 2031 10:02:00 +0000"
    mail.set_content("\n\n".join(paragraphs), cte="quoted-printable")
    mail.add_alternative(stem.with_suffix(".html").read_text("utf-8"), subtype="html")
    stem.with_suffix(".eml").write_bytes(mail.as_bytes())
    stem.with_suffix(".mbox").write_bytes(
        b"From runa@example.org Mon May  5 10:02:00 2031\n" + mail.as_bytes()
    )


def print_all(folder: Path) -> None:
    """Make a PDF of each Word file, with a running head and page numbers."""
    office = [
        "soffice",
        f"-env:UserInstallation={(folder / 'office').as_uri()}",
        "--headless",
        "--convert-to",
    ]
    words = sorted(map(str, folder.glob("*.docx")))
    subprocess.run([*office, "fodt", "--outdir", str(folder), *words], check=True, capture_output=True)
    margins = (
        "<style:header><text:p>Runa Pell's Weekly</text:p></style:header>"
        "<style:footer><text:p>Page <text:page-number/></text:p></style:footer>"
    )
    for path in folder.glob("*.fodt"):
        page = re.sub(
            r"(<style:master-page [^>]*)/>", rf"\1>{margins}</style:master-page>", path.read_text("utf-8")
        )
        path.write_text(page, "utf-8")
    pages = sorted(map(str, folder.glob("*.fodt")))
    subprocess.run([*office, "pdf", "--outdir", str(folder), *pages], check=True, capture_output=True)


def names(doc: Document) -> dict[int, str | None]:
    """The name of each third-person pronoun's chain, by its word. A chain of pronouns has none."""
    return {
        mention.first_word: None
        if all(m.form == "pronoun" for m in chain.mentions)
        else "".join(chain.name.split())
        for chain in doc.chains
        for mention in chain.mentions
        if mention.form == "pronoun" and mention.person == 3
    }


def agreeing(plain: Document, other: Document) -> int:
    ours, theirs = names(plain), names(other)
    matcher = SequenceMatcher(None, *([word.text for word in doc.words] for doc in (plain, other)), False)
    places = {a + step: b + step for a, b, size in matcher.get_matching_blocks() for step in range(size)}
    return sum(theirs.get(places.get(word, -1), "") == name for word, name in ours.items())


def compare(folder: Path, model: str) -> None:
    resolver = anaphora.load(model, threads=1)
    same: Counter[str] = Counter()
    seconds: Counter[str] = Counter()
    paths = sorted(folder.glob("*.txt"))
    for form in FORMS:  # Import each reader's library before the clock runs.
        next(formats.read(paths[0].with_suffix(f".{form}")))
    for path in paths:
        start = time.process_time()
        plain = resolver(next(formats.read(path)))
        seconds["txt"] += time.process_time() - start
        same["txt"] += len(names(plain))
        for form in FORMS:
            start = time.process_time()
            doc = next(formats.read(path.with_suffix(f".{form}")))
            text.segment(doc)
            middle = time.process_time()
            text.segment(plain.text)
            seconds[form] += (middle - start) - (time.process_time() - middle)
            same[form] += agreeing(plain, resolver(doc))
    print(f"{len(paths)} articles, {same['txt']} pronouns\n{'form':6}{'same name':>11}{'added time':>12}")
    for form in FORMS:
        print(f"{form:6}{same[form] / same['txt']:11.1%}{seconds[form] / seconds['txt']:12.1%}")


def tenfold(path: Path, copy: Path) -> None:
    """Save a file with its text ten times over, which the writers would take long to do."""

    def repeated(match: re.Match[bytes]) -> bytes:
        return match[1] + 10 * match[2]

    body = re.compile(rb"(<(?:w:)?body[^>]*>)(.*)(?=</(?:w:)?body>)", re.DOTALL)
    if path.suffix == ".pdf":
        book, pdf = pypdfium2.PdfDocument(path), pypdfium2.PdfDocument.new()
        for _ in range(10):
            pdf.import_pages(book)
        pdf.save(copy)
    elif path.suffix in (".docx", ".epub"):
        with ZipFile(path) as old, ZipFile(copy, "w") as new:
            for member in old.infolist():
                new.writestr(member, body.sub(repeated, old.read(member)))
    elif path.suffix == ".eml":
        mail = message_from_bytes(path.read_bytes(), policy=policy.default)
        plain = mail.get_body(("plain",))
        plain.set_content(10 * plain.get_content(), cte="quoted-printable")
        copy.write_bytes(mail.as_bytes())
    else:
        copy.write_bytes(10 * path.read_bytes())


def cost(path: Path) -> tuple[float, float]:
    """The seconds and the megabytes that reading and segmenting a file add to a new process."""
    before = resource.getrusage(resource.RUSAGE_SELF)
    text.segment(next(formats.read(path)))
    after = resource.getrusage(resource.RUSAGE_SELF)
    return after.ru_utime - before.ru_utime, (after.ru_maxrss - before.ru_maxrss) / 1000


def scale(folder: Path) -> None:
    print(f"{'form':6}{'seconds':>9}{'x10':>7}{'MB':>7}{'x10':>7}")
    for form in "txt", "md", "html", "srt", "eml", "docx", "epub", "pdf":
        paths = folder / f"once.{form}", folder / f"ten.{form}"
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            pool.submit(tenfold, *paths).result()
            once, ten = pool.map(cost, paths)
        print(f"{form:6}{once[0]:9.1f}{ten[0]:7.1f}{once[1]:7.0f}{ten[1]:7.0f}", flush=True)


def paragraphs_of(source: str) -> list[str]:
    return [" ".join(part.split()) for part in re.split(r"\n\s*\n", source) if part.strip()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="GUM's CoNLL-U files, or with --book a plain text")
    parser.add_argument("--book", action="store_true")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--keep", type=Path, help="a folder for the files; those already there are used")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        if not any(folder.glob("*.pdf")):
            if args.book:
                book = paragraphs_of(args.corpus.read_text("utf-8-sig").replace("PROJECT GUTENBERG", ""))
                save(folder / "once", "A book", book)
            for doc in () if args.book else formats.read(args.corpus):
                if str(doc.id).split("_")[1] in GENRES:
                    title, *paragraphs = paragraphs_of(doc.text)
                    if len(title) > 100 or title.endswith("."):
                        title, paragraphs = "An article", [title, *paragraphs]
                    save(folder / str(doc.id), title, paragraphs)
            print_all(folder)
        scale(folder) if args.book else compare(folder, args.model)


if __name__ == "__main__":
    main()
