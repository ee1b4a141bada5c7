"""The symbolic inputs of the networks: of a token, a mention and a pair of mentions.

Training and resolving both call these, on NumPy tables. Spans are a first and a last token, inclusive.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from anaphora.decoding import FIRST_SINGULAR, NONE
from anaphora.neural._layout import (
    GENDERS,
    LETTER_BASE,
    LONGEST_ACRONYM,
    PARADIGMS,
    PERSONS,
    SHAPES,
    TOKEN,
    Window,
)

_OF_HEAD: tuple[str, ...] = (
    "key",
    "stem",
    "letters",
    "person",
    "paradigm",
    "sentence",
    "label",
    "speaker",
    "addressee",
)
_OF_HEAD += ("quote_first", "quote_end", "turn")
_OWN: tuple[str, ...] = (
    "number",
    "first",
    "last",
    "head",
    "parent",
    "grandparent",
    "text",
    "core",
    "opening",
    "ending",
)
_OWN += ("bag", "initials", "all_initials", "gender", "capital", "length")
MENTION = np.dtype([(name, np.int64) for name in (*_OF_HEAD, *_OWN)])
"""`number` counts mentions, `first` to `grandparent` count words. `bag` has a bit for each content word."""

_HEAD_COLUMNS = np.array([(TOKEN.names or ()).index(name) for name in _OF_HEAD])

Columns = dict[str, np.ndarray]

_EDGES = np.array([1, 2, 3, 4, 6, 9, 14, 22, 36, 64, 128, 256])
_BUCKET = np.searchsorted(_EDGES, np.arange(_EDGES[-1] + 1), "right")
BUCKETS = len(_EDGES) + 1
_POWERS = LETTER_BASE ** np.arange(LONGEST_ACRONYM, dtype=np.int64)
_READ = 40  # how many of a mention's words its features look at

TOKEN_SIZES = (SHAPES, GENDERS, PARADIGMS, 4, 3)
MENTION_SIZES = (BUCKETS, GENDERS, PARADIGMS, 2, 2)
ROUGH_SIZES = (BUCKETS, 32)
_VOICES = 10
PAIR_SIZES = (BUCKETS, BUCKETS, BUCKETS, 16, 8, 5, 4, 2, 4, 6, 3, 3, 15, _VOICES * PERSONS * PERSONS)


def _bucket(values: np.ndarray) -> np.ndarray:
    buckets: np.ndarray = _BUCKET.take(values, mode="clip")
    return buckets


@cache
def _offsets(sizes: tuple[int, ...]) -> np.ndarray:
    return np.cumsum((0, *sizes[:-1]))


def _stack(columns: list[np.ndarray], sizes: tuple[int, ...]) -> np.ndarray:
    """Number the values of all the features through, so that one table holds their embeddings."""
    return np.array(columns, np.int64).T + _offsets(sizes)


def _numbers(table: np.ndarray) -> np.ndarray:
    """A plain matrix, as NumPy copies records one field at a time."""
    return np.ascontiguousarray(table).reshape(-1, 1).view(np.int64)


def _columns(table: np.ndarray) -> Columns:
    """`MENTION` rows as a contiguous array for each field, which NumPy compares several times as fast."""
    return dict(zip(MENTION.names or (), np.ascontiguousarray(_numbers(table).T), strict=True))


def _first_true(conditions: list[np.ndarray]) -> np.ndarray:
    """The number of the first condition that holds, or else how many there are."""
    first = np.full(len(conditions[0]), len(conditions))
    for number in reversed(range(len(conditions))):
        first[conditions[number]] = number
    return first


def token_features(window: Window) -> np.ndarray:
    tokens = window.tokens
    edge = np.zeros(len(tokens), np.int64)
    edge[window.borders[:-1]] += 1
    edge[window.borders[1:] - 1] += 2
    voice = np.where(tokens["label"], 2, tokens["turn"] != NONE)
    return _stack([tokens["shape"], tokens["gender"], tokens["paradigm"], edge, voice], TOKEN_SIZES)


def _initials(letters: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """The code that `letters` has for an acronym of the counted words, or -1."""
    so_far = counted.cumsum(axis=1)
    count, code = so_far[:, -1], (letters * counted * _POWERS.take(so_far - 1, mode="clip")).sum(axis=1)
    return np.where((count >= 2) & (count <= LONGEST_ACRONYM), code, -1)


def mention_table(
    tokens: np.ndarray, parents: np.ndarray, firsts: np.ndarray, lasts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The `MENTION` rows of spans, and their head tokens. A root is its own parent."""
    rows = np.arange(len(firsts))
    places = firsts[:, None] + np.arange(min(_READ, int((lasts - firsts).max(initial=0)) + 1))
    inside = places <= lasts[:, None]
    places = np.minimum(places, lasts[:, None])
    content = inside & (tokens["minor"][places] == 0)
    above = parents[places]
    leaves = inside & ((above < firsts[:, None]) | (above > lasts[:, None]) | (above == places))
    heads = places[rows, (2 * leaves + content).argmax(axis=1)]

    numbers, of_head = np.zeros((len(firsts), len(_OF_HEAD + _OWN)), np.int64), tokens.take(heads)
    numbers[:, : len(_OF_HEAD)] = _numbers(of_head)[:, _HEAD_COLUMNS]
    table = numbers.view(MENTION)[:, 0]
    at, keys = tokens["at"], tokens["key"][places]
    table["number"], table["length"] = rows, lasts - firsts + 1
    table["first"], table["last"], table["head"] = at[firsts], at[lasts], at[heads]
    table["parent"], table["grandparent"] = at[parents[heads]], at[parents[parents[heads]]]
    table["text"] = (keys * inside).sum(axis=1)
    table["core"] = np.where(content.any(axis=1), (keys * content).sum(axis=1), table["text"])
    table["opening"] = keys[rows, content.argmax(axis=1)]
    table["ending"] = keys[rows, (content * np.arange(places.shape[1])).argmax(axis=1)]
    table["bag"] = np.bitwise_or.reduce(content << (keys % 63), axis=1)
    letters = tokens["initial"][places]
    table["initials"] = _initials(letters, content & (letters > 0))
    table["all_initials"] = _initials(letters, inside & (letters > 0) & (content.cumsum(axis=1) > 0))
    # A title gives its gender to the name after it; a possessive pronoun gives none to its noun.
    titled = (tokens["paradigm"][firsts] == 0) & (heads - firsts <= 1)
    table["gender"] = np.where(of_head["gender"], of_head["gender"], tokens["gender"][firsts] * titled)
    table["capital"] = (of_head["shape"] == 3) | (of_head["shape"] == 4)
    # A speaker's label is that speaker's way of saying *I*.
    table["person"][table["label"] == 1] = FIRST_SINGULAR
    return table, heads


