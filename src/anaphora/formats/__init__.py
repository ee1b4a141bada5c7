"""Read and write coreference files: `read` and `write` serve every format."""

from anaphora.formats._jsonl import CHATS, dumps, json_pieces
from anaphora.formats._known import corrections_by_document, read_cast, read_corrections
from anaphora.formats._mention_table import csv_text
from anaphora.formats._reading import files, read, walk
from anaphora.formats._registry import FORMATS as _FORMATS
from anaphora.formats._writing import output_format, write, writer
from anaphora.formats.documents import TEXT_FORMS, parse

READABLE = tuple(_FORMATS)
"""The names of the formats that `read` takes."""

WRITABLE = tuple(name for name, entry in _FORMATS.items() if entry.output)
"""The names of the formats that `write` takes."""

__all__ = [
    "CHATS",
    "READABLE",
    "TEXT_FORMS",
    "WRITABLE",
    "corrections_by_document",
    "csv_text",
    "dumps",
    "files",
    "json_pieces",
    "output_format",
    "parse",
    "read",
    "read_cast",
    "read_corrections",
    "walk",
    "write",
    "writer",
]
