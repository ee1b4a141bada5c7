"""Plural pronouns with split antecedents, where two entities have just been named: "Ana met Ben. They..."

Corpora hold few of these, so the network seldom learns them, and the plain case is read from the text.
"""

from __future__ import annotations

from bisect import bisect_left
from itertools import takewhile

from anaphora.discourse._editing import ChainEditor, text_order
from anaphora.document import Chain, Document, Mention
from anaphora.english import Tree, predicated_gender, pronoun

_AGENTS = ("person", "organization", "animal")
_LOOK_BACK = 24

_Placed = tuple[Mention, Chain]


def find_groups(doc: Document, tree: Tree, *, split: bool) -> None:
    """Give members to the chains that open with *they* or *we*.

    With `split`, a *they* that the model took for one of two named people becomes a chain of both. The
    chains must then be numbered from 0, and are numbered afresh.
    """
    plurals = [found for chain in doc.chains if (found := _first_plural(chain, split))]
    if not plurals:
        return
    placed = sorted(
        ((m, chain) for chain in doc.chains for m in chain.mentions if m.word_spans),
        key=lambda pair: text_order(pair[0]),
    )
    starts = [mention.start for mention, _ in placed]
    before = len(doc.chains)
    for mention, chain in plurals:
        place = bisect_left(starts, mention.start)
        pair = _pair(doc, tree, mention, placed[max(place - _LOOK_BACK, 0) : place])
        if pair and mention is chain.mentions[0]:
            chain.members = sorted(member.id for _, member in pair)
        elif pair and _means_both(tree, mention, chain, pair):
            _split_off(doc, mention, chain, sorted(member.id for _, member in pair))
    if len(doc.chains) > before:
        ChainEditor(doc).finish()


def _is_plural_pronoun(mention: Mention) -> bool:
    return mention.form == "pronoun" and mention.number == "plural" and pronoun(mention.text) is not None


def _first_plural(chain: Chain, split: bool) -> _Placed | None:
    """The plural pronoun that opens a chain, or with `split` the first *they* in that of one person."""
    if not chain.mentions or chain.members:
        return None
    first = chain.mentions[0]
    if _is_plural_pronoun(first):
        return (first, chain) if first.word_spans else None
    if not split or len(chain.mentions) < 2 or first.entity_type != "person" or first.number == "plural":
        return None
    they = next(filter(_is_plural_pronoun, chain.mentions), None)
    return (they, chain) if they and they.person == 3 and they.word_spans else None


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


def _means_both(tree: Tree, they: Mention, chain: Chain, pair: list[_Placed]) -> bool:
    """Whether singular *they* is unlikely: it opens a new sentence, after two names or stated genders."""
    return (
        they.role == "subject"
        and any(member is chain for _, member in pair)
        and all(tree.sentence(mention.first_word) < tree.sentence(they.first_word) for mention, _ in pair)
        and all(m.form == "name" or m.gender in ("feminine", "masculine") for m, _ in pair)
        and not _is_nonbinary(tree, chain)
    )


def _is_nonbinary(tree: Tree, chain: Chain) -> bool:
    return any(
        m.gender == "nonbinary"
        or m.text.lower() == "themself"
        or (m.head is not None and predicated_gender(tree, m.head) == "nonbinary")
        for m in chain.mentions
    )


def _split_off(doc: Document, they: Mention, chain: Chain, members: list[int]) -> None:
    """Move the run of plural pronouns that starts here to a new chain."""
    place = next(number for number, mention in enumerate(chain.mentions) if mention is they)
    moved = list(takewhile(_is_plural_pronoun, chain.mentions[place:]))
    del chain.mentions[place : place + len(moved)]
    doc.chains.append(Chain(len(doc.chains), moved, members=members))
