"""What every view agrees on: which chains are shown at first, in what order, and where a mention lies."""

from __future__ import annotations

from anaphora.document import Chain, Document, Mention, Span


def shown(doc: Document, singletons: bool) -> list[Chain]:
    """The chains in order of first mention. A singleton that is part of a plural is always among them."""
    members = {member for chain in doc.chains for member in chain.members}
    chains = [
        chain
        for chain in doc.chains
        if len(chain.mentions) > 1
        or (chain.mentions and (singletons or chain.members or chain.id in members))
    ]
    return sorted(chains, key=lambda chain: (chain.mentions[0].start, -chain.mentions[0].end))


def pieces(doc: Document, mention: Mention) -> list[Span]:
    """The stretches of text that a mention covers: one, unless it is discontinuous."""
    if len(mention.word_spans) < 2:
        return [(mention.start, mention.end)]
    return [(doc.words[first].start, doc.words[end - 1].end) for first, end in mention.word_spans]
