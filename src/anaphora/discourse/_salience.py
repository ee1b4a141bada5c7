"""How central each entity is to its document."""

from __future__ import annotations

import math
from collections.abc import Iterator

from anaphora.document import Document

WEIGHTS = (-0.95, 0.5, 2.0, -2.4, 0.59, 0.26, -1.55, -0.36)
"""A logistic model over `salience_features`, fitted on GUM train by `benchmarks/salience.py --fit`."""


def salience_features(doc: Document) -> Iterator[tuple[float, ...]]:
    """One row for each chain. Counts and places are relative, so that a novel is rated like a page."""
    most = max((len(chain.mentions) for chain in doc.chains), default=1)
    length = max(len(doc.text), 1)
    for chain in doc.chains:
        mentions = chain.mentions
        if not mentions:
            yield (0.0,) * len(WEIGHTS)
            continue
        first = mentions[0].start / length
        forms = {mention.form for mention in mentions} if len(mentions) > 1 else {mentions[0].form}
        yield (
            1.0,
            math.log(len(mentions) / most),
            math.sqrt(max(mentions[-1].start / length - first, 0)),
            math.sqrt(first),
            len(mentions) > 1,
            "name" in forms,
            forms == {"pronoun"},
            chain.entity_type == "time",
        )


def rate_salience(doc: Document) -> None:
    """Give each chain the estimated chance that a short summary of the document mentions it."""
    for chain, row in zip(doc.chains, salience_features(doc), strict=True):
        score = sum(map(float.__mul__, WEIGHTS, row))
        chain.salience = round(1 / (1 + math.exp(-score)), 4)
