"""The head and the core of a noun phrase."""

from __future__ import annotations

from collections.abc import Sequence

from anaphora.document import ROOT, Mention, Span, Word
from anaphora.english._names import POSSESSIVES
from anaphora.english._pronouns import RELATIVES

PREPOSITIONS = frozenset(
    """of in on at from with for by to about under over near between among against into without during
    through behind across around after before within like as""".split()
)
_ENDS_CORE = RELATIVES | frozenset(", ( that in with from at on to".split())
_FOLLOWS_NOUN = (
    PREPOSITIONS
    | RELATIVES
    | frozenset(", ; : [ — – -- ... … and that where when why including such".split())
)


def tree_head(words: Sequence[Word], mention: Mention) -> int | None:
    """The mention's word that is highest in the dependency tree, or None where there is no tree.

    It is CorefUD's rule, for any language, on which the readers and the scorer must agree.
    """
    inside = set(mention.words)
    tops = [number for number in mention.words if words[number].head not in inside]
    tops = [number for number in tops if words[number].head is not None]
    if len(tops) < 2:
        return tops[0] if tops else None

    def rank(number: int) -> tuple[bool, int]:
        seen = {number}
        above = words[number].head
        while above is not None and above != ROOT and above not in seen:
            seen.add(above)
            above = words[above].head
        return words[number].upos == "PUNCT", len(seen)

    return min(tops, key=rank)


def likely_head(words: Sequence[Word], span: Span) -> int:
    """The head by word order alone: the last word before anything that follows a noun."""
    first, end = span
    for number in range(first + 1, end):
        word, after = words[number], words[number + 1] if number + 1 < len(words) else None
        is_participle = (
            word.text.endswith(("ing", "ed"))
            and first + 1 < number < end - 1
            and words[number + 1].text.lower() in PREPOSITIONS - {"of"}
        )
        is_spaced = after is None or after.start > word.end
        if word.text in ("(", "]") or (is_spaced and (word.text in _FOLLOWS_NOUN or is_participle)):
            return number - 1
    return end - 1 - (end - 1 > first and not words[end - 1].text[:1].isalnum())


def core(words: Sequence[Word], span: Span) -> range:
    """The words of a noun phrase up to a clause, a phrase or a possessive that follows its noun."""
    first, end = span
    end = next((n for n in range(first + 1, end) if words[n].text in _ENDS_CORE), end)
    return range(first, end - (end - first > 1 and words[end - 1].text in POSSESSIVES))


def without_clause(words: Sequence[Word], first: int, end: int) -> list[str]:
    """The words before a relative clause, as *Ana Oke, who sings* is a name. A coordination stays whole."""
    texts = [word.text for word in words[first:end]]
    cut = next((place for place, text in enumerate(texts) if text in RELATIVES), 0)
    later = words[first + cut : end]
    if not cut or any(word.deprel == "conj" and first <= (word.head or 0) < first + cut for word in later):
        return texts
    return texts[: cut - (texts[cut - 1] in ",(")]
