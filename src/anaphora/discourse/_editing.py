"""Changing a document's chains while every reference to a chain or a mention stays valid."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from anaphora.discourse._renumbering import repoint
from anaphora.document import Candidate, Chain, Document, Mention, Span


class ChainEditor:
    """Collects cuts and removals, and applies them in one pass with `finish`.

    Chains are named by their place in `doc.chains`, and `chain_of` maps the `id()` of a mention to it.
    Mentions with the `fixed` spans of words stay.
    """

    def __init__(self, doc: Document, fixed: Collection[Span]) -> None:
        self._doc, self._fixed = doc, fixed
        self.chain_of = {id(m): number for number, chain in enumerate(doc.chains) for m in chain.mentions}
        self._original = {(m.start, m.end): m for chain in doc.chains for m in chain.mentions}
        self._at = dict(self._original)
        self._heirs: dict[int, Mention | None] = {}
        self._removed: list[Mention] = []  # Kept alive, so that no new mention takes the `id()` of one.
        self._changed: set[Span] = set()
        self._new_ids: dict[int, int] = {}

    def entity(self, mention: Mention) -> int:
        return self.chain_of[id(mention)]

    def is_fixed(self, mention: Mention) -> bool:
        return bool(mention.word_spans) and mention.word_spans[0] in self._fixed

    def at(self, start: int, end: int) -> Mention | None:
        """The mention with these character offsets."""
        return self._at.get((start, end))

    def is_removed(self, mention: Mention) -> bool:
        return id(mention) in self._heirs

    def remove(self, mention: Mention, heir: Mention | None = None) -> bool:
        """Take a mention out of its chain, unless it is fixed. What pointed at it will point at `heir`."""
        if self.is_fixed(mention):
            return False
        self._heirs[id(mention)] = heir
        self._removed.append(mention)
        self._changed.add((mention.start, mention.end))
        if self._at.get((mention.start, mention.end)) is mention:
            del self._at[mention.start, mention.end]
        return True

    def heir(self, mention: Mention | None) -> Mention | None:
        """The mention itself, or the one that stands for it now that it is removed."""
        seen = set()
        while mention is not None and id(mention) in self._heirs:
            if id(mention) in seen:
                return None
            seen.add(id(mention))
            mention = self._heirs[id(mention)]
        return mention

    def cut(self, mention: Mention, first: int, end: int) -> Mention:
        """Narrow a mention to these words. If they are a mention already, it gives way to that one."""
        part = self._doc.mention_of_words(first, end)
        if twin := self.at(part.start, part.end):
            self.remove(mention, twin)
            return twin
        self._changed.add((mention.start, mention.end))
        self._at.pop((mention.start, mention.end), None)
        mention.start, mention.end, mention.text = part.start, part.end, part.text
        mention.word_spans = part.word_spans
        if mention.head is not None and not first <= mention.head < end:
            mention.head = None
        self._at[part.start, part.end] = mention
        return mention

    def finish(self) -> None:
        """Rebuild the chains, numbered from 0 in order of first mention."""
        doc = self._doc
        kept: dict[int, list[Mention]] = {}
        for number, chain in enumerate(doc.chains):
            if left := [m for m in chain.mentions if id(m) not in self._heirs]:
                kept[number] = sorted(left, key=text_order)
        order = sorted(kept, key=lambda number: text_order(kept[number][0]))
        self._new_ids = {number: new for new, number in enumerate(order)}
        new_id: dict[int | None, int | None] = {
            chain.id: self._successor(number, chain) for number, chain in enumerate(doc.chains)
        }
        doc.chains = [doc.chains[number] for number in order]
        for new, (number, chain) in enumerate(zip(order, doc.chains, strict=True)):
            chain.id, chain.mentions = new, kept[number]
            if chain.members:
                parts = {part for part in map(new_id.get, chain.members) if part is not None} - {new}
                chain.members = sorted(parts) if len(parts) > 1 else []
            for mention in chain.mentions:
                for candidate in mention.candidates:
                    if (candidate.start, candidate.end) in self._changed:
                        mention.candidates = self._moved_candidates(mention)
                        break
        repoint(doc, new_id)

    def final_id(self, mention: Mention | None) -> int | None:
        """After `finish`, the id of the chain of a mention or of its heir."""
        heir = self.heir(mention)
        return None if heir is None else self._new_ids[self.entity(heir)]

    def _successor(self, number: int, chain: Chain) -> int | None:
        """A chain that lost all its mentions lives on in the entity that they described."""
        if (new := self._new_ids.get(number)) is not None:
            return new
        return self.final_id(chain.mentions[0]) if chain.mentions else None

    def _moved_candidates(self, mention: Mention) -> tuple[Candidate, ...]:
        moved: dict[Span, Candidate] = {}
        for candidate in mention.candidates:
            target = self.heir(self._original.get((candidate.start, candidate.end)))
            if target is None or target is mention:
                continue
            span = target.start, target.end
            probability = candidate.probability + (moved[span].probability if span in moved else 0)
            moved[span] = replace(candidate, start=span[0], end=span[1], probability=min(probability, 1.0))
        return tuple(sorted(moved.values(), key=lambda candidate: -candidate.probability))


def text_order(mention: Mention) -> Span:
    return mention.start, -mention.end
