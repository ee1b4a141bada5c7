"""Link the chains of a document to a knowledge base."""

from __future__ import annotations

import warnings
from collections import defaultdict
from dataclasses import replace
from itertools import compress

from anaphora.document import ROOT, Chain, Document, Link, Mention
from anaphora.english import TITLES
from anaphora.errors import AnaphoraWarning, InputError
from anaphora.linking._entities import Entity, KnowledgeBase, ServiceError
from anaphora.linking._keys import key_of, named_topics, topics_of
from anaphora.linking._live import WikipediaBase
from anaphora.linking._profile import Profile, profiles_of
from anaphora.linking._scoring import Candidate, choose
from anaphora.linking._sqlite import SQLiteBase

THRESHOLD = 0.5
_SURE = 0.8
_SEARCHES = 4


class Linker:
    """Links chains to the entities of `base`, or of the starter base. Threads may share it.

    A chain is linked where its best entity has a confidence of at least `threshold`. With `concepts`,
    phrases that are no proper names (*marine biology*) are looked up too. That is the default except for
    `WikipediaBase`, where it would send much of the text away.
    """

    def __init__(
        self, base: KnowledgeBase | None = None, *, threshold: float = THRESHOLD, concepts: bool | None = None
    ) -> None:
        if not 0 <= threshold <= 1:
            raise InputError(f"the threshold is a number from 0 to 1, not {threshold}")
        if base is not None and not hasattr(base, "search"):
            raise InputError(f"{base!r} is not a knowledge base; open a file with SQLiteBase(path)")
        self.base = SQLiteBase() if base is None else base
        self.threshold = threshold
        self.concepts = not isinstance(base, WikipediaBase) if concepts is None else concepts

    def __call__(self, doc: Document) -> Document:
        """A copy of a resolved document with each `Chain.link` set, or `None` where nothing fits.

        If the base cannot be reached, this warns, and the chains concerned keep the link they had.
        """
        if not isinstance(doc, Document):
            raise InputError("linking needs a resolved document: pass it anaphora.resolve(text)")
        linked = replace(doc, chains=[replace(chain) for chain in doc.chains])
        profiles = profiles_of(linked)
        elsewhere = topics_of(" ".join(name.text for profile in profiles for name in profile.proper))
        searches = _Searches(self.base)
        found = [
            (profile, searches.candidates(profile))
            for profile in profiles
            if self.concepts or next(iter(profile.names)).kind != "common"
        ]
        choices = [choose(profile, candidates or [], elsewhere) for profile, candidates in found]
        # The sure links say what the text is about, which settles some of the others. Not surnames,
        # though: any country has had somebody of that name.
        sure = [choice is not None and choice[1] >= _SURE for choice in choices]
        for entity, _ in filter(None, compress(choices, sure)):
            elsewhere |= named_topics(entity.name)
        links: dict[int, Link | None] = {}
        for (profile, candidates), choice, is_sure in zip(found, choices, sure, strict=True):
            if choice and candidates and not is_sure and profile.type != "person":
                choice = choose(profile, candidates, elsewhere)
            links[id(profile.chain)] = profile.chain.link if candidates is None else self._link(choice)
        for chain in linked.chains:
            is_piece = all(_is_piece(doc, mention) for mention in chain.mentions)
            chain.link = None if is_piece else links.get(id(chain))
        _unlink_echoes(linked.chains)
        if searches.failure:
            message = f"some chains were not linked, as the knowledge base did not answer: {searches.failure}"
            warnings.warn(message, AnaphoraWarning, stacklevel=2)
        return linked

    def _link(self, choice: tuple[Entity, float] | None) -> Link | None:
        if choice is None or choice[1] < self.threshold:
            return None
        entity, confidence = choice
        return Link(entity.id, entity.name, entity.url or None, round(confidence, 4))


def _is_piece(doc: Document, mention: Mention) -> bool:
    """Whether a name is only part of a longer one. "The Treaty of Paris" is not about Paris."""
    if mention.form != "name" or mention.head is None or not mention.word_spans:
        return False
    head = doc.words[mention.head]
    if head.head is None or head.head == ROOT:
        return False
    whole = doc.words[head.head]
    is_after = head.head == mention.first_word - 2 and doc.words[head.head + 1].text in ("of", "at")
    is_inside = head.deprel == "compound" or (head.deprel == "nmod" and is_after)
    return is_inside and whole.upos == "PROPN" and whole.text.lower() not in TITLES


def _unlink_echoes(chains: list[Chain]) -> None:
    """Where overlapping mentions reach one entity, only the likelier chain keeps the link.

    *Nordvik* inside *Nordvik Labs* is a piece of a name, and no second entity.
    """
    linked: defaultdict[str | None, list[Chain]] = defaultdict(list)
    for chain in chains:
        if chain.link:
            linked[chain.link.id].append(chain)
    for rivals in (group for group in linked.values() if len(group) > 1):
        taken: set[int] = set()
        for chain in sorted(rivals, key=_standing):
            if all(not taken.isdisjoint(range(m.start, m.end)) for m in chain.mentions):
                chain.link = None
            else:
                taken.update(offset for m in chain.mentions for offset in range(m.start, m.end))


def _standing(chain: Chain) -> tuple[float, bool, float]:
    """Puts first the chain that fits the entity best, then one that is just its name, then the surest."""
    link = chain.link or Link()
    is_name = key_of(link.title or "") in (key_of(mention.text) for mention in chain.mentions)
    sureness = max(mention.confidence or 0 for mention in chain.mentions)
    return -round(link.confidence or 0, 2), not is_name, -sureness


class _Searches:
    """The searches for one document, in which each name is asked for once."""

    def __init__(self, base: KnowledgeBase) -> None:
        self._base = base
        self._found: dict[str, list[Candidate] | None] = {}
        self.failure: ServiceError | None = None

    def candidates(self, profile: Profile) -> list[Candidate] | None:
        """The entities found under the chain's names, or `None` if a search failed."""
        texts = []
        for name in profile.names:
            texts.append(name.text)
            if name.person:
                # Without the title, and then the surname alone, which finds *Joseph Biden* for *Joe Biden*.
                parts = name.person.parts
                words = name.text.split()
                first = next((n for n, word in enumerate(words) if key_of(word) == key_of(parts[0])), 0)
                texts += [" ".join(words[first:]), parts[-1].title()]
        found: dict[str, Candidate] = {}
        for key, text in list({key_of(text): text for text in texts}.items())[:_SEARCHES]:
            if key not in self._found:
                self._found[key] = self._search(text)
            if (answer := self._found[key]) is None:
                return None
            found |= {candidate.entity.id: candidate for candidate in answer}
        return list(found.values())

    def _search(self, text: str) -> list[Candidate] | None:
        try:
            return [Candidate.of(entity) for entity in self._base.search(text)]
        except ServiceError as error:
            self.failure = error
            return None
