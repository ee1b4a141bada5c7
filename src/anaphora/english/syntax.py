"""Questions about a document's dependency trees, in Universal Dependencies terms.

Trees are often predicted, so nothing here trusts them: words may lack a head, and heads may form a cycle.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from anaphora.document import Document, Mention, Role, Span

NOMINAL_TAGS = frozenset({"NOUN", "PROPN", "PRON", "NUM"})

_CLAUSES = frozenset({"root", "ccomp", "xcomp", "advcl", "acl", "csubj", "parataxis"})
_ROLES: dict[str, Role] = {
    "nsubj": "subject",
    "csubj": "subject",
    "obj": "object",
    "iobj": "indirect-object",
    "obl": "oblique",
    "nmod": "oblique",
    "nmod:poss": "possessor",
    "det:poss": "possessor",
    "vocative": "vocative",
}
# Real trees are far shallower. The limit ends cycles and keeps every climb cheap.
_MAX_DEPTH = 40


class Tree:
    """An index of the trees of all a document's sentences. Words are named by their numbers.

    A relation given without a subtype (`nsubj`) also matches its subtypes (`nsubj:pass`).
    """

    def __init__(self, doc: Document) -> None:
        self.words = doc.words
        self._starts = [sentence.first_word for sentence in doc.sentences] or [0]
        self._children: dict[int, list[int]] = {}
        for number, word in enumerate(doc.words):
            if word.head is not None and word.head != number:
                self._children.setdefault(word.head, []).append(number)

    def lower(self, word: int) -> str:
        """The word in lower case with a straight apostrophe; empty outside the document."""
        return self.words[word].text.lower().replace("’", "'") if 0 <= word < len(self.words) else ""

    def relation(self, word: int) -> str:
        """The word's relation to its parent, without the subtype; empty where it is not known."""
        return (self.words[word].deprel or "").partition(":")[0]

    def parent(self, word: int) -> int | None:
        head = self.words[word].head
        return head if head is not None and head != word and 0 <= head < len(self.words) else None

    def ancestors(self, word: int) -> Iterator[int]:
        """The word's parent, its parent and so on."""
        above = self.parent(word)
        for _ in range(_MAX_DEPTH):
            if above is None or above == word:
                return
            yield above
            above = self.parent(above)

    def children(self, word: int, *relations: str) -> Sequence[int]:
        """The word's dependents in text order: all of them, or those with one of `relations`."""
        children = self._children.get(word, ())
        if not relations:
            return children
        return [c for c in children if self.words[c].deprel in relations or self.relation(c) in relations]

    def child(self, word: int, *relations: str) -> int | None:
        """The first dependent with one of `relations`."""
        return next(iter(self.children(word, *relations)), None)

    def sentence(self, word: int) -> int:
        """The number of the word's sentence."""
        return max(bisect_right(self._starts, word) - 1, 0)

    def sentence_span(self, word: int) -> Span:
        number = self.sentence(word)
        end = self._starts[number + 1] if number + 1 < len(self._starts) else len(self.words)
        return self._starts[number], end

    def head_of_span(self, first: int, end: int) -> int:
        """The word that the rest of a span depends on; the last word where there is no tree."""
        tops = [
            number
            for number in range(first, end)
            if (head := self.words[number].head) is not None
            and not first <= head < end
            and self.words[number].upos != "PUNCT"
        ]
        if not tops:
            return end - 1
        return max(tops, key=lambda n: (self.words[n].upos in NOMINAL_TAGS, len(self.children(n))))

    def head(self, mention: Mention) -> int | None:
        """The mention's own head word, or else that of its span. None for a mention without words."""
        if mention.head is not None or not mention.word_spans:
            return mention.head
        return self.head_of_span(*mention.word_spans[0])

    def phrase(self, word: int, *without: str) -> Span:
        """The span of the word and all below it, leaving out its own dependents of relations `without`."""
        left_out = set(self.children(word, *without)) if without else set()
        seen, waiting = {word}, [child for child in self.children(word) if child not in left_out]
        while waiting:
            if (below := waiting.pop()) not in seen:
                seen.add(below)
                waiting.extend(self.children(below))
        return min(seen), max(seen) + 1

    def is_predicate(self, word: int) -> bool:
        """Whether the word heads a clause: a verb, or the noun or adjective after a copula."""
        if self.children(word, "cop", "nsubj"):
            return True
        relation = self.relation(word)
        if self.words[word].upos in ("VERB", "AUX"):
            return relation in _CLAUSES or relation == "conj"
        return relation == "root"

    def clause(self, word: int) -> int:
        """The predicate of the smallest clause that holds the word, which may be the word itself."""
        top = word
        if not self.is_predicate(word):
            for top in self.ancestors(word):
                if self.is_predicate(top):
                    break
        return top

    def subject(self, predicate: int) -> int | None:
        """A predicate's nominal subject, also where it is shared: *Ana* in "Ana sat and tried to read"."""
        for word in (predicate, *self.ancestors(predicate)):
            if own := self.children(word, "nsubj"):
                return own[-1]
            relation, above = self.relation(word), self.parent(word)
            if relation not in ("conj", "xcomp") or above is None:
                break
            # In "she asked Ben to leave" it is the object who leaves.
            if relation == "xcomp" and (controller := self.child(above, "obj", "iobj")) is not None:
                return controller
        return None

    def stands_for(self, word: int) -> int:
        """The word whose place in the clause this one shares, as a conjunct or an appositive of it."""
        for above in self.ancestors(word):
            if self.relation(word) not in ("conj", "appos", "flat"):
                break
            word = above
        return word

    def role(self, word: int) -> Role | None:
        """The grammatical role of the phrase that the word heads. None where there is no tree."""
        if self.words[word].deprel is None:
            return None
        word = self.stands_for(word)
        if self.children(word, "cop"):
            return "other"
        return _ROLES.get(self.words[word].deprel or "") or _ROLES.get(self.relation(word), "other")
