"""From scores and what the user knows to chains."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from anaphora import speakers, text
from anaphora.decoding._cast import Person
from anaphora.decoding._decoder import Decoder, Watcher
from anaphora.decoding._known import Knowledge, bind
from anaphora.decoding._mentions import Found, mentions_of
from anaphora.decoding._output import Groups, write_chains, write_details
from anaphora.decoding._policy import Policy
from anaphora.decoding._scores import Scores, no_links
from anaphora.document import Document, Quotation, Span
from anaphora.english import Tree


def decode(
    scores: Scores,
    policy: Policy,
    tree: Tree,
    known: Knowledge | None = None,
    watcher: Watcher | None = None,
    *,
    once: bool = False,
) -> list[list[Found]]:
    """Set the chains, quotations and expletives of `scores.doc`. Returns what stands behind each chain.

    Scores that are decoded only `once` lose their links on the way, as the chains need the room.
    """
    doc, known, policy = scores.doc, known or Knowledge(), policy.for_text(scores.doc.text)
    doc.language = None if policy.english else policy.language
    cast, corrections = known.cast, known.corrections
    is_linking = corrections.same or corrections.different or corrections.new
    before = decode(scores, policy, tree) if is_linking else []
    found = mentions_of(scores, tree, english=policy.english)
    corrected = bind(scores, tree, found, policy, known, before)
    decoder = Decoder(scores, tree, found, policy, watcher)
    decoder.run()
    if once:
        scores.links = no_links(0, 0)
    groups = write_chains(scores, found, policy)

    # Who speaks is told from the chains, and then says who *I* and *you* are.
    leads = [min(group, key=lambda each: (each.pronoun, not each.name)) for group in groups.values()]
    given = {span: speaker and corrected[speaker] for span, speaker in corrections.speakers.items()}
    quotations: list[Quotation] = []
    if policy.english and "speech" in policy.rules:
        ids = {entity: number for number, entity in enumerate(groups)}
        fixed = {span: ids[speaker.entity] if speaker else None for span, speaker in given.items()}
        listed = {n for e, n in ids.items() if e and e.bond and 0 <= e.bond.person < len(cast)}
        quotations, voices = speakers.attribute(doc, tree, fixed, listed)
        if voices:
            behind = {id(each.mention): each for each in found}
            for mention, chain, probability in voices:
                if each := behind.pop(id(mention), None):
                    each.is_voiced = decoder.move(each, leads[chain], probability)
            del behind, groups, ids  # A book has too many to keep twice.
            groups = write_chains(scores, found, policy)
    elif not policy.english:
        quotations = [Quotation(doc.words[a].start, doc.words[b - 1].end) for a, b in text.quotations(doc)]
    _write_quotations(doc, groups, quotations, leads, given)

    write_details(scores, found, groups, policy)
    _write_names(doc, groups, cast, {corrected[span]: name for span, name in corrections.names})
    return list(groups.values())


def _write_quotations(
    doc: Document, groups: Groups, told: list[Quotation], leads: list[Found], given: dict[Span, Found | None]
) -> None:
    """`told` has the ids of the chains as they first were, each of which had a mention in `leads`."""
    ids = {entity: number for number, entity in enumerate(groups)}
    now: dict[int | None, int | None] = {number: ids.get(lead.entity) for number, lead in enumerate(leads)}
    quotations = {
        (q.start, q.end): replace(q, speaker=now.get(q.speaker), addressee=now.get(q.addressee)) for q in told
    }
    for (start, end), speaker in given.items():
        over = [span for span in quotations if span[0] < end and start < span[1]] or [(start, end)]
        for span in over:
            quotation = quotations.setdefault(span, Quotation(*span))
            quotation.speaker, quotation.confidence = ids[speaker.entity] if speaker else None, 1.0
    doc.quotations = [quotations[span] for span in sorted(quotations)]


def _write_names(doc: Document, groups: Groups, cast: Sequence[Person], names: dict[Found, str]) -> None:
    for chain, (entity, group) in zip(doc.chains, groups.items(), strict=True) if cast or names else ():
        if entity and entity.bond and 0 <= entity.bond.person < len(cast):
            person = cast[entity.bond.person]
            chain.name, chain.gender = person.name, None if person.gender == "unknown" else person.gender
        chain.name = next((names[each] for each in group if each in names), chain.name)
        if chain.name:
            chain.attributes["name"] = "given"
