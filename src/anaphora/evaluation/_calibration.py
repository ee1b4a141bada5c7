"""Whether `Mention.confidence` means what it says."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from anaphora.document import Mention
from anaphora.evaluation._aligned import Aligned, in_text_order
from anaphora.metrics import Documents, pair_documents

BINS = 10


def link_outcomes(key: Documents, response: Documents) -> list[tuple[Mention, bool]]:
    """Each mention of the response, chain by chain, with whether its link is right.

    A link is right if the nearest earlier mention of the chain, skipping spurious ones, is in the mention's
    gold entity. A mention with no such antecedent is right if it is the first of its gold entity. A
    spurious mention is wrong. `key` and `response` are each one document or many.
    """
    return [outcome for pair in pair_documents(key, response) for outcome in outcomes(Aligned(*pair))]


def outcomes(aligned: Aligned) -> Iterator[tuple[Mention, bool]]:
    """The `link_outcomes` of documents that are already aligned."""
    first_of_entity = {id(in_text_order(entity)[0]) for entity in aligned.alignment.key}
    for chain in aligned.alignment.response:
        antecedent = None
        for mention in in_text_order(chain):
            gold = aligned.gold_of(mention)
            if gold is None:
                yield mention, False
                continue
            if antecedent is None:
                yield mention, id(gold) in first_of_entity
            else:
                yield mention, aligned.gold_chain(antecedent) is aligned.gold_chain(gold)
            antecedent = gold


def calibration(judged: Sequence[tuple[float, bool]]) -> dict[str, Any]:
    """The expected calibration error of (confidence, right) pairs, with its bins of equal width."""
    bins: list[list[tuple[float, bool]]] = [[] for _ in range(BINS)]
    for confidence, right in judged:
        bins[max(0, min(int(confidence * BINS), BINS - 1))].append((confidence, right))
    rows: list[dict[str, Any]] = [
        {
            "range": f"{number / BINS:.1f}-{(number + 1) / BINS:.1f}",
            "mentions": len(members),
            "confidence": sum(confidence for confidence, _ in members) / len(members),
            "accuracy": sum(right for _, right in members) / len(members),
        }
        for number, members in enumerate(bins)
        if members
    ]
    error = sum(row["mentions"] / len(judged) * abs(row["confidence"] - row["accuracy"]) for row in rows)
    return {"mentions": len(judged), "expected_calibration_error": float(error), "bins": rows}
