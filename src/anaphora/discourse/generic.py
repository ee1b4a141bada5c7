"""Generic *you*, which means anyone: "You never know"."""

from __future__ import annotations

from anaphora.document import Document, Mention
from anaphora.english.syntax import Tree


def generic_you(doc: Document, tree: Tree) -> list[Mention]:
    """The second-person mentions that address nobody."""
    return []
