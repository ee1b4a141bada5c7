"""How many of `rewrite`'s replacements name the right entity, and how many pronouns it replaces.

A replacement is right if the gold mention whose words it uses as the name is in the gold entity of the
pronoun. One of a word that the gold does not mark, such as an expletive, is wrong.

A pronoun is replaceable if it is in the third person, is not reflexive, and its gold entity has a noun phrase
that refers to it or has split antecedents. That is read from the gold alone, so it includes pronouns that
`rewrite` leaves on purpose, like those of *every student* and of tag questions.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from anaphora.document import Chain, Document, Mention, Span
from anaphora.english import DEMONSTRATIVES, Tree, pronoun
from anaphora.errors import InputError
from anaphora.rewriting import THRESHOLD, Edit, rewrite

_SWEEP = (0.0, 0.3, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.8, 0.9)


@dataclass(slots=True)
class RewritingScore:
    """The counts at one threshold. `covered` are the `replaceable` pronouns among the `replaced`."""

    threshold: float
    replaced: int = 0
    right: int = 0
    replaceable: int = 0
    covered: int = 0

    @property
    def precision(self) -> float | None:
        """The share of the replacements that name the right entity."""
        return self.right / self.replaced if self.replaced else None

    @property
    def coverage(self) -> float | None:
        """The share of the replaceable pronouns that were replaced, rightly or not."""
        return self.covered / self.replaceable if self.replaceable else None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"precision": self.precision, "coverage": self.coverage}


class _Key:
    """A gold document, asked by character offsets so that the model's words need not be its own."""

    def __init__(self, doc: Document) -> None:
        self._doc = doc
        self._tree = Tree(doc)
        pairs = [(mention, chain) for chain in doc.chains for mention in chain.mentions if mention.text]
        self._by_head = sorted(pairs, key=lambda pair: self._head_offset(pair[0]))
        self._heads = [self._head_offset(mention) for mention, _ in self._by_head]
        self.replaceable = {
            mention.start
            for chain in doc.chains
            if chain.members or any(map(self._names_its_entity, chain.mentions))
            for mention in chain.mentions
            if (found := pronoun(mention.text)) and found.paradigm.person == 3
            if "reflexive" not in found.cases
        }

    def _head_offset(self, mention: Mention) -> int:
        head = self._tree.head(mention)
        has_head = head is not None and (mention.head is not None or self._doc.words[head].head is not None)
        return self._doc.words[head].start if head is not None and has_head else mention.start

    def _names_its_entity(self, mention: Mention) -> bool:
        """Not a pronoun, a clause, or a description after a copula (*she is a pilot*)."""
        if not mention.text or pronoun(mention.text) or mention.text.lower() in DEMONSTRATIVES:
            return False
        head = self._tree.head(mention)
        if head is None or self._doc.words[head].upos in (None, "PROPN"):
            return True
        return self._doc.words[head].upos == "NOUN" and not self._tree.children(head, "cop")

    def chain_at(self, span: Span) -> Chain | None:
        """The chain of the smallest mention that has its head in a span and covers the most of it."""
        start, end = span
        headed = self._by_head[bisect_left(self._heads, start) : bisect_left(self._heads, end)]

        def fit(pair: tuple[Mention, Chain]) -> tuple[int, int]:
            return min(end, pair[0].end) - max(start, pair[0].start), -len(pair[0].text)

        return max(headed, key=fit)[1] if headed else None

    def is_right(self, edit: Edit) -> bool:
        entity = self.chain_at((edit.start, edit.end))
        named = [self.chain_at(span) for span in edit.name_spans]
        if entity is None or not named:
            return False
        if len(named) == 1:
            return named[0] is entity
        return {chain and chain.id for chain in named} == set(entity.members)


def score_rewriting(
    gold: Sequence[Document], predicted: Sequence[Document], thresholds: Sequence[float] = (THRESHOLD,)
) -> list[RewritingScore]:
    """Rewrite the `predicted` documents at each threshold, and judge that by the `gold` of the same texts."""
    if len(gold) != len(predicted):
        raise InputError(f"{len(gold)} gold documents for {len(predicted)} predicted ones")
    scores = [RewritingScore(threshold) for threshold in thresholds]
    for gold_doc, doc in zip(gold, predicted, strict=True):
        if gold_doc.text != doc.text:
            raise InputError(f"the gold and the predicted text of {gold_doc.id or 'a document'} differ")
        key = _Key(gold_doc)
        for score in scores:
            edits = [edit for edit in rewrite(doc, threshold=score.threshold).edits if edit.kind == "pronoun"]
            score.replaced += len(edits)
            score.right += sum(map(key.is_right, edits))
            score.replaceable += len(key.replaceable)
            score.covered += sum(not key.replaceable.isdisjoint(range(e.start, e.end)) for e in edits)
    return scores


def measure_rewriting(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, Any]:
    """The figures at the default threshold and at a range of others, for `anaphora evaluate`."""
    default, *sweep = score_rewriting(gold, predicted, (THRESHOLD, *_SWEEP))
    return default.to_dict() | {"sweep": [score.to_dict() for score in sweep]}
