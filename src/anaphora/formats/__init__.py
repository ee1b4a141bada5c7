"""Read and write coreference files: `read` and `write` serve every format."""

from anaphora.formats._jsonl import dumps
from anaphora.formats._reading import files, read, walk
from anaphora.formats._registry import FORMATS as _FORMATS
from anaphora.formats._writing import output_format, write, writer

READABLE = tuple(_FORMATS)
"""The names of the formats that `read` takes."""

WRITABLE = tuple(name for name, entry in _FORMATS.items() if entry.output)
"""The names of the formats that `write` takes."""

__all__ = ["READABLE", "WRITABLE", "dumps", "files", "output_format", "read", "walk", "write", "writer"]
