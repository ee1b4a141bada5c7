"""The corpora that come as a row for each word, or as offsets."""

from __future__ import annotations

import csv
import gzip
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from anaphora import Document
from anaphora.document import ROOT
from scripts.languages.shared import Labelled, archived, root, with_chains

_LATVIAN_TAGS = dict(
    zip(
        "np n v a p r s cc cs m q z".split(),
        "PROPN NOUN VERB ADJ PRON ADV ADP CCONJ SCONJ NUM PART PUNCT".split(),
        strict=True,
    )
)
_HUNGARIAN_LINKS = ("coref", "prs", "dem", "refl", "rel")
_HUNGARIAN_MODIFIERS = ("DET", "ATT", "POSS", "NE", "NAME", "NUM")


def _conll(text: str, word: int, speaker: int | None) -> Iterator[Document]:
    """CoNLL with the word and the speaker in these columns. A bracket without its partner is passed over."""
    for name, body in re.findall(r"(?s)#begin document \((.*?)\)[^\n]*\n(.*?)#end document", text):
        blocks = re.split(r"\n\s*\n", body.strip())
        tables = [[line.split("\t") for line in block.splitlines()] for block in blocks]
        speakers = speaker and [
            None if table[0][speaker] == "_stage" else table[0][speaker] for table in tables
        ]
        words = [[row[word] for row in table] for table in tables]
        opened, found = defaultdict[str, list[int]](list), list[Labelled]()
        for number, row in enumerate(row for table in tables for row in table):
            for opens, label, closes in re.findall(r"(\(?)(\d+)(\)?)", row[-1]):
                opened[label] += [number] * bool(opens)
                if closes and opened[label]:
                    found.append((label, opened[label].pop(), number + 1))
        yield with_chains(
            Document.from_words(words, speakers=speakers or None, id=name), found, in_words=True
        )


def gerdracor(folder: Path, _: object) -> Iterator[Document]:
    """The speakers' headings are in the text, so every other training act goes without its speakers."""
    for number, (_name, text) in enumerate(archived(folder, ".conll")):
        yield from _conll(text, 3, None if number % 2 and folder.name == "train" else 9)


def democrat(folder: Path, _: object) -> Iterator[Document]:
    """Train is two tables in an archive, and dev is CoNLL."""
    for path in folder.glob("*.conll.gz"):
        yield from _conll(gzip.decompress(path.read_bytes()).decode(), 1, None)
    for path in folder.glob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            tokens, mentions = (
                list(csv.DictReader(archive.read(f"{name}.csv").decode().splitlines()))
                for name in ("tokens", "mentions")
            )
        for name, own in groupby(tokens, itemgetter("text_id")):
            sentences = [[row["string"] for row in rows] for _, rows in groupby(own, itemgetter("sent_id"))]
            found = [
                (row["chain_id"], int(row["text_start"]), int(row["text_end"]) + 1)
                for row in mentions
                if row["text_id"] == name
            ]
            yield with_chains(Document.from_words(sentences, id=name), found, in_words=True)


def koconovel(folder: Path, _: object) -> Iterator[Document]:
    """As the all-knowing narrator sees it, and with mentions that leave their particles out."""
    rows: dict[str, dict] = defaultdict(dict)  # type: ignore[type-arg]
    for _name, text in archived(folder, ".jsonl"):
        for row in map(json.loads, text.splitlines()):
            rows[row["doc_id"]] |= row
    for name, row in rows.items():
        chains = enumerate(row.get("omniscent_separate", ()))
        found = [
            (number, int(start), int(end))
            for number, chain in chains
            for start, end, words, *_ in chain
            if words and row["text"][int(start) : int(end)] == words
        ]
        yield with_chains(Document(row["text"], name), found)


def fullstack(folder: Path, _: object) -> Iterator[Document]:
    """WebAnno's tables, with their trees. Each file names its columns, and some have no coreference."""
    for name, text in archived(folder, ".tsv"):
        names = ["id", "span", "word"]
        names += [each for layer in re.findall(r"(?m)^#T_.*?\|(.*?)\r?$", text) for each in layer.split("|")]
        lines = re.findall(r"(?m)^\d+-\d+\t.*", text)
        if not {"referenceRelation", "DependencyType", "PosValue"} <= {*names}:
            continue
        rows = [dict(zip(names, line.split("\t"), strict=False)) for line in lines]
        sentences = groupby(rows, lambda row: row["id"].split("-")[0])
        doc = Document.from_words(
            [[row["word"].replace("\\", "") or "_" for row in own] for _, own in sentences]
        )
        doc.id, numbers = name, {row["id"]: number for number, row in enumerate(rows)}
        parents = names[names.index("DependencyType") + 2]
        spans: dict[tuple[str, str], list[int]] = defaultdict(list)
        for number, (word, row) in enumerate(zip(doc.words, rows, strict=True)):
            for key in re.findall(r"->(\d+)-(\d+)", row["referenceRelation"]):
                spans[key].append(number)
            tag = row["PosValue"]
            word.upos = _LATVIAN_TAGS.get(tag[:2]) or _LATVIAN_TAGS.get(tag[:1], "X")
            arcs = zip(
                *(row[each].split("|") for each in ("flavor", "DependencyType", parents)), strict=False
            )
            for flavour, relation, parent in arcs:
                if flavour == "basic" and parent in numbers:
                    word.deprel, word.head = relation, ROOT if relation == "root" else numbers[parent]
                    word.upos = "AUX" if relation.startswith(("aux", "cop")) else word.upos
        found = [(chain, own[0], own[-1] + 1) for (chain, _), own in spans.items()]
        yield with_chains(doc, found, in_words=True)


def korkor(folder: Path, _: object) -> Iterator[Document]:
    """Links join head words. A phrase has the modifiers before its head. Dropped pronouns are left out."""
    for path in sorted(folder.glob("*.conllup")):
        blocks = re.split(r"\n\s*\n", path.read_text("utf-8").strip())
        tables = [[line.split("\t") for line in block.splitlines() if line[0] != "#"] for block in blocks]
        links: dict[Hashable, Hashable] = {
            f"{number}:{row[0]}": row[8]
            for number, table in enumerate(tables, 1)
            for row in table
            if row[9] in _HUNGARIAN_LINKS
        }
        tables = [
            [row for row in table if row[0].isdigit() and row[1] not in ("DROP", "KOPULA")]
            for table in tables
        ]
        linked, found, offset = {*links, *links.values()}, list[Labelled](), 0
        for number, table in enumerate(tables, 1):
            for last, row in enumerate(table):
                if (key := f"{number}:{row[0]}") in linked and row[4] in ("NOUN", "PROPN", "PRON"):
                    first, inside = last, {row[0]}
                    while (
                        first
                        and table[first - 1][7] in inside
                        and (table[first - 1][6] in _HUNGARIAN_MODIFIERS or table[first - 1][7] != row[0])
                    ):
                        first -= 1
                        inside.add(table[first][0])
                    found.append((root(links, key), offset + first, offset + last + 1))
            offset += len(table)
        doc = Document.from_words([[row[1] for row in table] for table in tables], id=path.stem)
        doc = with_chains(doc, found, in_words=True)
        doc.chains = [chain for chain in doc.chains if len(chain.mentions) > 1]
        yield doc
