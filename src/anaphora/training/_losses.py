"""What one training step minimises."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from anaphora.decoding import NONE, STATUSES, logit
from anaphora.neural import (
    PAIR_LIMIT,
    ModelConfig,
    attended,
    best_columns,
    is_third,
    mention_features,
    mention_table,
    multi_hot,
    nearest_columns,
    pair_features,
    rough_features,
)
from anaphora.training._batches import Batch
from anaphora.training._encoding import Read, in_windows
from anaphora.training._examples import LABEL, NEAREST, UNLABELLED
from anaphora.training._network import NEVER, Network
from anaphora.training._recipe import Objective

WEIGHTS = {
    "arc": 0.4,
    "tag": 0.3,
    "relation": 0.3,
    "span": 1.0,
    "link": 1.5,
    "pair": 1.5,
    "rough": 0.3,
    "attention": 1.5,
    "type": 0.4,
    "status": 0.7,
    "anchor": 0.3,
    "member": 0.15,
}
_CONFIDENT = logit(0.2)
_INFERABLE = STATUSES.index("inferable")


def _cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(logits, targets, ignore_index=UNLABELLED, reduction="sum")


def _binary(logits: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logits, targets.float(), weights.float(), reduction="sum"
    )


def _marginal(scores: Tensor, allowed: Tensor, right: Tensor) -> Tensor:
    """Minus the log-probability of all right antecedents together, or of the dummy where there is none."""
    dummy = scores.new_zeros(len(scores), 1)
    every = torch.cat([dummy, scores.masked_fill(~allowed, NEVER)], 1)
    wanted = torch.cat([~right.any(1, keepdim=True), right], 1)
    return (every.logsumexp(1) - every.masked_fill(~wanted, NEVER).logsumexp(1)).sum()


def _known(mentions: np.ndarray, table: np.ndarray, heads: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The pairs of which a `partial` corpus says whether they corefer. `right` has those that do."""
    is_labelled, is_nearest = mentions["entity"] >= 0, mentions[NEAREST] > 0
    # A span with the head of a labelled one may be that one with other borders.
    is_phrase = (table["paradigm"] == 0) & ~np.isin(heads, heads[is_labelled])
    between = table["number"] > (right * (table["number"] + 1)).max(axis=1, keepdims=True) - 1
    is_judged = right.any(axis=1) | is_nearest
    known: np.ndarray = is_judged[:, None] & (is_labelled | (is_nearest[:, None] & between & is_phrase))
    return known


