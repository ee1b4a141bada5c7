"""Where a mention's span holds more than the mention: a possessive ending, or a description."""

from __future__ import annotations

import re

from anaphora.augment import occupation_nouns
from anaphora.document import Mention, Span
from anaphora.english import GENDERED_TITLES, POSSESSIVES, TITLES, Tree

_LABEL = re.compile(r"[A-Z]|[IVX]+|.{0,2}\d.*")  # vitamin C, type II, route A1
_TITLE_MODIFIERS = frozenset(
    "the prime vice deputy chief first lord grand crown assistant associate -".split()
)
_LONGEST = 40


def has_possessive_ending(tree: Tree, mention: Mention) -> bool:
    """Whether the mention ends in an *'s* that is no part of a name, as it is in "ate at McDonald's"."""
    if len(mention.word_spans) != 1:
        return False
    first, end = mention.word_spans[0]
    last = tree.words[end - 1]
    if last.text not in POSSESSIVES or end - first < 2 or mention.head == end - 1:
        return False
    if last.upos == "PUNCT" and not tree.lower(end - 2).endswith("s"):
        return False
    if any(tree.lower(word) in ("'", "‘") for word in range(first, end - 1)) and len(last.text) == 1:
        return False  # A closing quotation mark.
    owns_next = end < len(tree.words) and tree.words[end].upos in ("NOUN", "PROPN", "ADJ")
    return (
        owns_next or mention.role == "possessor" or mention.form != "name" or mention.entity_type == "person"
    )


def halves(tree: Tree, mention: Mention) -> tuple[Span, Span] | None:
    """The name and the description in one span: "chemist Ines Varga" or "Ines Varga, a chemist"."""
    if len(mention.word_spans) != 1 or mention.head is None:
        return None
    first, end = mention.word_spans[0]
    if not 1 < end - first <= _LONGEST or tree.words[mention.head].upos not in ("NOUN", "PROPN"):
        return None
    if "PROPN" not in [word.upos for word in tree.words[first:end]]:
        return None
    if any(word < end and tree.words[word].upos == "PROPN" for word in tree.children(mention.head, "conj")):
        return None  # "Chemist Ana and Ben": the conjuncts are mentions of their own.
    return _around_comma(tree, mention, mention.head) or _before_name(tree, mention, mention.head)


def _around_comma(tree: Tree, mention: Mention, head: int) -> tuple[Span, Span] | None:
    first, end = mention.word_spans[0]
    for other in tree.children(head, "appos"):
        if not head < other < end:
            continue
        start, stop = tree.phrase(other, "punct")
        if start - 1 <= head or tree.lower(start - 1) != "," or stop < end - (tree.lower(end - 1) == ","):
            continue
        left, right = (first, start - 1), (start, min(stop, end))
        tags = tree.words[head].upos, tree.words[other].upos
        if tags == ("PROPN", "NOUN"):
            return left, right
        if tags == ("NOUN", "PROPN") and mention.number == "singular":
            return right, left
    return None


def _before_name(tree: Tree, mention: Mention, head: int) -> tuple[Span, Span] | None:
    first, end = mention.word_spans[0]
    for noun in range(first, end - 1):
        name = tree.words[noun + 1]
        if name.upos != "PROPN" or _LABEL.fullmatch(name.text):
            continue
        if _is_common_noun(tree, noun):
            if _describes_next(tree, mention, head, noun) or _ends_in_name(tree, mention, noun):
                return (noun + 1, end), (first, noun + 1)
        elif mention.entity_type == "person" and (
            (_ends_office(tree, first, noun, end) and head >= noun)
            or (noun == first and _opens_with_occupation(tree, first, end))
        ):
            return (noun + 1, end), (first, noun + 1)
    return None


def _is_common_noun(tree: Tree, number: int) -> bool:
    """Whether the word is a singular noun and no title. A capital only counts inside a sentence."""
    word = tree.words[number]
    if word.upos != "NOUN" or word.xpos == "NNS" or word.text.lower().rstrip(".") in GENDERED_TITLES:
        return False
    if word.text.islower():
        return True
    return word.text.lower().rstrip(".") not in TITLES and number == tree.sentence_span(number)[0]


def _ends_in_name(tree: Tree, mention: Mention, noun: int) -> bool:
    """Whether a person is a plain noun phrase and a name, which parsers attach to each other in many ways."""
    return (
        mention.entity_type == "person"
        and tree.lower(mention.first_word) not in ("a", "an")
        and all(
            word.upos not in ("ADP", "VERB", "AUX", "SCONJ") for word in tree.words[mention.first_word : noun]
        )
        and all(word.upos == "PROPN" for word in tree.words[noun + 1 : mention.end_word])
    )


def _opens_with_occupation(tree: Tree, first: int, end: int) -> bool:
    """As in "Singer Ada Okoro spoke", where the capital makes taggers see a name of three words."""
    if end - first < 3 or first != tree.sentence_span(first)[0] or tree.words[first + 2].upos != "PROPN":
        return False
    noun = tree.lower(first)
    if len(noun) < 6 or noun in TITLES or tree.words[first + 1].text.endswith("."):
        return False
    return noun.endswith(("ist", "ician")) or noun in occupation_nouns()


def _describes_next(tree: Tree, mention: Mention, head: int, noun: int) -> bool:
    if mention.form == "indefinite" and tree.lower(mention.first_word) in ("a", "an"):
        return False
    if tree.words[head].upos == "PROPN":
        # The name is the head: a place keeps its modifier, as in "downtown Taipei".
        is_agent = mention.entity_type in ("person", "organization", "animal")
        in_name = head > noun and all(word.upos == "PROPN" for word in tree.words[noun + 1 : head])
        return in_name and (is_agent or tree.words[noun].deprel == "nmod:desc")
    if head not in (noun, tree.parent(noun) if tree.relation(noun) == "conj" else noun):
        return False
    # The noun is the head, and the name hangs from it: not so in "the man Ana saw".
    start = noun + 1
    return any(
        tree.words[word].upos == "PROPN"
        and start <= word < mention.end_word
        and tree.phrase(word)[0] <= start
        for owner in {head, noun}
        for word in tree.children(owner, "appos", "flat", "dep")
    )


def _ends_office(tree: Tree, first: int, last: int, end: int) -> bool:
    """Whether the words are an office that says whose it is (*Acme CEO*), and a full name follows."""
    title = tree.lower(last)
    if title not in TITLES or title in GENDERED_TITLES or tree.lower(last + 1) in TITLES:
        return False
    if end - last < 3 or tree.words[last + 2].upos != "PROPN":
        return False
    before = [tree.lower(word).rstrip(".") for word in range(first, last)]
    return title == "ceo" or any(word not in TITLES and word not in _TITLE_MODIFIERS for word in before)
