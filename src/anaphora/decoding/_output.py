"""Write the decoder's entities into the document as chains."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from operator import mul

import numpy as np

from anaphora._sharing import shared
from anaphora.decoding._mentions import FEMININE, MASCULINE, NONBINARY, DiscourseEntity, Found
from anaphora.decoding._policy import Policy, logit, sigmoid
from anaphora.decoding._scores import FIRST_PLURAL, FIRST_SINGULAR, SECOND, STATUSES, Scores
from anaphora.document import Candidate, Chain, Document, NonReferring, Status

Groups = dict[DiscourseEntity | None, list[Found]]

_STATUSES: tuple[Status, ...] = ("brand-new", "unused", "inferable", "inferable")
_INFERABLE, _AGGREGATE = STATUSES.index("inferable"), STATUSES.index("aggregate")
_PERSONAL = FEMININE, MASCULINE, NONBINARY
_PERSONS = {FIRST_SINGULAR: 1, FIRST_PLURAL: 1, SECOND: 2}


def _odds(chance: float) -> float:
    return logit(min(max(chance, 1e-3), 1 - 1e-3))


def link_evidence(mention: Found) -> list[float]:
    """What a mention's `confidence` is calibrated from."""
    odds, score = _odds(mention.chance), min(mention.score, 7.0)
    return [1.0, odds, sigmoid(odds), score, sigmoid(score), mention.pronoun, mention.pronoun * odds]


def name_evidence(group: list[Found]) -> list[list[float]]:
    """What the `name_confidence` of each of a chain's mentions is calibrated from. Empty if none is a name.

    In *Ana met Bea. She sat and took her coat off*, *her* is surely *she*, and yet no surer to be Ana than
    *she* is. So doubts multiply along the links that lead to a name.
    """
    named = next((mention for mention in group if mention.name or mention.people), None)
    if named is None:
        return []
    # What comes before the first name is reached from it.
    beliefs: dict[Found | None, float] = {}
    for mention in group:
        if (mention.name or mention.people or mention.is_bonded) and not mention.is_voiced:
            beliefs[mention] = 1.0
        else:
            reached = mention.antecedent if mention.number > named.number else None
            beliefs[mention] = mention.chance * beliefs.get(reached, 1.0 if reached else named.chance)
    return [[1.0, _odds(beliefs[m]), _odds(m.chance), m.pronoun, bool(m.person), bool(m.name)] for m in group]


def _calibrated(weights: Sequence[float], evidence: list[float], otherwise: float) -> float:
    return shared(round(sigmoid(sum(map(mul, weights, evidence))) if weights else otherwise, 3))


def write_chains(scores: Scores, found: list[Found], policy: Policy) -> Groups:
    """Set the document's chains, and return the mentions of each, in order."""
    doc, thresholds = scores.doc, policy.thresholds
    given = {(m.first_word, m.end_word): m for m in doc.given_mentions or () if m.word_spans}
    groups: Groups = {}
    for each in found:
        is_wanted = doc.given_mentions is None or (each.first, each.end) in given or each.is_kept
        if each.is_written and is_wanted:
            groups.setdefault(each.entity, []).append(each)
    least = logit(thresholds.singleton) if thresholds.singletons else math.inf
    groups = {e: own for e, own in groups.items() if len(own) > 1 or own[0].score > least or own[0].is_kept}
    for each in found:
        each.is_shown = False
    doc.chains = []
    for group in groups.values():
        mentions = []
        for each in group:
            if each.mention is None:
                span = each.first, each.end
                mention = (
                    replace(given[span], attributes={}) if span in given else doc.mention_of_words(*span)
                )
                mention.head, each.mention = min(max(each.head, each.first), each.end - 1), mention
                mention.text = shared(mention.text) if len(mention.text) < 30 else mention.text
                if each.pronoun and not policy.english and each.end - each.first == 1:
                    mention.form, mention.person = "pronoun", _PERSONS.get(each.person)
            each.is_shown = True
            mentions.append(each.mention)
        doc.chains.append(Chain(len(doc.chains), mentions))
    _write_types(scores, found, groups)
    for group in groups.values():
        for each in group:
            _write_link(scores, each, found, groups, policy)
    return groups


