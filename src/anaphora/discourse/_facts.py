"""What the sentences of an English document state about pairs of its entities."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from anaphora.document import Chain, Mention
from anaphora.english import Argument, Tree, arguments, preposition, pronoun, stance, verb_lemma

Referents = Mapping[int, tuple[Chain, Mention | None]]
"""The entity that each head word stands for, with its mention; a description has none."""

_SURE = 0.6
_COMPARING = frozenset({"than", "like", "unlike", "such", "including", "instead", "except"})


class Fact(NamedTuple):
    """`relation` reads from one chain's id to the other's: *work at*. `word` is its main word."""

    source: int
    target: int
    word: int
    relation: str
    verb: str | None
    preposition: str | None
    negated: bool = False
    modality: str | None = None


def facts(tree: Tree, referents: Referents) -> Iterator[Fact]:
    """The facts of each verb, copula and noun. These are told by Penn tags, which only English has."""
    known = {word: chain for word, (chain, mention) in referents.items() if _is_known(chain, mention)}
    for word, token in enumerate(tree.words):
        tag = token.xpos or ""
        verb: str | None
        copula = tree.child(word, "cop")
        if copula is not None and (tree.words[copula].xpos or "").startswith("VB"):
            triples, verb = _of_copula(tree, word), "be"
        elif tag.startswith("VB") and token.upos == "VERB":
            triples, verb = _of_verb(tree, word, known), verb_lemma(tree, word)
        elif tag.startswith("NN") and word in referents:
            is_description = referents[word][1] is None
            triples, verb = _of_noun(tree, word, is_description), "be" if is_description else None
        else:
            continue
        for source, relation, target in triples:
            if source in known and target.word in known and _COMPARING.isdisjoint(target.preposition.split()):
                said = stance(tree, word, source, target.word) if verb else (False, None)
                yield Fact(
                    known[source].id,
                    known[target.word].id,
                    word,
                    relation,
                    verb,
                    target.preposition or None,
                    *said,
                )


def _is_known(chain: Chain, mention: Mention | None) -> bool:
    """Whether it is clear what the mention stands for: not so with a doubtful link, or an unresolved *it*."""
    if mention is None:
        return True
    if mention is not chain.mentions[0] and mention.form != "name" and (mention.confidence or 1) < _SURE:
        return False
    return bool(chain.members) or any(m.form != "pronoun" or m.person != 3 for m in chain.mentions)


_Triples = Iterator[tuple[int, str, Argument]]


def _of_verb(tree: Tree, verb: int, known: Mapping[int, Chain]) -> _Triples:
    """*Ana* sell *the mill*, and *Ana* sell mill to *Ben*. Without an agent, *the mill* be sold to *Ben*."""
    found = arguments(tree, verb)
    subjects = [each.word for each in found if each.role == "subject"]
    objects = [each for each in found if each.role == "object"]
    receivers = [each for each in found if each.role == "indirect-object"]
    obliques = [each for each in found if each.role == "oblique"]
    name = verb_lemma(tree, verb)
    if not subjects:
        name = " ".join(["be", tree.lower(verb), *name.split()[1:]])
        if receivers and tree.children(verb, "aux:pass"):
            yield from ((each.word, name, thing) for each, thing in product(receivers, objects))
        elif not tree.children(verb, "obj"):
            yield from ((o.word, f"{name} {to.preposition}", to) for o, to in product(objects, obliques))
        return
    if tree.children(verb, "xcomp"):
        return  # "Ana made Ben laugh" does not say that she made Ben.
    yield from ((subject, name, thing) for subject, thing in product(subjects, objects))
    if not objects:
        yield from ((subject, name, thing) for subject, thing in product(subjects, receivers))
    else:
        word = objects[0].word
        is_named = pronoun(tree.lower(word)) and word in known and not pronoun(known[word].name)
        name += f" {known[word].name if is_named else _noun(tree, word)}"
        obliques += [each._replace(preposition="to") for each in receivers]
    yield from ((subject, f"{name} {to.preposition}", to) for subject, to in product(subjects, obliques))


def _of_copula(tree: Tree, predicate: int) -> _Triples:
    """*Ana* be in *Lima*, be proud of *Ben*, or be director of *Acme*."""
    for subject in (each.word for each in arguments(tree, predicate) if each.role == "subject"):
        if marker := preposition(tree, predicate):
            yield subject, f"be {marker}", Argument(predicate, "oblique", marker)
        else:
            for to in _attached(tree, predicate):
                yield subject, f"be {_noun(tree, predicate)} {to.preposition}", to


def _of_noun(tree: Tree, noun: int, is_description: bool) -> _Triples:
    """*A mill* in *Lima*; and *Ana* be director of *Acme*, from "Ana, the director of Acme"."""
    for to in _attached(tree, noun):
        if is_description:
            yield noun, f"be {_noun(tree, noun)} {to.preposition}", to
        elif tree.words[to.word].upos == "PROPN":  # *A lot of rain* relates nothing.
            yield noun, to.preposition, to


def _attached(tree: Tree, word: int) -> Iterator[Argument]:
    for child in tree.children(word, "nmod", "obl"):
        if child > word and (marker := preposition(tree, child)):
            yield Argument(child, "oblique", marker)


def _noun(tree: Tree, head: int) -> str:
    """The head with the words that are part of it: *former vice president*."""
    parts = [word for child in tree.children(head, "amod", "compound", "flat") for word in tree.phrase(child)]
    first, end = min([head, *parts]), max([head + 1, *parts])
    return " ".join(word.text for word in tree.words[first:end]).replace(" - ", "-")
