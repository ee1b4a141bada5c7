"""Turn arc scores into one dependency tree a sentence."""

from __future__ import annotations

import numpy as np

from anaphora._sharing import shared
from anaphora.document import ROOT, Document, Word
from anaphora.neural._config import ModelConfig
from anaphora.neural._layout import Window


def _tops(parents: np.ndarray) -> np.ndarray:
    """Where following the parents ends for each token: at a root, or somewhere in a cycle."""
    for _ in range(len(parents).bit_length()):
        parents = parents[parents]
    return parents


def decode(scores: np.ndarray, borders: np.ndarray) -> np.ndarray:
    """Each token's parent, given log-probabilities `scores[token, parent]`. A root is its own parent."""
    parents: np.ndarray = scores.argmax(axis=1)
    starts = borders[:-1]
    roots = parents == np.arange(len(parents))
    adrift = ~roots[_tops(parents)]
    broken = (np.add.reduceat(roots, starts) != 1) | np.logical_or.reduceat(adrift, starts)
    for first, end in zip(starts[broken], borders[1:][broken], strict=True):
        parents[first:end] = first + _mend(scores[first:end, first:end])
    return parents


def _mend(scores: np.ndarray) -> np.ndarray:
    """Keep the likeliest root, then open each cycle at the arc that costs least to change."""
    root = int(scores.diagonal().argmax())
    scores = scores.copy()
    np.fill_diagonal(scores, -np.inf)
    parents: np.ndarray = scores.argmax(axis=1)
    parents[root] = root
    while not (attached := (tops := _tops(parents)) == root).all():
        circling, tree = np.unique(tops[~attached]), np.flatnonzero(attached)
        gain = scores[np.ix_(circling, tree)] - scores[circling, parents[circling]][:, None]
        row, column = np.unravel_index(gain.argmax(), gain.shape)
        parents[circling[row]] = tree[column]
    return parents


def write(
    words: list[Word],
    window: Window,
    parents: np.ndarray,
    tags: np.ndarray,
    relations: np.ndarray,
    config: ModelConfig,
) -> None:
    """Give the window's own words their heads, and the best of the scored tags and relations."""
    tokens, names = window.tokens, config.relations
    heads = np.where(parents == np.arange(len(parents)), ROOT, tokens["word"][parents])
    if "root" in names:
        relations = np.where(np.arange(len(names)) == names.index("root"), -np.inf, relations)
    own = np.flatnonzero(tokens["label"][window.context :] == 0) + window.context
    columns = tokens["word"], heads, tags.argmax(axis=1), relations.argmax(axis=1)
    pairs = config.tag_pairs
    for number, head, tag, relation in zip(*(column[own].tolist() for column in columns), strict=True):
        word = words[number]
        word.head, word.deprel = shared(head), "root" if head == ROOT else names[relation]
        if pairs:
            word.upos, word.xpos = word.upos or pairs[tag][0], word.xpos or pairs[tag][1]


def complete(part: Document, offset: int) -> None:
    """Attach what the parser did not see, or saw apart: labels, decoration, pieces of a long sentence.

    `offset` is the number that the part's first word has in the whole text.
    """
    for sentence in part.sentences:
        numbers = range(sentence.first_word, sentence.end_word)
        loose = [number for number in numbers if part.words[number].head in (None, ROOT)]
        root = next((number for number in loose if part.words[number].head == ROOT), sentence.first_word)
        for number in loose:
            word = part.words[number]
            if word.head is None:
                is_name = sentence.label_name and number in range(*sentence.label_name)
                is_mark = not any(map(str.isalnum, word.text))
                word.upos = word.upos or ("PROPN" if is_name else "PUNCT" if is_mark else "X")
                word.deprel = "punct" if is_mark else "dep"
            else:
                word.deprel = "parataxis"
            word.head = offset + root
            if number == root:
                word.head, word.deprel = ROOT, "root"
