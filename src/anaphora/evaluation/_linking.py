"""Score entity linking, and ids across documents, against GUM's Wikipedia identities."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from anaphora.document import Chain, Document, Link, Mention
from anaphora.errors import InputError
from anaphora.evaluation._aligned import Aligned
from anaphora.linking import Linker, SQLiteBase, identity_of, link_across, read_wiki_map, wikipedia_url

WikiMap = dict[str, tuple[str, str]]


def measure_linking(
    gold: Sequence[Document],
    predicted: Sequence[Document],
    kb: str | None = None,
    wiki_map: str | PathLike[str] | None = None,
) -> dict[str, Any]:
    """Link `predicted` to the base `kb` and across documents, and score both.

    `wiki_map` is GUM's table from titles to Wikidata ids, which is what links are compared by.
    """
    if not any(identity_of(chain) for doc in gold for chain in doc.chains):
        raise InputError("the corpus has no Wikipedia identities to score linking against; GUM has them")
    if wiki_map is None:
        raise InputError("scoring linking needs GUM's wiki_map.tab, in the corpus's folder or one above it")
    table = read_wiki_map(Path(wiki_map))
    with SQLiteBase(kb) as base:
        linked = list(map(Linker(base), predicted))
        scores = score_links(_aligned(gold, linked), base, table)
    return {
        **scores,
        "across_documents": score_ids(_aligned(gold, link_across(linked)), table),
        "across_documents_without_base": score_ids(_aligned(gold, link_across(predicted)), table),
    }


class _BySpanOrHead(Aligned):
    """Head match, except that a mention with the very span of a gold one is that one, whatever its head."""

    def __init__(self, gold: Document, predicted: Document) -> None:
        super().__init__(gold, predicted, "head")
        self._exact = Aligned(gold, predicted)

    def gold_of(self, predicted: Mention) -> Mention | None:
        by_head = super().gold_of(predicted)
        is_taken = by_head is not None and self._exact.predicted_of(by_head) is not None
        return self._exact.gold_of(predicted) or (None if is_taken else by_head)


def _aligned(gold: Sequence[Document], predicted: Sequence[Document]) -> list[Aligned]:
    return [_BySpanOrHead(ours, theirs) for ours, theirs in zip(gold, predicted, strict=True)]


def _identity(chain: Chain | None, table: WikiMap) -> str | None:
    """A gold chain's Wikidata id, or its title where it has none."""
    title = identity_of(chain) if chain else None
    return table[title][1] if title in table else title


def _is_right(link: Link, chain: Chain | None, table: WikiMap) -> bool:
    title = identity_of(chain) if chain else None
    return title is not None and (link.id == _identity(chain, table) or link.url == wikipedia_url(title))


def score_links(documents: Iterable[Aligned], base: SQLiteBase, table: WikiMap) -> dict[str, Any]:
    """Precision, recall among the entities that the base holds, and the share of entities that it holds.

    A predicted chain stands for the gold chain that has most of its mentions. Its link is wrong if that
    chain has another identity, or none. `by_mention` judges every mention by its chain's link instead.
    """
    chains: Counter[str] = Counter()
    mentions: Counter[str] = Counter()
    for aligned in documents:
        found = set()
        for chain in aligned.predicted.chains:
            if chain.link is None:
                continue
            entity = aligned.entity_of(chain)
            chains["linked"] += 1
            if _is_right(chain.link, entity, table):
                chains["right"] += 1
                found.add(id(entity))
            right = sum(_is_right(chain.link, aligned.gold_chain(m), table) for m in chain.mentions)
            mentions.update(linked=len(chain.mentions), right=right, found=right)
        for chain in aligned.gold.chains:
            if identity := _identity(chain, table):
                held = id(chain) in found or base.get(identity) is not None
                chains.update(entities=1, held=held, found=id(chain) in found)
                mentions.update(entities=len(chain.mentions), held=held * len(chain.mentions))
    counts = {name: chains[name] for name in ("entities", "held", "linked")}
    return {**_shares(chains), **counts, "by_mention": _shares(mentions)}


def _shares(counts: Counter[str]) -> dict[str, float | None]:
    return {
        "precision": _ratio(counts["right"], counts["linked"]),
        "recall": _ratio(counts["found"], counts["held"]),
        "coverage": _ratio(counts["held"], counts["entities"]),
    }


def score_ids(documents: Iterable[Aligned], table: WikiMap) -> dict[str, Any]:
    """Precision and recall over pairs of entities from different documents that share an id.

    A gold pair has one identity. A predicted pair whose chains have no identity in the gold counts as wrong,
    although GUM gives none to what has no Wikipedia article.
    """
    key: defaultdict[str, set[int]] = defaultdict(set)
    response: defaultdict[str, set[tuple[int, str | None]]] = defaultdict(set)
    for number, aligned in enumerate(documents):
        for chain in aligned.gold.chains:
            if identity := _identity(chain, table):
                key[identity].add(number)
        for chain in aligned.predicted.chains:
            if chain.collection_id is not None:
                response[chain.collection_id].add((number, _identity(aligned.entity_of(chain), table)))
    pairs = [(a, b) for group in response.values() for a in group for b in group if a[0] < b[0]]
    right = [(a, b) for a, b in pairs if a[1] is not None and a[1] == b[1]]
    expected = sum(len(numbers) * (len(numbers) - 1) // 2 for numbers in key.values())
    precision, recall = _ratio(len(right), len(pairs)), _ratio(len(set(right)), expected)
    f1 = 2 * precision * recall / (precision + recall) if precision and recall else 0.0
    return {"precision": precision, "recall": recall, "f1": f1, "pairs": expected}


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
