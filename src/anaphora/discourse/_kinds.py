"""A category noun that refers back to one of its kinds: "She studies *biology*. *The field* is young."

Corpora have too few of these for the network to learn what is a kind of what. Where it hesitates over such
a link, WordNet decides.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from anaphora.discourse._editing import ChainEditor
from anaphora.document import Document, Mention
from anaphora.english import Tree, are_coarguments

_LEAST_PROBABILITY = 0.01
_SENTENCES_BACK = 2


@cache
def _kinds() -> dict[str, str]:
    """Each category's kinds, between spaces."""
    lines = Path(__file__).with_name("kinds.txt").read_text("utf-8").splitlines()
    return {line[: line.index(" ")]: line + " " for line in lines if not line.startswith("#")}


def is_kind_of(noun: str, category: str) -> bool:
    """Whether WordNet has the lower-case noun under the category, in any sense of either."""
    return f" {noun} " in _kinds().get(category, "")


def category_links(doc: Document, tree: Tree, editor: ChainEditor) -> Iterator[tuple[Mention, Mention]]:
    """Each *the* and a noun that opens a chain, with the likeliest of its candidates that is a kind of it."""
    for chain in doc.chains:
        if not chain.mentions or not _is_bare_definite(tree, mention := chain.mentions[0]):
            continue
        if editor.is_removed(mention) or chain.members:
            continue
        for candidate in sorted(mention.candidates, key=lambda each: -each.probability):
            other = editor.at(candidate.start, candidate.end)
            if candidate.probability >= _LEAST_PROBABILITY and other and _is_kind(tree, other, mention):
                yield mention, other
                break


def _is_bare_definite(tree: Tree, mention: Mention) -> bool:
    return (
        mention.form == "definite"
        and mention.number == "singular"
        and mention.head is not None
        and mention.word_spans == ((mention.head - 1, mention.head + 1),)
        and tree.lower(mention.head - 1) in ("the", "this")
    )


def _is_kind(tree: Tree, other: Mention, category: Mention) -> bool:
    if other.head is None or category.head is None or other.end > category.start:
        return False
    return (
        other.number == "singular"
        and other.entity_type == category.entity_type
        and tree.words[other.head].upos == "NOUN"
        and tree.sentence(category.head) - tree.sentence(other.head) <= _SENTENCES_BACK
        and not are_coarguments(tree, other.head, category.head)
        and is_kind_of(tree.lower(other.head), tree.lower(category.head))
    )
