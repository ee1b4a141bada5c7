"""The edits of `rewrite` by the pronoun that they serve, for a page on which its entity may change."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from anaphora.document import Document
from anaphora.rewriting import THRESHOLD, Edit, rewrite

_BLANK = "qzq"


def rewrites(doc: Document) -> dict[str, Any]:
    """The edits as they are, and those that any name would need, with a blank in its place."""
    named = rewrite(doc).edits if doc.chains else ()
    blanks = rewrite(doc, threshold=0, names=lambda _: _BLANK).edits if doc.chains else ()
    return {
        "named": list(_by_pronoun(doc, named)),
        "blanks": list(_by_pronoun(doc, blanks)),
        "blank": _BLANK,
        "threshold": THRESHOLD,
    }


def _by_pronoun(doc: Document, edits: Iterable[Edit]) -> Iterator[tuple[Any, ...]]:
    """A mention's key, the spans that its name comes from, and its edits."""
    places = defaultdict(list)
    pairs = ((chain.id, mention) for chain in doc.chains for mention in chain.mentions)
    for key, (chain, mention) in enumerate(pairs):
        if mention.text:
            places[chain].append((mention.start, mention.end, key))
    names: dict[int, list[Edit]] = defaultdict(list)
    others: dict[int, list[Edit]] = defaultdict(list)
    for edit in edits:
        (others if edit.kind == "grammar" else names)[edit.chain].append(edit)
    for chain, own in names.items():
        groups = [[edit] for edit in own]
        for edit in others[chain]:
            groups[_served(doc.text, edit, own)].append(edit)
        mentions = sorted(places[chain])
        for name, group in zip(own, groups, strict=True):
            key = mentions[min(bisect_left(mentions, (name.start,)), len(mentions) - 1)][2]
            yield key, name.name_spans, [(edit.start, edit.end, edit.new) for edit in group]


def _served(text: str, verb: Edit, names: list[Edit]) -> int:
    """The name that a verb agrees with: the one before it or, as in "do they", the one right after it."""
    after = bisect_left(names, verb.start, key=lambda name: name.start)
    if not after or after == len(names):
        return max(after - 1, 0)
    gap = text[verb.end : names[after].start].strip()
    return after if gap in ("", "n't", "n’t") and verb.start - names[after - 1].end > 1 else after - 1
