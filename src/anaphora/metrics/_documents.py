"""Score documents."""

from __future__ import annotations

from anaphora.metrics._alignment import align_mentions
from anaphora.metrics._clusters import check_option
from anaphora.metrics._counting import BcubWeights
from anaphora.metrics._matching import Match, Zeros
from anaphora.metrics._pairing import Align, Documents, pair_documents
from anaphora.metrics._scores import BlancRule, Scores, combine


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
