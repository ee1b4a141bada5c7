"""The tables of a book, and the files that they are written to."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from anaphora._files import PathLike, atomic_write, staging
from anaphora._graphml import graphml
from anaphora.characters._book import Book
from anaphora.characters._page import page
from anaphora.characters._people import people
from anaphora.characters._tables import COLUMNS, Row, tables
from anaphora.discourse import describe
from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.formats import csv_text
from anaphora.text import align

_FORMAT = 1
_NETWORKS = {"speaks_to": True, "appears_with": False}  # Whether each is directed.
_PAGE = "index.html"
_LONGEST_CELL = 32_000  # Excel breaks a row at a cell of over 32,767 characters.
_NODE_KEYS = dict.fromkeys(("label", "gender", "pronouns"), "string") | dict.fromkeys(
    ("mentions", "quotations", "words_spoken", "first_chapter"), "int"
)

FILES = (*(f"{name}.csv" for name in COLUMNS), *(f"{name}.graphml" for name in _NETWORKS), _PAGE)


@dataclass(frozen=True)
class Study:
    """What `study` finds. Each table is a list of rows, as `pandas.DataFrame` takes them."""

    title: str
    characters: list[Row]
    quotations: list[Row]
    attributes: list[Row]
    chapters: list[Row]
    presence: list[Row]
    speaks_to: list[Row]
    appears_with: list[Row]

    def page(self) -> str:
        """The cast, a chart of presence and the networks, as one web page that loads nothing."""
        return page(self.title, {name: getattr(self, name) for name in COLUMNS})

    def write(self, folder: PathLike) -> None:
        """Write each table as CSV, the networks as GraphML too, and the page: all of them, or none."""
        with staging(folder) as staged:
            for name, columns in COLUMNS.items():
                rows = ([_fitted(row[column]) for column in columns] for row in getattr(self, name))
                # By the byte-order mark, Excel knows UTF-8.
                _write(staged / f"{name}.csv", "\ufeff" + csv_text([columns, *rows]))
            for name, directed in _NETWORKS.items():
                _write(staged / f"{name}.graphml", self._graphml(name, directed))
            _write(staged / _PAGE, self.page())

    def _graphml(self, name: str, directed: bool) -> str:
        # Gephi takes `label` for a node's label, and a `weight` that is a double for an edge's.
        edge_keys = {"weight": "double"} | dict.fromkeys({"words"} & set(COLUMNS[name]), "int")
        return graphml(
            {"graph": {"format": "int"}, "node": _NODE_KEYS, "edge": edge_keys},
            {"format": _FORMAT},
            ((str(row["id"]), row | {"label": row["name"]}) for row in self.characters),
            ((str(row["source"]), str(row["target"]), row) for row in getattr(self, name)),
            directed=directed,
        )

    def __repr__(self) -> str:
        return f"Study({self.title!r}, characters={len(self.characters)}, chapters={len(self.chapters)})"


def _fitted(cell: object) -> object:
    return cell[:_LONGEST_CELL] + "…" if isinstance(cell, str) and len(cell) > _LONGEST_CELL else cell


def _write(path: Path, text: str) -> None:
    with atomic_write(path) as file:
        file.write(text)


def study(doc: Document, *, min_mentions: int = 2, threshold: float = 0.0) -> Study:
    """The characters of a resolved book, with what they say and do and whom they meet.

    Someone with fewer than `min_mentions` is left out. A mention or a speaker whose confidence is under
    `threshold` is not counted. The document is not changed.
    """
    if not isinstance(doc, Document):
        raise InputError(f"cannot study a {type(doc).__name__}: give a document, as a resolver returns it")
    if not (min_mentions >= 1 and 0 <= threshold <= 1):
        raise InputError("min_mentions must be at least 1, and the threshold from 0 to 1")
    if doc.text.strip() and not doc.chains and doc.scheme is None:
        raise InputError("the document has no chains; resolve it first")
    book = Book(_described(doc), threshold)
    return Study(doc.title or doc.id or "", **tables(book, people(book, min_mentions)))


def _described(doc: Document) -> Document:
    """A corpus's chains come without aliases, genders and speakers."""
    if any(chain.salience is not None for chain in doc.chains):
        return doc
    doc = align(deepcopy(doc))
    describe(doc)
    return doc
