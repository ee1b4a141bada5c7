"""Group labelled expressions into entities, for training, for scoring and for comparing readings."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from anaphora import Chain, Document, Mention
from anaphora.text import align
from labels._store import Expression, Labels, Passage, labelled

Span = tuple[int, int]
_PRONOUNS = "he him his she her it its they them their this that these those one".split()


def entities(passage: Passage, labels: Labels, text: str) -> list[list[Expression]]:
    """The items that refer to things, and their antecedents, in text order within each entity."""
    items = {number: item for number, (_, item) in enumerate(passage.items, 1)}
    nodes = {items[n].phrase: items[n] for n, label in labels.items() if label.verdict in ("same", "new")}
    decided = {items[n].phrase for n in labels}
    pairs = []
    for number, label in labels.items():
        if label.antecedent:
            pairs.append((items[number], nodes.setdefault(label.antecedent.phrase, label.antecedent)))
        if label.tie:
            pairs.append((items[number], items[label.tie]))
        if label.antecedent and label.tie is not None:
            decided.add(label.antecedent.phrase)
    # An antecedent that repeats the words of an earlier labelled expression continues its entity.
    latest: dict[str, Expression] = {}
    for node in sorted(nodes.values()):
        words = text[node.phrase_start : node.end].casefold()
        if words in latest and words not in _PRONOUNS and node.phrase not in decided:
            pairs.append((node, latest[words]))
        latest[words] = node

    groups = {span: {span} for span in nodes}
    for one, other in pairs:
        if one.phrase in groups and other.phrase in groups:
            merged = groups[one.phrase] | groups[other.phrase]
            groups.update(dict.fromkeys(merged, merged))
    return [[nodes[s] for s in sorted(group)] for span, group in sorted(groups.items()) if span == min(group)]


def document(passage: Passage, labels: Labels, text: str) -> Document:
    """As GAP is read: only labelled mentions, and those in different chains do not corefer.

    An item's mention has its verdict in `attributes["nearest"]`, as it was given its nearest antecedent. An
    item with no noun phrase for an antecedent is a chain of its own, unless it is a description that does not
    refer: GUM, whose scheme the labels teach, links predicates.
    """
    said = {passage.items[number - 1][1].phrase: label for number, label in labels.items()}
    doc = Document(text, passage.id, meta={"genre": passage.genre, "source": passage.source})
    for entity in entities(passage, labels, text):
        mentions = [Mention(*each.phrase, text[slice(*each.phrase)]) for each in entity]
        for mention in mentions:
            if (label := said.pop((mention.start, mention.end), None)) and label.verdict in ("same", "new"):
                mention.attributes["nearest"] = label.verdict
        doc.chains.append(Chain(len(doc.chains), mentions))
    for (start, end), label in said.items():
        if label.verdict in ("event", "several") or (
            label.verdict == "not-referring" and end - start <= len("these")
        ):
            mention = Mention(start, end, text[start:end], attributes={"nearest": label.verdict})
            doc.chains.append(Chain(len(doc.chains), [mention]))
    return align(doc)


def documents(split: str, corpora: Path) -> Iterator[Document]:
    """The labelled passages of `train` or `dev`, for a `partial` corpus in a recipe."""
    for passage, labels in labelled(split):
        yield document(passage, labels, passage.text(corpora))
