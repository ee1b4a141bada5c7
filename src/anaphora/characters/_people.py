"""Which chains are characters, and what to call them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from anaphora.characters._book import Book, confidence_of
from anaphora.document import Chain, Mention
from anaphora.english import ARTICLES, pronoun

_LONGEST_LABEL = 5  # words
_INDEFINITE = re.compile(r"(?i)(an?|one|some|any|no|another)\s")
_OWN_DESCRIPTION, _OWN_ALIAS, _USUAL_PRONOUN = 0.5, 0.25, 0.2


@dataclass(slots=True)
class Person:
    chain: Chain
    name: str
    aliases: list[str]
    mentions: list[Mention]

    @property
    def pronouns(self) -> str:
        """The third-person pronouns that are usual for them: `she/her`, or `she/her; they/them`."""
        found = (pronoun(mention.text) for mention in self.mentions)
        counts = Counter(each.paradigm for each in found if each and each.paradigm.person == 3)
        usual = (each for each, count in counts.most_common() if count >= _USUAL_PRONOUN * counts.total())
        return "; ".join(f"{each.forms[0]}/{each.forms[2 if each.forms[0] == 'it' else 1]}" for each in usual)


def people(book: Book, min_mentions: int) -> list[Person]:
    """The characters, the most mentioned first, under names that differ."""
    speakers = set(map(book.speaker, book.quotations))
    chains = [
        chain for chain in book.doc.chains if chain.id in speakers or _is_given(chain) or _is_person(chain)
    ]
    chains.sort(key=lambda chain: -len(chain.mentions))
    wordings = {chain.id: _wordings(book, chain) for chain in chains}
    uses: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for number, counts in wordings.items():
        for wording, count in counts.items():
            uses[_key(wording)][number] += count
    totals = {key: counts.total() for key, counts in uses.items()}

    def is_own(chain: Chain, wording: str, share: float) -> bool:
        return (key := _key(wording)) not in totals or uses[key][chain.id] >= share * totals[key]

    narrator = _narrator(book, chains)
    found, taken = [], Counter[str]()
    for chain in chains:
        mentions = [mention for mention in chain.mentions if book.is_sure(confidence_of(mention))]
        is_group = chain.members or chain.number == "plural"
        if not mentions or (not _is_given(chain) and (is_group or len(mentions) < min_mentions)):
            continue
        if chain.aliases or _is_given(chain):
            name = chain.name
        elif chain is narrator:
            name = "Narrator"
        else:
            # A description will do for a name if it is used again or speaks, and mostly for this person.
            counts = Counter[str]()
            for wording in wordings[chain.id]:
                if is_own(chain, wording, _OWN_DESCRIPTION) and not _INDEFINITE.match(wording):
                    counts[wording] = uses[_key(wording)][chain.id]
            name = max(counts, key=lambda wording: (counts[wording], wordings[chain.id][wording]), default="")
            if counts[name] < (1 if chain.id in speakers else 3):
                continue
        aliases = [alias for alias in chain.aliases if is_own(chain, alias, _OWN_ALIAS)]
        if not (key := _key(name)):
            continue
        taken[key] += 1
        label = name if taken[key] == 1 else f"{name} ({taken[key]})"
        others = dict.fromkeys(alias for alias in (name, *aliases) if alias.casefold() != label.casefold())
        found.append(Person(chain, label, list(others), mentions))
    return sorted(found, key=lambda person: -len(person.mentions))


def _is_person(chain: Chain) -> bool:
    if chain.entity_type in ("person", "PER"):
        return True
    # A named animal, or anyone in a corpus without types.
    return chain.gender in ("feminine", "masculine", "nonbinary") and chain.entity_type in (None, "animal")


def _is_given(chain: Chain) -> bool:
    """Whether a cast or a correction named the chain."""
    return chain.attributes.get("name") == "given"


def _wordings(book: Book, chain: Chain) -> Counter[str]:
    """The names and short descriptions that a chain's mentions use."""
    texts = (book.read(m.start, m.end) for m in chain.mentions if m.form != "pronoun" and not pronoun(m.text))
    plain = (text.removesuffix("'s").removesuffix("’s") for text in texts)
    return Counter(text for text in plain if text.count(" ") < _LONGEST_LABEL and "," not in text)


def _key(name: str) -> str:
    words = name.casefold().split()
    return "".join(filter(str.isalnum, "".join(words[len(words) > 1 and words[0] in ARTICLES :])))


def _narrator(book: Book, chains: list[Chain]) -> Chain | None:
    """The chain that has most of the *I* outside quotations."""
    counts = [
        sum(m.text in ("I", "me", "my") and not book.is_spoken(m.start) for m in chain.mentions)
        for chain in chains
    ]
    return chains[counts.index(max(counts))] if 2 * max(counts, default=0) > sum(counts) else None
