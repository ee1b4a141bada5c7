"""Keep stereotypes out of the choice between two people whose gender the text has not given.

The encoder learnt in pre-training that a nurse is *she*, and training on swapped text does not undo that. So
where *he* or *she* could be either of two such people, the window is read again with the two pronouns
exchanged, and those people get the mean of both readings' scores.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from anaphora.decoding import GENDER_CODES
from anaphora.document import Word
from anaphora.english import swapped_pronoun
from anaphora.neural._layout import Speller, Window
from anaphora.neural._links import PairScorer
from anaphora.neural._memory import Rows

_NEAR = 5.0  # how far a rival may be behind, in nats


def mirrored(window: Window, words: Sequence[Word], speller: Speller) -> Window:
    """The window with *he* for *she* and *she* for *he*, in all their cases."""
    window = replace(window, tokens=window.tokens.copy(), subwords=list(window.subwords))
    for token in np.flatnonzero((window.tokens["paradigm"] > 0) & (window.tokens["label"] == 0)).tolist():
        number = int(window.tokens["word"][token])
        if other := swapped_pronoun(words, number):
            speller.respell(window, token, words[number].text, other)
    return window


def even_out(links: np.ndarray, table: np.ndarray, memory: Rows, reread: Callable[[], PairScorer]) -> None:
    """Change the `links` of the mentions in `table`. `reread` is called at most once, and for few windows."""
    is_binary = (table["gender"] == GENDER_CODES["feminine"]) | (table["gender"] == GENDER_CODES["masculine"])
    rows = np.flatnonzero(is_binary & (table["paradigm"] > 0))
    if not len(rows):
        return
    known, other = memory.table, None
    is_open = memory.is_human & (known["gender"] + known["paradigm"] + known["label"] + known["capital"] == 0)
    columns = np.searchsorted(known["number"], links["antecedent"][rows])
    for row, own in zip(rows.tolist(), columns, strict=True):
        ranks, pairs = links["rank"][row], links["pair"][row]
        places = is_open[own] & np.isfinite(ranks)
        if (
            not places[ranks.argmax()]
            or len({*known["key"][own[places & (ranks > ranks.max() - _NEAR)]]}) < 2
        ):
            continue
        other = other or reread()
        second = other.links(np.array([row]), own[places][None])[0]
        mean = (ranks[places] + second["rank"]) / 2
        # Together they keep their share, as the other reading is wrong about everyone who has a gender.
        ranks[places] = mean + np.logaddexp.reduce(ranks[places]) - np.logaddexp.reduce(mean)
        pairs[places] = (pairs[places] + second["pair"]) / 2
