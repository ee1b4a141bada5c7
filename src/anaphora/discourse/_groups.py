"""Plural pronouns with split antecedents, where two entities have just been named: "Ana met Ben. They..."

Corpora hold few of these, so the network seldom learns them, and the plain case is read from the text.
"""

from __future__ import annotations

from bisect import bisect_left

from anaphora.discourse._editing import text_order
from anaphora.document import Chain, Document, Mention
from anaphora.english import Tree, pronoun

_AGENTS = ("person", "organization", "animal")
_LOOK_BACK = 24

_Placed = tuple[Mention, Chain]


def find_groups(doc: Document, tree: Tree) -> None:
    """Give members to the chains that open with *they* or *we*."""
    plurals = [c for c in doc.chains if c.mentions and not c.members and _is_plural_pronoun(c.mentions[0])]
    if not plurals:
        return
    placed = sorted(
        ((m, chain) for chain in doc.chains for m in chain.mentions if m.word_spans),
        key=lambda pair: text_order(pair[0]),
    )
    starts = [mention.start for mention, _ in placed]
    for chain in plurals:
        place = bisect_left(starts, chain.mentions[0].start)
        pair = _pair(doc, tree, chain.mentions[0], placed[max(place - _LOOK_BACK, 0) : place])
        chain.members = sorted(member.id for _, member in pair)


def _is_plural_pronoun(mention: Mention) -> bool:
    return mention.number == "plural" and bool(mention.word_spans and pronoun(mention.text))


def _pair(doc: Document, tree: Tree, plural: Mention, earlier: list[_Placed]) -> list[_Placed]:
    """The only two agents of this sentence so far, or of it and the last, if one of them is a subject."""
    own = tree.sentence(plural.first_word)
    agents: dict[int, _Placed] = {}
    for sentence in (own, own - 1):
        if sentence < 0 or (doc.sentences and doc.sentences[sentence].speaker != doc.sentences[own].speaker):
            break
        for mention, chain in earlier:
            if tree.sentence(mention.first_word) != sentence or mention.entity_type not in _AGENTS:
                continue
            if mention.person != 3 and plural.person == 3:
                continue
            if mention.number == "plural" and mention.entity_type == "person":
                return []
            agents.setdefault(chain.id, (mention, chain))
        if len(agents) > 1:
            break
    found = list(agents.values())
    if any(mention.entity_type == "person" for mention, _ in found):
        found = [each for each in found if each[0].entity_type == "person"]
    mentions = [mention for mention, _ in found]
    fits = (
        len(mentions) == 2
        and mentions[0].entity_type == mentions[1].entity_type
        and any(mention.role == "subject" for mention in mentions)
        and (plural.person == 3 or sum(mention.person == 1 for mention in mentions) == 1)
    )
    return found if fits else []
