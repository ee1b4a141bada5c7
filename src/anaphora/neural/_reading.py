"""One pass of the networks over one text, window by window. It scores, and decides nothing."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from anaphora.decoding import (
    EXPLETIVE,
    NONE,
    RELATIVE,
    SCORED,
    STATUSES,
    Progress,
    Scores,
    Wishes,
    logit,
    no_links,
)
from anaphora.document import Document, Word
from anaphora.encoder import Encoded, Encoder
from anaphora.neural import _features as features, _mirror as mirror, _spans as spans, _trees as trees
from anaphora.neural._layout import Window
from anaphora.neural._links import PairScorer
from anaphora.neural._memory import Rows
from anaphora.neural._rivals import Phrases, without_rivals

if TYPE_CHECKING:
    from anaphora.neural._model import NeuralModel

_INFERABLE, _AGGREGATE = STATUSES.index("inferable"), STATUSES.index("aggregate")
_LONG = 30_000  # words, which repay loading the encoder's twin, and the memory of several windows at once


class _Words(NamedTuple):
    """What the encoder and the word network say of a window, which depends on no other window."""

    window: Window
    encoded: Encoded
    states: np.ndarray
    x: np.ndarray  # the states after the recurrent layers
    arcs: np.ndarray
    every: spans.Spans


class _Mentions(NamedTuple):
    """What the mention network says of a window's spans."""

    rows: Rows
    anaphor: np.ndarray
    heads: np.ndarray
    types: np.ndarray
    statuses: np.ndarray


def _softmax(logits: np.ndarray) -> np.ndarray:
    weights: np.ndarray = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def _ahead(read: Callable[[Window], _Words], windows: Iterable[Window], threads: int) -> Iterator[_Words]:
    """Like `map`, with the next windows read in other threads while the caller's Python works on this one."""
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[_Words]] = deque()
        for window in windows:
            waiting.append(pool.submit(read, window))
            if len(waiting) > threads + 1:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


class _Growing:
    """Rows in one array, which doubles when it is full. Thousands of small ones would never be given back."""

    def __init__(self, empty: np.ndarray) -> None:
        self._room, self.rows = empty, empty

    def append(self, more: np.ndarray) -> None:
        start, end = len(self.rows), len(self.rows) + len(more)
        if end > len(self._room):
            self._room = np.empty((2 * end, *self.rows.shape[1:]), self.rows.dtype)
            self._room[:start] = self.rows
        self._room[start:end] = more
        self.rows = self._room[:end]


