"""Model-made labels for pronouns and descriptions in the kinds of text that users bring. See README.md."""

from labels._entities import document, documents
from labels._judging import agreements, mistakes
from labels._kinds import passages, written_kinds, written_languages
from labels._sampler import training_text
from labels._sheets import check, sheet
from labels._store import Expression, Label, Passage, checksum, labelled

__all__ = [
    "Expression",
    "Label",
    "Passage",
    "agreements",
    "check",
    "checksum",
    "document",
    "documents",
    "labelled",
    "mistakes",
    "passages",
    "sheet",
    "training_text",
    "written_kinds",
    "written_languages",
]
