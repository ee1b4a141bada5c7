"""Give the people in a question names that the language model can tell apart, and that favour nobody."""

from __future__ import annotations

import re
from dataclasses import replace

from anaphora.document import Gender
from anaphora.english import gender_of_word
from anaphora.winograd._cloze import Subwords
from anaphora.winograd._knowledge import name_gender
from anaphora.winograd._question import Candidate, Question

_WOMEN = "Sarah Emily Laura Rachel Monica Jessica Amy Megan Angela Maria".split()
_MEN = "Kevin Brian Eric Adam Jason Robert Steven Ryan Justin Aaron".split()


def castings(question: Question, subwords: Subwords) -> list[Question]:
    """The question with a name of one subword for each person; and again with those names changed round.

    One mask cannot hold a longer name. The second casting cancels what the model feels about the names
    themselves, and is left out where their genders differ.
    """
    genders = {
        number: gender
        for number, each in enumerate(question.candidates)
        if (gender := _gender(question, each))
    }
    used = " ".join([question.before, question.after, *(each.core for each in question.candidates)])
    names: dict[int, str] = {}
    for number, gender in genders.items():
        name = question.candidates[number].core
        if " " in name or len(subwords(f" {name}")) > 1:
            pool = _MEN if gender == "masculine" else _WOMEN
            name = next((each for each in pool if each not in used and each not in names.values()), name)
        names[number] = name
    casts = [names]
    if len(names) > 1 and len(set(genders.values())) == 1:
        casts.append(dict(zip(names, reversed(names.values()), strict=True)))
    return [_recast(question, cast) for cast in casts] if names else [question]


def _gender(question: Question, candidate: Candidate) -> Gender | None:
    """The gender to cast a named person in, or None for any other candidate."""
    said = question.pronoun.paradigm.gender if question.pronoun else "unknown"
    if not candidate.is_name or said == "neuter" or " and " in candidate.core:
        return None
    title = gender_of_word(candidate.core.split()[0]) if " " in candidate.core else "unknown"
    return next((each for each in (title, name_gender(candidate), said) if each != "unknown"), None)


def _recast(question: Question, names: dict[int, str]) -> Question:
    """Each name stands for the whole of the old one, and for those of its words that are one person's."""
    cores = [candidate.core for candidate in question.candidates]
    words = [word for core in cores for word in core.split()]
    new = {
        word: name
        for number, name in names.items()
        for word in cores[number].split()
        if word.isalpha() and word.istitle() and words.count(word) == 1
    }
    new |= {core: names.get(number, core) for number, core in enumerate(cores)}
    old = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, sorted(new, key=len, reverse=True)))})(?!\w)")
    before, after = (old.sub(lambda match: new[match[0]], text) for text in (question.before, question.after))
    candidates = tuple(replace(each, core=new[each.core]) for each in question.candidates)
    return replace(question, before=before, after=after, candidates=candidates)
