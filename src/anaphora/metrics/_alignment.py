"""Which mentions of a response match which of a key. Scores and error analyses both start here."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import chain

from anaphora.document import Document, Mention
from anaphora.metrics._clusters import check_option, tidy
from anaphora.metrics._counting import BcubWeights, count
from anaphora.metrics._extents import Extent, extents
from anaphora.metrics._matching import Match, Zeros, match_mentions
from anaphora.metrics._pairing import Align, by_words, named
from anaphora.metrics._scores import BlancRule, Scores, from_counts


@dataclass(frozen=True, slots=True)
class Placed:
    """A mention with the number of its entity, counted among those that are scored."""

    mention: Mention
    entity: int


@dataclass(frozen=True, slots=True)
class Alignment:
    """The entities of a key and a response as they are scored, and their mentions that match."""

    key: list[list[Mention]]
    response: list[list[Mention]]
    pairs: list[tuple[Placed, Placed]]
    id: str | None

    def scores(self, blanc: BlancRule = "perl", bcub: BcubWeights = "mention") -> Scores:
        shared = Counter((ours.entity, theirs.entity) for ours, theirs in self.pairs)
        counts = count([len(e) for e in self.key], [len(e) for e in self.response], shared, bcub)
        return from_counts(counts, blanc, self.id)


def align_mentions(
    key: Document,
    response: Document,
    match: Match = "exact",
    singletons: bool = True,
    zeros: Zeros = "dependent",
    align: Align = "auto",
) -> Alignment:
    """Match the mentions of two versions of one document. The options are those of `score`."""
    check_option("match", match, Match)
    check_option("zeros", zeros, Zeros)
    check_option("align", align, Align)
    words = by_words(key, response, align)
    key_extents, response_extents = extents(key, response, words, match)
    keys = tidy(key_extents, singletons, f"the key of {named(key)}", Extent.describe)
    in_key = {extent for entity in keys for extent in entity}
    responses = tidy(response_extents, singletons, f"the response of {named(key)}", Extent.describe, in_key)
    ours, theirs = (
        [Placed(e.mention, n) for n, entity in enumerate(side) for e in entity] for side in (keys, responses)
    )
    pairs = match_mentions(list(chain(*keys)), list(chain(*responses)), match, zeros)
    return Alignment(
        [[extent.mention for extent in entity] for entity in keys],
        [[extent.mention for extent in entity] for entity in responses],
        [(ours[k], theirs[r]) for k, r in pairs],
        response.id if key.id is None else key.id,
    )
