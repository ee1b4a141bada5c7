"""What each character does, undergoes, owns and is called, read off the trees."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from anaphora.document import Document
from anaphora.english import Tree, arguments, lemma, preposition, verb_lemma

RELATIONS = ("does", "undergoes", "owns", "is called")
_BY_ROLE = {"subject": "does", "object": "undergoes", "indirect-object": "undergoes"}
# These are tagged as adjectives or nouns, and say nothing about anybody.
_EMPTY = frozenset("former latter other own same such only much more most one very".split())


class Attribute(NamedTuple):
    """`word` is said of the mention whose head is `head`, in the clause of `predicate`, if in any."""

    word: int
    head: int
    relation: str
    lemma: str
    predicate: int | None = None


def attributes(doc: Document, tree: Tree, heads: Mapping[int, object]) -> Iterator[Attribute]:
    """In the order of their words. `heads` has the head words of the characters' mentions."""
    for number, word in enumerate(doc.words):
        if word.upos == "VERB" and word.deprel != "amod":
            for argument in arguments(tree, number):
                if argument.word in heads and (relation := _BY_ROLE.get(argument.role)):
                    yield Attribute(number, argument.word, relation, verb_lemma(tree, number), number)
        elif word.upos in ("NOUN", "ADJ", "VERB"):
            if (
                (described := _described(tree, number, heads))
                and described[0] in heads
                and tree.lower(number) not in _EMPTY
            ):
                yield Attribute(number, described[0], "is called", _whole(tree, number), described[1])
            if word.upos == "NOUN":
                owners = tree.children(number, "nmod:poss")
                for owner in (each for first in owners for each in (first, *tree.children(first, "conj"))):
                    if owner in heads:
                        yield Attribute(number, owner, "owns", _whole(tree, number))


def _whole(tree: Tree, number: int) -> str:
    """A word's lemma with the rest of a hyphenated compound: *brother-in-law*. A participle stays one."""
    words, first, last = tree.words, number, number

    def is_joined(hyphen: int) -> bool:
        if not 0 < hyphen < len(words) - 1 or words[hyphen].text != "-" or abs(hyphen - number) > 6:
            return False
        return words[hyphen + 1].start - words[hyphen - 1].end == 1

    while is_joined(first - 1):
        first -= 2
    while is_joined(last + 1):
        last += 2
    own = tree.lower(number) if words[number].upos == "VERB" else lemma(words[number])
    return "".join(own if each == number else tree.lower(each) for each in range(first, last + 1))


def _described(tree: Tree, word: int, heads: Mapping[int, object]) -> tuple[int, int | None] | None:
    """The head of the phrase that a noun or adjective describes, and the predicate by which it does."""
    first = word
    if tree.relation(word) == "conj" and not tree.children(word, "nsubj", "cop"):
        first = tree.parent(word) or word  # She was tall and *proud*.
        if tree.words[first].upos != tree.words[word].upos:
            first = word
    above, is_noun = tree.parent(first), tree.words[word].upos == "NOUN"
    if tree.children(first, "cop") or tree.relation(first) == "xcomp":  # He was proud; she thought him proud.
        subject = tree.subject(first)
        if subject is None or preposition(tree, first) or preposition(tree, word):
            return None
        return subject, first if above is None or tree.children(first, "cop") else above
    if is_noun and word in heads:  # The stranger left.
        return word, None
    if above is not None and tree.relation(first) == ("appos" if is_noun else "amod"):
        return above, None
    if is_noun and (name := tree.child(word, "appos")) is not None:  # Her sister Jane
        return name, None
    return None
