"""Entities and their relations as a graph, in JSON and GraphML."""

from __future__ import annotations

import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from anaphora.document import Chain, Document, Mention
from anaphora.english import Tree

FORMAT = 1

# A mention is paired with this many before it in its sentence, so that an endless sentence stays linear.
_CO_MENTION_REACH = 12
_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_NODE_KEYS = {
    **dict.fromkeys(("label", "type", "gender", "number", "aliases", "descriptions"), "string"),
    "salience": "double",
    "mentions": "int",
    **dict.fromkeys(("documents", "collection_id", "link_id", "link_title", "link_url"), "string"),
}
_EDGE_KEYS = {"relation": "string", "weight": "int"}


@dataclass(slots=True)
class EntityGraph:
    """Entities and relations as JSON data. A mention's `document` is a place in `documents`, the ids."""

    documents: list[str | None]
    entities: list[dict[str, Any]]
    relations: list[dict[str, Any]]

    def to_dict(self) -> dict[str, Any]:
        """The graph with its format version."""
        return {
            "format": FORMAT,
            "documents": self.documents,
            "entities": self.entities,
            "relations": self.relations,
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False) + "\n"

    def to_graphml(self) -> str:
        """The graph for Gephi, NetworkX or Neo4j. GraphML has no lists, so they are JSON strings."""
        root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
        for owner, keys in (("graph", {"format": "int"}), ("node", _NODE_KEYS), ("edge", _EDGE_KEYS)):
            for name, kind in keys.items():
                attributes = {"id": name, "for": owner, "attr.name": name, "attr.type": kind}
                ElementTree.SubElement(root, "key", attributes)
        graph = _add(root, "graph", {"edgedefault": "directed"}, {"format": FORMAT})
        for entity in self.entities:
            documents = dict.fromkeys(mention["document"] for mention in entity["mentions"])
            values = entity | {
                "label": entity["name"],
                "mentions": len(entity["mentions"]),
                "documents": [self.documents[number] for number in documents],
                **{f"link_{name}": value for name, value in (entity["link"] or {}).items()},
            }
            _add(graph, "node", {"id": entity["id"]}, {name: values.get(name) for name in _NODE_KEYS})
        for number, edge in enumerate(self.relations):
            ends = {"id": f"r{number}", "source": edge["source"], "target": edge["target"]}
            _add(graph, "edge", ends, {name: edge[name] for name in _EDGE_KEYS})
        ElementTree.indent(root)
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'

    def __repr__(self) -> str:
        return f"EntityGraph(entities={len(self.entities)}, relations={len(self.relations)})"


def _add(
    parent: ElementTree.Element, tag: str, ids: dict[str, str], data: dict[str, Any]
) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag, ids)
    for key, value in data.items():
        if value is not None:
            text = json.dumps(value, ensure_ascii=False) if isinstance(value, list) else str(value)
            ElementTree.SubElement(element, "data", key=key).text = _NOT_XML.sub("\ufffd", text)
    return element


def entity_graph(docs: Document | Iterable[Document], *, min_salience: float = 0.0) -> EntityGraph:
    """The graph of one document or many. Chains that share a `collection_id` or a link's id are one node.

    An entity is left out, with its relations, if its salience is under `min_salience` in every document.
    """
    documents: list[str | None] = []
    entities: list[dict[str, Any]] = []
    shared: dict[tuple[str, str], int] = {}
    weights: Counter[tuple[int, int, str]] = Counter()
    for doc in [docs] if isinstance(docs, Document) else docs:
        nodes = {}
        for chain in doc.chains:
            keys = _identities(chain)
            node = next((shared[key] for key in keys if key in shared), len(entities))
            shared.update((key, node) for key in keys if key not in shared)
            if node == len(entities):
                entities.append(_new_entity())
            _absorb(entities[node], chain, len(documents))
            nodes[chain.id] = node
        for source, target, relation in _relations(doc, nodes):
            if source != target:
                weights[source, target, relation] += 1
        documents.append(doc.id)
    kept = [
        n
        for n, entity in enumerate(entities)
        if entity["salience"] is None or entity["salience"] >= min_salience
    ]
    ids = {node: f"e{number}" for number, node in enumerate(kept)}
    return EntityGraph(
        documents,
        [_finished(ids[node], entities[node]) for node in kept],
        [
            {"source": ids[source], "target": ids[target], "relation": relation, "weight": weight}
            for (source, target, relation), weight in sorted(weights.items())
            if source in ids and target in ids
        ],
    )


