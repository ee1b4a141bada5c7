"""The table of formats, and how to tell which one a file is in."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.formats import (
    _brat as brat,
    _conll as conll,
    _conll_ua as conll_ua,
    _conllu as conllu,
    _craft as craft,
    _e2e as e2e,
    _gap as gap,
    _jsonl as jsonl,
    _litbank as litbank,
    _mention_table as mention_table,
    _mmax as mmax,
    _plain as plain,
    _table as table,
    _tne as tne,
    _winobias as winobias,
    documents,
)
from anaphora.formats._conllu_output import ConlluOutput
from anaphora.formats._output import Output
from anaphora.formats._rows import find_header
from anaphora.formats._source import Source, plain_name


@dataclass(frozen=True)
class Format:
    """A format's reader and writer, and the endings of the file names that it goes by.

    A format that `is_prose` may quote any other, so its ending counts for more than its content.
    """

    read: Callable[[Source], Iterator[Document]]
    output: type[Output] | None
    endings: tuple[str, ...]
    is_prose: bool = False


# Where two formats share an ending, the first is the one that the ending stands for.
FORMATS = {
    "text": Format(plain.read, None, (".txt", ".text", ".rst")),
    "markdown": Format(documents.read_markdown, None, (".md", ".markdown"), is_prose=True),
    "html": Format(documents.read_html, None, (".html", ".htm", ".xhtml"), is_prose=True),
    "vtt": Format(documents.read_vtt, None, (".vtt",), is_prose=True),
    "srt": Format(documents.read_srt, None, (".srt",), is_prose=True),
    "eml": Format(documents.read_eml, None, (".eml",), is_prose=True),
    "mbox": Format(documents.read_mbox, None, (".mbox",), is_prose=True),
    "pdf": Format(documents.read_pdf, None, (".pdf",), is_prose=True),
    "docx": Format(documents.read_docx, None, (".docx",), is_prose=True),
    "epub": Format(documents.read_epub, None, (".epub",), is_prose=True),
    "json": Format(jsonl.read, jsonl.JsonOutput, (".json",)),
    "jsonl": Format(jsonl.read, jsonl.LinesOutput, (".jsonl", ".ndjson")),
    "conll": Format(conll.read, conll.ConllOutput, (".conll", "_conll", ".conll2012")),
    "conllu": Format(conllu.read, ConlluOutput, (".conllu", ".conllup")),
    "e2e": Format(e2e.read, e2e.E2eOutput, (".jsonlines", ".jsonl")),
    "brat": Format(brat.read, brat.BratOutput, (".ann",)),
    "csv": Format(table.read, mention_table.CsvOutput, (".csv",)),
    "tsv": Format(table.read, mention_table.TsvOutput, (".tsv",)),
    "mmax": Format(mmax.read, None, ("_words.xml", "_level.xml", ".mmax")),
    "conll-ua": Format(conll_ua.read, None, (".conllua",)),
    "gap": Format(gap.read, None, (".tsv",)),
    "winobias": Format(winobias.read, None, (".txt.dev", ".txt.test")),
    "litbank": Format(litbank.read, None, (".ann",)),
    "tne": Format(tne.read, None, (".jsonl",)),
    "craft": Format(craft.read, None, ()),
}
_ALIASES = {
    "txt": "text",
    "md": "markdown",
    "htm": "html",
    "webvtt": "vtt",
    "email": "eml",
    "word": "docx",
    "conll2012": "conll",
    "conll-2012": "conll",
    "ontonotes": "conll",
    "conll-u": "conllu",
    "corefud": "conllu",
    "jsonlines": "e2e",
    "e2e-coref": "e2e",
    "mmax2": "mmax",
    "conllua": "conll-ua",
}
_SIGNATURES = {
    "pdf": re.compile(rb"%PDF-"),
    "epub": re.compile(rb"PK\x03\x04.{26}mimetype.{0,64}application/epub", re.DOTALL),
    "docx": re.compile(rb"PK\x03\x04.*word/(_rels/)?document", re.DOTALL),
    "vtt": re.compile(rb"(\xef\xbb\xbf)?WEBVTT\s"),
    "html": re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html[\s>])", re.IGNORECASE),
}
_JSON_START = re.compile(r'(\[\s*)?\{\s*"[^"]*"\s*:')
_JSON_KEY = re.compile(r'(?<!\\)"(chains|text|nps|sentences|doc_key|clusters)"\s*:')
_CONLLU_ROW = re.compile(r"(?:1|1-\d+|0\.1)(?:\t[^\t]*){9}|(?:1|1-\d+)(?: +\S+){5} +(?:\d+|_)(?: +\S+){3}")


def canonical(name: str, *, writing: bool = False) -> str:
    """The format's name in `FORMATS`."""
    known = [key for key, entry in FORMATS.items() if entry.output or not writing]
    key = _ALIASES.get(name.lower(), name.lower())
    if key not in known:
        verb = "write" if writing else "read"
        raise InputError(f"cannot {verb} the format {name!r}; choose from {', '.join(known)}")
    return key


