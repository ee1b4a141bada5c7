"""The dictionary forms of words, from LemmInflect's table of the SPECIALIST lexicon."""

from __future__ import annotations

import gzip
from functools import cache

from anaphora.document import Word
from anaphora.english._inflection import plural_verb

_CLASSES = {"VERB": "verb", "AUX": "aux", "NOUN": "noun", "ADJ": "adj"}
_PIECES = {"gon": "go", "wan": "want", "ca": "can", "wo": "will", "sha": "shall", "ai": "be"}
_PIECES |= {"'ll": "will", "'d": "would"}


@cache
def _table() -> dict[str, str]:
    """`"saw,verb"` gives `"see/saw"`. Importing the package would load spaCy and add to its `Token`."""
    from importlib.metadata import distribution

    path = distribution("lemminflect").locate_file("lemminflect/resources/lemma_lu.csv.gz")
    with gzip.open(str(path), "rt", encoding="utf-8") as rows:
        return {key: lemmas for key, _, lemmas in (row.rstrip().rpartition(",") for row in rows)}


def lemma(word: Word) -> str:
    """The word's own lemma, or else the lower-case dictionary form of a tagged verb, noun or adjective.

    Any other word is given in lower case, and a proper name as it is written.
    """
    if word.lemma or word.upos == "PROPN":
        return word.lemma or word.text
    form = word.text.lower().replace("’", "'")
    kind = _CLASSES.get(word.upos or "")
    if kind in ("verb", "aux") and form in _PIECES:
        return _PIECES[form]
    if kind is None or word.xpos in ("NN", "JJ", "MD"):
        return form
    lemmas = _table().get(f"{form},{kind}", "").split("/")
    if form in lemmas and word.xpos in ("VB", "VBP"):  # They *found* a town, and *lay* bricks.
        return form
    return lemmas[0] or (plural_verb(form) if word.xpos in ("NNS", "VBZ") else form)


def is_ordinary_word(text: str) -> bool:
    """Whether the dictionary has the word in lower case: *shell* and *heroes*, but not *Nokia*."""
    return any(f"{text.lower()},{kind}" in _table() for kind in _CLASSES.values())
