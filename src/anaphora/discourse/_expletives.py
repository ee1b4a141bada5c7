"""Expletive *it* and *there*, which only fill a place in their clause."""

from __future__ import annotations

from itertools import pairwise

from anaphora.document import Document, Mention, NonReferring, Span
from anaphora.english import NOMINAL_TAGS, Tree

_FORMS = frozenset(form for word in ("it", "there") for form in (word, word.title(), word.upper()))
_WEATHER_VERBS = frozenset(
    """rain rains rained raining snow snows snowed snowing hailing drizzles drizzled drizzling sleeted
    sleeting""".split()
)
_AMBIENT = frozenset(
    """late early dark cold hot warm chilly freezing sunny cloudy windy foggy rainy stormy humid overcast
    o'clock noon midnight dawn dusk morning afternoon evening night time a.m. p.m. spring summer autumn winter
    monday tuesday wednesday thursday friday saturday sunday""".split()
)
_RAISING = ("seem", "appear", "happen", "turn", "look", "sound", "follow")
_CLAUSE_OPENERS = frozenset("that whether if how what why like as though".split())
_CLAUSES = ("ccomp", "xcomp", "advcl", "acl")


def find_expletives(doc: Document, tree: Tree) -> list[int]:
    """The numbers of the words that the model listed as expletives, and of those that the tree shows.

    Parsers learn from treebanks that call only some of these `expl`, so an *it* that has no antecedent
    is also judged by what is said of it.
    """
    words = [number for number, word in enumerate(doc.words) if word.text in _FORMS]
    if not words:
        return []
    listed = {phrase.start for phrase in doc.non_referring if phrase.reason == "expletive"}
    before: dict[int, Mention] = {}
    opening: dict[int, list[Mention]] = {}
    for chain in doc.chains:
        if len(mentions := chain.mentions) > 1:
            before |= {m.start: earlier for earlier, m in pairwise(mentions) if m.text in _FORMS}
            if mentions[0].text.lower() == "it":
                opening[mentions[0].start] = mentions
    found: dict[int, int] = {}
    for number in words:
        start = doc.words[number].start
        is_linked = start in before and before[start].start not in found
        if (
            start in listed
            or _is_expletive(tree, number, is_linked)
            or extraposed(tree, number, opening.get(start, []))
        ):
            found[start] = number
    return list(found.values())


def list_expletives(doc: Document, expletives: list[int], *, even_mentions: bool) -> None:
    """Add these words to `doc.non_referring`: those that are mentions only with `even_mentions`."""
    words = [doc.words[number] for number in expletives]
    if words and not even_mentions:
        spans = {(mention.start, mention.end) for chain in doc.chains for mention in chain.mentions}
        words = [word for word in words if (word.start, word.end) not in spans]
    listed = {phrase.start for phrase in doc.non_referring if phrase.reason == "expletive"}
    doc.non_referring += [
        NonReferring(w.start, w.end, w.text, "expletive") for w in words if w.start not in listed
    ]
    doc.non_referring.sort(key=lambda phrase: (phrase.start, -phrase.end))


def _is_expletive(tree: Tree, word: int, is_linked: bool) -> bool:
    relation, predicate = tree.relation(word), tree.parent(word)
    if tree.lower(word) == "there" or predicate is None:
        return relation == "expl" and (tree.words[word].xpos == "EX" or not is_linked)
    if relation == "obj":  # "I find it odd that he left"
        adjectives = (x for x in tree.children(predicate, "xcomp") if tree.words[x].upos == "ADJ")
        return not is_linked and any(x > word and _has_whole_clause(tree, x) for x in adjectives)
    if relation not in ("expl", "nsubj"):
        return False
    lower = tree.lower(predicate)
    if lower in _WEATHER_VERBS and tree.words[predicate].upos == "VERB":
        return True
    if tree.children(predicate, "csubj"):
        return relation == "expl" or not is_linked
    if is_linked:
        return False
    is_said_of_it = tree.words[predicate].upos == "ADJ" and not tree.children(predicate, *_CLAUSES)
    if (relation == "expl" and not is_said_of_it) or any(
        tree.lower(x) in _WEATHER_VERBS for x in tree.children(predicate, "xcomp")
    ):
        return True
    if tree.children(predicate, "cop"):
        if tree.children(predicate, "case"):
            return False
        if lower in _AMBIENT and not tree.children(predicate, "det", "nmod:poss"):
            return True
        if tree.words[predicate].upos == "ADJ":
            return _has_whole_clause(tree, predicate)
        return _is_cleft(tree, predicate)
    if lower.startswith(_RAISING) and (adjective := tree.child(predicate, "xcomp")) is not None:
        return tree.words[adjective].upos == "ADJ" and _has_whole_clause(tree, adjective)
    return lower.startswith((*_RAISING, "take", "took")) and _has_whole_clause(tree, predicate)


def _has_whole_clause(tree: Tree, predicate: int) -> bool:
    """Whether a clause follows that leaves no gap for *it*: "hard to find work", but not "hard to find"."""
    for clause in tree.children(predicate, *_CLAUSES):
        marks = {tree.lower(word) for word in tree.children(clause, "mark", "advmod")}
        if clause < predicate:
            continue
        if tree.words[predicate].upos != "ADJ":
            if "to" in marks:  # "It takes an hour to get there", but not "It seems to work".
                return bool(tree.children(predicate, "obj"))
            return not marks.isdisjoint(_CLAUSE_OPENERS) and tree.lower(predicate).startswith(_RAISING)
        if any(tree.lower(word) in ("too", "so", "enough") for word in tree.children(predicate, "advmod")):
            return False
        return "that" in marks or ("to" in marks and bool(tree.children(clause, "obj", "ccomp")))
    return False


def _is_cleft(tree: Tree, predicate: int) -> bool:
    """As in "It was Ana who called". After an indefinite noun, the clause is a plain relative one."""
    if tree.children(predicate, "advcl:relcl"):
        return True
    is_definite = tree.words[predicate].upos in ("PROPN", "PRON") or any(
        tree.lower(word) == "the" for word in tree.children(predicate, "det")
    )
    return is_definite and any(
        tree.lower(word) in ("who", "that", "which")
        for clause in tree.children(predicate, "acl:relcl")
        for word in tree.children(clause, "nsubj")
    )


def extraposed(tree: Tree, word: int, chain: list[Mention]) -> Mention | None:
    """The clause that GUM makes a mention only to link it to the *it* of "It is wise to wait"."""
    if len(chain) != 2 or (head := chain[1].head) is None or not word < head < tree.sentence_span(word)[1]:
        return None
    return chain[1] if tree.words[head].upos not in NOMINAL_TAGS or tree.relation(head) == "csubj" else None


def cleft_focus(tree: Tree, mention: Mention) -> Span | None:
    """The words of the mention before its cleft clause: *Ana* in "It was Ana who called"."""
    if mention.head is None or len(mention.word_spans) != 1 or not _is_cleft(tree, mention.head):
        return None
    end = tree.phrase(tree.children(mention.head, "advcl:relcl", "acl:relcl")[-1])[0]
    end -= tree.lower(end - 1) == ","
    return (mention.first_word, end) if mention.first_word <= mention.head < end < mention.end_word else None
