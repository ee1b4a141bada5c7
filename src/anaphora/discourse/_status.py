"""Information status: how new a mention's entity is to the text and to its reader."""

from __future__ import annotations

from anaphora.document import Document, Mention
from anaphora.english import Tree, is_date


def settle_status(doc: Document, tree: Tree) -> None:
    """Make every later mention old, and split new first mentions into brand-new and unused.

    Corpora tell new from inferable and from common ground, and the model's choice of those is kept. A new
    entity is unused where the writer takes it as known: by a name, a date or a plain *the*, or as *I* or
    *you*. An unresolved *she* or *that* is old: its referent is taken as given, though no mention was found.
    """
    for chain in doc.chains:
        for mention in chain.mentions[1:]:
            mention.status, mention.anchor = "old", None
        if not chain.mentions:
            continue
        first = chain.mentions[0]
        if first.status == "inferable" and first.anchor in (None, chain.id) and first.confidence is not None:
            first.status = None  # The model found nothing to infer it from.
        if chain.members:
            first.status = "inferable"
        elif all(m.form == "pronoun" and m.person == 3 for m in chain.mentions):
            first.status = "old"
        elif first.status not in ("inferable", "unused"):
            first.status = "unused" if _is_taken_as_known(tree, first) else "brand-new"
        if first.status != "inferable" or first.anchor == chain.id:
            first.anchor = None


def _is_taken_as_known(tree: Tree, mention: Mention) -> bool:
    if mention.form == "name" or mention.person in (1, 2) or is_date(tree, mention):
        return True
    if (head := mention.head) is None:
        return False
    # "The cheesecake" is known. "The man who called" and "the top of a hill" say which one they mean.
    is_definite = any(tree.lower(word) == "the" for word in tree.children(head, "det"))
    return is_definite and not tree.children(head, "nmod", "acl", "appos")
