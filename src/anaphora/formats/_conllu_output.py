"""Write CorefUD CoNLL-U."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from anaphora.document import Chain, Document, Mention, Span
from anaphora.english import tree_head
from anaphora.formats._build import anchors, merged
from anaphora.formats._conllu import META_KEYS, comment
from anaphora.formats._conllu_lines import new_lines, original_lines, row_kind
from anaphora.formats._corefud import STANDARD_FIELDS, Node
from anaphora.formats._output import Output, without_crossing

_HELD = {
    "text",
    "spacing",
    "words and sentences",
    "speakers",
    "syntax",
    "part-of-speech tags",
    "zero mentions",
    "gaps in discontinuous mentions",
    "mention heads",
    "entity types",
    "information status",
    "mention attributes",
    "bridging",
    "split antecedents",
}
_LABEL = re.compile(r"[^\s()\[\]|=<,:-]+")
_UNSAFE_IN_FIELD = re.compile(r"[\s()|=-]")
_UNSAFE_IN_VALUE = re.compile(r"[\s()|=,:<%-]")


def _escape(text: str, unsafe: re.Pattern[str] = _UNSAFE_IN_VALUE) -> str:
    return unsafe.sub(lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), text)


def _nodes(sentences: list[list[str]]) -> list[Node]:
    nodes, counts = [], {"word": 0, ".": 0}
    for kind in (row_kind(line) for lines in sentences for line in lines):
        if kind in counts:
            nodes.append(Node(counts[kind], kind == "."))
            counts[kind] += 1
    return nodes


def _parts(mention: Mention, position: dict[Node, int]) -> list[Span]:
    """The runs of node positions that a mention covers."""
    spans = [(position[Node(a, False)], position[Node(b - 1, False)] + 1) for a, b in mention.word_spans]
    return merged(
        spans + [(position[Node(n, True)], position[Node(n, True)] + 1) for n in mention.empty_nodes]
    )


def _writable(placed: list[tuple[Mention, list[Span]]]) -> Iterator[tuple[Mention, list[Span]]]:
    """Those of a chain's mentions whose brackets and parts a reader would pair as they are meant."""
    fitting = without_crossing([parts[0] for _, parts in placed if len(parts) == 1], may_touch=True)
    around: list[list[Span]] = []
    for mention, parts in sorted(placed, key=lambda each: (each[1][0][0], -each[1][-1][1])):
        if len(parts) == 1:
            if parts[0] in fitting:
                yield mention, parts
            continue
        start, end = parts[0][0], parts[-1][1]
        around = [other for other in around if other[-1][1] > start]
        stretches = [pairwise(border for part in other for border in part) for other in around]
        if all(any(a <= start and end <= b for a, b in stretch) for stretch in stretches):
            around.append(parts)
            yield mention, parts


