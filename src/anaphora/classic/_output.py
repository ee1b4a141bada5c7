"""Write a linker's decisions into a document, with each feature's part in them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from anaphora.classic._clusters import Cluster
from anaphora.classic._linking import Linker, Weighed, features_of
from anaphora.classic._passage import Passage
from anaphora.classic._phrases import Phrase
from anaphora.classic._spans import is_pleonastic
from anaphora.document import Candidate, Chain, Contribution, Mention, NonReferring

_SHOWN = 4  # candidates of a mention
_LEAST_CHANCE = 0.05  # of a shown candidate, unless the mention is a third-person pronoun
_LEAST_WEIGHT = 0.1  # of a contribution that is not summed up with the rest


def annotate(passage: Passage, phrases: Sequence[Phrase], linker: Linker, *, singletons: bool) -> None:
    """Link the phrases, and set the chains and expletives of the passage's document."""
    doc = passage.doc
    shown: dict[Phrase, list[tuple[Phrase, Candidate]]] = {}

    def note(a: Phrase, weighed: list[Weighed], chosen: Weighed | None) -> None:
        rival = weighed[0].probability if weighed else 0.0
        chance = chosen.probability if chosen else 1 - rival
        a.mention.confidence = round(chance * a.judgement.referential, 3)
        least = 0 if a.form == "third person" else _LEAST_CHANCE
        best = [
            w for rank, w in enumerate(weighed) if w is chosen or (rank < _SHOWN and w.probability >= least)
        ]
        shown[a] = [
            (w.phrase, candidate) for w, candidate in zip(best, _candidates(linker, best), strict=True)
        ]

    history = linker.link(phrases, note)
    least = linker.options.singleton if singletons else 1.0
    kept: dict[Cluster, None] = {
        cluster: None
        for phrase, cluster in history.cluster_of.items()
        if len(cluster.members) > 1 or phrase.judgement.referential >= least
    }
    given = {(m.first_word, m.end_word): m for m in doc.given_mentions or () if m.word_spans}

    def written(a: Phrase, entity_type: str | None) -> Mention:
        span = a.span.first, a.span.end
        mention = replace(given[span], attributes={}) if given else doc.mention_of_words(*span)
        mention.head, mention.confidence, mention.entity_type = a.span.head, a.mention.confidence, entity_type
        mention.candidates = tuple(each for b, each in shown[a] if history.cluster_of[b] in kept)
        return mention

    doc.chains = []
    for cluster in kept:
        kind = max(cluster.types, key=cluster.types.__getitem__, default=None)
        doc.chains.append(
            Chain(len(doc.chains), [written(a, kind) for a in cluster.members], entity_type=kind)
        )
    doc.non_referring = []
    if doc.given_mentions is None:
        heads = {a.span.head for cluster in kept for a in cluster.members}
        doc.non_referring = [
            NonReferring(word.start, word.end, word.text, "expletive")
            for number, word in enumerate(doc.words)
            if number not in heads and is_pleonastic(passage, number)
        ]


def _candidates(linker: Linker, weighed: list[Weighed]) -> list[Candidate]:
    if not weighed:
        return []
    features, rows = features_of(linker.architecture), np.stack([each.row for each in weighed])
    parts = np.sum([scorer.contributions(rows) for scorer in linker.scorers], axis=0, dtype=float).round(2)
    candidates = []
    for each, codes, weights in zip(weighed, rows.tolist(), parts, strict=True):
        order = np.argsort(-abs(weights), kind="stable")[: np.count_nonzero(abs(weights) >= _LEAST_WEIGHT)]
        contributions = [
            Contribution(features[column].name, features[column].values[codes[column]], weight)
            for column, weight in zip(order.tolist(), weights[order].tolist(), strict=True)
        ]
        if rest := round(each.score - float(weights[order].sum()), 2):
            contributions.append(Contribution("baseline and other features", "", rest))
        mention = each.phrase.mention
        candidates.append(
            Candidate(mention.start, mention.end, round(each.probability, 3), tuple(contributions))
        )
    return candidates
