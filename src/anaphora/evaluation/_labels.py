"""Measures of what a model says beyond its chains. Each is None where the gold corpus lacks the labels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from anaphora.discourse import find_expletives
from anaphora.document import ROOT, Chain, Document, Mention, Span
from anaphora.english import Tree
from anaphora.evaluation._aligned import Aligned
from anaphora.metrics import Score

Section = dict[str, Any] | None

_OF_TYPE: dict[str | None, str] = {
    "PER": "person",
    "FAC": "place",
    "GPE": "place",
    "LOC": "place",
    "ORG": "organization",
    "VEH": "object",
}
_STATUSES = ("new", "old", "inferable")
_OF_STATUS = {"brand-new": "new", "unused": "new", "old": "old", "inferable": "inferable"}


def detection(gold: int, predicted: int, right: int) -> dict[str, Any]:
    """Three counts, with the recall, precision and F1 that they give."""
    return {"gold": gold, "predicted": predicted, "right": right} | Score.of(
        right, gold, right, predicted
    )._asdict()


def _accuracy(pairs: Iterable[tuple[object, object]]) -> float | None:
    """The share of the gold labels that the prediction equals. None if either side has no labels at all."""
    labelled = [(gold, predicted) for gold, predicted in pairs if gold is not None]
    if all(predicted is None for _, predicted in labelled):
        return None
    return sum(gold == predicted for gold, predicted in labelled) / len(labelled)


def syntax(corpus: Sequence[Aligned]) -> Section:
    """Tagging and attachment over all gold words, punctuation included.

    A word that the model tokenised differently is wrong. `las` ignores subtypes of relations, as the CoNLL
    2018 shared task does, and `las_with_subtypes` does not.
    """
    rows: list[tuple[dict[str, Any], dict[str, Any]]] = []
    for aligned in corpus:
        same_words = len(aligned.gold.words) == len(aligned.predicted.words) and (
            aligned.gold.text != aligned.predicted.text
            or _offsets(aligned.gold) == _offsets(aligned.predicted)
        )
        gold, predicted = (_word_labels(doc, same_words) for doc in (aligned.gold, aligned.predicted))
        rows += ((labels, predicted.get(word, {})) for word, labels in gold.items())
    names = ("upos", "xpos", "uas", "las", "las_with_subtypes")
    shares = {
        name: _accuracy((gold[name], predicted.get(name)) for gold, predicted in rows) for name in names
    }
    return {"words": len(rows)} | shares if any(share is not None for share in shares.values()) else None


def _offsets(doc: Document) -> list[Span]:
    return [(word.start, word.end) for word in doc.words]


def _word_labels(doc: Document, by_number: bool) -> dict[object, dict[str, Any]]:
    """Each word's labels. A word, and so a head, is known by its number or else by its offsets."""
    names: Sequence[object] = range(len(doc.words)) if by_number else _offsets(doc)
    labels: dict[object, dict[str, Any]] = {}
    for name, word in zip(names, doc.words, strict=True):
        labels[name] = {
            "upos": word.upos,
            "xpos": word.xpos,
            "uas": None,
            "las": None,
            "las_with_subtypes": None,
        }
        if word.head is not None and word.deprel:
            head = ROOT if word.head == ROOT else names[word.head]
            relation = word.deprel.partition(":")[0]
            labels[name] |= {"uas": head, "las": (head, relation), "las_with_subtypes": (head, word.deprel)}
    return labels


def _found(corpus: Sequence[Aligned]) -> list[tuple[Mention, Mention]]:
    return [pair for aligned in corpus for pair in aligned.pairs]


def entity_types(corpus: Sequence[Aligned]) -> Section:
    """Accuracy of `Mention.entity_type` on found mentions. LitBank's types count as GUM's nearest."""
    types = [
        (_OF_TYPE.get(gold.entity_type, gold.entity_type), _OF_TYPE.get(found.entity_type, found.entity_type))
        for gold, found in _found(corpus)
        if gold.entity_type
    ]
    accuracy = _accuracy(types)
    return None if accuracy is None else {"mentions": len(types), "accuracy": accuracy}


