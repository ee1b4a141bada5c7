"""The trained networks over the encoder. Each is exported as one ONNX graph.

Shapes: W windows of T tokens (one window when resolving), S spans, M mentions, A anaphors with K
candidates each. Token numbers run through all the windows, padding included.
"""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from anaphora.decoding import STATUSES
from anaphora.neural import MENTION_SIZES, PAIR_SIZES, ROUGH_SIZES, TOKEN_SIZES, ModelConfig

LINK_OUTPUTS = 4
"""The scores of a pair: as antecedent, as the same entity, as bridging anchor, as member of a plural."""

NEVER = -60.0
"""The score of what is ruled out. A lower one sends `exp` down its slow path."""

_FARTHEST_ARC = 24
_HEAD_SIZE = 64
_FAINTEST = 3e-4  # Less attention than this is as good as none.


def rows(table: Tensor, numbers: Tensor) -> Tensor:
    """`table[numbers]`, by the route whose gradient is fastest."""
    return table.index_select(0, numbers.reshape(-1)).reshape(*numbers.shape, *table.shape[1:])


def by_distance(value: Callable[[Tensor], Tensor], places: Tensor) -> Tensor:
    """[*, T, T]: in row i and column j, the `value` of j - i. Each is worked out once, and then copied."""
    size = places.shape[0]
    values = value(torch.cat([places, places - size]))
    lead = values.shape[:-1]
    # Rows that are one shorter than the period shift by one each.
    copies = values.repeat(*[1] * len(lead), size)[..., :-size]
    return copies.reshape(*lead, size, 2 * size - 1)[..., :size]


def _embedding(count: int, width: int, scale: float = 0.1) -> nn.Parameter:
    return nn.Parameter(torch.randn(count, width) * scale)


