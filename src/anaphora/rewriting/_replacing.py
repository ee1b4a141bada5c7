"""The edits that put a name in a mention's place and keep the sentence grammatical."""

from __future__ import annotations

from anaphora.english import (
    PARADIGMS,
    POSSESSIVES,
    capitalised,
    full_verb,
    is_clitic,
    reinflect,
    singular_verb,
)
from anaphora.rewriting._edits import Edit, Kind
from anaphora.rewriting._names import Naming
from anaphora.rewriting._phrases import Phrase, is_predicate
from anaphora.rewriting._places import is_possessive, quantifier_after
from anaphora.rewriting._source import Occurrence, Source

_PARTITIVES = frozenset("one two three four five all some many most none each any several few half".split())
_INTRODUCES_A_NAME = frozenset({"(", "-", "as", "called", "named", "nicknamed"})
_REFLEXIVES = {"feminine": "herself", "masculine": "himself", "neuter": "itself"}


class Replacement:
    """Writes `naming` for one mention. Each method gives the edits, or none where the name does not fit."""

    def __init__(self, source: Source, found: Occurrence, naming: Naming) -> None:
        self._source = source
        self._found = found
        self._naming = naming

    def _edit(self, first: int, end: int, new: str, kind: Kind) -> Edit:
        source, naming = self._source, self._naming
        start, stop = source.words[first].start, source.words[end - 1].end
        spans = () if kind == "grammar" else naming.spans
        old = source.doc.text[start:stop]
        return Edit(start, stop, old, new, kind, self._found.chain.id, naming.confidence, spans)

    def _cased(self, text: str, word: int) -> str:
        """`text` with the capitals that the place of `word` asks for."""
        source = self._source
        if source.is_shouted(word):
            return text.upper()
        old, before = source.words[word].text, source.tree.lower(word - 1)
        after_mark = old != "I" and not before[-1:].isalnum() and before != ","
        return capitalised(text) if old[0].isupper() and (after_mark or source.opens_sentence(word)) else text

    def annotation(self, end: int) -> list[Edit]:
        """*she [Marta]*, after the words up to `end` and any contraction on them."""
        source, first = self._source, self._found.first
        ending = "" if source.gap_before(end) else source.tree.lower(end)
        end += is_clitic(ending) or (ending == "'" and not self._found.pronoun and _is_genitive(source, end))
        old = source.doc.text[source.words[first].start : source.words[end - 1].end]
        return [self._edit(first, end, f"{old} [{self._naming.text}]", "annotation")]

    def of_pronoun(self) -> list[Edit]:
        source, found, naming = self._source, self._found, self._naming
        assert found.pronoun
        word, paradigm = found.first, found.pronoun.paradigm
        plural = naming.plural
        if is_possessive(source, word, found.pronoun):
            text = naming.possessive(source.apostrophe)
            return [self._edit(word, word + 1, self._cased(text, word), "pronoun")]
        quantifier = quantifier_after(source, word)
        if quantifier and paradigm.number != "singular" and not plural:
            return []
        if "subject" not in found.pronoun.cases or source.tree.role(word) in ("object", "oblique"):
            return self._of_object(quantifier, plural)
        edits = [self._edit(word, word + 1, self._cased(naming.text, word), "pronoun")]
        becomes_singular = paradigm is PARADIGMS["i"] or (paradigm.number != "singular" and not plural)
        return edits + self._verbs(becomes_singular)

    def _of_object(self, quantifier: str | None, plural: bool) -> list[Edit]:
        """*Them all* is *all of the loaves*, and *both of them* can be *both Ana and Ben*."""
        source, naming = self._source, self._naming
        first, end, text = self._found.first, self._found.first + 1, naming.text
        amount = source.tree.lower(first - 2) if source.tree.lower(first - 1) == "of" else ""
        is_plural_pronoun = source.tree.lower(first) in ("them", "us")
        if quantifier:
            end += 1
        elif amount == "both" and naming.coordinated:
            first, quantifier = first - 2, "both"
        elif is_plural_pronoun and (amount in _PARTITIVES or amount == "both"):
            if not plural or naming.coordinated or source.tree.lower(first - 3) == "the":
                return []
            text = _with_article(naming)
        if quantifier == "both" and naming.coordinated:
            text = f"both {text}"
        elif quantifier:
            text = f"{quantifier} of {_with_article(naming)}"
        space = "" if source.gap_before(first) or not source.tree.lower(first - 1)[-1:].isalnum() else " "
        return [self._edit(first, end, space + self._cased(text, first), "pronoun")]

    def _verbs(self, becomes_singular: bool) -> list[Edit]:
        """A contraction after a name is written out, and the verbs agree with the name."""
        source, word = self._source, self._found.first
        changes = reinflect(source.words, word, "singular") if becomes_singular else {}
        clitic = word + 1
        if is_clitic(source.tree.lower(clitic)):
            verb = full_verb(source.words, clitic)
            verb = singular_verb(verb) if becomes_singular else verb
            verb = verb.upper() if source.words[clitic].text.isupper() else verb
            changes[clitic] = verb if source.gap_before(clitic) else f" {verb}"
        return [self._edit(verb, verb + 1, form, "grammar") for verb, form in changes.items()]

    def of_reflexive(self) -> list[Edit]:
        """*Myself* follows its subject into the third person."""
        word = self._found.first
        form = _REFLEXIVES.get(self._found.chain.gender or "", "themself")
        form = self._cased("themselves" if self._naming.plural else form, word)
        return [self._edit(word, word + 1, form, "grammar")]

    def of_nominal(self, phrase: Phrase) -> list[Edit]:
        source, naming = self._source, self._naming
        first, end = phrase.words[0], phrase.words[-1] + 1
        edits = [self._edit(first, end, self._cased(naming.text, first), "nominal")]
        if source.tree.lower(end) in POSSESSIVES and _is_genitive(source, end):
            ending = naming.possessive(source.words[end].text[0])[len(naming.text) :]
            if ending != source.words[end].text.lower():
                edits.append(self._edit(end, end + 1, ending, "grammar"))
        return edits


