"""Generic *you*, which means anyone: "You never know".

A sentence's *you*s are judged together, by a small logistic model over cues in it and around it.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from anaphora.document import Document, Mention
from anaphora.english import Tree, pronoun
from anaphora.text import quotations

_WEIGHTS: dict[str, float] = {
    "question": -1.28,
    "speaker": -0.55,
    "here and now": -0.35,
    "verb here and now": -0.93,
    "verb habitual": 0.69,
    "habitual": 1.06,
    "name": -1.16,
    "length": 1.76,
    "order": -0.93,
    "no subject": -1.33,
    "past": -0.36,
    "present": 0.25,
    "state": -0.50,
    "can": 1.35,
    "advice": -0.99,
    "obliged": 0.39,
    "when": 0.55,
    "if": -0.14,
    "personal verb": -0.72,
    "bias": -0.33,
    "quoted": 0.58,
    "turn changes": -0.63,
    "orders on page": -1.82,
    "address nearby": -0.28,
    "general nearby": 0.69,
    "past nearby": -0.68,
}
"""Fitted on a model-labelled sample of GUM train by `benchmarks/generic_you.py --fit`."""

_THRESHOLD = 0.4
# Cutting a *you* from a known person loses more than leaving a generic one with them.
_THRESHOLD_IF_LINKED = 1.5
# In the dialogue of novels, the *you*s that pass that threshold are the addressee as often as any others.
_THRESHOLD_IF_ADDRESSED = 3.5

_FORMS = frozenset({"you", "your", "yours", "yourself"})
_ADDRESSING = frozenset("guys all both two three people folks honor honour majesty highness".split())
_POLITE = frozenset("please thanks thank dear sorry hi hello hey".split())
_SPEAKER = frozenset({"i", "me", "my"})
_HERE_AND_NOW = frozenset("here now today tonight tomorrow yesterday again".split())
_HABITUAL = frozenset(
    "always never usually sometimes often generally typically normally people someone somebody".split()
)
_OBLIGED = frozenset("have need got gotta must".split())
_PERSONAL = frozenset(
    "want wan like think remember mean say said see look know wish mention mentioned".split()
)
_AROUND = 2
_PAGE = 30


def generic_you(doc: Document, tree: Tree) -> list[Mention]:
    """The second-person mentions that address nobody."""
    yous: dict[int, tuple[Mention, float]] = {}
    for chain in doc.chains:
        if own := [m for m in chain.mentions if m.word_spans and _is_you(m)]:
            threshold = _THRESHOLD if len(own) == len(chain.mentions) else _THRESHOLD_IF_LINKED
            yous.update((mention.first_word, (mention, threshold)) for mention in own)
    generic = []
    for words, cues in sentence_cues(doc, tree, yous):
        score = sum(_WEIGHTS.get(cue, 0) * value for cue, value in cues.items())
        for mention, threshold in map(yous.__getitem__, words):
            is_addressed = cues["quoted"] and threshold == _THRESHOLD_IF_LINKED
            if score > (_THRESHOLD_IF_ADDRESSED if is_addressed else threshold):
                generic.append(mention)
    return generic


def _is_you(mention: Mention) -> bool:
    found = pronoun(mention.text)
    return found is not None and found.paradigm.person == 2


def sentence_cues(
    doc: Document, tree: Tree, yous: Iterable[int]
) -> Iterator[tuple[list[int], dict[str, float]]]:
    """For each sentence in which some of the words `yous` could be generic: those words, and the cues."""
    by_sentence: dict[int, list[int]] = {}
    for word in sorted(yous):
        if tree.lower(word) in _FORMS and not _is_set_phrase(tree, word):
            by_sentence.setdefault(tree.sentence(word), []).append(word)
    if not by_sentence or not doc.sentences:
        return
    quoted = [border for span in quotations(doc) for border in span]
    own = {number: _own_cues(doc, tree, number, words) for number, words in by_sentence.items()}
    orders = [0, *accumulate(_gives_order(doc, tree, number) for number in range(len(doc.sentences)))]
    for number, words in by_sentence.items():
        if own[number]["addresses"]:
            continue
        around = range(max(number - _AROUND, 0), min(number + _AROUND + 1, len(doc.sentences)))
        others = [own[n] for n in around if n != number and n in own]
        speaker = doc.sentences[number].speaker
        page = max(number - _PAGE, 0), min(number + _PAGE, len(doc.sentences))
        yield (
            words,
            own[number]
            | {
                "bias": 1,
                "quoted": bisect_right(quoted, words[0]) % 2,
                "turn changes": any(
                    doc.sentences[n].speaker != speaker for n in around if abs(n - number) == 1
                ),
                "orders on page": min(4 * (orders[page[1]] - orders[page[0]]) / (page[1] - page[0]), 1),
                "address nearby": any(c["addresses"] or c["question"] for c in others),
                "general nearby": any(c["when"] or c["can"] or c["obliged"] for c in others),
                "past nearby": any(c["past"] for c in others),
            },
        )


def _is_set_phrase(tree: Tree, word: int) -> bool:
    """*Thank you* and the filler *you know*, which say nothing of the other *you*s of their sentence."""
    if tree.lower(word - 1) == "thank":
        return True
    if tree.lower(word + 1) not in ("know", "see") or tree.lower(word - 1) in ("if", "when", "once"):
        return False
    return not tree.children(word + 1, "obj", "ccomp", "xcomp")


def _gives_order(doc: Document, tree: Tree, number: int) -> bool:
    """Whether the sentence is an imperative, as those of a guide that speaks to its reader are."""
    sentence = doc.sentences[number]
    for word in range(sentence.first_word, min(sentence.end_word, sentence.first_word + 40)):
        if tree.relation(word) == "root":
            return doc.words[word].xpos == "VB" and not tree.children(word, "nsubj", "csubj", "expl", "mark")
    return False


def _acts_on_speaker(tree: Tree, verb: int) -> bool:
    """As in "You never listen to me" and "You can take my car"."""
    return any(
        tree.lower(word) in ("me", "my")
        for argument in tree.children(verb, "obj", "iobj", "obl")
        for word in (argument, *tree.children(argument, "nmod:poss"))
    )


def _own_cues(doc: Document, tree: Tree, number: int, yous: list[int]) -> dict[str, float]:
    sentence = doc.sentences[number]
    words = range(sentence.first_word + sentence.label_words, sentence.end_word)
    said = {tree.lower(word) for word in words}
    verbs = [verb for you in yous if tree.relation(you) == "nsubj" and (verb := tree.parent(you)) is not None]
    helpers = [word for verb in verbs for word in tree.children(verb, "aux", "cop", "mark", "advmod")]
    helping = {tree.lower(word) for word in helpers}
    main_helping = {tree.lower(word) for verb in verbs[:1] for word in tree.children(verb, "aux")}
    tags = {doc.words[word].xpos for word in verbs + helpers}
    return {
        "addresses": not said.isdisjoint(_POLITE)
        or any(tree.lower(you + 1) in _ADDRESSING for you in yous)
        or any(tree.relation(word) == "vocative" for word in words)
        or any(_acts_on_speaker(tree, verb) for verb in verbs),
        "question": "?" in said,
        "speaker": not said.isdisjoint(_SPEAKER),
        "here and now": not said.isdisjoint(_HERE_AND_NOW),
        "verb here and now": not helping.isdisjoint(_HERE_AND_NOW),
        "verb habitual": not helping.isdisjoint(_HABITUAL),
        "habitual": not said.isdisjoint(_HABITUAL),
        "name": any(doc.words[word].upos == "PROPN" and tree.lower(word - 1) != "in" for word in words),
        "length": min(len(words), 30) / 30,
        "order": _gives_order(doc, tree, number),
        "no subject": not verbs,
        "past": "VBD" in tags or ("VBN" in tags and not helping.isdisjoint(("have", "'ve"))),
        "present": any(doc.words[verb].xpos == "VBP" for verb in verbs) or "do" in helping,
        "state": any(tree.children(verb, "cop") for verb in verbs),
        "can": not helping.isdisjoint(("can", "ca", "cannot")),
        "advice": not main_helping.isdisjoint(("should", "may", "might", "will", "'ll")),
        "obliged": "must" in helping
        or any(tree.lower(v) in _OBLIGED and tree.children(v, "xcomp") for v in verbs),
        "when": not helping.isdisjoint(("when", "whenever", "once", "where")),
        "if": "if" in helping,
        "personal verb": any(tree.lower(verb) in _PERSONAL for verb in verbs),
    }
