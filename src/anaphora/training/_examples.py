"""Turn a labelled document into windows, cached encoder output and arrays of labels."""

from __future__ import annotations

import hashlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from anaphora._files import atomic_write
from anaphora.decoding import FIRST_SINGULAR, NONE, STATUSES
from anaphora.document import ROOT, Chain, Document, Mention
from anaphora.encoder import Encoded, Encoder, places
from anaphora.neural import ModelConfig, Speller, Window, labels
from anaphora.training._corpora import SCHEME
from anaphora.training._recipe import Corpus

UNLABELLED = -100
NEAREST = "nearest"
"""In a `partial` corpus, the attribute of a mention for which no unlabelled noun phrase is the same thing,
back to the mention before it in its chain, or to the start if there is none."""

_COLUMNS = "first", "last", "entity", "type", "status", "anchor", NEAREST
LABEL = np.dtype([(name, np.int64) for name in _COLUMNS])
_STATUS = {"brand-new": "new", "unused": "common", "inferable": "inferable"}


@dataclass
class Labels:
    """One scheme's mentions as `LABEL` rows over token numbers, and the members of its plural entities."""

    mentions: np.ndarray
    members: dict[int, list[int]]


@dataclass
class Example:
    """A document ready to train on. `syntax` has a row of parent token, tag and relation for each token.

    `subwords` has each window's ids, `lengths` each word's share of them, and `kept` says which words are
    tokens. `states` is the file that keeps the encoder's output or, for a lesson, the teacher's.
    """

    windows: list[Window]
    subwords: list[np.ndarray]
    lengths: list[np.ndarray]
    kept: list[np.ndarray]
    states: Path
    syntax: np.ndarray
    labels: dict[int, Labels]
    partial: bool

    def __len__(self) -> int:
        return len(self.syntax)

    def places(self) -> list[np.ndarray]:
        """For each window, its tokens' `Encoded.places`."""
        return [
            places(own.astype(np.int64))[words] for own, words in zip(self.lengths, self.kept, strict=True)
        ]

    def cached(self) -> list[Encoded]:
        arrays = {name: array.astype(np.float32) for name, array in load_file(self.states).items()}
        parts = range(1, len(arrays) // len(self.windows))
        return [
            Encoded(arrays[f"{n} 0"], own, [arrays[f"{n} {part}"] for part in parts])
            for n, own in enumerate(self.places())
        ]


def tag_of(upos: str | None, xpos: str | None) -> str:
    return f"{upos} {xpos or ''}".strip()


class Preparer:
    """Makes examples, and keeps the encoder's output in `cache` under a digest of its input."""

    def __init__(self, config: ModelConfig, encoder: Encoder, cache: Path) -> None:
        self.config = config
        self.encoder = encoder
        self.cache = cache / config.encoder.folder_name
        self.cache.mkdir(parents=True, exist_ok=True)
        self.speller = Speller(config.lexicon, encoder.subwords)
        self.tags, self.relations, self.types = (
            {name: number for number, name in enumerate(names)}
            for names in (config.tags, config.relations, config.entity_types)
        )

    def __call__(self, doc: Document, corpus: Corpus, window: int, schemes: list[str]) -> Example | None:
        """`schemes` are the corpus's own and those laid over it. None if there is nothing to read."""
        windows = list(self.config.layout(self.speller, window).windows(doc))
        if not windows:
            return None
        tokens = np.concatenate([window.tokens for window in windows])
        token_of = np.full(len(doc.words), NONE)
        is_word = (tokens["word"] != NONE) & (tokens["label"] == 0)
        token_of[tokens["word"][is_word]] = np.flatnonzero(is_word)
        starts = np.cumsum([0, *(len(window.tokens) for window in windows)])
        segments = np.concatenate([w.segment_of + start for w, start in zip(windows, starts, strict=False)])
        speakers = [
            (a + start, b + start) for w, start in zip(windows, starts, strict=False) for a, b in labels(w)
        ]
        found = {}
        for scheme in schemes:
            chains = [chain for chain in doc.chains if chain.attributes.get(SCHEME, corpus.scheme) == scheme]
            rows = self._mentions(chains, token_of, segments)
            rows += _speaker_rows(rows, speakers, tokens)
            members = {chain.id: chain.members for chain in chains if chain.members}
            found[self.config.scheme_number(scheme)] = Labels(np.array(rows, LABEL), members)
        read, kept = zip(*(self.speller.with_stops(w, self.encoder.capacity) for w in windows), strict=True)
        digest = hashlib.sha256(repr(read).encode()).hexdigest()
        example = Example(
            windows,
            [np.array([each for ids in words for each in ids], np.int64) for words in read],
            [np.array([len(ids) for ids in words], np.int16) for words in read],
            list(kept),
            self.cache / f"{digest[:24]}.safetensors",
            self._syntax(doc, token_of, segments),
            found,
            corpus.partial,
        )
        for window_ in windows:
            window_.subwords = []
        return example

    def encode(self, example: Example) -> None:
        if example.states.is_file():
            return
        arrays = {}
        for n, (ids, lengths) in enumerate(zip(example.subwords, example.lengths, strict=True)):
            encoded = self.encoder([word.tolist() for word in np.split(ids, lengths.cumsum()[:-1])])
            for part, array in enumerate([encoded.states[example.kept[n]], *encoded.heads]):
                arrays[f"{n} {part}"] = array.astype(np.float16)
        with atomic_write(example.states, binary=True) as file:
            file.write(save(arrays))

    def _syntax(self, doc: Document, token_of: np.ndarray, segments: np.ndarray) -> np.ndarray:
        syntax = np.full((len(segments), 3), UNLABELLED)
        for word, token in zip(doc.words, token_of.tolist(), strict=True):
            if token == NONE or word.head is None or word.deprel is None:
                continue
            parent = token if word.head == ROOT else token_of[word.head]
            syntax[token, 1] = self.tags.get(tag_of(word.upos, word.xpos), UNLABELLED)
            if parent != NONE and segments[parent] == segments[token]:
                syntax[token, 0], syntax[token, 2] = parent, self.relations.get(word.deprel, UNLABELLED)
        return syntax

    def _mentions(
        self, chains: list[Chain], token_of: np.ndarray, segments: np.ndarray
    ) -> list[tuple[int, ...]]:
        """The mentions that the model could find: unbroken, inside a sentence and not too long."""
        rows: dict[tuple[int, int], tuple[int, ...]] = {}
        for chain in chains:
            for mention in chain.mentions:
                if len(mention.word_spans) != 1:
                    continue
                seen = [t for t in token_of[mention.first_word : mention.end_word].tolist() if t != NONE]
                if (
                    seen
                    and segments[seen[0]] == segments[seen[-1]]
                    and len(seen) <= self.config.longest_mention
                ):
                    kind = self.types.get(mention.entity_type or "", UNLABELLED)
                    anchor = NONE if mention.anchor is None else mention.anchor
                    status, is_nearest = _status(mention, chain), NEAREST in mention.attributes
                    row = seen[0], seen[-1], chain.id, kind, status, anchor, is_nearest
                    rows.setdefault(row[:2], row)
        return list(rows.values())


def _status(mention: Mention, chain: Chain) -> int:
    """Only first mentions have one to learn: the links say which are old."""
    if mention.status not in _STATUS or mention is not chain.mentions[0]:
        return UNLABELLED
    return STATUSES.index("aggregate" if chain.members else _STATUS[mention.status])


def _speaker_rows(
    rows: list[tuple[int, ...]], spans: list[tuple[int, int]], tokens: np.ndarray
) -> list[tuple[int, ...]]:
    """Speakers' labels as mentions: of the entity that says *I*, or else the one with that name."""
    if not spans:
        return []
    says_i = (tokens["person"] == FIRST_SINGULAR) & (tokens["turn"] == NONE)
    votes = Counter((int(tokens["speaker"][a]), entity) for a, b, entity, *_ in rows if a == b and says_i[a])
    entity_of = {speaker: entity for (speaker, entity), _ in reversed(votes.most_common())}
    keys = tokens["key"]
    named = {int(keys[a : b + 1].sum()): entity for a, b, entity, *_ in reversed(rows)}
    added = []
    for first, last in spans:
        speaker = int(tokens["speaker"][first])
        entity = entity_of.get(speaker, named.get(int(keys[first : last + 1].sum()), 10**9 + speaker))
        added.append((first, last, entity, UNLABELLED, UNLABELLED, NONE, False))
    return list(added)
