"""The mentions whose referent follows from who speaks and who is spoken to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from anaphora.document import Mention
from anaphora.english import pronoun
from anaphora.speakers._dialogue import Dialogue
from anaphora.speakers._exchange import ADDRESSEE, SPEAKER
from anaphora.speakers._page import Page, person_of
from anaphora.speakers._people import NARRATOR
from anaphora.speakers._turns import Turn

SUREST = 0.98
"""Even a speech tag is misread now and then."""
LEAST = 0.15
"""Under this probability, a speaker or an addressee is not told."""

_YOU = 0.96
"""How often *you* means the addressee of its turn, and not anyone or several."""
_PLURAL = frozenset("guys all both two three people folks lot".split())


class Voice(NamedTuple):
    """A mention, the id of a chain, and the probability that it belongs there."""

    mention: Mention
    chain: int
    probability: float


def is_one_you(page: Page, mention: Mention) -> bool:
    return person_of(mention) == 2 and page.tree.lower(mention.end_word) not in _PLURAL


def in_speech(dialogue: Dialogue) -> Iterator[Voice]:
    """Each *I* and *you* of the turns, the terms of address, and the tags that name nobody."""
    page = dialogue.page
    for number, turn in enumerate(dialogue.turns):
        speakers, addressees = dialogue.ranked(number, SPEAKER), dialogue.ranked(number, ADDRESSEE)
        names = [mention for mention in turn.called if page.is_name(mention)]
        called = {page.tree.sentence(m.first_word): dialogue.chain(dialogue.people.of(m)) for m in names}
        for mention in (
            m
            for quotation in turn.quotations
            for span in page.own_words(quotation)
            for m in page.within(*span)
        ):
            if person_of(mention) == 1:
                yield from _voices(page, mention, speakers, SUREST)
            elif is_one_you(page, mention):
                chain = called.get(page.tree.sentence(mention.first_word)) if len(names) > 1 else None
                yield from _voices(page, mention, addressees if chain is None else [(chain, 0.9)], _YOU)
        for mention in _of_the_tag(page, turn):
            yield from _voices(page, mention, speakers, SUREST)


def _voices(page: Page, mention: Mention, ranked: list[tuple[int, float]], share: float) -> list[Voice]:
    """Where nobody is likely, a mention stays, and a link to a name or description loses its confidence."""
    own = page.chain_of[id(mention)]
    likely = [(chain, chance) for chain, chance in ranked if chance >= LEAST]
    if not likely and own in page.descriptions:
        likely = [(own, dict(ranked).get(own, LEAST / 2))]
    return [Voice(mention, chain, round(share * chance, 3)) for chain, chance in likely]


def _of_the_tag(page: Page, turn: Turn) -> list[Mention]:
    """A tag that is no name, with the pronouns that were linked to it in the rest of its paragraph."""
    tag = turn.tag
    if tag is None or page.is_name(tag) or person_of(tag) in (1, 2):
        return []
    found = [tag]
    for mention in page.within(tag.end_word, page.paragraph(tag.first_word)[1]):
        if page.chain(mention) == page.chain(tag) and not page.is_quoted(mention.first_word):
            if not pronoun(mention.text):
                break
            found.append(mention)
    return found


def of_other_names(dialogue: Dialogue) -> Iterator[Voice]:
    """The narrator's *I*, and the names that were found to be someone's other name."""
    page, people = dialogue.page, dialogue.people
    for mention in page.mentions:
        person, own = people.of(mention), page.chain_of[id(mention)]
        if person == NARRATOR or own in dialogue.aliases:
            chain = dialogue.chain(person)
            if chain is not None and chain != own:
                alias = dialogue.aliases.get(own) or dialogue.aliases.get(chain)
                yield Voice(mention, chain, alias.probability if alias else 0.9)
