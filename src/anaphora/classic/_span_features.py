"""The features by which classifiers judge a span: coded ones for trees, and word cues for regressions."""

from __future__ import annotations

from bisect import bisect_left

from anaphora.classic import _spans as spans
from anaphora.classic._coding import Feature, FeatureSet
from anaphora.classic._lexicon import TYPE_OF_CLASS
from anaphora.classic._passage import GENRES, Passage
from anaphora.classic._spans import Proposal

TAGS = "none ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
RELATIONS = """other none root nsubj nsubj:pass nsubj:outer obj iobj obl obl:agent obl:unmarked nmod nmod:poss
    nmod:desc nmod:unmarked appos conj compound flat amod det nummod case acl acl:relcl advcl advmod xcomp
    ccomp csubj cop expl vocative parataxis dep list reparandum dislocated cc mark""".split()
PRONOUNS = "i me my we us our you your he him his she her it its they them their".split()
OPENERS = [
    *PRONOUNS,
    *"the a an this that these those some any no all each every another one both such".split(),
]
CLASSES = ["none", *TYPE_OF_CLASS]
LENGTHS = (2, 3, 4, 5, 7, 10, 15, 25)

_NEIGHBOURS = [*TAGS, *", . ( ) - : \" of to in for as and or that is 's the a".split()]
_COUNTS = (1, 2, 3, 5, 9)
_SAMPLE = 12  # other uses of a word that are looked at, so that a long text costs no more for each word

SPAN = FeatureSet()
WORD_SCORES = tuple(step / 4 for step in range(-20, 21))
"""The borders by which a regression's log-odds are coded for the trees."""


def word_or_tag(passage: Passage, word: int, known: list[str]) -> str:
    text = passage.text(word)
    return text if text in known else passage.tag(word)


@SPAN.choice([*TAGS, *PRONOUNS, "this", "that", "there", "here", "one"])
def _head(passage: Passage, span: Proposal) -> str:
    """The head if it is a common pronoun, or else its part of speech"""
    return word_or_tag(passage, span.head, [*PRONOUNS, "this", "that", "there", "here", "one"])


@SPAN.choice([*TAGS, *OPENERS])
def _first_word(passage: Passage, span: Proposal) -> str:
    """The first word if it is a determiner or pronoun, or else its part of speech"""
    return word_or_tag(passage, span.first, OPENERS)


@SPAN.choice(_NEIGHBOURS)
def _last_word(passage: Passage, span: Proposal) -> str:
    """The last word, likewise"""
    return word_or_tag(passage, span.end - 1, _NEIGHBOURS)


@SPAN.choice(_NEIGHBOURS)
def _word_before(passage: Passage, span: Proposal) -> str:
    """The word before the span"""
    return word_or_tag(passage, span.first - 1, _NEIGHBOURS)


@SPAN.choice(_NEIGHBOURS)
def _word_after(passage: Passage, span: Proposal) -> str:
    """The word after the span"""
    return word_or_tag(passage, span.end, _NEIGHBOURS)


@SPAN.choice(RELATIONS)
def _relation(passage: Passage, span: Proposal) -> str:
    """The head's dependency relation"""
    return passage.relation(span.head)


@SPAN.choice(TAGS)
def _parent(passage: Passage, span: Proposal) -> str:
    """The part of speech of the head's parent"""
    return passage.tag(passage.tree.parent(span.head))


@SPAN.choice(CLASSES)
def _noun_class(passage: Passage, span: Proposal) -> str:
    """The head's WordNet class"""
    return next(iter(passage.noun_classes(span.head)), "none")


@SPAN.choice(RELATIONS)
def _last_taken(passage: Passage, span: Proposal) -> str:
    """The relation of the head's last dependent inside the span"""
    taken = [child for child in _dependents(passage, span) if span.head < child < span.end]
    return passage.relation(taken[-1] if taken else None)


@SPAN.choice(RELATIONS)
def _next_left_out(passage: Passage, span: Proposal) -> str:
    """The relation of its first dependent after the span"""
    return passage.relation(next((child for child in _dependents(passage, span) if child >= span.end), None))


@SPAN.choice(RELATIONS)
def _last_left_out(passage: Passage, span: Proposal) -> str:
    """The relation of its last dependent before the span"""
    before = [child for child in _dependents(passage, span) if child < span.first]
    return passage.relation(before[-1] if before else None)


@SPAN.number(*LENGTHS)
def _length(_: Passage, span: Proposal) -> int:
    """The number of words"""
    return span.end - span.first


@SPAN.number(1, 2, 3, 5, 10)
def _position(passage: Passage, span: Proposal) -> int:
    """The words before it in its sentence"""
    return span.first - passage.tree.sentence_span(span.head)[0]


@SPAN.choice(["no", "first conjunct", "coordination", "shared determiner"])
def _coordination(passage: Passage, span: Proposal) -> str:
    """Whether it is a coordination or opens one"""
    tree = passage.tree
    other = tree.child(span.head, "conj")
    if other is None:
        return "no"
    if not span.joint:
        return "first conjunct"
    shares = tree.children(span.head, "det", "nmod:poss") and not tree.children(other, "det", "nmod:poss")
    return "shared determiner" if shares else "coordination"


@SPAN.choice(["neither", "span", "head", "both"])
def _by_rule(passage: Passage, span: Proposal) -> str:
    """Whether the rules would take its borders and its head"""
    is_usual = span in spans.phrases_of(passage, span.head)
    return ("neither", "span", "head", "both")[is_usual + 2 * spans.refers_by_rule(passage, span.head)]


