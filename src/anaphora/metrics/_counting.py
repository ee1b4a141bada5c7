"""The metrics' formulas.

Each depends only on the sizes of the entities and on how many mentions each pair of them shares, so no
pair of mentions is ever listed and the work is linear in the mentions, apart from CEAF's assignment.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import fsum
from typing import Literal

from anaphora.metrics._assignment import best_pairs

BcubWeights = Literal["mention", "entity"]
Shared = Mapping[tuple[int, int], int]
Ratio = tuple[float, float]


def count(key: Sequence[int], response: Sequence[int], shared: Shared, bcub: BcubWeights) -> list[float]:
    """The counts of `_scores.COUNTED`, from entity sizes and the mentions that entity pairs share."""
    flipped = {(r, k): n for (k, r), n in shared.items()}
    found = sum(shared.values())
    ceafm = _best_total(shared)
    ceafe = _best_total({(k, r): 2 * n / (key[k] + response[r]) for (k, r), n in shared.items()})
    return [
        *(found, sum(key), found, sum(response)),
        *(*_muc(key, shared), *_muc(response, flipped)),
        *(*_bcub(key, shared, bcub), *_bcub(response, flipped, bcub)),
        *(ceafm, sum(key), ceafm, sum(response)),
        *(ceafe, len(key), ceafe, len(response)),
        *(*_lea(key, response, shared), *_lea(response, key, flipped)),
        *_blanc(key, response, shared),
    ]


def _links(sizes: Iterable[int]) -> int:
    return sum(n * (n - 1) // 2 for n in sizes)


def _best_total(similarity: Mapping[tuple[int, int], float]) -> float:
    return fsum(similarity[pair] for pair in best_pairs(similarity))


def _muc(sizes: Sequence[int], shared: Shared) -> Ratio:
    return sum(n - 1 for n in shared.values()), sum(sizes) - len(sizes)


def _bcub(sizes: Sequence[int], shared: Shared, weights: BcubWeights) -> Ratio:
    if weights == "entity":
        return fsum((n / sizes[own]) ** 2 for (own, _), n in shared.items()), len(sizes)
    return fsum(n * n / sizes[own] for (own, _), n in shared.items()), sum(sizes)


def _lea(sizes: Sequence[int], opposite: Sequence[int], shared: Shared) -> Ratio:
    """A singleton has one link, to itself, which is found only if it is a singleton opposite too."""
    resolved = (
        n * (n - 1) / (sizes[own] - 1) if sizes[own] > 1 else opposite[other] == 1
        for (own, other), n in shared.items()
    )
    return fsum(resolved), sum(sizes)


def _blanc(key: Sequence[int], response: Sequence[int], shared: Shared) -> list[float]:
    """Coreference links, then non-coreference links, which are counted by inclusion and exclusion."""
    found_in_key: Counter[int] = Counter()
    found_in_response: Counter[int] = Counter()
    for (k, r), n in shared.items():
        found_in_key[k] += n
        found_in_response[r] += n
    together = _links(shared.values())
    apart = (
        _links([found_in_key.total()])
        - _links(found_in_key.values())
        - _links(found_in_response.values())
        + together
    )
    return [
        *(together, _links(key), together, _links(response)),
        *(apart, _links([sum(key)]) - _links(key), apart, _links([sum(response)]) - _links(response)),
    ]