class Step:
    """Runs the networks on one batch. `losses` then holds a sum for each name in `WEIGHTS`."""

    def __init__(
        self, network: Network, config: ModelConfig, batch: Batch, read: Read, objective: Objective
    ) -> None:
        states, self.heads = read
        self.network, self.config, self.batch, self.objective = network, config, batch, objective
        self.device = network.words.mean.device
        self.losses: dict[str, Tensor] = defaultdict(lambda: torch.zeros((), device=self.device))
        inputs = batch.features, batch.segments, batch.firsts, batch.lasts, np.array(list(batch.labels))
        states, x, arcs, spans = network.words(in_windows(states, batch), *map(self.tensor, inputs))
        self.states, self.x = states.flatten(0, 1), x.flatten(0, 1)
        size = arcs.shape[1]
        self.parents = (arcs.argmax(2).cpu().numpy() + size * np.arange(len(arcs))[:, None]).ravel()
        self._syntax(arcs.flatten(0, 1), size)
        for (scheme, gold), scores in zip(batch.labels.items(), spans, strict=True):
            mentions, mention_scores = self._candidates(gold, scores)
            if len(mentions):
                self._mentions(scheme, mentions, mention_scores)

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(array)).to(self.device)

    def _syntax(self, arcs: Tensor, size: int) -> None:
        parents, tags, relations = self.batch.syntax.T
        attached = parents != UNLABELLED
        if attached.any():
            local = self.tensor(np.where(attached, parents % size, UNLABELLED))
            self.losses["arc"] += functional.nll_loss(arcs, local, ignore_index=UNLABELLED, reduction="sum")
            tag, relation = self.network.syntax(
                self.x, self.tensor(np.where(attached, parents, self.parents))
            )
            self.losses["tag"] += _cross_entropy(tag, self.tensor(tags))
            self.losses["relation"] += _cross_entropy(relation, self.tensor(relations))

    def _candidates(self, gold: np.ndarray, scores: Tensor) -> tuple[np.ndarray, Tensor]:
        """The gold mentions and the confident false ones in text order, with m(i) of each."""
        batch, longest = self.batch, self.config.longest_mention
        is_span = batch.tokens["label"][gold["first"]] == 0
        codes = batch.firsts * longest + batch.lasts - batch.firsts
        spans = np.searchsorted(codes, gold["first"] * longest + gold["last"] - gold["first"])
        spans = np.where(is_span, spans, len(codes))
        is_gold = np.zeros(len(codes) + 1, bool)
        is_gold[spans] = True
        if not batch.partial:
            target = self.tensor(is_gold[:-1]).float()
            self.losses["span"] += functional.binary_cross_entropy_with_logits(
                scores, target, reduction="sum"
            )

        values = scores.detach().cpu().numpy()
        false = np.flatnonzero((values > (0 if batch.partial else _CONFIDENT)) & ~is_gold[:-1])
        false = false[np.argsort(-values[false])[: len(batch.tokens) // (3 if batch.partial else 8)]]
        extra = np.full(len(false), UNLABELLED, LABEL)
        extra["first"], extra["last"], extra["anchor"] = batch.firsts[false], batch.lasts[false], NONE
        extra["entity"], extra[NEAREST] = -1 - np.arange(len(false)), False
        mentions, spans = np.concatenate([gold, extra]), np.concatenate([spans, false])
        order = np.lexsort((-mentions["last"], mentions["first"]))
        # A speaker's label is no span, and is certain.
        certainty = functional.pad(functional.logsigmoid(scores.detach()).clamp(min=-3), (0, 1))
        return mentions[order], certainty[self.tensor(spans[order])]

    def _mentions(self, scheme: int, mentions: np.ndarray, mention_scores: Tensor) -> None:
        firsts, lasts = mentions["first"], mentions["last"]
        table, heads = mention_table(self.batch.tokens, self.parents, firsts, lasts)
        inputs = firsts, lasts, heads, self.parents[heads], mention_features(table)
        anaphor, antecedent, lexical, types, statuses = self.network.mentions(
            self.states, self.x, *map(self.tensor, inputs)
        )
        self.losses["type"] += _cross_entropy(types, self.tensor(mentions["type"]))
        self.losses["status"] += _cross_entropy(statuses, self.tensor(mentions["status"]))
        symbolic = self.tensor(rough_features(table, table))
        rough, likeness = self.network.rough(anaphor, antecedent, lexical, lexical, symbolic)

        # Pronouns behave alike in every scheme, so half of them teach the default one.
        shares = (table["paradigm"] > 0) & (torch.rand(len(table)).numpy() < 0.5)
        schemes = np.where(
            shares & self.config.schemes[list(self.config.schemes)[scheme]].singletons, 0, scheme
        )

        attention, third = self._attention(firsts, lasts, heads), is_third(table)

        def links(rows: np.ndarray, columns: np.ndarray) -> Tensor:
            i, j = self.tensor(rows), self.tensor(columns)
            hot = self.tensor(multi_hot(pair_features(table[rows], table[columns])))
            pairs = (
                rough[i].gather(1, j),
                likeness[i].gather(1, j),
                mention_scores[i, None] + mention_scores[j],
            )
            scores: Tensor = self.network.links(
                anaphor[i],
                antecedent,
                j,
                hot,
                *pairs,
                self.tensor(schemes[rows]),
                attention(rows, columns),
                self.tensor(third[rows]),
            )
            return scores

        example, entity = self.batch.example[firsts], mentions["entity"]
        earlier = np.tri(len(table), k=-1, dtype=bool) & (example[:, None] == example)
        right = earlier & (entity[:, None] == entity)
        if self.batch.partial:
            earlier &= _known(mentions, table, heads, right)
        rows = np.flatnonzero(earlier.any(axis=1))
        if len(rows):
            allowed, right = earlier[rows], right[rows]
            own = rough[self.tensor(rows)]
            self.losses["rough"] += _marginal(own, self.tensor(allowed), self.tensor(right))
            columns = best_columns(
                np.where(allowed, own.detach().cpu().numpy(), -np.inf), self.config.antecedents
            )
            allowed, right = (np.take_along_axis(mask, columns, 1) for mask in (allowed, right))
            scores = links(rows, columns)
            self._coreference(scores, columns, entity[columns], allowed, right)
            window = firsts // self.batch.segments.shape[1]
            nouns = allowed & (table["paradigm"][columns] == 0) & (window[rows, None] == window[columns])
            chooses = (third[rows] > 0) & (nouns & right).any(axis=1)
            if chooses.any() and (seen := attention(rows[chooses], columns[chooses])) is not None:
                self._attention_alone(seen, nouns[chooses], right[chooses])
            # Against the dummy, the anchor scores also say whether a first mention is inferable at all.
            anchors = allowed & (entity[columns] == mentions["anchor"][rows, None]) & (entity[columns] >= 0)
            status = mentions["status"][rows]
            judged = self.tensor((status != UNLABELLED) & (anchors.any(axis=1) | (status < _INFERABLE)))
            self.losses["anchor"] += _marginal(
                scores[judged, :, 2], *(self.tensor(a)[judged] for a in (allowed, anchors))
            )

        members = [self.batch.members.get(key) for key in zip(example.tolist(), entity.tolist(), strict=True)]
        plural = np.array([bool(found) for found in members]) & (mentions["status"] != UNLABELLED)
        rows = np.flatnonzero(plural | (mentions["anchor"] != NONE))
        if len(rows):
            columns, exists = nearest_columns(rows, self.config.antecedents)
            allowed = exists & np.take_along_axis(earlier[rows], columns, 1)
            scores = links(rows, columns)
            anchors = allowed & (entity[columns] == mentions["anchor"][rows, None]) & (entity[columns] >= 0)
            known = self.tensor(anchors.any(axis=1))
            self.losses["anchor"] += _marginal(
                scores[known, :, 2], *(self.tensor(a)[known] for a in (allowed, anchors))
            )
            inside = np.stack(
                [np.isin(entity[c], members[row] or []) for row, c in zip(rows, columns, strict=True)]
            )
            self.losses["member"] += _binary(
                scores[..., 3], self.tensor(inside), self.tensor(allowed & plural[rows, None])
            )

    def _attention(
        self, firsts: np.ndarray, lasts: np.ndarray, heads: np.ndarray
    ) -> Callable[[np.ndarray, np.ndarray], Tensor | None]:
        """Gives the attention between some of these mentions and, for each, a row of others."""
        if not self.config.encoder.heads:
            return lambda *_: None
        places = self.tensor(attended(self.batch.tokens, self.batch.subwords, firsts, lasts, heads))
        window = firsts // self.batch.segments.shape[1]
        counts = np.bincount(window, minlength=len(self.heads))
        parts = zip(self.heads, places.split(counts.tolist()), strict=True)
        squares = [self.network.attention(*own, at).flatten(0, 1) for own, at in parts if len(at)]
        table = functional.pad(torch.cat(squares), (0, 0, 0, 1))
        inside = np.arange(len(firsts)) - (counts.cumsum() - counts)[window]
        starts = ((counts**2).cumsum() - counts**2)[window] + inside * counts[window]

        def between(i: np.ndarray, j: np.ndarray) -> Tensor:
            cells = np.where(window[i, None] == window[j], starts[i, None] + inside[j], len(table) - 1)
            return table.index_select(0, self.tensor(cells.ravel())).unflatten(0, cells.shape)

        return between

    def _attention_alone(self, attention: Tensor, allowed: np.ndarray, right: np.ndarray) -> None:
        """The loss of pronouns' choice among the noun phrases of their window, of which some are `right`."""
        scores = self.network.links.by_attention(attention)[..., 0].masked_fill(self.tensor(~allowed), NEVER)
        wanted = scores.masked_fill(self.tensor(~right), NEVER)
        self.losses["attention"] += (scores.logsumexp(1) - wanted.logsumexp(1)).sum()

    def _coreference(
        self,
        scores: Tensor,
        columns: np.ndarray,
        entities: np.ndarray,
        allowed: np.ndarray,
        right: np.ndarray,
    ) -> None:
        """The loss of each anaphor's candidates, whose gold entities are `entities`."""
        rank, pair = scores[..., 0], scores[..., 1]
        usable, same = self.tensor(allowed), self.tensor(right)
        if self.objective == "pair":
            self.losses["link"] += _binary(rank, same, usable) / 4
        elif self.objective == "ranking":
            closest = right & (columns == np.where(right, columns, NONE).max(axis=1, keepdims=True))
            self.losses["link"] += _marginal(rank, usable, self.tensor(closest))
        else:
            self.losses["link"] += _marginal(rank, usable, same)
        self.losses["pair"] += _binary(pair, same, usable) / 16
        if self.objective == "entity":
            # As in decoding, a candidate also gets the mean pair score of its entity's candidates.
            mates = self.tensor((entities[:, :, None] == entities[:, None]) & allowed[:, None]).float()
            limited = PAIR_LIMIT * torch.tanh(pair / PAIR_LIMIT)
            mean = (mates @ limited[..., None])[..., 0] / mates.sum(2).clamp(min=1)
            self.losses["link"] += _marginal(rank + mean, usable, same) / 2
