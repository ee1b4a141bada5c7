"""A gold document beside a model's output for it. Every measure of a model starts from this."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from anaphora.document import Chain, Document, Mention
from anaphora.metrics import Align, Match, align_mentions


class Aligned:
    """Looks up the gold mention for a predicted one, and back.

    The two documents may have different words if they have the same text. `pairs` holds the found
    mentions, gold first, in text order.
    """

    def __init__(
        self, gold: Document, predicted: Document, match: Match = "exact", singletons: bool = True
    ) -> None:
        self.gold, self.predicted = gold, predicted
        self.alignment = align_mentions(gold, predicted, match, singletons, align=_unit(gold, predicted))
        self.pairs = sorted(
            ((ours.mention, theirs.mention) for ours, theirs in self.alignment.pairs),
            key=lambda pair: text_order(pair[0]),
        )
        self._gold_of = {id(theirs): ours for ours, theirs in self.pairs}
        self._predicted_of = {id(ours): theirs for ours, theirs in self.pairs}
        self._gold_chain = {id(m): chain for chain in gold.chains for m in chain.mentions}
        self._predicted_chain = {id(m): chain for chain in predicted.chains for m in chain.mentions}

    def gold_of(self, predicted: Mention) -> Mention | None:
        """The gold mention that a predicted one matches; None if it is spurious."""
        return self._gold_of.get(id(predicted))

    def predicted_of(self, gold: Mention) -> Mention | None:
        """The predicted mention that matches a gold one; None if it was missed."""
        return self._predicted_of.get(id(gold))

    def gold_chain(self, mention: Mention) -> Chain | None:
        """The gold chain of a mention of either document."""
        return self._gold_chain.get(id(self.gold_of(mention) or mention))

    def predicted_chain(self, mention: Mention) -> Chain | None:
        """The predicted chain of a mention of either document."""
        return self._predicted_chain.get(id(self.predicted_of(mention) or mention))

    def entity_of(self, predicted: Chain) -> Chain | None:
        """The gold chain that holds most of a predicted chain's mentions."""
        chains = [chain for mention in predicted.mentions if (chain := self.gold_chain(mention))]
        votes = Counter(map(id, chains))
        return max(chains, key=lambda chain: votes[id(chain)], default=None)


def text_order(mention: Mention) -> tuple[int, int]:
    """The sort key of `Document.mentions`."""
    return mention.start, -mention.end


def in_text_order(mentions: Iterable[Mention]) -> list[Mention]:
    return sorted(mentions, key=text_order)


def _unit(gold: Document, predicted: Document) -> Align:
    """Characters where a model found its own words in the same text."""
    ours, theirs = ([(word.start, word.end) for word in doc.words] for doc in (gold, predicted))
    return "characters" if ours != theirs and gold.text == predicted.text else "auto"
