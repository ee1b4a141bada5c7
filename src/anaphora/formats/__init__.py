"""Read and write coreference files: `read` and `write` serve every format."""

from anaphora.formats._reading import files, read
from anaphora.formats._registry import FORMATS as _FORMATS
from anaphora.formats._writing import write, writer

READABLE = tuple(_FORMATS)
"""The names of the formats that `read` takes."""

WRITABLE = tuple(name for name, entry in _FORMATS.items() if entry.output)
"""The names of the formats that `write` takes."""

__all__ = ["READABLE", "WRITABLE", "files", "read", "write", "writer"]
