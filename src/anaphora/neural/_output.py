"""Write what a `Reading` found into a document."""

from __future__ import annotations

import math
from dataclasses import replace

from anaphora.document import Candidate, Chain, Document, Mention, NonReferring, Status
from anaphora.neural._config import Decoding
from anaphora.neural._entities import Entity, Found
from anaphora.neural._reading import Reading
from anaphora.neural._spans import logit

_STATUSES: tuple[Status, ...] = ("brand-new", "unused", "inferable", "inferable")


def evidence(mention: Found) -> list[float]:
    """What a mention's confidence is calibrated from."""
    chance = min(max(mention.chance, 1e-3), 1 - 1e-3)
    odds, score = math.log(chance / (1 - chance)), min(mention.score, 7.0)
    return [1.0, odds, chance, score, 1 / (1 + math.exp(-score)), mention.pronoun, mention.pronoun * odds]


def _confidence(mention: Found, decoding: Decoding, is_first: bool) -> float:
    values, weights = evidence(mention), decoding.first if is_first else decoding.linked
    if not weights:
        return round(values[2] * values[4], 3)
    return round(1 / (1 + math.exp(-sum(map(float.__mul__, weights, values)))), 3)


def _kept(reading: Reading, doc: Document) -> dict[Entity, list[Found]]:
    """The entities that the scheme reports, in order, with their mentions."""
    given = None
    if doc.given_mentions is not None:
        given = {(m.first_word, m.end_word) for m in doc.given_mentions if m.word_spans}
    groups: dict[Entity, list[Found]] = {}
    for found in reading.entities.found:
        if found.written and (given is None or (found.first, found.end) in given):
            groups.setdefault(found.entity, []).append(found)
    least = logit(reading.decoding.singleton) if reading.decoding.singletons else math.inf
    return {entity: group for entity, group in groups.items() if len(group) > 1 or group[0].score > least}


def annotate(reading: Reading, doc: Document) -> list[tuple[Mention, Found]]:
    """Set the chains and expletives of `doc`, which has the words that were read. Returns its mentions."""
    config, words, found = reading.config, doc.words, reading.entities.found
    groups = _kept(reading, doc)
    ids = {entity: number for number, entity in enumerate(groups)}
    given = {(m.first_word, m.end_word): m for m in doc.given_mentions or () if m.word_spans}
    # An inserted label is not in the text, so its entity's first mention stands in for it.
    shown = {id(each): each for group in groups.values() for each in group}
    written = []
    doc.chains = []
    for entity, group in groups.items():
        kind = config.entity_types[int(entity.types.argmax())] if config.entity_types else None  # type: ignore[union-attr]
        chain = Chain(ids[entity], [], entity_type=kind)
        members = [ids[member] for member in entity.members if member in ids]
        chain.members = members if len(members) > 1 else []
        for each in group:
            span = each.first, each.end
            mention = replace(given[span], attributes={}) if given else doc.mention_of_words(*span)
            is_first = each is group[0]
            mention.head, mention.entity_type = min(max(each.head, each.first), each.end - 1), kind
            mention.confidence = _confidence(each, reading.decoding, is_first)
            if config.has_status:
                mention.status = _STATUSES[each.status] if is_first else "old"
                mention.anchor = ids.get(each.anchor) if each.anchor else None
            candidates = []
            for number, chance in each.candidates:
                other = found[number]
                if chance >= 0.001 and other.entity in groups:
                    other = other if id(other) in shown else groups[other.entity][0]
                    if other is not each:
                        candidates.append(
                            Candidate(words[other.first].start, words[other.end - 1].end, round(chance, 3))
                        )
            mention.candidates = tuple(candidates)
            chain.mentions.append(mention)
            written.append((mention, each))
        doc.chains.append(chain)
    doc.non_referring = [
        NonReferring(words[n].start, words[n].end, words[n].text, "expletive") for n in reading.expletives
    ]
    return written