def _write_types(scores: Scores, found: list[Found], groups: Groups) -> None:
    """An entity has the type that its mentions' probabilities add up to."""
    if not scores.entity_types:
        return
    ids = {entity: number for number, entity in enumerate(groups)}
    sums = np.zeros((len(ids) + 1, len(scores.entity_types)))
    np.add.at(sums, [ids.get(each.entity, -1) for each in found], scores.types)
    for chain, best, top in zip(
        scores.doc.chains, sums.argmax(1).tolist(), sums.max(1).tolist(), strict=False
    ):
        chain.entity_type = scores.entity_types[best] if top else None
        for mention in chain.mentions:
            mention.entity_type = chain.entity_type


def _write_link(scores: Scores, found: Found, every: list[Found], groups: Groups, policy: Policy) -> None:
    mention = found.mention
    assert mention
    if scores.verdicts:
        mention.confidence, shown = scores.verdicts[found.number]
        mention.candidates = tuple(candidate for number, candidate in shown if every[number].is_shown)
    else:
        is_first, evidence = found is groups[found.entity][0], link_evidence(found)
        weights = policy.thresholds.first if is_first else policy.thresholds.linked
        mention.confidence = _calibrated(weights, evidence, evidence[2] * evidence[4])
        if found.pronoun and found.gender in _PERSONAL:  # `speakers` weighs these again
            mention.candidates = _candidates(scores.doc, found, groups)
    if found.is_corrected or found.is_voiced:
        mention.confidence = 1.0 if found.is_corrected else round(found.chance, 3)


def _candidates(doc: Document, found: Found, groups: Groups) -> tuple[Candidate, ...]:
    candidates = []
    for other, chance in found.candidates:
        if chance >= 0.001 and other.entity in groups:
            # An inserted label is not in the text, so its entity's first mention stands in for it.
            other = other if other.is_shown else groups[other.entity][0]
            if other is not found:
                start, end = doc.words[other.first].start, doc.words[other.end - 1].end
                candidates.append(Candidate(start, end, shared(round(chance, 3))))
    return tuple(candidates)


def write_details(scores: Scores, found: list[Found], groups: Groups, policy: Policy) -> None:
    """Add what only the final chains can say: statuses, anchors, members, and the confidence in names."""
    doc = scores.doc
    for each in found:
        if each.mention and each.is_shown and not scores.verdicts:
            # A book has too many to keep in both.
            each.mention.candidates, each.candidates = _candidates(doc, each, groups), ()
    empty = (doc.words[number] for number in scores.expletives["word"].tolist())
    starts = {doc.words[each.first].start for each in found if each.is_kept}
    doc.non_referring = [
        NonReferring(w.start, w.end, w.text, "expletive") for w in empty if w.start not in starts
    ]
    for chain, group in zip(doc.chains, groups.values(), strict=True):
        for mention, evidence in zip(chain.mentions, name_evidence(group), strict=False):
            mention.name_confidence = _calibrated(policy.thresholds.named, evidence, sigmoid(evidence[1]))
    if scores.statuses.size:
        _write_statuses(scores, found, groups, policy)


def _write_statuses(scores: Scores, found: list[Found], groups: Groups, policy: Policy) -> None:
    chosen = scores.statuses[:, :_INFERABLE].argmax(axis=1)
    chosen[scores.statuses[:, _INFERABLE] > policy.inferable] = _INFERABLE
    chosen[scores.statuses[:, _AGGREGATE] > policy.aggregate] = _AGGREGATE
    ids = {entity: number for number, entity in enumerate(groups)}
    statuses, owners = chosen.tolist(), np.ascontiguousarray(scores.relatives["mention"])
    for chain, (opener, *_) in zip(scores.doc.chains, groups.values(), strict=True):
        for mention in chain.mentions:
            mention.status = "old"
        status = statuses[opener.number]
        chain.mentions[0].status = _STATUSES[status]
        if status < _INFERABLE:
            continue
        own = scores.relatives[slice(*np.searchsorted(owners, [opener.number, opener.number + 1]))]
        best: dict[DiscourseEntity | None, float] = {}
        for score, number in sorted(
            own[["anchor" if status == _INFERABLE else "member", "earlier"]].tolist(), key=lambda row: -row[0]
        ):
            best.setdefault(found[number].entity, score)
        best.pop(opener.entity, None)
        if status == _INFERABLE:
            chain.mentions[0].anchor = ids.get(next(iter(best), None))
        else:
            likely = (entity for rank, (entity, score) in enumerate(best.items()) if rank < 2 or score > 0)
            members = [ids[entity] for entity in likely if entity in ids]
            chain.members = members if len(members) > 1 else []
