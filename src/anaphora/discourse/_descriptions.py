"""Finding the noun phrases that describe an entity: appositive, prenominal and predicative ones."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from anaphora.augment import occupation_nouns
from anaphora.document import OPENING_QUOTES, Mention, Reason
from anaphora.english import OFFICES, TITLES, Tree, abbreviates

_SEPARATORS = OPENING_QUOTES | {",", "(", "-", "--", "–", "—", ":"}
_RELATIVES = frozenset({"who", "which", "that"})
_BECOMING = frozenset("become becomes became becoming remain remains remained remaining".split())
_NAMING = frozenset("named elected appointed made crowned voted declared considered called".split())
_SEEMING = frozenset("seem seems seemed appear appears appeared".split())
_POSTS = frozenset("chair head manager editor fellow member partner principal treasurer".split())
_SERVING = ("work", "serv", "employ", "known", "hired", "appointed", "elected", "trained")


@dataclass(slots=True)
class Description:
    """A phrase that is said of `host`, which is None where its subject is no mention.

    A phrase that is denied, asked or only possible is not `asserted`. One that `refers` stays a mention,
    as the name does in "The dean is Ines Varga".
    """

    phrase: Mention
    host: Mention | None
    reason: Reason
    asserted: bool = True
    refers: bool = False


class DescriptionFinder:
    """Reads descriptions off the tree, and off the model's links where the tree is wrong.

    `chain_of` maps the `id()` of each mention to a number for its chain.
    """

    def __init__(self, tree: Tree, mentions: Sequence[Mention], chain_of: Mapping[int, int]) -> None:
        self._tree = tree
        self._chain_of = chain_of
        self._mentions = [m for m in mentions if len(m.word_spans) == 1 and m.head is not None]
        self._by_head: dict[int | None, list[Mention]] = {}
        self._by_end: dict[int, list[Mention]] = {}
        for mention in self._mentions:  # In text order, so the longest comes first in each list.
            self._by_head.setdefault(mention.head, []).append(mention)
            self._by_end.setdefault(mention.end_word, []).append(mention)

    def __iter__(self) -> Iterator[Description]:
        for mention in self._mentions:
            head = mention.head
            if head is None or mention.form == "pronoun" or mention is not self._by_head[head][0]:
                continue
            if found := self._predicative(mention, head) or self._appositive(mention, head):
                yield found
                yield from self._conjuncts(found, head)

    def _linked(self, a: Mention, b: Mention) -> bool:
        return self._chain_of[id(a)] == self._chain_of[id(b)]

    def _headed_by(self, word: int, phrase: Mention) -> Mention | None:
        """The mention of that head outside the phrase: the one linked to it, or else the longest."""
        apart = [m for m in self._by_head.get(word, ()) if m.end <= phrase.start or m.start >= phrase.end]
        return next((m for m in apart if self._linked(m, phrase)), apart[0] if apart else None)

    def _appositive(self, second: Mention, head: int) -> Description | None:
        first = self._linked_neighbour(second, head) or self._apposed_to(second, head)
        if first is None:
            return None
        if abbreviates(first.text, second.text) or abbreviates(second.text, first.text):
            return None  # Both halves of "body mass index (BMI)" refer.
        if not self._is_name(second):
            return Description(second, first, "appositive") if self._is_nominal(head) else None
        if (
            self._is_name(first)
            or first.form == "pronoun"
            or first.head is None
            or not self._is_nominal(first.head)
        ):
            return None
        between = range(first.end_word, second.first_word)
        is_close = all(self._tree.lower(word) in OPENING_QUOTES for word in between)
        return Description(first, second, "prenominal" if is_close else "appositive")

    def _is_name(self, mention: Mention) -> bool:
        """An office has capitals too, and is no name: *Professor of Physics*, but not *Baker*."""
        tree, head = self._tree, mention.head
        if mention.form != "name" or mention.entity_type != "person" or head is None:
            return mention.form == "name"
        noun = tree.lower(head)
        is_post = noun in TITLES or noun in _POSTS or noun in occupation_nouns()
        is_office = noun in OFFICES or (is_post and " " in mention.text)
        return not is_office or bool(tree.children(head, "flat", "nmod:desc"))

    def _is_nominal(self, word: int) -> bool:
        return self._tree.words[word].upos in ("NOUN", "PROPN", "NUM", "ADJ", "PRON")

    def _linked_neighbour(self, second: Mention, head: int) -> Mention | None:
        """The mention of the same chain that ends just before this one, with at most a mark between."""
        tree, end = self._tree, second.first_word
        for _ in range(3):
            for first in self._by_end.get(end, ()):
                if self._linked(first, second) and self._stand_together(first, second, head):
                    return first
            if tree.lower(end - 1) not in _SEPARATORS:
                break
            end -= 1
        return None

    def _stand_together(self, first: Mention, second: Mention, head: int) -> bool:
        """Whether neighbours fill one place in a clause, unlike in "When I met Ana, the dean smiled"."""
        tree = self._tree
        if first.head is None or tree.sentence(first.head) != tree.sentence(head):
            return False
        if tree.relation(head) == "appos":
            return True
        if first.form == "pronoun" or "vocative" in (first.role, second.role):
            return False
        if tree.lower(first.head) == tree.lower(head) or self._is_name(first) == self._is_name(second):
            return False
        if tree.relation(head) in ("nsubj", "obj") and first.end_word < second.first_word:
            return tree.parent(first.head) in (head, tree.parent(head)) and first.role == second.role
        return True

    def _apposed_to(self, second: Mention, head: int) -> Mention | None:
        """The mention that the tree puts this one in apposition to."""
        tree = self._tree
        above = tree.parent(head)
        if tree.relation(head) != "appos" or above is None or above > head:
            return None
        first = self._headed_by(above, second)
        if first is None or self._linked(first, second):
            return first
        # Parsers take lists, addresses and examples for appositions, so an unlinked one must fit well.
        between = range(first.end_word, second.first_word)
        fits = (
            self._is_name(first) != self._is_name(second)
            and first.entity_type == second.entity_type
            and first.number == second.number
            and all(tree.lower(word) in _SEPARATORS for word in between)
        )
        return first if fits else None

    def _predicative(self, phrase: Mention, head: int) -> Description | None:
        tree = self._tree
        predicate = self._predicate_of(phrase, head)
        if predicate is None or not self._is_nominal(head):
            return None
        subject = self._subject_of(predicate, head)
        if subject is not None and phrase.first_word <= subject < phrase.end_word:
            return None  # The mention is the whole clause.
        if subject is not None and tree.lower(subject) in ("what", "who", "which") and tree.is_question(head):
            return None  # "What is sourdough?" asks about sourdough.
        host = None if subject is None else self._headed_by(subject, phrase)
        if host is None and subject in self._by_head and tree.relation(predicate) == "acl":
            host = self._by_head[subject][0]  # "Ana, who is a nurse" is one mention.
        asserted = tree.is_asserted(predicate) and not tree.is_negated(head)
        asserted = asserted and tree.lower(predicate) not in _SEEMING
        if host is None:
            # "It is a pity that ..." describes; "It was the dean who called" and "Who is the dean?" refer.
            is_cleft = bool(tree.children(head, "advcl:relcl"))
            describes = phrase.form == "indefinite" and predicate == head and not is_cleft
            return Description(phrase, None, "predicative", asserted) if describes else None
        linked = self._linked(host, phrase)
        if predicate != head and not (linked or self._is_office(predicate, host, phrase)):
            return None
        if self._is_name(phrase):
            is_identity = host.form == "definite" and host.entity_type == phrase.entity_type
            if linked or not (asserted and is_identity):
                return None
            return Description(phrase, host, "predicative", refers=True)
        return Description(phrase, host, "predicative", asserted)

    def _predicate_of(self, phrase: Mention, head: int) -> int | None:
        """The phrase's head after a copula, or the verb in "became dean" and "works as a cook"."""
        tree = self._tree
        markers = []
        is_copular = False
        for child in tree.children(head):
            if (relation := tree.relation(child)) == "case":
                markers.append(tree.lower(child))
            elif relation == "cop":
                is_copular = True
        if is_copular:
            return None if markers else head
        above = tree.parent(head)
        if above is None or above > head or tree.words[above].upos != "VERB":
            return None
        if markers:
            return above if markers == ["as"] else None
        relation = tree.relation(head)
        return (
            above if relation == "xcomp" or (relation == "obj" and tree.lower(above) in _BECOMING) else None
        )

    def _is_office(self, verb: int, host: Mention, phrase: Mention) -> bool:
        """Whether a verb surely says what its subject or object is, though the model did not link the two."""
        lower = self._tree.lower(verb)
        if lower in _BECOMING or lower in _SEEMING:
            return True
        return host.entity_type == phrase.entity_type == "person" and (
            lower in _NAMING or lower.startswith(_SERVING)
        )

    def _subject_of(self, predicate: int, head: int) -> int | None:
        """The word that the predicate is said of. A relative pronoun stands for its noun."""
        tree = self._tree
        if predicate != head:
            objects = [word for word in tree.children(predicate, "obj") if word != head]
            if objects:
                return objects[0]
        if tree.children(predicate, "expl", "csubj"):
            return None
        subject = tree.subject(predicate)
        clause = predicate if subject is None else tree.parent(subject)
        if clause is None or tree.relation(clause) != "acl":
            return subject
        return tree.parent(clause) if subject is None or tree.lower(subject) in _RELATIVES else subject

    def _conjuncts(self, found: Description, head: int) -> Iterator[Description]:
        """The other descriptions of one entity in "is a chemist and the dean"."""
        tree, host = self._tree, found.host
        if host is None or found.refers or found.phrase.head != head or host.number == "plural":
            return
        for word in (head, *tree.children(head, "conj")):
            if word != head and tree.children(word, "cop", "nsubj", "case"):
                continue
            for phrase in self._by_head.get(word, ()):
                if (
                    phrase is found.phrase
                    or phrase.form == "pronoun"
                    or self._is_name(phrase)
                    or not self._is_nominal(word)
                ):
                    continue
                if self._linked(phrase, host) or phrase.entity_type == found.phrase.entity_type:
                    is_contrast = any(tree.lower(cc) == "but" for cc in tree.children(word, "cc"))
                    asserted = (found.asserted or (is_contrast and tree.is_negated(head))) and (
                        not tree.is_negated(word)
                    )
                    yield Description(phrase, host, found.reason, asserted)