def attended(
    tokens: np.ndarray, places: np.ndarray, firsts: np.ndarray, lasts: np.ndarray, heads: np.ndarray
) -> np.ndarray:
    """For each mention, the subword that attends for it, and the first and end of those attended to.

    These are its head's, or those of the whole name that the head is in. `places` are the encoder's.
    """
    capital = (tokens["shape"] >= 2) & (tokens["shape"] <= 4) & (tokens["minor"] + tokens["paradigm"] == 0)
    names = np.concatenate([[0], (~(capital[1:] & capital[:-1])).cumsum()])
    low = np.maximum(np.searchsorted(names, names[heads]), firsts)
    high = np.minimum(np.searchsorted(names, names[heads], "right") - 1, lasts)
    return np.stack([places[heads, 0], places[low, 0], places[high, 1]], axis=1)


def is_third(table: np.ndarray) -> np.ndarray:
    """A one for each pronoun in the third person."""
    ones: np.ndarray = ((table["paradigm"] > 0) & (table["person"] == 0)).astype(np.float32)
    return ones


def mention_features(table: np.ndarray) -> np.ndarray:
    columns = [_bucket(table["length"]), table["gender"], table["paradigm"], table["label"]]
    return _stack([*columns, table["turn"] != NONE], MENTION_SIZES)


def _acronym(i: Columns, j: Columns) -> np.ndarray:
    found: np.ndarray = (i["letters"] == j["initials"]) | (i["letters"] == j["all_initials"])
    return found | (j["letters"] == i["initials"]) | (j["letters"] == i["all_initials"])


def rough_features(anaphors: np.ndarray, antecedents: np.ndarray) -> np.ndarray:
    """One number for the few features that are cheap enough to take of every pair."""
    i, j = {name: column[:, None] for name, column in _columns(anaphors).items()}, _columns(antecedents)
    matches = [
        i["core"] == j["core"],
        i["key"] == j["key"],
        ((i["bag"] & j["bag"]) != 0) | _acronym(i, j),
        i["speaker"] == j["speaker"],
        (i["paradigm"] == j["paradigm"]) & (i["paradigm"] > 0),
    ]
    bits = sum(match.view(np.uint8) << place for place, match in enumerate(matches))
    features: np.ndarray = _bucket(i["number"] - j["number"]) * ROUGH_SIZES[1] + bits
    return features


