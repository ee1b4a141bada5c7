"""What every writer is: something that turns documents into text, and keeps a list of what it drops."""

from __future__ import annotations

from anaphora.document import Document


class Output:
    """One output file in the making. `count` is the number of documents written so far."""

    def __init__(self) -> None:
        self.count = 0
        self.dropped: dict[str, None] = {}

    def render(self, doc: Document) -> str:
        """The text to write for the next document."""
        raise NotImplementedError

    def finish(self) -> str:
        """The text that ends the file."""
        return ""

    def drop(self, *things: str) -> None:
        """Note something that the format cannot hold, for the one warning at the end."""
        self.dropped |= dict.fromkeys(things)

    def name_of(self, doc: Document) -> str:
        """A document's id on one line, or a number for one that has none."""
        return " ".join((doc.id or "").split()) or f"document-{self.count + 1}"