def _is_genitive(source: Source, word: int) -> bool:
    """Whether an *'s* or an apostrophe is a possessive ending, and no verb or closing quotation mark."""
    if source.tag(word):
        return source.tag(word) == "POS"
    return source.tree.lower(word) == "'s" or source.tree.lower(word - 1).endswith("s")


def _with_article(naming: Naming) -> str:
    """*One of* needs a definite plural."""
    opener, *rest = naming.text.split()
    is_definite = opener in ("the", "these", "those", "my", "your", "his", "her", "its", "our", "their")
    is_owned = any(word.endswith(("'s", "’s", "s'", "s’")) for word in (opener, *rest[:-1]))
    return naming.text if is_definite or is_owned or naming.proper else f"the {naming.text}"


def can_expand(source: Source, phrase: Phrase, naming: Naming) -> bool:
    """Whether a mention is a short name or a definite description that the proper name can stand in for."""
    tree, found = source.tree, phrase.origin
    first, end = phrase.words[0], phrase.words[-1] + 1
    is_whole = end - first == len(phrase.words) and all(
        not source.words[word].text[:1].isalnum() for word in range(end, found.end)
    )
    if not naming.proper or not is_whole or phrase.conjuncts:
        return False
    if tree.relation(phrase.head) in ("appos", "vocative", "compound", "flat") or is_predicate(source, found):
        return False
    if tree.children(phrase.head, "appos") or tree.lower(first - 1) in _INTRODUCES_A_NAME:
        return False
    if "\n" in source.gap_before(first) and "\n" in source.gap_before(end):
        return False  # A signature
    start, stop = source.words[first].start, source.words[end - 1].end
    if any(start - 3 <= name_end and name_start <= stop + 3 for name_start, name_end in naming.spans):
        return False
    text = source.doc.text[start:stop]
    if phrase.proper:
        return len(text.split()) < len(naming.text.split()) or (not naming.spans and text != naming.text)
    is_definite = tree.lower(first) in ("the", "this", "that", "these", "those")
    return is_definite and phrase.plural == naming.plural
