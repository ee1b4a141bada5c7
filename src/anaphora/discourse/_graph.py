"""Entities and their relations as a graph, in JSON and GraphML."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

from anaphora._graphml import graphml
from anaphora.discourse._facts import Fact, Referents, facts
from anaphora.document import Chain, Document, Mention
from anaphora.english import Tree
from anaphora.errors import InputError
from anaphora.formats import dumps

FORMAT = 1

# A mention is paired with this many before it in its sentence, so that an endless sentence stays linear.
_CO_MENTION_REACH = 12
_NODE_KEYS = {
    **dict.fromkeys(("label", "type", "gender", "number", "aliases", "descriptions"), "string"),
    "salience": "double",
    "mentions": "int",
    **dict.fromkeys(("documents", "collection_id", "link_id", "link_title", "link_url"), "string"),
}
_EDGE_KEYS = {
    **dict.fromkeys(("relation", "verb", "preposition", "modality", "sentences"), "string"),
    "negated": "boolean",
    "weight": "int",
}
_KEYS = {"graph": {"format": "int"}, "node": _NODE_KEYS, "edge": _EDGE_KEYS}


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
        return dumps(self.to_dict()) + "\n"

    def to_graphml(self) -> str:
        """The graph for Gephi, NetworkX or Neo4j. GraphML has no lists, so they are JSON strings."""
        nodes = []
        for entity in self.entities:
            documents = dict.fromkeys(mention["document"] for mention in entity["mentions"])
            values = entity | {
                "label": entity["name"],
                "mentions": len(entity["mentions"]),
                "documents": [self.documents[number] for number in documents],
                **{f"link_{name}": value for name, value in (entity["link"] or {}).items()},
            }
            nodes.append((entity["id"], values))
        edges = ((edge["source"], edge["target"], edge) for edge in self.relations)
        return graphml(_KEYS, {"format": FORMAT}, nodes, edges)

    def __repr__(self) -> str:
        return f"EntityGraph(entities={len(self.entities)}, relations={len(self.relations)})"


def entity_graph(docs: Document | Iterable[Document], *, min_salience: float = 0.0) -> EntityGraph:
    """The graph of one document or many. Chains that share a `collection_id` or a link's id are one node.

    An entity is left out, with its relations, if its salience is under `min_salience` in every document.
    """
    documents: list[str | None] = []
    entities: list[dict[str, Any]] = []
    shared: dict[tuple[str, str], int] = {}
    weights: Counter[tuple[int, int, str]] = Counter()
    stated: defaultdict[tuple[Any, ...], list[dict[str, int]]] = defaultdict(list)
    for doc in docs if isinstance(docs, Iterable) and not isinstance(docs, str | bytes) else [docs]:
        if not isinstance(doc, Document):
            given = type(doc).__name__
            raise InputError(f"a graph needs resolved documents, not a {given}: pass anaphora.resolve(text)")
        nodes = {}
        for chain in doc.chains:
            keys = _identities(chain)
            node = next((shared[key] for key in keys if key in shared), len(entities))
            shared.update((key, node) for key in keys if key not in shared)
            if node == len(entities):
                entities.append(_new_entity())
            _absorb(entities[node], chain, len(documents))
            nodes[chain.id] = node
        tree = Tree(doc)
        referents = _referents(doc, tree)
        for source, target, relation in _relations(doc, tree, nodes, referents):
            if source != target:
                weights[source, target, relation] += 1
        for one, other, word, *fields in dict.fromkeys(facts(tree, referents)):
            if nodes[one] != nodes[other]:
                first, end = tree.sentence_span(word)
                place = {"start": doc.words[first].start, "end": doc.words[end - 1].end}
                stated[nodes[one], nodes[other], *fields].append({"document": len(documents), **place})
        documents.append(doc.id)
    kept = [
        n
        for n, entity in enumerate(entities)
        if entity["salience"] is None or entity["salience"] >= min_salience
    ]
    ids = {node: f"e{number}" for number, node in enumerate(kept)}
    edges = [
        (source, target, {"relation": relation, "weight": weight})
        for (source, target, relation), weight in sorted(weights.items())
    ] + [
        (source, target, dict(zip(Fact._fields[3:], fields, strict=True), weight=len(at), sentences=at))
        for (source, target, *fields), at in stated.items()
    ]
    return EntityGraph(
        documents,
        [_finished(ids[node], entities[node]) for node in kept],
        [{"source": ids[a], "target": ids[b], **edge} for a, b, edge in edges if a in ids and b in ids],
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


def _relations(
    doc: Document, tree: Tree, nodes: dict[int, int], referents: Referents
) -> Iterator[tuple[int, int, str]]:
    """Each instance of a relation in a document, between the nodes of its chains."""
    for chain in doc.chains:
        yield from ((nodes[part], nodes[chain.id], "member-of") for part in chain.members if part in nodes)
        anchors = (mention.anchor for mention in chain.mentions if mention.anchor is not None)
        yield from (
            (nodes[chain.id], nodes[anchor], "inferred-from") for anchor in anchors if anchor in nodes
        )
    placed = sorted(
        ((m, nodes[chain.id]) for chain in doc.chains for m in chain.mentions if m.word_spans),
        key=lambda pair: (pair[0].start, -pair[0].end),
    )
    yield from _grammatical(tree, {word: nodes[chain.id] for word, (chain, _) in referents.items()}, placed)
    yield from _co_mentions(tree, placed)


def _grammatical(
    tree: Tree, owned: dict[int, int], placed: list[tuple[Mention, int]]
) -> Iterator[tuple[int, int, str]]:
    """Owners of what they own, and conjuncts of their coordination."""
    heads = [(head, mention, node) for mention, node in placed if (head := tree.head(mention)) is not None]
    widest = {head: (mention, node) for head, mention, node in reversed(heads)}
    for head, mention, node in heads:
        above = tree.parent(head)
        if above is None or widest[head][0] is not mention:
            continue
        if tree.words[head].deprel == "nmod:poss" and above in owned:
            yield node, owned[above], "possesses"
        elif tree.relation(head) == "conj" and above in widest and widest[above][0].end >= mention.end:
            group = widest[above][1]
            yield node, group, "member-of"
            if tree.child(above, "conj") == head:
                yield owned[above], group, "member-of"


def _referents(doc: Document, tree: Tree) -> Referents:
    """Each head word's narrowest mention, or description: the brother in "her brother, Tom" is Tom."""
    starts, chains = [word.start for word in doc.words], {chain.id: chain for chain in doc.chains}
    found: dict[int, tuple[Chain, Mention | None]] = {}
    for phrase in doc.non_referring:
        first, end = bisect_left(starts, phrase.start), bisect_left(starts, phrase.end)
        if phrase.chain in chains and first < end:
            found[tree.head_of_span(first, end)] = chains[phrase.chain], None
    placed = ((chain, mention) for chain in doc.chains for mention in chain.mentions)
    for chain, mention in sorted(placed, key=lambda pair: pair[1].start - pair[1].end):
        if (head := tree.head(mention)) is not None:
            found[head] = chain, mention
    return found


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
