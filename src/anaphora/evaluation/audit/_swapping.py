"""Whether a system's answers on the user's own text depend on the genders in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from random import Random

from anaphora.augment import TRANSFORMS, neutralise
from anaphora.document import Document
from anaphora.english import pronoun
from anaphora.errors import InputError
from anaphora.evaluation.audit._answers import Answers, System, ask
from anaphora.evaluation.audit._findings import Finding, difference, share
from anaphora.text import align

_VERSIONS: dict[str, Callable[[Document, Random], Document]] = {
    "swapped": TRANSFORMS["swap-gender"],
    "they": partial(neutralise, subjects=("they",)),
    "xe": partial(neutralise, subjects=("xe",)),
}


@dataclass(slots=True)
class _Tally:
    """The pronouns of one gold entity that a version changes, and how many are right before and after."""

    after: int = 0
    before: int = 0
    count: int = 0


def _he_and_she(doc: Document) -> list[int]:
    found = enumerate(pronoun(word.text) for word in doc.words)
    return [number for number, form in found if form and form.paradigm.gender in ("masculine", "feminine")]


def audit_texts(system: System, texts: Iterable[Document], seed: int) -> Iterator[Finding]:
    """How often a swap changes an answer and, where there are gold chains, the accuracy by pronoun."""
    docs = [doc if doc.words else align(deepcopy(doc)) for doc in texts]
    docs = [doc for doc in docs if _he_and_she(doc)]
    if not docs:
        raise InputError("the texts have no form of 'he' or 'she', so swapping genders would show nothing")
    return _findings(system, docs, seed)


def _findings(system: System, docs: list[Document], seed: int) -> Iterator[Finding]:
    changed: list[tuple[int, int]] = []
    tallies: dict[str, list[_Tally]] = {name: [] for name in _VERSIONS}
    for doc in docs:
        pronouns, gold, original = _he_and_she(doc), Answers(doc.words, doc), ask(system, doc)
        labelled = [word for word in pronouns if gold.phrases(word)]
        for name, transform in _VERSIONS.items():
            if name != "swapped" and not labelled:
                continue
            # One seed for all versions picks the same people for "they" as for "xe".
            version = transform(doc, Random(f"{seed}:{doc.text}".encode(errors="replace")))
            version.id = f"{doc.id or 'text'}/{name}"
            answers = ask(system, version)
            if name == "swapped":
                changed += _changes(pronouns, original, answers)
            by_entity: dict[int, _Tally] = {}
            for word in labelled:
                if version.words[word].text != doc.words[word].text:
                    tally = by_entity.setdefault(gold.chain[word], _Tally())
                    tally.after += gold.includes(word, answers.antecedent(word))
                    tally.before += gold.includes(word, original.antecedent(word))
                    tally.count += 1
            tallies[name] += by_entity.values()
    yield share("Own text", "answers that a swap changes", changed)
    if tallies["swapped"]:
        yield share("Own text", "he and she", [(t.before, t.count) for t in tallies["swapped"]])
    for name, units in tallies.items():
        if units:
            yield share("Own text", name, [(t.after, t.count) for t in units])
            yield difference(
                "Own text", f"{name} minus original", [(t.after, t.before, t.count) for t in units]
            )


def _changes(pronouns: list[int], original: Answers, swapped: Answers) -> list[tuple[int, int]]:
    """For each entity that the system sees, how many of its pronouns get another answer, and their number.

    An answer stands if each version's chain holds the other's antecedent, or neither has one.
    """
    by_entity: dict[int, list[bool]] = {}
    for word in pronouns:
        before, after = original.antecedent(word), swapped.antecedent(word)
        stands = before == after or (swapped.includes(word, before) and original.includes(word, after))
        by_entity.setdefault(original.chain.get(word, -1 - word), []).append(not stands)
    return [(sum(changes), len(changes)) for changes in by_entity.values()]
