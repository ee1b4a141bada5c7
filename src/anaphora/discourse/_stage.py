"""The resolver's last stage, which turns bare chains into described entities."""

from __future__ import annotations

from collections.abc import Collection

from anaphora.discourse._entities import describe_entities, describe_mentions
from anaphora.discourse._expletives import find_expletives, list_expletives
from anaphora.discourse._groups import find_groups
from anaphora.discourse._projection import project, project_by_tree
from anaphora.discourse._salience import rate_salience
from anaphora.discourse._status import settle_status
from anaphora.document import Document, Span
from anaphora.english import Tree


def describe(
    doc: Document, *, english: bool = True, tree: Tree | None = None, fixed: Collection[Span] = ()
) -> None:
    """Describe the mentions and chains of `doc` in place. No mention changes its entity.

    Spans change only under the `default` scheme, and never given ones, or the `fixed` spans of words.
    Without `english`, only what tags, trees and chains show in any language is filled in.
    """
    tree = tree or Tree(doc)
    describe_mentions(doc, tree, english=english)
    described, is_projected = [], doc.scheme == "default" and doc.given_mentions is None
    if english:
        expletives = [word for word in find_expletives(doc, tree) if (word, word + 1) not in fixed]
        list_expletives(doc, expletives, even_mentions=is_projected)
        if is_projected:
            described = project(doc, tree, expletives, fixed)
        find_groups(doc, tree)
    elif is_projected:
        described = project_by_tree(doc, tree, fixed)
    describe_entities(doc, tree, described, english=english)
    settle_status(doc, tree)
    rate_salience(doc)
