"""Swap *he* and *she* throughout a document, or give some of its people *they* or a neopronoun."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from random import Random

from anaphora.augment._edit import replace_words
from anaphora.augment._entities import (
    BEFORE_SURNAMES,
    BINARY,
    OTHER,
    Referent,
    entities,
    head_word,
    is_capitalised,
    key,
    pronoun_gender,
    speaker_renamer,
    text_at,
    text_before,
)
from anaphora.augment._first_names import swap_first_names
from anaphora.augment._lexicon import first_names
from anaphora.document import Chain, Document, Gender
from anaphora.english import (
    ARTICLES,
    GENDERED_TITLES,
    PARADIGMS,
    POSSESSIVES,
    SURNAME_TITLES,
    TITLES,
    case_of,
    counterpart,
    gender_of_word,
    in_case_of,
    pronoun,
    reinflect,
    swapped_pronoun,
)

_SWAPPED_TITLES = {"lady": "lord", "sir": "dame", "master": "miss", "madam": "mr"}
_ABBREVIATED = SURNAME_TITLES & GENDERED_TITLES
_ONLY_AS_TITLES = frozenset({"miss", "ms", "mme", "mlle"})
_COMPOUND = re.compile(r"((?:great|ex|half|step|grand)-)*(.+?)(-in-law)?(\.)?", re.IGNORECASE | re.DOTALL)
_LABELLED_SHARE = 0.9


def gender_balance(docs: Iterable[Document]) -> dict[str, int]:
    """How many words of the documents are forms of *he*, *she*, *they*, *xe* and *ze*."""
    counts = dict.fromkeys(("he", "she", "they", "xe", "ze"), 0)
    for doc in docs:
        for word in doc.words:
            if (found := pronoun(word.text)) and found.paradigm.forms[0] in counts:
                counts[found.paradigm.forms[0]] += 1
    return counts


def swap_gender(doc: Document, rng: Random) -> Document:
    """Make every man a woman and every woman a man: pronouns, titles, nouns and first names."""
    found = entities(doc)
    names, changes = swap_first_names(doc, found, rng)
    for number in range(len(doc.words)):
        if other := swapped_pronoun(doc.words, number):
            changes[number] = other
    changes = _swap_nouns(doc, found) | changes
    copy = replace_words(doc, changes, speaker=speaker_renamer(names))
    for chain in copy.chains:
        _relabel(chain, OTHER)
    return copy


def _relabel(chain: Chain, genders: Mapping[Gender, Gender]) -> None:
    chain.gender = chain.gender and genders.get(chain.gender, chain.gender)
    for mention in chain.mentions:
        mention.gender = mention.gender and genders.get(mention.gender, mention.gender)


def _is_title(doc: Document, number: int) -> bool:
    text = doc.words[number].text
    after = text_at(doc, number + 1 + (text_at(doc, number + 1) == "." and key(text) in _ABBREVIATED))
    return text[0].isupper() and key(text) in TITLES and is_capitalised(after)


def _gendered_words(doc: Document, numbers: Iterable[int]) -> Iterator[tuple[int, re.Match[str]]]:
    """The words among `numbers` that are used as gendered nouns or titles, with the noun as group 2."""
    for number in numbers:
        word = doc.words[number]
        match = _COMPOUND.fullmatch(word.text)
        if match is None or counterpart(match[2]) is None or word.upos in ("VERB", "INTJ"):
            continue
        noun, before = match[2].lower(), text_before(doc, number)
        if noun in _ONLY_AS_TITLES and not (word.text.istitle() or _is_title(doc, number)):
            continue
        if word.text.istitle() and noun not in GENDERED_TITLES and not _is_title(doc, number):
            is_surname = key(before) in BEFORE_SURNAMES or key(before) in first_names().gender
            if (is_surname and before[0].isupper()) or noun in ("lord", "queens", "guy"):
                continue
        if not (noun in ("man", "boy") and before.lower() in ("oh", "to")):
            yield number, match


def _respelt(match: re.Match[str], noun: str, *, full_stop: bool = False) -> str:
    """The matched word with another noun in it. Only an abbreviation keeps or gains a full stop."""
    stop = (
        "."
        if noun in _ABBREVIATED and (match[4] or (full_stop and key(match[2]) not in _ABBREVIATED))
        else ""
    )
    return match.string[: match.start(2)] + in_case_of(match[2], noun) + (match[3] or "") + stop


def _swap_nouns(doc: Document, found: list[Referent]) -> dict[int, str]:
    men = {
        head_word(doc, mention)
        for entity in found
        if entity.gender == "masculine"
        for mention in entity.chain.mentions
        if mention.word_spans
    }
    words = list(_gendered_words(doc, range(len(doc.words))))
    married = {key(text_at(doc, number + 1)) for number, match in words if match[2].lower() == "mrs"}
    full_stop = any(match[4] for _, match in words)
    changes = {}
    for number, match in words:
        noun, is_title = match[2].lower(), _is_title(doc, number)
        if gender_of_word(noun) == "unknown" and not (number in men or is_title or noun == "guy"):
            continue
        new = counterpart(noun) or noun
        if is_title:
            # Miss Osei and Mrs. Osei must not both become Mr. Osei.
            unmarried = "master" if key(text_at(doc, number + 1)) in married else "mr"
            new = unmarried if noun == "miss" else _SWAPPED_TITLES.get(noun, new)
        elif noun == "miss":
            new = "sir"
        elif noun == "guy":
            new = "woman"
        changes[number] = _respelt(match, "mrs" if new == "ms" and married else new, full_stop=full_stop)
    return changes


def singular_they(doc: Document, rng: Random) -> Document:
    """Refer to some of the people as *they*, with verbs to agree."""
    return neutralise(doc, rng, subjects=("they",))


def neopronouns(doc: Document, rng: Random) -> Document:
    """Refer to some of the people as *xe* or *ze*."""
    return neutralise(doc, rng, subjects=("xe", "ze"))


def _is_pair(doc: Document, number: int) -> bool:
    """Whether the pronoun is half of *he or she*."""
    return any(
        text_at(doc, number + step) in ("or", "/") and pronoun_gender(text_at(doc, number + 2 * step))
        for step in (-1, 1)
    )


def _referents(doc: Document) -> list[tuple[list[Referent], list[int]]]:
    """The people who can change their pronoun independently, each with the numbers of their pronouns.

    Where a corpus leaves pronouns unlabelled, all of one gender change together, so that nobody is *she*
    in one sentence and *they* in the next.
    """
    found = entities(doc)
    owners = {
        mention.first_word: index
        for index, entity in enumerate(found)
        for mention in entity.chain.mentions
        if mention.word_spans and pronoun_gender(mention.text)
    }
    referents = []
    for gender in BINARY:
        numbers = [
            n for n, w in enumerate(doc.words) if pronoun_gender(w.text) == gender and not _is_pair(doc, n)
        ]
        labelled = [number for number in numbers if number in owners]
        if len(labelled) < _LABELLED_SHARE * len(numbers):
            referents.append(([entity for entity in found if entity.gender == gender], numbers))
        elif labelled:
            groups: dict[int, list[int]] = {}
            owner = owners[labelled[0]]
            for number in numbers:
                owner = owners.get(number, owner)
                groups.setdefault(owner, []).append(number)
            referents += [
                ([found[owner]], group)
                for owner, group in groups.items()
                if found[owner].gender == gender
                and not all(pronoun(m.text) for m in found[owner].chain.mentions)
            ]
    return referents


def neutralise(doc: Document, rng: Random, *, subjects: tuple[str, ...], share: float = 0.5) -> Document:
    """Give about `share` of those who are *he* or *she*, and at least one, a pronoun out of `subjects`."""
    referents = _referents(doc)
    chosen = [referent for referent in referents if rng.random() < share]
    if referents and not chosen:
        chosen = [rng.choice(referents)]
    full_stop = any(word.text in ("Mr.", "Mrs.", "Ms.") for word in doc.words)
    changes: dict[int, str] = {}
    for people, numbers in chosen:
        paradigm = PARADIGMS[rng.choice(subjects)]
        reflexive = rng.choice(("themselves", "themself"))
        for number in numbers:
            case = case_of(doc.words, number)
            form = paradigm.form(case).replace("themselves", reflexive)
            changes[number] = in_case_of(doc.words[number].text, form)
            if paradigm.number == "plural" and case == "subject":
                changes |= reinflect(doc.words, number, "plural")
        nouns = {noun for number in numbers for noun in _predicate(doc, number)}
        changes |= _neutral_nouns(doc, nouns.union(*(_describing_words(doc, p) for p in people)), full_stop)
    copy = replace_words(doc, changes)
    changed = {id(person.chain) for people, _ in chosen for person in people}
    for old, new in zip(doc.chains, copy.chains, strict=True):
        if id(old) in changed:
            _relabel(new, dict.fromkeys(BINARY, "nonbinary"))
    return copy


def _predicate(doc: Document, subject: int) -> list[int]:
    """The gendered noun in "she is a tall woman", which most corpora leave out of the chain."""
    if text_at(doc, subject + 1) in ("is", "was", "'s", "’s") and text_at(doc, subject + 2) in ARTICLES:
        for number in range(subject + 3, subject + 6):
            text = text_at(doc, number)
            if not text.isalpha() or text in ("of", "to", "for", "with", "and"):
                break
            if counterpart(text) and text_at(doc, number + 1) not in POSSESSIVES:
                return [number]
    return []


def _describing_words(doc: Document, person: Referent) -> set[int]:
    """The person's titles, and the heads of their mentions."""
    numbers = {head_word(doc, mention) for mention in person.chain.mentions if mention.word_spans}
    for named in person.names:
        numbers.update(range(named.mention.first_word, named.words[0]))
        numbers.difference_update(named.words if len(named.name.parts) > 1 or named.name.title else ())
    return numbers


def _neutral_nouns(doc: Document, numbers: set[int], full_stop: bool) -> dict[int, str]:
    changes = {}
    for number, match in _gendered_words(doc, sorted(numbers)):
        noun = match[2].lower()
        if _is_title(doc, number) or noun in _ABBREVIATED:
            new = "mx"
        else:
            new = "friend" if noun in GENDERED_TITLES else counterpart(noun, "nonbinary") or noun
        changes[number] = _respelt(match, new, full_stop=full_stop)
    return changes
