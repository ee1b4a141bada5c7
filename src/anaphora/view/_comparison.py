"""Gold beside predicted, as data for the page: shared chain numbers, and a verdict on each mention."""

from __future__ import annotations

import warnings
from collections import Counter
from dataclasses import replace
from itertools import count

from anaphora.document import Document, Mention
from anaphora.errors import AnaphoraWarning
from anaphora.metrics import Match, align_mentions
from anaphora.view._data import Data, numbered, side_data
from anaphora.view._rows import rows

# Short rows keep the two columns in step.
_LONGEST_ROW = 600


def comparison_data(gold: Document, predicted: Document, match: Match, singletons: bool) -> Data:
    """Two columns over the gold text. Mentions are matched as the scorer matches them."""
    if gold.text != predicted.text and gold.words and len(gold.words) == len(predicted.words):
        predicted = _moved_onto(gold, predicted)
    same_words = [(w.start, w.end) for w in gold.words] == [(w.start, w.end) for w in predicted.words]
    # What is worth a warning is said by the scorer, which the same documents go through.
    with warnings.catch_warnings(action="ignore", category=AnaphoraWarning):
        by_characters = gold.text == predicted.text and not same_words
        alignment = align_mentions(
            gold, predicted, match, singletons, align="characters" if by_characters else "auto"
        )
    pairs = [(ours.mention, theirs.mention) for ours, theirs in alignment.pairs]
    gold_chain, predicted_chain = (
        {id(mention): chain.id for chain in doc.chains for mention in chain.mentions}
        for doc in (gold, predicted)
    )
    partners = _partners(Counter((gold_chain[id(a)], predicted_chain[id(b)]) for a, b in pairs))
    gold_numbers = numbered(gold)
    unused = count(len(gold_numbers) + 1)
    predicted_numbers = {
        chain: gold_numbers[partners[chain]] if chain in partners else next(unused)
        for chain in numbered(predicted)
    }
    gold_notes: dict[int, Data] = {id(m): {"verdict": "missing"} for each in alignment.key for m in each}
    notes: dict[int, Data] = {id(m): {"verdict": "extra"} for each in alignment.response for m in each}
    gold_keys, predicted_keys = ({m: key for key, m in enumerate(of)} for of in (gold_chain, predicted_chain))
    for ours, theirs in pairs:
        is_right = gold_numbers[gold_chain[id(ours)]] == predicted_numbers[predicted_chain[id(theirs)]]
        verdict = "right" if is_right else "misplaced"
        gold_notes[id(ours)] = {"verdict": verdict, "partner": predicted_keys[id(theirs)]}
        notes[id(theirs)] = {"verdict": verdict, "partner": gold_keys[id(ours)]}
    return {
        "text": gold.text,
        "rows": rows(gold, _LONGEST_ROW),
        "singletons": singletons,
        "score": alignment.scores().conll_f1,
        "sides": [side_data(gold, gold_numbers, gold_notes), side_data(predicted, predicted_numbers, notes)],
    }


def _partners(shared: Counter[tuple[int, int]]) -> dict[int, int]:
    """The gold chain of each predicted chain that has one. Those that share most mentions pair off first."""
    partners: dict[int, int] = {}
    taken = set()
    for (gold, predicted), _ in shared.most_common():
        if gold not in taken and predicted not in partners:
            partners[predicted] = gold
            taken.add(gold)
    return partners


def _moved_onto(gold: Document, predicted: Document) -> Document:
    """Predictions that have the gold words but other spacing, as from a CoNLL file, in the gold text."""

    def moved(mention: Mention) -> Mention:
        if mention.word_spans:
            start, end = gold.words[mention.first_word].start, gold.words[mention.end_word - 1].end
        else:
            before = sum(word.end <= mention.start for word in predicted.words)
            start = end = gold.words[before - 1].end if before else 0
        return replace(mention, start=start, end=end, text=gold.text[start:end], candidates=())

    chains = [replace(chain, mentions=[moved(m) for m in chain.mentions]) for chain in predicted.chains]
    words = [
        replace(word, start=place.start, end=place.end, text=place.text)
        for word, place in zip(predicted.words, gold.words, strict=True)
    ]
    return replace(predicted, text=gold.text, words=words, chains=chains)
