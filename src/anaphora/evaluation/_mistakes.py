"""Error analysis: what went wrong, how often, and what it looks like."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from anaphora.document import Document, Mention
from anaphora.evaluation._aligned import Aligned, in_text_order

_CONTEXT = 30
_SHOWN_PARTS = 4
_SHOWN_MENTIONS = 3

_Stray = tuple[Document, Mention]
_Divided = tuple[Document, list[list[Mention]]]


def mistakes(corpus: Sequence[Aligned], examples: int) -> dict[str, Any]:
    """Missing and extra mentions, and split and merged chains, each with a count and examples.

    Examples of mentions are spread evenly through the corpus. Examples of chains are the costliest: those
    with the most mentions outside their largest part.
    """
    missing: list[_Stray] = []
    extra: list[_Stray] = []
    split: list[_Divided] = []
    merged: list[_Divided] = []
    for aligned in corpus:
        key, response = aligned.alignment.key, aligned.alignment.response
        missing += ((aligned.gold, m) for m in _flat(key) if aligned.predicted_of(m) is None)
        extra += ((aligned.predicted, m) for m in _flat(response) if aligned.gold_of(m) is None)
        pairs = aligned.alignment.pairs
        split += (
            (aligned.gold, parts) for parts in _divided((k.entity, r.entity, k.mention) for k, r in pairs)
        )
        merged += (
            (aligned.gold, parts) for parts in _divided((r.entity, k.entity, k.mention) for k, r in pairs)
        )
    return {
        "missing_mentions": _strays(missing, examples),
        "extra_mentions": _strays(extra, examples),
        "split_chains": _chains(split, examples),
        "merged_chains": _chains(merged, examples),
    }


def _flat(entities: list[list[Mention]]) -> list[Mention]:
    return in_text_order(mention for entity in entities for mention in entity)


def _divided(found: Iterable[tuple[int, int, Mention]]) -> list[list[list[Mention]]]:
    """The chains whose found mentions lie in several opposite chains, each as its parts, largest first."""
    chains: dict[int, dict[int, list[Mention]]] = defaultdict(lambda: defaultdict(list))
    for own, opposite, mention in found:
        chains[own][opposite].append(mention)
    return [
        sorted(map(in_text_order, parts.values()), key=lambda part: (-len(part), part[0].start))
        for parts in chains.values()
        if len(parts) > 1
    ]


def _strays(strays: list[_Stray], examples: int) -> dict[str, Any]:
    shown = min(examples, len(strays))
    spread = (strays[(2 * n + 1) * len(strays) // (2 * shown)] for n in range(shown))
    return {
        "count": len(strays),
        "examples": [
            {
                "document": doc.id,
                "start": mention.start,
                "end": mention.end,
                "before": doc.text[max(0, mention.start - _CONTEXT) : mention.start],
                "text": mention.text,
                "after": doc.text[mention.end : mention.end + _CONTEXT],
            }
            for doc, mention in spread
        ],
    }


def _chains(chains: list[_Divided], examples: int) -> dict[str, Any]:
    costliest = sorted(chains, key=lambda chain: -sum(map(len, chain[1][1:])))[:examples]
    return {
        "count": len(chains),
        "examples": [
            {
                "document": doc.id,
                "part_count": len(parts),
                "parts": [
                    {
                        "mentions": len(part),
                        "start": part[0].start,
                        "texts": list(dict.fromkeys(mention.text for mention in part))[:_SHOWN_MENTIONS],
                    }
                    for part in parts[:_SHOWN_PARTS]
                ],
            }
            for doc, parts in costliest
        ],
    }
