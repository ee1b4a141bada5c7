"""What to call a chain: a proper name before a description, and a description before a pronoun."""

from __future__ import annotations

import re
from collections import Counter

from anaphora.document import Chain, Document, Mention
from anaphora.english._names import Name, abbreviates, parse_name, without_endearment
from anaphora.english._pronouns import DEMONSTRATIVES, pronoun

_POSSESSIVE = re.compile(r"(?<=\S)\s?['’][sS]$|(?<=[sSzx])\s?['’]$")
_AFTER_NAME = re.compile(r"\s*(?:,(?! [JS]r\b)|\(|\s(?:who|whom|whose|which)\s)")
_NAMELESS = DEMONSTRATIVES | {"'s", "’s"}  # let's
_A_TITLED = re.compile(r"^[Aa]n? (?=[A-Z])")  # a Mr. Oke
_LONG_DESCRIPTION = 50
_STRAY_SHARE = 0.02


def name_chains(doc: Document) -> None:
    """Give every chain its `best_name`."""
    for chain in doc.chains:
        if chain.mentions:
            chain.name = best_name(doc, chain)


def best_name(doc: Document, chain: Chain) -> str:
    """The text of the `best_mention`, without a possessive or a comment that follows a name."""
    return _label(doc, best_mention(doc, chain))


def best_mention(doc: Document, chain: Chain) -> Mention:
    """The mention that says best what a chain is about.

    That is the fullest form of the name that the chain uses most, so that one stray mention does not
    rename a long chain; failing a name, the first short description.
    """
    if len(chain.mentions) == 1:
        return chain.mentions[0]
    named: dict[Name, list[Mention]] = {}
    described = []
    for mention in chain.mentions:
        if not mention.text or pronoun(mention.text) or mention.text.lower() in _NAMELESS:
            continue
        if name := name_of(doc, mention):
            named.setdefault(name, []).append(mention)
        else:
            described.append(mention)
    if named:
        best = min(
            named[_best_name(named, _is_thing(named))],
            key=lambda m: (m.text.isupper(), _label(doc, m) != m.text),
        )
        # In "body mass index (BMI)" the expansion is no proper name, and yet says more.
        beside = (m for m in described if 0 < max(m.start - best.end, best.start - m.end) <= 3)
        return next((m for m in beside if abbreviates(best.text, m.text)), best)
    if described:
        return min(described, key=lambda m: _description_rank(doc, m))
    return min(chain.mentions, key=_pronoun_rank)


def name_of(doc: Document, mention: Mention, *, whole: bool = False) -> Name | None:
    """The proper name that a mention is, apart from a clause or apposition that follows it."""
    tag = None if mention.head is None or not doc.words else doc.words[mention.head].upos
    name = _parse(doc, mention, tag, whole)
    # A capital on one word that is tagged as something else only opens a sentence.
    if name and tag not in (None, "PROPN") and len(name.parts) == 1 and not (name.title or name.acronym):
        return None
    return name


def wording(doc: Document, mention: Mention) -> str:
    """The mention as it reads: without markup, and on one line."""
    text = mention.text
    if not text.replace(" ", "").isalnum():
        text = doc.read(mention.start, mention.end) or text
    return " ".join(text.split())


def _parse(doc: Document, mention: Mention, tag: str | None, whole: bool) -> Name | None:
    text = _before_comment(wording(doc, mention))
    if tag == "PROPN" and mention.word_spans and text.islower():
        end = mention.start + len(text)
        words = [word for word in doc.words[mention.first_word : mention.end_word] if word.end <= end]
        if any(word.upos in ("NOUN", "VERB", "ADV", "PRON") for word in words):
            return None
        return parse_name(text.split(), proper=True)
    return parse_name(text.split(), whole=whole or mention.entity_type not in ("person", "animal", None))


def _before_comment(text: str) -> str:
    comment = _AFTER_NAME.search(text, 1, 120)
    if comment is None or (" and " in text and "wh" not in text[comment.start() : comment.end() + 3]):
        return text  # The comma of a list opens no comment.
    return text[: comment.start()]


def _label(doc: Document, mention: Mention) -> str:
    text = wording(doc, mention)
    short = _before_comment(text)
    if mention.entity_type in ("person", "animal"):
        short = _A_TITLED.sub("", without_endearment(short))
    if short != text and name_of(doc, mention):
        text = short
    return text if _keeps_possessive(doc, mention) else _POSSESSIVE.sub("", text)


def _keeps_possessive(doc: Document, mention: Mention) -> bool:
    """Whether a final *'s* would belong to the name, as in "we ate at Luigi's"."""
    if mention.entity_type not in ("place", "organization") or mention.head is None or not doc.words:
        return False
    head = doc.words[mention.head]
    return head.upos == "PROPN" and mention.role in ("subject", "object", "oblique")


def _is_thing(named: dict[Name, list[Mention]]) -> bool:
    return all(m.entity_type not in (None, "person") for mentions in named.values() for m in mentions)


def _best_name(named: dict[Name, list[Mention]], is_thing: bool) -> Name:
    """The fullest of the names that share the most used part and are not too rare to trust.

    A word before the name of a thing more often narrows it than completes it: *Old Athens*.
    """
    if len(named) == 1:
        return next(iter(named))
    uses: Counter[str] = Counter()
    for name, mentions in named.items():
        for part in name.parts:
            uses[part] += len(mentions)
    total = sum(map(len, named.values()))
    commonest = max(named, key=lambda name: (max(uses[part] for part in name.parts), len(named[name])))
    if commonest.acronym:
        spelt_out = [
            name for name in named if len(name.parts) > 1 and name.parts[0][0] == commonest.parts[0][0]
        ]
        if spelt_out:
            return max(spelt_out, key=lambda name: len(named[name]))
    fuller = [
        name
        for name in named
        if name == commonest
        or (
            set(commonest.parts) <= set(name.parts)
            and (
                not is_thing
                or name.parts[0] == commonest.parts[0]
                or len(named[name]) >= len(named[commonest])
            )
            and commonest.gender in ("unknown", name.gender if name.title else commonest.gender)
            and (len(named[name]) > total * _STRAY_SHARE or (len(named[name]) > 1 and not commonest.title))
        )
    ]
    return max(fuller, key=lambda name: (min(_spelt_parts(name), 2), len(named[name]), len(name.parts)))


def _spelt_parts(name: Name) -> int:
    return sum(len(part) > 1 for part in name.parts)


def _description_rank(doc: Document, mention: Mention) -> tuple[bool, bool]:
    tag = None if mention.head is None or not doc.words else doc.words[mention.head].upos
    return tag not in (None, "NOUN", "PROPN"), len(mention.text) > _LONG_DESCRIPTION


def _pronoun_rank(mention: Mention) -> tuple[bool, bool]:
    found = pronoun(mention.text)
    return not mention.text, found is None or "subject" not in found.cases