class _Dropout(nn.Module):
    """Dropout that cuts its mask from a ready one: drawing random numbers is slow on a CPU."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate
        self._masks = torch.empty(0)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return x
        size = x.numel()
        if len(self._masks) < 2 * size or self._masks.device != x.device:
            generator = torch.Generator().manual_seed(0)
            kept = torch.rand(3 * size, generator=generator) >= self.rate
            self._masks = (kept / (1 - self.rate)).to(x.device)
        start = int(torch.randint(size + 1, ()))
        return x * self._masks[start : start + size].view(x.shape)


class Words(nn.Module):
    """Reads the encoder's states, and scores dependency arcs and spans."""

    mean: Tensor
    spread: Tensor

    def __init__(self, config: ModelConfig, encoder_width: int, dropout: float) -> None:
        super().__init__()
        shape, schemes = config.shape, len(config.schemes)
        # RoBERTa has outlying dimensions, so its states are standardised.
        self.register_buffer("mean", torch.zeros(encoder_width))
        self.register_buffer("spread", torch.ones(encoder_width))
        self.drop = _Dropout(dropout)
        self.project = nn.Linear(encoder_width, shape.width)
        self.features = _embedding(sum(TOKEN_SIZES), shape.width)
        self.recurrent = nn.ModuleList(
            nn.LSTM(shape.width, shape.width // 2, bidirectional=True) for _ in range(shape.recurrent_layers)
        )
        self.gains = nn.Parameter(torch.full((shape.recurrent_layers,), 2.0))
        self.norm = nn.LayerNorm(shape.width)
        self.sizes = [shape.arc] * 4 + [shape.span] * 2
        self.roles = nn.Linear(shape.width, sum(self.sizes))
        self.arc_map = nn.Linear(shape.arc, shape.arc)
        self.root = nn.Linear(shape.arc, 1)
        self.arc_length = _embedding(2 * _FARTHEST_ARC + 1, 1, 0)
        self.span_length = _embedding(config.longest_mention, shape.span)
        self.span_tree = nn.Linear(2, shape.span, bias=False)
        self.span_hidden = _embedding(schemes, shape.span)
        self.span_product = nn.Parameter(torch.full((schemes, shape.arc), 0.1))
        self.span_bias = nn.Parameter(torch.full((schemes,), -4.0))

    def read(self, states: Tensor, token_features: Tensor) -> tuple[Tensor, Tensor]:
        """Standardised states and word vectors, both [W, T, *]."""
        states = (states - self.mean) / self.spread
        x = (self.project(self.drop(states)) + rows(self.features, token_features).sum(2)).transpose(0, 1)
        for number, layer in enumerate(self.recurrent):
            x = x + self.gains[number] * layer(self.drop(x.contiguous()))[0]
        return states, self.drop(self.norm(x.transpose(0, 1)))

    def arcs(self, dependent: Tensor, parent: Tensor, segments: Tensor) -> Tensor:
        """Log-probabilities [W, T, T] of each token's parent; the diagonal means root."""
        dependent, parent = functional.leaky_relu(dependent, 0.1), functional.leaky_relu(parent, 0.1)
        places = torch.arange(segments.shape[1], device=segments.device)
        scores = self.arc_map(dependent * 0.5) @ parent.transpose(1, 2) + by_distance(self._of_length, places)
        scores = torch.where(places[None] == places[:, None], self.root(dependent), scores)
        return scores.masked_fill(segments[:, :, None] != segments[:, None], NEVER).log_softmax(2)

    def _of_length(self, length: Tensor) -> Tensor:
        return rows(self.arc_length[:, 0], length.clamp(-_FARTHEST_ARC, _FARTHEST_ARC) + _FARTHEST_ARC)

    @staticmethod
    def _crossings(arcs: Tensor, firsts: Tensor, lasts: Tensor) -> Tensor:
        """[S, 2]: the expected arcs out of a span, bar its head's, and into it. A phrase has none."""
        size = arcs.shape[1]
        places = torch.arange(size, device=arcs.device)
        chances = arcs.exp() * (places[None] != places[:, None])
        sums = functional.pad(chances.cumsum(1).cumsum(2), (1, 0, 1, 0)).reshape(-1)
        window = torch.div(firsts, size, rounding_mode="trunc")
        low, high = firsts - window * size, lasts - window * size + 1
        corner = window * (size + 1) * (size + 1)

        def block(row: Tensor | int) -> Tensor:
            return rows(sums, corner + row * (size + 1) + high) - rows(sums, corner + row * (size + 1) + low)

        inside = block(high) - block(low)
        leaving = (high - low - 1).to(arcs.dtype) - inside
        return torch.stack([leaving, block(size) - inside], 1).clamp(0, 2)

    def spans(
        self, roles: list[Tensor], arcs: Tensor, firsts: Tensor, lasts: Tensor, schemes: Tensor
    ) -> Tensor:
        """The logits [schemes, S] that each span is a mention."""
        opens, closes, opening, closing = roles
        size, width = opens.shape[1], opening.shape[2]
        hidden = rows(opening.reshape(-1, width), firsts) + rows(closing.reshape(-1, width), lasts)
        tree = self.span_tree(self._crossings(arcs.detach(), firsts, lasts))
        hidden = (hidden + rows(self.span_length, lasts - firsts) + tree).relu()
        products = (opens[None] * rows(self.span_product, schemes)[:, None, None]) @ closes.transpose(1, 2)
        cell = firsts * size + lasts - torch.div(firsts, size, rounding_mode="trunc") * size
        scores = rows(self.span_hidden, schemes) @ hidden.T + products.flatten(1).index_select(1, cell)
        return scores + rows(self.span_bias, schemes)[:, None]

    def forward(
        self,
        states: Tensor,
        features: Tensor,
        segments: Tensor,
        firsts: Tensor,
        lasts: Tensor,
        schemes: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        states, x = self.read(states, features)
        dependent, parent, *roles = self.roles(x).split(self.sizes, 2)
        arcs = self.arcs(dependent, parent, segments)
        return states, x, arcs, self.spans(roles, arcs, firsts, lasts, schemes)


class Syntax(nn.Module):
    """Tags each word and labels the arc to its parent."""

    def __init__(self, config: ModelConfig, dropout: float) -> None:
        super().__init__()
        shape = config.shape
        self.drop = _Dropout(dropout)
        self.tag = nn.Linear(shape.width, max(1, len(config.tags)))
        self.dependent = nn.Linear(shape.width, shape.arc)
        self.parent = nn.Linear(shape.width, shape.arc, bias=False)
        self.side = _embedding(3, shape.arc, 0.3)
        self.relation = nn.Linear(shape.arc, max(1, len(config.relations)))

    def forward(self, x: Tensor, parents: Tensor) -> tuple[Tensor, Tensor]:
        side = torch.sign(parents - torch.arange(parents.shape[0], device=x.device)) + 1
        hidden = (self.dependent(x) + rows(self.parent(x), parents) + rows(self.side, side)).relu()
        return self.tag(x), self.relation(self.drop(hidden))


class Mentions(nn.Module):
    """Gives each mention its type, its status, and the vectors by which it is compared with others."""

    def __init__(self, config: ModelConfig, dropout: float) -> None:
        super().__init__()
        shape = config.shape
        self.drop = _Dropout(dropout)
        width = shape.mention or shape.width
        self.combine = nn.Linear(5 * shape.width, width)
        self.features = _embedding(sum(MENTION_SIZES), width)
        self.entity_type = nn.Linear(width, max(1, len(config.entity_types)))
        self.status = nn.Linear(width, len(STATUSES))
        self.anaphor = nn.Linear(width, 3 * shape.pair)
        self.antecedent = nn.Linear(width, 3 * shape.pair)
        self.shared = config.shape.scorer == "original"

    def forward(
        self,
        states: Tensor,
        x: Tensor,
        firsts: Tensor,
        lasts: Tensor,
        heads: Tensor,
        governors: Tensor,
        features: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
        """From tokens [W * T, *]: anaphor, antecedent and lexical vectors, type and status logits, [M, *]."""
        length = (lasts - firsts + 1)[:, None]

        def mean(vectors: Tensor) -> Tensor:
            sums = vectors.cumsum(0)
            return (rows(sums, lasts) - rows(sums, firsts) + rows(vectors, firsts)) / length

        parts = [rows(x, firsts), rows(x, lasts), rows(x, heads), rows(x, governors), mean(x)]
        g = self.drop(
            functional.gelu(self.combine(torch.cat(parts, 1)) + rows(self.features, features).sum(1))
        )
        # The encoder's own sense of what is alike covers words that the corpora never pair.
        lexical = functional.normalize(rows(states, heads) + mean(states), dim=1)
        anaphor = self.anaphor(g)
        antecedent = anaphor if self.shared else self.antecedent(g)
        return anaphor, antecedent, lexical, self.entity_type(g), self.status(g)


class Attention(nn.Module):
    """How much the encoder's heads attend from one mention to another, in one window. It has no weights."""

    def forward(self, queries: Tensor, keys: Tensor, places: Tensor) -> Tensor:
        """[M, M, 2 * heads + 1]: there, back, and a one. A pair in different windows has zeros instead.

        `places` are those of `features.attended`.
        """
        asking = rows(queries, places[:, 0]).float().transpose(0, 1) * _HEAD_SIZE**-0.5
        chances = (asking @ keys.float().permute(1, 2, 0)).softmax(2)
        subwords = torch.arange(keys.shape[0], device=keys.device)[:, None]
        inside = ((subwords >= places[:, 1]) & (subwords < places[:, 2])).float()
        there = (chances @ inside * _FAINTEST**-1 + 1).log() / 4
        both = torch.cat([there, there.transpose(1, 2), torch.ones_like(there[:1])])
        return both.permute(1, 2, 0)


class Rough(nn.Module):
    """Scores every pair cheaply, so that `Links` need only see the best few."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.pair = config.shape.pair
        distances, matches = ROUGH_SIZES
        self.distance = nn.Parameter(torch.linspace(0, -0.5, distances)[:, None])
        self.match = _embedding(1, matches, 0)
        self.likeness = nn.Parameter(torch.tensor(0.2))

    def forward(
        self, anaphor: Tensor, antecedent: Tensor, lexical: Tensor, earlier_lexical: Tensor, features: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The rough score and the lexical likeness, both [A, M]."""
        likeness = lexical @ earlier_lexical.T
        products = anaphor[:, : self.pair] @ antecedent[:, : self.pair].T * 0.25
        # Ten times, as a lone number moves too slowly at the learning rate that suits the matrices.
        symbolic = rows((self.distance + self.match).reshape(-1), features) + self.likeness * likeness
        return products + 10 * symbolic, likeness


class Links(nn.Module):
    """Scores pairs: s(i, j) = m(i) + m(j) + c(i, j), against a dummy antecedent that scores 0.

    The `factored` scorer projects each mention once, and the `original` one is a feed-forward network
    over [g_i, g_j, g_i * g_j, features].
    """

    coreference: Tensor
    ranking: Tensor
    rough_share: Tensor

    def __init__(self, config: ModelConfig, dropout: float) -> None:
        super().__init__()
        self.pair, schemes = config.shape.pair, len(config.schemes)
        self.original = config.shape.scorer == "original"
        self.drop = _Dropout(dropout / 2)
        self.vectors = nn.Linear(9 * self.pair if self.original else self.pair, self.pair)
        self.features = nn.Linear(sum(PAIR_SIZES), self.pair, bias=False)
        self.likeness = _embedding(1, self.pair, 0.5)
        if heads := len(config.encoder.heads):
            # From zero, so that a model that is given heads starts as it was.
            self.attention = _embedding(2 * heads + 1, self.pair + LINK_OUTPUTS, 0)
            self.attended = _embedding(2 * heads + 1, 1, 0)
        self.scheme = _embedding(schemes, self.pair)
        self.second = nn.Linear(self.pair, self.pair // 2)
        self.output = nn.Linear(self.pair // 2, LINK_OUTPUTS)
        self.scheme_output = _embedding(schemes, self.pair // 2, 0)
        self.mention_weight = nn.Parameter(torch.full((schemes,), 0.5))
        self.register_buffer("ranking", torch.tensor([1.0, 0.0, 0.0, 0.0]), persistent=False)
        self.register_buffer("coreference", torch.tensor([1.0, 1.0, 0.0, 0.0]), persistent=False)
        self.register_buffer(
            "rough_share", torch.tensor([0.0 if self.original else 0.5, 0, 0, 0]), persistent=False
        )

    def by_attention(self, attention: Tensor) -> Tensor:
        """[A, K, 1]: what attention alone says of a pronoun's antecedent.

        It has a loss of its own, as the other scores soon fit the training text and leave it little to learn.
        """
        return attention @ (10 * self.attended)

    def forward(
        self,
        anaphor: Tensor,
        antecedent: Tensor,
        columns: Tensor,
        features: Tensor,
        rough: Tensor,
        likeness: Tensor,
        mention_scores: Tensor,
        schemes: Tensor,
        attention: Tensor | None = None,
        is_third: Tensor | None = None,
    ) -> Tensor:
        """[A, K, LINK_OUTPUTS]. `mention_scores` is m(i) + m(j), as log-probabilities.

        `is_third` [A] has a one for each pronoun in the third person.
        """
        pair = self.pair
        if self.original:
            j = rows(antecedent, columns)
            i = anaphor[:, None].expand_as(j)
            hidden = self.vectors(torch.cat([i, j, i * j], 2))
        else:
            product = anaphor[:, None, pair : 2 * pair] * rows(antecedent[:, pair : 2 * pair], columns)
            hidden = (
                self.vectors(product)
                + anaphor[:, None, 2 * pair :]
                + rows(antecedent[:, 2 * pair :], columns)
            )
        hidden = hidden + 3 * self.features(features) + likeness[..., None] * self.likeness
        direct: Tensor | int = 0
        if attention is not None and is_third is not None:
            hidden = hidden + attention @ (2 * self.attention[:, :pair])
            alone = self.by_attention(attention) * is_third[:, None, None] * self.ranking
            direct = attention @ self.attention[:, pair:] + alone
        hidden = self.second(self.drop((hidden + rows(self.scheme, schemes)[:, None]).relu())).relu()
        own = hidden @ rows(self.scheme_output, schemes)[..., None]
        own = own + (mention_scores * rows(self.mention_weight, schemes)[:, None])[..., None]
        scores: Tensor = self.output(hidden) + own * self.coreference + rough[..., None] * self.rough_share
        return scores + direct


class Network(nn.Module):
    """All the trained weights of a model."""

    BY_SCHEME = (
        *(f"words.span_{name}" for name in ("hidden", "product", "bias")),
        *(f"links.{name}" for name in ("scheme", "scheme_output", "mention_weight")),
    )
    """The weights that have a row for each scheme."""

    def __init__(self, config: ModelConfig, encoder_width: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.words = Words(config, encoder_width, dropout)
        self.syntax = Syntax(config, dropout)
        self.mentions = Mentions(config, dropout)
        self.attention = Attention()
        self.rough = Rough(config)
        self.links = Links(config, dropout)
        self.encoder: nn.Module | None = None
        """An encoder that learns along. It takes sequences of subword ids, as `adapters.Adapted` does."""
