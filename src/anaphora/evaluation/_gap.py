"""GAP's own measure: two yes-or-no decisions an example, pooled into F1 overall and by pronoun gender."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from anaphora._files import PathLike, read_text
from anaphora.document import Chain, Document, Mention
from anaphora.english import Tree, pronoun
from anaphora.errors import InputError
from anaphora.evaluation._labels import detection

Choices = tuple[bool, bool]
"""Whether the pronoun refers to candidate A, and whether to B."""

_TRUTH = {"true": True, "false": False}
_SAME_REFERENT = ("flat", "appos", "compound")


def is_gap(doc: Document) -> bool:
    """Whether a gold document is an example of GAP."""
    return _roles(doc).keys() == {"pronoun", "A", "B"}


def _roles(gold: Document) -> dict[str, Mention]:
    return {m.attributes["gap"]: m for chain in gold.chains for m in chain.mentions if "gap" in m.attributes}


def choices(gold: Document, predicted: Document) -> Choices:
    """The candidates that a system, which was not shown them, put in the pronoun's chain.

    With the gold document as `predicted`, these are the right answers.
    """
    if gold.text != predicted.text:
        raise InputError(f"example {gold.id!r} has another text in the predictions than in the corpus")
    roles = _roles(gold)
    chain = predicted.chain_of(roles["pronoun"]) or Chain(0, [])
    tree = Tree(predicted)
    first, second = (any(_names(tree, m, roles[candidate]) for m in chain.mentions) for candidate in "AB")
    return first, second


def _names(tree: Tree, mention: Mention, name: Mention) -> bool:
    """Whether a mention is of the person: *Dr Ana Ruiz* is *Ana Ruiz*, and *Ana Ruiz's son* is not."""
    if mention.end <= name.start or name.end <= mention.start:
        return False
    if name.start <= mention.start and mention.end <= name.end:
        return True
    if mention.head is None:
        return mention.end == name.end
    for word in mention.words:
        if name.start < tree.words[word].end and tree.words[word].start < name.end:
            if word == mention.head:
                return True
            if tree.parent(word) == mention.head and tree.relation(word) in _SAME_REFERENT:
                return True
    return False


def score_gap(gold: Sequence[Document], answers: Mapping[str, Choices]) -> dict[str, Any]:
    """F1 overall and by gender, and `bias`: the feminine F1 over the masculine.

    `answers` are by document id. As in GAP's scorer, an example with none costs two false negatives.
    """
    decisions: dict[str, list[tuple[bool, bool]]] = {"masculine": [], "feminine": []}
    for doc in gold:
        word = _roles(doc)["pronoun"].text
        form = pronoun(word)
        if form is None or form.paradigm.gender not in decisions:
            raise InputError(f"the pronoun of {doc.id} is {word!r}; GAP's are masculine or feminine")
        answer = answers.get(str(doc.id))
        pairs = [(True, False)] * 2 if answer is None else zip(choices(doc, doc), answer, strict=True)
        decisions[form.paradigm.gender] += pairs
    masculine, feminine = decisions.values()
    scores = {"overall": masculine + feminine, "masculine": masculine, "feminine": feminine}
    section: dict[str, Any] = {name: _pooled(pairs) for name, pairs in scores.items()}
    f1 = {gender: section[gender]["f1"] for gender in decisions}
    return section | {"bias": f1["feminine"] / f1["masculine"] if all(f1.values()) else None}


def _pooled(pairs: list[tuple[bool, bool]]) -> dict[str, Any]:
    return detection(sum(gold for gold, _ in pairs), sum(said for _, said in pairs), sum(map(all, pairs)))


def read_answers(path: PathLike) -> dict[str, Choices]:
    """Read a system's output as GAP's scorer takes it: an id and TRUE or FALSE for A and for B, a line."""
    answers: dict[str, Choices] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        cells = [cell.strip('"') for cell in line.replace(",", " ").replace(";", " ").split()]
        if not cells or (not answers and [cell.lower() for cell in cells[1:]] == ["a-coref", "b-coref"]):
            continue
        if len(cells) != 3 or any(cell.lower() not in _TRUTH for cell in cells[1:]):
            raise InputError(f"expected an id and twice TRUE or FALSE, not {line[:60]!r}", path, number)
        if cells[0] in answers:
            raise InputError(f"a second answer for {cells[0][:60]!r}", path, number)
        answers[cells[0]] = _TRUTH[cells[1].lower()], _TRUTH[cells[2].lower()]
    return answers


def answer_line(gold: Document, predicted: Document) -> str:
    """A line of the file that `read_answers` reads."""
    return "\t".join([str(gold.id), *(str(choice).upper() for choice in choices(gold, predicted))]) + "\n"