@SPAN.flag
def _plural(passage: Passage, span: Proposal) -> bool:
    """Whether the head is a plural noun"""
    return passage.stems[span.head] != passage.lower[span.head]


@SPAN.flag
def _predicate(passage: Passage, span: Proposal) -> bool:
    """Whether it follows a copula, or is the subject of a noun that does"""
    tree, parent = passage.tree, passage.tree.parent(span.head)
    if tree.relation(span.head) == "nsubj" and passage.tag(parent) in ("NOUN", "PROPN"):
        return True
    return bool(tree.children(span.head, "cop")) and not tree.children(span.head, "case")


@SPAN.number(*_COUNTS)
def _head_before(passage: Passage, span: Proposal) -> int:
    """The earlier phrases with its head"""
    return bisect_left(passage.heads.get(passage.stems[span.head], ()), span.first)


@SPAN.number(*_COUNTS)
def _head_after(passage: Passage, span: Proposal) -> int:
    """The later phrases with its head"""
    heads = passage.heads.get(passage.stems[span.head], ())
    return len(heads) - bisect_left(heads, span.end)


@SPAN.number(*_COUNTS)
def _words_before(passage: Passage, span: Proposal) -> int:
    """The earlier uses of its words up to the head, without a determiner"""
    return sum(other < span.head for other in _repeats(passage, span))


@SPAN.number(*_COUNTS)
def _words_after(passage: Passage, span: Proposal) -> int:
    """The later uses of those words"""
    return sum(other > span.head for other in _repeats(passage, span))


@SPAN.number(*_COUNTS)
def _other_parents(passage: Passage, span: Proposal) -> int:
    """How many other words the head modifies elsewhere, or depends on"""
    parents = {passage.text(passage.tree.parent(other)) for other in _uses(passage, span.head)}
    return len(parents - {passage.text(passage.tree.parent(span.head))})


@SPAN.number(1, 2, 3, 5, 9, 20)
def _last_use(passage: Passage, span: Proposal) -> int:
    """The sentences since the head's last use"""
    earlier = [other for other in _uses(passage, span.head) if other < span.head]
    return passage.sentences[span.head] - passage.sentences[earlier[-1]] if earlier else 20


@SPAN.choice(GENRES)
def _genre(passage: Passage, _: Proposal) -> str:
    """Prose, monologue or conversation, by the number of speakers"""
    return passage.genre


FEATURES = [
    *SPAN.named("span"),
    Feature(
        "span.words",
        "A logistic regression over its head, first word, neighbours, governor and their pairs",
        ("lowest", *map(str, WORD_SCORES)),
        ordered=True,
    ),
]


def cues(passage: Passage, span: Proposal) -> list[str]:
    """The words in and around a span, each marked with its place."""
    tree, text, head = passage.tree, passage.text, span.head
    stem, relation = passage.stems[head], passage.relation(head)
    governor = text(tree.parent(head))
    marker = text(tree.child(head, "case"))
    opener = text(span.first) if span.first < head else ""
    last = max([head, *(word for word in tree.children(head, "flat") if word < span.end)])
    kind = stem if passage.tags[head] == "PRON" else passage.tags[head]
    found = [
        "always",
        f"head {stem}",
        f"head, relation {stem} {relation}",
        f"head, marker {stem} {marker} {opener}",
        f"first {opener}",
        f"first, kind {opener} {kind}",
        f"name {text(last)}",
        f"ending {passage.tags[head]} {text(head)[-3:]}",
        f"shape {passage.tags[head]} {_shape(passage.words[head].text)} {last > head}",
        f"before {kind} {text(span.first - 1)}",
        f"after {kind} {text(span.end)}",
        f"after, last {passage.tag(span.end - 1)} {text(span.end)} {passage.tag(span.end + 1)}",
        f"governor {relation} {marker} {governor}",
        f"governor, kind {kind} {relation} {governor}",
        f"marker {kind} {marker}",
    ]
    found += (f"class {rank > 0} {kind} {name}" for rank, name in enumerate(passage.noun_classes(head)))
    if last > head:
        found += (f"name class {name}" for name in passage.noun_classes(last)[:1])
    found += (
        f"modifier {text(child)}"
        for child in tree.children(head, "compound", "amod", "nmod:desc")[:3]
        if span.first <= child < span.end
    )
    if (twin := tree.stands_for(head)) != head:
        found += (f"twin {relation} {name}" for name in passage.noun_classes(twin)[:1])
    return found


def _shape(word: str) -> str:
    if word[:1].isdigit():
        return f"digits {min(len(word), 5)}"
    return "capitals" if word.isupper() else "capital" if word[:1].isupper() else "lower"


def _dependents(passage: Passage, span: Proposal) -> list[int]:
    return [child for child in passage.tree.children(span.head) if passage.tags[child] != "PUNCT"]


def _uses(passage: Passage, word: int) -> list[int]:
    """The nearest other uses of a word."""
    places = passage.places[passage.stems[word]]
    own = bisect_left(places, word)
    return places[max(own - _SAMPLE, 0) : own] + places[own + 1 : own + 1 + _SAMPLE]


def _repeats(passage: Passage, span: Proposal) -> list[int]:
    stems, head = passage.stems, span.head
    width = head - span.first - (span.first < head and passage.tags[span.first] in ("DET", "PRON"))
    own = stems[head - width : head]
    return [other for other in _uses(passage, head) if stems[max(other - width, 0) : other] == own]