class ConlluOutput(Output):
    """The lines that a document was read with, or new ones, with its coreference in the MISC column."""

    def __init__(self) -> None:
        super().__init__()
        self._fields = ""
        self._used_labels: set[str] = set()

    def render(self, doc: Document) -> str:
        doc = self.with_words(doc)
        if not doc.words:
            self.drop("documents without words")
            return ""
        original = original_lines(doc)
        is_as_read = bool(original) and all("label" in chain.attributes for chain in doc.chains)
        fields = doc.source["conllu"]["fields"] if is_as_read and doc.chains else STANDARD_FIELDS
        # Readers take the first document's fields for the whole file.
        self._fields = self._fields or fields
        held = _HELD | ({"other conllu fields"} if original else set())
        self.drop_all_but(doc, held | ({"metadata"} if set(doc.meta) <= set(META_KEYS) else set()))
        sentences = original or list(new_lines(doc, self.name_of(doc)))
        nodes = _nodes(sentences)
        annotation = self._annotation(doc, nodes, is_as_read)

        result = [f"# newdoc id = {self.name_of(doc)}" if doc.id else "# newdoc"]
        result.append(f"# global.Entity = {self._fields}")
        position = 0
        for lines in sentences:
            for line in lines:
                if row_kind(line) in ("word", "."):
                    line = _with_misc(line, annotation[position]) if position in annotation else line
                    position += 1
                elif comment(line)[0] in ("newdoc", "newdoc id", "global.Entity"):
                    continue
                result.append(line)
            result.append("")
        return "\n".join(result) + "\n"

    def _labels(self, doc: Document, is_as_read: bool) -> dict[int, str]:
        """A label for each chain: its own if it can stay. An `eid` is not used twice in a file."""
        used = self._used_labels if "eid" in self._fields.split("-") else set()
        labels = {}
        for chain in doc.chains:
            label = chain.attributes.get("label", "") if is_as_read else ""
            number = len(used)
            while label in used or not _LABEL.fullmatch(label):
                number += 1
                label = f"e{number}"
            used.add(label)
            labels[chain.id] = label
        return labels

    def _annotation(self, doc: Document, nodes: list[Node], is_as_read: bool) -> dict[int, dict[str, str]]:
        """The values of `Entity`, `Bridge` and `SplitAnte` at each node position."""
        position = {node: number for number, node in enumerate(nodes)}
        labels = self._labels(doc, is_as_read)
        brackets: list[tuple[int, int, int, str]] = []
        links: dict[tuple[int, str], list[str]] = {}
        for chain in doc.chains:
            label = labels[chain.id]
            placed = list(_writable([(m, _parts(m, position)) for m in chain.mentions]))
            if len(placed) < len(chain.mentions):
                self.drop("mentions that cross another of their chain")
            for mention, parts in placed:
                own = [node for first, end in parts for node in nodes[first:end]]
                values = self._values(doc, chain, mention, own, is_as_read)
                for index, (first, end) in enumerate(parts, 1):
                    tag = f"{label}[{index}/{len(parts)}]" if len(parts) > 1 else label
                    opening = "(" + "-".join(tag if v is None else v for v in values)
                    if end - first == 1:
                        brackets.append((first, 2, 0, opening + ")"))
                    else:
                        brackets += [(first, 1, -end, opening), (end - 1, 0, -first, tag + ")")]
                for anchor, relation in anchors(mention):
                    if anchor in labels:
                        link = f"{labels[anchor]}<{label}:{_escape(relation)}".rstrip(":")
                        links.setdefault((parts[0][0], "Bridge"), []).append(link)
            for member in chain.members:
                if member in labels and placed:
                    links.setdefault((placed[0][1][0][0], "SplitAnte"), []).append(
                        f"{labels[member]}<{label}"
                    )
        annotation: dict[int, dict[str, str]] = {}
        for at, group in groupby(sorted(brackets, key=lambda b: b[:3]), lambda bracket: bracket[0]):
            here = list(group)
            if not any(kind == 1 for _, kind, _, _ in here):  # Nest them: (e2)e1) and not e1)(e2).
                here.sort(key=lambda bracket: -bracket[1])
            annotation[at] = {"Entity": "".join(bracket[3] for bracket in here)}
        for (at, key), found in links.items():
            annotation[at][key] = ",".join(found)
        return annotation

    def _values(
        self, doc: Document, chain: Chain, mention: Mention, own: list[Node], is_as_read: bool
    ) -> list[str | None]:
        """The fields of a mention's opening bracket, with None for its label."""
        names = self._fields.split("-")
        other = {k: v for k, v in mention.attributes.items() if k not in ("bridge", "other_anchors")}
        values = {
            name: _escape(other.pop(name), _UNSAFE_IN_FIELD)
            for name in names
            if name in other and name != "other"
        }
        if mention.status and "infstat" not in mention.attributes:
            other["status"] = mention.status
        types = (mention.entity_type, None) if is_as_read else (chain.entity_type, mention.entity_type)
        values["etype"] = _escape(types[0] or types[1] or "")
        values["other"] = ",".join(f"{_escape(key)}:{_escape(value)}" for key, value in other.items())
        word = tree_head(doc.words, mention) if mention.head is None else mention.head
        head = (word, False) if mention.empty_head is None else (mention.empty_head, True)
        # CorefUD's tools need a number, and take the first word where they know no head.
        values["head"] = str(own.index(head) + 1) if head in own else "1"
        if other and "other" not in names:
            self.drop("mention attributes")
        if values["etype"] and "etype" not in names:
            self.drop("entity types")
        if "head" not in names and not is_as_read and mention.head is not None:
            self.drop("mention heads")
        key = "eid" if "eid" in names else "GRP"
        result = [None if name == key else values.get(name, "") for name in names]
        while result and result[-1] == "":
            result.pop()
        return result


def _with_misc(line: str, annotation: dict[str, str]) -> str:
    """A row with these keys in its MISC cell, each where the alphabet puts it."""
    rest, _, misc = line.rpartition("\t")
    items = [] if misc == "_" else misc.split("|")
    for key, value in annotation.items():
        at = next((n for n, item in enumerate(items) if item.lower() > key.lower()), len(items))
        items.insert(at, f"{key}={value}")
    return f"{rest}\t{'|'.join(items)}"