class NeuralReading:
    """A `decoding.Reading` under one of the schemes that the model was trained on."""

    on_vectors: Callable[[np.ndarray], None] | None = None
    """Is given each window's word vectors, for a student to learn from."""

    def __init__(self, model: NeuralModel, scheme: str, wishes: Wishes) -> None:
        self._model, self._wishes = model, wishes
        self._config = config = model.config
        self._thresholds = config.schemes[scheme]
        self._scheme = np.array([config.scheme_number(scheme)])
        self._layout = config.layout(model.speller, config.window)
        self._memory: Rows | None = None
        self._twin: Encoder | None = None
        self._words: list[Word] = []
        self._count = 0
        self._parts: dict[str, _Growing] = {
            "mentions": _Growing(np.zeros(0, SCORED)),
            "types": _Growing(np.zeros((0, len(config.entity_types)), np.float32)),
            "statuses": _Growing(np.zeros((0, len(STATUSES) * config.has_status), np.float32)),
            "links": _Growing(no_links(0, config.antecedents)),
            "relatives": _Growing(np.zeros(0, RELATIVE)),
            "expletives": _Growing(np.zeros(0, EXPLETIVE)),
        }

    def read(self, part: Document, progress: Progress | None = None) -> None:
        offset = len(self._words)
        self._words += part.words
        given = None
        if part.given_mentions is not None:
            own = {(m.first_word + offset, m.end_word + offset) for m in part.given_mentions if m.word_spans}
            given = spans.table_of((own | self._wishes.wanted) - self._wishes.unwanted)
        parse = bool(self._config.relations) and all(word.head is None for word in part.words)
        for read in self._windows(part):
            self._read_window(read, given, parse)
            if self.on_vectors:
                self.on_vectors(read.x)
            if progress:
                progress(int(read.window.tokens["at"][-1]) + 1 - offset, len(part.words))
        self._twin = None
        if parse:
            trees.complete(part, offset)

    def scores(self, doc: Document) -> Scores:
        arrays = {name: part.rows for name, part in self._parts.items()}
        return Scores(doc, self._config.entity_types, **arrays, verdicts=None)

    def _windows(self, part: Document) -> Iterator[_Words]:
        encoder, threads = self._model.encoder, self._model.threads
        windows = self._layout.windows(part)
        if threads == 1 or len(part.words) <= self._config.window:
            return map(self._read_words, windows)
        if len(part.words) >= _LONG and encoder.device == "cpu":
            self._twin = encoder.on_one_thread()
        return _ahead(self._read_words, windows, threads if self._twin else 1)

    def _read_window(self, read: _Words, given: np.ndarray | None, parse: bool) -> None:
        config, window, arcs = self._config, read.window, read.arcs
        parents = trees.decode(arcs, window.borders) if config.relations else arcs.argmax(axis=1)
        tags, relations = self._model.syntax(x=read.x, parents=parents)
        if parse:
            trees.write(self._words, window, parents, tags, relations, config)
        if given is None:
            found = self._likely(window, read.every, parents, relations)
        else:
            found = spans.starting_in(window, given)
        found = spans.with_labels(window, found)
        if not len(found.firsts):
            return

        def paired(read: _Words) -> tuple[_Mentions, PairScorer]:
            mentions = self._mention_vectors(read, parents, found)
            attention = self._attention(read, found, mentions.heads)
            return mentions, PairScorer(
                self._model, mentions.anaphor, attention, mentions.rows, self._memory, self._scheme
            )

        def reread() -> PairScorer:
            return paired(self._read_words(mirror.mirrored(window, self._words, self._model.speller)))[1]

        mentions, scorer = paired(read)
        links = scorer.antecedents()
        mirror.even_out(links, mentions.rows.table, scorer.memory, reread)
        self._record(window, found, mentions, links, scorer)
        self._count += len(links)
        self._memory = scorer.memory.forgetting()

    def _read_words(self, window: Window) -> _Words:
        encoded = self._model.encoded(window, self._twin)
        firsts, lasts = spans.all_spans(window, self._config.longest_mention)
        (states,), (x,), (arcs,), (scores,) = self._model.words(
            states=encoded.states[None],
            features=features.token_features(window)[None],
            segments=window.segment_of[None],
            firsts=firsts,
            lasts=lasts,
            schemes=self._scheme,
        )
        return _Words(window, encoded, states, x, arcs, spans.Spans(firsts, lasts, scores))

    def _likely(
        self, window: Window, every: spans.Spans, parents: np.ndarray, relations: np.ndarray
    ) -> spans.Spans:
        """The spans that are worth pairing."""
        names = self._config.relations
        if "expl" in names:
            self._rule_out_expletives(window, every, _softmax(relations)[:, names.index("expl")])
        chosen = spans.likely_spans(every, logit(self._thresholds.mention))
        conjuncts = relations.argmax(axis=1) == (names.index("conj") if "conj" in names else NONE)
        phrases = Phrases(parents, conjuncts, window.tokens["minor"])
        if "conj" in names:
            chosen = without_rivals(chosen, every, phrases)
        return spans.as_wished(window, every.take(chosen), self._wishes, phrases.key)

    def _rule_out_expletives(self, window: Window, every: spans.Spans, chances: np.ndarray) -> None:
        """Note the words that the parser and the mention scorer together take for expletives."""
        alone = np.flatnonzero(every.firsts == every.lasts)
        parsed = chances[every.firsts[alone]]
        refers = 1 / (1 + np.exp(-every.scores[alone].clip(-20)))
        # Without singletons, a low mention score only says that nothing links to the word.
        odds = parsed / np.maximum(refers if self._thresholds.singletons else 1 - parsed, 1e-6)
        is_empty = (parsed > 0.1) & (odds > self._config.expletive)
        if is_empty.any():
            words = window.tokens["word"][every.firsts[alone[is_empty]]]
            self._parts["expletives"].append(np.array([*zip(words, odds[is_empty], strict=True)], EXPLETIVE))
            every.scores[alone[is_empty]] = -spans.CERTAIN

    def _mention_vectors(self, read: _Words, parents: np.ndarray, found: spans.Spans) -> _Mentions:
        table, heads = features.mention_table(read.window.tokens, parents, found.firsts, found.lasts)
        table["number"] += self._count
        anaphor, antecedent, lexical, types, statuses = self._model.mentions(
            states=read.states,
            x=read.x,
            firsts=found.firsts,
            lasts=found.lasts,
            heads=heads,
            governors=parents[heads],
            features=features.mention_features(table),
        )
        kinds = self._config.entity_types
        is_human = types.argmax(axis=1) == (kinds.index("person") if "person" in kinds else NONE)
        score = -np.logaddexp(np.float32(0), -found.scores)
        rows = Rows(table, antecedent, lexical, score, is_human, np.ones(len(table)))
        return _Mentions(rows, anaphor, heads, _softmax(types)[:, : len(kinds)], _softmax(statuses))

    def _attention(self, read: _Words, found: spans.Spans, heads: np.ndarray) -> np.ndarray | None:
        if self._model.attention is None:
            return None
        encoded = read.encoded
        places = features.attended(read.window.tokens, encoded.places, found.firsts, found.lasts, heads)
        return self._model.attention(queries=encoded.heads[0], keys=encoded.heads[1], places=places)[0]

    def _record(
        self, window: Window, found: spans.Spans, mentions: _Mentions, links: np.ndarray, scorer: PairScorer
    ) -> None:
        config, table, parts = self._config, mentions.rows.table, self._parts
        scored = np.empty(len(table), SCORED)
        scored["first"], scored["end"] = found.words(window).T
        scored["head"], scored["score"] = window.tokens["word"][mentions.heads], found.scores
        scored["pronoun"] = table["paradigm"] > 0
        for name in ("label", "person", "gender"):
            scored[name] = table[name]
        for name in ("speaker", "addressee"):
            scored[name] = np.where(table["turn"] == NONE, table[name], NONE)
        parts["mentions"].append(scored)
        parts["types"].append(mentions.types)
        parts["links"].append(links)
        statuses = mentions.statuses
        parts["statuses"].append(statuses[:, : len(STATUSES) * config.has_status])
        related = (statuses[:, _INFERABLE] > config.inferable) | (statuses[:, _AGGREGATE] > config.aggregate)
        if config.has_status and related.any():
            parts["relatives"].append(scorer.relatives(np.flatnonzero(related)))
