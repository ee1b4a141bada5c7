"""The head of a mention whose file does not mark one. Readers and the scorer must agree on it."""

from __future__ import annotations

from collections.abc import Sequence

from anaphora.document import ROOT, Mention, Word


def tree_head(words: Sequence[Word], mention: Mention) -> int | None:
    """The mention's word that is highest in the dependency tree, or None where there is no tree."""
    inside = set(mention.words)
    tops = [number for number in mention.words if words[number].head not in inside]
    tops = [number for number in tops if words[number].head is not None]
    if len(tops) < 2:
        return tops[0] if tops else None

    def rank(number: int) -> tuple[bool, int]:
        seen = {number}
        above = words[number].head
        while above is not None and above != ROOT and above not in seen:
            seen.add(above)
            above = words[above].head
        return words[number].upos == "PUNCT", len(seen)

    return min(tops, key=rank)
