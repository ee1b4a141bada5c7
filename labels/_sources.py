"""The texts that passages are cut from, each as plain paragraphs parted by line breaks.

Stored offsets count characters in what these readers give, so a change to one breaks the checksums.
"""

from __future__ import annotations

import csv
import gzip
import io
import json
import re
import tarfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

HOME = Path(__file__).parent
GAP = "\f"
"""Stands, on a line of its own, for code or a table that was left out. No passage runs across it."""

Texts = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class Source:
    """`path` is in the folder of corpora, or in this one if it starts with `written/`.

    A source that training may also read with its own labels gives nothing to the dev set.
    """

    genre: str
    path: str
    members: str
    read: Callable[[str, str], Texts]
    for_dev: bool = True
    fewest_words: int = 200


def _tidy(paragraph: str) -> str:
    return " ".join(paragraph.split())


def _markup(name: str, text: str) -> Texts:
    """Markdown or reStructuredText, unwrapped, without links' targets and emphasis."""
    text = re.sub(r"\A---\n.*?\n---\n", "", text, flags=re.S)
    text = re.sub(r"^ *```.*?^ *```|<!--.*?-->", f"\n\n{GAP}\n\n", text, flags=re.S | re.M)
    text = re.sub(r"^([=~'^*\"-])\1{3,}$", "", text, flags=re.M)
    lines = []
    for block in re.split(r"\n *\n|\n(?= *(?:[*-]|\d+\.) )", text):
        line = re.sub(r"\[([^\]]+)\](?:\([^)]*\)|\[[^\]]*\])", r"\1", _tidy(block))
        line = re.sub(r"`([^`<]+) <[^>]+>`_+", r"\1", line).replace("``", "`")
        line = re.sub(r":pep:`(\d+)`", r"PEP \1", line)
        line = re.sub(r":\w+:(?=`)| ?\[#?[\w-]+\]_|^#+ |\*\*", "", line)
        line = re.sub(r"(?<![\w`])([*_])(\w[^*_`]*)\1(?![\w`])", r"\2", line)
        is_code = GAP in block or block.lstrip("\n").startswith("    ") or re.search(r"[{|]|^[<>.\[]", line)
        lines.append(GAP if is_code else line)
    yield name, "\n".join(filter(None, lines))


def _plain(name: str, text: str) -> Texts:
    yield name, "\n".join(filter(None, map(_tidy, text.splitlines())))


def _contract(name: str, text: str) -> Texts:
    """Without the footers of pages, and with a sentence that a page broke joined again."""
    text = re.sub(r"^(Source: .*|[\s\d-]+)$", "", text, flags=re.M)
    yield from _plain(name, re.sub(r"(?<=[a-z,])\s*\n\s*(?=[a-z])", " ", text))


def _tagged(name: str, text: str) -> Texts:
    """MASC's `word_TAG` tokens, joined as they were typed, near enough."""
    text = re.sub(r"_[^_\s]+(?=\s|$)", "", text)
    text = re.sub(r" ’ (?=(?:s|t|m|d|re|ve|ll)\b)", "’", text).replace("“ ", "“").replace(" ”", "”")
    lines = []
    for paragraph in re.split(r"\n\s*\n", text):
        line = re.sub(
            r" (?=[.,;:!?%)\]]|n['’]t\b|['’](?:s|m|d|re|ve|ll)\b)|(?<=[(\[$]) ", "", _tidy(paragraph)
        )
        line = re.sub(r'" ([^"]*?) "', r'"\1"', line)
        lines.append(re.sub(r"(?<=\w)- (?=\w)", "-", line))
    yield name, "\n".join(filter(None, lines))


def _tale(name: str, text: str) -> Texts:
    if not name.endswith(("old-sultan-story.csv", "/brother-sister-story.csv")):  # in FantasyCoref's dev set
        sections = "\n\n".join(row["text"] for row in csv.DictReader(io.StringIO(text)))
        yield name, "\n".join(filter(None, map(_tidy, re.split(r"\n\s*\n", sections))))


def _turns(turns: list[str]) -> str:
    return "\n".join(f"{('user', 'assistant')[n % 2]}: {_tidy(turn)}" for n, turn in enumerate(turns))


