"""The network of `crucible.pilots.search.value` in floating point, with the means to train it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from crucible.pilots.search.survey import HALF_WIDTH, POKEMON_WIDTH, SIDE_WIDTH
from crucible.pilots.search.value import SCALE, mirrored

Array = NDArray[Any]

_DECAY = 0.02
_ROWS = 6 * POKEMON_WIDTH


class Network:
    def __init__(self, for_a_pokemon: int, for_both: int, draws: np.random.Generator) -> None:
        side = 2 * for_a_pokemon + SIDE_WIDTH
        shapes = {
            "pokemon": ((POKEMON_WIDTH, for_a_pokemon), 0.15),
            "ours": ((side, for_both), 0.08),
            "theirs": ((side, for_both), 0.08),
            "bias": ((for_both,), 0.1),
            "out": ((for_both,), 0.1),
        }
        self.layers = {
            name: draws.normal(0, spread, shape).astype(np.float32)
            for name, (shape, spread) in shapes.items()
        }
        self._moments = {
            name: np.zeros((2, *each.shape), np.float32) for name, each in self.layers.items()
        }
        self._steps = 0

    def judge(self, positions: Array) -> Array:
        return _squashed(self._forward(positions)[-1])

    def learn(self, positions: Array, targets: Array, pace: float) -> None:
        """One step of Adam on the squared error."""
        self._steps += 1
        for name, slope in self._slopes(positions, targets).items():
            mean, square = self._moments[name]
            mean += 0.1 * (slope - mean)
            square += 0.005 * (slope * slope - square)
            size = np.sqrt(square / (1 - 0.995**self._steps)) + 1e-9
            self.layers[name] -= pace * (mean / size + _DECAY * self.layers[name])

    def rounded(self) -> dict[str, Any]:
        return {
            name: np.rint(each * SCALE).astype(int).tolist() for name, each in self.layers.items()
        }

    def _forward(self, positions: Array) -> tuple[Array, Array, Array, Array, Array]:
        layers, halves = self.layers, positions.reshape(-1, HALF_WIDTH)
        rows = (halves[:, :_ROWS] * np.float32(1 / SCALE)).reshape(-1, POKEMON_WIDTH)
        each = np.maximum(rows @ layers["pokemon"], 0).reshape(len(halves), 6, -1)
        bench = each[:, 1] + each[:, 2] + each[:, 3] + each[:, 4] + each[:, 5]
        sides = np.hstack([each[:, 0], bench, halves[:, _ROWS:] * np.float32(1 / SCALE)])
        both = sides @ layers["ours"] + mirrored(sides @ layers["theirs"]) + layers["bias"]
        both = np.maximum(both, 0)
        worth = both @ layers["out"]
        return rows, each, sides, both, worth[0::2] - worth[1::2]

    def _slopes(self, positions: Array, targets: Array) -> dict[str, Array]:
        layers = self.layers
        rows, each, sides, both, lead = self._forward(positions)
        by_lead = (_squashed(lead) - targets) / (1 + lead * lead) ** 1.5 / len(lead)
        by_worth = np.stack([by_lead, -by_lead], axis=1).reshape(-1).astype(np.float32)
        by_both = np.outer(by_worth, layers["out"]) * (both > 0)
        by_other = mirrored(by_both)
        by_sides = by_both @ layers["ours"].T + by_other @ layers["theirs"].T
        width = each.shape[2]
        by_each = (each > 0).astype(np.float32)
        by_each[:, 0] *= by_sides[:, :width]
        by_each[:, 1:] *= by_sides[:, None, width : 2 * width]
        return {
            "pokemon": rows.T @ by_each.reshape(-1, width),
            "ours": sides.T @ by_both,
            "theirs": sides.T @ by_other,
            "bias": by_both.sum(axis=0),
            "out": by_worth @ both,
        }


def _squashed(lead: Array) -> Array:
    return np.asarray(lead / np.sqrt(1 + lead * lead))
