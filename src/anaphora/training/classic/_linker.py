"""Fit the links: each architecture's training rows, and its loss."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from anaphora.classic import (
    Clusterer,
    Detector,
    Forest,
    History,
    Options,
    Passage,
    Phrase,
    detect,
    features_of,
    given_span,
    priors,
)
from anaphora.errors import InputError
from anaphora.training.classic._detector import FOLDS, gold_mentions
from anaphora.training.classic._fitting import Boosting, fit_forest, logistic, ranking

_GIVEN_EVERY = 5  # documents, one of which is read with its gold mentions
_ROUGH_SHARE = 5  # of the trees, for the model that builds the clusters which `entity` learns from

Choice = tuple[np.ndarray, list[bool]]
"""One mention's rows of codes, and which of them are right."""


@dataclass
class Labelled:
    """A document's detected mentions, and the gold entity of those that have one."""

    phrases: list[Phrase]
    entities: dict[Phrase, int]


def label(passages: Sequence[Passage], detectors: Sequence[Detector], options: Options) -> list[Labelled]:
    """Detect mentions as at run time. One with the wrong borders has the entity of its head's mention."""
    labelled = []
    for number, passage in enumerate(passages):
        doc, gold = passage.doc, gold_mentions(passage)
        is_given = number % _GIVEN_EVERY == _GIVEN_EVERY - 1
        doc.given_mentions = [doc.mention_of_words(*span) for span in gold] if is_given else None
        by_rule = options.mentions == "rules"
        phrases = detect(passage, detectors[number % FOLDS], by_rule=by_rule, threshold=options.referential)
        found = {a.span[:2] for a in phrases}
        missed = {given_span(passage, *span)[2:]: each for span, each in gold.items() if span not in found}
        matches = ((a, gold.get(a.span[:2]) or missed.get(a.span[2:])) for a in phrases)
        labelled.append(Labelled(phrases, {a: match.entity for a, match in matches if match}))
    return labelled


def fit_links(
    labelled: Sequence[Labelled], architecture: str, objective: str, boosting: Boosting, start: Forest | None
) -> Forest:
    choices = [choice for doc in labelled for choice in _choices(doc, architecture, None)]
    if architecture == "mention-pair":
        # The closest antecedent is the positive, and the candidates in between are the negatives.
        ends = ((rows, right, right.index(True) + 1) for rows, right in choices if any(right))
        choices = [(rows[:end], right[:end]) for rows, right, end in ends]
    elif architecture == "mention-rank" and objective == "closest":
        choices = [_closest_only(*choice) for choice in choices]
    elif architecture == "entity":
        # Gold clusters are never wrong, and a model that has seen only those trusts its own too much.
        few = replace(boosting, trees=max(1, boosting.trees // _ROUGH_SHARE))
        rough = _fit(choices, architecture, few, start)
        linker = Clusterer(architecture, [rough, priors(architecture)], Options())
        choices = [choice for doc in labelled for choice in _choices(doc, architecture, linker)]
    return _fit(choices, architecture, boosting, start)


def _closest_only(rows: np.ndarray, right: list[bool]) -> Choice:
    """The choice without its farther antecedents, which are neither right nor wrong."""
    closest = right.index(True) if any(right) else None
    kept = [place for place, is_right in enumerate(right) if not is_right or place == closest]
    return rows[kept], [right[place] for place in kept]


def _choices(doc: Labelled, architecture: str, linker: Clusterer | None) -> Iterator[Choice]:
    """Each mention's choice among the clusters that `linker` builds, or else among the gold ones."""
    history = History(architecture)
    last: dict[int | None, Phrase] = {}
    votes: dict[object, Counter[int | None]] = {}
    for a in doc.phrases:
        entity = doc.entities.get(a)
        found, rows = history.choices(a)
        if found:
            # A mixed cluster is right if the mention that stands for it is, or most of its mentions are.
            owners = ((doc.entities.get(b), votes[history.cluster_of[b]].most_common(1)[0][0]) for b in found)
            yield rows, [entity is not None and entity in each for each in owners]
        if linker:
            chosen = linker.decide(history, found, rows)[1]
            history.add(a, chosen.phrase if chosen else None)
        else:
            history.add(a, None if entity is None else last.get(entity))
            last[entity] = a
        votes.setdefault(history.cluster_of[a], Counter())[entity] += 1


def _fit(choices: Sequence[Choice], architecture: str, boosting: Boosting, start: Forest | None) -> Forest:
    targets = np.array([is_right for _, right in choices for is_right in right])
    if not targets.any():
        raise InputError("no mention that was found has an antecedent, so there are no links to learn from")
    rows = np.concatenate([rows for rows, _ in choices])
    sizes = np.array([len(right) for _, right in choices])
    loss = logistic(targets) if architecture == "mention-pair" else ranking(targets, sizes)
    prior = priors(architecture)
    fixed = np.concatenate([prior.score(block) for block in np.array_split(rows, len(rows) // 5000 + 1)])
    return fit_forest(rows, features_of(architecture), loss, boosting, start, fixed)
