"""Score documents."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import chain

from anaphora.document import Document, Mention
from anaphora.metrics._clusters import check_option, tidy
from anaphora.metrics._counting import BcubWeights, count
from anaphora.metrics._extents import Extent, extents
from anaphora.metrics._matching import Match, Zeros, match_mentions
from anaphora.metrics._pairing import Align, Documents, by_words, named, pair_documents
from anaphora.metrics._scores import BlancRule, Scores, combine, from_counts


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


def score(
    key: Documents,
    response: Documents,
    match: Match = "exact",
    singletons: bool = True,
    *,
    zeros: Zeros = "dependent",
    align: Align = "auto",
    blanc: BlancRule = "perl",
    bcub: BcubWeights = "mention",
) -> Scores:
    """Score a response against a key, each one document or many. The result has per-document scores too.

    - `match`: mentions match if they have the same words (`exact`), the same `head`, or if the response
      lies inside the key mention and holds its head (`partial`).
    - `singletons`: if false, entities of one mention are removed from both sides first.
    - `zeros`: zero mentions match by their dependencies, or by position alone (`linear`).
    - `align`: compare `words` by number or `characters` by offset; `auto` uses words where both have them.
    - `blanc`: leave out a class of links that the key lacks (`perl`), or only one that both lack (`corefud`).
    - `bcub`: give equal weight in B³ to each `mention` or to each `entity`.

    Raises `InputError` if the two have different documents, numbers of words or, by characters, texts.
    """
    check_option("blanc", blanc, BlancRule)
    check_option("bcub", bcub, BcubWeights)
    return combine(
        align_mentions(ours, theirs, match, singletons, zeros, align).scores(blanc, bcub)
        for ours, theirs in pair_documents(key, response)
    )
