"""Score plain clusters, and prepare clusters of any kind: repeats and singletons."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable
from typing import Any, TypeVar, get_args

from anaphora.errors import AnaphoraWarning, InputError
from anaphora.metrics._counting import BcubWeights, count
from anaphora.metrics._scores import BlancRule, Scores, from_counts

T = TypeVar("T", bound=Hashable)

_NAMED_REPEATS = 10


def check_option(name: str, value: str, choices: Any) -> None:
    """Refuse a value that is not one of a `Literal` type's."""
    if value not in get_args(choices):
        raise InputError(f"{name} is {value!r}; it must be one of: {', '.join(get_args(choices))}")


def tidy(
    clusters: Iterable[Iterable[T]],
    singletons: bool,
    where: str,
    describe: Callable[[T], str],
    key: Container[T] | None = None,
) -> list[list[T]]:
    """Drop repeated mentions, with a warning, empty clusters and, if asked, singletons.

    A mention stays in the earliest cluster that has it. For a response, pass the `key`'s mentions: a
    mention that the key lacks counts against every cluster that has it, as in both reference scorers.
    """
    seen: set[T] = set()
    repeated: list[T] = []
    kept = []
    for cluster in clusters:
        copies = Counter(cluster)
        repeated += (mention for mention, n in copies.items() if n > 1)
        if len(copies) == 1 and not singletons:
            continue
        repeated += (mention for mention in copies if mention in seen)
        mentions = [m for m in copies if m not in seen or (key is not None and m not in key)]
        seen.update(mentions)
        if mentions:
            kept.append(mentions)
    if repeated := list(dict.fromkeys(repeated)):
        names = "; ".join(map(describe, repeated[:_NAMED_REPEATS]))
        more = f"; and {len(repeated) - _NAMED_REPEATS:,} more" if len(repeated) > _NAMED_REPEATS else ""
        warnings.warn(f"repeated spans in {where}: {names}{more}", AnaphoraWarning, stacklevel=3)
    return kept


def score_clusters(
    key: Iterable[Iterable[Any]],
    response: Iterable[Iterable[Any]],
    *,
    singletons: bool = True,
    blanc: BlancRule = "perl",
    bcub: BcubWeights = "mention",
) -> Scores:
    """Score one document's clusters. Mentions are any values that can be compared, and match when equal.

    A list, such as `[start, end]` from JSON, equals the tuple of its items. `combine` averages the
    results for several documents. The options are those of `score`.
    """
    check_option("blanc", blanc, BlancRule)
    check_option("bcub", bcub, BcubWeights)
    keys = tidy(_hashable(key, "key"), singletons, "the key", repr)
    cluster_of = {mention: k for k, cluster in enumerate(keys) for mention in cluster}
    responses = tidy(_hashable(response, "response"), singletons, "the response", repr, cluster_of)
    pairs = ((cluster_of[m], r) for r, cluster in enumerate(responses) for m in cluster if m in cluster_of)
    return from_counts(count(list(map(len, keys)), list(map(len, responses)), Counter(pairs), bcub), blanc)


def _hashable(clusters: Iterable[Iterable[Any]], side: str) -> list[list[Hashable]]:
    result = []
    for number, cluster in enumerate(clusters):
        if isinstance(cluster, str) or not isinstance(cluster, Iterable):
            raise InputError(f"cluster {number} of the {side} is {cluster!r:.60}, not a list of mentions")
        result.append([_frozen(mention, side) for mention in cluster])
    return result


def _frozen(mention: Any, side: str) -> Hashable:
    if isinstance(mention, list | tuple):
        return tuple(_frozen(item, side) for item in mention)
    if not isinstance(mention, Hashable):
        raise InputError(
            f"the {side} has the mention {mention!r:.60}; use numbers, strings or tuples, "
            "or pass documents to score()"
        )
    return mention
