"""The chance of winning from a position: a small network, fitted by scripts/fit_value.py.

One layer reads each Pokémon, and is summed over the bench. The next reads both sides, once from
each point of view, so a position and its mirror have opposite values.

Every weight is a whole number, and no sum passes 2**53. So the arithmetic is exact, and no
processor or linear algebra library can round it differently and change a choice.
"""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from crucible.pilots.search.survey import HALF_WIDTH, POKEMON_WIDTH

if TYPE_CHECKING:
    from numpy.typing import NDArray

SCALE = 256  # Of weights and of a Survey's numbers: this many stand for 1.


class Value:
    def __init__(self, weights: Mapping[str, Any]) -> None:
        import numpy as np  # Only here, so that a worker for `rules` starts without it.

        self._layers = {name: np.array(layer, np.float64) for name, layer in weights.items()}

    def judge(self, positions: bytes) -> list[float]:
        """From -1 to 1 for each position, where 1 is a certain win for player 1."""
        import numpy as np

        layers = self._layers
        halves = np.frombuffer(positions, np.uint8).reshape(-1, HALF_WIDTH).astype(np.float64)
        rows = halves[:, : 6 * POKEMON_WIDTH].reshape(-1, POKEMON_WIDTH)
        each = np.maximum(rows @ layers["pokemon"], 0).reshape(len(halves), 6, -1)
        field = halves[:, 6 * POKEMON_WIDTH :] * SCALE
        sides = np.hstack([each[:, 0], each[:, 1:].sum(axis=1), field])
        other = mirrored(sides @ layers["theirs"])
        both = np.maximum(sides @ layers["ours"] + other + layers["bias"] * SCALE**2, 0)
        halves_worth = np.floor(both / SCALE) @ layers["out"]
        lead = (halves_worth[0::2] - halves_worth[1::2]) / SCALE**3
        values: list[float] = (lead / np.sqrt(1 + lead * lead)).tolist()
        return values


def mirrored(halves: "NDArray[Any]") -> "NDArray[Any]":
    return halves.reshape(-1, 2, halves.shape[1])[:, ::-1].reshape(halves.shape)


@cache
def fitted() -> Value:
    return Value(json.loads(files("crucible.pilots.search").joinpath("value.json").read_bytes()))
