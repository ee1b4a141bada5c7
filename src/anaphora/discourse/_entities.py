"""The features of each mention, and what a chain's mentions add up to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from anaphora.document import Chain, Document, Gender, Mention, Number
from anaphora.english import Tree, best_name, features, name_of, predicated_gender, wording

_Value = TypeVar("_Value", bound=str)
_NUMBERS: dict[str | None, Number] = {"Sing": "singular", "Plur": "plural"}


def describe_mentions(doc: Document, tree: Tree, *, english: bool) -> None:
    """Give every mention the features that its own words show."""
    for chain in doc.chains:
        for mention in chain.mentions:
            describe_mention(doc, tree, mention, english=english)


def describe_mention(doc: Document, tree: Tree, mention: Mention, *, english: bool = True) -> None:
    """Fill the mention's head, role, form, number, person and gender."""
    if mention.head is None and mention.word_spans and doc.words[mention.first_word].head is not None:
        mention.head = tree.head(mention)
    if mention.head is not None:
        mention.role = tree.role(mention.head)
    if not mention.text:
        mention.form = "pronoun"
    elif english:
        mention.form, mention.number, mention.person, mention.gender = features(doc, tree, mention)
    elif mention.head is not None:
        _read_universal_tags(tree, mention, mention.head)


def _read_universal_tags(tree: Tree, mention: Mention, head: int) -> None:
    """Use what Universal Dependencies marks in any language. Grammatical gender says nothing of a person."""
    word = tree.words[head]
    own = _feats(word.feats)
    definiteness = own.get("Definite") or next(
        (_feats(tree.words[child].feats).get("Definite") for child in tree.children(head, "det")), None
    )
    if mention.form == "pronoun" or word.upos == "PRON" or (word.upos == "DET" and len(mention.words) == 1):
        mention.form = "pronoun"
    elif word.upos == "PROPN":
        mention.form = "name"
    elif definiteness in ("Def", "Ind"):
        mention.form = "definite" if definiteness == "Def" else "indefinite"
    mention.number = _NUMBERS.get(own.get("Number"), "unknown")
    if own.get("Person") in ("1", "2", "3"):
        mention.person = int(own["Person"])
    elif word.upos in ("NOUN", "PROPN") and mention.form != "pronoun":
        mention.person = 3


def _feats(column: str | None) -> dict[str, str]:
    return dict(pair.partition("=")[::2] for pair in (column or "").split("|"))


def describe_entities(
    doc: Document, tree: Tree, described: Iterable[tuple[Chain, Mention]], *, english: bool
) -> None:
    """Fill each chain's name, aliases, type, number and gender, and share the last two with its mentions.

    `described` pairs chains with the phrases that describe them, which count as evidence too.
    """
    phrases: dict[int, list[Mention]] = {}
    for chain, phrase in described:
        phrases.setdefault(chain.id, []).append(phrase)
    for chain in doc.chains:
        if not chain.mentions:
            continue
        is_given = chain.attributes.get("name") == "given"  # by a cast or a correction
        given_gender = chain.gender if is_given and chain.gender != "unknown" else None
        if not is_given:
            chain.name = best_name(doc, chain) if english else _plain_name(doc, chain)
        chain.aliases = _aliases(doc, chain, english)
        first = chain.mentions[0]
        if len(chain.mentions) == 1 and first.entity_type != "person" and chain.id not in phrases:
            # Most chains are like this, with nothing to count.
            chain.entity_type = first.entity_type or chain.entity_type
            chain.number = "plural" if chain.members else first.number or "unknown"
            chain.gender = (first.gender or "unknown") if english else "unknown"
        else:
            evidence = chain.mentions + phrases.get(chain.id, [])
            chain.entity_type = _entity_type(evidence) or chain.entity_type
            chain.number = "plural" if chain.members else _number(chain.mentions)
            chain.gender = _gender(tree, evidence, chain.entity_type) if english else "unknown"
        chain.gender = given_gender or chain.gender
        for mention in chain.mentions:
            if mention.gender in (None, "unknown"):
                mention.gender = chain.gender
            if mention.number in (None, "unknown"):
                mention.number = chain.number


def _aliases(doc: Document, chain: Chain, english: bool) -> list[str]:
    """The chain's distinct proper names."""
    distinct = {m.text: m for m in chain.mentions if m.form == "name"}
    if not distinct:
        return []
    if english:
        names = (best_name(doc, Chain(chain.id, [m])) for m in distinct.values() if name_of(doc, m))
    else:
        names = (_before_clause(doc, m) for m in distinct.values())
    spellings: dict[str, str] = {}
    for name in names:
        if spellings.setdefault(name.lower(), name).isupper() and not name.islower():
            spellings[name.lower()] = name
    # Beside a name with its capital, one in lower case is a word that was taken for a name.
    return [name for name in spellings.values() if not name.islower()] or list(spellings.values())


def _plain_name(doc: Document, chain: Chain) -> str:
    """The first name, or else the first mention that is no pronoun, or else the longest one."""
    best = max(
        chain.mentions,
        key=lambda m: (m.form == "name", m.form != "pronoun", 0 if m.form else min(len(m.text), 8)),
    )
    return _before_clause(doc, best)


def _before_clause(doc: Document, mention: Mention) -> str:
    """A mention's words up to the first comma, bracket or clause after its head."""
    if mention.head is None or len(mention.word_spans) != 1:
        return wording(doc, mention)
    words, after = doc.words, range(mention.head + 1, mention.end_word)
    clauses = {
        n for n in after if words[n].head == mention.head and (words[n].deprel or "").startswith("acl")
    }
    ends = (n for n in after if words[n].text in ",，(（" or n in clauses or words[n].head in clauses)
    return wording(doc, doc.mention_of_words(mention.first_word, next(ends, mention.end_word)))


def _commonest(values: Sequence[_Value]) -> _Value | None:
    """The most frequent value, and of equals the first."""
    if len(values) <= 2:
        return values[0] if values else None
    return Counter(values).most_common(1)[0][0]


def _entity_type(mentions: Sequence[Mention]) -> str | None:
    """Nouns and names know their type better than *it* and *they* do."""
    return _commonest(
        [m.entity_type for m in mentions if m.entity_type and (m.form != "pronoun" or m.gender != "neuter")]
    ) or _commonest([m.entity_type for m in mentions if m.entity_type])


def _number(mentions: Sequence[Mention]) -> Number:
    """Nouns and names decide before pronouns, so that a person or firm called *they* stays one."""
    known = [(m.number, m.form) for m in mentions if m.number is not None and m.number != "unknown"]
    numbers: list[Number] = [number for number, form in known if form != "pronoun"]
    return _commonest(numbers or [number for number, _ in known]) or "unknown"


def _gender(tree: Tree, mentions: Sequence[Mention], entity_type: str | None) -> Gender:
    """The gender that most mentions state; unknown where two are stated equally often."""
    stated: list[Gender] = [m.gender for m in mentions if m.gender is not None and m.gender != "unknown"]
    if entity_type == "person":
        stated = [gender for gender in stated if gender != "neuter"]
        said = (
            predicated_gender(tree, m.head) for m in mentions if m.role == "subject" and m.head is not None
        )
        stated += [gender for gender in said if gender != "unknown"]
    if len(set(stated)) < 2:
        return stated[0] if stated else "unknown"
    (first, most), (_, next_most) = Counter(stated).most_common(2)
    return first if most > next_most else "unknown"
