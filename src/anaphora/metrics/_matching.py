"""Match the mentions of a key and a response one to one, by the rules of the CorefUD scorer."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal

from anaphora.metrics._assignment import best_pairs
from anaphora.metrics._extents import Extent, Node
from anaphora.metrics._scores import Score

Match = Literal["exact", "head", "partial"]
Zeros = Literal["dependent", "linear"]

_Side = Mapping[int, Extent]
_Weights = Iterator[tuple[int, int, float]]


def match_mentions(
    key: Sequence[Extent], response: Sequence[Extent], match: Match, zeros: Zeros
) -> list[tuple[int, int]]:
    """Pairs of a key and a response position: zeros by their syntax, then equal extents, then the rest."""
    steps: list[Callable[[_Side, _Side], _Weights]] = [_identical]
    if zeros == "dependent":
        steps.insert(0, _zeros)
    if match != "exact":
        steps.append(_same_head if match == "head" else _partial)
    # Ties go to earlier mentions, so number both sides in text order.
    key_order, response_order = _in_text_order(key), _in_text_order(response)
    keys = {rank: key[i] for rank, i in enumerate(key_order)}
    responses = {rank: response[i] for rank, i in enumerate(response_order)}
    pairs = []
    for step in steps:
        for k, r in best_pairs({(k, r): weight for k, r, weight in step(keys, responses)}):
            pairs.append((key_order[k], response_order[r]))
            del keys[k], responses[r]
    return pairs


def _in_text_order(extents: Sequence[Extent]) -> list[int]:
    def place(number: int) -> tuple[Any, ...]:
        extent = extents[number]
        return extent.mention.start, extent.mention.end, extent.size, sorted(extent.nodes)

    return sorted(range(len(extents)), key=place)


def _zeros(keys: _Side, responses: _Side) -> _Weights:
    """Zeros of one sentence are alike if they have the same parents, and more so in the same relations."""
    in_sentence = defaultdict(list)
    for r, extent in responses.items():
        if isinstance(extent.head, tuple):
            in_sentence[extent.head[0]].append((r, *_dependencies(extent)))
    for k, extent in keys.items():
        if isinstance(extent.head, tuple):
            relations, parents = _dependencies(extent)
            for r, other_relations, other_parents in in_sentence[extent.head[0]]:
                yield k, r, 10 * _f1(relations, other_relations) + _f1(parents, other_parents)


def _dependencies(zero: Extent) -> tuple[set[str], set[str]]:
    relations = set((zero.deps or "_").split("|")) - {"_"}
    return relations, {relation.partition(":")[0] for relation in relations}


def _f1(key: set[str], response: set[str]) -> float:
    common = len(key & response)
    return Score.of(common, len(key), common, len(response)).f1


def _identical(keys: _Side, responses: _Side) -> _Weights:
    position = {extent: k for k, extent in keys.items()}
    return ((position[extent], r, 1) for r, extent in responses.items() if extent in position)


def _by_head(keys: _Side) -> dict[int | Node | None, list[int]]:
    by_head = defaultdict(list)
    for k, extent in keys.items():
        by_head[extent.head].append(k)
    return by_head


def _same_head(keys: _Side, responses: _Side) -> _Weights:
    by_head = _by_head(keys)
    for r, extent in responses.items():
        for k in by_head.get(extent.head, ()):
            yield k, r, keys[k].shared(extent) / keys[k].size


def _partial(keys: _Side, responses: _Side) -> _Weights:
    """A response must lie inside the key mention and contain its head."""
    by_head = _by_head(keys)
    positions = sorted(head for head in by_head if isinstance(head, int))
    for r, extent in responses.items():
        heads: list[int | Node] = list(extent.nodes)
        for start, end in extent.spans:
            heads += positions[bisect_left(positions, start) : bisect_left(positions, end)]
        size = extent.size
        for k in (k for head in heads for k in by_head.get(head, ())):
            if keys[k].shared(extent) == size:
                yield k, r, size / keys[k].size
