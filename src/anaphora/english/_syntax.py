"""Questions about a document's dependency trees, in Universal Dependencies terms.

Trees are often predicted, so nothing here trusts them: words may lack a head, and heads may form a cycle.
"""

from __future__ import annotations

from array import array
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
_NEGATIONS = frozenset("not n't never no neither nor hardly scarcely".split())
_HEDGES = frozenset(
    """may might could can would 'd should must ought if unless whether maybe perhaps possibly probably
    allegedly supposedly almost nearly""".split()
)
# A clause under one of these verbs is wished, doubted or denied, and not told as a fact.
_NOT_TELLING = ("believ", "deny", "deni", "doubt", "hop", "imagin", "pretend", "suppos", "wish", "wonder")
# Real trees are far shallower. The limit ends cycles and keeps every climb cheap.
_MAX_DEPTH = 40


class Tree:
    """An index of the trees of all a document's sentences. Words are named by their numbers.

    A relation given without a subtype (`nsubj`) also matches its subtypes (`nsubj:pass`).
    """

    def __init__(self, doc: Document) -> None:
        self.words = doc.words
        self._starts = [sentence.first_word for sentence in doc.sentences] or [0]
        plain = {deprel: (deprel or "").partition(":")[0] for deprel in {word.deprel for word in doc.words}}
        self._relations = [plain[word.deprel] for word in doc.words]
        # Each word's first dependent and its next sibling, or -1. Lists would take ten times the room.
        self._first, self._next = array("i", [-1]) * len(doc.words), array("i", [-1]) * len(doc.words)
        for number in reversed(range(len(doc.words))):
            if (head := self.parent(number)) is not None:
                self._next[number], self._first[head] = self._first[head], number

    def lower(self, word: int) -> str:
        """The word in lower case with a straight apostrophe; empty outside the document."""
        return self.words[word].text.lower().replace("’", "'") if 0 <= word < len(self.words) else ""

    def relation(self, word: int) -> str:
        """The word's relation to its parent, without the subtype; empty where it is not known."""
        return self._relations[word]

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
        children, child = [], self._first[word] if 0 <= word < len(self._first) else -1
        while child >= 0:
            if not relations or self._relations[child] in relations or self.words[child].deprel in relations:
                children.append(child)
            child = self._next[child]
        return children

    def child(self, word: int, *relations: str) -> int | None:
        """The first dependent with one of `relations`."""
        found = self.children(word, *relations)
        return found[0] if found else None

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
        for _ in range(_MAX_DEPTH):
            if self._relations[word] not in ("conj", "appos", "flat") or (above := self.parent(word)) is None:
                break
            word = above
        return word

    def role(self, word: int) -> Role | None:
        """The grammatical role of the phrase that the word heads. None where there is no tree."""
        if self.words[word].deprel is None:
            return None
        word = self.stands_for(word)
        return _ROLES.get(self.words[word].deprel or "") or _ROLES.get(self.relation(word), "other")

    def is_negated(self, predicate: int) -> bool:
        """Whether *not*, *never* or the like denies the predicate. *Not only* denies nothing."""
        return any(
            self.lower(word) in _NEGATIONS and self.lower(word + 1) not in ("only", "just", "merely")
            for child in self.children(predicate, "advmod", "det", "cc")
            for word in (child, *self.children(child, "advmod"))
        )

    def is_question(self, word: int) -> bool:
        """Whether the first mark that ends a sentence after the word is a question mark."""
        end = min(self.sentence_span(word)[1], word + _MAX_DEPTH)
        return next((w.text for w in self.words[word:end] if w.text[:1] in ".!?"), "").startswith("?")

    def is_asserted(self, predicate: int) -> bool:
        """Whether the text tells the predicate as a fact: not denied, asked, supposed or merely possible."""
        if self.is_negated(predicate) or self.is_question(predicate):
            return False
        if any(self.lower(word) in _HEDGES for word in self.children(predicate, "aux", "mark", "advmod")):
            return False
        above = self.parent(predicate)
        if above is None:
            return True
        if self.relation(predicate) == "ccomp":
            return not (self.is_negated(above) or self.lower(above).startswith(_NOT_TELLING))
        # "Wants to be a pilot"
        return not any(self.lower(word) == "to" for word in self.children(predicate, "mark"))
