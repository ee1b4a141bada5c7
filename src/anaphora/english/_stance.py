"""Whether a clause is denied, and what keeps it from being told as a plain fact."""

from __future__ import annotations

from anaphora.english._lemmas import lemma
from anaphora.english._syntax import Tree

_CONDITIONS = frozenset({"if", "unless", "whether"})
_HEDGES = frozenset("maybe perhaps possibly probably allegedly reportedly supposedly almost nearly".split())
_NOBODY = frozenset("nobody none nothing neither".split())
# What follows these verbs happens, and what follows the others does not.
_DOING = frozenset("begin start continue keep manage use happen come get go help".split())
_NOT_DOING = frozenset("fail refuse decline forget neglect cease stop".split())


def stance(tree: Tree, predicate: int, *arguments: int) -> tuple[bool, str | None]:
    """Whether the predicate is negated, also through its object or `arguments` (*no bank*), and its modality.

    That is the words that it hangs on, outermost first: `say might` in "Ana said that Ben might sell".
    They are modals, hedges, *if*, verbs that take a clause, and `?` for a question.
    """
    arguments = *arguments, *tree.children(predicate, "obj")
    negated = any(tree.lower(word) in _NOBODY or tree.is_negated(word) for word in arguments)
    modality: list[str] = []
    word, is_own = predicate, True
    for above in (*tree.ancestors(predicate), None):
        negated = negated or (is_own and tree.is_negated(word))
        modality[:0] = _modal_words(tree, word)
        relation = tree.relation(word)
        if above is None:
            break
        if relation == "conj":
            if _is_finite(tree, word):
                # "If Ana sells and Ben buys", and "said that Ana sold and Ben bought"
                is_own = False
                if not tree.children(above, "mark") and tree.relation(above) != "ccomp":
                    break
        elif relation in ("xcomp", "ccomp", "csubj", "acl") and tree.words[word].deprel != "acl:relcl":
            if relation == "acl" and not tree.children(word, "mark"):
                break
            governor = lemma(tree.words[above])
            is_future = governor == "go" and tree.words[above].xpos == "VBG"
            if relation == "xcomp" and governor in _NOT_DOING:
                negated = True
            elif relation != "xcomp" or governor not in _DOING or is_future:
                modality.insert(0, "will" if is_future else "have to" if governor == "have" else governor)
        else:
            break
        word = above
    if tree.is_question(predicate):
        modality.append("?")
    return negated, " ".join(dict.fromkeys(modality)) or None


def _modal_words(tree: Tree, predicate: int) -> list[str]:
    words = (tree.words[word] for word in tree.children(predicate, "aux", "mark", "advmod"))
    return [lemma(w) for w in words if w.xpos == "MD" or w.text.lower() in _CONDITIONS | _HEDGES]


def _is_finite(tree: Tree, predicate: int) -> bool:
    """Whether a conjunct has a tense of its own, and so shares no auxiliary and no *not*."""
    has_tense = tree.words[predicate].xpos in ("VBD", "VBZ", "VBP")
    return has_tense or bool(tree.children(predicate, "nsubj", "aux", "cop"))
