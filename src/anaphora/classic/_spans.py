"""The spans that could be mentions, and the rules that choose among them without training."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from anaphora.classic._passage import Passage
from anaphora.english import DEMONSTRATIVES, NOMINAL_TAGS, POSSESSIVES, pronoun

LONGEST = 60
"""Words in a span. A head with more below it gives only its shorter spans."""

_BEFORE = frozenset({"det", "amod", "compound", "nummod", "nmod", "flat", "goeswith"})
_AFTER = frozenset({"flat", "compound", "nmod", "acl", "amod", "det", "nummod", "case", "goeswith", "fixed"})
_MAYBE_AFTER = frozenset({"conj", "appos", "advmod", "dep", "obl", "parataxis"})
_NEVER_HEADS = frozenset({"flat", "fixed", "nummod", "goeswith", "det", "case", "mark", "cc", "punct"})
_ARGUMENTS = frozenset({"nsubj", "obj", "iobj", "obl", "nmod"})
_CLOSING = {"(": ")", "[": "]", "“": "”", "‘": "’", '"': '"'}
_DEICTIC = frozenset({"here", "there", "now", "then"})

_STOP_WORDS = frozenset(
    "there who whom whose which what whatever whoever whichever nothing none nobody etc etc. other".split()
)
_SET_PHRASES = frozenset(
    (marker, noun)
    for marker, nouns in {
        "in": "fact order addition general turn front case terms particular spite",
        "of": "course",
        "for": "example instance",
        "on": "behalf top",
    }.items()
    for noun in nouns.split()
)
_QUANTITIES = frozenset("% percent lot lots bit couple dozen hundreds thousands millions kind sort".split())
_WEATHER = ("rain", "snow", "hail", "drizzl", "o'clock")
_RAISING = ("seem", "appear", "turn", "happen", "take", "took", "look", "sound")


class Proposal(NamedTuple):
    """The words from `first` up to `end`. A `joint` span takes in the conjuncts of its head."""

    first: int
    end: int
    head: int
    joint: bool = False


def proposals(passage: Passage) -> Iterator[Proposal]:
    """Every span that the classifiers weigh: each possible head, with each way to end its phrase."""
    labelled = _label_words(passage)
    for head in range(len(passage.words)):
        if head in labelled:
            continue
        if _can_head(passage, head):
            yield from _variants(passage, head)
        elif passage.tree.relation(head) == "csubj":
            first, end = passage.tree.phrase(head)
            if end - first <= LONGEST:
                yield _trimmed(passage, Proposal(first, end, head))


def rule_mentions(passage: Passage) -> list[Proposal]:
    """Noun phrases, pronouns and names, without those that the rules take not to refer."""
    labelled, found = _label_words(passage), []
    for head in range(len(passage.words)):
        if head not in labelled and _can_head(passage, head) and refers_by_rule(passage, head):
            found += phrases_of(passage, head)
    return found


def label_spans(passage: Passage) -> list[Proposal]:
    """The speakers' names in a transcript's labels, which are always mentions."""
    return [given_span(passage, *span) for span in sorted(passage.labels)]


def given_span(passage: Passage, first: int, end: int) -> Proposal:
    head = passage.tree.head_of_span(first, end)
    return Proposal(first, end, head, any(head < word < end for word in passage.tree.children(head, "conj")))


def phrases_of(passage: Passage, head: int) -> list[Proposal]:
    """A head's largest phrase, so that none lies in another with the same head, and its coordination."""
    tree = passage.tree
    first, end = _start(passage, head), head + 1
    is_clause = tree.child(head, "cop") is not None
    joint = None
    for child in tree.children(head):
        relation = tree.relation(child)
        if child < head or (stop := _end(passage, child)) - first > LONGEST:
            continue
        if relation == "conj":
            if passage.tags[child] in NOMINAL_TAGS and not tree.children(child, "cop", "nsubj"):
                joint = stop
        elif joint and relation in _AFTER:
            joint = stop
        elif relation in _AFTER and (relation != "case" or passage.lower[child] in POSSESSIVES):
            end = stop
        elif relation not in ("punct", "appos") and is_clause:
            break
    spans = [Proposal(first, end, head), *([Proposal(first, joint, head, True)] if joint else [])]
    return [_trimmed(passage, span) for span in spans]


def refers_by_rule(passage: Passage, head: int) -> bool:
    """Whether a head is left after dropping stop words, quantities, parts of names and empty *it*."""
    tree, lower, tag = passage.tree, passage.lower[head], passage.tags[head]
    relation = passage.relation(head)
    if (
        (lower in _STOP_WORDS and tag != "PROPN")
        or is_pleonastic(passage, head)
        or is_quantity(passage, head)
    ):
        return False
    if tag not in NOMINAL_TAGS:
        return lower in DEMONSTRATIVES
    if relation == "nmod:desc" or _is_relative(passage, head):
        return False
    if tree.relation(head) == "compound":
        # A modifier counts where the text also speaks of it in its own right.
        return tag != "NUM" and bool(passage.heads.get(passage.stems[head]))
    is_set = (passage.text(head - 1), lower) in _SET_PHRASES
    return not (is_set or (passage.text(head - 1) == "no" and tree.parent(head - 1) == head))