def _partial_acronym(i: Columns, j: Columns) -> np.ndarray:
    """*Advanced CS* after *Advanced Computer Science*."""
    found: np.ndarray = (i["opening"] == j["opening"]) & (i["letters"] == j["initials"] // LETTER_BASE)
    return found


def _voice(i: Columns, j: Columns) -> np.ndarray:
    """How the speakers of two mentions relate, by their turns in a transcript or by their quotations."""
    quoted_i, quoted_j, turns = i["turn"] != NONE, j["turn"] != NONE, i["turn"] - j["turn"]
    conditions = [
        quoted_i & quoted_j & (i["quote_first"] == j["quote_first"]),
        quoted_i & quoted_j & (turns == 0),
        quoted_i & quoted_j & (turns == 1),
        quoted_i & quoted_j & (turns == 2),
        quoted_i & quoted_j,
        quoted_i,
        quoted_j,
        i["speaker"] == j["speaker"],
        (i["addressee"] == j["speaker"]) | (j["addressee"] == i["speaker"]),
    ]
    return _first_true(conditions)


def _speech_tag(i: Columns, j: Columns) -> np.ndarray:
    """Where one mention is quoted, how near the other stands to that quotation's marks."""
    before = np.minimum(_bucket(i["quote_first"] - j["last"]) // 2, 6) + 1
    after = np.minimum(_bucket(i["first"] - j["quote_end"]) // 2, 6) + 8
    quoted_i, quoted_j = i["turn"] != NONE, j["turn"] != NONE
    return np.where(quoted_i == quoted_j, 0, np.where(quoted_i, before, after))


def _agreement(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    agreement: np.ndarray = ((a > 0) & (b > 0)) * (1 + (a == b))
    return agreement


def pair_features(anaphors: np.ndarray, antecedents: np.ndarray) -> np.ndarray:
    """The features of each anaphor with each mention in its row of `antecedents`."""
    i, j = _columns(anaphors.repeat(antecedents.shape[1])), _columns(antecedents)
    shared = i["bag"] & j["bag"]
    within_j, within_i = shared == i["bag"], shared == j["bag"]
    near = (i["sentence"] == j["sentence"]) & (i["label"] + j["label"] == 0)
    ties = [i["parent"] == j["head"], j["parent"] == i["head"], i["parent"] == j["parent"]]
    ties += [i["grandparent"] == j["parent"], i["parent"] == j["grandparent"]]
    nested = near & (i["first"] <= j["last"])
    same = {name: i[name] == j[name] for name in ("text", "core", "key", "stem", "opening", "ending")}
    columns = [
        _bucket(i["number"] - j["number"]),
        _bucket(i["sentence"] - j["sentence"]),
        _bucket(i["first"] - j["last"] - 1),
        same["text"] + 2 * same["core"] + 4 * same["key"] + 8 * same["stem"],
        same["opening"] + 2 * same["ending"] + 4 * (i["capital"] & j["capital"]),
        (shared != 0) * (1 + within_j + 2 * within_i),
        (j["bag"] >> (i["key"] % 63) & 1) + 2 * (i["bag"] >> (j["key"] % 63) & 1),
        _acronym(i, j) | _partial_acronym(i, j),
        nested * (1 + (i["first"] == j["first"]) + 2 * (i["last"] == j["last"])).clip(max=3),
        near * (_first_true(ties) + 1) % (len(ties) + 1),
        _agreement(i["gender"], j["gender"]),
        _agreement(i["paradigm"], j["paradigm"]),
        _speech_tag(i, j),
        (_voice(i, j) * PERSONS + i["person"]) * PERSONS + j["person"],
    ]
    return _stack(columns, PAIR_SIZES).reshape(*antecedents.shape, len(PAIR_SIZES))


def multi_hot(features: np.ndarray) -> np.ndarray:
    """`pair_features` as zeros and ones: one product is faster than summing their embeddings."""
    hot = np.zeros((*features.shape[:-1], sum(PAIR_SIZES)), np.float32)
    starts = np.arange(0, hot.size, hot.shape[-1]).reshape(*features.shape[:-1], 1)
    hot.reshape(-1)[features + starts] = 1
    return hot


def best_columns(scores: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's `count` highest scores, in no order."""
    count = min(count, scores.shape[1])
    return np.argpartition(-scores, count - 1, axis=1)[:, :count]


def nearest_columns(rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The `count` columns before each row, and which of them exist."""
    columns = rows[:, None] - 1 - np.arange(count)
    return np.maximum(columns, 0), columns >= 0
