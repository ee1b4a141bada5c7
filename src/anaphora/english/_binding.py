"""The binding principles: which mentions of one sentence the grammar lets corefer.

They are stated on dependency trees. A phrase commands what hangs below its parent, if it ranks above it:
a subject commands its whole clause, and an object the obliques and complement clauses beside it.
"""

from __future__ import annotations

from anaphora.document import Mention
from anaphora.english._agreement import Verdict
from anaphora.english._pronouns import pronoun
from anaphora.english._syntax import Tree

_RANKS = {"nsubj": 0, "iobj": 1, "obj": 2, "obl": 3, "xcomp": 3, "ccomp": 3}
# "She keeps a dog with her": under these, a plain pronoun may stand for the subject.
_OF_PLACE = frozenset("around behind before beside near with about on over above below beneath under".split())


def binding(tree: Tree, mention: Mention, antecedent: Mention) -> Verdict:
    """Whether the grammar lets `mention` refer to what `antecedent` does."""
    word, other = tree.head(mention), tree.head(antecedent)
    if word is None or other is None or tree.words[word].deprel is None:
        return Verdict(None, "there is no tree")
    found = pronoun(mention.text)
    is_reflexive = found is not None and "reflexive" in found.cases
    if tree.sentence(word) != tree.sentence(other):
        if is_reflexive:
            return Verdict(False, "a reflexive needs an antecedent in its own clause")
        return Verdict(True, "free: another sentence")
    if is_reflexive:
        if are_coarguments(tree, other, word) or tree.parent(word) == other or _is_local(tree, other, word):
            return Verdict(True, "a reflexive, bound in its own clause")
        return Verdict(False, "a reflexive needs an antecedent in its own clause")
    if _describes(tree, word, other) or _describes(tree, other, word):
        return Verdict(True, "one is said of the other")
    if found is None and (_contains(mention, antecedent) or _contains(antecedent, mention)):
        return Verdict(False, "one is inside the other")
    if found is not None and _contains(antecedent, mention) and tree.parent(word) == other:
        return Verdict(False, "one is inside the other")
    if found is not None and are_coarguments(tree, other, word):
        if any(tree.lower(marker) in _OF_PLACE for marker in tree.children(word, "case")):
            return Verdict(True, "free: in a phrase of place or company")
        return Verdict(False, "an argument of the same verb, which would need a reflexive")
    if found is None and commands(tree, other, word):
        return Verdict(False, "a name or noun phrase cannot be bound by a phrase that commands it")
    if pronoun(antecedent.text) is None and commands(tree, word, other):
        return Verdict(False, "a phrase cannot command the noun phrase that it refers to")
    return Verdict(True, "free in its clause")


def commands(tree: Tree, word: int, other: int) -> bool:
    """Whether the phrase of `word` commands that of `other`: the dependency form of c-command."""
    predicate, rank = tree.parent(word), _RANKS.get(tree.relation(word))
    if predicate is None or rank is None:
        return False
    branch = other
    for above in tree.ancestors(other):
        if above == predicate:
            if branch < word or tree.relation(branch) in ("conj", "parataxis"):
                return False  # Fronted phrases and later clauses lie outside.
            return rank < _RANKS.get(tree.relation(branch), 1)
        branch = above
    return False


def are_coarguments(tree: Tree, higher: int, lower: int) -> bool:
    """Whether both are arguments of one predicate, and the first outranks the second."""
    predicate, rank = tree.parent(lower), _RANKS.get(tree.relation(lower))
    if predicate is None or not rank:
        return False
    if tree.subject(predicate) == higher:
        return True
    return tree.parent(higher) == predicate and _RANKS.get(tree.relation(higher), rank) < rank


def _is_local(tree: Tree, higher: int, lower: int) -> bool:
    """Whether `higher` is the subject of the clause of `lower`, as in "Ana drew a picture of herself"."""
    return tree.subject(tree.clause(lower)) == higher


def _describes(tree: Tree, word: int, other: int) -> bool:
    if tree.relation(word) == "appos":
        return tree.parent(word) == other
    is_predicate = bool(tree.children(word, "cop")) or tree.relation(word) == "xcomp"
    return is_predicate and not tree.children(word, "case") and tree.subject(word) == other


def _contains(outer: Mention, inner: Mention) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end