def is_quantity(passage: Passage, head: int) -> bool:
    """Whether the head is an amount: a bare number that is no year, or *a lot*, *20%* and the like."""
    lower = passage.lower[head]
    if passage.tree.child(head, "nmod") is not None:
        return False  # "two of the boats" are boats
    if passage.tags[head] == "NUM":
        return not (len(lower) == 4 and lower.isdigit()) and lower != "one"
    return lower in _QUANTITIES


def is_pleonastic(passage: Passage, word: int) -> bool:
    """Whether the word is an *it* that only fills a place: "it rains", "it is wise to wait"."""
    tree = passage.tree
    if passage.lower[word] != "it":
        return False
    predicate = tree.parent(word)
    if tree.relation(word) == "expl":
        return True
    if predicate is None or tree.relation(word) != "nsubj":
        return False
    text = passage.lower[predicate]
    if text.startswith(_WEATHER) or tree.children(predicate, "csubj"):
        return True
    return bool(tree.children(predicate, "ccomp")) and (
        text.startswith(_RAISING) or passage.tags[predicate] == "ADJ"
    )


def _is_relative(passage: Passage, word: int) -> bool:
    """Whether the word is the *that* of "the boat that sank"."""
    if passage.lower[word] != "that":
        return False
    parent = passage.tree.parent(word)
    in_clause = parent is not None and word < parent and passage.relation(parent).endswith("relcl")
    return in_clause or passage.words[word].xpos == "WDT"


def _label_words(passage: Passage) -> set[int]:
    sentences = passage.doc.sentences
    return {word for s in sentences for word in range(s.first_word, s.first_word + s.label_words)}


def _can_head(passage: Passage, word: int) -> bool:
    tag, relation = passage.tags[word], passage.tree.relation(word)
    if pronoun(passage.words[word].text) and tag != "PROPN":
        return True
    if relation in _NEVER_HEADS or tag == "PUNCT":
        return False
    if tag in NOMINAL_TAGS or relation in _ARGUMENTS:
        return True
    return passage.lower[word] in _DEICTIC or (tag == "SYM" and bool(passage.tree.children(word, "nummod")))


def _start(passage: Passage, head: int) -> int:
    """Where the determiners and modifiers before a head begin."""
    tree, first = passage.tree, head
    for child in reversed(tree.children(head)):
        relation = tree.relation(child)
        if child < head and relation in _BEFORE:
            first = min(first, tree.phrase(child)[0])
        elif child < head and relation in ("case", "cop", "nsubj", "cc", "mark"):
            break
    return max(first, head - LONGEST // 2, tree.sentence_span(head)[0])


def _end(passage: Passage, child: int) -> int:
    """Where a dependent's phrase ends. An appositive hung on a part of a name belongs to the whole name."""
    tree = passage.tree
    return tree.phrase(child, *(("appos", "punct") if tree.relation(child) == "flat" else ()))[1]


def _variants(passage: Passage, head: int) -> list[Proposal]:
    tree, usual = passage.tree, phrases_of(passage, head)
    first = usual[0].first
    spans = [] if tree.children(head, "flat") else [Proposal(first, head + 1, head)]
    joint = False
    for child in tree.children(head):
        relation = tree.relation(child)
        if child > head and (relation in _AFTER or relation in _MAYBE_AFTER):
            joint = joint or relation == "conj"
            if (end := _end(passage, child)) - first <= LONGEST:
                spans.append(Proposal(first, end, head, joint))
    if first and tree.parent(first - 1) == head and tree.relation(first - 1) in ("advmod", "cc", "dep"):
        spans += [span._replace(first=first - 1) for span in usual if passage.tags[first - 1] != "CCONJ"]
    return list(dict.fromkeys([*usual, *(_trimmed(passage, span) for span in spans)]))


def _trimmed(passage: Passage, span: Proposal) -> Proposal:
    """The span inside its sentence, without marks at its ends but for those that pair with one inside."""
    low, high = passage.tree.sentence_span(span.head)
    first, end, lower = max(span.first, low), min(span.end, high), passage.lower
    while first < span.head and passage.tags[first] == "PUNCT":
        first += 1
    while end - 1 > span.head and passage.tags[end - 1] == "PUNCT":
        end -= 1
    if "PUNCT" in passage.tags[first:end]:
        inside = [word.text for word in passage.words[first:end]]
        for opening, closing in _CLOSING.items():
            excess = inside.count(opening) - inside.count(closing) if opening != closing else 0
            is_odd = opening == closing and inside.count(opening) % 2 == 1
            if (excess > 0 or is_odd) and end < high and passage.words[end].text == closing:
                end += 1
            elif (excess < 0 or is_odd) and first > low and lower[first - 1] == opening:
                first -= 1
    return span._replace(first=first, end=end)