def _identities(chain: Chain) -> list[tuple[str, str]]:
    keys = [("collection", chain.collection_id), ("link", chain.link.id if chain.link else None)]
    return [(kind, key) for kind, key in keys if key]


def _new_entity() -> dict[str, Any]:
    single = dict.fromkeys(("name", "type", "gender", "number", "salience", "link", "collection_id"))
    return single | {"aliases": {}, "descriptions": {}, "mentions": []}


def _absorb(entity: dict[str, Any], chain: Chain, document: int) -> None:
    """Add what a chain knows. Of two values the first known one stays, and the higher salience."""
    values = {
        "name": chain.name or next((mention.text for mention in chain.mentions), ""),
        "type": chain.entity_type or next((m.entity_type for m in chain.mentions if m.entity_type), None),
        "gender": chain.gender,
        "number": chain.number,
        "link": chain.link and asdict(chain.link),
        "collection_id": chain.collection_id,
    }
    for name, value in values.items():
        if entity[name] in (None, "unknown") and value is not None:
            entity[name] = value
    if chain.salience is not None:
        entity["salience"] = max(entity["salience"] or 0.0, chain.salience)
    entity["aliases"].update(dict.fromkeys(chain.aliases))
    entity["descriptions"].update(dict.fromkeys(chain.descriptions))
    entity["mentions"] += [
        {"document": document, "chain": chain.id, "start": m.start, "end": m.end, "text": m.text}
        for m in chain.mentions
    ]


def _finished(node: str, entity: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": node,
        **entity,
        "aliases": list(entity["aliases"]),
        "descriptions": list(entity["descriptions"]),
    }


def _relations(doc: Document, nodes: dict[int, int]) -> Iterator[tuple[int, int, str]]:
    """Each instance of a relation in a document, between the nodes of its chains."""
    for chain in doc.chains:
        yield from ((nodes[part], nodes[chain.id], "member-of") for part in chain.members if part in nodes)
        anchors = (mention.anchor for mention in chain.mentions if mention.anchor is not None)
        yield from (
            (nodes[chain.id], nodes[anchor], "inferred-from") for anchor in anchors if anchor in nodes
        )
    tree = Tree(doc)
    placed = sorted(
        ((m, nodes[chain.id]) for chain in doc.chains for m in chain.mentions if m.word_spans),
        key=lambda pair: (pair[0].start, -pair[0].end),
    )
    yield from _grammatical(doc, tree, nodes, placed)
    yield from _co_mentions(tree, placed)


def _grammatical(
    doc: Document, tree: Tree, nodes: dict[int, int], placed: list[tuple[Mention, int]]
) -> Iterator[tuple[int, int, str]]:
    """Owners of what they own, and conjuncts of their coordination."""
    heads = [(head, mention, node) for mention, node in placed if (head := tree.head(mention)) is not None]
    narrowest = {head: node for head, _, node in heads}
    widest = {head: (mention, node) for head, mention, node in reversed(heads)}
    owned = _described_heads(doc, tree, nodes) | narrowest
    for head, mention, node in heads:
        above = tree.parent(head)
        if above is None or widest[head][0] is not mention:
            continue
        if doc.words[head].deprel == "nmod:poss" and above in owned:
            yield node, owned[above], "possesses"
        elif tree.relation(head) == "conj" and above in widest and widest[above][0].end >= mention.end:
            group = widest[above][1]
            yield node, group, "member-of"
            if tree.child(above, "conj") == head:
                yield narrowest[above], group, "member-of"


def _described_heads(doc: Document, tree: Tree, nodes: dict[int, int]) -> dict[int, int]:
    """The node that each description's head stands for: the brother in "her brother, Tom" is Tom."""
    starts = [word.start for word in doc.words]
    heads = {}
    for phrase in doc.non_referring:
        first, end = bisect_left(starts, phrase.start), bisect_left(starts, phrase.end)
        if phrase.chain is not None and phrase.chain in nodes and first < end:
            heads[tree.head_of_span(first, end)] = nodes[phrase.chain]
    return heads


def _co_mentions(tree: Tree, placed: list[tuple[Mention, int]]) -> Iterator[tuple[int, int, str]]:
    """Each pair of entities once for each sentence that mentions both, the earlier node first."""
    sentence = -1
    seen: dict[int, None] = {}
    for mention, node in placed:
        if (own := tree.sentence(mention.first_word)) != sentence:
            sentence, seen = own, {}
        if node not in seen:
            for other in islice(reversed(seen), _CO_MENTION_REACH):
                yield min(node, other), max(node, other), "mentioned-with"
            seen[node] = None
