"""Write GraphML, for Gephi, NetworkX or Neo4j."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any
from xml.etree import ElementTree

Data = Mapping[str, Any]

_NOT_XML = re.compile("[^\t\n\r -~\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def graphml(
    keys: Mapping[str, Mapping[str, str]],
    graph: Data,
    nodes: Iterable[tuple[str, Data]],
    edges: Iterable[tuple[str, str, Data]],
    *,
    directed: bool = True,
) -> str:
    """`keys` gives, for `graph`, `node` and `edge`, the names of the data to write and their GraphML types.

    No name may stand under two of them. GraphML has no lists, so those are JSON strings. None is left out.
    """
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for owner, types in keys.items():
        for name, kind in types.items():
            attributes = {"id": name, "for": owner, "attr.name": name, "attr.type": kind}
            ElementTree.SubElement(root, "key", attributes)

    def add(parent: ElementTree.Element, tag: str, data: Data, **attributes: str) -> ElementTree.Element:
        element = ElementTree.SubElement(parent, tag, dict(attributes))
        for key in keys.get(tag, ()):
            if (value := data.get(key)) is not None:
                is_json = isinstance(value, list | bool)
                text = json.dumps(value, ensure_ascii=False) if is_json else str(value)
                ElementTree.SubElement(element, "data", key=key).text = _NOT_XML.sub("\ufffd", text)
        return element

    whole = add(root, "graph", graph, edgedefault="directed" if directed else "undirected")
    for name, data in nodes:
        add(whole, "node", data, id=name)
    for number, (source, target, data) in enumerate(edges):
        add(whole, "edge", data, id=f"r{number}", source=source, target=target)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
