"""English wordings that point at a name just before them, and that corpora have too seldom to teach."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from anaphora.document import Word
from anaphora.english import Name, initials, pronoun
from anaphora.neural._entities import Found

_KINDS = {
    noun: kind
    for kind, nouns in {
        "place": "town city village country province county island region port capital borough resort",
        "organization": "company firm charity agency airline retailer startup manufacturer organisation",
    }.items()
    for noun in nouns.split()
}
_REACH = 40  # words


class Hints:
    """Follows the names of one text."""

    def __init__(self, words: Sequence[Word]) -> None:
        self._words = words
        self._recent: deque[tuple[Found, str]] = deque(maxlen=6)
        self._spelt_out: dict[str, Found] = {}

    def note(self, mention: Found, name: Name, kind: str) -> None:
        """Remember a name, with its entity type."""
        self._recent.appendleft((mention, kind))
        if len(name.parts) > 2 and kind != "person":
            texts = [word.text for word in self._words[mention.first : mention.end]]
            self._spelt_out |= dict.fromkeys(initials(texts), mention)

    def pointed_at(self, mention: Found) -> Found | None:
        """The name that an acronym spells, that *the town* describes, or whose pronouns are *they/them*."""
        if not mention.written or mention.end - mention.first > 2:
            return None
        last = self._words[mention.end - 1].text
        if mention.pronoun:
            return self._latest("person", mention) if self._is_listed(mention.first) else None
        if mention.end - mention.first == 2 and self._words[mention.first].text.lower() != "the":
            return None
        if last in _KINDS and mention.end - mention.first == 2:
            return self._latest(_KINDS[last], mention)
        return self._spelt_out.get(last)

    def _latest(self, kind: str, mention: Found) -> Found | None:
        """The one entity of a kind that was named just before."""
        near = [name for name, own in self._recent if own == kind and mention.first - name.end < _REACH]
        return near[0] if len({name.entity for name in near}) == 1 or (near and kind == "person") else None

    def _is_listed(self, number: int) -> bool:
        """Whether a pronoun is in a pair like *she/her*."""
        number -= 2 * (number > 1 and self._words[number - 1].text == "/")
        own, *rest = (word.text for word in self._words[number : number + 3])
        if len(rest) < 2 or rest[0] != "/":
            return False
        one, other = pronoun(own), pronoun(rest[1])
        return bool(one and other and one.paradigm is other.paradigm)
