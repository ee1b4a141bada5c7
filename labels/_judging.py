"""Judge a model's answers by the labels, and one reading by another."""

from __future__ import annotations

from collections.abc import Iterator

from anaphora import Document, Mention
from labels._entities import entities
from labels._phrases import chain_mates, mention_at
from labels._store import Expression, Labels, Passage


def mistakes(doc: Document, passage: Passage, labels: Labels) -> Iterator[tuple[int, bool]]:
    """The number of each item that is not unclear, and whether the resolved `doc` has it wrong."""

    def at(expression: Expression) -> Mention | None:
        return mention_at(doc, expression.start, expression.end)

    groups = entities(passage, labels, doc.text)
    pronouns = {item for kind, item in passage.items if kind != "description"}
    for number, label in labels.items():
        kind, item = passage.items[number - 1]
        others = chain_mates(doc, at(item))
        earlier = [m for m in others if m.start < item.start]
        if label.antecedent:
            own = next(group for group in groups if any(each.phrase == item.phrase for each in group))
            nouns = [each for each in own if each.start < item.start and each not in pronouns]
            reached = [each.start for each in (label.antecedent, *nouns) if at(each) in others]
            low, high = sorted((max(reached, default=0), item.start))
            rivals = [
                each for group in groups if group is not own for each in group if low < each.start < high
            ]
            yield number, not reached or any(at(each) in others for each in rivals)
        elif label.verdict in ("event", "several"):
            yield number, any(m.form != "pronoun" and not _is_clause(doc, m) for m in earlier)
        elif label.verdict != "unclear":
            is_idle = label.verdict == "not-referring" and kind != "description"
            yield number, bool(others if is_idle else earlier)


def _is_clause(doc: Document, mention: Mention) -> bool:
    return mention.head is not None and doc.words[mention.head].upos in ("VERB", "AUX", "ADJ")


def agreements(passage: Passage, text: str, one: Labels, other: Labels) -> Iterator[tuple[int, bool, bool]]:
    """For each item in both: whether the answers are the same, and whether they name the same entity."""
    groups = [{each.phrase for each in g} for labels in (one, other) for g in entities(passage, labels, text)]
    for number in sorted(one.keys() & other.keys()):
        a, b = one[number].antecedent, other[number].antecedent
        if a and b:
            same = a.phrase == b.phrase or (a.start, a.end) == (b.start, b.end)
            yield number, same, same or any({a.phrase, b.phrase} <= group for group in groups)
        else:
            same = one[number].verdict == other[number].verdict
            yield number, same, same
