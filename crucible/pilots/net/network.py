"""The network: from the inputs, a score for each option and the chance of winning.

Equal inputs give equal outputs on any machine and in any batch. A sum of floats depends on its
order, so every weight and activation is rounded to a multiple of a power of two, coarse enough
that each sum is exact in float32.
"""

import itertools
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crucible.pilots.net.layout import (
    FIELD_AT,
    FIELD_WIDTH,
    MOVE_WIDTH,
    MOVES,
    MOVES_AT,
    OPTIONS_AT,
    POKEMON_WIDTH,
    TEAM,
    WIDTH,
)

Array = Any  # numpy's in play, and torch's in training.

ROW, TRUNK = 64, 192
# There are no biases: each row and the field have an input that is always on.
SHAPES = {
    "pokemon_in": (POKEMON_WIDTH, 96),
    "pokemon": (96, ROW),
    "move": (MOVE_WIDTH, ROW),
    "trunk_in": (7 * ROW + FIELD_WIDTH, TRUNK),
    "trunk": (TRUNK, TRUNK),
    "context": (TRUNK, 3 * ROW),
    "move_option": (ROW, ROW),
    "switch_option": (ROW, ROW),
    "move_score": (ROW, 1),
    "switch_score": (ROW, 1),
    "value": (ROW, 1),
    "critic_in": (TRUNK, 2 * ROW),
    "critic": (ROW, 1),
}

STEP = 1 / 64  # Of an activation, and of an input: a power of two, where a hundredth is not.
CEILING = 8 - STEP


class NetworkOutput(NamedTuple):
    scores: Array  # For each decision, each option's. Their softmax is the policy.
    value: Array  # The log-odds of winning.
    trunk: Array


class Layers:
    """The forward pass, written once for numpy and for torch."""

    def __init__(self, weights: Mapping[str, Array], library: ModuleType) -> None:
        self.weights, self._library = weights, library

    def judge(self, inputs: Array) -> NetworkOutput:
        """`inputs` has a row of `WIDTH` signed bytes for each decision."""
        weights, xp, count = self.weights, self._library, len(inputs)
        pokemon = self._pokemon(inputs[:, :MOVES_AT].reshape(count, 2 * TEAM, -1).swapaxes(0, 1))
        active, ours, foe, theirs = self._split(pokemon, [1, TEAM - 1, 1, TEAM - 1], 0)
        moves = inputs[:, MOVES_AT:FIELD_AT].reshape(count, MOVES, -1).swapaxes(0, 1)
        moves = self._activate(self._numbers(moves.reshape(MOVES * count, -1)) @ weights["move"])

        summary = [
            *(active.squeeze(0), self._activate(ours.sum(0) / 2), xp.amax(ours, 0)),
            *(foe.squeeze(0), self._activate(theirs.sum(0) / 2), xp.amax(theirs, 0)),
            xp.amax(moves.reshape(MOVES, count, ROW), 0),
            self._numbers(inputs[:, FIELD_AT:OPTIONS_AT]),
        ]
        trunk = self._activate(xp.concatenate(summary, 1) @ weights["trunk_in"])
        trunk = self._activate(trunk @ weights["trunk"] + trunk)

        for_moves, for_switches, for_value = self._split(trunk @ weights["context"], [ROW] * 3, 1)
        scores = [
            self._scores("move", moves, for_moves),
            self._scores("switch", ours.reshape(-1, ROW), for_switches),
        ]
        value = self._activate(for_value) @ weights["value"]
        return NetworkOutput(xp.concatenate(scores).T, value[:, 0], trunk)

    def judge_both(self, trunks: Array) -> Array:
        """The critic: from the trunks of two sides in turn, the log-odds that the first wins.

        It sees what both players do, so it is for training and for imagined battles only.
        """
        parts = (trunks @ self.weights["critic_in"]).reshape(-1, 2, 2, ROW)
        first, second = parts[:, 0, 0] + parts[:, 1, 1], parts[:, 1, 0] + parts[:, 0, 1]
        return ((self._relu(first) - self._relu(second)) @ self.weights["critic"])[:, 0]

    def _pokemon(self, rows: Array) -> Array:
        """A third of the rows are blank, and stay so."""
        is_filled = rows[:, :, 0] != 0
        hidden = self._activate(self._numbers(rows[is_filled]) @ self.weights["pokemon_in"])
        hidden = self._activate(hidden @ self.weights["pokemon"])
        every = self._library.zeros(
            (*is_filled.shape, ROW), dtype=hidden.dtype, device=hidden.device
        )
        every[is_filled] = hidden
        return every

    def _scores(self, kind: str, rows: Array, context: Array) -> Array:
        hidden = (rows @ self.weights[f"{kind}_option"]).reshape(-1, len(context), ROW) + context
        scores = self._activate(hidden).reshape(-1, ROW) @ self.weights[f"{kind}_score"]
        return scores.reshape(-1, len(context))

    def _numbers(self, inputs: Array) -> Array:
        numbers = self._library.asarray(inputs, dtype=self._library.float32)
        numbers *= STEP
        return numbers

    def _activate(self, sums: Array) -> Array:
        """Clip to between 0 and `CEILING`."""
        raise NotImplementedError

    def _relu(self, sums: Array) -> Array:
        """With no ceiling, as the critic's last layer has none."""
        raise NotImplementedError

    def _split(self, array: Array, sizes: list[int], axis: int) -> Sequence[Array]:
        raise NotImplementedError


class Network(Layers):
    """The exact one, for play."""

    def __init__(self, weights: Mapping[str, NDArray[np.floating]]) -> None:
        super().__init__({name: _rounded(weights[name]) for name in SHAPES}, np)

    def judge_bytes(self, inputs: bytes | bytearray) -> NetworkOutput:
        return self.judge(np.frombuffer(inputs, np.int8).reshape(-1, WIDTH))

    def _activate(self, sums: Array) -> Array:
        # Adding a large number leaves a float no bits for less than a step.
        sums = sums.clip(_FLOOR, _CEILING)
        sums += _ROUNDER
        sums -= _ROUNDER
        return sums

    def _relu(self, sums: Array) -> Array:
        return np.maximum(sums, 0, dtype=np.float64)  # The next sums need more than 24 bits.

    def _split(self, array: Array, sizes: list[int], axis: int) -> Sequence[Array]:
        ends = itertools.pairwise([0, *itertools.accumulate(sizes)])
        return [array[:, start:end] if axis else array[start:end] for start, end in ends]


_FLOOR, _CEILING, _ROUNDER = (np.array(each, np.float32) for each in (0, CEILING, 2**23 * STEP))


def _rounded(weights: NDArray[np.floating]) -> NDArray[np.float32]:
    """To the finest step at which any sum of a column's terms fits in float32's 24 bits."""
    exact = weights.astype(np.float64)
    for bits in range(12, 0, -1):
        steps = np.rint(exact * 2**bits)
        if np.abs(steps).sum(0).max() * CEILING / STEP < 2**24:
            break
    return np.asarray(steps / 2**bits, np.float32)


@cache
def shipped() -> Network:
    with files("crucible.pilots.net").joinpath("weights.npz").open("rb") as file:
        return Network(dict(np.load(file)))