def information_status(corpus: Sequence[Aligned]) -> Section:
    """Accuracy over new, old and inferable on found mentions, and the F1 of each."""
    statuses = [
        (_OF_STATUS[gold.status], _OF_STATUS.get(found.status or ""))
        for gold, found in _found(corpus)
        if gold.status
    ]
    accuracy = _accuracy(statuses)
    if accuracy is None:
        return None
    return {"mentions": len(statuses), "accuracy": accuracy} | {
        status: detection(
            sum(gold == status for gold, _ in statuses),
            sum(found == status for _, found in statuses),
            statuses.count((status, status)),
        )
        for status in _STATUSES
    }


class _Entities:
    """Says which gold chains a model means by the ids of its own."""

    def __init__(self, aligned: Aligned) -> None:
        self._aligned = aligned
        self._chains = {chain.id: chain for chain in aligned.predicted.chains}

    def gold_ids(self, ids: Iterable[int]) -> set[int | None]:
        entities = (self._aligned.entity_of(self._chains[id]) if id in self._chains else None for id in ids)
        return {entity.id if entity else None for entity in entities}


def _relation(judged: list[tuple[set[int], set[int | None]]]) -> Section:
    """Score pairs of gold and predicted targets. `accuracy` counts only the cases where both have one."""
    gold = sum(bool(ours) for ours, _ in judged)
    both = [ours == theirs for ours, theirs in judged if ours and theirs]
    if not gold:
        return None
    counts = detection(gold, sum(bool(theirs) for _, theirs in judged), sum(both))
    return counts | {"accuracy": sum(both) / len(both) if both else None}


def anchors(corpus: Sequence[Aligned]) -> Section:
    """Whether found mentions are anchored to the right entity."""
    judged = []
    for aligned in corpus:
        entities = _Entities(aligned)
        for gold, found in aligned.pairs:
            ours, theirs = ({m.anchor} if m.anchor is not None else set() for m in (gold, found))
            judged.append((ours, entities.gold_ids(theirs)))
    return _relation(judged)


def split_antecedents(corpus: Sequence[Aligned]) -> Section:
    """Whether each plural has exactly the right members. Each gold entity can be got right once."""
    judged = []
    for aligned in corpus:
        entities = _Entities(aligned)
        answered: set[int] = set()
        for chain in aligned.predicted.chains:
            if chain.members and (entity := aligned.entity_of(chain)):
                members = set() if entity.id in answered else set(entity.members)
                judged.append((members, entities.gold_ids(chain.members)))
                answered.add(entity.id)
        judged += (
            (set(chain.members), set())
            for chain in aligned.gold.chains
            if chain.members and chain.id not in answered and _is_found(chain, aligned)
        )
    return _relation(judged)


def _is_found(gold: Chain, aligned: Aligned) -> bool:
    return any(aligned.predicted_of(mention) for mention in gold.mentions)


def _expletives_of(doc: Document) -> set[tuple[int, str]]:
    """Start and form of what `default` lists. Another scheme keeps some of these words in its chains."""
    listed = {(p.start, p.text.lower()) for p in doc.non_referring if p.reason == "expletive"}
    if doc.scheme in (None, "default"):
        return listed
    return listed | {(doc.words[n].start, doc.words[n].text.lower()) for n in find_expletives(doc, Tree(doc))}


def expletives(corpus: Sequence[Aligned]) -> Section:
    """The expletives found against the gold words with the relation `expl`."""
    section = {}
    found = [_expletives_of(aligned.predicted) for aligned in corpus]
    for form in ("it", "there"):
        gold = {
            (number, word.start)
            for number, aligned in enumerate(corpus)
            for word in aligned.gold.words
            if word.text.lower() == form and (word.deprel or "").partition(":")[0] == "expl"
        }
        predicted = {
            (number, start) for number, own in enumerate(found) for start, text in own if text == form
        }
        if gold:
            section[form] = detection(len(gold), len(predicted), len(gold & predicted))
    return section or None
