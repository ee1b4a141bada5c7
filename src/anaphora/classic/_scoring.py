"""A feature model's scores, with each feature's part in them.

Its features compare a mention with clusters, so it keeps clusters of its own as it goes. It scores the link
that it would make highest, and the decoder makes that one unless the user knows better.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from anaphora.classic._linking import Clusterer, Weighed, features_of
from anaphora.classic._passage import Passage
from anaphora.classic._phrases import Phrase
from anaphora.classic._spans import is_pleonastic
from anaphora.decoding import EXPLETIVE, NONE, SCORED, Scores, logit, no_links
from anaphora.document import Candidate, Contribution

_SHOWN = 4  # candidates of a mention
_LEAST_CHANCE = 0.05  # of a shown candidate, unless the mention is a third-person pronoun
_LEAST_WEIGHT = 0.1  # of a contribution that is not summed up with the rest


def score(passage: Passage, phrases: Sequence[Phrase], linker: Clusterer) -> Scores:
    doc, links, verdicts = passage.doc, no_links(len(phrases), _SHOWN + 1), []

    def note(a: Phrase, weighed: list[Weighed], chosen: Weighed | None) -> None:
        rival = weighed[0].probability if weighed else 0.0
        chance = chosen.probability if chosen else 1 - rival
        least = 0 if a.form == "third person" else _LEAST_CHANCE
        best = [
            w for rank, w in enumerate(weighed) if w is chosen or (rank < _SHOWN and w.probability >= least)
        ]
        shown = [(w.phrase.number, each) for w, each in zip(best, _candidates(linker, best), strict=True)]
        verdicts.append((round(chance * a.judgement.referential, 3), shown))
        for place, w in enumerate(best):
            links[a.number, place] = (
                w.phrase.number,
                1 if w is chosen else w.probability - (0.1 if chosen else 2),
                0,
            )

    linker.link(phrases, note)
    rows = [
        (*a.span[:3], logit(a.judgement.referential), a.is_pronoun, a.is_label, 0, 0, NONE, NONE)
        for a in phrases
    ]
    kinds = sorted({"person", *(kind for a in phrases for kind in a.judgement.types)})
    types = np.array([[a.judgement.types.get(kind, 0) for kind in kinds] for a in phrases]).reshape(
        len(rows), len(kinds)
    )
    heads = {a.span.head for a in phrases}
    empty = [
        (word, 1)
        for word in range(len(doc.words) if doc.given_mentions is None else 0)
        if word not in heads and is_pleonastic(passage, word)
    ]
    mentions, expletives = np.array(rows, SCORED), np.array(empty, EXPLETIVE)
    return Scores(
        doc, kinds, mentions, types, np.zeros((len(rows), 0)), links, expletives=expletives, verdicts=verdicts
    )


def _candidates(linker: Clusterer, weighed: list[Weighed]) -> list[Candidate]:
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