def _sgd(_: str, text: str) -> Texts:
    for dialogue in json.loads(text):
        yield dialogue["dialogue_id"], _turns([turn["utterance"] for turn in dialogue["turns"]])


def _camrest(_: str, text: str) -> Texts:
    for number, dialogue in enumerate(json.loads(text)):
        pairs = [(turn["usr"]["transcript"], turn["sys"]["sent"]) for turn in dialogue["dial"]]
        yield str(number), _turns([turn for pair in pairs for turn in pair])


_IN_CANARD_DEV = (
    "Ai Weiwei|Daniel Barenboim|Goo Goo Dolls|Irving Thalberg|Jessica Alba|Kurt Gödel|"
    "Mary Chapin Carpenter|Michael Bennett (theater)|Rogers Morton|Saosin|Spice Girls"
).split("|")


def _quac(_: str, text: str) -> Texts:
    for key, dialogue in json.loads(text).items():
        if (title := dialogue["title"]) not in _IN_CANARD_DEV:
            turns = [qa[part] for (qa, *_) in dialogue["qas"].values() for part in ("question", "answer")]
            turns[0] = f"I am reading about {title.split(' (')[0]}. {turns[0]}"
            yield f"{title} {key[:6]}", _turns(turns).replace("CANNOTANSWER", "I do not know.")


def _written(_: str, text: str) -> Texts:
    parts = re.split(r"^=== (.+)\n", text, flags=re.M)
    yield from zip(parts[1::2], map(str.strip, parts[2::2]), strict=True)


_DOCS, _MASC = "text_docs/train/", "text_masc/train/masc.tar.gz"
SOURCES = {
    "rust-book": Source("manuals", _DOCS + "rust-book.tar.gz", "src/ch*.md", _markup),
    "govuk-developer-docs": Source("manuals", _DOCS + "govuk-developer-docs.tar.gz", "*.md", _markup),
    "python-peps": Source("manuals", _DOCS + "python-peps.tar.gz", "*.rst", _markup),
    "github-site-policy": Source(
        "policies", _DOCS + "github-site-policy.tar.gz", "*.md", _markup, fewest_words=150
    ),
    "cuad": Source("contracts", "text_cuad/train/contracts.tar.gz", "*.txt", _contract),
    "craft": Source("papers", "craft/train", "*.txt", _plain, for_dev=False),
    "masc-technical": Source("papers", _MASC, "technical/*", _tagged, fewest_words=150),
    "masc-email": Source("mail", _MASC, "email/*", _tagged, fewest_words=120),
    "masc-letters": Source("mail", _MASC, "letters/*", _tagged),
    "written-mail": Source("mail", "written/mail.txt", "*", _written, fewest_words=0),
    "sgd": Source("dialogues", "text_sgd/train/dialogues.tar.gz", "*.json", _sgd, fewest_words=150),
    "camrest": Source("dialogues", "camrest/train", "*.json.gz", _camrest, for_dev=False, fewest_words=100),
    "quac": Source("follow-ups", "modelcoref/train", "quac-grounded.json.gz", _quac, fewest_words=80),
    "written-follow-ups": Source("follow-ups", "written/follow-ups.txt", "*", _written, fewest_words=0),
    "fairytaleqa": Source("tales", "fairytaleqa/train/stories.tar.gz", "section-stories/*.csv", _tale),
}


def _files(path: Path, pattern: str) -> Iterator[tuple[str, bytes]]:
    if path.name.endswith(".tar.gz"):
        with tarfile.open(path) as archive:
            for member in archive:
                if fnmatch(member.name, pattern) and (file := archive.extractfile(member)):
                    yield member.name, file.read()
    else:
        for each in sorted(path.glob(pattern)) if path.is_dir() else [path]:
            yield each.name, gzip.decompress(each.read_bytes()) if each.suffix == ".gz" else each.read_bytes()


@cache
def texts(name: str, corpora: Path) -> dict[str, str]:
    """The documents of a source, by their names."""
    source = SOURCES[name]
    path = (HOME if source.path.startswith("written/") else corpora) / source.path
    return {
        document: text
        for member, content in _files(path, source.members)
        for document, text in source.read(member, content.decode(errors="replace").replace("\r\n", "\n"))
    }
