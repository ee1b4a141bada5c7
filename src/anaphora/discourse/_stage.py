"""The resolver's last stage, which turns bare chains into described entities."""

from __future__ import annotations

from anaphora.discourse._entities import describe_entities, describe_mentions
from anaphora.discourse._expletives import find_expletives, list_expletives
from anaphora.discourse._groups import find_groups
from anaphora.discourse._refine import refine
from anaphora.discourse._salience import rate_salience
from anaphora.discourse._status import settle_status
from anaphora.discourse.attribution import attribute
from anaphora.document import Document
from anaphora.english import Tree


def describe(doc: Document, *, english: bool = True) -> None:
    """Describe the mentions and chains of `doc` in place.

    Spans change only under the `default` scheme, and mentions that the user gave all stay. Under the others,
    a corpus's chains stay too, and in a model's only the *I* and *you* of speech may move.
    Without `english`, only what tags, trees and chains show in any language is filled in.
    """
    tree = Tree(doc)
    describe_mentions(doc, tree, english=english)
    described = []
    if english:
        is_predicted = any(mention.confidence is not None for c in doc.chains[:1] for mention in c.mentions)
        attribute(doc, tree, join=doc.scheme == "default" or (is_predicted and doc.given_mentions is None))
        is_refined = doc.scheme == "default" and doc.given_mentions is None
        expletives = find_expletives(doc, tree)
        list_expletives(doc, expletives, even_mentions=is_refined)
        if is_refined:
            described = refine(doc, tree, expletives)
        find_groups(doc, tree, split=is_refined)
    describe_entities(doc, tree, described, english=english)
    settle_status(doc, tree)
    rate_salience(doc)
