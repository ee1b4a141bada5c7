"""XML as elements that know their line, without namespaces and without entities of its own."""

from __future__ import annotations

from dataclasses import dataclass, field
from xml.parsers import expat

from anaphora.errors import InputError
from anaphora.formats._source import Source


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    line: int
    text: str = ""
    children: list[Element] = field(default_factory=list)

    def need(self, name: str) -> str:
        """The value of an attribute that must be there."""
        if name not in self.attributes:
            raise InputError(f"<{self.tag}> has no {name}", line=self.line)
        return self.attributes[name]


def elements(source: Source) -> list[Element]:
    """All the elements of a file, in order."""
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    found: list[Element] = []
    opened = [Element("", {}, 0)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag.rpartition(":")[2], attributes, parser.CurrentLineNumber + skipped)
        opened[-1].children.append(element)
        opened.append(element)
        found.append(element)

    def characters(text: str) -> None:
        if not opened[-1].children:
            opened[-1].text += text

    def refuse_entity(*_: object) -> None:
        raise InputError("XML that declares entities is not read", source.name, parser.CurrentLineNumber)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: opened.pop()
    parser.CharacterDataHandler = characters
    parser.EntityDeclHandler = refuse_entity
    text = source.text()
    skipped = text.count("\n", 0, len(text) - len(text.lstrip()))
    try:
        parser.Parse(text.lstrip().encode("utf-8", "replace"), True)
    except expat.ExpatError as error:
        cause = f"not well-formed XML: {expat.ErrorString(error.code)}"
        raise InputError(cause, source.name, error.lineno + skipped) from None
    return found
