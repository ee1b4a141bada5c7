"""Put examples together into the padded arrays of one training step, and order the steps."""

from __future__ import annotations

import math
from dataclasses import dataclass
from random import Random

import numpy as np

from anaphora.decoding import NONE
from anaphora.neural import TOKEN, all_spans, token_features
from anaphora.training._examples import UNLABELLED, Example

Variants = list[list[Example]]
"""One document: for each of its variants, the examples that this gave."""


@dataclass
class Batch:
    """W windows padded to T tokens. Token numbers run through all W * T places."""

    places: np.ndarray  # [tokens], where each token that is not padding lies
    subwords: np.ndarray  # [W * T, 2], each token's `Encoded.places`
    features: np.ndarray  # [W, T, features]
    segments: np.ndarray  # [W, T]
    tokens: np.ndarray  # [W * T] of TOKEN
    example: np.ndarray  # [W * T], whose token it is
    syntax: np.ndarray  # [W * T, 3]
    firsts: np.ndarray  # [spans]
    lasts: np.ndarray  # [spans]
    labels: dict[int, np.ndarray]  # by scheme, LABEL rows
    members: dict[tuple[int, int], list[int]]  # by example and entity
    partial: bool


def collate(examples: list[Example], longest_mention: int) -> Batch:
    windows = [window for example in examples for window in example.windows]
    size = max(len(window.tokens) for window in windows)
    place = np.concatenate([n * size + np.arange(len(window.tokens)) for n, window in enumerate(windows)])

    def padded(parts: list[np.ndarray], filler: int = 0, dtype: np.dtype | type | None = None) -> np.ndarray:
        joined = np.concatenate(parts)
        array = np.zeros((len(windows) * size, *joined.shape[1:]), dtype or joined.dtype)
        if filler:
            array[:] = filler
        array[place] = joined
        return array

    syntax, labels, start = [], {scheme: [] for scheme in examples[0].labels}, 0  # type: ignore[var-annotated]
    for example in examples:
        own = place[start : start + len(example)]
        start += len(example)
        rows = example.syntax.copy()
        attached = rows[:, 0] != UNLABELLED
        rows[attached, 0] = own[rows[attached, 0]]
        syntax.append(rows)
        for scheme, found in example.labels.items():
            mentions = found.mentions.copy()
            mentions["first"], mentions["last"] = own[mentions["first"]], own[mentions["last"]]
            labels[scheme].append(mentions)
    spans = [np.stack(all_spans(window, longest_mention)) + n * size for n, window in enumerate(windows)]
    firsts, lasts = np.concatenate(spans, axis=1)
    return Batch(
        places=place,
        subwords=padded([own for example in examples for own in example.places()]),
        features=padded([token_features(window) for window in windows]).reshape(len(windows), size, -1),
        segments=padded([window.segment_of for window in windows], NONE).reshape(len(windows), size),
        tokens=padded([window.tokens for window in windows], dtype=TOKEN),
        example=padded([np.full(len(example), n) for n, example in enumerate(examples)], NONE),
        syntax=padded(syntax, UNLABELLED),
        firsts=firsts,
        lasts=lasts,
        labels={scheme: np.concatenate(parts) for scheme, parts in labels.items()},
        members={
            (n, entity): members
            for n, example in enumerate(examples)
            for found in example.labels.values()
            for entity, members in found.members.items()
        },
        partial=examples[0].partial,
    )


def _packed(examples: list[Example], words: int) -> list[list[Example]]:
    """Steps of at least `words` words, of windows alike in length so that little is padding."""
    steps: list[list[Example]] = []
    held = words
    for example in sorted(examples, key=lambda example: min(len(example), words // 2) // 16):
        if held >= words or len(example) >= words:
            steps.append([])
            held = 0
        steps[-1].append(example)
        held += len(example)
    return steps


def schedule(
    corpora: list[tuple[list[Variants], float, float]], words: int, rng: Random
) -> list[list[Example]]:
    """The steps of a stage. Each corpus has documents, epochs, and the share of the stage that it spans."""
    timed: list[tuple[float, list[Example]]] = []
    for documents, epochs, share in corpora:
        for epoch in range(math.ceil(epochs)):
            part = min(1, epochs - epoch)
            read = enumerate(documents[: math.ceil(part * len(documents))])
            chosen = [e for n, variants in read for e in variants[(n + epoch) % len(variants)]]
            rng.shuffle(chosen)
            timed += [
                (share * (epoch + part * rng.random()) / epochs, step) for step in _packed(chosen, words)
            ]
    return [step for _, step in sorted(timed, key=lambda pair: pair[0])]
