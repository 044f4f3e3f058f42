"""The network's layers, written once: torch learns with them, and `export` makes graphs of them.

In play, activations and weights are small whole numbers, so that every sum is exact. There are no
biases: each row and the field have an input that is always on.
"""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from crucible.pilots.net.layout import (
    FIELD_WIDTH,
    MOVE_WIDTH,
    MOVES,
    OPTIONS,
    POKEMON_WIDTH,
    TEAM,
    TRUTH_WIDTH,
)

Tensor = Any  # torch's, or an `export.Node`.
Floats = NDArray[np.float32]
Weights = dict[str, Floats]

ROW, OPTION, TRUNK, VALUE = 96, 128, 416, 64
CRITIC_ROW, CRITIC_SIDE, CRITIC_PAIR = 64, 128, 96
SHAPES = {
    "pokemon_in": (POKEMON_WIDTH, 128),
    "pokemon": (128, ROW),
    "move": (MOVE_WIDTH, ROW),
    "trunk_in": (7 * ROW, TRUNK),
    "field": (FIELD_WIDTH, TRUNK),
    "trunk_1": (TRUNK, TRUNK),
    "trunk_2": (TRUNK, TRUNK),
    "context": (TRUNK, 2 * OPTION + VALUE),
    "move_option": (ROW, OPTION),
    "switch_option": (ROW, OPTION),
    "move_score": (OPTION, 1),
    "switch_score": (OPTION, 1),
    "forecast": (VALUE, 2),
    "critic_pokemon": (ROW, CRITIC_ROW),
    "critic_truth": (TRUTH_WIDTH, CRITIC_ROW),
    "critic_side": (TRUNK + 3 * CRITIC_ROW, CRITIC_SIDE),
    "critic_pair": (TRUNK + CRITIC_SIDE, 2 * CRITIC_PAIR),
    "critic_odds": (CRITIC_PAIR, 2),
}

STEP = 1 / 32  # Of an activation, and of an input. Each is a byte.
CEILING = 255 * STEP
MOST_STEPS = 64  # In a weight. With more, two products would overflow 16 bits on older processors.


class Layers(Protocol):
    def linear(self, name: str, inputs: Tensor) -> Tensor: ...

    def activate(self, sums: Tensor) -> Tensor:
        """Clip to between 0 and `CEILING`."""

    def join(self, parts: Sequence[Tensor]) -> Tensor:
        """Side by side."""


def policy(layers: Layers, inputs: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The fields of a Judgement."""
    linear, activate = layers.linear, layers.activate
    widths = [2 * TEAM * POKEMON_WIDTH, MOVES * MOVE_WIDTH, FIELD_WIDTH, OPTIONS]
    pokemon, moves, field, _ = inputs.split(widths, 1)
    pokemon = activate(linear("pokemon_in", pokemon.reshape(-1, 2 * TEAM, POKEMON_WIDTH)))
    ours, theirs = activate(linear("pokemon", pokemon)).split([TEAM, TEAM], 1)
    moves = activate(linear("move", moves.reshape(-1, MOVES, MOVE_WIDTH)))
    (active, bench), (foe, foes_bench) = (side.split([1, TEAM - 1], 1) for side in (ours, theirs))

    summary = [*_pooled(layers, active, bench, ROW), *_pooled(layers, foe, foes_bench, ROW)]
    summary.append(moves.amax(1))
    trunk = activate(linear("trunk_in", layers.join(summary)) + linear("field", field))
    trunk = activate(linear("trunk_1", trunk) + trunk)
    trunk = activate(linear("trunk_2", trunk) + trunk)

    for_moves, for_switches, for_value = linear("context", trunk).split([OPTION, OPTION, VALUE], 1)
    scores = [
        _scores(layers, "move", moves, for_moves).reshape(-1, MOVES),
        _scores(layers, "switch", bench, for_switches).reshape(-1, TEAM - 1),
    ]
    return layers.join(scores), linear("forecast", activate(for_value)), trunk, ours


def critic(layers: Layers, trunk: Tensor, team: Tensor, truth: Tensor) -> Tensor:
    """From the two sides of each battle in turn. With the sides swapped, only its sign changes."""
    linear, activate = layers.linear, layers.activate
    rows = activate(linear("critic_pokemon", team) + linear("critic_truth", truth))
    active, bench = rows.split([1, TEAM - 1], 1)
    summary = layers.join([trunk, *_pooled(layers, active, bench, CRITIC_ROW)])
    parts = linear("critic_pair", layers.join([trunk, activate(linear("critic_side", summary))]))
    first, first_as_foe, second, second_as_foe = parts.reshape(-1, 4 * CRITIC_PAIR).split(
        [CRITIC_PAIR] * 4, 1
    )
    for_first = linear("critic_odds", activate(first + second_as_foe))
    return for_first - linear("critic_odds", activate(second + first_as_foe))


def _pooled(layers: Layers, active: Tensor, bench: Tensor, width: int) -> list[Tensor]:
    return [active.reshape(-1, width), layers.activate(bench.sum(1) * 0.5), bench.amax(1)]


def _scores(layers: Layers, kind: str, rows: Tensor, context: Tensor) -> Tensor:
    hidden = layers.linear(f"{kind}_option", rows) + context.reshape(-1, 1, OPTION)
    return layers.linear(f"{kind}_score", layers.activate(hidden))


def quantised(matrix: Floats) -> tuple[Floats, Floats]:
    """As whole numbers of steps, and each column's step."""
    step = np.maximum(np.abs(matrix).max(0), np.float32(1e-6)) / MOST_STEPS
    return np.rint(matrix / step), step


def fresh_weights(seed: int) -> Weights:
    draws = np.random.default_rng(seed)

    def matrix(name: str, rows: int, columns: int) -> Floats:
        gain = 0.1 if columns <= 2 else 0.5 if name in ("trunk_1", "trunk_2") else 1.0
        return draws.normal(0, gain / rows**0.5, (rows, columns)).astype(np.float32)

    return {name: matrix(name, *shape) for name, shape in SHAPES.items()}