def by_name(path: Path) -> str | None:
    """The format that the ending of a file's name stands for."""
    name = plain_name(path).lower()
    return next((key for key, entry in FORMATS.items() if name.endswith(entry.endings)), None)


def _json_kind(text: str) -> str:
    keys = set(_JSON_KEY.findall(text))
    if "chains" in keys:
        return "jsonl"
    if "sentences" in keys and ("text" not in keys or keys & {"doc_key", "clusters"}):
        return "e2e"
    return "tne" if "nps" in keys and '"np_relations"' in text else "jsonl"


def _column_kind(source: Source) -> str | None:
    """Tell the CoNLL formats apart by the comments at the top and the first row."""
    has_comments = False
    for line in source.head():
        if conll.BEGIN.match(line):
            return "conll"
        if not line.startswith("#"):
            if "(EntityID=" in line and len(line.split()) > 10:
                return "conll-ua"
            is_row = _CONLLU_ROW.fullmatch(line) or (has_comments and re.match(r"\d\S*\t", line))
            return "conllu" if is_row else None
        key, value = conllu.comment(line)
        if key == "global.columns" and "IDENTITY" in value.upper().split():
            return "conll-ua"
        has_comments |= key in ("newdoc", "newdoc id", "global.Entity", "global.columns", "sent_id")
    return None


def by_content(source: Source) -> str | None:
    """The format of a file that shows it beyond doubt in its first lines."""
    first = next(source.head(), "")
    if _JSON_START.match(first) and first.endswith("}"):
        return _json_kind(first)
    if kind := _column_kind(source):
        return kind
    top = list(islice(source.head(), 10))
    if first.startswith(("{", "[")) and _JSON_START.match("".join(top[:4])):
        return _json_kind("".join(source.head()))
    objects = [line for line in top if _JSON_START.match(line) and line.endswith("}")]
    if len(objects) > len(top) / 2 or (objects and len(top) == 2):
        return _json_kind(objects[0])  # JSON Lines whose first record is damaged.
    if first.startswith("<"):
        start = "".join(top)[:2000]
        if "<knowtator-project" in start:
            return "craft"
        return "mmax" if re.search("<(markables|words|mmax_project)[ >]", start) else None
    if first.startswith("T") and "\t" in first and brat.SPAN.fullmatch(first):
        return "brat"
    if re.match(r"(MENTION\tT|QUOTE\tQ)\d", first):
        return "litbank"
    if find_header([line for line in top if "offset" in line[:500].lower()], gap.is_header):
        return "gap"
    if top and all(
        winobias.LINE.fullmatch(line) and re.search(r"\[(s?he|her|him|his)\]", line) for line in top
    ):
        return "winobias"
    return None


def detect(source: Source) -> str:
    """The format that the content shows, else the one that the name stands for, else plain text."""
    named = by_name(Path(source.name))
    if named and FORMATS[named].is_prose:
        return named
    # Only a file that is asked for is known by these: a folder's nameless files stay out of a batch.
    for name, signature in _SIGNATURES.items():
        if signature.match(source.start()):
            return name
    found = by_content(source)
    if found in ("e2e", "tne") and source.options.text_column:
        return "jsonl"
    return found or named or "text"
