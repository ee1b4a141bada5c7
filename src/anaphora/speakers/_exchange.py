"""Choose speakers and addressees over a whole exchange.

The state of a turn is a pair of its candidates: who speaks, and to whom. A move leads from one turn's pair to
the next. The forward-backward algorithm gives each pair's probability in the light of all the turns.
Arrays have turns along their first axis, and may have a batch along their second.
"""

from __future__ import annotations

import numpy as np

SPEAKER, ADDRESSEE = 0, 1
MOVES = ("goes on", "replies", "turns to another", "answers another", "cuts in", "joins in", "starts afresh")


def pairs(
    candidates: np.ndarray, roles: np.ndarray, moves: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The probabilities of the pairs `[turn, speaker, addressee]`, and the two passes that they come from.

    `candidates[turn]` are people, the first being nobody. `roles[turn, candidate]` are its scores as speaker
    and as addressee, and `moves[turn]` those of the `MOVES` into the turn.
    """
    same, weights = matches(candidates), np.exp(moves - moves.max(-1, keepdims=True)) + 1e-9
    odds = np.exp(roles - roles.max(-2, keepdims=True)) + 1e-30
    allowed = 1 - np.diag(np.arange(candidates.shape[-1]) > 0)
    own = odds[..., :, None, 0] * odds[..., None, :, 1] * allowed
    ahead, behind = np.empty_like(own), np.empty_like(own)
    state = np.zeros_like(own[0])
    for turn in range(len(own)):
        ahead[turn] = state = _normal(own[turn] * _move(state, same[turn], weights[turn]))
    # Backwards, "answers another" and "cuts in" are each other's reverse.
    reverse, state = weights[..., [0, 1, 2, 4, 3, 5, 6]], np.ones_like(own[0])
    total = np.empty_like(own)
    for turn in reversed(range(len(own))):
        total[turn], behind[turn] = ahead[turn] * state, _normal(own[turn] * state)
        state = _move(behind[turn], same[turn].mT, reverse[turn])
    return _normal(total), ahead, behind


def matches(candidates: np.ndarray) -> np.ndarray:
    """Whether each candidate of the turn before is each of this one."""
    return np.asarray(np.roll(candidates, 1, 0)[..., :, None] == candidates[..., None, :], float)


def _normal(state: np.ndarray) -> np.ndarray:
    return np.asarray(state / state.sum((-2, -1), keepdims=True))


def _move(state: np.ndarray, same: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weight of each pair, over all the moves that lead to it from the pairs of `state`."""
    kept = same.mT @ state @ same
    spoke, heard = state.sum(-1)[..., None, :] @ same, state.sum(-2)[..., None, :] @ same
    w = weights.T[..., None, None]
    speaks, hears = w[2] * spoke + w[3] * heard, w[4] * spoke + w[5] * heard + w[6]
    return np.asarray(w[0] * kept + w[1] * kept.mT + speaks.mT + hears)
